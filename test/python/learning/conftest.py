import json

import pytest
from toy_logs import sort_rows, write_log

from autoheuristic.cli import main


@pytest.fixture
def ah(capsys, monkeypatch, prefix, tmp_path):
    """Runs `ah` in this process, which spares each test the import of scikit-learn."""
    monkeypatch.setenv("AH_PREFIX", str(prefix))
    monkeypatch.chdir(tmp_path)

    def output_of(*arguments, status=0):
        try:
            returned = main([str(argument) for argument in arguments])
        except SystemExit as stop:
            returned = stop.code
        output = capsys.readouterr()
        assert returned == status, output.err
        return output

    return output_of


@pytest.fixture
def figures(ah):
    return lambda *arguments: json.loads(ah(*arguments, "--json").out)


@pytest.fixture
def refusal(ah):
    """The one error of a command that must fail."""

    def error_of(*arguments):
        lines = ah(*arguments, status=1).err.splitlines()
        assert [line for line in lines if line.startswith("ah: error: ")] == lines[-1:]
        return lines[-1]

    return error_of


@pytest.fixture
def log(tmp_path):
    return write_log(tmp_path / "log.txt", sort_rows())


@pytest.fixture
def model(ah, log, tmp_path):
    ah("train", log, "--learner=decision", "--default-choice=merge", "-o", "model.json")
    return tmp_path / "model.json"
