"""ah-runner compile: for the CPU with real results, and for a GPU with its launches traced."""

import ctypes
import os
import re
import subprocess

import numpy as np
import pytest

from narrow_values import packed

LINEAR = """
func.func @NAME(%x: tensor<MxKxf16>, %w: tensor<NxKxWEIGHT>, %c: tensor<MxNxf32>)
    -> tensor<MxNxf32> {
  %y = linalg.contract indexing_maps = [affine_map<(m, n, k) -> (m, k)>,
      affine_map<(m, n, k) -> (n, k)>, affine_map<(m, n, k) -> (m, n)>] ATTRIBUTES
      ins(%x, %w : tensor<MxKxf16>, tensor<NxKxWEIGHT>)
      outs(%c : tensor<MxNxf32>) -> tensor<MxNxf32>
  return %y : tensor<MxNxf32>
}
"""

CALLER = """
#include "model.h"
#include <stdio.h>
int main(void) {
  _Alignas(16) static char memory[4][1 << 16];
  const char *error = model_main(NULL, memory[0], 3, memory[1], memory[2], 3, memory[3], 3);
  puts(error ? error : "done");
}
"""


def linear(m, k, n, weight="i8", name="main", force=None):
    words = {"NAME": name, "M": m, "K": k, "N": n, "WEIGHT": weight}
    words["ATTRIBUTES"] = f'{{ah.force = "{force}"}}' if force else ""
    return re.sub("|".join(words), lambda word: str(words[word[0]]), LINEAR)


@pytest.fixture
def compile_(run, tmp_path):
    def compile_to(output, source, *flags, **options):
        (tmp_path / "in.mlir").write_text(source)
        arguments = (tmp_path / "in.mlir", "-o", tmp_path / output, *flags)
        return run("ah-runner", "compile", *arguments, **options)

    return compile_to


def call(function, *arguments):
    function.restype = ctypes.c_char_p
    words = (a.ctypes.data if isinstance(a, np.ndarray) else a for a in arguments)
    return function(None, *map(ctypes.c_int64, words))


def test_a_problem_stands_in_for_a_file(run, tmp_path):
    flags = ("-o", tmp_path / "libmodel.so", "--target=cpu")
    assert "one file or one --problem" in run("ah-runner", "compile", *flags, status=1).stderr
    run("ah-runner", "compile", "--problem=m=2,k=3,n=4,lhs=f32", *flags)
    a, b = (np.arange(r * c, dtype=np.float32).reshape(r, c) for r, c in [(2, 3), (3, 4)])
    result = np.empty((2, 4), np.float32)
    assert call(ctypes.CDLL(tmp_path / "libmodel.so").model_main, a, b, result) is None
    assert np.array_equal(result, a @ b)


def test_the_cpu_rounds_f64_to_bf16_once(compile_, tmp_path):
    source = """
    func.func @main(%x: tensor<6xf64>) -> tensor<6xbf16> {
      %y = arith.truncf %x : tensor<6xf64> to tensor<6xbf16>
      return %y : tensor<6xbf16>
    }"""
    compile_("libmodel.so", source, "--target=cpu")
    tie, hair = 2.0**-8, 2.0**-40
    x = np.array([1 + tie + hair, 1 + tie, -1 - 3 * tie + hair, 1 + 3 * tie, 1e300, 1e-300])
    bits = np.empty(6, np.uint16)
    assert call(ctypes.CDLL(tmp_path / "libmodel.so").model_main, x, bits) is None
    assert bits.tolist() == [0x3F81, 0x3F80, 0xBF81, 0x3F82, 0x7F80, 0]


def test_a_library_for_the_cpu_takes_any_number_of_rows(compile_, tmp_path):
    compile_("libmodel.so", linear("?", 24, 9), "--target=cpu")
    main = ctypes.CDLL(tmp_path / "libmodel.so").model_main
    draw = np.random.default_rng(0).integers
    w = draw(-128, 128, (9, 24), "i1")
    for m in (0, 1, 13):
        x, c = draw(-4, 4, (m, 24)).astype("f2"), draw(-4, 4, (m, 9)).astype("f4")
        y = np.full_like(c, np.nan)
        assert call(main, x, m, w, c, m, y, m) is None
        np.testing.assert_array_equal(y, x.astype("f4") @ w.T + c)
    assert call(main, x.ctypes.data + 2, 1, w, c, 1, y, 1) == b"arg0 is not aligned to 16 bytes"
    assert call(main, x, 1, 0, c, 1, y, 1) == b"arg1 is null"
    assert call(main, x, -1, w, c, 1, y, 1) == b"arg0 has a negative size"


