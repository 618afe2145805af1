"""What the training loop asks of a learner, with the answers that minimise regret."""

import abc
import itertools
from collections.abc import Sequence
from typing import Any, ClassVar

import numpy as np

from ..data import NONE, Dataset
from ..metrics import Figures
from ..model import Node, Predictions, Trees
from ..native import Array
from ..settings import Settings

Point = dict[str, Any]
"""One value for each axis of a grid."""


class Learner(abc.ABC):
    axes: ClassVar[dict[str, Sequence[Any]]]
    """The grid, by the names of the settings that replace its axes."""

    refits: ClassVar[bool] = True
    """Whether the chosen grid point is fitted again on all inputs."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings

    def grid(self) -> list[Point]:
        axes = [getattr(self.settings, name) or values for name, values in self.axes.items()]
        return [dict(zip(self.axes, point, strict=True)) for point in itertools.product(*axes)]

    @abc.abstractmethod
    def fit(self, data: Dataset, inputs: Array, point: Point) -> Trees: ...

    def threshold(self, validation: Predictions) -> float | None:
        """The confidence at or below which the model is to be unsure."""
        if self.settings.wrong_share is None:
            return _threshold_that_pays(validation)
        wrong = np.sort(validation.confidence[validation.wrong])
        excess = len(wrong) - int(self.settings.wrong_share * len(validation.inputs))
        return float(min(wrong[min(excess, len(wrong) - 1)], 1e30)) if excess > 0 else None

    def merit(self, validation: Figures) -> float | None:
        """The grid point with the most wins. None rules one out."""
        return -validation["top_k_regret_geomean" if self.settings.ranking else "regret_geomean"]

    def leaf(self, data: Dataset, inputs: Array, ranked: Sequence[tuple[int, float]]) -> Node:
        """A decision tree's leaf, from its training inputs and its (choice, confidence) pairs."""
        leaf: Node = {"choices": [[data.choices[c], round(float(p), 6)] for c, p in ranked]}
        if limit := self.settings.unsafe_slowdown:
            picked = data.offered[inputs] & (data.choice[inputs] == ranked[0][0])
            allowed = limit * data.time_at(inputs, data.default[inputs])
            if (picked & (data.time[inputs] > allowed[:, None])).any():
                leaf["unsafe"] = True
        return leaf


def rows_per_leaf(min_leaf: float, rows: int) -> int:
    """A leaf size below 1 is a share of the rows."""
    return int(np.ceil(min_leaf * rows if min_leaf < 1 else min_leaf))


def _threshold_that_pays(validation: Predictions) -> float | None:
    """Gives up the least confident answers, if the fallback does clearly better on them."""
    data = validation.data
    asked = validation.sure & (data.fallback[validation.inputs] != NONE)
    inputs, confidence = validation.inputs[asked], validation.confidence[asked]
    own = data.slowdown_at(inputs, validation.first[asked])
    gain = np.log(own / data.slowdown_at(inputs, data.fallback[inputs]))
    levels, level = np.unique(confidence, return_inverse=True)
    total, squares = (np.cumsum(np.bincount(level, weights)) for weights in (gain, gain**2))
    # Three standard errors, since the best of many thresholds is taken.
    surplus = np.where(np.isfinite(levels), total - 3 * np.sqrt(squares), 0)
    return float(levels[surplus.argmax()]) if (surplus > 0).any() else None
