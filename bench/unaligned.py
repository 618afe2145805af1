#!/usr/bin/env python3
"""16-bit products with odd sizes. Copies count, except for `cublas_prealigned`."""

import random
import sys

from harness import Arm, measure, parser
from sweep import Problem

LISTED = [
    Problem.dense(m, k, n, "bf16", layout)
    for m, k, n, layout in [
        (2047, 2048, 2048, "nn"), (2048, 2047, 2048, "nn"), (2048, 2048, 2047, "nn"),
        (2047, 2047, 2047, "nn"), (4095, 4095, 4095, "nn"), (4097, 4097, 4097, "nt"),
        (8191, 8191, 8191, "nn"), (1023, 1023, 1023, "nn"), (8192, 768, 50257, "nt"),
        (8192, 50257, 768, "nn"), (50257, 8192, 768, "tn"), (4096, 768, 30522, "nt"),
        (4096, 30522, 768, "nn"), (16384, 1001, 1024, "nt"), (4096, 2730, 1024, "nt"),
        (4096, 1024, 2730, "nt"), (128, 4099, 8190, "nt"), (16, 768, 50257, "nn"),
        (12608, 588, 1024, "nt"), (4096, 3420, 1280, "nt"),
    ]
]  # fmt: skip


def random_problems(count: int, seed: int) -> list[Problem]:
    """Sizes log-uniform from 512 to 16,384, any layout, at least one odd leading dimension."""
    generator = random.Random(seed)

    def size() -> int:
        drawn = int(2 ** generator.uniform(9, 14))
        return generator.choice([drawn | 1, drawn & ~7])

    problems: list[Problem] = []
    while len(problems) < count:
        m, k, n = size(), size(), size()
        layout = generator.choice(["nn", "nt", "tn", "tt"])
        pitches = (k if layout[0] == "n" else m, n if layout[1] == "n" else k, n)
        if any(pitch % 2 for pitch in pitches):
            problems.append(Problem.dense(m, k, n, generator.choice(["f16", "bf16"]), layout))
    return problems


def main() -> int:
    flags = parser(__doc__, "unaligned")
    flags.add_argument(
        "--shapes",
        nargs="+",
        choices=["listed", "random"],
        default=["listed"],
        help="the 20 listed shapes (default), 40 random ones, or both",
    )
    flags.add_argument("--seed", type=int, default=0, help="of the random shapes")
    options = flags.parse_args()

    listed = LISTED if "listed" in options.shapes else []
    drawn = random_problems(40, options.seed) if "random" in options.shapes else []
    names = ["ours", "cublas", "cublas_prealigned", "inductor_pad"]
    figures = measure([Arm(name, listed + drawn) for name in names], options)

    better_peer, five_percent_behind = ["cublas", "inductor_pad"], 1 / 1.05
    figures.compare("listed", listed, ["cublas"], geomean=3.5)
    figures.compare("listed", listed, better_peer, geomean=1.3, worst=five_percent_behind)
    figures.compare("listed", listed, ["cublas_prealigned"])
    figures.compare("random", drawn, ["cublas"])
    figures.compare("random", drawn, better_peer, worst=five_percent_behind)
    figures.compare("random", drawn, ["cublas_prealigned"], geomean=1 / 1.12)
    return figures.failed


if __name__ == "__main__":
    sys.exit(main())
