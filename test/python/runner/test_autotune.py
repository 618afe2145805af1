"""Decisions that ah-runner run times: with AH_COLLECT, and with --autotune."""

import json

import pytest
from sources import CPU, matmul

# Choices of `mm` that compute the same, of which the library's is by far the quicker.
QUICK_LIBRARY = """
!t = tensor<256x256xf32>
func.func @main(%x: !t) -> !t {
  %y = ah.variants "mm" backend "ah" #ah.features<size = 256>
      choices ["extern_mm", "slow"] selected 1 (%x) : (!t) -> !t {
  ^bb0(%a: !t):
    ah.yield %a : !t
  }, {
  ^bb0(%a: !t):
    %zero = arith.constant dense<0.0> : !t
    %same = linalg.matmul {ah.skip} ins(%a, %zero : !t, !t) outs(%a : !t) -> !t
    ah.yield %same : !t
  }
  return %y : !t
}
"""


@pytest.mark.parametrize(
    ("collect", "logs"), [(None, False), ("foo", False), ("pad_mm", True), ("foo,pad_mm", True)]
)
def test_pad_mm_is_logged_only_on_request(run, write, tmp_path, collect, logs):
    source, env = write(matmul(63, 64, 64, "f16")), {"AH_COLLECT": collect} if collect else {}
    run("ah-runner", "run", source, *CPU, "--backend=cublas", "--verify", env=env)
    found = [path for path in (tmp_path / "cache").rglob("*") if path.is_file()]
    assert found == [tmp_path / "cache/autoheuristic/cpu/pad_mm.txt"] * logs
    if logs:
        metadata, _, orig, pad = found[0].read_text().splitlines()
        assert json.loads(metadata)["name"] == "pad_mm"
        assert [row.split(",")[-2] for row in (orig, pad)] == ["orig", "pad"]
        assert all(0 < float(row.split(",")[-1]) < 1000 for row in (orig, pad))


def test_mixed_mm_logs_the_fallback_and_several_kernels(run, root, tmp_path):
    env = {"AH_COLLECT": "mixed_mm", "AH_LOG_PATH": tmp_path / "log.txt"}
    run("ah-runner", "run", root / "kernels/int8-small.mlir", *CPU, env=env)
    choices = [row.split(",")[-2] for row in (tmp_path / "log.txt").read_text().splitlines()[2:]]
    assert choices[0] == "extern_fallback_mixed_mm" and len(set(choices[1:])) >= 2


def test_an_autotuned_log_decides_the_next_compilation(run, write, tmp_path):
    source, log = write(matmul(64, 64, 64)), tmp_path / "tuned.txt"

    def decision(*flags):
        done = run("ah-runner", "run", source, *CPU, "--json", *flags)
        return [(d["choice"], d["source"]) for d in json.loads(done.stdout)["decisions"]]

    tuned = decision("--autotune", "--top-k=2", "--verify", "-o", log)
    assert len({row.split(",")[-2] for row in log.read_text().splitlines()[2:]}) == 3
    assert tuned[0][1] == "measured" and decision("--measurements", log) == tuned


@pytest.fixture
def autotune(run, write, tmp_path):
    def report_of(*flags):
        source, log = write(matmul(64, 64, 64)), tmp_path / "tuned.txt"
        done = run("ah-runner", "run", source, *CPU, "--json", "--autotune", "-o", log, *flags)
        return json.loads(done.stdout)

    return report_of


def test_the_remark_names_the_choice_that_ran(autotune):
    report = autotune()
    (decision,), (remark,) = report["decisions"], report["remarks"]
    assert f"mm = {decision['choice']} (measured): " in remark


def test_a_forced_choice_comes_before_the_times(autotune):
    (decision,) = autotune("--force=loops_m1_n1_k1")["decisions"]
    assert (decision["choice"], decision["source"]) == ("loops_m1_n1_k1", "override")


@pytest.mark.parametrize("allowed", [True, False])
def test_the_library_wins_only_where_it_is_allowed(run, write, allowed):
    flags = ("--autotune", f"--allow-extern={allowed}")
    done = run("ah-runner", "run", write(QUICK_LIBRARY), *CPU, *flags)
    assert f"the fastest is {'extern_mm' if allowed else 'slow'}," in done.stdout
