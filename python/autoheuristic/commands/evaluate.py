import argparse
from pathlib import Path

from .. import Error
from ..metrics import baseline_figures, figures_of
from ..model import Model
from .common import add_scoring_arguments, print_figures, print_json, scored_inputs


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "model", metavar="MODEL", help="a model file, or the word 'fallback' to score no model"
    )
    parser.add_argument("logs", nargs="+", type=Path, metavar="LOG")
    add_scoring_arguments(parser)
    parser.add_argument("--latency", action="store_true", help="also time the decisions themselves")
    parser.add_argument("--json", action="store_true", help="print the figures as JSON")


def run(arguments: argparse.Namespace) -> None:
    model = None if arguments.model == "fallback" else Model.load(Path(arguments.model))
    data, inputs = scored_inputs(arguments, model)
    if model:
        ranking = arguments.ranking or model.ranking
        figures = figures_of(model.predict(data, inputs), ranking)
        if arguments.latency:
            path = Path(arguments.model)
            seconds = min(data.log.seconds_per_decision(path) for _ in range(5))
            figures["microseconds_per_decision"] = seconds * 1e6
    elif baselines := baseline_figures(data, inputs):
        figures = {"total": len(inputs), **baselines}
    else:
        raise Error(f"{data.name}: the decision has no known fallback: give --default-choice")
    if arguments.json:
        print_json(figures)
    else:
        print_figures({"all": figures})
