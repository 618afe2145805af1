import argparse
import lzma
from collections.abc import Sequence
from pathlib import Path

from .. import Error, native
from ..files import check_outputs, note, write_atomically


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("output", type=Path, metavar="OUT", help="compressed if it ends in .xz")
    parser.add_argument("inputs", nargs="+", type=Path, metavar="IN")
    parser.add_argument("--force", action="store_true", help="replace OUT even if rows are lost")


def run(arguments: argparse.Namespace) -> None:
    merge(arguments.output, arguments.inputs, force=arguments.force)


def merge(output: Path, inputs: Sequence[Path], *, force: bool = False) -> None:
    check_outputs([output], [])
    log = native.Log()
    for path in inputs:
        log.add(path)
    about, text = log.describe(), log.text()
    if not force and _would_lose_rows(output, text):
        raise Error(f"{output} holds something else: list it among the inputs, or give --force")
    write_atomically(output, lzma.compress(text) if output.suffix == ".xz" else text)
    note(f"wrote {about['rows']} rows of {log.input_count()} inputs to {output}")


def _would_lose_rows(output: Path, text: bytes) -> bool:
    """Forgetting OUT must not cost the first input."""
    if not output.exists() or not output.stat().st_size:
        return False
    old = native.Log()
    try:
        old.add(output)
    except Error:
        return True
    return not set(old.text().splitlines()) <= set(text.splitlines())
