"""ah train and ah retrain."""

import json
import resource
import shutil
import zlib

import numpy as np
import pytest
from toy_logs import sort_rows, write_log

from autoheuristic.data import Dataset
from autoheuristic.model import split_node
from autoheuristic.settings import Settings
from autoheuristic.splits import fold_of, split_inputs

PYTORCH = ("--recipe=pytorch", "--max-depth=5", "--min-leaf=1")
LEARNERS = {
    "boosted": ["--trees=30"],
    "cost tree": ["--learner=decision"],
    "classifier": [*PYTORCH, "--learner=decision"],
    "regression": [*PYTORCH, "--learner=regression", "--min-repetitions=1"],
}


@pytest.mark.parametrize("flags", LEARNERS.values(), ids=LEARNERS)
def test_every_learner_finds_the_rule(ah, figures, log, tmp_path, flags):
    ah("train", log, *flags)
    unseen = write_log(tmp_path / "unseen.txt", sort_rows([2.5, 30.5, 50.5, 99.5]))
    scores = figures("evaluate", "sort.json", unseen)
    assert (scores["correct"], scores["total"], scores["regret_geomean"]) == (8, 8, 0)


def test_the_launcher_prints_the_table_of_results(run, log, tmp_path):
    flags = ("--learner=decision", "--default-choice=merge", "--heuristic-name=my/sort")
    table = run("ah", "train", log, *flags, cwd=tmp_path).stdout
    rows = {line.split()[0]: line.split()[1:] for line in table.splitlines() if line}
    assert rows["total"] == ["140", "30", "30"] and rows["max_speedup_over_default"][0] == "2"
    assert json.loads((tmp_path / "my_sort.json").read_text())["name"] == "sort"


def test_a_leaf_is_labelled_by_cost_and_not_by_wins(figures, tmp_path):
    # No one split sets apart the inputs on which the usual winner is very slow.
    rows = [(i, "x", "risky", 50 if i % 5 == 0 else 1) for i in range(100)]
    log = write_log(tmp_path / "log.txt", rows + [(i, "x", "steady", 1.01) for i in range(100)])
    tree = ("--learner=decision", "--max-depth=1")
    by_cost = figures("train", log, *tree)["sets"]["train"]
    by_wins = figures("train", log, *tree, "--recipe=pytorch", "--wrong-share=1")["sets"]["train"]
    assert by_cost["regret_worst"] == pytest.approx(0.01) and by_wins["regret_worst"] > 40


def test_an_unsafe_leaf_does_not_answer(figures, tmp_path):
    rows = [(i, "x", "risky", 2 if i % 5 == 0 else 0.5) for i in range(100)]
    log = write_log(tmp_path / "log.txt", rows + [(i, "x", "usual", 1) for i in range(100)])
    flags = ("--recipe=pytorch", "--min-leaf=50", "--wrong-share=1", "--default-choice=usual")
    assert figures("train", log, *flags)["unsure"] == 0
    cautious = figures("train", log, *flags, "--unsafe-slowdown=1.05")
    assert cautious["unsure"] == cautious["total"] and cautious["max_slowdown_default"] == 1


@pytest.mark.parametrize("recipe", ["regret", "pytorch"])
def test_a_ranking_holds_the_choices_that_take_turns(figures, tmp_path, recipe):
    rows = [(i, "x", c, 1 if c == "ab"[i % 2] else 2) for i in range(100) for c in "abcd"]
    log = write_log(tmp_path / "log.txt", rows)
    flags = ("--learner=decision", f"--recipe={recipe}", "--wrong-share=1", "--max-depth=2")
    scores = figures("train", log, *flags, "--ranking=2")
    assert scores["top_k"] == 2 and scores["top_k_regret_worst"] == 0 < scores["regret_geomean"]


def test_a_model_is_unsure_outside_its_range(figures, model, tmp_path):
    rows = [*sort_rows([150, 201]), (5, "float", "merge", 2), (5, "float", "radix", 1)]
    scores = figures("evaluate", model, write_log(tmp_path / "far.txt", rows))
    assert (scores["correct"], scores["out_of_range"], scores["unsure"]) == (2, 3, 3)


def test_excluded_inputs_do_not_reach_the_model(figures, tmp_path):
    odd = [(500, "int", "merge", 1), (500, "int", "radix", 3)]
    log = write_log(tmp_path / "log.txt", [*sort_rows(), *odd])
    flags = ("--trees=30", "--exclude", "size=500,kind=int", "--exclude", "size=7")
    assert figures("train", log, *flags)["sets"]["excluded"]["total"] == 3
    document = json.loads((tmp_path / "sort.json").read_text())
    assert document["provenance"]["inputs"] == 198 and document["range"][0]["max"] == 100


