"""The ops: a direct call where nothing watches it, else a custom op."""

import math
from typing import Any

import torch
from torch import Tensor
from torch._C import _any_requires_grad, _is_any_autocast_enabled, is_grad_enabled

from .native import GELU, IMMUTABLE_WEIGHT, multiply

_PLAIN = (Tensor, torch.nn.Parameter, type(None))


def _is_observed(*operands: Tensor | None) -> bool:
    """Whether a call has to go through the dispatcher, which costs more than the launch does."""
    if torch.compiler.is_compiling():
        return True
    for operand in operands:
        if type(operand) not in _PLAIN:
            return True
    return bool(
        torch._C._len_torch_dispatch_stack()
        or torch._C._are_functorch_transforms_active()
        or torch._C._is_tracing()
    )


def _autocast(*operands: Any) -> list[Any]:
    device = operands[0].device.type
    if not (device in ("cuda", "cpu") and torch.is_autocast_enabled(device)):
        return list(operands)
    dtype = torch.get_autocast_dtype(device)
    return [o.to(dtype) if o is not None and o.is_floating_point() else o for o in operands]


def _mm(a: Tensor, b: Tensor) -> Tensor:
    return multiply(a, b, transposed=True)


def _linear(x: Tensor, weight: Tensor, bias: Tensor | None) -> Tensor:
    return multiply(x, weight, None, bias)


def _linear_gelu(x: Tensor, weight: Tensor, bias: Tensor) -> Tensor:
    return multiply(x, weight, None, bias, flags=GELU)


def _mixed_mm(
    x: Tensor, weight: Tensor, scales: Tensor, bias: Tensor | None, immutable: bool
) -> Tensor:
    return multiply(x, weight, scales, bias, flags=immutable * IMMUTABLE_WEIGHT)


def mm(a: Tensor, b: Tensor) -> Tensor:
    """As `torch.mm`."""
    if _is_observed(a, b):
        return torch.ops.autoheuristic.mm(*_autocast(a, b))
    if _is_any_autocast_enabled():
        a, b = _autocast(a, b)
    if is_grad_enabled() and _any_requires_grad(a, b):
        return _record_mm(a, b)
    return multiply(a, b, transposed=True)


def linear(x: Tensor, weight: Tensor, bias: Tensor | None = None) -> Tensor:
    """As `torch.nn.functional.linear`."""
    if _is_observed(x, weight, bias):
        return torch.ops.autoheuristic.linear(*_autocast(x, weight, bias))
    if _is_any_autocast_enabled():
        x, weight, bias = _autocast(x, weight, bias)
    if is_grad_enabled() and _any_requires_grad(x, weight, bias):
        return _record_linear(x, weight, bias)
    return multiply(x, weight, None, bias)


def linear_gelu(x: Tensor, weight: Tensor, bias: Tensor) -> Tensor:
    """`gelu(linear(x, weight, bias), approximate="tanh")`, fused unless it needs gradients."""
    if torch.is_grad_enabled() and (x.requires_grad or weight.requires_grad or bias.requires_grad):
        return torch.nn.functional.gelu(linear(x, weight, bias), approximate="tanh")
    if _is_observed(x, weight, bias):
        return torch.ops.autoheuristic.linear_gelu(*_autocast(x, weight, bias))
    if _is_any_autocast_enabled():
        x, weight, bias = _autocast(x, weight, bias)
    return _linear_gelu(x, weight, bias)


def mixed_mm(
    x: Tensor,
    weight: Tensor,
    scales: Tensor,
    bias: Tensor | None = None,
    *,
    immutable: bool = False,
) -> Tensor:
    """`linear(x, dequantize(weight, scales), bias)`, without the wide copy of the weight.

    `immutable` promises that no earlier work on the stream is still writing `weight`.
    """
    if _is_observed(x, weight, scales, bias) or (
        is_grad_enabled() and _any_requires_grad(x, scales, bias)
    ):
        return torch.ops.autoheuristic.mixed_mm(*_autocast(x, weight, scales, bias), immutable)
    if _is_any_autocast_enabled():
        x, weight, scales, bias = _autocast(x, weight, scales, bias)
    return multiply(x, weight, scales, bias, flags=immutable * IMMUTABLE_WEIGHT)


def _fake_mm(a: Tensor, b: Tensor) -> Tensor:
    return a.new_empty((*a.shape[:1], *b.shape[1:]))


def _fake_layer(x: Tensor, weight: Tensor, *_: object) -> Tensor:
    return x.new_empty((*x.shape[:-1], *weight.shape[:1]))


def _save_factors(ctx: Any, inputs: tuple[Tensor, ...], output: Tensor) -> None:
    ctx.save_for_backward(*inputs[:2])


def _mm_like(model: Tensor, a: Tensor, b: Tensor) -> Tensor:
    """`a @ b` in the layout of `model`, into which autograd would otherwise copy its gradient."""
    if model.stride(0) == 1 and model.stride(1) != 1:
        return mm(b.t(), a.t()).t()
    return mm(a, b)


def _mm_backward(ctx: Any, grad: Tensor) -> tuple[Tensor | None, ...]:
    a, b = ctx.saved_tensors
    return (
        _mm_like(a, grad, b.t()) if ctx.needs_input_grad[0] else None,
        _mm_like(b, a.t(), grad) if ctx.needs_input_grad[1] else None,
    )


def _linear_backward(ctx: Any, grad: Tensor) -> tuple[Tensor | None, ...]:
    x, weight = ctx.saved_tensors
    rows = math.prod(x.shape[:-1])
    grad = grad.reshape(rows, weight.shape[0])
    needs_x, needs_weight, *needs_bias = ctx.needs_input_grad
    return (
        mm(grad, weight).view(x.shape) if needs_x else None,
        _mm_like(weight, grad.t(), x.reshape(rows, weight.shape[1])) if needs_weight else None,
        grad.sum(0) if any(needs_bias) else None,
    )


class _Mm(torch.autograd.Function):  # type: ignore[misc]
    @staticmethod
    def forward(ctx: Any, a: Tensor, b: Tensor) -> Tensor:
        ctx.save_for_backward(a, b)
        return multiply(a, b, transposed=True)

    backward = staticmethod(_mm_backward)


class _Linear(torch.autograd.Function):  # type: ignore[misc]
    @staticmethod
    def forward(ctx: Any, x: Tensor, weight: Tensor, bias: Tensor | None) -> Tensor:
        ctx.save_for_backward(x, weight)
        return multiply(x, weight, None, bias)

    backward = staticmethod(_linear_backward)


# `Function.apply` only prepares for functorch, whose calls do not come this way.
_record_mm = super(torch.autograd.Function, _Mm).apply
_record_linear = super(torch.autograd.Function, _Linear).apply

_mm_op = torch.library.custom_op("autoheuristic::mm", _mm, mutates_args=())
_mm_op.register_fake(_fake_mm)
_mm_op.register_autograd(_mm_backward, setup_context=_save_factors)

_linear_op = torch.library.custom_op("autoheuristic::linear", _linear, mutates_args=())
_linear_op.register_fake(_fake_layer)
_linear_op.register_autograd(_linear_backward, setup_context=_save_factors)

_linear_gelu_op = torch.library.custom_op(
    "autoheuristic::linear_gelu", _linear_gelu, mutates_args=()
)
_linear_gelu_op.register_fake(_fake_layer)

_mixed_mm_op = torch.library.custom_op("autoheuristic::mixed_mm", _mixed_mm, mutates_args=())
_mixed_mm_op.register_fake(_fake_layer)
