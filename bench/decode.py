#!/usr/bin/env python3
"""Tokens per second of a Llama-2-7B-shaped model with random weights, by kind of linear layer.

A figure covers the prompt and every new token. Our arms mark their weights immutable.
"""

import argparse
import fcntl
import functools
import multiprocessing
import os
import re
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

import torch
from torch import Tensor
from torch._inductor.runtime.benchmarking import benchmarker

from llama import DTYPE, Decoder, Linear, Sizes, replayable
from peers import MAX_AUTOTUNE, cast_product
from torch_harness import Report, ah, parser, relative_error, synchronize

BATCHES = [1, 4, 8]
PROMPTS = [7, 11]
TOY = Sizes(layers=2, heads=2, head_width=64, hidden=256, vocabulary=100, context=32)
CHECKED_STEPS = 3
TOLERANCE = 0.02
# The least speed-up of `ours_int8` over each peer, by batch size.
TARGETS: dict[str, dict[int, float]] = {
    "cast": {1: 1, 4: 4.6, 8: 4.6},
    "inductor": {1: 1, 4: 3, 8: 3},
    "f16_weights": {1: 1.5, 4: 1.5, 8: 1.5},
}


def scaled_product(x: Tensor, integers: Tensor, scales: Tensor) -> Tensor:
    return cast_product(x, integers) * scales


def prompt_product(x: Tensor, integers: Tensor, scales: Tensor) -> Tensor:
    """Apart, so that its kernels for any number of rows never serve a step of decoding."""
    return scaled_product(x, integers, scales)


tuned_step = torch.compile(scaled_product, options=MAX_AUTOTUNE, dynamic=False)
tuned_prompt = torch.compile(prompt_product, options=MAX_AUTOTUNE, dynamic=False)


def tuned_product(x: Tensor, integers: Tensor, scales: Tensor) -> Tensor:
    if len(x) in BATCHES:
        return tuned_step(x, integers, scales)
    # The mark stays on the tensor, so it goes on an alias that the other functions never see.
    x = x.detach()
    torch._dynamo.mark_dynamic(x, 0)
    return tuned_prompt(x, integers, scales)


def quantized(product: Callable[..., Tensor], to: Any, weight: Tensor) -> Linear:
    integers, scales = ah.quantize(weight, to)
    return lambda x: product(x, integers, scales)


def dequantized(to: Any, weight: Tensor) -> Linear:
    wide = ah.dequantize(*ah.quantize(weight, to))
    return lambda x: torch.nn.functional.linear(x, wide)


def absent(weight: Tensor) -> Linear:
    """Launches nothing, which leaves the time of the rest of the model."""
    result = functools.cache(lambda rows: weight.new_zeros(rows, len(weight)))
    return lambda x: result(len(x))


ours = functools.partial(ah.mixed_mm, immutable=True)
Maker = Callable[[Tensor], Linear]
cast: Maker = functools.partial(quantized, scaled_product, "int8")
# How each arm makes a layer from a weight, and how the model that its logits must match does.
ARMS: dict[str, tuple[Maker, Maker | None]] = {
    "no_linear_layers": (absent, None),
    "f16_weights": (functools.partial(dequantized, "int8"), cast),
    "cast": (cast, cast),
    "ours_int8": (functools.partial(quantized, ours, "int8"), cast),
    "ours_int4": (
        functools.partial(quantized, ours, "int4"),
        functools.partial(dequantized, "int4"),
    ),
    "inductor": (functools.partial(quantized, tuned_product, "int8"), cast),
}


def random_weight(shape: tuple[int, int], device: str) -> Tensor:
    return torch.empty(shape, dtype=DTYPE, device=device).normal_(std=shape[1] ** -0.5)


def set_up_process() -> None:
    """Inductor tunes by timing, which the processes must do in turn."""
    torch.set_grad_enabled(False)
    torch._dynamo.config.recompile_limit = 64
    unlocked = benchmarker.benchmark_gpu
    lock = os.open(__file__, os.O_RDONLY)

    def locked(*arguments: Any, **keywords: Any) -> Any:
        fcntl.flock(lock, fcntl.LOCK_EX)
        try:
            return unlocked(*arguments, **keywords)
        finally:
            fcntl.flock(lock, fcntl.LOCK_UN)

    benchmarker.benchmark_gpu = locked


def compile_glue(sizes: Sizes, batch: int, length: int, device: str) -> None:
    sizes = replace(sizes, layers=1)
    weights = [torch.empty(n, 0, dtype=DTYPE, device=device) for n, _ in sizes.weight_shapes()]
    Decoder(sizes, [absent(weight) for weight in weights], batch, device).prefill(length)


def compile_product(rows: int, shape: tuple[int, int], device: str) -> None:
    layer = quantized(tuned_product, "int8", random_weight(shape, device))
    layer(random_weight((rows, shape[1]), device))


