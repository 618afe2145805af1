"""Hands out shards until each has run or has been lost too often."""

import abc
import time
from collections import Counter, deque
from collections.abc import Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from typing import Any, ClassVar

from .. import Error
from ..files import note

EMPTY_SHARD = f"--shard={2**32}/{2**32 + 1}"


class Workers(abc.ABC):
    """Places that each run one shard at a time, all into one log."""

    shards_each: ClassVar[int]
    count: int

    @abc.abstractmethod
    def start(self, worker: int, command: Sequence[str], label: str) -> Future[Any]: ...

    @abc.abstractmethod
    def finish(self, started: Future[Any]) -> str | None:
        """Waits until the shard's rows are in the log. Returns why it failed, if it did."""


def run_shards(
    workers: Workers, command: Sequence[str], shards: int, retries: int, seconds: float | None
) -> None:
    # No retry would mend a bad option, a missing GPU or another device's log.
    if failure := workers.finish(workers.start(0, [*command, EMPTY_SHARD], "check")):
        raise Error(failure)

    begun = time.monotonic()
    waiting, idle = deque(range(shards)), deque(range(workers.count))
    running: dict[Future[Any], tuple[int, int]] = {}
    losses: Counter[int] = Counter()
    while waiting or running:
        while waiting and idle:
            shard = waiting.popleft()
            flags = [f"--shard={shard}/{shards}"]
            if seconds:
                if (left := seconds - (time.monotonic() - begun)) <= 0:
                    continue
                flags.append(f"--max-seconds={left}")
            worker = idle.popleft()
            started = workers.start(worker, [*command, *flags], f"shard {shard}/{shards}")
            running[started] = shard, worker
        for ended in wait(running, return_when=FIRST_COMPLETED).done:
            shard, worker = running.pop(ended)
            idle.append(worker)
            if not (failure := workers.finish(ended)):
                note(f"shard {shard}/{shards} is done")
                continue
            losses[shard] += 1
            again = losses[shard] <= retries
            note(f"shard {shard}/{shards} is lost{', and will be retried' * again}: {failure}")
            if again:
                waiting.append(shard)
    if lost := sum(count > retries for count in losses.values()):
        raise Error(f"{lost} of {shards} shards did not finish; the same command goes on from here")
