"""ah collect on this machine."""

import json
import shlex
import time

import pytest
from toy_logs import SMALL_COLLECTION, rows_by_shape


@pytest.fixture
def runner(prefix, tmp_path):
    """An ah-runner that first runs some shell code, and notes its arguments in calls.txt."""

    def with_prologue(code=""):
        script = tmp_path / "runner"
        real = shlex.quote(str(prefix / "bin/ah-runner"))
        script.write_text(f'#!/bin/sh\necho "$*" >> calls.txt\n{code}\nexec {real} "$@"\n')
        script.chmod(0o755)
        return f"--runner={script}"

    return with_prologue


def test_from_nothing_to_a_model_that_decides(ah, run, runner, tmp_path):
    ah("collect", *SMALL_COLLECTION, "--devices", 3, 5, runner(), "-o", "models/pad.json")
    assert list(rows_by_shape(tmp_path / "models/pad.txt").values()) == [2] * 8
    calls = (tmp_path / "calls.txt").read_text()
    assert "--shard=0/2 --device=3" in calls and "--shard=1/2 --device=5" in calls

    problem = run("ah-runner", "collect", *SMALL_COLLECTION, "--list").stdout.split()[0]
    flags = ("--target=cpu", "--backend=cublas", "--pick", "--json", "--heuristics=models")
    pick = run("ah-runner", "sweep", "--problem", problem, *flags).stdout
    assert json.loads(pick)["source"] == "learned"


def test_a_killed_shard_is_retried_without_repeating_its_rows(ah, prefix, runner, tmp_path):
    dies_once = f"""case "$*" in *shard=1/2*) if mkdir died; then
        '{prefix}/bin/ah-runner' "$@" --shard=1/4; kill -9 $$; fi; esac"""
    notes = ah("collect", *SMALL_COLLECTION, "--shards=2", runner(dies_once)).err
    assert notes.count("shard 1/2 is lost, and will be retried") == 1
    assert list(rows_by_shape(tmp_path / "pad_mm.txt").values()) == [2] * 8


def test_a_shard_that_stays_lost_is_an_error_and_a_second_run_goes_on(
    ah, refusal, runner, tmp_path
):
    broken = runner('case "$*" in *shard=0/2*) exit 3; esac')
    error = refusal("collect", *SMALL_COLLECTION, "--shards=2", "--retries=1", broken)
    assert "1 of 2 shards did not finish" in error and not (tmp_path / "pad_mm.json").exists()
    assert (tmp_path / "calls.txt").read_text().count("shard=0/2") == 2
    first = (tmp_path / "pad_mm.txt").read_text()
    ah("collect", *SMALL_COLLECTION)
    assert (tmp_path / "pad_mm.txt").read_text().startswith(first)
    assert list(rows_by_shape(tmp_path / "pad_mm.txt").values()) == [2] * 8


def test_no_runner_outlives_the_command(run, runner, tmp_path):
    orphan = runner("kill -9 $PPID; sleep 0.5; touch alive")
    run("ah", "collect", *SMALL_COLLECTION, orphan, status=-9, cwd=tmp_path)
    time.sleep(1.5)
    assert not (tmp_path / "alive").exists()


def test_time_runs_out(ah, tmp_path):
    ah("collect", *SMALL_COLLECTION, "--num-samples=100000", "--shards=2", "--max-seconds=2")
    assert 0 < len(rows_by_shape(tmp_path / "pad_mm.txt")) < 50000
    assert (tmp_path / "pad_mm.json").exists()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["attention"], "no sampler for 'attention'"),
        (["mm", "missing.mlir"], "missing.mlir"),
        (["mm", "--target=tpu"], "unknown target 'tpu'"),
        (["mm", "--num-samples=many"], "'many'"),
        (["mm", "--log=log.txt"], "its decision is 'sort'"),
        (["mm", "--log=log.txt.xz"], "plain log"),
        (["mm", "-o", "model.txt"], "two outputs"),
        (["mm", "--devices", "1", "1"], "repeats a GPU"),
        (["mm", "--runner=./missing"], "./missing: No such file"),
    ],
)
def test_bad_input(ah, log, arguments, message):
    before = log.read_text()
    (error,) = ah("collect", "--target=cpu", *arguments, status=1).err.splitlines()
    assert message in error and log.read_text() == before


def test_without_a_gpu_the_error_names_the_cpu_target(run, tmp_path):
    done = run("ah", "collect", "mm", status=1, cwd=tmp_path, env={"CUDA_VISIBLE_DEVICES": ""})
    assert "--target cpu" in done.stderr and len(done.stderr.splitlines()) == 1
