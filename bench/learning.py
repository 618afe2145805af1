#!/usr/bin/env python3
"""Measures the learners on PyTorch's public timing logs.

FOLDER holds the archives of https://github.com/AlnisM/autoheuristic-datasets, as downloaded.
Exits with 1 if a figure misses its target.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
import zipfile
from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from sweep import PREFIX

AH = PREFIX / "bin/ah"

LOGS = {
    "mixed_mm H100": ["mixedmm_h100_data.txt"],
    "mixed_mm A100": ["mixedmm_a100_data.txt"],
    "pad_mm A100": ["pad_mm_a100_data.txt"],
    "mm H100": [f"h100/h100_{part}mm.txt" for part in ("", "hf_train_", "timm_train_")],
    "mm A100": [f"a100/a100_{part}mm.txt" for part in ("", "hf_train_", "timm_train_")],
}


@dataclass(frozen=True)
class Figure:
    name: str
    value: float
    low: float = 0
    high: float | None = None

    @property
    def met(self) -> bool:
        return self.high is None or self.low <= self.value <= self.high

    def __str__(self) -> str:
        line = f"{self.name:<58}{self.value:>10.6g}"
        if self.high is None:
            return line
        return f"{line}  target {self.low:.6g} to {self.high:.6g}{'' if self.met else '  MISSED'}"


def ah(*arguments: str) -> dict[str, Any]:
    """The command's figures, with its time and peak memory."""
    start = time.perf_counter()
    with subprocess.Popen([AH, *arguments, "--json"], stdout=subprocess.PIPE) as process:
        assert process.stdout
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"ah {' '.join(arguments)} failed")
    cost = {"seconds": time.perf_counter() - start, "megabytes": usage.ru_maxrss / 1024}
    return dict(json.loads(output)) | cost


def recipes() -> Iterator[Figure]:
    def run(name: str) -> dict[str, Any]:
        return ah("train", *LOGS[name], "--recipe", "pytorch", "--split", "pytorch")

    row = run("mixed_mm H100")["sets"]["val"]
    for column, published in (("correct", 361), ("wrong", 164), ("unsure", 24)):
        yield Figure(
            f"PyTorch's recipe, mixed_mm H100: {column}", row[column], published, published
        )
    gain = "gmean_speedup_over_default"
    yield Figure("PyTorch's recipe, mixed_mm H100: over the default", row[gain], 3.1045, 3.1055)
    row = run("mixed_mm A100")["sets"]["val"]
    yield Figure("PyTorch's recipe, mixed_mm A100: over the default", row[gain], 3.438, 3.578)
    threshold = run("pad_mm A100")["threshold"]
    yield Figure("PyTorch's recipe, pad_mm A100: threshold", threshold, 1.702525, 1.702535)


def regret() -> Iterator[Figure]:
    targets = {"mixed_mm": 0.4, "pad_mm": 0.3, "mm": 1.3}
    for name, logs in LOGS.items():
        decision = name.split()[0]
        row = ah("train", *logs, "--folds", "5", "--ranking", "3")
        yield Figure(f"{name}: regret, %", 100 * row["regret_geomean"], high=targets[decision])
        worst = 1.4 if decision == "mixed_mm" else None
        yield Figure(f"{name}: worst input, x", 1 + row["regret_worst"], high=worst)
        if decision == "mm":
            top = 100 * row["top_k_regret_geomean"]
            yield Figure(f"{name}: regret of the top 3 and the default, %", top, high=0.2)


def trees() -> Iterator[Figure]:
    for name, logs in LOGS.items():
        for label, option in (
            ("cost tree", "--learner=decision"),
            ("PyTorch's", "--recipe=pytorch"),
        ):
            row = ah("train", *logs, "--folds", "5", option)
            yield Figure(f"{name}, {label}: regret, %", 100 * row["regret_geomean"])


def speed() -> Iterator[Figure]:
    logs = LOGS["mixed_mm A100"]
    for learner, limit in (("boosted", 200), ("decision", 5)):
        model = Path(f"{learner}.json")
        row = ah("train", *logs, "--learner", learner, "-o", str(model))
        yield Figure(f"{learner}: training on 254,037 rows, s", row["seconds"], high=60)
        yield Figure(f"{learner}: peak memory, MiB", row["megabytes"], high=1e9 / 2**20)
        yield Figure(f"{learner}: model file, KiB", model.stat().st_size / 1024)
        row = ah("evaluate", str(model), *logs, "--latency")
        yield Figure(f"{learner}: one decision, us", row["microseconds_per_decision"], high=limit)


def scale() -> Iterator[Figure]:
    (log,) = LOGS["mixed_mm A100"]
    metadata, header, *rows = Path(log).read_text().splitlines(keepends=True)
    with Path("tenfold.txt").open("w") as larger:
        larger.write(metadata + header)
        for copy in range(10):
            # Another m makes another input.
            for m, _, rest in (row.partition(",") for row in rows):
                larger.write(f"{int(m) + 128 * copy},{rest}")
    usual, tenfold = (ah("train", each, "-o", "scale.json") for each in (log, "tenfold.txt"))
    for cost in ("seconds", "megabytes"):
        yield Figure(f"ten times the rows: {cost}, x", tenfold[cost] / usual[cost], high=12)


PARTS: dict[str, Callable[[], Iterator[Figure]]] = {
    part.__name__: part for part in (recipes, speed, regret, trees, scale)
}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, metavar="FOLDER")
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=list(PARTS))
    parser.add_argument("--json", action="store_true", help="print one JSON line for each figure")
    arguments = parser.parse_args()
    met = True
    with tempfile.TemporaryDirectory() as scratch:
        for archive in arguments.folder.glob("*.zip"):
            with zipfile.ZipFile(archive) as opened:
                opened.extractall(scratch)
        os.chdir(scratch)
        if missing := [log for logs in LOGS.values() for log in logs if not Path(log).exists()]:
            parser.error(f"no archive in {arguments.folder} holds {missing[0]}")
        for part in arguments.parts:
            for figure in PARTS[part]():
                print(json.dumps(asdict(figure)) if arguments.json else figure, flush=True)
                met &= figure.met
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main())
