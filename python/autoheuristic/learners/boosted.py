"""The default learner: boosted trees that score each candidate by its own features."""

from collections.abc import Sequence
from typing import Any, ClassVar

import numpy as np
from sklearn.ensemble import HistGradientBoostingRegressor

from ..data import NONE, Columns, Dataset
from ..model import Node, Trees, split_node
from ..native import Array
from .base import Learner, Point, rows_per_leaf


class Boosted(Learner):
    axes: ClassVar[dict[str, Sequence[Any]]] = {
        "max_depth": [6],
        "max_leaves": [64],
        "min_leaf": [10],
    }

    def fit(self, data: Dataset, inputs: Array, point: Point) -> Trees:
        index, slot = data.pairs(inputs)
        choice = data.choice[index, slot]
        timing = data.by_slot(np.arange(data.timed.sum()), NONE)[index, slot]
        candidates = data.candidate_columns.take(timing)
        opaque = choice[~candidates.values.any(axis=1)]
        columns = _distinct(
            Columns.join(
                [data.input_columns.take(index), candidates, data.choice_columns(choice, opaque)]
            )
        )
        # The root spreads out the near-best candidates, among which the pick is made, and the cap
        # spends no trees on telling the slow from the very slow.
        target = np.sqrt(np.minimum(np.log(data.time[index, slot] / data.best[index]), 1))
        booster = HistGradientBoostingRegressor(
            max_iter=self.settings.trees,
            learning_rate=0.15,
            max_depth=point["max_depth"],
            max_leaf_nodes=point["max_leaves"],
            min_samples_leaf=min(
                rows_per_leaf(point["min_leaf"], len(index)), 1 + len(index) // 50
            ),
            l2_regularization=1,
            early_stopping=False,
            random_state=self.settings.seed,
        ).fit(columns.values, target)

        # scikit-learn has no public way to read these trees.
        tables = [predictor.nodes for (predictor,) in booster._predictors]
        nodes = np.concatenate(tables)
        splits = nodes[nodes["is_leaf"] == 0]
        gains = np.bincount(splits["feature_idx"], splits["gain"], len(columns.specs))
        # A constant shifts every score alike.
        roots: list[Node] = [root for root in map(_export, tables) if isinstance(root, list)] or [0]
        known = sorted(data.choices[each] for each in np.unique(choice))
        return Trees("boosted", columns.specs, roots, gains, {"choices": known})


def _distinct(columns: Columns) -> Columns:
    """Without the columns that are constant or repeat an earlier one; they only cost time."""
    first: dict[bytes, int] = {}
    for position, values in enumerate(columns.values.T):
        if (values != values[0]).any():
            first.setdefault(values.tobytes(), position)
    kept = list(first.values()) or [0]
    return Columns([columns.specs[position] for position in kept], columns.values[:, kept])


def _export(table: Array, position: int = 0) -> Node:
    node = table[position]
    if node["is_leaf"]:
        return round(float(node["value"]), 4)
    left, right = _export(table, node["left"]), _export(table, node["right"])
    return split_node(node["feature_idx"], float(node["num_threshold"]), left, right)
