"""Properties of the matcher and the rewrites, on seeded random spellings."""

import os

import numpy as np
import pytest
from spellings import NEAR_MISSES, Program

SEEDS = range(int(os.environ.get("AH_TEST_SEEDS", "3")))
PRODUCTS = 16
REWRITES = {"kernels": ["--allow-extern=false"], "padded": ["--backend=cublas", "--force=pad"]}


@pytest.fixture(params=["static", "dynamic"])
def program(request, seed, tmp_path):
    program = Program(seed, dynamic=request.param == "dynamic")
    for near_miss in [None] * PRODUCTS + list(NEAR_MISSES):
        program.add_product(near_miss)
    program.path = tmp_path / "main.mlir"
    program.path.write_text(program.source())
    return program


@pytest.mark.parametrize("rewrite", REWRITES)
@pytest.mark.parametrize("seed", SEEDS)
def test_rewrites_keep_every_value(run, program, tmp_path, rewrite):
    flags = ["--on-cpu", "--keep-dynamic", *REWRITES[rewrite]]
    for index, array in enumerate(program.inputs):
        np.save(tmp_path / f"in{index}.npy", array)
        flags.append(f"--input={tmp_path}/in{index}.npy")
    flags += [f"--output={tmp_path}/out{index}.npy" for index in range(len(program.expected))]
    run("ah-runner", "run", program.path, *flags)
    for index, expected in enumerate(program.expected):
        found = np.load(tmp_path / f"out{index}.npy")
        np.testing.assert_array_equal(found, expected, program.results[index].name)


@pytest.mark.parametrize("seed", SEEDS)
def test_products_are_matched_and_near_misses_are_not(run, program):
    passes = ["--ah-mixed-mm", "--ah-mm=summary"]
    *rows, _ = run("ah-opt", program.path, *passes).stderr.splitlines()[1:]
    left_alone = [row for row in rows if "left alone" in row and "dynamic size" not in row]
    assert len(rows) == program.products + program.near_misses
    assert all("does not add a product" in row for row in left_alone)
    assert program.dynamic or len(left_alone) == program.near_misses
    assert 0 < sum("left alone" not in row for row in rows) <= program.products


@pytest.mark.parametrize("seed", SEEDS)
def test_a_second_run_changes_nothing(run, program):
    for passes in (["--ah-mixed-mm", "--ah-pad-mm=force=pad"], ["--ah-mixed-mm", "--ah-mm"]):
        once = run("ah-opt", program.path, *passes).stdout
        assert run("ah-opt", *passes, input=once).stdout == once