def test_other_logs_are_scored_or_only_trained_on(figures, log, tmp_path):
    large = write_log(tmp_path / "large.txt", sort_rows(range(1000, 1005)))
    flags = ("--learner=decision", "--data", "large", large)
    assert figures("train", log, *flags)["sets"]["large"]["out_of_range"] == 10
    sets = figures("train", log, *flags, "--train-data", large)["sets"]
    assert (sets["large"]["correct"], sets["test"]["total"]) == (10, 30)


def test_noisy_timings_and_later_rows_can_be_left_out(ah, figures, tmp_path):
    log = write_log(tmp_path / "log.txt", [*sort_rows(repetitions=2), (1, "int", "merge", 9)])
    tree = ("train", log, "--learner=decision")
    assert "left out 1 of 600 timings" in ah(*tree, "--max-noise=0.05").err
    sets = figures(*tree, "--nrows=120")["sets"]
    assert sum(each["total"] for each in sets.values()) == 20


def test_a_shape_stays_on_one_side_of_every_split(ah, tmp_path):
    rows = [(m, 64, 32, t, c, 1) for m in range(1, 41) for t in "xyz" for c in "ab"]
    data = Dataset([write_log(tmp_path / "log.txt", rows, name="mm", numerical=("m", "k", "n"))])
    inputs, sizes = data.usable(), data.features[0].values
    parts = [set(sizes[part]) for part in vars(split_inputs(data, inputs, Settings())).values()]
    assert [len(part) for part in parts] == [28, 6, 6] and len(set.union(*parts)) == 40
    assert list(fold_of(data, inputs, 5)) == [zlib.crc32(b"%d,64,32" % m) % 5 for m in sizes]


def test_folds_cannot_see_their_own_answers(figures, tmp_path):
    times = np.random.default_rng(0).permuted(np.tile([1, 2], (200, 1)), axis=1)
    rows = [(i, "x", c, t) for i, pair in enumerate(times) for c, t in zip("ab", pair, strict=True)]
    flags = ("--learner=decision", "--max-leaves=200", "--max-depth=64", "--min-leaf=1")
    log = write_log(tmp_path / "log.txt", rows)
    scores = figures("train", log, *flags, "--folds=5")
    assert scores["total"] == sum(fold["total"] for fold in scores["folds"]) == 200
    assert not (tmp_path / "sort.json").exists()
    assert figures("train", log, *flags)["sets"]["train"]["regret_geomean"] < 0.1
    assert scores["regret_geomean"] > 0.25


def test_a_model_scores_a_kernel_that_it_never_saw(figures, ah, tmp_path):
    def log_of(name, tiles):
        kernel = "type=triton_BLOCK-M={}_BLOCK-K=32_BLOCK-N=32_numstages=2_numwarps=4".format
        half = "torch.float16"
        rows = [(m, 64, 64, half, half, kernel(t), 1 + 1 / t) for m in range(9, 60) for t in tiles]
        features = {"numerical": ("m", "k", "n"), "categorical": ("mat1_dtype", "mat2_dtype")}
        return write_log(tmp_path / name, rows, name="mm", **features)

    ah("train", log_of("seen.txt", [1, 4, 16, 64]), "--trees=30")
    scores = figures("evaluate", "mm.json", log_of("unseen.txt", [2, 128]))
    assert scores["correct"] == scores["total"]


def test_a_short_threshold_sends_every_float_the_same_way():
    for threshold in np.random.default_rng(0).lognormal(0, 12, 2000):
        short = np.float32(split_node(0, threshold, 1, 2)[1])
        near = np.float32(threshold)
        for value in (np.nextafter(near, np.float32(0)), near, np.nextafter(near, 2 * near)):
            assert (value > short) == (float(value) > threshold)


def test_retraining_after_a_move_gives_the_same_file(ah, log, tmp_path):
    ah("merge", "old/log.txt.xz", log)
    flags = ("--trees=20", "--exclude=size=7", "--also-device=Twin", "--ranking=2")
    ah("train", "old/log.txt.xz", *flags, "-o", "old/model.json")
    model = shutil.move(tmp_path / "old", tmp_path / "new") / "model.json"
    trained = model.read_text()
    model.write_text(json.dumps(json.loads(trained) | {"trees": []}))
    ah("retrain", model)
    assert model.read_text() == trained


