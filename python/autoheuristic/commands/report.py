import argparse
from pathlib import Path

from ..files import check_outputs, note, write_atomically
from ..metrics import figures_of
from ..model import Model
from ..report.page import page
from .common import add_scoring_arguments, print_json, scored_inputs


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("model", type=Path, metavar="MODEL")
    add("logs", nargs="+", type=Path, metavar="LOG")
    add("-o", "--output", type=Path, default="report.html", metavar="PAGE", help="(%(default)s)")
    add_scoring_arguments(parser)
    add("--json", action="store_true", help="also print the figures as JSON")


def run(arguments: argparse.Namespace) -> None:
    model = Model.load(arguments.model)
    data, inputs = scored_inputs(arguments, model)
    check_outputs([arguments.output], [arguments.model, *arguments.logs])
    predictions = model.predict(data, inputs)
    figures = figures_of(predictions, arguments.ranking or model.ranking)

    logs = ", ".join(log.name for log in arguments.logs)
    only = f" where {' or '.join(arguments.only)}" if arguments.only else ""
    remarks = [
        f"The {model.document['kind']} model {arguments.model.name}, "
        f"scored on {len(inputs)} inputs of {logs}{only}."
    ]
    if model.tested_regret is not None:
        remarks.append(
            "Inputs that it was trained on flatter it. On those that its training held out, "
            f"the regret was {model.tested_regret:.2%} in geomean."
        )
    write_atomically(arguments.output, page(model, predictions, figures, remarks))
    note(f"wrote {arguments.output}")
    if arguments.json:
        print_json(figures)
