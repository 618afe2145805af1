"""Both lowerings against NumPy. The GPU's host code and kernels run on an emulator."""

import math
import subprocess

import numpy as np
import pytest
from lowered_module import LoweredModule
from value_cases import CASES

DTYPES = {"f16": "f2", "f32": "f4", "f64": "f8", "i8": "i1", "i32": "i4", "i64": "i8"}
# Each function with its largest relative error.
MATH = {
    "exp": (np.exp, 4e-7),
    "exp2": (np.exp2, 4e-7),
    "erf": (np.vectorize(math.erf), 4e-7),
    "tanh": (np.tanh, 4e-7),
    "rsqrt": (lambda x: 1 / np.sqrt(x), 4e-7),
    "log": (np.log, 4e-7),
    "log2": (np.log2, 4e-7),
    "log10": (np.log10, 4e-7),
    "sin": (np.sin, 6e-7),
    "cos": (np.cos, 6e-7),
}


def math_source():
    type = "tensor<?xf32>"
    unary = "".join(
        f"func.func @math_{name}(%x: {type}) -> {type} "
        f"{{ %r = math.{name} %x : {type} return %r : {type} }}\n"
        for name in MATH
    )
    return (
        f"{unary}func.func @math_powf(%x: {type}, %y: {type}) -> {type} "
        f"{{ %r = math.powf %x, %y : {type} return %r : {type} }}\n"
    )


LOWERINGS = {
    "cpu": "--ah-lower-to-cpu",
    "gpu": "--ah-lower-to-gpu=keep-kernels",
    "any_size": "--ah-lower-to-gpu=keep-kernels any-size",
}


@pytest.fixture(scope="module", params=LOWERINGS)
def lowered(request, prefix, tmp_path_factory):
    on_gpu = request.param != "cpu"
    sources = [c.source for c in CASES.values() if c.launches is not None or not on_gpu]
    text = subprocess.run(
        [prefix / "bin/ah-opt", LOWERINGS[request.param]],
        input="".join(sources) + math_source(),
        stdout=subprocess.PIPE,
        text=True,
        check=True,
    ).stdout
    module = LoweredModule(text, tmp_path_factory.mktemp(request.param))
    module.on_gpu = on_gpu
    module.fuses = request.param == "gpu"
    return module


def small_integers(type, random):
    """Sums of these are exact in any order."""
    *shape, element = type.replace("?", "").split("x")
    return random.integers(-8, 9, [int(size) for size in shape]).astype(DTYPES[element])


@pytest.mark.parametrize("name", CASES)
def test_values(lowered, name):
    spec = CASES[name]
    if lowered.on_gpu and spec.launches is None:
        pytest.skip("a kernel for the CPU")
    random = np.random.default_rng(0)
    arguments = [small_integers(type, random) for type in spec.arguments]
    expected = spec.expect(*arguments)
    expected = [np.asarray(e) for e in (expected if isinstance(expected, tuple) else [expected])]
    in_place = "memref<" in spec.source

    before = lowered.counter("launches")
    after, results = lowered.call(name, arguments, [] if in_place else expected)
    for got, want in zip(
        after + results, expected if in_place else arguments + expected, strict=True
    ):
        np.testing.assert_allclose(got, want, rtol=spec.rtol, equal_nan=False)
    if lowered.fuses and spec.launches >= 0:
        assert lowered.counter("launches") - before == spec.launches


SPECIAL = [0, 1, 1e-40, 1e-30, 0.6, 88.7, 89, 104, 4096.5, 1e5, np.inf, np.nan]


@pytest.mark.parametrize("name", MATH)
def test_math_is_accurate(lowered, name):
    function, rtol = MATH[name]
    x = np.concatenate([np.linspace(0, 6, 6000), np.geomspace(1e-6, 87, 2000), SPECIAL]).astype(
        "f4"
    )
    x = np.concatenate([x, -x])
    with np.errstate(all="ignore"):
        expected = function(x.astype("f8")).astype("f4")
    _, (got,) = lowered.call(f"math_{name}", [x], [x])
    np.testing.assert_allclose(
        got, expected, rtol=rtol, atol=rtol if name in ("sin", "cos") else 1e-44
    )


def test_powers_of_any_sign(lowered):
    values = np.array([0, 0.5, 1, 2, 3, 2.5, 7, np.inf, np.nan], "f4")
    x, y = (grid.ravel() for grid in np.meshgrid(*2 * [np.concatenate([values, -values])]))
    with np.errstate(all="ignore"):
        expected = np.power(x.astype("f8"), y).astype("f4")
    _, (got,) = lowered.call("math_powf", [x, y], [x])
    np.testing.assert_allclose(got, expected, rtol=2e-6)
