"""Finds the programs under test and keeps every test away from the user's own cache."""

import os
import subprocess

import pytest

from sweep import PREFIX, ROOT


@pytest.fixture(autouse=True)
def isolated_environment(monkeypatch, tmp_path):
    for name in ("AH_COLLECT", "AH_USE", "AH_LOG_PATH"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("AH_CACHE_DIR", str(tmp_path / "cache"))


@pytest.fixture(scope="session")
def root():
    """The folder that holds kernels/."""
    return ROOT


@pytest.fixture(scope="session")
def prefix():
    """The folder that holds bin/, lib/ and share/."""
    return PREFIX.resolve()


@pytest.fixture(scope="session")
def run(prefix):
    """run("ah-opt", *arguments) gives the finished process, with its output as text.

    The test fails unless the exit status is `status`; None accepts any but death by a signal.
    `env` adds to the environment; other keywords go to `subprocess.run`.
    """

    def run_program(program, *arguments, status=0, env=None, **options):
        done = subprocess.run(
            [str(prefix / "bin" / program), *map(str, arguments)],
            capture_output=True,
            text=True,
            env=os.environ | {name: str(value) for name, value in (env or {}).items()},
            check=False,
            **options,
        )
        expected = done.returncode >= 0 if status is None else done.returncode == status
        assert expected, f"{program} exited with {done.returncode}\n{done.stdout}{done.stderr}"
        return done

    return run_program


@pytest.fixture
def fake_gpu(prefix):
    """The environment in which the programs find test/support/FakeDriver.cpp."""
    folder = prefix / "test/fake-driver"
    if not folder.is_dir():
        pytest.skip("needs the build tree")
    return {"LD_LIBRARY_PATH": folder}
