import argparse
import dataclasses
import functools
import hashlib
import os
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import sklearn

from .. import Error, __version__
from ..data import Dataset
from ..dot import to_dot
from ..files import check_outputs, note, write_atomically
from ..metrics import Figures, figures_of, format_figure
from ..model import Model
from ..settings import NAMES, Settings, resolve
from ..training import Outcome, cross_validate, select_inputs, train
from .common import bounded, check_applies, print_figures, print_json, print_table

LEARNERS = ["boosted", "decision", "regression"]


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("logs", nargs="+", type=Path, metavar="LOG", help="logs of one decision, plain or .xz")
    add("-o", "--output", type=Path, metavar="MODEL", help="default: the heuristic's name + .json")
    add("--heuristic-name", metavar="NAME", help="a name for the model (default: the decision's)")
    add("--learner", choices=LEARNERS, help="default: boosted")
    add("--recipe", choices=["regret", "pytorch"], help="whose loss and settings (default: regret)")
    add("--ranking", type=bounded(int, 1), metavar="K", help="train for, and score, the top K")
    add("--default-choice", metavar="NAME", help="what gains are measured against")
    add("--also-device", action="append", metavar="NAME", help="another device that may use it")
    add("--folds", type=bounded(int, 2), metavar="N", help="cross-validate; no model without -o")
    add(
        "--save-dot",
        nargs="?",
        type=Path,
        const=Path("best_model.dot"),
        metavar="FILE",
        help="write the (first) tree for Graphviz (default: best_model.dot)",
    )
    add("--json", action="store_true", help="print the figures as JSON")

    add = parser.add_argument_group("data").add_argument
    add("--data", nargs=2, action="append", metavar=("NAME", "PATH"), help="also score this log")
    add("--train-data", action="append", type=Path, metavar="LOG", help="a log only to train on")
    add("--train-data-weight", type=bounded(int, 1, 100), metavar="N", help="its copies (3)")
    add("--exclude", action="append", metavar="F=V,...", help="keep such inputs out of training")
    add("--nrows", type=bounded(int, 1), metavar="N", help="read only the first N rows of each log")
    add("--max-noise", type=bounded(float, 0), metavar="X", help="drop timings of std/mean > X")
    add("--min-repetitions", type=bounded(int, 1), metavar="N", help="drop timings with fewer")
    add("--split", choices=["shape", "pytorch"], help="hold out shapes (default) or inputs")
    add("--test-share", type=bounded(float, 0, 1), metavar="X", help="default: 0.15")
    add("--val-share", type=bounded(float, 0, 1), metavar="X", help="default: 0.15")
    add("--seed", type=bounded(int, 0), help="default: 42")

    add = parser.add_argument_group("grid and caution").add_argument
    axis = functools.partial(add, nargs="+", action="extend")
    axis("--max-depth", type=bounded(int, 1, 64), metavar="N")
    axis("--max-leaves", type=bounded(int, 2, 65536), metavar="N")
    axis("--min-leaf", type=bounded(float, 1e-9), metavar="X", help="rows, or a share")
    axis("--criterion", choices=["gini", "entropy"], help="for PyTorch's decision tree")
    add("--trees", type=bounded(int, 1, 10000), metavar="N", help="boosted trees (default: 300)")
    add(
        "--wrong-share",
        type=bounded(float, 0, 1),
        metavar="X",
        help="be unsure until at most this share of validation answers is wrong",
    )
    add(
        "--unsafe-slowdown",
        type=bounded(float, 1),
        metavar="X",
        help="a decision tree's leaf is unsure if it was ever X times slower than the default",
    )


def run_with(flags: Sequence[str], logs: Sequence[Path]) -> None:
    """For the commands that end by training. Raises `ArgumentError` for a bad flag."""
    parser = argparse.ArgumentParser(exit_on_error=False)
    configure(parser)
    run(parser.parse_args([*flags, "--", *map(str, logs)]))


