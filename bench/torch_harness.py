"""What the benchmarks of `autoheuristic.torch` share."""

import argparse
import sys
import timeit
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import torch

from peers import Operands, replay_microseconds
from sweep import PREFIX

sys.path.insert(0, str(PREFIX / "lib/python"))
import autoheuristic.torch as ah

__all__ = ["Report", "ah", "microseconds", "parser", "relative_error", "synchronize"]


def parser(description: str | None, table: str) -> argparse.ArgumentParser:
    flags = argparse.ArgumentParser(description=description)
    flags.add_argument("--csv", type=Path, default=f"{table}.csv", help="default: %(default)s")
    flags.add_argument("--explain", action="store_true", help="print our picks at the end")
    flags.add_argument(
        "--toy",
        dest="device",
        action="store_const",
        const="cpu",
        default="cuda",
        help="small sizes on the CPU, to test this script",
    )
    return flags


def synchronize(device: str) -> None:
    torch.get_device_module(device).synchronize()


def microseconds(call: Callable[..., torch.Tensor], sets: list[Operands]) -> float:
    """By the usual method, or of one call on the CPU."""
    if sets[0][0].is_cpu:
        return timeit.timeit(lambda: call(*sets[0]), number=1) * 1e6
    return replay_microseconds(call, sets)


def relative_error(result: torch.Tensor, expected: torch.Tensor, tolerance: float) -> float:
    """In the 2-norm. Raises if it is over the tolerance."""
    error = float((result.float() - expected).norm() / expected.float().norm())
    if not error <= tolerance:
        raise ArithmeticError(f"the result is off by {error:.2%}, over the {tolerance:.1%} allowed")
    return error


class Report:
    """Figures by arm and case. Each is printed and saved as it arrives."""

    def __init__(self, unit: str, options: argparse.Namespace) -> None:
        if options.device == "cuda" and not torch.cuda.is_available():
            sys.exit("error: PyTorch finds no GPU")
        try:
            self.file = options.csv.open("w", buffering=1)
        except OSError as error:
            sys.exit(f"error: cannot write {options.csv}: {error.strerror}")
        self.file.write(f"arm,case,{unit}\n")
        self.unit = unit
        self.options = options
        self.figures: dict[tuple[str, str], float] = {}
        self.failed = False

    @contextmanager
    def guard(self, arm: str) -> Iterator[None]:
        """Lets the other arms go on after a failure."""
        try:
            yield
        except Exception:
            self.failed = True
            print(f"FAILED {arm}: {traceback.format_exc(limit=-3)[-1500:]}", flush=True)

    def add(self, arm: str, case: str, figure: float, note: str = "") -> None:
        self.figures[arm, case] = figure
        self.file.write(f"{arm},{case},{figure}\n")
        print(f"{arm:22} {case:24} {figure:9.2f} {self.unit}  {note}".rstrip(), flush=True)

    def ratio(self, case: str, arm: str, over: str) -> float | None:
        top, bottom = self.figures.get((arm, case)), self.figures.get((over, case))
        return top / bottom if top and bottom else None

    def verdict(self, met: bool) -> str:
        return "not judged" if self.options.device == "cpu" else "met" if met else "MISSED"

    def speedup(self, title: str, ratio: float | None, target: float | None = None) -> None:
        if ratio is not None:
            beside = f" (target {target:g}x: {self.verdict(ratio >= target)})" if target else ""
            print(f"{title}: {ratio:.2f}x{beside}")

    def finish(self) -> int:
        """Gives the exit status."""
        self.file.close()
        if self.options.explain:
            print(*ah.decisions(), sep="\n")
        return int(self.failed)