def test_a_caller_packs_i4_two_to_a_byte(compile_, tmp_path):
    compile_("libmodel.so", linear("?", 25, 9, weight="i4"), "--target=cpu")
    draw = np.random.default_rng(0).integers
    x, w = draw(-4, 4, (3, 25)).astype("f2"), draw(-8, 8, (9, 25))
    c, y, bytes_ = np.zeros((3, 9), "f4"), np.zeros((3, 9), "f4"), packed(w)
    assert call(ctypes.CDLL(tmp_path / "libmodel.so").model_main, x, 3, bytes_, c, 3, y, 3) is None
    np.testing.assert_array_equal(y, x.astype("f4") @ w.T)


def test_an_error_without_a_place(compile_):
    errors = compile_("model.o", linear(1, 8, 8), "--heuristics=missing", status=1).stderr
    assert errors.startswith("error: missing: ")


def test_a_c_program_needs_only_the_header_and_the_runtime(compile_, prefix, fake_gpu, tmp_path):
    compile_("model.o", linear("?", 64, 32))
    (tmp_path / "main.c").write_text(CALLER)
    lib = prefix / "lib"
    command = ["cc", "-Werror", "main.c", "model.o", f"-L{lib}", "-lAHRuntime", f"-Wl,-rpath,{lib}"]
    subprocess.run(command, cwd=tmp_path, check=True)

    def output(env):
        return subprocess.check_output([tmp_path / "a.out"], env=os.environ | env, text=True)

    assert output(fake_gpu) == "done\n"
    assert re.match("no CUDA driver|no usable GPU", output({"CUDA_VISIBLE_DEVICES": ""}))
    assert (lib / "libAHRuntime.so").stat().st_size < 1 << 20


@pytest.mark.parametrize(("k", "n", "weight"), [(4096, 4096, "i8"), (771, 1001, "f16")])
def test_a_dynamic_m_launches_what_a_static_one_does(compile_, root, tmp_path, capfd, k, n, weight):
    def traced(name, source):
        remarks = compile_(f"{name}.o", source).stdout
        runtime = root / "test/support/tracing_runtime.c"
        command = ["cc", "-shared", "-fPIC", "-Wl,-Bsymbolic", f"-I{root}/include", runtime]
        subprocess.run([*command, f"{name}.o", "-o", f"{name}.so"], cwd=tmp_path, check=True)
        return ctypes.CDLL(tmp_path / f"{name}.so"), remarks

    def trace(function, *arguments):
        call(function, *arguments)
        return capfd.readouterr().out

    dynamic, remark = traced("dynamic", linear("?", k, n, weight))
    ranges = {int(limit): name for limit, name in re.findall(r"up to (\d+): (\w+)", remark)}
    ranges[4096] = re.search(r" = (\w+) ", remark)[1]
    assert len(ranges) > 2
    edges = {
        min(limit + step, 4096) for limit in list(ranges)[:: len(ranges) // 2] for step in (0, 1)
    }
    sizes = sorted(edges | {1, 7, 100, 1023, 4096})
    kernels = {m: ranges[min(limit for limit in ranges if limit >= m)] for m in sizes}
    static, _ = traced(
        "static", "".join(linear(m, k, n, weight, f"m{m}", kernels[m]) for m in sizes)
    )

    x, w, c, y = (index << 40 for index in range(1, 5))
    for m in sizes:
        expected = trace(static[f"static_m{m}"], x, w, c, y)
        assert "launch" in expected
        assert trace(dynamic.dynamic_main, x, m, w, c, m, y, m) == expected

    slab = trace(static.static_m4096, x, w, c, y)
    rest = trace(static.static_m7, x + 4096 * k * 2, w, c + 4096 * n * 4, y + 4096 * n * 4)
    assert trace(dynamic.dynamic_main, x, 4103, w, c, 4103, y, 4103) == slab + rest
    assert trace(dynamic.dynamic_main, x, 0, w, c, 0, y, 0) == ""
    assert trace(dynamic.dynamic_main, x, 9, w, c, 9, y, 8).startswith("a result does not have")
    assert trace(dynamic.dynamic_main, x, 9, w, c, 8, y, 9).startswith("the operands of a product")


@pytest.mark.parametrize(
    ("output", "source", "message"),
    [
        ("model.a", linear(1, 8, 8), "-o must name an object file (.o) or a shared library (.so)"),
        ("no/model.o", linear(1, 8, 8), "no/model.h"),
        ("model.o", "", "there is no public function"),
        ("model.o", "func.func @f(%a: vector<2xf32>) { return }", "C cannot pass argument 0"),
        ("model.o", "func.func @f(%a: f32) -> f32 { return %a : f32 }", "must be a tensor"),
        ("model.o", "func.func @a.b() { return } func.func @a_b() { return }", "called model_a_b"),
        ("mine.o", linear(1, 8, 8), "mine.h' exists and was not written by this command"),
    ],
)
def test_bad_input_gets_one_error(compile_, tmp_path, output, source, message):
    (tmp_path / "mine.h").write_text("int mine;")
    errors = compile_(output, source, status=1).stderr
    assert message in errors and len(errors.splitlines()) == 1
    assert (tmp_path / "mine.h").read_text() == "int mine;"
