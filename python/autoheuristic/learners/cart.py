"""PyTorch's two learners, on scikit-learn's CART trees."""

from collections.abc import Callable, Sequence
from typing import Any, ClassVar

import numpy as np
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from ..data import Columns, Dataset
from ..metrics import Figures
from ..model import Node, Predictions, Trees, split_node
from ..native import Array
from .base import Learner, Point, rows_per_leaf

NEAR_BEST = 0.98
"""For ranking, every choice that reaches this share of the best speed is a label."""


def _export(tree: Any, leaf: Callable[[int], Node], min_labels: int = 0, node: int = 0) -> Node:
    """Stops above a node that saw fewer than `min_labels` labels."""
    children = tree.children_left[node], tree.children_right[node]
    if children[0] < 0 or any(np.count_nonzero(tree.value[c]) < min_labels for c in children):
        return leaf(node)
    left, right = (_export(tree, leaf, min_labels, child) for child in children)
    return split_node(tree.feature[node], float(tree.threshold[node]), left, right)


class Classifier(Learner):
    """Predicts which choice wins, whatever a miss costs."""

    axes: ClassVar[dict[str, Sequence[Any]]] = {
        "max_depth": [5, 6, 7],
        "min_leaf": [1, 5, 10, 0.01, 0.05, 0.02],
        "criterion": ["gini", "entropy"],
    }
    refits = False

    def fit(self, data: Dataset, inputs: Array, point: Point) -> Trees:
        index, slot, weight = inputs, data.winner[inputs], None
        if self.settings.ranking:
            index, slot = data.pairs(inputs)
            speed = data.best[index] / data.time[index, slot]
            index, slot, weight = (each[speed >= NEAR_BEST] for each in (index, slot, speed))
        columns = data.pytorch_columns.take(index)
        cart = DecisionTreeClassifier(
            criterion=point["criterion"],
            max_depth=point["max_depth"],
            min_samples_leaf=rows_per_leaf(point["min_leaf"], len(index)),
            random_state=self.settings.seed,
        ).fit(columns.values, np.argsort(data.choices_by_name)[data.choice[index, slot]], weight)
        paths = cart.decision_path(columns.values).tocsc()
        labels = data.choices_by_name[cart.classes_]

        def leaf(node: int) -> Node:
            shares = cart.tree_.value[node, 0] / cart.tree_.value[node, 0].sum()
            ranked = [
                (labels[c], shares[c]) for c in np.argsort(-shares, kind="stable") if shares[c]
            ]
            return self.leaf(data, index[paths[:, node].indices], ranked)

        root = _export(cart.tree_, leaf, self.settings.ranking or 0)
        return Trees("decision", columns.specs, [root], cart.feature_importances_)

    def threshold(self, validation: Predictions) -> float | None:
        threshold = super().threshold(validation)
        # A leaf whose inputs all had the same winner always answers.
        return None if threshold is None else min(threshold, 0.999999)

    def merit(self, validation: Figures) -> float | None:
        share = self.settings.wrong_share
        if share is not None and validation["wrong"] > share * validation["total"]:
            return None
        return validation["correct"]


class Regressor(Learner):
    """Predicts each choice's speed, and answers only beyond its widest validation error."""

    axes: ClassVar[dict[str, Sequence[Any]]] = {"max_depth": [5, 6, 7], "min_leaf": [1, 2, 5, 10]}
    refits = False

    def fit(self, data: Dataset, inputs: Array, point: Point) -> Trees:
        index, slot = data.pairs(inputs)
        choice = data.choice[index, slot]
        mean = np.ma.masked_invalid(data.time).mean(axis=1).filled(np.nan)
        choices = data.choice_columns(choice, choice)
        columns = Columns.join([data.pytorch_columns.take(index), choices])
        cart = DecisionTreeRegressor(
            max_depth=point["max_depth"],
            min_samples_leaf=rows_per_leaf(point["min_leaf"], len(index)),
            random_state=self.settings.seed,
        ).fit(columns.values, mean[index] / data.time[index, slot])
        root = _export(cart.tree_, lambda node: float(cart.tree_.value[node, 0, 0]))
        known = {"choices": [spec["choice"] for spec in choices.specs]}
        return Trees("regression", columns.specs, [root], cart.feature_importances_, known)

    def threshold(self, validation: Predictions) -> float | None:
        if self.settings.wrong_share is not None:
            return super().threshold(validation)
        ratios = validation.confidence[validation.wrong]
        return float(np.nan_to_num(ratios, nan=1, posinf=1e30).max(initial=1))

    def merit(self, validation: Figures) -> float | None:
        return validation["correct"]
