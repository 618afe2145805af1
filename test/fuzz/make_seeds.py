"""usage: make_seeds.py FOLDER. Writes the files from which the fuzzers start."""

import json
import subprocess
import sys
from pathlib import Path

import numpy as np

BIN = Path(__file__).resolve().parents[2] / "build/bin"
KERNELS = [
    "stream_m8_n32_w8_s4",
    "hopper_m128_n128_w8_s4_split2_regB",
    "ampere_m64_n64_k32_w4_s3_split1_copyA",
    "simt_m64_n64_k16_w4_s2_split1",
    "type=triton_BLOCK-M=16_BLOCK-K=128_BLOCK-N=32_numstages=2_numwarps=4",
]

logs, models, arrays = (Path(sys.argv[1], name) for name in ("Log", "Model", "Npy"))
for folder in (logs, models, arrays):
    folder.mkdir(parents=True, exist_ok=True)


def run(program, *arguments):
    subprocess.run([BIN / program, *arguments], check=True, capture_output=True)


for name, rhs in (("pad_mm", "f16"), ("mm", "f16"), ("mixed_mm", "i8")):
    log = logs / f"{name}.txt"
    problems = [f"--problem=m={m},k=64,n=64,rhs={rhs},layout=nt" for m in (3, 9)]
    run(
        "ah-runner",
        "collect",
        name,
        "--target=cpu",
        "--num-reps=1",
        "--resume",
        "-o",
        log,
        *problems,
    )
    for learner in ("boosted", "decision", "regression"):
        run("ah", "train", log, "--learner", learner, "--trees=3", "-o", models / (name + learner))
    metadata, header, row, *_ = log.read_text().splitlines()
    gpu = {"device_name": "", "shared_memory": 232448, "device_capa": [9, 0]}
    start = f"{json.dumps(json.loads(metadata) | gpu)}\n{header}\n"
    for number, choice in enumerate(["pad"] if name == "pad_mm" else KERNELS):
        (logs / f"{name}{number}").write_text(f"{start}{row.rsplit(',', 2)[0]},{choice},0.5\n")

for delimiter in ",;\t":
    kinds = {"numerical_features": ["x"], "categorical_features": ["y"]}
    rows = 'x,y,choice,feedback\r\n1.5,"a""\nb",\'=c,inf\r\n 2 ,TRUE,d,1E-3\r\n'
    text = json.dumps(gpu | {"name": "own"} | kinds) + "\r\n" + rows.replace(",", delimiter)
    (logs / f"own{ord(delimiter)}").write_text(text * 2, "utf-8-sig")

for number, dtype in enumerate(["?", "i1", ">u2", "i8", "f2", ">f4", "f8", "V2"]):
    values = np.arange(6).reshape(2, 3)
    values = values.astype("u2").view(dtype) if dtype == "V2" else values.astype(dtype)
    np.save(arrays / f"{number}.npy", values.T if number % 2 else values)
