"""The problems that every candidate must get right. One process takes one set.

Where a full product of the cases would be long, the minor ones rotate along the major ones.
"""

from itertools import cycle, islice, product

from sweep import Problem

LAYOUTS = ["nn", "nt", "tn", "tt"]
EPILOGUES = ["init", "bias", "scale", "bias_gelu"]
MIXED_TYPES = [("f16", "i8"), ("bf16", "u8"), ("bf16", "i8"), ("f16", "u8")]

# m, k, n. Whole tiles, over enough steps of k to go round any pipeline.
WHOLE = (256, 1024, 512)
# Pitches of a multiple of 16 bytes, with a part of a tile left in each dimension.
RAGGED = (328, 552, 264)
ODD = (259, 523, 301)


def mixed(m, k, n, types=MIXED_TYPES[0], **more):
    lhs, rhs = types
    return Problem(m, k, n, **{"lhs": lhs, "rhs": rhs, "result": lhs, "layout": "nt"} | more)


def mixed_rotating(shapes):
    return [mixed(*shape, types) for shape, types in zip(shapes, cycle(MIXED_TYPES))]


# Activations, weights, and how those are dequantised.
FORMATS = [
    ("f16", "u4", {"group": 128, "zero": "offset"}),
    ("bf16", "i4", {"group": 32, "scales": "kn"}),
    ("f16", "u4", {"group": 64, "zero": "int", "packed": "high"}),
    ("bf16", "u4", {"group": 256, "zero": "added", "packed": "high"}),
    ("f16", "u4", {"group": 96, "zero": "float", "packed": "low", "scale_type": "f32"}),
    ("bf16", "u8", {"zero": "int", "epilogue": "scale"}),
    ("f16", "i8", {"group": 64, "zero": "int"}),
    ("f16", "e4m3", {"epilogue": "scale"}),
    ("bf16", "e5m2", {"group": 128}),
]


def quantized_rotating(shapes, layout, first=0):
    formats = islice(cycle(FORMATS), first, None)
    return [
        mixed(*shape, (lhs, rhs), layout=layout, immutable=first % 2 == 0, **more)
        for shape, (lhs, rhs, more) in zip(shapes, formats, strict=False)
    ]


def dense_rotating(shapes, elements):
    layouts = cycle(layout for layout in LAYOUTS for _ in elements)
    return [
        Problem.dense(*shape, element, layout)
        for shape, element, layout in zip(shapes, cycle(elements), layouts)
    ]


def dense_layouts(shapes, elements):
    return [Problem.dense(*s, e, layout) for s, e, layout in product(shapes, elements, LAYOUTS)]


ROWS = [1, 2, 7, 8, 9, 16, 17, 31, 32, 33, 64, 65, 100, 127, 128, 129, 256, 300]
DEGENERATE = [(1, 1, 1), (1, 520, 264), (136, 1, 264), (136, 520, 1), (1, 1, 257), (3, 5, 7)]

