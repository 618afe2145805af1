"""Our kernels as PyTorch ops and layers. See docs/pytorch.md."""

from .layers import Linear, QuantizedLinear, swap_linear
from .native import configure, decisions
from .ops import linear, linear_gelu, mixed_mm, mm
from .quantization import dequantize, quantize

__all__ = [
    "Linear",
    "QuantizedLinear",
    "configure",
    "decisions",
    "dequantize",
    "linear",
    "linear_gelu",
    "mixed_mm",
    "mm",
    "quantize",
    "swap_linear",
]
