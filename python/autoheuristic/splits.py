"""Which inputs train, validate and test."""

import zlib
from dataclasses import dataclass

import numpy as np
from sklearn.model_selection import train_test_split

from . import Error
from .data import Dataset
from .native import Array
from .settings import Settings


@dataclass(frozen=True)
class Split:
    train: Array
    val: Array
    test: Array


def shape_keys(data: Dataset, inputs: Array) -> Array:
    """Text such as `8,1024,1024`, shared by inputs that must stay on one side of a split."""
    features = data.shape_features
    return np.array([",".join(f.text(index) for f in features) for index in inputs], dtype=object)


def fold_of(data: Dataset, inputs: Array, folds: int) -> Array:
    return np.array([zlib.crc32(key.encode()) % folds for key in shape_keys(data, inputs)])


def _by_shape(data: Dataset, inputs: Array, settings: Settings) -> Split:
    shapes, shape = np.unique(shape_keys(data, inputs), return_inverse=True)
    place = np.random.RandomState(settings.seed).permutation(len(shapes))[shape]
    tests = int(settings.test_share * len(shapes))
    held = tests + int(settings.val_share * len(shapes))
    return Split(
        inputs[place >= held], inputs[(place >= tests) & (place < held)], inputs[place < tests]
    )


def _as_pytorch(data: Dataset, inputs: Array, settings: Settings) -> Split:
    """Shuffles inputs, not shapes, from the order in which PyTorch's trainer has them."""
    features = sorted(data.logged, key=lambda feature: feature.categorical)
    rest = np.array(sorted(inputs, key=lambda index: [f.values[index] for f in features]))
    held = []
    for share in (settings.test_share, settings.val_share / (1 - settings.test_share)):
        part = rest[:0]
        if share:
            try:
                rest, part = train_test_split(rest, test_size=share, random_state=settings.seed)
            except ValueError:
                raise Error(f"{data.name}: too few inputs for PyTorch's split") from None
        held.append(part)
    return Split(train=rest, val=held[1], test=held[0])


def split_inputs(data: Dataset, inputs: Array, settings: Settings) -> Split:
    ordinary, extra = inputs[~data.train_only[inputs]], inputs[data.train_only[inputs]]
    if not len(ordinary):
        raise Error(f"{data.name}: no input is left to train on")
    split = (_as_pytorch if settings.split == "pytorch" else _by_shape)(data, ordinary, settings)
    held = set(shape_keys(data, np.concatenate([split.val, split.test])))
    extra = extra[np.array([key not in held for key in shape_keys(data, extra)], bool)]
    return Split(with_extra(split.train, extra, settings), split.val, split.test)


def with_extra(ordinary: Array, extra: Array, settings: Settings) -> Array:
    return np.concatenate([ordinary, np.tile(extra, settings.train_data_weight)])
