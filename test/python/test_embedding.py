"""The examples, built against a fresh installation that was moved, and the plugin."""

import os
import random
import re
import shutil
import subprocess

import pytest

MLIR_OPT = "/usr/lib/llvm-22/bin/mlir-opt"


def call(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, check=False, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done


@pytest.fixture(scope="module")
def installed(prefix, tmp_path_factory):
    if not (prefix / "cmake_install.cmake").exists():
        pytest.skip("needs the build tree")
    folder = tmp_path_factory.mktemp("installed")
    call("cmake", "--install", prefix, "--prefix", folder / "first")
    (folder / "first/share/autoheuristic/heuristics").mkdir(exist_ok=True)
    yield (folder / "first").rename(folder / "moved")
    shutil.rmtree(folder)


@pytest.fixture(scope="module")
def examples(installed):
    build = installed.parent / "examples"
    source = installed / "share/autoheuristic/examples"
    call("cmake", "-S", source, "-B", build, "-G", "Ninja", f"-DCMAKE_PREFIX_PATH={installed}")
    call("cmake", "--build", build, "--parallel", "2")
    return build


def function(name, arguments, result, op):
    signature = ", ".join(f"%a{i}: {type_}" for i, type_ in enumerate([*arguments, result]))
    names = ", ".join(f"%a{i}" for i in range(len(arguments)))
    operands = f"ins({names} : {', '.join(arguments)}) outs(%a{len(arguments)} : {result})"
    body = f"%r = {op.format(operands)}\nreturn %r : {result}"
    return f"func.func @{name}({signature}) -> {result} {{\n{body}\n}}\n"


def matmuls(path, sizes):
    functions = []
    for index, (m, k, n) in enumerate(sizes):
        a, b, y = (f"tensor<{r}x{c}xf16>" for r, c in [(m, k), (k, n), (m, n)])
        functions.append(function(f"f{index}", [a, b], y, "linalg.matmul {} -> " + y))
    path.write_text("".join(functions))
    return path


def test_the_pipeline_in_a_host(examples, run, root, tmp_path):
    source = root / "kernels/int8-small.mlir"
    call(examples / "compile-to-ptx", source, tmp_path / "host")
    run("ah-opt", source, f"--ah-pipeline=allow-extern=false ptx-dir={tmp_path}/ours")
    host, ours = (
        {p.name: p.read_text() for p in (tmp_path / d).iterdir()} for d in ("host", "ours")
    )
    assert host and host == ours


def test_the_c_api(examples, root):
    source = (root / "kernels/pad-2047.mlir").read_text()
    listed = call(examples / "list-decisions", input=source).stdout
    assert re.fullmatch(r"pad_mm = (orig|pad) \((learned|fallback)\)\n", listed)


@pytest.mark.parametrize("passes", ["ah-mixed-mm,ah-pad-mm", "ah-pipeline{allow-extern=false}"])
def test_the_plugin_does_what_ah_opt_does(installed, run, root, passes):
    plugin = installed / "lib/libAHPlugin.so"
    flags = [root / "kernels/int8-small.mlir", f"--pass-pipeline=builtin.module({passes})"]
    stock = call(
        MLIR_OPT, f"--load-dialect-plugin={plugin}", f"--load-pass-plugin={plugin}", *flags
    )
    assert "linalg.matmul" not in stock.stdout and stock.stdout == run("ah-opt", *flags).stdout


def test_a_host_learns_its_own_decision(examples, run, tmp_path):
    source, variants, log = tmp_path / "in.mlir", tmp_path / "variants.mlir", tmp_path / "log.txt"
    shapes = [(rows, columns) for rows in range(32, 513, 96) for columns in (64, 200, 512)]
    source.write_text(
        "".join(
            function(
                f"f{r}_{c}",
                [f"tensor<{r}x{c}xf32>"],
                f"tensor<{c}x{r}xf32>",
                "linalg.transpose {} permutation = [1, 0]",
            )
            for r, c in shapes
        )
    )
    models = tmp_path / "models"
    models.mkdir()
    host = [examples / "own-decision", source, models]
    collecting = call(*host, env=os.environ | {"AH_COLLECT": "transpose_tile"})
    assert collecting.stderr.count("(fallback)") == len(shapes)
    variants.write_text(collecting.stdout)
    run("ah-runner", "collect", "transpose_tile", variants, "--target=cpu", "-o", log)
    assert ",inf" not in log.read_text()
    run("ah", "train", log, "-o", models / "transpose_tile.json")
    assert "(learned)" in call(*host).stderr


def test_a_host_learns_padding_from_its_own_times(examples, run, tmp_path):
    draw = random.Random(0)
    sizes = [[8 * int(2 ** draw.uniform(1, 8)) - 1] * 3 for _ in range(200)]
    log, models = tmp_path / "log.txt", tmp_path / "models"
    call(examples / "own-timing", matmuls(tmp_path / "many.mlir", sizes), log)
    run("ah", "train", log, "-o", models / "pad_mm.json")
    # On the example's machine, padding a cube pays from a side of about 133.
    source = matmuls(tmp_path / "two.mlir", [(47, 47, 47), (511, 511, 511)])
    decided = run("ah-opt", source, f"--ah-pad-mm=heuristics={models}").stdout
    assert re.findall(r"pad_mm = (\w+), learned", decided) == ["orig", "pad"]
