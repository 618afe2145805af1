"""ah-runner collect: samplers, logs, and the way from a log to a learned decision."""

import collections
import csv
import json
import math
import subprocess
import time

import pytest

# A host compiler's own decision. Region "wrong" computes something else, and region "slow_setup"
# spends all its time in an op that is not timed.
OWN_DECISION = """
!t = tensor<256x256xf32>
func.func @main(%x: !t) -> !t {
  %y = ah.variants "double" backend "mine" #ah.features<size = 256>
      choices ["add", "wrong", "slow", "slow_setup"] selected 0 (%x) : (!t) -> !t {
  ^bb0(%a: !t):
    %r = arith.addf %a, %a : !t
    ah.yield %r : !t
  }, {
  ^bb0(%a: !t):
    %r = arith.mulf %a, %a : !t
    ah.yield %r : !t
  }, {
  ^bb0(%a: !t):
    %zero = arith.constant dense<0.0> : !t
    %same = linalg.matmul {ah.skip} ins(%a, %zero : !t, !t) outs(%a : !t) -> !t
    %r = arith.addf %a, %same : !t
    ah.yield %r : !t
  }, {
  ^bb0(%a: !t):
    %zero = arith.constant dense<0.0> : !t
    %same = linalg.matmul {ah.skip, ah.setup} ins(%a, %zero : !t, !t) outs(%a : !t) -> !t
    %r = arith.addf %a, %same : !t
    ah.yield %r : !t
  }
  return %y : !t
}
"""


def rows_of(log):
    return list(csv.DictReader(log.read_text().splitlines()[1:]))


def shapes_of(log):
    return list(dict.fromkeys((row["m"], row["k"], row["n"]) for row in rows_of(log)))


@pytest.fixture
def collect(run):
    def summary_of(name, *flags):
        return json.loads(
            run("ah-runner", "collect", name, "--target=cpu", "--json", *flags).stdout
        )

    return summary_of


@pytest.fixture
def samples(run):
    def problems_of(name, *flags):
        lines = run("ah-runner", "collect", name, "--list", *flags).stdout.splitlines()
        pairs = [[pair.split("=") for pair in line.split(",")] for line in lines]
        return [{key: int(v) if v.isdigit() else v for key, v in line} for line in pairs]

    return problems_of


def test_collect_train_and_use(run, collect, tmp_path):
    log, models = tmp_path / "log.txt", tmp_path / "models"
    small = ("--max-gflop=0.002", "--num-samples=12")
    assert collect("mixed_mm", "-o", log, *small)["timed"] == 12
    assert all(math.isfinite(float(row["feedback"])) for row in rows_of(log))

    models.mkdir()
    run("ah", "train", log, "--learner=decision", "-o", models / "mixed_mm.json")
    listing = tmp_path / "problems.txt"
    listing.write_text(
        run("ah-runner", "collect", "mixed_mm", "--target=cpu", "--list", *small).stdout
    )
    flags = ("--target=cpu", "--pick", "--json", "--heuristics", models)
    picks = run("ah-runner", "sweep", "--problems", listing, *flags).stdout.splitlines()
    assert "learned" in {json.loads(line)["source"] for line in picks}

    before = log.read_text()
    gains = collect(
        "mixed_mm", "-o", log, "--use-heuristic", "--heuristics", models, *small, "--shard=0/4"
    )
    assert gains["gain_over_fallback"] > 0 and gains["regret_geomean"] >= 0
    assert log.read_text() == before


def test_shards_and_resume(collect, tmp_path):
    log = tmp_path / "log.txt"
    flags = ("-o", log, "--num-samples=4", "--num-reps=2", "--max-gflop=0.001")
    collect("pad_mm", *flags, "--shard=1/2")
    assert len(shapes_of(log)) == 2
    summary = collect("pad_mm", *flags, "--resume")
    assert (summary["timed"], summary["skipped"], len(shapes_of(log))) == (2, 2, 4)
    assert collections.Counter(row["choice"] for row in rows_of(log)) == {"orig": 8, "pad": 8}


def test_resuming_after_a_kill_gives_each_problem_once(collect, prefix, tmp_path):
    log = tmp_path / "log.txt"
    flags = ("-o", log, "--num-samples=12", "--num-reps=1", "--max-gflop=0.001")
    command = [prefix / "bin/ah-runner", "collect", "pad_mm", "--target=cpu", *flags]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        while process.poll() is None and not (log.exists() and log.stat().st_size):
            time.sleep(0.01)
        process.kill()
        process.communicate()
    summary = collect("pad_mm", *flags, "--resume")
    assert summary["skipped"] > 0 and summary["timed"] > 0
    assert (len(shapes_of(log)), len(rows_of(log))) == (12, 24)


