"""The default learner: boosted trees that score each candidate by its own features."""

from collections.abc import Sequence
from typing import Any, ClassVar

import numpy as np
from sklearn.ensemble import HistGradientBoostingRegressor

from ..data import NONE, Columns, Dataset
from ..model import Node, Trees, split_node
from ..native import Array
from .base import Learner, Point, rows_per_leaf

KNEE = 0.4
"""The log slowdown past which the target levels off."""

STAGE_ENDS = (0.05, 0.15, 0.35, 0.65, 1)
"""The shares of the trees after which each input's common error is taken out again."""

AMPLE_ROWS = 80_000
"""Past this many, slow candidates are thinned out rather than fast ones repeated."""


class Boosted(Learner):
    axes: ClassVar[dict[str, Sequence[Any]]] = {
        "max_depth": [8],
        "max_leaves": [64],
        "min_leaf": [10],
    }

    def fit(self, data: Dataset, inputs: Array, point: Point) -> Trees:
        index, slot = data.pairs(inputs)
        loss = np.log(data.time[index, slot] / data.best[index])
        rows = _resample(loss, np.random.default_rng(self.settings.seed))
        index, slot, loss = index[rows], slot[rows], loss[rows]
        choice = data.choice[index, slot]
        timing = data.by_slot(np.arange(data.timed.sum()), NONE)[index, slot]
        candidates = data.candidate_columns.take(timing)
        opaque = choice[~candidates.values.any(axis=1)]
        columns = _distinct(
            Columns.join(
                [data.input_columns.take(index), candidates, data.choice_columns(choice, opaque)]
            )
        )
        # Levelling off spends no trees on telling the slow from the very slow.
        error = 1 - np.exp(-loss / KNEE)
        ends = np.unique(np.ceil(np.multiply(STAGE_ENDS, self.settings.trees)).astype(int))
        tables: list[Array] = []
        for stage, trees in enumerate(np.diff(ends, prepend=0)):
            # What all of an input's candidates share changes no pick, so no tree is spent on it.
            error -= np.bincount(index, error)[index] / np.bincount(index)[index]
            booster = self._booster(point, len(index), trees, stage).fit(columns.values, error)
            error -= booster.predict(columns.values)
            # scikit-learn has no public way to read these trees.
            tables += [predictor.nodes for (predictor,) in booster._predictors]

        nodes = np.concatenate(tables)
        splits = nodes[nodes["is_leaf"] == 0]
        gains = np.bincount(splits["feature_idx"], splits["gain"], len(columns.specs))
        # A constant shifts every score alike.
        roots: list[Node] = [root for root in map(_export, tables) if isinstance(root, list)] or [0]
        known = sorted(data.choices[each] for each in np.unique(choice))
        return Trees("boosted", columns.specs, roots, gains, {"choices": known})

    def _booster(
        self, point: Point, rows: int, trees: int, stage: int
    ) -> HistGradientBoostingRegressor:
        return HistGradientBoostingRegressor(
            max_iter=trees,
            learning_rate=0.1,
            max_features=0.3,
            max_depth=point["max_depth"],
            max_leaf_nodes=point["max_leaves"],
            min_samples_leaf=min(rows_per_leaf(point["min_leaf"], rows), 1 + rows // 50),
            l2_regularization=1,
            early_stopping=False,
            random_state=(self.settings.seed + stage) % 2**32,
        )


def _resample(loss: Array, random: np.random.Generator) -> Array:
    """Rows in which a best candidate is six times as frequent as a hopeless one. scikit-learn takes
    twice as long with weights, and longer on rows that are in order."""
    weight = 1 / (1 + 5 * np.minimum(loss, 1))
    copies = weight * np.clip(AMPLE_ROWS / weight.sum(), 1, 6) + random.random(len(loss))
    return random.permutation(np.repeat(np.arange(len(loss)), copies.astype(int)))


def _distinct(columns: Columns) -> Columns:
    """Without the columns that are constant or split as an earlier one does."""
    first: dict[bytes, int] = {}
    for position, values in enumerate(columns.values.T):
        if (changes := values != values[0]).any():
            is_flag = np.ptp(values[changes]) == 0
            first.setdefault((changes if is_flag else values).tobytes(), position)
    kept = list(first.values()) or [0]
    return Columns([columns.specs[position] for position in kept], columns.values[:, kept])


def _export(table: Array, position: int = 0) -> Node:
    node = table[position]
    if node["is_leaf"]:
        return round(float(node["value"]), 4)
    left, right = _export(table, node["left"]), _export(table, node["right"])
    return split_node(node["feature_idx"], float(node["num_threshold"]), left, right)