SETS = {
    "mixed_rows": mixed_rotating([(m, 1024, 256) for m in ROWS])
    + mixed_rotating([(m, 1001, 203) for m in ROWS[1::2]]),
    "mixed_sizes": [mixed(8, k, 200, types) for k in (2048, 1037) for types in MIXED_TYPES]
    + mixed_rotating([(5, k, 77) for k in (15, 16, 63, 64, 65, 272, 1026, 1028, 1032, 11008)])
    + mixed_rotating([(16, 512, n) for n in (7, 8, 17, 4096, 4099, 32001)] + DEGENERATE),
    "mixed_forms": [
        mixed(m, k, n, epilogue=epilogue, immutable=True)
        for (m, k, n), epilogue in product([(8, 4096, 1024), (70, 523, 301)], EPILOGUES)
    ]
    + [mixed(24, 528, 272, layout=layout) for layout in LAYOUTS]
    + [mixed(8, 1024, 250, result="f32"), mixed(9, 272, 72, batch=3)]
    + [mixed(5, 200, 40, lhs_gap=8, rhs_gap=56), Problem(300, 1003, 205, lhs_gap=5, rhs_gap=3)],
    # k = 2304 holds whole groups of every size.
    "quantized_few_rows": quantized_rotating([(m, 2304, 1100) for m in ROWS[:9]], "nt"),
    "quantized_many_rows": quantized_rotating([(m, 2304, 2300) for m in ROWS[9:]], "nt", first=3),
    "quantized_kn": quantized_rotating([(m, 2304, 1120) for m in ROWS[::2]], "nn", first=4),
    # Lines that start off a chunk or inside a byte, a ragged k, f32 activations and a batch.
    "quantized_odd": quantized_rotating([(m, 768, 206) for m in (3, 70, 3, 70)], "nn")
    + [
        mixed(m, k, n, ("f16", rhs), layout=layout, epilogue="scale")
        for m, k, n, rhs, layout in [
            (5, 1002, 77, "i4", "nt"),
            (5, 1001, 77, "u4", "nt"),
            (9, 1056, 77, "u4", "nt"),
            (40, 333, 203, "i4", "nn"),
            (7, 333, 203, "i8", "nn"),
            (130, 1333, 2203, "u8", "nn"),
            (5, 1001, 77, "e4m3", "nt"),
        ]
    ]
    + [
        mixed(20, 256, 72, ("f32", "u4"), group=64, zero="int"),
        mixed(9, 256, 72, ("f16", "u4"), group=64, zero="offset", batch=3),
    ],
    "dense_aligned": dense_layouts([WHOLE], ["f16"]) + dense_layouts([RAGGED], ["f16", "bf16"]),
    "dense_odd": dense_layouts([ODD, (259, 552, 264), (328, 523, 264), (328, 552, 301)], ["bf16"])
    + dense_layouts([(258, 516, 302)], ["f16"]),
    "dense_f32": dense_layouts([RAGGED, ODD], ["f32", "tf32"])
    + dense_rotating([WHOLE] * 2 + DEGENERATE, ["f32", "tf32"])
    + dense_layouts([(19, 2051, 700)], ["f32"]),
    # Few tiles and a long k; more tiles than multiprocessors; skinny; smaller than a tile.
    "dense_shapes": dense_rotating(
        [
            *[(128, 8192, 128), (72, 4099, 40), (3080, 200, 3336), (2817, 131, 3077)],
            *[(16, 768, 5001), (5000, 264, 8), (8, 8, 8), (64, 16, 64), *DEGENERATE],
        ],
        ["f16", "bf16"],
    ),
    # Large tiles, several waves of them, and copies that run beside the product.
    "dense_waves": [
        Problem.dense(2817, 1131, 3077, "bf16", "nn"),
        Problem.dense(4100, 1002, 2304, "bf16", "nt", epilogue="bias"),
        Problem.dense(2815, 1136, 3077, "bf16", "tn"),
        Problem.dense(5001, 777, 2305, "f16", "tt"),
        Problem.dense(4096, 1024, 4000, "f16", "nt"),
        Problem.dense(1999, 523, 2301, "tf32", "nt"),
        mixed(500, 1008, 8003, epilogue="scale"),
    ],
    "dense_epilogues": [
        Problem.dense(*shape, element, layout, epilogue=epilogue)
        for (shape, element, layout), epilogue in product(
            [(RAGGED, "f16", "nt"), (ODD, "bf16", "nn")], EPILOGUES
        )
    ]
    + [Problem.dense(*ODD, element, "nt", epilogue="init") for element in ("f32", "tf32")]
    + [Problem(*shape, result="f32") for shape in (RAGGED, ODD)],
    "dense_batches": [
        Problem.dense(*shape, element, layout, batch=3, epilogue=epilogue)
        for shape, element, layout, epilogue in [
            (RAGGED, "f16", "nn", "none"),
            (RAGGED, "bf16", "tt", "init"),
            ((197, 64, 197), "f16", "nt", "none"),
            ((197, 197, 64), "bf16", "tn", "bias"),
            (ODD, "f32", "nn", "none"),
            (RAGGED, "tf32", "nt", "none"),
            (ODD, "tf32", "tn", "none"),
        ]
    ]
    + [
        Problem.dense(8, 16, 8, "f16", "nt", batch=70_000),
        Problem.dense(3, 5, 7, "bf16", "nn", batch=66_000),
        Problem.dense(3, 5, 7, "f32", "nn", batch=66_000),
    ],
}

SHARED_TILES = [
    Problem.dense(*shape, "bf16", "nt", epilogue="bias")
    for shape in [(130, 9001, 250), (1100, 1001, 2300), (4100, 203, 4300)]
]

# Results of more than 2^31 elements, with an aligned and an odd pitch.
HUGE = [
    Problem.dense(46_400, 16, 46_400, "f16", "nt"),
    Problem.dense(43_009, 16, 50_257, "bf16", "nt"),
]

EMPTY = [
    problem
    for shape in [(0, 64, 64), (8, 0, 64), (8, 64, 0)]
    for problem in (mixed(*shape), Problem(*shape, epilogue="bias"))
]

SANITIZED = [
    mixed(8, 1024, 64, immutable=True, epilogue="scale"),
    mixed(19, 331, 45, MIXED_TYPES[1]),
    mixed(3, 288, 45, ("f16", "u4"), group=32, zero="int"),
    Problem.dense(136, 584, 264, "f16", "nt", epilogue="bias"),
    Problem.dense(131, 203, 77, "bf16", "tn"),
    Problem.dense(67, 75, 69, "f32", "nn"),
    Problem.dense(67, 75, 69, "tf32", "tn"),
]