def test_a_full_disk_leaves_the_old_model(run, model):
    def limit_file_size():
        resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))

    before = model.read_bytes()
    done = run("ah", "retrain", model, status=1, preexec_fn=limit_file_size)
    assert "model.json: cannot write" in done.stderr and model.read_bytes() == before


def test_names_stay_text_in_the_dot_file(ah, tmp_path):
    name = 'a"]; evil [label="\\N\n&lt;'
    rows = [(i, "x", c, 1 + ((c == name) == (i < 20))) for i in range(40) for c in (name, "b")]
    ah("train", write_log(tmp_path / "log.txt", rows), "--learner=decision", "--save-dot")
    dot = (tmp_path / "best_model.dot").read_text()
    assert 'label="size <= 19.5"' in dot and r'label="a\"]; evil [label=\"\\N &amp;lt; (1' in dot


@pytest.mark.parametrize("flags", LEARNERS.values(), ids=LEARNERS)
def test_one_input_and_failed_choices_are_enough(ah, figures, tmp_path, flags):
    rows = [(1, "x", "a", "inf"), (1, "x", "b", 2), (1, "x", "c", 1), (2, "x", "a", "inf")]
    log = write_log(tmp_path / "log.txt", rows)
    assert "left out 1 of 2 inputs" in ah("train", log, *flags).err
    assert figures("evaluate", "sort.json", log)["failed_picks"] == 0


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["missing.txt"], "missing.txt: cannot open"),
        (["."], "not a regular file"),
        (["-o", "log.txt"], "log.txt is an input"),
        (["-o", "."], "not a regular file"),
        (["-o", "log.txt/model.json"], "log.txt"),
        (["-o", "same", "--save-dot", "same"], "same"),
        (["--default-choice=bogo"], "'bogo' is not in the log"),
        (["--exclude=colour=red"], "the features are size, kind"),
        (["--exclude=size=big"], "size is a number"),
        (["--exclude=kind=int", "--exclude=kind=text"], "no input is left"),
        (["--test-share=0.5", "--val-share=0.5"], "nothing to train on"),
        (["--unsafe-slowdown=1.1"], "give --default-choice"),
        (["--recipe=pytorch", "--learner=boosted"], "no recipe"),
        (["--min-repetitions=3"], "no input has two choices"),
        (["--nrows=3", "--folds=2"], "too few shapes"),
        (["--data", "test", "log.txt"], "'test' is taken"),
    ],
)
def test_bad_arguments(refusal, log, tmp_path, flags, message):
    assert message in refusal("train", log.name, *flags)
    assert list(tmp_path.iterdir()) == [log]


@pytest.mark.parametrize("flag", ["--ranking=0", "--folds=1", "--val-share=nan", "--learner=x"])
def test_values_out_of_bounds(ah, log, flag):
    assert flag.split("=")[0] in ah("train", log, flag, status=2).err.splitlines()[-1]


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([], "the log has no rows"),
        ([(1, "x", "a", 1), (1, "x", "b", 0)], "'b' has 0 at size=1, kind=x"),
        ([(1, "x", "a", 1), (1, "x", "b", 1e308)], "'b' has 1e+308"),
        ([(1e300, "x", "a", 1), (1e300, "x", "b", 2)], "'size' is past the limit"),
        ([(1, "x", "a", 1), (1, "x", "b", "fast")], "log.txt:4: the feedback 'fast'"),
        ([(1, "x", "a", 1), (2, "x", "b", 1)], "no input has two choices"),
        ([(1, i, c, 1) for i in range(2000) for c in "ab"], "over 1024 categories"),
        ([(i, "x", f"{c}{i}", 1) for i in range(20000) for c in "ab"], "past the limit"),
        ([(i * j, "x", i, 1) for i in range(1, 30000) for j in (0, 1)], "past the limit"),
    ],
)
def test_bad_logs(refusal, tmp_path, rows, message):
    assert message in refusal("train", write_log(tmp_path / "log.txt", rows))


@pytest.mark.parametrize("text", ["", "[]", "{}", '{"provenance": {"logs": 3}}', "[" * 2000])
def test_only_a_trained_model_can_be_retrained(refusal, tmp_path, text):
    (tmp_path / "model.json").write_text(text)
    assert "does not record how it was trained" in refusal("retrain", "model.json")


def test_retraining_checks_the_recorded_settings(refusal, model):
    model.write_text(model.read_text().replace('"trees":300', '"trees":"many"'))
    assert "model.json: it records a bad setting: argument --trees" in refusal("retrain", model)
