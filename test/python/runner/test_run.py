"""ah-runner run: its report, its verification and its errors."""

import json
import re

import numpy as np
import pytest
from sources import CPU, identity, matmul

# Two int8 layers with a gate between them. Normal scales overflow f16 in the second.
CHAIN = """
#rows = affine_map<(m, n) -> (m, n)>
#channel = affine_map<(m, n) -> (n)>
func.func private @layer(%x: tensor<4x256xf16>, %w: tensor<256x256xi8>, %s: tensor<256xf16>)
    -> tensor<4x256xf16> {
  %zero = arith.constant dense<0.0> : tensor<4x256xf32>
  %sum = linalg.matmul ins(%x, %w : tensor<4x256xf16>, tensor<256x256xi8>)
      outs(%zero : tensor<4x256xf32>) -> tensor<4x256xf32>
  %empty = tensor.empty() : tensor<4x256xf16>
  %y = linalg.generic {indexing_maps = [#rows, #channel, #rows],
                       iterator_types = ["parallel", "parallel"]}
      ins(%sum, %s : tensor<4x256xf32>, tensor<256xf16>) outs(%empty : tensor<4x256xf16>) {
  ^bb0(%v: f32, %scale: f16, %unused: f16):
    %wide = arith.extf %scale : f16 to f32
    %scaled = arith.mulf %v, %wide : f32
    %narrow = arith.truncf %scaled : f32 to f16
    linalg.yield %narrow : f16
  } -> tensor<4x256xf16>
  return %y : tensor<4x256xf16>
}
func.func @main(%x: tensor<4x256xf16>, %w: tensor<256x256xi8>, %s: tensor<256xf16>)
    -> tensor<4x256xf16> {
  %h = call @layer(%x, %w, %s)
      : (tensor<4x256xf16>, tensor<256x256xi8>, tensor<256xf16>) -> tensor<4x256xf16>
  %gate = math.tanh %h : tensor<4x256xf16>
  %gated = arith.mulf %h, %gate : tensor<4x256xf16>
  %y = call @layer(%gated, %w, %s)
      : (tensor<4x256xf16>, tensor<256x256xi8>, tensor<256xf16>) -> tensor<4x256xf16>
  return %y : tensor<4x256xf16>
}
"""


def test_prints_the_decision_and_the_outcome(run, root):
    done = run("ah-runner", "run", root / "kernels/int8-small.mlir", *CPU, "--verify", "--bench")
    decision, outcome = done.stdout.splitlines()
    assert "int8-small.mlir:" in decision and "mixed_mm = loops_" in decision
    assert "(fallback): " in decision
    assert all(word in outcome for word in ("us", "GB/s", "TFLOP/s", "verified"))


def test_gpu_decisions_run_on_the_cpu(run, root, tmp_path):
    flags = ("--on-cpu", "--allow-extern=false", "--verify", "--ptx-dir", tmp_path / "ptx")
    done = run("ah-runner", "run", root / "kernels/int8-small.mlir", *flags)
    assert "running on the CPU" in done.stdout
    kernel = re.search(r"mixed_mm = ([a-z]+)_", done.stdout)[1]
    assert any(path.name.startswith(kernel) for path in (tmp_path / "ptx").iterdir())


def test_json(run, write):
    flags = ("--json", "--verify", "--bench", "--force", "extern")
    report = json.loads(run("ah-runner", "run", write(matmul(20, 30, 40)), *CPU, *flags).stdout)
    assert [(d["choice"], d["source"]) for d in report["decisions"]] == [("extern_mm", "override")]
    assert report["verified"] and 0 < report["worst"] < 1
    assert report["tflops"] == pytest.approx(2 * 20 * 30 * 40 / report["microseconds"] / 1e6)


def test_chained_layers_verify_on_inputs_that_do_not_overflow(run, write):
    report = json.loads(run("ah-runner", "run", write(CHAIN), *CPU, "--verify", "--json").stdout)
    assert report["verified"] and report["unbounded"] == 0


def test_masked_scores_leave_a_softmax_checkable(run, write):
    source = """
!t = tensor<1x4xf16>
func.func @main(%a: !t) -> !t {
  %mask = arith.constant dense<[[0.0, 0.0, -60000.0, -60000.0]]> : !t
  %scores = arith.addf %a, %mask : !t
  %y = linalg.softmax dimension(1) ins(%scores : !t) outs(%a : !t) -> !t
  return %y : !t
}"""
    report = json.loads(run("ah-runner", "run", write(source), *CPU, "--verify", "--json").stdout)
    assert report["verified"] and report["unbounded"] == 0


def test_only_an_overflow_that_could_go_either_way_has_no_bound(run, write):
    source = """
!t = tensor<3xf32>
func.func @main(%a: !t) -> !t {
  %one = arith.constant dense<1.0> : !t
  %gate = arith.addf %a, %one : !t
  %growth = math.exp %gate : !t
  %sum = arith.addf %growth, %one : !t
  %y = arith.divf %one, %sum : !t
  return %y : !t
}"""
    gates = write(np.array([0, 87.72285, 200], np.float32), "a.npy")
    done = run("ah-runner", "run", write(source), *CPU, "--input", gates, "--verify", "--json")
    assert json.loads(done.stdout)["unbounded"] == 1


