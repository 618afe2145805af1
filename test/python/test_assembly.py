"""Every candidate assembles without spills, and without ptxas serialising its `wgmma`."""

import os
import re
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest

PTXAS = shutil.which("ptxas") or shutil.which("/usr/local/cuda/bin/ptxas")
pytestmark = pytest.mark.skipif(not PTXAS, reason="needs ptxas")

# Between them, these offer every family and every way to load and store.
PROBLEMS = {
    "h100": [
        "m=1,k=4096,n=4096,rhs=i8,epilogue=scale,immutable=1",
        *(
            f"m={m},k={k},n={n},lhs={lhs},rhs=i8,epilogue=scale"
            for m in (8, 16)
            for k, n in [(1024, 1024), (4096, 12288), (11008, 4096), (4096, 32000)]
            for lhs in ("f16", "bf16")
        ),
        "m=16,k=4096,n=11008,lhs=bf16,rhs=u8",
        "m=32,k=4096,n=4096,lhs=bf16,rhs=i8,epilogue=bias_gelu",
        "m=9,k=1001,n=2003,lhs=bf16,rhs=i8,epilogue=scale",
        "m=128,k=4096,n=12288,rhs=i8,epilogue=scale,immutable=1",
        "m=512,k=2048,n=4096,lhs=bf16,rhs=i8,layout=nn",
        "m=1,k=4096,n=12288,rhs=u4,layout=nt,group=128,zero=offset,immutable=1",
        "m=32,k=11008,n=4096,lhs=bf16,rhs=u4,layout=nt,group=32,zero=int",
        "m=256,k=4096,n=12288,rhs=u4,layout=nn,group=128,zero=float,epilogue=bias",
        "m=64,k=4096,n=4096,lhs=bf16,rhs=e4m3,layout=nt,epilogue=scale",
        "m=16,k=4096,n=4096,layout=nt",
        "m=100,k=4099,n=8190,lhs=bf16,layout=nt",
        "m=1024,k=1024,n=1024,layout=nt",
        "m=4096,k=768,n=3072,lhs=bf16,layout=nt,epilogue=bias_gelu",
        "m=2047,k=2047,n=2047,lhs=bf16",
        "m=4096,k=1023,n=4095,layout=nt,epilogue=init",
        "m=4095,k=2048,n=768,layout=tn,result=f32",
        "m=597,k=8172,n=4480,lhs=bf16,layout=tn",
        "m=7392,k=10224,n=1348,lhs=bf16,layout=tt",
        "m=19,k=4096,n=4096,lhs=f32,layout=nt",
        "m=2048,k=2047,n=2048,lhs=f32,tf32=1",
        "m=1000,k=1000,n=1000,lhs=f32,tf32=1,layout=tn",
        "m=2048,k=2048,n=2048,lhs=f32",
        "m=1000,k=1001,n=1002,lhs=f32,layout=tt,epilogue=bias",
    ],
    "a100": [
        "m=8,k=4096,n=4096,rhs=i8,epilogue=scale",
        "m=2048,k=2048,n=2048,layout=nt,epilogue=bias_gelu",
        "m=1023,k=1023,n=1023,lhs=bf16,layout=tn",
        "m=2048,k=2048,n=2048,lhs=f32,tf32=1",
        "m=2048,k=2048,n=2048,lhs=f32,layout=nt",
    ],
}


def complaints(ptx):
    chip = re.search(r"\.target (\w+)", ptx.read_text())[1]
    command = [PTXAS, "-v", "--gpu-name", chip, ptx, "-o", os.devnull]
    report = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert "spill stores" in report
    return [f"{ptx.stem}: {hit}" for hit in re.findall(r"[1-9]\d* bytes spill|C75\d\d", report)]


@pytest.mark.parametrize("target", PROBLEMS)
def test_no_candidate_spills(run, fake_gpu, tmp_path, target):
    problems = [f"--problem={spec}" for spec in PROBLEMS[target]]
    flags = [f"--target={target}", "--allow-extern=false", "--assembler=driver", "--timeout=600"]
    run("ah-runner", "sweep", *problems, *flags, f"--ptx-dir={tmp_path}", env=fake_gpu)
    kernels = sorted(tmp_path.glob("*.ptx"))
    own = {"h100": "hopper", "a100": "ampere"}[target]
    assert {ptx.name.split("_")[0] for ptx in kernels} >= {"stream", "simt", own}
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        found = [line for lines in pool.map(complaints, kernels) for line in lines]
    assert not found, "\n".join(found)


def test_a_kernel_that_spills_is_noticed(run, fake_gpu, tmp_path):
    flags = ["--pick", "--allow-extern=false", "--assembler=driver", f"--ptx-dir={tmp_path}"]
    run("ah-runner", "sweep", "--problem=m=2048,k=64,n=2048,lhs=f32", *flags, env=fake_gpu)
    (ptx,) = tmp_path.glob("simt*.ptx")
    ptx.write_text(re.sub(r"\.minnctapersm \d+", ".maxnreg 32", ptx.read_text()))
    assert "bytes spill" in complaints(ptx)[0]
