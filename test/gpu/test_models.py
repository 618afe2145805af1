"""Exported blocks at full size, random spellings, a dynamic m, and code compiled ahead of time."""

import ctypes
import shutil
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from pytorch_results import EXPORTS, check_against_pytorch
from spellings import check_values, write_program

GENERATED = "--allow-extern=false"
# With a constant and a temporary, which the runtime has to provide during a capture.
SCALED_LINEAR = """
!x = tensor<?x256xf16>
!w = tensor<256x4xi8>
!y = tensor<?x4xf32>
func.func @main(%x: !x, %w: !w, %c: !y) -> !y {
  %square = arith.mulf %x, %x : !x
  %bias = arith.constant dense<[1.0, 2.0, 3.0, 4.0]> : tensor<4xf32>
  %rows = linalg.broadcast ins(%bias : tensor<4xf32>) outs(%c : !y) dimensions = [0]
  %y = linalg.matmul ins(%square, %w : !x, !w) outs(%rows : !y) -> !y
  return %y : !y
}
"""


@pytest.mark.parametrize("name", EXPORTS)
def test_small_block_agrees_with_pytorch(run, tmp_path, name):
    check_against_pytorch(run, name, tmp_path, GENERATED)


@pytest.mark.parametrize("name", ["gpt2", "vit", "vit-turbine", "llama"])
def test_exported_block(run, root, name):
    run("ah-runner", "run", root / f"test/frontends/full/{name}.mlir", "--verify", GENERATED)


@pytest.mark.parametrize("tokens", [1, 9, 100, 777, 4099])
def test_dynamic_rows(run, root, tokens):
    source = root / "test/frontends/full/llama-mlp-dynamic.mlir"
    run("ah-runner", "run", source, f"--shape=1x{tokens}x4096", "--keep-dynamic", "--verify")


@pytest.mark.parametrize("tile", ["m128_n128_w8_s4", "m208_n128_w8_s3"])
def test_sums_are_read_only_when_they_are_ready(run, root, tile):
    """ptxas moved these kernels' first conversions ahead of the wait for `wgmma`."""
    source = root / "test/frontends/full/llama-mlp-dynamic.mlir"
    force = f"--force=hopper_{tile}_cluster2_regB"
    run("ah-runner", "run", source, "--shape=1x777x4096", force, "--verify")


@pytest.mark.parametrize("dynamic", [False, True])
@pytest.mark.parametrize(
    "flags", [[GENERATED], ["--backend=cublas", "--force=pad"]], ids=["ah", "pad"]
)
def test_random_spellings(run, tmp_path, flags, dynamic):
    check_values(run, write_program(tmp_path, 0, dynamic), *flags)


def cuda(name, *arguments):
    words = [ctypes.c_int64(a) if isinstance(a, int) else a for a in arguments]
    assert ctypes.CDLL("libcuda.so.1")[name](*words) == 0, name


def created(name, *arguments):
    handle = ctypes.c_int64()
    cuda(name, ctypes.byref(handle), *arguments)
    return handle.value


def test_ahead_of_time_from_threads_and_graphs(run, tmp_path):
    if not shutil.which("cc"):
        pytest.skip("needs a C compiler to link")
    (tmp_path / "model.mlir").write_text(SCALED_LINEAR)
    run("ah-runner", "compile", tmp_path / "model.mlir", "-o", tmp_path / "libmodel.so")
    main = ctypes.CDLL(tmp_path / "libmodel.so").model_main
    main.restype, main.argtypes = ctypes.c_char_p, [ctypes.c_int64] * 8
    context = created("cuDevicePrimaryCtxRetain", 0)

    def check(m):
        cuda("cuCtxSetCurrent", context)
        stream = created("cuStreamCreate", 1)
        draw = np.random.default_rng(m).integers
        x, w = draw(-3, 4, (m, 256)).astype("f2"), draw(-128, 128, (256, 4), "i1")
        y = np.full((m, 4), np.nan, "f4")
        xs, ws, ys = (created("cuMemAlloc_v2", array.nbytes) for array in (x, w, y))
        for address, array in ((xs, x), (ws, w), (ys, y)):
            cuda("cuMemcpyAsync", address, array.ctypes.data, array.nbytes, stream)
        captured = m % 2 == 1
        if captured:
            cuda("cuStreamBeginCapture_v2", stream, 2)
        for _ in range(20):
            assert main(stream, xs, m, ws, xs, m, ys, m) is None
        if captured:
            graph = ctypes.c_int64()
            cuda("cuStreamEndCapture", stream, ctypes.byref(graph))
            cuda("cuGraphLaunch", created("cuGraphInstantiateWithFlags", graph, 0), stream)
        cuda("cuMemcpyAsync", y.ctypes.data, ys, y.nbytes, stream)
        cuda("cuStreamSynchronize", stream)
        np.testing.assert_array_equal(y, (x * x).astype("f4") @ w + [1, 2, 3, 4])

    with ThreadPoolExecutor(8) as threads:
        list(threads.map(check, [1, 2, 33, 34, 501, 502, 5001, 5002]))
