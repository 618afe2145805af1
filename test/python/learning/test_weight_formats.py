"""Weight formats in SPECs, logs and models. version1/ has a log and a model from before them."""

import csv
import json
import re
from pathlib import Path

import pytest

from autoheuristic.data import Dataset

VERSION1 = Path(__file__).parent / "version1"
# Each with its `mat2_dtype`.
FORMATS = {
    "rhs=i4,layout=nn": "int4",
    "rhs=u8,zero=int,epilogue=scale_bias": "uint8/zero:u8:n",
    "rhs=u4,group=32,zero=offset,packed=low": "uint4/group:32/offset:8/scale:f16:nk",
    "rhs=u4,group=64,zero=int,scales=kn,batch=2": "uint4/group:64/scale:f16:kn/zero:u4:kn",
    "rhs=i4,group=32,zero=added,packed=high,layout=nn,lhs=bf16": (
        "int4/high_first/group:32/scale:bf16:kn/add:bf16:kn"
    ),
    "rhs=i8,group=128,zero=offset": "int8/offset:-3",
    "rhs=e4m3,zero=float,scale_type=f32": "float8_e4m3fn/zero:f32:n",
    "rhs=e5m2,zero=added": "float8_e5m2/scale:f16:n/add:f16:n",
}
PROBLEMS = [f"--problem=m=3,k=128,n=6,{spec}" for spec in FORMATS]
WEIGHTS = """
!x = tensor<8x1024xf16>
!w = tensor<1024x1024xELEMENT>
!b = tensor<1024x1024xf16>
func.func @main(%x: !x, %w: !w, %y: !x) -> !x {
  %wide = arith.uitofp %w : !w to !b
  %zero = arith.constant dense<ZERO> : !b
  %b = arith.subf %wide, %zero : !b
  %r = linalg.matmul ins(%x, %b : !x, !b) outs(%y : !x) -> !x
  return %r : !x
}
"""


def rows_of(log):
    return list(csv.DictReader(log.read_text().splitlines()[1:]))


def test_the_library_choice_computes_each_format(run):
    done = run("ah-runner", "sweep", "--target=cpu", "--verify", "--only=extern", *PROBLEMS)
    assert done.stdout.count("verified") == len(FORMATS)


def test_formats_are_logged_in_the_same_columns_and_guard_a_model_by_their_parts(run, ah, tmp_path):
    log = tmp_path / "log.txt"
    run("ah-runner", "collect", "mixed_mm", "--target=cpu", "--num-reps=1", *PROBLEMS, "-o", log)
    rows = rows_of(log)
    assert {row["mat2_dtype"] for row in rows} == {f"torch.{text}" for text in FORMATS.values()}
    assert list(rows[0]) == list(rows_of(VERSION1 / "mixed_mm.txt")[0])
    assert all(row["feedback"] != "inf" for row in rows)

    sampled = ["--num-samples=24", "--max-gflop=0.0002", "--num-reps=1"]
    run("ah-runner", "collect", "mixed_mm", "--target=cpu", *sampled, "-o", log)
    ah("train", log, "--learner=decision", "-o", "model.json")
    guarded = {one["feature"] for one in json.loads((tmp_path / "model.json").read_text())["range"]}
    assert guarded >= {"weight_dtype", "zero_point", "weights_scaled"}
    assert "mat2_dtype" not in guarded


def test_an_older_log_and_model_open_whole(ah, figures, tmp_path):
    log = VERSION1 / "mixed_mm.txt"
    ah("merge", "merged.txt", log)
    assert sorted(map(str, rows_of(tmp_path / "merged.txt"))) == sorted(map(str, rows_of(log)))
    assert figures("evaluate", VERSION1 / "mixed_mm.json", log)["total"] == 3


@pytest.mark.parametrize(
    ("element", "zero", "reason"),
    [
        ("i8", 0.0, "picked by mixed_mm.json"),
        ("i8", 128.0, "torch.uint8/offset:128 was not seen in training"),
        ("i4", 0.0, "torch.uint4 was not seen in training"),
    ],
)
def test_an_older_model_answers_only_for_its_formats(run, tmp_path, element, zero, reason):
    model = json.loads((VERSION1 / "mixed_mm.json").read_text())
    del model["generator_version"]
    (tmp_path / "mixed_mm.json").write_text(json.dumps(model))
    source = WEIGHTS.replace("ELEMENT", element).replace("ZERO", str(zero))
    flags = [f"--ah-mixed-mm=heuristics={tmp_path}", "--remarks-filter=ah-.*"]
    assert reason in run("ah-opt", *flags, input=source).stderr


def test_the_sampler_draws_every_kind_of_weight(run):
    flags = ["--target=h100", "--list", "--num-samples=400"]
    specs = run("ah-runner", "collect", "mixed_mm", *flags).stdout.splitlines()

    def share(pattern):
        return sum(bool(re.search(pattern, spec)) for spec in specs) / len(specs)

    assert 0.3 < share(r"rhs=[iu]4.*group=") < 0.5
    for pattern in ("rhs=e4m3", "rhs=e5m2", "zero=int", "zero=added", "lhs=bf16", "layout=nn"):
        assert share(pattern) > 0, pattern


def test_the_recipe_of_pytorch_sees_only_the_derived_features_that_pytorch_has():
    data = Dataset([VERSION1 / "mixed_mm.txt"])
    seen = {spec["feature"] for spec in data.pytorch_columns.specs}
    derived = {name for name in seen - {f.name for f in data.logged} if "LEQ" not in name}
    assert derived == {"m*k", "m*n", "k*n", "arith_intensity"}
