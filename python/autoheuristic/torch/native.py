"""The C API (include/ah-c/Multiply.h), which checks, compiles, caches and launches.

Every eager call comes through `multiply`. ctypes spends more on each argument than `struct` does on
a whole record, so a product is passed as bytes.
"""

import ctypes
import math
import os
import struct
from ctypes import c_bool, c_char_p, c_int32, c_int64
from typing import Any

import torch
from torch import Tensor
from torch._C._dynamo.guards import (  # type: ignore[attr-defined]
    _empty_strided_cpu,
    _empty_strided_cuda,
)
from torch.autograd import forward_ad

from ..files import installed

_library = ctypes.CDLL(str(installed("lib/libAH.so")))
_multiply = ctypes.CFUNCTYPE(c_int64, c_char_p)(("ahMultiply", _library))
_error = ctypes.CFUNCTYPE(c_char_p)(("ahMultiplyError", _library))
_reads_in_place = ctypes.CFUNCTYPE(c_bool, c_char_p, c_int32)(("ahReadsInPlace", _library))
_configure = ctypes.CFUNCTYPE(c_bool, c_char_p, c_char_p)(("ahMultiplyConfigure", _library))
_decisions = ctypes.CFUNCTYPE(c_char_p)(("ahMultiplyDecisions", _library))

_TYPES = {torch.float16: 1, torch.bfloat16: 2, torch.float32: 3, torch.int8: 4, torch.uint8: 5}
_ALLOW_TF32, IMMUTABLE_WEIGHT, GELU = 1, 2, 4
_pack_matrix = struct.Struct("P6q").pack
_pack_product = struct.Struct("56s56s56s56sPPq").pack
_pack_workspace = struct.Struct("Pq").pack
_NO_WORKSPACE = _pack_workspace(0, 0)


def _last_failure() -> RuntimeError:
    return RuntimeError(f"autoheuristic: {_error().decode(errors='replace')}")


def _wrong_rank(name: str, tensor: Tensor, *ranks: int) -> RuntimeError:
    return RuntimeError(
        f"autoheuristic: the {name} must have {' or '.join(map(str, ranks))} dimensions, "
        f"but its shape is {list(tensor.shape)}"
    )


def _matrix(
    tensor: Tensor, name: str, ranks: tuple[int, ...] = (2,), transposed: bool = False
) -> bytes:
    """An `AhMatrix`. A vector is one column."""
    element = _TYPES.get(tensor.dtype)
    if element is None:
        raise RuntimeError(f"autoheuristic: cannot multiply {tensor.dtype}")
    if not (tensor.is_cuda or tensor.is_cpu):
        raise RuntimeError(f"autoheuristic: cannot multiply on the device {tensor.device}")
    data, device = tensor.data_ptr(), tensor.get_device()
    sizes, steps = tensor.shape, tensor.stride()
    if len(steps) not in ranks:
        raise _wrong_rank(name, tensor, *ranks)
    if len(steps) == 1:
        return _pack_matrix(data, element, device, sizes[0], 1, steps[0], 1)
    if transposed:
        return _pack_matrix(data, element, device, sizes[1], sizes[0], steps[1], steps[0])
    return _pack_matrix(data, element, device, sizes[0], sizes[1], steps[0], steps[1])


def _multiply_with_workspace(product: bytes, size: int, stream: int) -> int:
    """PyTorch's allocator orders the memory by the stream, and gives it to a captured graph.

    A tensor, or the checks of `torch.cuda.caching_allocator_alloc`, would cost the host more.
    """
    workspace = torch._C._cuda_cudaCachingAllocator_raw_alloc(size, stream)
    try:
        status: int = _multiply(product + _pack_workspace(workspace, size))
        return status
    finally:
        torch._C._cuda_cudaCachingAllocator_raw_delete(workspace)


def multiply(
    x: Tensor,
    weight: Tensor,
    scales: Tensor | None = None,
    bias: Tensor | None = None,
    transposed: bool = False,
    flags: int = 0,
    copied: bool = False,
) -> Tensor:
    """`x` is [..., k] and `weight` is [n, k], or they are [m, k] and [k, n] if `transposed`."""
    # PyTorch would take the tangent of a custom op to be zero.
    if forward_ad._current_level >= 0:
        raise RuntimeError("autoheuristic: there are no forward-mode derivatives")
    stream, empty = 0, _empty_strided_cpu
    if x.is_cuda:
        device = x.get_device()
        if device != torch._C._cuda_getDevice():
            with torch.cuda.device(device):
                return multiply(x, weight, scales, bias, transposed, flags, copied)
        stream, empty = torch._C._cuda_getCurrentRawStream(device), _empty_strided_cuda

    shape, dtype = x.shape, x.dtype
    if not shape:
        raise RuntimeError("autoheuristic: the input must have a dimension")
    rows = x if transposed or len(shape) == 2 else x.reshape(math.prod(shape[:-1]), shape[-1])
    left = _matrix(rows, "left operand")
    right = _matrix(weight, "right operand" if transposed else "weight", (2,), transposed)
    n = weight.shape[transposed]
    # As Inductor allocates, in half the time of `new_empty`.
    result = empty((shape[0], n), (n or 1, 1), dtype) if rows is x else x.new_empty(*shape[:-1], n)
    if dtype is torch.float32 and torch._C._get_fp32_precision_getter("cuda", "matmul") == "tf32":
        flags |= _ALLOW_TF32
    product = _pack_product(
        left,
        right,
        b"" if scales is None else _matrix(scales, "scales", (1, 2)),
        b"" if bias is None else _matrix(bias, "bias", (1,)),
        result.data_ptr(),
        stream,
        flags,
    )
    status = _multiply(product + _NO_WORKSPACE)
    if status > 0:
        status = _multiply_with_workspace(product, status, stream)
    if status == 0:
        return result

    awkward = [i for i in range(4) if not _reads_in_place(product + _NO_WORKSPACE, i)]
    if copied or not awkward:
        raise _last_failure()
    operands: list[Any] = [rows, weight, scales, bias]
    for i in awkward:
        operands[i] = operands[i].clone(memory_format=torch.contiguous_format)
    rows, weight, scales, bias = operands
    # The weight may be a copy that is still being written.
    flags &= ~IMMUTABLE_WEIGHT
    return multiply(rows.view(shape), weight, scales, bias, transposed, flags, copied=True)


def configure(
    heuristics: str | os.PathLike[str] = "", measurements: str | os.PathLike[str] = ""
) -> None:
    """Decides later products with a folder of models and a log, as the pass options do."""
    if not _configure(os.fsencode(heuristics), os.fsencode(measurements)):
        raise _last_failure()


def decisions() -> list[str]:
    """For each product that was compiled: its sizes, its kernel and the reason."""
    return sorted(_decisions().decode(errors="replace").splitlines())
