"""Properties of the matcher and the rewrites, on seeded random spellings."""

import os

import pytest

from spellings import check_values, write_program

SEEDS = range(2, 2 + int(os.environ.get("AH_TEST_SEEDS", "2")))
REWRITES = {"kernels": ["--allow-extern=false"], "padded": ["--backend=cublas", "--force=pad"]}


@pytest.fixture(params=["static", "dynamic"])
def program(request, seed, tmp_path):
    return write_program(tmp_path, seed, dynamic=request.param == "dynamic")


@pytest.mark.parametrize("rewrite", REWRITES)
@pytest.mark.parametrize("seed", SEEDS)
def test_rewrites_keep_every_value(run, program, rewrite):
    check_values(run, program, "--on-cpu", *REWRITES[rewrite])


@pytest.mark.parametrize("seed", SEEDS)
def test_every_pick_lowers_for_the_gpu(run, program):
    assert "@ahLaunch" in run("ah-opt", program.path, "--ah-pipeline=allow-extern=false").stdout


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
