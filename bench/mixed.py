#!/usr/bin/env python3
"""f16 activations times int8 weights, on Llama-2-7B's layer shapes and on 8x1024x1024.

On the Llama shapes our kernels also apply per-channel scales, which the peers are spared. Weights
are marked immutable, except in the arm `ours_unmarked`.
"""

import sys

from harness import Arm, measure, parser
from sweep import Problem

LLAMA_KN = [(4096, 12288), (4096, 4096), (4096, 11008), (11008, 4096), (4096, 32000)]
SMALL = Problem(8, 1024, 1024, rhs="i8", layout="nt")
SMALL_TARGET_MICROSECONDS = 2.5
# Speed-ups over cuBLAS on f16 weights, by m: the least that we accept, and our aim.
FLOORS = {1: 1.8, 8: 1.8, 16: 1.8}
TARGETS = {1: 2.15, 8: 2.1, 16: 2.05, 32: 1.9, 64: 1.75, 128: 1.5, 256: 1.15}
INDUCTOR_TARGETS = {8: 4.0}


def llama(*rows: int) -> list[Problem]:
    return [
        Problem(m, k, n, rhs="i8", layout="nt", epilogue="scale") for m in rows for k, n in LLAMA_KN
    ]


def main() -> int:
    flags = parser(__doc__, "mixed")
    flags.add_argument("-m", type=int, nargs="+", default=list(TARGETS), help="rows of activations")
    flags.add_argument(
        "--inductor-m", type=int, nargs="*", default=[8], help="those for which Inductor runs (8)"
    )
    options = flags.parse_args()

    problems = [SMALL, *llama(*options.m)]
    ours = [
        Arm("ours", problems, immutable=True),
        Arm("ours_unmarked", problems),
        Arm("ours_plain_launch", problems, ["--no-dependent-launch"], immutable=True),
    ]
    peers = [
        Arm("cublas_f16_weights", problems),
        Arm("cast_cublas", problems),
        Arm("inductor_cast", llama(*(m for m in options.m if m in options.inductor_m))),
    ]
    figures = measure(ours + peers, options)

    for m in options.m:
        title, shapes, cublas = f"m = {m}", llama(m), ["cublas_f16_weights"]
        if m in FLOORS:
            figures.compare(f"{title} (floor)", shapes, cublas, geomean=FLOORS[m])
        figures.compare(title, shapes, cublas, geomean=TARGETS.get(m))
        for arm in ours[1:]:
            figures.compare(title, shapes, cublas, ours=arm.name)
        figures.compare(title, shapes, ["cast_cublas"])
        figures.compare(title, shapes, ["inductor_cast"], geomean=INDUCTOR_TARGETS.get(m))
    for arm in ours:
        if us := figures.times.get((arm.name, SMALL)):
            verdict = "met" if us <= SMALL_TARGET_MICROSECONDS else "MISSED"
            target = f"target {SMALL_TARGET_MICROSECONDS} us: {verdict}"
            print(f"8x1024x1024, {arm.name}: {us:.2f} us ({target})")
    return figures.failed


if __name__ == "__main__":
    sys.exit(main())
