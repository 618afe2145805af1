"""Runs the .mlir tests below this folder against the programs in build/bin (or $AH_PREFIX/bin)."""

import os
import shutil
from pathlib import Path

import lit.formats

root = Path(__file__).resolve().parents[2]
prefix = Path(os.environ.get("AH_PREFIX", root / "build")).resolve()
llvm_tools = Path(lit.__file__).resolve().parents[3] / "bin"

config.name = "AutoHeuristic"
config.test_format = lit.formats.ShTest()
config.suffixes = [".mlir", ".test"]
config.excludes = ["Inputs"]
config.test_source_root = str(root / "test/lit")
config.test_exec_root = str(prefix / "test/lit")

config.environment["PATH"] = os.pathsep.join(
    map(str, [prefix / "bin", llvm_tools, *os.get_exec_path()])
)
config.environment["AH_CACHE_DIR"] = str(prefix / "test/cache")

config.substitutions += [
    ("%{kernels}", str(root / "kernels")),
    ("%{corpus}", str(root / "test/corpus")),
    ("%{heuristics}", str(root / "heuristics")),
]

if shutil.which("ptxas"):
    config.available_features.add("ptxas")
config.available_features.add("gpu" if Path("/dev/nvidiactl").exists() else "no-gpu")
