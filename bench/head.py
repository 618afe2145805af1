#!/usr/bin/env python3
"""GPT-2's head, 768 x 50257 on 8,192 tokens in bf16: the logits and both gradients."""

import functools
import sys
from collections.abc import Callable

import torch
from torch import Tensor

from torch_harness import Report, ah, microseconds, parser, relative_error

CASE = "forward and backward"
TOLERANCE = 0.01
TARGETS = {"eager": 4, "compiled": 1.25}
Layer = Callable[[Tensor, Tensor], Tensor]
ARMS: dict[str, Layer] = {
    "ours": ah.linear,
    "eager": torch.nn.functional.linear,
    "compiled": torch.compile(lambda x, weight: torch.nn.functional.linear(x, weight)),
    "ours_compiled": torch.compile(lambda x, weight: ah.linear(x, weight), fullgraph=True),
}


def train(layer: Layer, x: Tensor, weight: Tensor, gradient: Tensor) -> tuple[Tensor, ...]:
    x, weight = x.detach().requires_grad_(), weight.detach().requires_grad_()
    logits = layer(x, weight)
    return logits.detach(), *torch.autograd.grad(logits, (x, weight), gradient)


def main() -> int:
    options = parser(__doc__, "head").parse_args()
    report = Report("us", options)
    m, k, n = (16, 24, 57) if options.device == "cpu" else (8192, 768, 50257)
    operands = tuple(
        torch.randn(shape, dtype=torch.bfloat16, device=options.device)
        for shape in [(m, k), (n, k), (m, n)]
    )
    expected = train(torch.nn.functional.linear, *(operand.float() for operand in operands))

    for arm, layer in ARMS.items():
        with report.guard(arm):
            step = functools.partial(train, layer)
            pairs = zip(step(*operands), expected, strict=True)
            error = max(relative_error(*pair, TOLERANCE) for pair in pairs)
            report.add(arm, CASE, microseconds(step, [operands]), f"within {error:.2%} of f32")
    for peer, target in TARGETS.items():
        report.speedup(f"ours over {peer}", report.ratio(CASE, peer, "ours"), target)
    return report.finish()


if __name__ == "__main__":
    sys.exit(main())
