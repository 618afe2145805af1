#!/usr/bin/env python3
"""Aligned products with B stored [n, k]: 16-bit, with bias and GELU, tf32 and f32."""

import sys

from harness import Arm, measure, parser
from sweep import Problem

CUBES = [(size, size, size) for size in (1024, 2048, 4096, 8192)]
# The first product of the MLP, which the activation follows: Llama-2-7B, GPT-2, BERT-large.
MLP_UP = [(2048, 4096, 11008), (8192, 768, 3072), (4096, 1024, 4096)]
OTHER_LAYERS = [(2048, 11008, 4096), (2048, 4096, 12288), (8192, 3072, 768)]

HALF = [
    Problem.dense(*shape, element, "nt")
    for element in ("f16", "bf16")
    for shape in CUBES + MLP_UP + OTHER_LAYERS
]
GELU = [Problem.dense(*shape, "bf16", "nt", epilogue="bias_gelu") for shape in MLP_UP]
TF32 = [Problem.dense(*shape, "tf32", "nt") for shape in CUBES + MLP_UP[:1]]
F32 = [Problem.dense(*shape, "f32", "nt") for shape in CUBES + MLP_UP[:1]]


def main() -> int:
    arms = [
        Arm("ours", HALF + GELU + TF32 + F32),
        Arm("ours_plain_launch", HALF, ["--no-dependent-launch"]),
        Arm("cublas", HALF + TF32 + F32),
        Arm("cublaslt_gelu", GELU),
        Arm("inductor_gelu", GELU),
    ]
    figures = measure(arms, parser(__doc__, "dense").parse_args())
    figures.compare("f16 and bf16", HALF, ["cublas"], geomean=1.0, worst=0.9)
    figures.compare("f16 and bf16", HALF, ["cublas"], ours="ours_plain_launch")
    figures.compare("bias and GELU", GELU, ["cublaslt_gelu"])
    figures.compare("bias and GELU", GELU, ["cublaslt_gelu", "inductor_gelu"], geomean=1.0)
    figures.compare("tf32", TF32, ["cublas"], geomean=0.9)
    figures.compare("f32", F32, ["cublas"], geomean=0.8)
    return figures.failed


if __name__ == "__main__":
    sys.exit(main())