def test_a_stalled_sum_fails_verification(run, write):
    source = matmul(1, 8192, 1, "f16").replace("linalg.matmul", "linalg.matmul {ah.skip}")
    ones = np.ones((1, 8192), np.float16)
    inputs = ("--input", write(ones, "a.npy"), "--input", write(ones.T, "b.npy"))
    done = run("ah-runner", "run", write(source), *CPU, *inputs, "--verify", status=1)
    assert "result 0[0, 0]" in done.stderr and "got 2048, expected 8192" in done.stderr


@pytest.mark.parametrize("target", ["h100", "cpu"])
def test_a_failed_assertion_is_one_error(run, root, fake_gpu, target):
    source = root / "test/corpus/dynamic-tokens-static-odd-n.mlir"
    flags = ("--shape=1x767", "--keep-dynamic", "--force=extern", "--assembler=driver")
    done = run("ah-runner", "run", source, *flags, "--target", target, env=fake_gpu, status=1)
    assert "hidden size is not 768" in done.stderr and len(done.stderr.splitlines()) == 1


def test_decided_ir_runs_but_cannot_be_verified(run, write):
    decided = write(run("ah-opt", "--ah-mm=target=cpu", input=matmul(2, 2, 2)).stdout)
    run("ah-runner", "run", decided, *CPU)
    done = run("ah-runner", "run", decided, *CPU, "--verify", status=1)
    assert "give the IR from before the decision passes" in done.stderr


@pytest.mark.parametrize(("use", "source"), [("all", "learned"), ("mm", "fallback")])
def test_the_environment_says_which_models_are_used(run, root, use, source):
    done = run(
        "ah-runner", "run", root / "kernels/int8-small.mlir", "--on-cpu", env={"AH_USE": use}
    )
    assert f"({source})" in done.stdout


HUGE_TEMPORARY = """!huge = tensor<1000000x1000000000xf32>
func.func @main(%a: tensor<f32>) -> tensor<2x2xf32> {
  %e = tensor.empty() : !huge
  %b = linalg.broadcast ins(%a : tensor<f32>) outs(%e : !huge) dimensions = [0, 1]
  %r = tensor.extract_slice %b[5, 5] [2, 2] [1, 1] : !huge to tensor<2x2xf32>
  return %r : tensor<2x2xf32>
}"""


@pytest.mark.parametrize(
    ("source", "flags", "message"),
    [
        ("func.func @main( {", CPU, "main.mlir:1:17: error: "),
        (matmul(2, 2, 2), ["--target=h900"], "unknown target 'h900'; the targets are h100, "),
        (matmul(2, 2, 2), [*CPU, "--entry=f"], "no function 'f'; --entry may name main"),
        (matmul(2, 2, 2), [*CPU, "--force=fastest"], "cannot force 'fastest'"),
        (matmul(2, 2, 2), [*CPU, "--heuristics=/no/such/folder"], "/no/such/folder"),
        (matmul(2, 2, 2), [*CPU, "--measurements=/no/such/log"], "/no/such/log"),
        (matmul(2, 2, 2), [*CPU, "--output=/no/such/y.npy"], "/no/such/y.npy"),
        (matmul(2, 2, 2), [*CPU, "--input=/no/such/a.npy"], "cannot read '/no/such/a.npy'"),
        (identity("tensor<?xf32>"), CPU, "argument 0 is tensor<?xf32>, but its dynamic size"),
        (identity("tensor<2xcomplex<f32>>"), CPU, "only tensors and memrefs of numbers"),
        (identity(f"tensor<{2**40 + 1}xi8>"), CPU, "more than 2^40 elements"),
        (identity("tensor<?xf32>"), [*CPU, "--shape=2y"], "bad --shape '2y'"),
        (
            identity("tensor<?xf32>"),
            [*CPU, "--shape=2x2"],
            "has the shape 2x2, but its argument is",
        ),
        (identity("tensor<2xf32>"), [*CPU, "--shape=2"], "has 0 arguments with a dynamic size"),
        (identity("tensor<999999999999xf32>"), CPU, "more than the memory"),
        (HUGE_TEMPORARY, CPU, "error: cannot allocate 4000000000000000 bytes for a temporary"),
    ],
)
def test_bad_input_gets_one_error(run, write, source, flags, message):
    done = run("ah-runner", "run", write(source), *flags, status=1)
    assert message in done.stderr and len(done.stderr.splitlines()) == 1


def test_operands_that_fit_only_one_by_one_are_refused(run, write, fake_gpu):
    done = run(
        "ah-runner", "run", write(identity("tensor<1500000000xf32>")), env=fake_gpu, status=1
    )
    assert "results would take 12.0 GB, which is more than the memory of NVIDIA" in done.stderr


def test_an_unknown_gpu_gets_the_nearest_target(run, write, fake_gpu):
    flags = ["--allow-extern=false", "--assembler=driver"]
    small = fake_gpu | {"FAKE_CUDA_SMALL": 1}
    done = run("ah-runner", "run", write(matmul(2048, 2048, 2048)), *flags, env=small)
    assert done.stderr.startswith("warning: NVIDIA L4 is not a known GPU")
    assert "main on NVIDIA L4: ran" in done.stdout


def test_without_a_gpu_the_error_names_the_cpu_target(run, write):
    hidden = {"CUDA_VISIBLE_DEVICES": ""}
    done = run("ah-runner", "run", write(matmul(2, 2, 2)), status=1, env=hidden)
    assert "--target cpu" in done.stderr and len(done.stderr.splitlines()) == 1
