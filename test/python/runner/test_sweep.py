"""ah-runner sweep: on the CPU, and on a fake driver for the host side of the GPU path."""

import json
import resource
import signal

import pytest

PICK = ("--pick", "--allow-extern=false", "--assembler=driver")
SMALL = "m=8,k=256,n=256,rhs=i8"


@pytest.fixture
def sweep(run):
    def lines_of(problems, *flags, **options):
        specs = [f"--problem={spec}" for spec in problems]
        done = run("ah-runner", "sweep", "--json", *specs, *flags, **options)
        return [json.loads(line) for line in done.stdout.splitlines()]

    return lines_of


def test_every_candidate_is_checked_and_one_is_the_pick(sweep):
    lines = sweep(["m=5,k=67,n=33,rhs=u8"], "--target=cpu", "--verify", "--bench")
    assert lines[0]["choice"] == "extern_fallback_mixed_mm" and len(lines) > 2
    assert all(line["verified"] and line["microseconds"] > 0 for line in lines)
    assert [line["source"] for line in lines if line["picked"]] == ["fallback"]


def test_every_kind_of_problem(sweep, tmp_path):
    problems = [
        "m=3,k=40,n=9,layout=tn,epilogue=init",
        "m=3,k=40,n=9,lhs=bf16,rhs=i8,layout=nn,immutable=1,epilogue=scale",
        "batch=2,m=3,k=40,n=9,result=f32,layout=tt,epilogue=bias_gelu",
        "m=3,k=40,n=9,lhs=f32,tf32=1,epilogue=bias,prepad_lhs=1,prepad_rhs=1",
        "batch=2,m=3,k=40,n=9,rhs=i8,layout=tt,lhs_gap=2,rhs_gap=5",
        "m=3,k=40,n=9,lhs_gap=1,rhs_gap=8,gap_first=1",
        "m=3,k=0,n=9",
        "m=0,k=4,n=9",
    ]
    listing = tmp_path / "problems.txt"
    listing.write_text("\ufeff# from a spreadsheet\r\n\r\n" + "\r\n".join(problems))
    lines = sweep([], "--problems", listing, "--target=cpu", "--verify", "--pick")
    assert [(line["spec"], line["verified"]) for line in lines] == [(p, True) for p in problems]


def test_only_and_also(sweep):
    flags = ("--only=^extern", "--also=loops_m2_n4_k8,stream_m8_n32_w8_s4")
    lines = sweep(["m=4,k=16,n=8"], "--target=cpu", *flags)
    assert [line["choice"] for line in lines] == ["extern_mm", "loops_m2_n4_k8"]


def test_the_cublas_back_end_chooses_between_orig_and_pad(sweep):
    lines = sweep(["m=15,k=17,n=19"], "--target=cpu", "--backend=cublas", "--verify")
    assert [(line["choice"], line["verified"]) for line in lines] == [("orig", True), ("pad", True)]


def test_a_bad_file_fails_and_the_sweep_goes_on(sweep, tmp_path):
    (tmp_path / "bad.mlir").write_text("nonsense")
    bad, good = sweep(["m=2,k=2,n=2"], tmp_path / "bad.mlir", "--target=cpu", "--pick", status=1)
    assert "bad.mlir:1:1: error" in bad["error"] and good["ok"]


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--problem=m=1,k=2"], "n is missing"),
        (["--problem=m=1,k=2,n=-3"], "n must be a whole number"),
        (["--problem=m=1,k=2,n=3,lhs=i8"], "lhs must be one of f16, bf16, f32"),
        (["--problem=m=1,k=2,n=3,layout=xx"], "layout must be one of nn, nt, tn, tt"),
        (["--problem=m=1,k=2,n=3,colour=red"], "'colour' is not a key"),
        (["--problem=m=1,k=2,n=3,rhs=f32"], "rhs must be the type of lhs"),
        (["--problem=m=1,k=64,n=3,group=32"], "need an rhs of 8 bits or fewer"),
        (["--problem=m=1,k=96,n=3,rhs=u4,group=64"], "multiple of 32 that divides k"),
        (["--problem=m=1,k=2,n=3,rhs=e4m3,zero=int"], "needs an rhs of integers"),
        (["--problem=m=1,k=3,n=2,rhs=u4,packed=low"], "rows of even length"),
        (["--problem=m=1,k=2,n=3", "--only=("], "bad --only"),
        (["--problem=m=1,k=2,n=3", "--also=fastest"], "not the name of a kernel"),
        (["--problem=m=1,k=2,n=3", "--only=nothing"], "nothing was run"),
        ([], "nothing to sweep"),
    ],
)
def test_bad_input(run, flags, message):
    assert message in run("ah-runner", "sweep", "--target=cpu", *flags, status=1).stderr


def test_a_graph_is_timed_per_call(sweep, fake_gpu):
    (line,) = sweep([SMALL], *PICK, "--verify", "--bench", env=fake_gpu)
    assert line["microseconds"] == pytest.approx(2)


@pytest.mark.parametrize(("variable", "word"), [("FAULT", "faulted"), ("HANG", "hung")])
def test_a_lost_process_names_its_kernel_and_the_sweep_goes_on(sweep, fake_gpu, variable, word):
    choice = sweep([SMALL], *PICK, env=fake_gpu)[0]["choice"]
    broken = fake_gpu | {f"FAKE_CUDA_{variable}": choice.split("_")[0]}
    problems = [SMALL, "m=64,k=64,n=64,lhs=f32", SMALL, SMALL]
    lines = sweep(problems, *PICK, "--timeout=1", env=broken, status=1)
    assert [line["spec"] for line in lines] == problems
    assert lines[0]["choice"] == choice
    errors = [line["error"] and line["error"].split(":")[0] for line in lines]
    assert errors == [word, None, word, "not run"]


def test_a_slice_is_offered_only_the_kernels_that_can_read_it(sweep, fake_gpu):
    sliced = "m=64,k=64,n=64,lhs_gap=3,gap_first=1"
    flags = ["--only=^$", "--also=hopper_m64_n64_w4_s4,hopper_m64_n64_w4_s4_copyA"]
    lines = sweep([sliced], *flags, "--assembler=driver", env=fake_gpu)
    assert [line["choice"] for line in lines] == ["hopper_m64_n64_w4_s4_copyA"]


def test_a_damaged_kernel_in_the_cache_is_rebuilt(sweep, fake_gpu, tmp_path):
    def entries():
        sweep([SMALL], *PICK, env=fake_gpu)
        return {path: path.read_bytes() for path in (tmp_path / "cache/kernels").iterdir()}

    whole = entries()
    assert whole
    for path, contents in whole.items():
        path.write_bytes(contents[:-9])
    assert entries() == whole


def test_a_full_disk_leaves_no_part_of_a_kernel_in_the_cache(sweep, fake_gpu, tmp_path):
    def fill_disk():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))

    (line,) = sweep([SMALL], *PICK, env=fake_gpu, preexec_fn=fill_disk)
    assert line["ok"] and not any((tmp_path / "cache/kernels").iterdir())
