"""What the header of each file in corpus/ promises, for the tests on the CPU and on a GPU."""

import re
from pathlib import Path

import numpy as np

CORPUS = Path(__file__).parent / "corpus"
CANNOT_RUN = "dense-resource-weight-elided"
RUNNABLE = sorted(path.stem for path in CORPUS.glob("*.mlir") if path.stem != CANNOT_RUN)

# The value that fills each argument (None for random numbers), and each result given its k.
CONSTANT_RESULTS = {
    "dense-resource-weight-small": ([1], lambda k: [[15, 40, 65]]),
    "f32-odd-shape-keeps-full-precision": ([2049, 1], lambda k: [2049 * k]),
    "llama2-int4-group128-two-reductions": ([1, -1, 0.25, 8], lambda k: [7 * k / 4]),
    "llama2-int8-scale-after-matmul": ([1, 2, 0.5], lambda k: [k]),
    "llama2-int8-vecmat-and-matvec": ([1, -3, -3], lambda k: [-3 * k, -3 * k]),
    "llama2-uint8-zero-point-dequant": ([1, 200, 128, 0.125], lambda k: [9 * k]),
    "mixed-implicit-cast-long-k": ([1, -128], lambda k: [-128 * k]),
    "near-miss-bias-as-accumulator-init": ([1, 1, 0.5], lambda k: [k + 0.5]),
    "near-miss-cast-with-second-user": ([1, -2], lambda k: [-2 * k, -2]),
    "near-miss-exp-inside-contraction": ([0, 1], lambda k: [k]),
    "near-miss-max-instead-of-add": ([1, -2], lambda k: [-2]),
    "near-miss-scale-prevents-f16-overflow": ([4, 64, 2**-8], lambda k: [k]),
    "near-miss-unsigned-cast-attribute": ([1, 0x80], lambda k: [128 * k]),
    "near-miss-unsigned-cast-producer": ([1, 0xFF], lambda k: [255 * k]),
    "odd-k-slices-surrounded-by-nan": ([1, 1], lambda k: [k]),
    "quantized-matmul-zero-points-odd-k": ([1, 1], lambda k: [-32 * k]),
    "vit-attention-collapse-expand-softmax": ([None, None, 1], lambda k: [1]),
}


def argument_types(source):
    """The shape and the element type of each argument."""
    found = re.findall(r"%\w+: (?:tensor|memref)<([\d?x]+)x(\w+)>", source)
    return [(sizes.split("x"), element) for sizes, element in found]


def filled(sizes, element, value):
    shape = tuple(map(int, sizes))
    if value is None:
        return np.random.default_rng(0).standard_normal(shape).astype(np.float16)
    if element.startswith("i"):
        return np.full(shape, value, np.int8 if value < 0 else np.uint8)
    return np.full(shape, value, np.float32)


def check_constant_results(run, path, folder, *flags):
    values, results_at = CONSTANT_RESULTS[path.stem]
    types = argument_types(path.read_text())
    results = results_at(int(types[0][0][-1]))
    files = []
    for index, ((sizes, element), value) in enumerate(zip(types, values, strict=True)):
        np.save(folder / f"in{index}.npy", filled(sizes, element, value))
        files += ["--input", folder / f"in{index}.npy"]
    files += [f"--output={folder}/out{index}.npy" for index in range(len(results))]
    run("ah-runner", "run", path, *files, *flags)
    for index, expected in enumerate(results):
        found = np.load(folder / f"out{index}.npy")
        rounding = 1e-5 if None in values else 0
        np.testing.assert_allclose(found, np.broadcast_to(expected, found.shape), rtol=rounding)


def size_flags(path, rows):
    """What ah-runner needs to know about a file's dynamic sizes."""
    (sizes, _), *others = argument_types(path.read_text())
    return ["--shape", f"{rows}x{others[0][0][0]}", "--keep-dynamic"] if "?" in sizes else []
