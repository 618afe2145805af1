"""A log as arrays: one row for each input, and one slot for each choice that it was offered."""

import functools
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from . import Error, native
from .files import note
from .native import Array

NONE = -1
"""In place of a slot or a choice."""

MAX_NUMBER = 1e30
"""Trees compare float32 values."""
MAX_CATEGORIES = 1024
MAX_TABLE_CELLS = 1 << 29


@dataclass(frozen=True)
class Feature:
    name: str
    categorical: bool
    logged: bool
    values: Array

    def text(self, index: int) -> str:
        return str(self.values[index])


@dataclass(frozen=True)
class Columns:
    """Numbers for trees to compare, and how a model file names each column."""

    specs: list[dict[str, str]]
    values: Array

    @staticmethod
    def join(parts: Sequence["Columns"]) -> "Columns":
        specs = [spec for part in parts for spec in part.specs]
        return Columns(specs, np.hstack([part.values for part in parts], dtype=np.float32))

    def take(self, rows: Array) -> "Columns":
        return Columns(self.specs, self.values[rows])


class Dataset:
    def __init__(
        self,
        paths: Sequence[Path],
        *,
        train_only: Sequence[Path] = (),
        max_rows: int | None = None,
        default_choice: str | None = None,
    ) -> None:
        self.name = ", ".join(map(str, paths))
        self.log = native.Log()
        for path in paths:
            self.log.add(path, max_rows)
        ordinary = self.log.input_count()
        for path in train_only:
            self.log.add(path)
        self.train_only = np.arange(self.log.input_count()) >= ordinary

        self.about = self.log.describe()
        if not self.about["rows"]:
            raise Error(f"{self.name}: the log has no rows")
        self.identity: dict[str, Any] = self.about["identity"]
        self.choices: list[str] = self.about["choices"]
        self.features = self._read_features()
        self._timings = self.log.timings()
        counts = np.bincount(self._timings["input"])
        self.check_table(len(counts), "inputs", counts.max(), "choices of one input")
        self.timed = np.arange(counts.max()) < counts[:, None]
        self.offered = self.timed.copy()
        self.choice = self.by_slot(self._timings["choice"].astype(np.int64), NONE)
        self.time = self.by_slot(self._timings["median"], np.inf)
        self._check_feedback()
        known = [name for name in self.about["default_choices"] if name in self.choices]
        self.default_choice = default_choice or next(iter(known), None)

    def _check_feedback(self) -> None:
        bad = np.isfinite(self.time) & ((self.time < 1 / MAX_NUMBER) | (self.time > MAX_NUMBER))
        if bad.any():
            index, slot = np.argwhere(bad)[0]
            raise Error(
                f"{self.name}: learning compares ratios, so feedback must lie between "
                f"{1 / MAX_NUMBER:g} and {MAX_NUMBER:g}, but '{self.choice_name(index, slot)}' "
                f"has {self.time[index, slot]:g} at {self.describe(index)}"
            )

    def _read_features(self) -> list[Feature]:
        features: dict[str, Feature] = {}
        for position, entry in enumerate(self.about.pop("features")):
            values = np.array(entry["values"], dtype=object if entry["categorical"] else None)
            if not entry["categorical"] and not (abs(values.astype(float)) <= MAX_NUMBER).all():
                raise Error(f"{self.name}: '{entry['name']}' is past the limit of {MAX_NUMBER:g}")
            logged = position < self.about["logged_features"]
            # As in the evaluator, a logged feature hides a derived one of its name.
            features.setdefault(
                entry["name"], Feature(entry["name"], entry["categorical"], logged, values)
            )
        return list(features.values())

    def __len__(self) -> int:
        return len(self.time)

    def check_table(self, rows: int, of_rows: str, columns: int, of_columns: str) -> None:
        """A small log can ask for a huge table, if its rows have little in common."""
        if rows * columns > MAX_TABLE_CELLS:
            raise Error(
                f"{self.name}: {rows} {of_rows} times {columns} {of_columns} is past the limit "
                f"of {MAX_TABLE_CELLS} cells in a table"
            )

    def by_slot(self, per_timing: Array, absent: float) -> Array:
        table = np.full(self.timed.shape, absent, per_timing.dtype)
        table[self.timed] = per_timing
        return table

    def drop_noisy(self, max_noise: float, min_repetitions: int) -> None:
        timings = self._timings
        steady = (timings["noise"] <= max_noise) & (timings["repetitions"] >= min_repetitions)
        if not steady.all():
            note(f"left out {(~steady).sum()} of {len(steady)} timings as noisy or too few")
        self.offered = self.by_slot(steady, False)
        self.time[~self.offered] = np.inf

    def usable(self) -> Array:
        """The inputs at which there is something to decide."""
        good = (self.offered.sum(axis=1) >= 2) & np.isfinite(self.best)
        if not good.any():
            raise Error(f"{self.name}: no input has two choices of which one ran")
        if not good.all():
            note(f"left out {(~good).sum()} of {len(good)} inputs: one choice, or none that ran")
        return np.flatnonzero(good)

    @property
    def best(self) -> Array:
        return np.asarray(self.time.min(axis=1))

    @functools.cached_property
    def choices_by_name(self) -> Array:
        """An order that does not depend on that of the rows."""
        return np.argsort(np.array(self.choices, dtype=object))

    @functools.cached_property
    def winner(self) -> Array:
        """The fastest slot; of equals, the first by name."""
        by_name = np.argsort(self.choices_by_name)
        tied = self.time == self.best[:, None]
        return np.asarray(np.where(tied, by_name[self.choice], len(self.choices)).argmin(axis=1))

    @functools.cached_property
    def default(self) -> Array:
        """The default choice's slot."""
        if self.default_choice not in self.choices:
            return np.full(len(self), NONE)
        return first_slot(self.offered & (self.choice == self.choices.index(self.default_choice)))

    @functools.cached_property
    def analytic(self) -> Array:
        """The slot that the decision's cost model picks."""
        return self.log.analytic_picks()

    @property
    def fallback(self) -> Array:
        """The slot that is taken when a model does not answer."""
        return np.where(self.analytic != NONE, self.analytic, self.default)

    def time_at(self, inputs: Array, slots: Array) -> Array:
        return np.where(slots == NONE, np.inf, self.time[inputs, slots])

    def slowdown(self, inputs: Array, time: Array) -> Array:
        """`time` over the best time. A failed or missing choice counts as the slowest that ran."""
        times = self.time[inputs]
        slowest = np.where(np.isfinite(times), times, 0).max(axis=1)
        return np.asarray(np.minimum(time, slowest) / times.min(axis=1))

    def slowdown_at(self, inputs: Array, slots: Array) -> Array:
        return self.slowdown(inputs, self.time_at(inputs, slots))

    def choice_name(self, index: int, slot: int) -> str:
        return self.choices[self.choice[index, slot]] if slot != NONE else "none"

    @property
    def logged(self) -> list[Feature]:
        return [feature for feature in self.features if feature.logged]

    @property
    def shape_features(self) -> list[Feature]:
        by_name = {feature.name: feature for feature in self.logged}
        names = self.about["shape_features"]
        return [by_name[n] for n in names] if names and set(names) <= set(by_name) else self.logged

    @property
    def guarded_features(self) -> list[Feature]:
        logged = [f for f in self.logged if f.name not in self.about["unguarded_features"]]
        derived = self.about["guarded_derived_features"]
        return logged + [f for f in self.features if not f.logged and f.name in derived]

    def describe(self, index: int) -> str:
        """By the features that tell inputs apart, if any do."""
        varied = [f for f in self.guarded_features if (f.values != f.values[0]).any()]
        return ", ".join(f"{f.name}={f.text(index)}" for f in varied or self.guarded_features)

    def matching(self, patterns: Iterable[str]) -> Array:
        """Marks the inputs that fit any pattern, such as `k=4096,n=4096`."""
        marks = np.zeros(len(self), bool)
        for pattern in patterns:
            marks |= np.logical_and.reduce([self._equals(term) for term in pattern.split(",")])
        return marks

    def _equals(self, term: str) -> Array:
        name, equals, value = (part.strip() for part in term.partition("="))
        feature = next((f for f in self.features if f.name == name), None)
        if feature is None or not equals:
            names = ", ".join(f.name for f in self.logged)
            raise Error(f"'{term}' is not FEATURE=VALUE; the features are {names}")
        try:
            return np.asarray(feature.values == (value if feature.categorical else float(value)))
        except ValueError:
            raise Error(f"'{term}': {name} is a number") from None

    def columns_of(self, features: Iterable[Feature]) -> Columns:
        """The numerical features, then one column for each value of the categorical ones."""
        specs: list[dict[str, str]] = []
        values = [np.empty((len(self), 0))]
        for feature in sorted(features, key=lambda feature: feature.categorical):
            if not feature.categorical:
                specs.append({"feature": feature.name})
                values.append(feature.values[:, None])
                continue
            categories = np.unique(feature.values)
            if len(categories) > MAX_CATEGORIES:
                raise Error(f"{self.name}: '{feature.name}' has over {MAX_CATEGORIES} categories")
            self.check_table(len(self._timings), "timings", len(specs) + len(categories), "columns")
            specs += [{"feature": feature.name, "equals": category} for category in categories]
            values.append(feature.values[:, None] == categories)
        return Columns(specs, np.hstack(values, dtype=np.float32))

    @functools.cached_property
    def input_columns(self) -> Columns:
        columns = self.columns_of(self.features)
        if not columns.specs:
            raise Error(f"{self.name}: the log has no features to learn from")
        return columns

    @functools.cached_property
    def pytorch_columns(self) -> Columns:
        """Even a column that is never chosen changes how scikit-learn breaks ties."""
        columns, ours = self.input_columns, self.about["beyond_pytorch"]
        kept = [i for i, spec in enumerate(columns.specs) if spec["feature"] not in ours]
        return Columns([columns.specs[i] for i in kept], columns.values[:, kept])

    @functools.cached_property
    def candidate_columns(self) -> Columns:
        """One row for each timing."""
        names = self.about["candidate_features"]
        rows = self.log.candidate_features(len(self._timings), len(names))
        return Columns([{"candidate": name} for name in names], rows)

    def choice_columns(self, choice: Array, among: Array) -> Columns:
        """For each of `choice`, one column for each distinct choice of `among`."""
        distinct = self.choices_by_name[np.isin(self.choices_by_name, among)]
        self.check_table(len(choice), "timings", len(distinct), "choices")
        specs = [{"choice": self.choices[index]} for index in distinct]
        return Columns(specs, choice[:, None] == distinct)

    def pairs(self, inputs: Array) -> tuple[Array, Array]:
        """The input and the slot of each choice that `inputs` were offered."""
        position, slot = np.nonzero(self.offered[inputs])
        return inputs[position], slot


def first_slot(marks: Array) -> Array:
    return np.where(marks.any(axis=1), marks.argmax(axis=1), NONE)
