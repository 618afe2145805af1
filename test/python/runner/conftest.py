import numpy as np
import pytest
from sources import CPU


@pytest.fixture
def write(tmp_path):
    def write_file(contents, name="main.mlir"):
        path = tmp_path / name
        if isinstance(contents, str):
            path.write_text(contents)
        else:
            np.save(path, contents)
        return path

    return write_file


@pytest.fixture
def compute(run, write, tmp_path):
    def result_of(source, *arrays, flags=()):
        inputs = [f"--input={write(array, f'{i}.npy')}" for i, array in enumerate(arrays)]
        output = tmp_path / "result.npy"
        run("ah-runner", "run", write(source), *CPU, *inputs, "--output", output, *flags)
        return np.load(output)

    return result_of
