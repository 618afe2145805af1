"""Seeded random problems, in groups that each go with a few kernels.

Sizes are launch arguments, while types, layouts, epilogues and alignments are compiled in. So a
group draws a few such forms, and then many sizes for each.
"""

import math
import random
from collections.abc import Callable
from dataclasses import dataclass, replace

from problem_sets import LAYOUTS
from sweep import Problem

FORMS_OF_GROUP = 8
SIZES_OF_FORM = 66
EPILOGUES = ["none", "none", "init", "bias", "scale", "scale_bias", "bias_gelu"]
NIBBLES = ["i4", "u4"]
HALVES = ["f16", "bf16"]


def dense(*elements):
    return lambda rng, layout: Problem.dense(0, 0, 0, rng.choice(elements), layout)


def quantized(rng, layout):
    lhs, rhs = rng.choice(HALVES), rng.choice(["i8", "u8", "i4", "u4", "u4", "e4m3", "e5m2"])
    zeros = [None, None, "float", "added"] + ([] if rhs[0] == "e" else ["offset", "int"])
    group = rng.choice([None, None, 32, 64, 96, 128])
    return Problem(
        *(0, 0, 0, lhs, rhs, lhs, layout),
        group=group,
        zero=rng.choice(zeros),
        packed=rng.choice([None, "low", "high"]) if rhs in NIBBLES else None,
        scales=group and rng.choice(["kn", "nk"]),
        scale_type=rng.choice([None, None, "f32"]),
    )


@dataclass(frozen=True)
class Group:
    """Each problem runs with those of the kernels that are legal for it."""

    draw_form: Callable
    kernels: str
    layouts: tuple = tuple(LAYOUTS)
    aligned: bool = False
    most_rows: int = 700


STREAM = "stream_m8_n16_w4_s2 stream_m32_n16_w2_s1"
GROUPS = {
    "stream": Group(dense(*HALVES), STREAM, ("nt",), most_rows=100),
    "stream_quantized": Group(
        quantized, f"{STREAM} stream_m16_n16_w8_s2_copyB", ("nt",), most_rows=100
    ),
    "stream_shared": Group(
        quantized,
        "stream_m8_n48_w4_s2_sharedA stream_m16_n32_w2_s3_sharedA_sharedB",
        ("nt",),
        aligned=True,
        most_rows=100,
    ),
    "hopper": Group(
        dense(*HALVES),
        "hopper_m128_n256_w8_s4_cluster2 hopper_m64_n96_w8_s4_alt hopper_m64_n64_w4_s4_split3",
        aligned=True,
    ),
    "hopper_copies": Group(
        dense(*HALVES),
        "hopper_m128_n128_w8_s4_copyA_copyB_overlap hopper_m64_n32_w4_s4_streamk1_copyA_copyB "
        "hopper_m64_n128_w4_s4_cluster2_abreast_copyA_copyB",
    ),
    "hopper_registers": Group(
        dense(*HALVES),
        "hopper_m128_n64_w8_s4_regA_copyB hopper_m64_n128_w8_s4_regB_copyA "
        "hopper_m192_n64_w12_s4_copyA_copyB",
    ),
    "hopper_quantized": Group(
        quantized,
        "hopper_m16_n64_w4_s6_split2_regB hopper_m128_n128_w8_s3_regB "
        "hopper_m32_n64_w4_s4_streamk1_regB",
        aligned=True,
    ),
    "hopper_quantized_odd": Group(
        quantized, "hopper_m32_n64_w4_s4_regB_copyA hopper_m128_n128_w8_s4_copyA_copyB"
    ),
    "hopper_tf32": Group(
        dense("tf32"),
        "hopper_m128_n128_w8_s4_copyA_copyB hopper_m64_n64_w4_s4_regA_copyA_copyB "
        "hopper_m64_n64_w4_s4_regB_copyA_copyB",
    ),
    "ampere": Group(dense(*HALVES, "tf32"), "ampere_m128_n128_w8_s3_copyA_copyB"),
    "simt": Group(
        dense("f32"),
        "simt_m128_n64_w4_s3_copyA_copyB simt_m16_n128_w4_s3_split3_copyA_copyB "
        "simt_m32_n128_w4_s3_split2_copyA_copyB",
    ),
}


def draw_form(rng, group):
    form = group.draw_form(rng, rng.choice(group.layouts))
    return replace(
        form,
        result=rng.choice([form.result] * 3 + ["f32"]),
        epilogue=rng.choice(EPILOGUES),
        immutable=rng.random() < 0.3,
        batch=2 if rng.random() < 0.2 else 1,
        gap_first=rng.random() < 0.4,
    )


def draw_sizes(rng, group, form):
    def size(most, step=1):
        """Uniform in the logarithm, or right at the edge of a tile."""
        drawn = round(math.exp(rng.uniform(0, math.log(most))))
        if rng.random() < 0.5:
            drawn = 32 * rng.randint(1, max(most // 32, 1)) + rng.randint(-1, 1)
        return -(-drawn // step) * step

    # A few have several waves of tiles.
    scale = 4 if rng.random() < 0.04 else 1
    line = 32 if form.rhs in NIBBLES else 8 if form.rhs == form.lhs else 16
    step = line if group.aligned else 2 if form.packed else 1
    gap_step = line if group.aligned else 1
    return replace(
        form,
        m=size(group.most_rows * scale, 8 if group.aligned and form.layout[0] == "t" else 1),
        k=size(2000, form.group or step),
        n=size(700 * scale, step if form.layout[1] == "n" else 1),
        batch=rng.randint(2, 5) if form.batch > 1 else 1,
        lhs_gap=size(40, gap_step) if form.gap_first else None,
        rhs_gap=size(40, gap_step) if form.gap_first and form.rhs not in NIBBLES else None,
    )


def draw_problems(name, seed):
    rng = random.Random(f"{name} {seed}")
    group = GROUPS[name]
    problems = {}
    for form in range(1, FORMS_OF_GROUP + 1):
        drawn = draw_form(rng, group)
        while len(problems) < form * SIZES_OF_FORM:
            problems[draw_sizes(rng, group, drawn)] = None
    return list(problems)
