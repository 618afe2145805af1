"""The `ah` command."""

import argparse
import importlib
import sys
from collections.abc import Sequence

from . import Error, __version__
from .files import note

COMMANDS = {
    "train": "learn a model from logs",
    "retrain": "rebuild models from the logs and settings that they record",
    "evaluate": "score a model, or the fallback, on logs",
    "merge": "join logs of one decision into one clean log",
    "report": "draw a model and its scores on logs as one HTML page",
    "collect": "time a decision on every GPU at hand, and train a model",
}


def main(argv: Sequence[str] | None = None) -> int:
    argv = sys.argv[1:] if argv is None else argv
    parser = argparse.ArgumentParser(prog="ah", description="Learns compiler decisions from logs.")
    parser.add_argument("--version", action="version", version=f"ah {__version__}")
    subparsers = parser.add_subparsers(required=True, metavar="COMMAND")
    try:
        for name, summary in COMMANDS.items():
            subparser = subparsers.add_parser(name, help=summary, description=summary)
            # Importing scikit-learn takes a second, which most commands need not wait for.
            if name in argv[:1]:
                command = importlib.import_module(f".commands.{name}", __package__)
                command.configure(subparser)
                subparser.set_defaults(run=command.run)
        arguments = parser.parse_args(argv)
        arguments.run(arguments)
    except Error as error:
        note(f"error: {error}")
    except ModuleNotFoundError as error:
        note(f"error: {sys.executable} lacks the Python package '{error.name}'")
    except OSError as error:
        note(f"error: {error.filename}: {error.strerror}" if error.filename else f"error: {error}")
    except MemoryError:
        note("error: out of memory")
    except KeyboardInterrupt:
        return 130
    else:
        return 0
    return 1
