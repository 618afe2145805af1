#!/usr/bin/env python3
"""usage: scripts/reference.py > docs/reference.md

Prints the reference of the passes, from the built ah-opt, and of the dialect, from its definition.
"""

import os
import re
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
PREFIX = Path(os.environ.get("AH_PREFIX", ROOT / "build"))
LLVM = Path("/usr/lib/llvm-22")


def passes() -> str:
    usage = subprocess.check_output([PREFIX / "bin/ah-opt", "--help"], text=True)
    lines = ["| Pass | What it does |", "|---|---|"]
    options: dict[tuple[str, str], list[str]] = {}
    for name, summary, rest in re.findall(
        r"^ {6}--ah-(\S+) +- +(.*)\n((?: {8}.*\n)*)", usage, re.M
    ):
        lines.append(f"| `--ah-{name}` | {summary} |")
        for option in re.findall(r"--(\S+) +- (.*)", rest):
            options.setdefault(option, []).append(name)
    lines += ["", "| Option | Meaning | Passes |", "|---|---|---|"]
    for (option, meaning), names in sorted(options.items()):
        lines.append(f"| `{option}` | {meaning} | {', '.join(names)} |")
    return "\n".join(lines)


def dialect() -> str:
    command = [LLVM / "bin/mlir-tblgen", "-gen-dialect-doc", "-dialect=ah"]
    includes = ["-I", ROOT / "include", "-I", LLVM / "include"]
    source = ROOT / "include/ah/Dialect/AH/AHOps.td"
    text = subprocess.check_output([str(part) for part in [*command, *includes, source]], text=True)
    text = re.sub(r"^(<!--.*-->|\[TOC\])$", "", text, flags=re.M)
    return re.sub(r"\n{3,}", "\n\n", re.sub(r"^(#+ )", r"#\1", text, flags=re.M)).strip()


if __name__ == "__main__":
    print("# Reference\n")
    print("`scripts/reference.py` generates this page. [Passes](passes.md) has examples.\n")
    print(f"## Passes\n\n{passes()}\n\n{dialect()}")
