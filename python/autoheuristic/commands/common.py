"""Arguments and output that several commands share."""

import argparse
import json
from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeVar

from .. import Error
from ..data import Dataset
from ..files import note
from ..metrics import Figures, format_figure
from ..model import Model
from ..native import Array

Number = TypeVar("Number", int, float)


def bounded(kind: type[Number], low: float, high: float = 2**31) -> Callable[[str], Number]:
    def parse(text: str) -> Number:
        value = kind(text)
        if not low <= value <= high:
            raise argparse.ArgumentTypeError(f"{text} is not between {low} and {high}")
        return value

    parse.__name__ = kind.__name__  # For argparse's "invalid int value".
    return parse


def add_scoring_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--ranking", type=bounded(int, 1), metavar="K", help="score the top K (default: 5)")
    add("--default-choice", metavar="NAME", help="what gains are measured against")
    add("--nrows", type=bounded(int, 1), metavar="N", help="read only the first N rows of each log")
    add(
        "--only",
        action="append",
        default=[],
        metavar="F=V,...",
        help="score only inputs with these feature values; may be repeated",
    )


def scored_inputs(arguments: argparse.Namespace, model: Model | None) -> tuple[Dataset, Array]:
    """The logs and inputs that `add_scoring_arguments` select."""
    default = arguments.default_choice or (model.document.get("default_choice") if model else None)
    data = Dataset(arguments.logs, max_rows=arguments.nrows, default_choice=default)
    if arguments.default_choice and arguments.default_choice not in data.choices:
        raise Error(f"{data.name}: the default choice '{default}' is not in the log")
    if model:
        check_applies(model, data)
    inputs = data.usable()
    if arguments.only:
        inputs = inputs[data.matching(arguments.only)[inputs]]
    if not len(inputs):
        raise Error(f"{data.name}: no input matches --only")
    return data, inputs


def check_applies(model: Model, data: Dataset) -> None:
    """Another device's log may be scored, to see how well a model carries over, but not unsaid."""
    if model.document["name"] != data.identity["name"]:
        raise Error(
            f"{data.name} is a log of {data.identity['name']}, "
            f"but the model decides {model.document['name']}"
        )
    for key, value in data.identity.items():
        if (own := model.document.get(key, value)) != value:
            note(f"the log's {key} is {value!r}, but the model's is {own!r}")


def print_json(value: Mapping[str, Any]) -> None:
    print(json.dumps(value, indent=2, allow_nan=False))


def print_table(rows: Sequence[Sequence[str]]) -> None:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for first, *rest in rows:
        cells = (cell.rjust(width) for cell, width in zip(rest, widths[1:], strict=True))
        print(first.ljust(widths[0]), *cells, sep="  ")


def print_figures(sets: Mapping[str, Figures]) -> None:
    names = dict.fromkeys(name for figures in sets.values() for name in figures)
    body = [[name, *(format_figure(name, f.get(name)) for f in sets.values())] for name in names]
    print_table([["", *sets], *body])
