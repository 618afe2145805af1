#!/usr/bin/env python3
"""The host's time for an eager call, beside that of `torch.mm` on the same sizes in f16."""

import statistics
import sys
import timeit
from collections.abc import Callable
from functools import partial
from itertools import product

import torch

from torch_harness import Report, ah, parser, synchronize

SHAPES = [(8, 4096, 4096), (1024, 1024, 1024), (1023, 1023, 1023)]
ALLOWANCE_MICROSECONDS = 5
# Too few to fill the driver's queue, so the host never waits for the GPU.
CALLS = 100
ROUNDS = 25


def arms(m: int, k: int, n: int, device: str, training: bool) -> dict[str, Callable[[], object]]:
    x, weight, bias = (
        torch.randn(shape, dtype=torch.float16, device=device) for shape in [(m, k), (n, k), (n,)]
    )
    weight.requires_grad_(training)
    return {
        "torch.mm": partial(torch.mm, x, weight.t()),
        "mm": partial(ah.mm, x, weight.t()),
        "linear": partial(ah.linear, x, weight, bias),
        "mixed_mm": partial(ah.mixed_mm, x, *ah.quantize(weight)),
    }


def host_microseconds(calls: dict[str, Callable[[], object]], device: str) -> dict[str, float]:
    """The median of each arm over rounds in which they take turns."""
    seconds: dict[str, list[float]] = {arm: [] for arm in calls}
    for _ in range(ROUNDS):
        for arm, call in calls.items():
            synchronize(device)
            seconds[arm].append(timeit.timeit(call, number=CALLS))
    return {arm: statistics.median(times) / CALLS * 1e6 for arm, times in seconds.items()}


def main() -> int:
    options = parser(__doc__, "host_cost").parse_args()
    report = Report("us", options)
    for shape, training in product(
        [(2, 2, 2)] if options.device == "cpu" else SHAPES, [False, True]
    ):
        case = "x".join(map(str, shape)) + " training" * training
        with report.guard(case):
            times = host_microseconds(arms(*shape, options.device, training), options.device)
            peer = times.pop("torch.mm")
            report.add("torch.mm", case, peer)
            for arm, time in times.items():
                verdict = report.verdict(time - peer <= ALLOWANCE_MICROSECONDS)
                note = f"{time - peer:+.2f} (target +{ALLOWANCE_MICROSECONDS}: {verdict})"
                report.add(arm, case, time, note)
    return report.finish()


if __name__ == "__main__":
    sys.exit(main())
