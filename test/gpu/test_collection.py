"""Collect mode on a real GPU."""

import json


def timings_of(log):
    rows = [line.split(",") for line in log.read_text().splitlines()[2:]]
    return {row[-2]: float(row[-1]) * 1e3 for row in rows}


def test_pad_mm_logs_four_lines_at_the_default_path(run, root, tmp_path):
    flags = ("--backend=cublas", "--verify")
    run(
        "ah-runner", "run", root / "kernels/pad-2047.mlir", *flags, env={"AH_COLLECT": "foo,pad_mm"}
    )
    (log,) = (tmp_path / "cache/autoheuristic").glob("NVIDIA_*/pad_mm.txt")
    assert len(log.read_text().splitlines()) == 4
    assert list(timings_of(log)) == ["orig", "pad"] and max(timings_of(log).values()) < float("inf")


def test_mixed_mm_logs_every_candidate(run, root, tmp_path):
    source, log = root / "kernels/int8-small.mlir", tmp_path / "log.txt"
    run("ah-runner", "collect", "mixed_mm", source, "-o", log)
    swept = run("ah-runner", "sweep", source, "--json").stdout.splitlines()
    timings = timings_of(log)
    assert list(timings) == [json.loads(line)["choice"] for line in swept]
    assert max(timings.values()) < float("inf")
