"""One process for each GPU of this machine. They append to the log side by side."""

import ctypes
from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

from . import shard
from .schedule import Workers


def all_gpus() -> list[int]:
    """With none there is still device 0, so that `ah-runner` says what is missing."""
    count = ctypes.c_int()
    with suppress(OSError):
        driver = ctypes.CDLL("libcuda.so.1")
        driver.cuInit(0)
        driver.cuDeviceGetCount(ctypes.byref(count))
    return list(range(max(count.value, 1)))


class LocalWorkers(Workers):
    shards_each = 1

    def __init__(self, devices: Sequence[int], log: Path) -> None:
        self.count = len(devices)
        self._devices, self._log = devices, log
        self._threads = ThreadPoolExecutor(self.count)

    def start(self, worker: int, command: Sequence[str], label: str) -> Future[str | None]:
        on_device = [*command, f"--device={self._devices[worker]}"]
        return self._threads.submit(shard.run, on_device, label, self._log)

    def finish(self, started: Future[str | None]) -> str | None:
        return started.result()
