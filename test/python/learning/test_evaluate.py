"""ah evaluate."""

import json

import pytest
from toy_logs import sort_rows, write_log

# Answers `a` up to size 10, with `b` next; beyond that its only leaf is unsafe.
MODEL = {
    "format_version": 1,
    "name": "sort",
    "shared_memory": 232448,
    "device_capa": [9, 0],
    "kind": "decision",
    "default_choice": "usual",
    "columns": [{"feature": "size"}],
    "trees": [
        [0, 10, {"choices": [["a", 0.7], ["b", 0.3]]}, {"choices": [["a", 1]], "unsafe": True}]
    ],
}

TIMES = {
    1: {"a": 1, "b": 2, "c": 3, "usual": 4},
    2: {"a": 4, "b": 1, "c": 3, "usual": 2},
    3: {"a": 9, "b": 3, "c": 1, "usual": 9},
    20: {"a": 1, "b": 1, "c": 1, "usual": 2},
}


@pytest.fixture
def files(tmp_path):
    def write(**fields):
        (tmp_path / "model.json").write_text(json.dumps(MODEL | fields))
        rows = [(size, "x", *pair) for size, times in TIMES.items() for pair in times.items()]
        return "model.json", write_log(tmp_path / "log.txt", rows)

    return write


def test_every_column_against_sums_done_by_hand(figures, files):
    assert figures("evaluate", *files(), "--ranking=2") == pytest.approx(
        {
            "regret_geomean": (1 * 4 * 9 * 2) ** 0.25 - 1,
            "regret_p99": 4 + 0.97 * (9 - 4) - 1,
            "regret_worst": 8,
            "correct": 1,
            "wrong": 2,
            "unsure": 1,
            "total": 4,
            "out_of_range": 0,
            "failed_picks": 0,
            "wrong_max_speedup": 9,
            "wrong_gmean_speedup": 6,
            "max_speedup_over_default": 4,
            "gmean_speedup_over_default": (4 * 0.5 * 1 * 1) ** 0.25,
            "max_slowdown_default": 2,
            "non_default_predictions": 3,
            "default_better": 1,
            "top_k": 2,
            "top_k_regret_geomean": (1 * 1 * 3 * 2) ** 0.25 - 1,
            "top_k_regret_p99": 2 + 0.97 * (3 - 2) - 1,
            "top_k_regret_worst": 2,
            "top_k_correct": 2,
            "top_k_wrong": 1,
            "top_k_unsure": 1,
            "wrong_max_speedup_k": 3,
            "wrong_gmean_speedup_k": 3,
            "default_regret_geomean": (4 * 2 * 9 * 2) ** 0.25 - 1,
            "default_regret_p99": 4 + 0.97 * (9 - 4) - 1,
            "default_regret_worst": 8,
        }
    )


def test_an_unsure_answer_costs_what_the_fallback_does(figures, files):
    model, log = files(threshold=0.7)
    unsure = figures("evaluate", model, log)
    fallback = figures("evaluate", "fallback", log, "--default-choice=usual")
    assert unsure["unsure"] == 4
    assert unsure["regret_geomean"] == fallback["default_regret_geomean"]


def test_only_some_inputs_and_latency(figures, files):
    scores = figures("evaluate", *files(), "--only=size=2", "--only=size=1,kind=x", "--latency")
    assert (scores["total"], scores["regret_worst"]) == (2, 3)
    assert scores["microseconds_per_decision"] > 0


def test_another_device_is_scored_with_a_note(ah, model, tmp_path):
    other = write_log(tmp_path / "other.txt", sort_rows(), device_capa=[8, 0])
    assert "the log's device_capa is [8, 0]" in ah("evaluate", model, other).err


def test_a_model_saved_on_windows(figures, files, tmp_path):
    model, log = files()
    expected = figures("evaluate", model, log)
    (tmp_path / model).write_text(json.dumps(MODEL, indent=1), "utf-8-sig", newline="\r\n")
    assert figures("evaluate", model, log) == expected


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"format_version": 2}, "model.json: not a usable model: its format version is 2"),
        ({"name": "mm"}, "is a log of sort, but the model decides mm"),
        ({"columns": [{"feature": "colour"}]}, "the numerical feature 'colour'"),
        ({"trees": [[3, 1, {}, {}]]}, "a split uses column 3"),
        ({"trees": []}, "it has no tree"),
    ],
)
def test_bad_models(refusal, files, fields, message):
    assert message in refusal("evaluate", *files(**fields))


def test_a_model_past_the_limit(refusal, run, files, tmp_path):
    model, log = files()
    with (tmp_path / model).open("r+b") as sparse:
        sparse.truncate((64 << 20) + 1)
    assert "limit of 64 MiB" in refusal("evaluate", model, log)
    done = run("ah-opt", f"--ah-mm=heuristics={tmp_path}", input="", status=1)
    assert "model.json: larger than the limit of 64 MiB" in done.stderr


def test_bad_arguments(refusal, files):
    model, log = files()
    assert "missing.json: No such file" in refusal("evaluate", "missing.json", log)
    assert "not a usable model" in refusal("evaluate", log, model)
    assert "no input matches" in refusal("evaluate", model, log, "--only=size=4")
    assert "'z' is not in the log" in refusal("evaluate", model, log, "--default-choice=z")
    assert "give --default-choice" in refusal("evaluate", "fallback", log)
