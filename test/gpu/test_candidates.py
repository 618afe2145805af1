"""Every candidate against a float64 reference, with NaN around the operands, twice bit for bit."""

import shutil

import pytest

from problem_sets import EMPTY, HUGE, SANITIZED, SETS, SHARED_TILES
from sweep import sweep

GENERATED = "^(stream|hopper|ampere|simt)"
# Ways to load and store that small problems would not offer.
LARGE_TILES = ",".join(
    f"hopper_{name}"
    for name in [
        "m128_n256_w8_s4_cluster2",
        "m128_n128_w8_s4_alt",
        "m128_n208_w8_s4_cluster2_copyA_copyB_overlap",
        "m128_n128_w8_s4_regA_copyB",
        "m128_n128_w8_s4_regB_copyA",
        "m128_n128_w8_s4_cluster2_abreast_regA_copyB",
    ]
)
RARE_KERNELS = ",".join(
    [
        "hopper_m64_n64_w4_s4_streamk1_copyA_copyB",
        "hopper_m192_n64_w12_s4_copyA_copyB",
        "hopper_m8_n64_w4_s4_split2_regB",
        "stream_m16_n48_w2_s3_sharedA_sharedB",
        "simt_m32_n128_w4_s3_split2_copyA_copyB",
    ]
)
SHARING_KERNELS = [
    "hopper_m128_n256_w8_s4_streamk1_cluster2_copyA_copyB_overlap",
    "hopper_m128_n128_w8_s4_streamk1_cluster2_abreast_regA_copyB",
    "hopper_m64_n64_w4_s4_streamk2_copyA_copyB",
]
SHOWN_FAILURES = 12
TIMEOUT_SECONDS = 400


@pytest.fixture(autouse=True)
def shared_kernel_cache(isolated_environment, monkeypatch, tmp_path_factory):
    monkeypatch.setenv("AH_CACHE_DIR", str(tmp_path_factory.getbasetemp() / "kernels"))


def verified(problems, *flags, launcher=()):
    outcomes = sweep(problems, "--verify", *flags, launcher=launcher, timeout=TIMEOUT_SECONDS)
    if failures := [str(outcome) for outcome in outcomes if outcome.error]:
        report = [f"{len(failures)} of {len(outcomes)} failed", *failures[:SHOWN_FAILURES]]
        pytest.fail("\n".join(report), pytrace=False)
    return outcomes


@pytest.mark.parametrize("name", SETS)
def test_every_candidate(name, target):
    outcomes = verified(SETS[name], *target)
    generated = {o.spec for o in outcomes if not o.candidate.startswith("extern")}
    assert [problem.spec for problem in SETS[name] if problem.spec not in generated] == []


def test_shared_tiles():
    """From several blocks on each tile to whole waves ahead of the shared tiles."""
    outcomes = verified(SHARED_TILES, "--only", "streamk", "--also", ",".join(SHARING_KERNELS))
    assert set(SHARING_KERNELS) <= {outcome.candidate for outcome in outcomes}


@pytest.mark.usefixtures("much_memory")
def test_huge_result(target):
    # Two blocks on a multiprocessor, whose stores hold up the other's messages to its cluster.
    crowded = "hopper_m64_n128_w4_s4_cluster2"
    verified(HUGE, "--only", GENERATED, "--also", crowded, *target)


def test_empty_sizes():
    verified(EMPTY, "--pick")


def test_plain_launch():
    verified(SANITIZED, "--no-dependent-launch", "--also", LARGE_TILES)


@pytest.mark.parametrize("tool", ["memcheck", "racecheck"])
def test_sanitizer(tool, target):
    sanitizer = shutil.which("compute-sanitizer")
    if not sanitizer:
        pytest.skip("needs compute-sanitizer")
    launcher = [sanitizer, "--tool", tool, "--error-exitcode", "9", "--print-limit", "3"]
    # Without guards, a stray access leaves its allocation, which memcheck sees.
    flags = ["--no-guards", "--only", GENERATED, "--also", f"{LARGE_TILES},{RARE_KERNELS}"]
    ran = " ".join(o.candidate for o in verified(SANITIZED, *flags, *target, launcher=launcher))
    ways = ["stream_", "sharedB", "simt", *(["ampere"] if target else ["streamk", "w12", "split"])]
    assert [way for way in ways if way not in ran] == []
