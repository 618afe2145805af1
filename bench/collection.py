#!/usr/bin/env python3
"""Collects pad_mm timings for the same problems with ah-runner and with PyTorch, and compares the
rates. Each side starts with empty caches, and times both choices three times."""

import argparse
import importlib
import os
import random
import subprocess
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path

from sweep import PREFIX, Problem

REPETITIONS = 3
TARGET = 20


def seconds_of_ours(problems: Sequence[Problem], log: Path) -> float:
    command = [PREFIX / "bin/ah-runner", "collect", "pad_mm", f"--num-reps={REPETITIONS}"]
    specs = [f"--problem={problem.spec}" for problem in problems]
    env = os.environ | {"AH_CACHE_DIR": str(log.parent), "AH_LOG_PATH": str(log)}
    start = time.perf_counter()
    subprocess.run([*map(str, command), *specs], env=env, check=True)
    return time.perf_counter() - start


def seconds_of_pytorch(problems: Sequence[Problem], log: Path) -> float:
    # PyTorch reads these when it is imported.
    os.environ["TORCHINDUCTOR_AUTOHEURISTIC_COLLECT"] = "pad_mm"
    os.environ["TORCHINDUCTOR_AUTOHEURISTIC_LOG_PATH"] = str(log)
    torch = importlib.import_module("torch")
    fresh_cache = importlib.import_module("torch._inductor.utils").fresh_cache
    start = time.perf_counter()
    for problem in problems:
        shapes = (problem.m, problem.k), (problem.k, problem.n)
        operands = [torch.randn(shape, device="cuda", dtype=torch.bfloat16) for shape in shapes]
        # It logs one timing for each compilation that misses its cache.
        for _ in range(REPETITIONS):
            torch.compiler.reset()
            with fresh_cache():
                torch.compile(lambda a, b: a @ b)(*operands)
    return time.perf_counter() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=80, help="problems (default: %(default)s)")
    draw = random.Random(0)
    problems = [
        Problem.dense(m, k | 1, n, "bf16", "nn")
        for _ in range(parser.parse_args().count)
        for m, k, n in [draw.choices(range(800, 9000), k=3)]
    ]
    seconds = {}
    with tempfile.TemporaryDirectory() as scratch:
        for name, collect in (("ours", seconds_of_ours), ("PyTorch", seconds_of_pytorch)):
            log = Path(scratch, name)
            seconds[name] = collect(problems, log)
            rows = len(log.read_text().splitlines()[2:]) if log.exists() else 0
            print(f"{name}: {seconds[name] / len(problems):.3f} s an input, {rows} rows")
    print(f"{seconds['PyTorch'] / seconds['ours']:.1f}x PyTorch's rate (target: {TARGET}x)")


if __name__ == "__main__":
    main()
