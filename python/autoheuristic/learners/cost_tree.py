"""One decision tree, grown on what each choice costs rather than on how often it wins."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar

import numpy as np

from ..data import Dataset
from ..metrics import DEFAULT_TOP_K
from ..model import Node, Trees, split_node
from ..native import Array
from .base import Learner, Point, rows_per_leaf

TEMPERATURE = 0.05
"""Of the soft minimum over choices. With the exact one, growth stalls wherever no single split
changes a side's best choice."""

FAILURE_COST = 5.0
"""The log slowdown that a failed choice is charged, and the most that any is."""

CUTS_PER_COLUMN = 48


@dataclass
class _Branch:
    rows: Array
    depth: int
    gain: float = 0
    column: int = 0
    threshold: float = 0
    children: list["_Branch"] = field(default_factory=list)


class CostTree(Learner):
    axes: ClassVar[dict[str, Sequence[Any]]] = {
        "max_depth": [12],
        "max_leaves": [16, 64],
        "min_leaf": [5],
    }

    def fit(self, data: Dataset, inputs: Array, point: Point) -> Trees:
        columns = data.input_columns.take(inputs)
        cost, offered = _costs(data, inputs)
        min_rows = min(rows_per_leaf(point["min_leaf"], len(inputs)), 1 + len(inputs) // 50)

        def branch(rows: Array, depth: int) -> _Branch:
            if depth >= point["max_depth"]:
                return _Branch(rows, depth)
            relevant = cost[np.ix_(rows, offered[rows].any(axis=0))]
            return _Branch(rows, depth, *_best_cut(columns.values[rows], relevant, min_rows))

        root = branch(np.arange(len(inputs)), 0)
        leaves = [root]
        gains = np.zeros(len(columns.specs))
        while len(leaves) < point["max_leaves"] and max(leaf.gain for leaf in leaves) > 1e-9:
            node = leaves.pop(int(np.argmax([leaf.gain for leaf in leaves])))
            left = columns.values[node.rows, node.column] <= np.float64(node.threshold)
            node.children = [branch(node.rows[side], node.depth + 1) for side in (left, ~left)]
            leaves += node.children
            gains[node.column] += node.gain

        def export(node: _Branch) -> Node:
            if node.children:
                return split_node(node.column, node.threshold, *map(export, node.children))
            length = self.settings.ranking or DEFAULT_TOP_K
            ranked = _rank(cost[node.rows], offered[node.rows], length)
            return self.leaf(data, inputs[node.rows], ranked)

        return Trees("decision", columns.specs, [export(root)], gains, {"next_best": True})


def _costs(data: Dataset, inputs: Array) -> tuple[Array, Array]:
    """For each input and choice: the log slowdown, and whether the choice was offered."""
    data.check_table(len(inputs), "inputs", len(data.choices), "choices")
    row, slot = np.nonzero(data.offered[inputs])
    index, choice = inputs[row], data.choice[inputs[row], slot]
    own = np.minimum(np.log(data.time[index, slot] / data.best[index]), FAILURE_COST)
    # A choice that is not offered passes to another, which is no better than an average one.
    typical = np.bincount(row, own) / np.bincount(row)
    fallback = np.log(data.slowdown_at(inputs, data.fallback[inputs]))
    cost = np.repeat(np.maximum(typical, fallback)[:, None], len(data.choices), axis=1)
    offered = np.zeros(cost.shape, bool)
    cost[row, choice], offered[row, choice] = own, True
    return cost, offered


def _loss(sums: Array, counts: Array) -> Array:
    means = sums / counts[:, None]
    least = means.min(axis=1)
    softness = np.log(np.exp((least[:, None] - means) / TEMPERATURE).sum(axis=1))
    return np.asarray(counts * (least - TEMPERATURE * softness))


def _best_cut(values: Array, cost: Array, min_rows: int) -> tuple[float, int, float]:
    """The gain, column and threshold of the best split."""
    count, total = len(cost), cost.sum(axis=0, keepdims=True)
    whole = _loss(total, np.array([count]))[0]

    def search(column: int, most_cuts: int) -> tuple[float, int, float]:
        order = np.argsort(values[:, column], kind="stable")
        ordered = values[order, column].astype(np.float64)
        cuts = np.flatnonzero(np.diff(ordered)) + 1
        cuts = cuts[(cuts >= min_rows) & (cuts <= count - min_rows)]
        if not len(cuts):
            return 0, column, 0
        cuts = cuts[:: -(-len(cuts) // most_cuts)]
        left = np.add.reduceat(cost[order], np.r_[0, cuts])[:-1].cumsum(axis=0)
        gain = whole - _loss(left, cuts) - _loss(total - left, count - cuts)
        cut = cuts[gain.argmax()]
        return float(gain.max()), column, float(ordered[cut - 1 : cut + 1].mean())

    # A few cuts choose the column, and all of its cuts the threshold.
    rough = [search(column, CUTS_PER_COLUMN)[0] for column in range(values.shape[1])]
    return search(int(np.argmax(rough)), count)


def _rank(cost: Array, offered: Array, length: int) -> list[tuple[int, float]]:
    """The cheapest choice, then each time the one that adds most to those before it, until every
    input has one. A choice's confidence is its geometric mean share of the best speed."""
    mean = cost.mean(axis=0)
    real = np.where(offered, cost, 2 * FAILURE_COST)
    remaining = np.flatnonzero(offered.any(axis=0))
    ranked = [int(remaining[mean[remaining].argmin()])]
    while len(remaining := remaining[remaining != ranked[-1]]):
        reached = real[:, ranked].min(axis=1, keepdims=True)
        if len(ranked) >= length and offered[:, ranked].any(axis=1).all():
            break
        together = np.minimum(reached, real[:, remaining]).mean(axis=0)
        ranked.append(int(remaining[np.lexsort([mean[remaining], together])[0]]))
    return [(choice, float(np.exp(-mean[choice]))) for choice in ranked]
