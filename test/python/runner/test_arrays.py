"""The arrays that ah-runner run reads, draws and writes."""

import os
import struct

import numpy as np
import pytest
from sources import CPU, identity, matmul


def test_inputs_and_outputs(compute):
    a, b = np.arange(6, dtype=np.float32).reshape(2, 3), np.arange(12.0).reshape(4, 3).T
    np.testing.assert_array_equal(compute(matmul(2, 3, 4), a.astype(">f4"), b), a @ b)


def test_dynamic_sizes_come_from_the_inputs(compute):
    source = """
func.func @main(%a: tensor<?x3xf32>) -> tensor<?x3xf32> {
  %y = arith.addf %a, %a : tensor<?x3xf32>
  return %y : tensor<?x3xf32>
}"""
    a = np.arange(15, dtype=np.float32).reshape(5, 3)
    np.testing.assert_array_equal(compute(source, a, flags=["--verify"]), 2 * a)


def test_memref_arguments_are_outputs(compute):
    source = """
func.func @main(%c: memref<2x2xf32>, %a: memref<2x2xf32>) {
  linalg.matmul ins(%a, %a : memref<2x2xf32>, memref<2x2xf32>) outs(%c : memref<2x2xf32>)
  return
}"""
    a = np.float32([[1, 2], [3, 4]])
    np.testing.assert_array_equal(compute(source, a, a, flags=["--verify"]), a + a @ a)


@pytest.mark.parametrize(
    ("type_", "given", "expected"),
    [
        ("2x3x4xi8", np.asfortranarray(np.arange(-9, 15).reshape(2, 3, 4)), None),
        ("2xi8", np.uint8([255, 1]), [-1, 1]),
        ("2xui8", np.uint8([255, 1]), None),
        ("2xui16", np.int64([65535, 1]), None),
        ("2xbf16", np.float64([1.001, -3]), [1, -3]),
        ("2xbf16", np.uint16([0x3F80, 0xC040]).view("V2"), [1, -3]),
        ("3x3xi4", np.arange(-1, 8).reshape(3, 3), [[15, 0, 1], [2, 3, 4], [5, 6, 7]]),
        ("2xf8E4M3FN", np.uint8([0x38, 0xFE]).view("V1"), [1, -448]),
        ("2xf8E5M2", np.float32([0.75, -np.inf]), None),
        ("2xi1", np.array([True, False]), None),
        ("f16", np.float32(0.5), None),
    ],
)
def test_arrays_as_people_save_them(compute, type_, given, expected):
    result = compute(identity(f"tensor<{type_}>"), given)
    np.testing.assert_array_equal(result, given if expected is None else expected)


def test_random_inputs_cover_their_range_and_follow_the_seed(compute):
    bytes_ = compute(identity("tensor<8192xi8>"))
    assert set(bytes_) == set(range(-128, 128))
    assert set(compute(identity("tensor<999xi4>"))) == set(range(16))
    assert compute(identity("tensor<8192xf8E4M3FN>")).std() == pytest.approx(1, abs=0.05)
    floats = compute(identity("tensor<8192xf32>"))
    assert abs(floats.mean()) < 0.05 and floats.std() == pytest.approx(1, abs=0.05)
    assert (compute(identity("tensor<8192xi8>"), flags=["--seed=1"]) != bytes_).mean() > 0.9


@pytest.mark.parametrize(
    ("type_", "given", "message"),
    [
        ("f16", np.zeros(3, np.float16), "shape is (3,), but its argument is 2xf16"),
        ("f16", np.float64([1, 0.1]), "element [1] of these f64 values would change"),
        ("bf16", np.float64([1, 1e39]), "element [1] of these f64 values would change"),
        ("i8", np.int64([200, -1]), "element [0] of these i64 values would change"),
        ("f16", np.array(["a", "b"]), "not plain integers or floats"),
        ("i4", np.int8([1, 16]), "element [1] of these i8 values would change"),
        ("i4", np.uint8([1, 2]).view("V1"), "bytes of no stated type"),
        ("ui8", np.int8([1, -1]), "element [1] of these i8 values would change"),
        ("f8E5M2", np.float32([1, 1.1]), "element [1] of these f32 values would change"),
        ("f8E4M3FN", np.uint8([1, 2]), "could be values or bit patterns"),
    ],
)
def test_bad_arrays(run, write, type_, given, message):
    source, array = write(identity(f"tensor<2x{type_}>")), write(given, "a.npy")
    done = run("ah-runner", "run", source, *CPU, "--input", array, status=1)
    assert done.stderr.startswith(f"{array}: error: ") and message in done.stderr


def npy(shape="(2,)", version=1, padding=0, data=bytes(4)):
    header = f"{{'descr': '<f2', 'fortran_order': False, 'shape': {shape}}}" + " " * padding
    length = struct.pack("<H" if version == 1 else "<I", len(header))
    return b"\x93NUMPY" + bytes([version, 0]) + length + header.encode() + data


@pytest.mark.parametrize(
    ("contents", "message"),
    [
        (b"1,2\n", "not a .npy file"),
        (b"PK\x03\x04", "zip archive"),
        (npy(version=4), "version 4 of the .npy format is unknown"),
        (npy()[:20], "the header is cut off"),
        (npy(version=2, padding=1 << 16), "the header is cut off or damaged"),
        (npy(shape=f"({2**40}, {2**40})"), "the header's shape is damaged"),
        (npy(data=bytes(3)), "needs 4 bytes of data, but the file has 3"),
        (npy(data=bytes(5)), "needs 4 bytes of data, but the file has 5"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_damaged_files(run, write, tmp_path, contents, message):
    array = tmp_path / "a.npy"
    command = ("ah-runner", "run", write(identity("tensor<2xf16>")), *CPU, "--input", array)
    array.write_bytes(contents)
    assert message in run(*command, status=1).stderr


def test_a_file_past_the_memory_is_refused_unread(run, write, tmp_path):
    huge = tmp_path / "huge"
    with huge.open("wb") as sparse:
        sparse.truncate(os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGESIZE") + 1)
    for arguments in ([huge], [write(identity("tensor<2xf16>")), "--input", huge]):
        assert "larger than half" in run("ah-runner", "run", *arguments, *CPU, status=1).stderr
