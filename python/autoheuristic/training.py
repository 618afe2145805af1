"""From a data set to a model: search the grid, set the threshold, and test."""

import dataclasses
from dataclasses import dataclass

import numpy as np

from . import Error
from .data import Dataset
from .files import note
from .learners import learner_for
from .learners.base import Point
from .metrics import Figures, figures_of, pooled
from .model import Model, Predictions
from .native import Array
from .settings import Settings
from .splits import Split, fold_of, split_inputs, with_extra


@dataclass(frozen=True)
class Trial:
    """One grid point, fitted on the training part alone."""

    point: Point
    threshold: float | None
    sets: dict[str, Figures]
    merit: float | None


@dataclass(frozen=True)
class Outcome:
    model: Model
    chosen: Trial
    trials: list[Trial]
    fitted_on: int


def select_inputs(data: Dataset, settings: Settings) -> tuple[Array, Array]:
    """The inputs to learn from, and those that `exclude` keeps out."""
    if settings.default_choice and settings.default_choice not in data.choices:
        raise Error(
            f"{data.name}: the default choice '{settings.default_choice}' is not in the log"
        )
    if settings.unsafe_slowdown and not data.default_choice:
        raise Error("unsafe leaves are judged against a default choice: give --default-choice")
    if settings.max_noise is not None or settings.min_repetitions > 1:
        noise = np.inf if settings.max_noise is None else settings.max_noise
        data.drop_noisy(noise, settings.min_repetitions)
    inputs = data.usable()
    excluded = data.matching(settings.exclude)[inputs]
    if settings.exclude:
        note(f"keeping {excluded.sum()} of {len(inputs)} inputs out of training")
    return inputs[~excluded], inputs[excluded]


def _try_point(
    data: Dataset, split: Split, settings: Settings, point: Point
) -> tuple[Trial, Model]:
    learner = learner_for(settings)
    model = Model.of(learner.fit(data, split.train, point), data, split.train)
    # A log too small to hold anything out can only be judged on what it trained on.
    judged = "val" if len(split.val) else "train"
    threshold = learner.threshold(model.predict(data, getattr(split, judged)))
    model = model.updated(threshold=threshold)
    sets = {
        name: figures_of(model.predict(data, inputs), settings.ranking)
        for name, inputs in vars(split).items()
        if len(inputs)
    }
    return Trial(point, threshold, sets, learner.merit(sets[judged])), model


def train(data: Dataset, inputs: Array, settings: Settings) -> Outcome:
    learner = learner_for(settings)
    split = split_inputs(data, inputs, settings)
    tried = [_try_point(data, split, settings, point) for point in learner.grid()]
    allowed = [(trial, model) for trial, model in tried if trial.merit is not None]
    if not allowed:
        raise Error("every model is wrong more often than --wrong-share allows")
    chosen, model = max(allowed, key=lambda pair: pair[0].merit or 0)

    fitted = split.train
    if learner.refits and (len(split.val) or len(split.test)):
        extra = data.train_only[inputs]
        fitted = with_extra(inputs[~extra], inputs[extra], settings)
        model = Model.of(learner.fit(data, fitted, chosen.point), data, fitted)
        model = model.updated(threshold=chosen.threshold)
    return Outcome(model, chosen, [trial for trial, _ in tried], len(np.unique(fitted)))


def cross_validate(
    data: Dataset, inputs: Array, settings: Settings, folds: int
) -> tuple[Predictions, list[Predictions]]:
    """Each input's answer from a model that never saw its shape: all together, and by fold."""
    fold = fold_of(data, inputs, folds)
    tested = ~data.train_only[inputs]
    present = np.unique(fold[tested])
    if len(present) < 2:
        raise Error(f"{data.name}: too few shapes to cross-validate")
    inner = dataclasses.replace(settings, test_share=0)
    parts = [
        train(data, inputs[fold != each], inner).model.predict(
            data, inputs[tested & (fold == each)]
        )
        for each in present
    ]
    return pooled(parts), parts
