import argparse
import json
from pathlib import Path

from .. import Error
from ..training import select_inputs, train
from .common import print_figures
from .train import load, save


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("models", nargs="+", type=Path, metavar="MODEL")


def run(arguments: argparse.Namespace) -> None:
    for path in arguments.models:
        # Not through the evaluator: a model that it no longer accepts is one to retrain.
        try:
            provenance = json.loads(path.read_bytes())["provenance"]
            logs, train_data = (
                [path.resolve().parent / source["path"] for source in provenance[key]]
                for key in ("logs", "train_data")
            )
            data, settings = load(logs, train_data, provenance["settings"])
        except (AttributeError, KeyError, RecursionError, TypeError, ValueError) as error:
            raise Error(f"{path}: does not record how it was trained") from error
        outcome = train(data, select_inputs(data, settings)[0], settings)
        save(outcome, settings, logs, train_data, path)
        print_figures(outcome.chosen.sets)
