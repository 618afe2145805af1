"""Runs one shard. Ray sends this module to its workers, so it imports nothing of the package."""

import ctypes
import functools
import signal
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

PR_SET_PDEATHSIG = 1


def run(command: Sequence[str], label: str, log: Path) -> str | None:
    """Adds what `log` lacks to it, and passes on the progress. Returns why it failed, if it did."""
    errors = []
    with subprocess.Popen(
        [*command, "--resume", f"-o={log}"],
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        errors="replace",
        # An orphan would disturb the timings of whatever next runs on its GPU.
        preexec_fn=functools.partial(ctypes.CDLL(None).prctl, PR_SET_PDEATHSIG, signal.SIGKILL),
    ) as process:
        for line in process.stderr or ():
            if line.startswith(("[", "warning: ")):
                sys.stderr.write(f"{label}: {line}")
            else:
                errors.append(line.removeprefix("error: "))
    if not process.returncode:
        return None
    return "".join(errors).strip() or f"ah-runner ended with status {process.returncode}"


def run_apart(command: Sequence[str], label: str, known: bytes) -> tuple[str | None, bytes]:
    """The same, far from the log, whose text is `known`. Also returns the new rows, as a log."""
    with tempfile.TemporaryDirectory() as folder:
        log = Path(folder, "log.txt")
        log.write_bytes(known)
        try:
            failure = run(command, label, log)
        except OSError as error:
            failure = f"{command[0]}: {error.strerror}; give --runner its path on the workers"
        header = b"".join(known.splitlines(keepends=True)[:2])
        rows = log.read_bytes()[len(known) :]
    return failure, rows and header + rows
