"""Skips this folder without a GPU, and runs it for the GPU's own target and for `a100`."""

import ctypes
import fcntl
import functools

import pytest


@functools.cache
def why_no_gpu():
    try:
        status = ctypes.CDLL("libcuda.so.1").cuInit(0)
    except OSError:
        return "needs a GPU, and there is no NVIDIA driver"
    return status and f"needs a GPU, and the driver finds none (error {status})"


@pytest.fixture(autouse=True)
def needs_gpu():
    if reason := why_no_gpu():
        pytest.skip(reason)


@pytest.fixture(params=[[], ["--target", "a100"]], ids=["native", "a100"])
def target(request):
    """Flags for ah-runner. PTX for an A100 also runs on every later GPU."""
    return request.param


@pytest.fixture
def much_memory(tmp_path_factory):
    """Tests that need tens of gigabytes take turns, even under pytest-xdist."""
    with (tmp_path_factory.getbasetemp().parent / "much-memory.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield
