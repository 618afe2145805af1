"""Keeps PyTorch in a process of its own, since a CUDA fault spoils every later call there."""

import importlib
import multiprocessing
import os
import tempfile
from concurrent.futures import ProcessPoolExecutor, wait
from pathlib import Path
from types import ModuleType

from sweep import Problem


def load_peers(scratch: Path) -> ModuleType:
    # Processes share compiled kernels, but never what they found by timing them.
    os.environ.setdefault("TRITON_CACHE_DIR", str(scratch / "triton"))
    os.environ["TORCHINDUCTOR_CACHE_DIR"] = str(scratch / str(os.getpid()))
    os.environ.setdefault("TORCHINDUCTOR_COMPILE_THREADS", "1")
    return importlib.import_module("peers")


def import_only(scratch: Path) -> None:
    load_peers(scratch)


def compile_only(scratch: Path, name: str, problem: Problem, threads: int) -> None:
    os.environ["TORCHINDUCTOR_COMPILE_THREADS"] = str(threads)
    peers = load_peers(scratch)
    peers.checked_call(peers.PEERS[name], problem)


def measure(scratch: Path, name: str, problem: Problem) -> float:
    return float(load_peers(scratch).microseconds(name, problem))


def pool(processes: int) -> ProcessPoolExecutor:
    return ProcessPoolExecutor(processes, multiprocessing.get_context("spawn"))


class PeerProcess:
    def __init__(self) -> None:
        self.folder = tempfile.TemporaryDirectory(prefix="ah-bench-", ignore_cleanup_errors=True)
        self.scratch = Path(self.folder.name)
        self.worker = pool(1)

    def start(self) -> None:
        """Imports PyTorch in the background, which does not touch the GPU."""
        self.worker.submit(import_only, self.scratch)

    def precompile(self, name: str, problems: list[Problem]) -> None:
        """Fills Triton's cache from many processes.

        Autotuning is repeated later, with the GPU to itself, and so is any failure.
        """
        cores = len(os.sched_getaffinity(0))
        processes = min(cores, len(problems))
        with pool(processes) as compilers:
            threads = cores // processes
            wait([compilers.submit(compile_only, self.scratch, name, p, threads) for p in problems])

    def microseconds(self, name: str, problem: Problem) -> float:
        try:
            return self.worker.submit(measure, self.scratch, name, problem).result()
        except Exception:
            self.worker.shutdown()
            self.worker = pool(1)
            raise

    def close(self) -> None:
        self.worker.shutdown()
        self.folder.cleanup()
