#!/usr/bin/env python3
"""Each feature through ah-runner, a compiled library and `autoheuristic.torch`, beside PyTorch.

The sizes are seeded, and nothing was tuned to them. Every interface starts with an empty cache.
"""

import ctypes
import math
import os
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import torch
from torch import Tensor
from torch.nn import functional

from peers import COLD_BYTES, TYPES, WEIGHT_BITS, Operands
from sweep import PREFIX, Problem, sweep
from torch_harness import Report, ah, microseconds, parser, relative_error, synchronize

TOLERANCE = 0.01
GROUP = 128
Call = Callable[..., Tensor]
# The least and the most of each size.
SCALES = {"small": (256, 1024), "large": (2048, 8192)}
TOY_SCALE = (16, 32)


@dataclass(frozen=True)
class Case:
    problem: Problem
    pytorch: Call
    # None if `autoheuristic.torch` has no such op.
    ours: Call | None


def linear_gelu(x: Tensor, weight: Tensor, bias: Tensor) -> Tensor:
    return functional.gelu(functional.linear(x, weight, bias), approximate="tanh")


def draw_cases(draw: random.Random, least: int, most: int) -> dict[str, Case]:
    def size(multiple: int = 8, divisor: int = 1) -> int:
        return math.ceil(draw.randint(least, most) / divisor / multiple) * multiple

    def dense(element: str, **more: str) -> Problem:
        return Problem.dense(size(), size(), size(), element, "nt", **more)

    def narrow(rhs: str) -> Problem:
        return Problem(size(1, divisor=128), 2 * size(GROUP), 2 * size(), rhs=rhs, layout="nt")

    odd = Problem(size() - 1, size() - 3, size() - 5, layout="nt")
    batch = Problem(size(divisor=4), size(divisor=16), size(divisor=4), layout="nt")
    int4 = replace(narrow("u4"), group=GROUP, zero="offset", packed="low")
    linear = functional.linear
    return {
        "aligned": Case(dense("bf16"), linear, ah.linear),
        "odd": Case(odd, linear, ah.linear),
        "batch": Case(replace(batch, batch=draw.randint(2, 48)), lambda a, b: a @ b.mT, None),
        "gelu": Case(dense("f16", epilogue="bias_gelu"), linear_gelu, ah.linear_gelu),
        "int8": Case(replace(narrow("i8"), epilogue="scale"), linear, ah.mixed_mm),
        "int4": Case(int4, linear, ah.mixed_mm),
        "f32": Case(dense("f32"), linear, ah.linear),
    }


def random_operands(problem: Problem, device: str) -> tuple[Operands, Operands]:
    """Ours, and PyTorch's, whose narrow weights are dequantised beforehand."""
    normal = partial(torch.randn, dtype=TYPES[problem.lhs], device=device)
    batch = [problem.batch] if problem.batch > 1 else []
    x, weight = normal(*batch, problem.m, problem.k), normal(*batch, problem.n, problem.k)
    if problem.rhs in WEIGHT_BITS:
        quantized = ah.quantize(weight, "int8" if problem.rhs == "i8" else "int4", GROUP)
        return (x, *quantized), (x, ah.dequantize(*quantized))
    operands = (x, weight, normal(problem.n)) if problem.epilogue == "bias_gelu" else (x, weight)
    return operands, operands


def cold_sets(problem: Problem, operands: Operands) -> list[Operands]:
    """As ah-runner rotates them."""
    warm = int(problem.rhs in WEIGHT_BITS)
    size = sum(operand.nbytes for operand in operands[warm:])
    size += 0 if warm else problem.batch * problem.m * problem.n * operands[0].itemsize
    count = max(2, min(64, math.ceil(COLD_BYTES / size)))
    return [(*operands[:warm], *(o.clone() for o in operands[warm:])) for _ in range(count)]


def compile_library(problem: Problem, path: Path, flags: list[str]) -> Call:
    command = [str(PREFIX / "bin/ah-runner"), "compile", "--problem", problem.spec, *flags]
    subprocess.run([*command, "--prefix=f", "-o", str(path)], check=True, stdout=subprocess.DEVNULL)
    function = ctypes.CDLL(str(path)).f_main
    function.restype = ctypes.c_char_p

    def call(x: Tensor, *rest: Tensor) -> Tensor:
        result = x.new_empty(*x.shape[:-1], problem.n)
        stream = torch.cuda.current_stream().cuda_stream if x.is_cuda else 0
        pointers = [stream, *(tensor.data_ptr() for tensor in (x, *rest, result))]
        if error := function(*map(ctypes.c_void_p, pointers)):
            raise RuntimeError(error.decode())
        return result

    return call


def measure(report: Report, name: str, case: Case, folder: Path) -> None:
    problem, device = case.problem, report.options.device
    flags = ["--allow-extern=false", *(["--target=cpu"] if device == "cpu" else [])]
    ours, theirs = random_operands(problem, device)
    expected = case.pytorch(*(operand.double() for operand in theirs))

    def add(arm: str, steady: float, note: str) -> None:
        peer = report.figures.get(("pytorch", name))
        report.add(arm, name, steady, (f"{peer / steady:5.2f}x  " if peer else "") + note)

    def time_call(arm: str, call: Call, operands: Operands, note: str = "") -> None:
        synchronize(device)
        start = time.perf_counter()
        result = call(*operands)
        synchronize(device)
        first = f"first call {(time.perf_counter() - start) * 1e3:.0f} ms{note}"
        relative_error(result, expected, TOLERANCE)
        add(arm, microseconds(call, cold_sets(problem, operands)), first)

    with report.guard("pytorch"):
        time_call("pytorch", case.pytorch, theirs)
    with report.guard("ah-runner"):
        start = time.perf_counter()
        launcher = ["env", f"AH_CACHE_DIR={folder}"]
        outcome, *_ = sweep([problem], "--pick", "--bench", *flags, timeout=60, launcher=launcher)
        if outcome.error or outcome.microseconds is None:
            raise RuntimeError(outcome)
        whole = f"whole command {(time.perf_counter() - start) * 1e3:.0f} ms"
        add("ah-runner", outcome.microseconds, f"{whole}, {outcome.candidate}")
    with report.guard("library"):
        start = time.perf_counter()
        call = compile_library(problem, folder / "libproduct.so", flags)
        time_call("library", call, ours, f", built in {(time.perf_counter() - start) * 1e3:.0f} ms")
    if case.ours:
        with report.guard("autoheuristic.torch"):
            time_call("autoheuristic.torch", case.ours, ours)


def main() -> int:
    flags = parser(__doc__, "interfaces")
    flags.add_argument("--seed", type=int, default=0, help="of the sizes (%(default)s)")
    flags.add_argument("--only", default="", metavar="TEXT", help="only the cases with this word")
    options = flags.parse_args()
    draw = random.Random(options.seed)
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(AH_CACHE_DIR=folder, CUDA_CACHE_DISABLE="1")
        report = Report("us", options)
        for scale, bounds in SCALES.items():
            cases = draw_cases(draw, *(TOY_SCALE if options.device == "cpu" else bounds))
            for feature, case in cases.items():
                if options.only in (name := f"{scale} {feature}"):
                    print(f"\n{case.problem.spec}", flush=True)
                    with report.guard(name):
                        measure(report, name, case, Path(tempfile.mkdtemp(dir=folder)))
        return report.finish()


if __name__ == "__main__":
    sys.exit(main())
