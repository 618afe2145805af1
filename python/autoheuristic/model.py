"""Model files (docs/formats.md): building them from trees, and asking them through the C API."""

import json
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from . import Error, native
from .data import NONE, Dataset, first_slot
from .files import write_atomically
from .native import Array, Verdict

FORMAT_VERSION = 1

RANGE_SLACK = 2
"""Trees answer alike just outside their data, and a sample never holds the very extremes."""

Node = Any
"""A split `[column, threshold, left, right]`, or a leaf: a number or an object."""


def split_node(column: int, threshold: float, left: Node, right: Node) -> Node:
    """A split that sends every float32 the same way as `threshold` does, in few digits."""
    if left == right:
        return left
    single = np.float32(threshold)
    if float(single) > threshold:
        single = np.nextafter(single, np.float32(-np.inf))
    short = float(str(single))
    return [
        int(column),
        int(short) if short.is_integer() and abs(short) < 1e9 else short,
        left,
        right,
    ]


def splits_of(node: Node) -> Iterator[list[Any]]:
    if isinstance(node, list):
        yield node
        yield from splits_of(node[2])
        yield from splits_of(node[3])


def column_name(spec: dict[str, str]) -> str:
    return str(spec.get("feature") or spec.get("candidate") or "choice")


@dataclass
class Trees:
    """What a learner makes. Splits name their column by its position in `specs`."""

    kind: str
    specs: list[dict[str, str]]
    roots: list[Node]
    gains: Array
    """How much each column reduced the learner's loss."""
    extra: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Predictions:
    data: Dataset
    inputs: Array
    verdict: Array
    confidence: Array
    rank: Array
    """For each slot: 0 is best, and `NONE` is unranked."""

    @property
    def sure(self) -> Array:
        return np.asarray(self.verdict == Verdict.SURE)

    @property
    def first(self) -> Array:
        return first_slot(self.rank == 0)

    @property
    def taken(self) -> Array:
        """The slot that a compiler ends up with."""
        return np.where(self.sure, self.first, self.data.fallback[self.inputs])

    @property
    def slowdown(self) -> Array:
        return self.data.slowdown_at(self.inputs, self.taken)

    @property
    def wrong(self) -> Array:
        return np.asarray(self.sure & (self.first != self.data.winner[self.inputs]))


def read_model_file(path: Path) -> bytes:
    """Cut off just past the limit on models."""
    with path.open("rb") as stream:
        return stream.read(native.MAX_MODEL_BYTES + 1)


class Model:
    def __init__(self, document: dict[str, Any], name: str = "the new model") -> None:
        self.document = document
        self._evaluator = native.Evaluator(name, self.text())

    @staticmethod
    def load(path: Path) -> "Model":
        text = read_model_file(path)
        native.Evaluator(str(path), text)  # Its messages are those that the compiler gives.
        try:
            return Model(json.loads(text), str(path))
        except (RecursionError, ValueError) as error:
            raise Error(f"{path}: not a usable model: {error}") from error

    @staticmethod
    def of(trees: Trees, data: Dataset, inputs: Array) -> "Model":
        """`trees`, fitted on `inputs`, without the columns that they do not use."""
        splits = [split for root in trees.roots for split in splits_of(root)]
        used = sorted({split[0] for split in splits})
        position = {column: new for new, column in enumerate(used)}
        for split in splits:
            split[0] = position[split[0]]
        gains: Counter[str] = Counter()
        for column in used:
            gains[column_name(trees.specs[column])] += trees.gains[column]
        total = sum(gains.values()) or 1
        return Model(
            {
                "format_version": FORMAT_VERSION,
                **data.identity,
                "kind": trees.kind,
                "default_choice": data.default_choice,
                "threshold": None,
                "provenance": {},
                "range": list(_ranges(data, inputs)),
                "range_slack": RANGE_SLACK,
                "importance": {name: round(g / total, 4) for name, g in gains.most_common()},
                **trees.extra,
                "columns": [trees.specs[column] for column in used],
                "trees": trees.roots,
            }
        )

    @property
    def ranking(self) -> int | None:
        """The length of the lists that it was trained to give."""
        length = self.document.get("ranking")
        return length if isinstance(length, int) and length > 0 else None

    @property
    def importance(self) -> dict[str, float]:
        """Each feature's share of what the splits gained."""
        shares = self.document.get("importance")
        pairs = shares.items() if isinstance(shares, dict) else ()
        return {name: x for name, x in pairs if isinstance(x, int | float) and x > 0}

    @property
    def tested_regret(self) -> float | None:
        """On the inputs that were held out while it was trained."""
        match self.document:
            case {"provenance": {"test": {"regret_geomean": float(regret)}}}:
                return regret
        return None

    def updated(self, **fields: Any) -> "Model":
        return Model(self.document | fields)

    def text(self) -> bytes:
        """One line for each field, so that the head of a file can be read."""
        lines = (
            f"{json.dumps(key)}: {json.dumps(value, separators=(',', ':'), allow_nan=False)}"
            for key, value in self.document.items()
        )
        return ("{\n" + ",\n".join(lines) + "\n}\n").encode()

    def save(self, path: Path) -> None:
        write_atomically(path, self.text())

    def predict(self, data: Dataset, inputs: Array) -> Predictions:
        asked = np.zeros_like(data.offered)
        asked[inputs] = data.offered[inputs]
        answers, ranks = self._evaluator.predict(data.log, asked[data.timed])
        rank = data.by_slot(ranks, NONE)[inputs]
        return Predictions(
            data, inputs, answers["verdict"][inputs], answers["confidence"][inputs], rank
        )


def _ranges(data: Dataset, inputs: Array) -> Iterator[dict[str, Any]]:
    for feature in data.guarded_features:
        values = feature.values[inputs]
        if feature.categorical:
            yield {"feature": feature.name, "values": sorted(set(values))}
        else:
            yield {"feature": feature.name, "min": values.min().item(), "max": values.max().item()}
