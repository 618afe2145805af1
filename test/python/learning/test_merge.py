"""ah merge."""

import lzma
import resource

import pytest
from toy_logs import sort_rows, write_log


@pytest.fixture
def shards(tmp_path):
    halves = {"first.txt": range(1, 51), "second.txt": range(51, 101)}
    return [write_log(tmp_path / name, sort_rows(sizes)) for name, sizes in halves.items()]


def test_rows_are_joined_in_order_and_may_be_compressed(ah, log, shards, tmp_path):
    ah("merge", "all.txt.xz", *shards)
    assert lzma.decompress((tmp_path / "all.txt.xz").read_bytes()) == log.read_bytes()
    ah("merge", "all.txt", "all.txt.xz")
    assert (tmp_path / "all.txt").read_bytes() == log.read_bytes()


def test_shards_that_went_through_cat_and_windows(ah, log, shards, tmp_path):
    with (tmp_path / "saved.txt").open("w", encoding="utf-8-sig", newline="\r\n") as stream:
        stream.writelines(shard.read_text() for shard in shards)
    ah("merge", "clean.txt", "saved.txt")
    assert (tmp_path / "clean.txt").read_bytes() == log.read_bytes()


def test_a_torn_row_is_named(ah, log):
    log.write_text(log.read_text() + "101,int,merge,0.1")
    assert "log.txt:603: the last line has no line end" in ah("merge", "out.txt", log).err


@pytest.mark.parametrize(
    ("difference", "message"),
    [
        ({"name": "search"}, "its decision is 'search', not 'sort'"),
        ({"device_capa": [8, 0]}, "capability 8.0"),
        ({"device_name": "Twin"}, "its device is Twin"),
        ({"backend": "other"}, "its back end is 'other'"),
        ({"generator_version": 2}, "its generator version is 2"),
        ({"numerical": ("length",)}, "its feature 1 is 'length', not 'size'"),
        ({"numerical": (), "categorical": ("size", "kind")}, "'size' is categorical"),
    ],
)
def test_logs_that_do_not_belong_together(refusal, log, tmp_path, difference, message):
    other = write_log(tmp_path / "other.txt", sort_rows(), **difference)
    error = refusal("merge", "out.txt", log, other)
    assert "other.txt:1" in error and message in error and not (tmp_path / "out.txt").exists()


def test_forgetting_the_output_costs_no_log(ah, refusal, log, shards):
    first, second = shards
    before = first.read_bytes()
    assert "--force" in refusal("merge", first, second)
    assert first.read_bytes() == before
    ah("merge", first, first, second)
    assert first.read_bytes() == log.read_bytes()
    ah("merge", first, second, "--force")
    assert first.read_bytes() == second.read_bytes()


def test_damaged_archives(refusal, log, tmp_path):
    (tmp_path / "cut.xz").write_bytes(lzma.compress(log.read_bytes())[:-30])
    (tmp_path / "hidden.txt").write_bytes(lzma.compress(log.read_bytes()))
    assert "cut.xz: damaged xz file" in refusal("merge", "out.txt", "cut.xz")
    assert "unpack it first" in refusal("merge", "out.txt", "hidden.txt")


def test_a_full_disk_leaves_the_old_file(run, shards, tmp_path):
    first, before = shards[0], shards[0].read_bytes()

    def limit_file_size():
        resource.setrlimit(resource.RLIMIT_FSIZE, (len(before), len(before)))

    done = run("ah", "merge", first, *shards, status=1, preexec_fn=limit_file_size)
    assert "first.txt: cannot write" in done.stderr and first.read_bytes() == before
    assert sorted(tmp_path.iterdir()) == shards


def test_limits(refusal, tmp_path):
    wide = write_log(tmp_path / "wide.txt", [], numerical=[f"f{i}" for i in range(1024)])
    assert "limit of 1024 features" in refusal("merge", "out.txt", wide)
    with (tmp_path / "sparse.txt").open("wb") as sparse:
        sparse.truncate((2 << 30) + 1)
    assert "limit of 2048 MiB" in refusal("merge", "out.txt", "sparse.txt")