@pytest.mark.parametrize("incident", ["FAULT", "HANG"])
def test_a_kernel_that_takes_its_process_down_is_infinite(run, fake_gpu, tmp_path, incident):
    def collect_into(log, **broken):
        flags = ("--assembler=driver", "--timeout=1", "-o", log)
        problem = "--problem=m=64,k=64,n=64"
        run("ah-runner", "collect", "mm", problem, *flags, env=fake_gpu | broken)
        kernels = [row for row in rows_of(log) if row["choice"] != "extern_mm"]
        return {row["choice"]: math.isinf(float(row["feedback"])) for row in kernels}

    healthy = collect_into(tmp_path / "healthy.txt")
    victim, *others = healthy
    assert others and not any(healthy.values())
    failed = collect_into(tmp_path / "broken.txt", **{f"FAKE_CUDA_{incident}": victim})
    assert failed == healthy | {victim: True}


def test_a_dynamic_model_is_collected_at_the_given_shape(collect, root, tmp_path):
    model = root / "test/frontends/llama-mlp-dynamic.mlir"
    collect("mixed_mm", model, "--shape=1x5x32", "-o", tmp_path / "log.txt")
    assert set(shapes_of(tmp_path / "log.txt")) == {("5", "32", "88"), ("5", "88", "32")}


def test_a_prepadded_operand_is_logged_as_such(collect, tmp_path):
    collect("pad_mm", "-o", tmp_path / "log.txt", "--problem=m=9,k=15,n=17,prepad_lhs=1")
    rows = rows_of(tmp_path / "log.txt")
    assert {(row["prepadded_mat1"], row["prepadded_mat2"]) for row in rows} == {("True", "False")}
    assert all(math.isfinite(float(row["feedback"])) for row in rows)


def test_a_wrong_variant_is_infinite_and_setup_is_not_timed(collect, tmp_path):
    (tmp_path / "own.mlir").write_text(OWN_DECISION)
    collect("double", tmp_path / "own.mlir", "-o", tmp_path / "log.txt")
    times = collections.defaultdict(list)
    for row in rows_of(tmp_path / "log.txt"):
        times[row["choice"]].append(float(row["feedback"]))
    assert times["wrong"] == [math.inf]
    # The product is 256 times the work of the sum, and so is timed only once.
    assert len(times["slow"]) == 1 and times["slow"][0] > 10 * min(times["slow_setup"])


def test_variants_are_logged_and_resumed_under_their_own_back_end(collect, write, tmp_path):
    source, log = write(OWN_DECISION), tmp_path / "cache/autoheuristic/cpu/double_mine.txt"
    assert collect("double", source)["log"] == str(log)
    assert list(log.parent.iterdir()) == [log]
    assert collect("double", source, "-o", log)["timed"] == 1
    assert collect("double", source, "-o", log, "--resume")["timed"] == 0


def test_pytorch_samplers_keep_to_their_recipes(samples):
    mixed = samples("mixed_mm", "--sampler=pytorch")
    assert {(p["lhs"], p["rhs"], p["layout"]) for p in mixed} == {
        ("f16", "i8", "nt"),
        ("f16", "u8", "nt"),
        ("bf16", "i8", "nt"),
    }
    assert all(2 <= p["m"] <= 128 and p["k"] % 256 == 0 and p["n"] >= 1024 for p in mixed)
    for p in samples("pad_mm", "--sampler=pytorch"):
        multiple = 4 if p["lhs"] == "f32" else 8
        assert any(p[size] % multiple for size in "mkn") and min(p[size] for size in "mkn") >= 768
    dense = samples("mm", "--sampler=pytorch", "--num-samples=4")
    assert [p["layout"] for p in dense] == ["nn", "nt", "tn", "tt"]
    assert len({(p["m"], p["k"], p["n"]) for p in dense}) == 1


@pytest.mark.parametrize("name", ["pad_mm", "mixed_mm", "mm"])
def test_wide_samplers_cover_their_ground(samples, name):
    problems = samples(name, "--num-samples=3000", "--max-gflop=500")
    assert max(2 * p.get("batch", 1) * p["m"] * p["k"] * p["n"] for p in problems) <= 500e9
    assert all(min(p[size] for p in problems) == 1 for size in "mkn")
    assert {p["layout"] for p in problems} >= {"nn", "nt"}
    assert max(p["n"] for p in problems) > 100_000 and any("batch" in p for p in problems)
    assert sum(p["lhs"] != "f32" for p in problems) > 0.8 * len(problems)
    assert samples(name, "--num-samples=3000", "--max-gflop=500", "--shard=2/7") == problems[2::7]
    assert samples(name, "--num-samples=5", "--max-gflop=500", "--seed=1") != problems[:5]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["attention"], "no sampler for 'attention'"),
        (["mm", "--shard=2/2"], "bad --shard"),
        (["mm", "--num-reps=0"], "--num-reps"),
        (["mm", "-o", "/dev/null/log.txt"], "/dev/null"),
        (["mm", "missing.mlir"], "cannot read 'missing.mlir'"),
        (["pad_mm", "--backend=ah"], "padding is a choice of mm"),
        (["mixed_mm", "--problem=m=2,k=2,n=2"], "no mixed_mm decision could be timed"),
    ],
)
def test_bad_input(run, arguments, message):
    done = run("ah-runner", "collect", *arguments, "--target=cpu", status=1)
    assert message in done.stderr and len(done.stderr.splitlines()) == 1
