"""ah collect on a Ray cluster whose two nodes are on this machine's loopback interface."""

import os
import secrets
import socket
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from toy_logs import SMALL_COLLECTION, rows_by_shape

# The first shard on the second node never ends, and the head's shards wait until it has begun.
RUNNER = """#!/bin/sh
case "$NODE $*" in
second*shard=?/4*) touch {busy}; exec sleep 300 ;;
head*shard=?/4*) until [ -e {busy} ]; do sleep 0.1; done ;;
esac
exec {real} "$@"
"""


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.1)


@pytest.fixture
def cluster(monkeypatch, tmp_path):
    """No node yet, in an environment that keeps Ray to this machine."""
    monkeypatch.setenv("RAY_AUTH_MODE", "token")
    monkeypatch.setenv("RAY_AUTH_TOKEN", secrets.token_hex())
    monkeypatch.setenv("RAY_USAGE_STATS_ENABLED", "0")
    # A head still reports that it sends no statistics, unless it has nowhere to do so.
    monkeypatch.setenv("RAY_USAGE_STATS_REPORT_URL", "file:///dev/null")
    monkeypatch.setenv("RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER", "0")
    # Without this file a head asks the clouds' metadata services where it runs.
    monkeypatch.setenv("HOME", str(tmp_path))
    (tmp_path / "ray_bootstrap_config.yaml").write_text("{}")
    nodes = pytest.importorskip("ray.cluster_utils", reason="needs Ray").Cluster()
    yield nodes
    nodes.shutdown()


def test_a_node_dies_in_the_middle_of_a_shard(cluster, monkeypatch, prefix, run, tmp_path):
    busy, runner, log = tmp_path / "busy", tmp_path / "runner", tmp_path / "pad_mm.txt"
    runner.write_text(RUNNER.format(busy=busy, real=prefix / "bin/ah-runner"))
    runner.chmod(0o755)
    run("ah-runner", "collect", *SMALL_COLLECTION, "--shard=0/3", "-o", log)
    earlier = log.read_text()
    log.write_text(earlier + "1,2")
    nodes = {}
    for name in ("head", "second"):
        monkeypatch.setenv("NODE", name)
        nodes[name] = cluster.add_node(num_cpus=1, num_gpus=0, include_dashboard=False)

    def collect(*flags):
        command = [
            sys.executable,
            "-m",
            "autoheuristic",
            "collect",
            f"--ray={cluster.address}",
            *flags,
        ]
        # The workers do not get this path, and so must do without the package.
        env = os.environ | {"AH_PREFIX": str(prefix), "PYTHONPATH": str(prefix / "lib/python")}
        return subprocess.run(
            command, cwd=tmp_path, env=env, capture_output=True, text=True, timeout=240
        )

    with ThreadPoolExecutor() as threads:
        running = threads.submit(collect, *SMALL_COLLECTION, "--shards=4", f"--runner={runner}")
        wait_until(lambda: running.done() or busy.exists())
        assert not running.done(), running.result().stderr
        cluster.remove_node(nodes["second"], allow_graceful=False)
        done = running.result()

    assert done.returncode == 0 and "is lost, and will be retried" in done.stderr, done.stderr
    assert log.read_text().startswith(earlier) and list(rows_by_shape(log).values()) == [2] * 8
    assert "the last line has no line end" in done.stderr and (tmp_path / "pad_mm.json").exists()
    assert "has no GPU" in collect("mm").stderr


def test_an_address_without_a_cluster(cluster, refusal):
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{silent.getsockname()[1]}"
        assert "cannot join a Ray cluster" in refusal("collect", "mm", "--ray", address)
