"""`ah-runner sweep` for Python: problems in, outcomes out. The GPU tests use it too."""

import json
import os
import signal
import subprocess
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[1]
# A release archive has its programs at the top, a checkout under build/.
PREFIX = Path(os.environ.get("AH_PREFIX", ROOT if (ROOT / "bin").is_dir() else ROOT / "build"))


@dataclass(frozen=True)
class Problem:
    m: int
    k: int
    n: int
    lhs: str = "f16"
    rhs: str = "f16"
    result: str = "f16"
    # One letter for each operand: n is row-major, t is transposed.
    layout: str = "nn"
    batch: int = 1
    epilogue: str = "none"
    immutable: bool = False
    tf32: bool = False
    # Elements of a larger matrix after each line.
    lhs_gap: int | None = None
    rhs_gap: int | None = None
    gap_first: bool = False
    # How narrow weights are stored and dequantised. The defaults are ah-runner's.
    group: int | None = None
    zero: str | None = None
    packed: str | None = None
    scales: str | None = None
    scale_type: str | None = None

    @staticmethod
    def dense(m: int, k: int, n: int, element: str, layout: str, **more: Any) -> "Problem":
        """One type throughout; `tf32` is f32 that may be rounded to it."""
        stored = "f32" if element == "tf32" else element
        return Problem(m, k, n, stored, stored, stored, layout, tf32=element == "tf32", **more)

    @property
    def spec(self) -> str:
        return ",".join(
            f"{key}={int(value) if isinstance(value, bool) else value}"
            for key, value in asdict(self).items()
            if (key, value) not in [("batch", 1), ("epilogue", "none")]
            and value is not False
            and value is not None
        )

    @property
    def label(self) -> str:
        types = dict.fromkeys(["tf32"] if self.tf32 else [self.lhs, self.rhs])
        text = f"{self.m}x{self.k}x{self.n} {'*'.join(types)} {self.layout} {self.epilogue}"
        return text.removesuffix(" none")


@dataclass(frozen=True)
class Outcome:
    """What became of one candidate. `error` is empty if it did all that was asked."""

    spec: str
    candidate: str = ""
    source: str = ""
    microseconds: float | None = None
    error: str = ""

    def __str__(self) -> str:
        return f"{self.spec} {self.candidate}: {self.error or 'ok'}"


def parse_outcome(line: Mapping[str, Any]) -> Outcome:
    mismatch = f"{line['failed']} wrong elements, the worst at {line['where']}"
    error = "" if line["ok"] else line["error"] or mismatch
    return Outcome(
        line["spec"], line["choice"] or "", line["source"] or "", line["microseconds"], error
    )


def sweep(
    problems: Sequence[Problem | Path], *flags: str, timeout: float, launcher: Sequence[str] = ()
) -> list[Outcome]:
    """Runs one process. Its crash, a time-out and problems never reached come back as errors."""
    specs = [p.spec if isinstance(p, Problem) else str(p) for p in problems]
    command = [*launcher, str(PREFIX / "bin/ah-runner"), "sweep", "--json", *flags]
    for problem, spec in zip(problems, specs, strict=True):
        command += ["--problem", spec] if isinstance(problem, Problem) else [spec]

    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, process_group=0
    ) as process:
        try:
            output, _ = process.communicate(timeout=timeout)
            ending = f"exit status {process.returncode}"
        except (subprocess.TimeoutExpired, KeyboardInterrupt) as reason:
            # The whole group, since a launcher's child would keep the pipe open.
            os.killpg(process.pid, signal.SIGKILL)
            if isinstance(reason, KeyboardInterrupt):
                raise
            output, _ = process.communicate()
            ending = f"stopped after {timeout:g} s"

    outcomes: list[Outcome] = []
    messages: list[str] = []
    for line in output.splitlines():
        try:
            outcomes.append(parse_outcome(json.loads(line)))
        except (ValueError, TypeError):
            messages.append(line)
    reached = {outcome.spec for outcome in outcomes}
    missing = [Outcome(spec, error="not reached") for spec in specs if spec not in reached]
    if process.returncode != 0:
        outcomes.insert(0, Outcome("ah-runner", "sweep", error="\n".join([ending, *messages[:40]])))
    return outcomes + missing
