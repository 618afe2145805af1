"""The C API (include/ah-c/Learning.h): the only log reader and model evaluator there is."""

import ctypes
import enum
import functools
import json
import lzma
import os
import weakref
from ctypes import POINTER, c_bool, c_char_p, c_double, c_size_t, c_void_p
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import Error
from .files import installed, note

Array = NDArray[Any]

MAX_LOG_BYTES = 2 << 30
MAX_MODEL_BYTES = 64 << 20

_TIMING = np.dtype(
    [("input", "u4"), ("choice", "u4"), ("repetitions", "u4"), ("median", "f8"), ("noise", "f8")],
    align=True,
)
_PREDICTION = np.dtype([("verdict", "i4"), ("confidence", "f8")], align=True)
_ARRAY = np.ctypeslib.ndpointer(flags="C_CONTIGUOUS")

# Each function's result, then its parameters.
_SIGNATURES: dict[str, list[Any]] = {
    "ahLastError": [c_char_p],
    "ahLogCreate": [c_void_p],
    "ahLogDestroy": [None, c_void_p],
    "ahLogAddFile": [c_bool, c_void_p, c_char_p, c_size_t],
    "ahLogAddText": [c_bool, c_void_p, c_char_p, c_char_p, c_size_t, c_size_t],
    "ahLogInputCount": [c_size_t, c_void_p],
    "ahLogDescribe": [c_char_p, c_void_p],
    "ahLogText": [c_void_p, c_void_p, POINTER(c_size_t)],
    "ahLogTimings": [c_void_p, c_void_p, POINTER(c_size_t)],
    "ahLogCandidateFeatures": [None, c_void_p, _ARRAY],
    "ahLogAnalyticPicks": [None, c_void_p, _ARRAY],
    "ahModelParse": [c_void_p, c_char_p, c_char_p, c_size_t],
    "ahModelDestroy": [None, c_void_p],
    "ahModelPredict": [c_bool, c_void_p, c_void_p, _ARRAY, _ARRAY, _ARRAY],
    "ahTimeDecisions": [c_double, c_char_p, c_void_p],
}


class Verdict(enum.IntEnum):
    SURE = 0
    UNSURE = 1
    UNSAFE = 2
    OUT_OF_RANGE = 3


@functools.cache
def _library() -> ctypes.CDLL:
    library = ctypes.CDLL(str(installed("lib/libAH.so")))
    for name, (result, *parameters) in _SIGNATURES.items():
        function = getattr(library, name)
        function.restype, function.argtypes = result, parameters
    return library


def _check(succeeded: object) -> None:
    if not succeeded:
        raise Error(_library().ahLastError().decode(errors="replace"))


def _copy_of(address: int | None, size: int) -> bytes:
    return bytes((ctypes.c_char * size).from_address(address)) if address else b""


def unpack(path: Path) -> bytes:
    """The contents of an `.xz` file, cut off just past the limit on logs."""
    try:
        with lzma.open(path) as stream:
            return stream.read(MAX_LOG_BYTES + 1)
    except (lzma.LZMAError, EOFError) as error:
        raise Error(f"{path}: damaged xz file: {error}") from error


class Log:
    """The rows of one or more logs of the same decision."""

    def __init__(self) -> None:
        self.handle = _library().ahLogCreate()
        weakref.finalize(self, _library().ahLogDestroy, self.handle)

    def add(self, path: Path, max_rows: int | None = None) -> None:
        if path.suffix == ".xz":
            self.add_text(str(path), unpack(path), max_rows)
        else:
            _check(_library().ahLogAddFile(self.handle, os.fsencode(path), max_rows or -1))

    def add_text(self, name: str, text: bytes, max_rows: int | None = None) -> None:
        add = _library().ahLogAddText
        _check(add(self.handle, os.fsencode(name), text, len(text), max_rows or -1))

    def input_count(self) -> int:
        return int(_library().ahLogInputCount(self.handle))

    def describe(self) -> dict[str, Any]:
        """Also tells the user of each row that was left out."""
        about = dict(json.loads(_library().ahLogDescribe(self.handle)))
        for warning in about.pop("warnings"):
            note(f"left out {warning}")
        return about

    def text(self) -> bytes:
        size = c_size_t()
        return _copy_of(_library().ahLogText(self.handle, size), size.value)

    def timings(self) -> Array:
        count = c_size_t()
        address = _library().ahLogTimings(self.handle, count)
        return np.frombuffer(_copy_of(address, count.value * _TIMING.itemsize), _TIMING)

    def candidate_features(self, timings: int, width: int) -> Array:
        rows = np.empty((timings, width), np.float32)
        _library().ahLogCandidateFeatures(self.handle, rows)
        return rows

    def analytic_picks(self) -> Array:
        picks = np.empty(self.input_count(), np.int32)
        _library().ahLogAnalyticPicks(self.handle, picks)
        return picks

    def seconds_per_decision(self, model: Path) -> float:
        seconds = float(_library().ahTimeDecisions(os.fsencode(model), self.handle))
        _check(seconds >= 0)
        return seconds


class Evaluator:
    """A model as the compiler loads it."""

    def __init__(self, name: str, text: bytes) -> None:
        self.handle = _library().ahModelParse(os.fsencode(name), text, len(text))
        _check(self.handle)
        weakref.finalize(self, _library().ahModelDestroy, self.handle)

    def predict(self, log: Log, offered: Array) -> tuple[Array, Array]:
        """A verdict and confidence for each input, and a rank for each timing."""
        predictions = np.empty(log.input_count(), _PREDICTION)
        ranks = np.empty(len(offered), np.int32)
        _check(_library().ahModelPredict(self.handle, log.handle, offered, predictions, ranks))
        return predictions, ranks