@contextmanager
def compiling(sizes: Sizes, options: argparse.Namespace, arms: Sequence[str]) -> Iterator[None]:
    """Fills Inductor's cache from many processes, and loads it. They end with the block."""
    batches, device = options.batch, options.device
    tasks = [
        functools.partial(compile_glue, sizes, batch, length, device)
        for length in [*options.prompt, 1]
        for batch in batches
    ]
    if "inductor" in arms:
        shapes = list(dict.fromkeys(sizes.weight_shapes()))
        products = [(batch, shape) for batch in batches for shape in shapes]
        products += [(max(batches) * max(options.prompt), shape) for shape in shapes[:-1]]
        tasks += [functools.partial(compile_product, *product, device) for product in products]
    deadline = time.monotonic() + options.compile_seconds

    os.environ.setdefault("TORCHINDUCTOR_COMPILE_THREADS", "1")
    processes = min(len(tasks), len(os.sched_getaffinity(0)) * 3 // 2)
    with multiprocessing.get_context("spawn").Pool(processes, set_up_process) as pool:
        results = [pool.apply_async(task) for task in tasks]
        yield
        for task, result in zip(tasks, results, strict=True):
            try:
                result.get(deadline - time.monotonic())
                task()
            except Exception as error:
                print(f"left to the arms: {task.func.__name__}{task.args[-3:-1]}: {error!r:.200}")


def forced_logits(
    decoder: Decoder, prefill: Callable[[], Tensor], step: Callable[[], Tensor]
) -> Tensor:
    """Those of the prompt and of the next steps, on a text that is the same for every arm."""
    generator = torch.Generator().manual_seed(0)
    text = torch.randint(len(decoder.table), decoder.text.shape, generator=generator)
    logits = []
    for run in [prefill] + [step] * CHECKED_STEPS:
        decoder.text.copy_(text)
        logits.append(run().clone())
    return torch.stack(logits)


class Benchmark:
    def __init__(self, sizes: Sizes, options: argparse.Namespace, report: Report) -> None:
        self.sizes, self.options, self.report = sizes, options, report
        # With the seed of the embeddings, rows of the first layer would repeat them, and overflow.
        torch.manual_seed(1)
        self.weights = [random_weight(shape, options.device) for shape in sizes.weight_shapes()]
        self.expected = functools.cache(self.eager_logits)

    def decoders(self, make: Maker) -> Iterator[tuple[int, Decoder]]:
        linears = [make(weight) for weight in self.weights]
        synchronize(self.options.device)
        for batch in self.options.batch:
            yield batch, Decoder(self.sizes, linears, batch, self.options.device)

    def eager_logits(self, make: Maker) -> dict[tuple[int, int], Tensor]:
        return {
            (batch, prompt): forced_logits(
                decoder, functools.partial(decoder.prefill, prompt), decoder.step
            )
            for batch, decoder in self.decoders(make)
            for prompt in self.options.prompt
        }

    def run(self, arm: str) -> None:
        make, reference = ARMS[arm]
        device, tokens = self.options.device, self.options.tokens
        for batch, decoder in self.decoders(make):
            step = replayable(decoder.step, device)
            for prompt in self.options.prompt:
                prefill = replayable(functools.partial(decoder.prefill, prompt), device)
                logits = forced_logits(decoder, prefill, step)
                note = ""
                if reference:
                    expected = self.expected(reference)[batch, prompt]
                    note = f", logits within {relative_error(logits, expected, TOLERANCE):.2%}"

                synchronize(device)
                start = time.perf_counter()
                prefill()
                for _ in range(tokens - 1):
                    step()
                synchronize(device)
                seconds = (time.perf_counter() - start) / tokens
                note = f"{seconds * 1e3:.2f} ms a token{note}"
                self.report.add(arm, case_name(batch, prompt), batch / seconds, note)


def case_name(batch: int, prompt: int) -> str:
    return f"batch {batch} prompt {prompt}"


def main() -> int:
    flags = parser(__doc__, "decode")
    flags.add_argument("--arms", type=re.compile, default="", metavar="REGEX", help=", ".join(ARMS))
    flags.add_argument("--batch", type=int, nargs="+", default=BATCHES, choices=BATCHES)
    flags.add_argument("--prompt", type=int, nargs="+", default=PROMPTS, choices=PROMPTS)
    flags.add_argument("--tokens", type=int, default=200, help="new tokens (%(default)s)")
    flags.add_argument(
        "--compile-seconds", type=float, default=600, help="limit on compiling in parallel (600)"
    )
    options = flags.parse_args()
    sizes = TOY if options.device == "cpu" else Sizes()
    arms = [arm for arm in ARMS if options.arms.search(arm)]
    if not arms:
        flags.error(f"nothing to run; the arms are {', '.join(ARMS)}")
    if not 0 < options.tokens < sizes.context - max(options.prompt):
        flags.error(f"the prompt and the new tokens must be fewer than {sizes.context}")

    report = Report("tokens/s", options)
    set_up_process()
    start = time.monotonic()
    with compiling(sizes, options, arms):
        benchmark = Benchmark(sizes, options, report)
    print(f"compiling: {time.monotonic() - start:.0f} s", flush=True)
    for arm in arms:
        start = time.monotonic()
        with report.guard(arm):
            benchmark.run(arm)
        print(f"{arm}: {time.monotonic() - start:.0f} s", flush=True)

    for peer, targets in TARGETS.items():
        for batch in options.batch:
            for case in (case_name(batch, prompt) for prompt in options.prompt):
                ratio = report.ratio(case, "ours_int8", peer)
                report.speedup(f"{case}, ours_int8 over {peer}", ratio, targets[batch])
    return report.finish()


if __name__ == "__main__":
    sys.exit(main())
