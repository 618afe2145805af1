"""usage: make_seeds.py FOLDER. Writes the files from which the fuzzers start."""

import json
import subprocess
import sys
from pathlib import Path

import numpy as np

BIN = Path(__file__).resolve().parents[2] / "build/bin"
TYPES = {
    "pad_mm": ["lhs=f16"],
    "mm": ["lhs=f16", "lhs=f32"],
    "mixed_mm": ["rhs=u4,group=32,zero=int", "rhs=i8", "rhs=e4m3,zero=added,scale_type=f32"],
}
KERNELS = [
    "stream_m8_n32_w8_s4",
    "hopper_m128_n128_w8_s4_split2_regB",
    "hopper_m128_n128_w8_s4_streamk1_cluster2_abreast_copyA_copyB_overlap",
    "ampere_m64_n64_w4_s4_copyA_copyB",
    "simt_m64_n64_w4_s3",
    "type=triton_BLOCK-M=16_BLOCK-K=128_BLOCK-N=32_numstages=2_numwarps=4",
]

logs, models, arrays = (Path(sys.argv[1], name) for name in ("Log", "Model", "Npy"))
for folder in (logs, models, arrays):
    folder.mkdir(parents=True, exist_ok=True)


def run(program, *arguments):
    subprocess.run([BIN / program, *arguments], check=True, capture_output=True)


for name, types in TYPES.items():
    log = logs / f"{name}.txt"
    problems = [f"--problem=m={m},k=64,n=64,layout=nt,{each}" for m in (3, 9) for each in types]
    flags = ["--target=cpu", "--num-reps=1", "--resume", "-o", log]
    run("ah-runner", "collect", name, *flags, *problems)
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

for number, dtype in enumerate(["?", "i1", ">u2", "i8", "f2", ">f4", "f8", "V1", "V2"]):
    values = np.arange(6).reshape(2, 3)
    values = values.astype("u2").view(dtype) if dtype == "V2" else values.astype(dtype)
    np.save(arrays / f"{number}.npy", values.T if number % 2 else values)
