"""The two formats of `mixed_mm`'s weights, by symmetric rounding to the nearest step."""

from typing import Literal

import torch
from torch import Tensor

Format = Literal["int8", "int4"]

_INT4_OFFSET = 8
_GROUP_MULTIPLE = 32


def check_format(weight: Tensor, to: Format, group_size: int) -> None:
    if to not in ("int8", "int4"):
        raise ValueError(f"weights are quantised to 'int8' or 'int4', and not to {to!r}")
    if weight.dim() != 2 or not weight.is_floating_point():
        raise ValueError(f"cannot quantise a {weight.dtype} weight of shape {list(weight.shape)}")
    if to == "int4" and (
        group_size <= 0 or group_size % _GROUP_MULTIPLE or weight.shape[1] % group_size
    ):
        raise ValueError(
            f"the group size, {group_size}, must be a multiple of {_GROUP_MULTIPLE} "
            f"that divides the {weight.shape[1]} input features"
        )


def _round(groups: Tensor, bits: int) -> tuple[Tensor, Tensor]:
    """Signed integers, and a scale for each line of the last dimension."""
    limit = 1 << (bits - 1)
    wide = groups.detach().float()
    scales = (wide.abs().amax(-1) / (limit - 0.5)).to(groups.dtype)
    steps = (wide / scales.unsqueeze(-1)).nan_to_num_(0).round_().clamp_(-limit, limit - 1)
    return steps.to(torch.int8, memory_format=torch.contiguous_format), scales


def quantize(weight: Tensor, to: Format = "int8", group_size: int = 128) -> tuple[Tensor, Tensor]:
    """The integers and the scales of an [n, k] weight.

    `int8` gives int8 [n, k] and scales [n]. `int4` gives uint8 [n, k / 2] and scales
    [n, k / group_size]; a byte's low half comes first, and each half is 8 more than its integer.
    """
    check_format(weight, to, group_size)
    if to == "int8":
        return _round(weight, 8)
    integers, scales = _round(weight.unflatten(1, (-1, group_size)), 4)
    halves = (integers.flatten(1) + _INT4_OFFSET).to(torch.uint8)
    return halves[:, 0::2] | halves[:, 1::2] << 4, scales


def dequantize(integers: Tensor, scales: Tensor) -> Tensor:
    """The [n, k] weight that they stand for, in the type of the scales."""
    if integers.dtype is torch.uint8:
        halves = torch.stack((integers & 15, integers >> 4), dim=-1).flatten(1)
        integers = halves.to(torch.int8) - _INT4_OFFSET
    scales = scales[:, None, None] if scales.dim() == 1 else scales[..., None]
    return (integers.unflatten(1, (scales.shape[1], -1)) * scales).flatten(1)
