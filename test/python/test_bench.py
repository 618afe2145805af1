"""The benchmarks' and the test script's bookkeeping, which needs no GPU."""

import csv
import os
import subprocess
import sys

import unaligned
from harness import Arm, Figures
from sweep import Outcome, Problem, sweep

SHAPES = [Problem(8, 16, 8), Problem(9, 17, 9)]


def figures_of(**times):
    figures = Figures()
    for name, row in times.items():
        for problem, us in zip(SHAPES, row, strict=False):
            figures.add(Arm(name, SHAPES), problem, Outcome(problem.spec, microseconds=us))
    return figures


def test_ratios_are_over_the_better_peer_of_each_shape(capsys):
    figures_of(ours=[1, 4], a=[8, 100], b=[100, 2]).compare(
        "set", SHAPES, ["a", "b"], geomean=1.5, worst=0.9
    )
    printed = capsys.readouterr().out
    assert "geomean 2.00x (target 1.5x: met), worst 0.50x (target 0.9x: MISSED)" in printed


def test_part_of_a_set_meets_no_target(capsys):
    figures_of(ours=[1], a=[8, 100]).compare("set", SHAPES, ["a"], geomean=1.5)
    assert "1 of 2 shapes: geomean 8.00x (target 1.5x: not judged)" in capsys.readouterr().out


def test_a_wrong_result_has_no_figure():
    figures = Figures()
    figures.add(Arm("ours", SHAPES), SHAPES[0], Outcome("", microseconds=1, error="mismatch"))
    assert figures.failed and not figures.times


def test_random_shapes_are_seeded_and_unaligned():
    problems = unaligned.random_problems(40, seed=0)
    assert problems == unaligned.random_problems(40, seed=0)
    assert len({problem.layout for problem in problems}) == 4
    for p in problems:
        assert all(512 <= size <= 16384 for size in (p.m, p.k, p.n))
        assert p.m % 2 or p.k % 2 or p.n % 2


def test_a_hung_sweep_is_stopped_and_reported():
    outcomes = sweep(SHAPES, launcher=["sh", "-c", "sleep 60 & wait"], timeout=0.2)
    assert [o.error for o in outcomes] == ["stopped after 0.2 s", "not reached", "not reached"]


def test_a_failing_arm_keeps_the_other_figures(root, tmp_path):
    command = [sys.executable, root / "bench/mixed.py", "--target", "cpu", "--only", "k=1024,"]
    done = subprocess.run(
        [*command, "--arms", "^ours$|^cast_cublas$"],
        cwd=tmp_path,
        env=os.environ | {"CUDA_VISIBLE_DEVICES": ""},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 1, done.stdout + done.stderr
    ours, peer = csv.DictReader((tmp_path / "mixed.csv").read_text().splitlines())
    assert float(ours["microseconds"]) > 0 and ours["candidate"]
    assert peer["error"] and not peer["microseconds"]


def test_summary_counts_a_suite_that_crashed(root, tmp_path):
    (tmp_path / "a.xml").write_text(
        '<testsuite><testcase name="x"/><testcase name="y"><failure/></testcase>'
        '<testcase name="z"><skipped message="no GPU"/></testcase>'
        "<testcase><skipped>('t.py', 7, 'Skipped: needs PyTorch')</skipped></testcase></testsuite>"
    )
    done = subprocess.run(
        [sys.executable, root / "scripts/summarize_tests.py", "a.xml=1", "b.xml=139"],
        cwd=tmp_path,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 1
    assert "skipped 1 in a: no GPU\nskipped 1 in a: needs PyTorch\n" in done.stdout
    assert done.stdout.endswith("1 passed, 2 failed, 2 skipped\n")
