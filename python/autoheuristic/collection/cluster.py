"""One task for each GPU of a Ray cluster. Rows come back with the task, so no disk is shared."""

import logging
import socket
from collections.abc import Sequence
from concurrent.futures import Future
from pathlib import Path
from urllib.parse import urlsplit

import ray

from .. import Error, native
from ..files import write_atomically
from . import shard
from .schedule import Workers

Outcome = tuple[str | None, bytes]


class RayWorkers(Workers):
    # A shard's rows are lost with its node, so shards are small.
    shards_each = 5

    def __init__(self, address: str, on_cpu: bool, log: Path) -> None:
        self._path, self._log = log, native.Log()
        self._has_rows = log.exists() and log.stat().st_size > 0
        if self._has_rows:
            self._log.add(log)
            self._log.describe()  # The log will be rewritten without a torn last row.
        try:
            # Ray would try a mistyped address for a quarter of an hour.
            place = urlsplit("//" + address.removeprefix("ray://"))
            if place.port:
                socket.create_connection((place.hostname, place.port), timeout=10).close()
            ray.init(address, logging_level=logging.ERROR)
        except (OSError, RuntimeError, ValueError, ray.exceptions.RayError) as error:
            raise Error(f"cannot join a Ray cluster at {address}: {error}") from error
        resource = "CPU" if on_cpu else "GPU"
        self.count = int(ray.cluster_resources().get(resource, 0))
        if not self.count:
            raise Error(f"the Ray cluster at {address} has no {resource}")
        ray.cloudpickle.register_pickle_by_value(shard)
        self._task = ray.remote(num_gpus=0 if on_cpu else 1, max_retries=0)(shard.run_apart)

    def start(self, worker: int, command: Sequence[str], label: str) -> Future[Outcome]:
        known = self._log.text() if self._has_rows else b""
        started: Future[Outcome] = self._task.remote(command, label, known).future()
        return started

    def finish(self, started: Future[Outcome]) -> str | None:
        try:
            failure, rows = started.result()
        except ray.exceptions.RayError as error:
            return str(error).splitlines()[0]
        if rows:
            self._log.add_text("a worker's log", rows)
            self._has_rows = True
            write_atomically(self._path, self._log.text())
        return failure