def _save(
    outcome: Outcome,
    settings: Settings,
    logs: Sequence[Path],
    train_data: Sequence[Path],
    output: Path,
) -> None:
    """Writes the model with all that `ah retrain` needs to make it again."""

    def source(path: Path) -> dict[str, str]:
        with path.open("rb") as stream:
            digest = hashlib.file_digest(stream, "sha256").hexdigest()
        return {"path": os.path.relpath(path.resolve(), output.resolve().parent), "sha256": digest}

    tested = outcome.chosen.sets.get("test", {})
    provenance = {
        "logs": [source(path) for path in logs],
        "train_data": [source(path) for path in train_data],
        "settings": dataclasses.asdict(settings),
        "grid_point": outcome.chosen.point,
        "inputs": outcome.fitted_on,
        "test": {name: round(value, 6) for name, value in tested.items() if "regret" in name},
        "versions": {"autoheuristic": __version__, "scikit-learn": sklearn.__version__},
    }
    outcome.model.updated(
        provenance=provenance, also_devices=list(settings.also_device), ranking=settings.ranking
    ).save(output)
    note(f"wrote {output} ({output.stat().st_size // 1024} KiB, {outcome.fitted_on} inputs)")


def _print_grid(outcome: Outcome) -> None:
    shown = ["correct", "wrong", "unsure", "total", "wrong_max_speedup", "regret_geomean"]
    rows = [["set", *outcome.chosen.point, "threshold", *shown, ""]]
    for trial in outcome.trials:
        for name, figures in trial.sets.items():
            values = {**trial.point, "threshold": trial.threshold} | {n: figures[n] for n in shown}
            mark = "chosen" if trial is outcome.chosen else ""
            rows.append([name, *(format_figure(*item) for item in values.items()), mark])
    print_table(rows)
    print()


def _score(model: Model, data: Dataset, settings: Settings) -> Figures:
    check_applies(model, data)
    return figures_of(model.predict(data, data.usable()), settings.ranking)


def run(arguments: argparse.Namespace) -> None:
    given = {name: value for name in NAMES if (value := getattr(arguments, name)) is not None}
    train_data = arguments.train_data or []
    data = Dataset(
        arguments.logs,
        train_only=train_data,
        max_rows=arguments.nrows,
        default_choice=arguments.default_choice,
    )
    settings = resolve(given, data.identity["name"])
    others: dict[str, Dataset] = {}
    for label, log in arguments.data or []:
        if label in ("train", "val", "test", "excluded", "folds", *others):
            raise Error(f"--data: the name '{label}' is taken")
        others[label] = Dataset([Path(log)], default_choice=data.default_choice)
    name = re.sub(r"[^\w-]", "_", settings.heuristic_name or data.identity["name"])
    output = arguments.output or (None if arguments.folds else Path(f"{name}.json"))
    read = [*arguments.logs, *train_data, *(Path(path) for _, path in arguments.data or [])]
    check_outputs([path for path in (output, arguments.save_dot) if path], read)
    inputs, excluded = select_inputs(data, settings)

    sets: dict[str, Figures] = {}
    details: dict[str, Any] = {}
    if output or others or arguments.save_dot:
        outcome = train(data, inputs, settings)
        sets |= outcome.chosen.sets
        if len(excluded):
            sets["excluded"] = figures_of(outcome.model.predict(data, excluded), settings.ranking)
        sets |= {label: _score(outcome.model, other, settings) for label, other in others.items()}
        details = {
            "model": output and str(output),
            "grid_point": outcome.chosen.point,
            "threshold": outcome.chosen.threshold,
            "grid": [dataclasses.asdict(trial) for trial in outcome.trials],
        }
        if output:
            _save(outcome, settings, arguments.logs, train_data, output)
        if arguments.save_dot:
            write_atomically(arguments.save_dot, to_dot(outcome.model).encode())
        if not arguments.json:
            _print_grid(outcome)
    if arguments.folds:
        together, parts = cross_validate(data, inputs, settings, arguments.folds)
        sets["folds"] = figures_of(together, settings.ranking)
        details["folds"] = [figures_of(part, settings.ranking) for part in parts]

    if arguments.json:
        print_json({**sets.get("folds", sets.get("test", {})), "sets": sets, **details})
    else:
        print_figures(sets)
