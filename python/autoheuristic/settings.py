"""Everything besides the logs that decides which model comes out."""

import dataclasses
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from . import Error


@dataclass(frozen=True)
class Settings:
    """`ah train --help` explains these. An empty grid axis stands for the learner's own."""

    learner: str = "boosted"
    recipe: str = "regret"
    split: str = "shape"
    seed: int = 42
    test_share: float = 0.15
    val_share: float = 0.15
    max_depth: Sequence[int] = ()
    min_leaf: Sequence[float] = ()
    criterion: Sequence[str] = ()
    max_leaves: Sequence[int] = ()
    trees: int = 300
    wrong_share: float | None = None
    unsafe_slowdown: float | None = None
    max_noise: float | None = None
    min_repetitions: int = 1
    ranking: int | None = None
    default_choice: str | None = None
    train_data_weight: int = 3
    exclude: Sequence[str] = ()
    nrows: int | None = None
    also_device: Sequence[str] = ()
    heuristic_name: str | None = None


NAMES = [field.name for field in dataclasses.fields(Settings)]

_KERNEL_TREE = {
    "max_depth": [5],
    "min_leaf": [0.01],
    "criterion": ["entropy"],
    "wrong_share": 1.0,
    "test_share": 0.01,
    "val_share": 0.19,
}

# What PyTorch's training scripts set, by learner and by decision.
_PYTORCH: dict[tuple[str, str | None], dict[str, Any]] = {
    ("decision", None): {"wrong_share": 0.01},
    ("decision", "mixed_mm"): _KERNEL_TREE | {"unsafe_slowdown": 1.05},
    ("decision", "mm"): _KERNEL_TREE | {"ranking": 10},
    ("regression", None): {
        "test_share": 0.2,
        "val_share": 0.2,
        "max_noise": 0.05,
        "min_repetitions": 3,
    },
}


def resolve(given: Mapping[str, Any], decision: str) -> Settings:
    """What the user gave, over the recipe's settings for this decision, over the defaults."""
    preset: dict[str, Any] = {}
    if given.get("recipe") == "pytorch":
        learner = given.get("learner", "regression" if decision == "pad_mm" else "decision")
        if (learner, None) not in _PYTORCH:
            raise Error(f"PyTorch has no recipe for the {learner} learner")
        preset = {"learner": learner} | _PYTORCH.get((learner, decision), _PYTORCH[learner, None])
    settings = Settings(**preset | dict(given))
    if settings.test_share + settings.val_share >= 1:
        raise Error("the test and validation shares leave nothing to train on")
    return settings
