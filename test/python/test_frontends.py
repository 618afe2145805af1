"""Blocks as torch-mlir and iree-turbine export them (test/frontends/export.py), against PyTorch."""

import json
import re

import numpy as np
import pytest

# How many products each block has with float weights, and with int8 ones.
PRODUCTS = {
    "gpt2": (7, 0),
    "vit": (6, 0),
    "vit-turbine": (6, 0),
    "llama": (2, 5),
    "llama-mlp-dynamic": (0, 3),
}


@pytest.mark.parametrize("name", PRODUCTS)
def test_agrees_with_pytorch(run, root, tmp_path, name):
    arrays = dict(np.load(root / f"test/frontends/{name}.npz"))
    expected = arrays.pop("result")
    for key, array in arrays.items():
        np.save(tmp_path / key, array)
    flags = [f"--input={tmp_path / key}.npy" for key in arrays]
    flags += [
        "--output",
        tmp_path / "result.npy",
        "--on-cpu",
        "--keep-dynamic",
        "--verify",
        "--json",
    ]
    done = run("ah-runner", "run", root / f"test/frontends/{name}.mlir", *flags)
    assert len(json.loads(done.stdout)["decisions"]) == sum(PRODUCTS[name])
    # Four units in the last place of an f16 result between 1 and 2.
    np.testing.assert_allclose(np.load(tmp_path / "result.npy"), expected, rtol=2**-8, atol=2**-8)


@pytest.mark.parametrize("name", PRODUCTS)
def test_every_product_gets_a_kernel_on_its_narrowest_operands(run, root, name):
    source = root / f"test/frontends/full/{name}.mlir"
    summary = run("ah-opt", source, "--ah-pipeline=allow-extern=false summary").stderr
    dense, mixed = PRODUCTS[name]
    assert sorted(re.findall(r" (\w+\*\w+) ", summary)) == ["f16*f16"] * dense + ["f16*i8"] * mixed
    assert summary.endswith(", 0 left alone\n")
