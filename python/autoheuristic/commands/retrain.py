import argparse
import json
from pathlib import Path

from .. import Error
from ..model import read_model_file
from ..settings import NAMES
from . import train


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("models", nargs="+", type=Path, metavar="MODEL")


def run(arguments: argparse.Namespace) -> None:
    for path in arguments.models:
        try:
            train.run_with(*_recorded_command(path))
        except argparse.ArgumentError as error:
            raise Error(f"{path}: it records a bad setting: {error}") from error


def _recorded_command(path: Path) -> tuple[list[str], list[Path]]:
    """Not read through the evaluator: a model that it no longer accepts is one to retrain."""
    try:
        provenance = json.loads(read_model_file(path))["provenance"]
        (first, *others), train_data = (
            [(path.resolve().parent / source["path"]).resolve() for source in provenance[key]]
            for key in ("logs", "train_data")
        )
        recorded = {name: provenance["settings"].get(name) for name in NAMES}
    except (AttributeError, KeyError, RecursionError, TypeError, ValueError) as error:
        raise Error(f"{path}: does not record how it was trained") from error
    flags = [
        f"--{name.replace('_', '-')}={value}"
        for name, values in (recorded | {"train_data": train_data, "output": path}).items()
        for value in (values if isinstance(values, list) else [values])
        if value is not None
    ]
    return flags, [first, *others]
