"""Small functions of every kind that the lowerings take, each with its result in NumPy."""

import re
from dataclasses import dataclass

import numpy as np

CASES = {}


@dataclass
class Case:
    source: str
    arguments: list
    expect: object
    launches: int | None
    rtol: float


def case(name, arguments, results, body, expect, launches=1, rtol=0.0, kind="tensor"):
    """Types are written as `3x?5xf32`, where `?5` is a dynamic size that is 5 in the test.

    In `body` the arguments are %a, %b..., of types A, B..., and R is the first result's type. %e is
    an empty R if that is static. The last line defines %r.
    """
    spell = lambda type: f"{kind}<{re.sub(r'[?][0-9]+', '?', type)}>"  # noqa: E731
    names = dict(zip("ABCD", map(spell, arguments), strict=False))
    signature = ", ".join(f"%{name.lower()}: {type}" for name, type in names.items())
    returned = ", ".join(map(spell, results))
    if results:
        names["R"] = spell(results[0])
        body = body if "?" in results[0] else "%e = tensor.empty() : R\n" + body
    if "return" not in body:
        body += "\nreturn %r : R" if results else "\nreturn"
    body = re.sub(r"\b[ABCDR]\b", lambda match: names[match[0]], body)
    source = f"func.func @{name}({signature}) -> ({returned}) {{\n{body}\n}}\n"
    CASES[name] = Case(source, arguments, expect, launches, rtol)


def generic(loops, maps, inputs, body, out="%e : R"):
    """`loops` names the loops, with capitals for reductions; `maps` are separated by `|`."""
    dims = ", ".join(loops.lower())
    spelled = ", ".join(f"affine_map<({dims}) -> ({map})>" for map in maps.split("|"))
    kinds = ", ".join('"reduction"' if loop.isupper() else '"parallel"' for loop in loops)
    return (
        f"%r = linalg.generic {{indexing_maps = [{spelled}], iterator_types = [{kinds}]}} "
        f"ins({inputs}) outs({out}) {{ {body} }} -> R"
    )


def filled(value, type):
    return (
        f"%v = arith.constant {value} : {type}\n"
        f"%f = linalg.fill ins(%v : {type}) outs(%e : R) -> R\n"
    )


def add_elementwise_cases():
    for index, shape in enumerate(
        ["", "1x", "64x128x", "37x197x", "?37x?197x", "?0x?3x", "?9x512x"]
    ):
        case(
            f"cast{index}",
            [f"{shape}i8"],
            [f"{shape}f16"],
            "%r = arith.sitofp %a : A to R",
            lambda a: a.astype("f2"),
            launches=0 if "?0" in shape else 1,
        )
    case("unrolled", ["1100x1001xf64"], ["1100x1001xf64"], "%r = arith.negf %a : A", np.negative)
    for columns in [197, 256, 20]:
        body = "^bb0(%x: f16, %y: f16, %z: f32, %o: f32): %s = arith.addf %x, %y : f16 "
        body += "%w = arith.extf %s : f16 to f32 %p = arith.mulf %w, %z : f32 linalg.yield %p : f32"
        case(
            f"broadcast{columns}",
            [f"133x{columns}xf16", f"{columns}xf16", "133xf32"],
            [f"133x{columns}xf32"],
            generic("ij", "i, j|j|i|i, j", "%a, %b, %c : A, B, C", body),
            lambda a, b, c: (a + b) * c[:, None],
        )
    for index, source in enumerate(["67x61", "?67x?61"]):
        case(
            f"pad{index}",
            [f"{source}xf16"],
            ["?70x?72xf16" if "?" in source else "70x72xf16"],
            "%v = arith.constant 2.0 : f16 %r = tensor.pad %a low[1, 3] high[2, 8] "
            "{ ^bb0(%i: index, %j: index): tensor.yield %v : f16 } : A to R",
            lambda a: np.pad(a, [(1, 2), (3, 8)], constant_values=2),
        )
    for column in [0, 3, 4, 8]:
        case(
            f"slice{column}",
            ["70x96xf16"],
            ["64x80xf16"],
            f"%r = tensor.extract_slice %a[2, {column}] [64, 80] [1, 1] : A to R",
            lambda a, column=column: a[2:66, column : column + 80],
        )
    for index, (shape, order) in enumerate(
        [
            ("3x70x130", [0, 2, 1]),
            ("20x5x33", [2, 1, 0]),
            ("7x9x64", [1, 0, 2]),
            ("2x3x5", [2, 0, 1]),
            ("2x72x136", [0, 2, 1]),
            ("24x20", [1, 0]),
        ]
    ):
        sizes = shape.split("x")
        for type in ["f16", "f64"]:
            case(
                f"transpose{index}{type}",
                [f"{shape}x{type}"],
                ["x".join([*(sizes[dim] for dim in order), type])],
                f"%r = linalg.transpose ins(%a : A) outs(%e : R) permutation = {order}",
                lambda a, order=order: a.transpose(order),
            )
    body = "^bb0(%x: f32, %y: f32, %o: f32): %s = arith.subf %x, %y : f32 linalg.yield %s : f32"
    case(
        "transposed_difference",
        ["?70x?9xf32", "?9x?70xf32"],
        ["?9x?70xf32"],
        generic("ij", "j, i|i, j|i, j", "%a, %b : A, B", body, out="%b : B"),
        lambda a, b: a.T - b,
    )
    case(
        "concat",
        ["3x5xf32", "3x8xf32"],
        ["3x13xf32"],
        "%r = tensor.concat dim(1) %a, %b : (A, B) -> R",
        lambda a, b: np.hstack([a, b]),
        launches=2,
    )


def add_reduction_cases():
    shapes = ["9x197", "5x768", "3x9001", "2x16384", "300x64", "41x3", "7x1032", "9000x4"]
    for index, shape in enumerate(shapes):
        for axis in [0, 1]:
            type = ["f32", "f64", "i32"][(index + axis) % 3]
            zero, add = ("1", "addi") if type == "i32" else ("1.0", "addf")
            case(
                f"sum{index}_{axis}",
                [f"{shape}x{type}"],
                [f"{shape.split('x')[1 - axis]}x{type}"],
                filled(zero, type)
                + f"%r = linalg.reduce {{arith.{add}}} ins(%a : A) outs(%f : R) "
                + f"dimensions = [{axis}]",
                lambda a, axis=axis: a.sum(axis, dtype=a.dtype) + 1,
            )
    case(
        "maximum",
        ["31x40x8xf16"],
        ["f16"],
        filled("0xFC00", "f16")
        + "%r = linalg.reduce {arith.maximumf} ins(%a : A) outs(%f : R) dimensions = [0, 1, 2]",
        np.max,
    )
    for index, shape in enumerate(["?5x?777", "?5x?0"]):
        case(
            f"sum_onto_argument{index}",
            [f"{shape}xf32", "?5xf32"],
            ["?5xf32"],
            "%r = linalg.reduce {arith.addf} ins(%a : A) outs(%b : B) dimensions = [1]",
            lambda a, b: a.sum(1) + b,
            launches=2,
        )
    body = "^bb0(%x: f32, %o: f32): %s = arith.subf %x, %o : f32 linalg.yield %s : f32"
    case(
        "ordered",
        ["3x101xf32"],
        ["3xf32"],
        filled("0.0", "f32") + generic("iJ", "i, j|i", "%a : A", body, out="%f : R"),
        lambda a: a[:, ::2].sum(1) - a[:, 1::2].sum(1),
    )
    body = "^bb0(%x: f32, %y: f32, %o: f32): %p = arith.mulf %x, %y : f32 "
    body += "%s = arith.addf %p, %o : f32 linalg.yield %s : f32"
    case(
        "overlapping_writes",
        ["9xf32", "4xf32"],
        ["12xf32"],
        filled("0.0", "f32") + generic("iJ", "i|j|i + j", "%a, %b : A, B", body, out="%f : R"),
        np.convolve,
        launches=2,
    )
    case(
        "matmul",
        ["130x37xf32", "37x70xf32"],
        ["130x70xf32"],
        filled("0.0", "f32") + "%r = linalg.matmul ins(%a, %b : A, B) outs(%f : R) -> R",
        np.matmul,
    )
    for axis in [0, 1]:
        case(
            f"softmax{axis}",
            ["6x197xf32"],
            ["6x197xf32"],
            f"%r = linalg.softmax dimension({axis}) ins(%a : A) outs(%e : R) -> R",
            lambda a, axis=axis: np.exp(a) / np.exp(a).sum(axis, keepdims=True),
            launches=1 if axis else 3,
            rtol=2e-6,
        )


def add_row_chain_cases():
    def row_sums(name, rows, input="%a : A", map="i, j"):
        kept = f"tensor<{rows}x1xf32>"
        size = "%m" if rows == "?" else ""
        return (
            f"%{name}e = tensor.empty({size}) : {kept} %{name}v = arith.constant 1.0 : f32\n"
            f"%{name}f = linalg.fill ins(%{name}v : f32) outs(%{name}e : {kept}) -> {kept}\n"
            + generic("iJ", f"{map}|i, 0", input, add, out=f"%{name}f : {kept}")
            .replace("%r =", f"%{name} =")
            .replace("-> R", f"-> {kept}\n")
        )

    def subtract(rows, map="i, 0", out="%e : R"):
        body = "^bb0(%x: f32, %t: f32, %o: f32): %d = arith.subf %x, %t : f32 linalg.yield %d : f32"
        return generic("ij", f"i, j|{map}|i, j", f"%a, %u : A, tensor<{rows}x1xf32>", body, out)

    add = "^bb0(%x: f32, %o: f32): %s = arith.addf %x, %o : f32 linalg.yield %s : f32"
    centre = lambda a: a - a.sum(1, keepdims=True) - 1  # noqa: E731
    for rows, columns in [(9, 197), (1, 768), (301, 6), (3, 4100), (2, 16384), (2, 16385)]:
        shape = f"{rows}x{columns}xf32"
        body = row_sums("u", rows) + subtract(rows)
        case(f"centre{columns}", [shape], [shape], body, centre, launches=1 + (columns > 16384))
    case(
        "centre_dynamic",
        ["?37x40xf32"],
        ["?37x40xf32"],
        "%c0 = arith.constant 0 : index %m = tensor.dim %a, %c0 : A %e = tensor.empty(%m) : R\n"
        + row_sums("u", "?")
        + subtract("?"),
        centre,
    )
    case(
        "two_sums",
        ["7x50xf32", "7x50xf32"],
        ["7x1xf32", "7x1xf32"],
        row_sums("u", 7) + row_sums("w", 7, "%b : B") + "return %u, %w : R, R",
        lambda a, b: (a.sum(1, keepdims=True) + 1, b.sum(1, keepdims=True) + 1),
    )
    for name, map, pick in [("column", "j, 0", np.transpose), ("first", "0, 0", lambda u: u[0])]:
        case(
            f"sums_of_other_rows_{name}",
            ["40x40xf32"],
            ["40x40xf32"],
            row_sums("u", 40) + subtract(40, map),
            lambda a, pick=pick: a - pick(a.sum(1, keepdims=True) + 1),
            launches=2,
        )
    body = "^bb0(%x: f32, %o: f32): %n = arith.negf %x : f32 linalg.yield %n : f32"
    row = "memref<40xf32, strided<[1]>>"
    steps = generic("iJ", "j|i", f"%top : {row}", add, out="%b : B")
    steps += generic("ij", "i, j|i, j", "%c : C", body, out="%a : A")
    case(
        "summed_then_overwritten",
        ["40x40xf32", "40xf32", "40x40xf32"],
        [],
        f"%top = memref.subview %a[0, 0] [1, 40] [1, 1] : A to {row}\n"
        "%v = arith.constant 0.0 : f32 linalg.fill ins(%v : f32) outs(%b : B)\n"
        + re.sub("%r =|-> R", "\n", steps),
        lambda a, b, c: (-c, np.full(40, a[0].sum(), "f4"), c),
        launches=2,
        kind="memref",
    )
    case(
        "partly_summed",
        ["5x9xf32"],
        ["5x2xf32"],
        filled("3.0", "f32") + generic("iJ", "i, j|i, 0", "%a : A", add, out="%f : R"),
        lambda a: np.stack([a.sum(1) + 3, np.full(5, 3, "f4")], 1),
        launches=2,
    )


def add_gemm_cases():
    def gemm(kernel, attributes, epilogue, operands="%a, %b : A, B", inputs=""):
        return (
            f"%r = ah.gemm <{kernel}> ins({operands}) {inputs} outs(%e : R) "
            f"attributes {{{attributes}}} {{ {epilogue} }} -> R"
        )

    identity = "^bb0(%s: f32): ah.yield %s : f32"
    narrow = "^bb0(%s: f32): %n = arith.truncf %s : f32 to f16 ah.yield %n : f16"
    biased = "^bb0(%s: f32, %x: f32): %n = arith.addf %s, %x : f32 ah.yield %n : f32"
    bias = {"inputs": "inputs(%c : C)", "epilogue": biased}
    bias_map = "input_maps = [affine_map<(m, n) -> (n)>]"
    case(
        "gemm_narrowed",
        ["3x11x9xf16", "11x13xf16"],
        ["3x9x13xf16"],
        gemm("extern", "lhs_transposed", narrow),
        lambda a, b: a.transpose(0, 2, 1) @ b,
    )
    case(
        "gemm_mixed",
        ["9x11xf16", "13x11xi8", "13xf32"],
        ["9x13xf32"],
        gemm("extern", f"rhs_transposed, rhs_unsigned, {bias_map}", **bias),
        lambda a, b, c: a.astype("f4") @ b.view("u1").T + c,
        launches=3,
    )
    case(
        "gemm_without_k",
        ["9x0xf16", "0x13xf16", "13xf32"],
        ["9x13xf32"],
        gemm("extern", bias_map, **bias),
        lambda a, b, c: np.tile(c, (9, 1)),
    )
    for step in [1, 2]:
        case(
            f"gemm_of_slice{step}",
            ["10x30xf32", "11x13xf32"],
            ["9x13xf32"],
            f"%w = tensor.extract_slice %a[1, 3] [9, 11] [1, {step}] : A to tensor<9x11xf32>\n"
            + gemm("extern", "", identity, operands="%w, %b : tensor<9x11xf32>, B"),
            lambda a, b, step=step: a[1:, 3::step][:, :11] @ b,
            launches=step,
        )
    case(
        "gemm_tiled",
        ["2x9x11xf16", "2x13x11xi8"],
        ["2x9x13xf32"],
        gemm("loops_m4_n8_k4", "rhs_transposed", identity),
        lambda a, b: a.astype("f4") @ b.transpose(0, 2, 1),
        launches=None,
    )


def add_function_cases():
    case(
        "results",
        ["4x6xf32"],
        ["24xf32", "4x6xf32", "4x6xf32"],
        "%n = arith.negf %a : A %r = tensor.collapse_shape %n [[0, 1]] : A into R\n"
        "return %r, %n, %a : R, A, A",
        lambda a: (-a.ravel(), -a, a),
        launches=3,
    )
    case(
        "constants",
        ["3xf32"],
        ["3xf32"],
        "%w = arith.constant dense<[1.0, 2.0, 4.0]> : A %m = arith.mulf %a, %w : A\n"
        "%i = arith.constant 1 : index %v = arith.constant 7.0 : f32\n"
        "%r = tensor.insert %v into %m[%i] : A",
        lambda a: np.array([a[0], 7, 4 * a[2]], "f4"),
        launches=2,
    )
    case(
        "updated_then_broadcast",
        ["5xf32", "5xf32"],
        ["5x7xf32"],
        """%u = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>],
            iterator_types = ["parallel"]} ins(%a : A) outs(%b : B) {
        ^bb0(%x: f32, %y: f32): %s = arith.addf %x, %y : f32 linalg.yield %s : f32 } -> B
        %r = linalg.broadcast ins(%u : B) outs(%e : R) dimensions = [1]""",
        lambda a, b: np.repeat((a + b)[:, None], 7, axis=1),
        launches=None,
    )
    case(
        "loop",
        ["5x5xf32"],
        ["5x5xf32"],
        """%c0 = arith.constant 0 : index %c1 = arith.constant 1 : index
        %c3 = arith.constant 3 : index
        %p:2 = scf.for %i = %c0 to %c3 step %c1 iter_args(%x = %a, %y = %a) -> (A, A) {
          %t = linalg.transpose ins(%x : A) outs(%e : A) permutation = [1, 0]
          %s = arith.addf %t, %y : A
          scf.yield %s, %x : A, A
        }
        %r = arith.subf %p#0, %p#1 : A""",
        lambda a: (((a.T + a).T + a).T + a.T + a) - ((a.T + a).T + a),
        launches=-1,
    )
    case(
        "bfloat",
        ["50xf32"],
        ["50xf32"],
        "%n = arith.truncf %a : A to tensor<50xbf16> %m = arith.mulf %n, %n : tensor<50xbf16>\n"
        "%r = arith.extf %m : tensor<50xbf16> to R",
        np.square,
    )
    case(
        "atomic",
        ["?37x?29xi64", "1xi64"],
        [],
        """%c0 = arith.constant 0 : index %c1 = arith.constant 1 : index
        %c2 = arith.constant 2 : index
        %m = memref.dim %a, %c0 : A %n = memref.dim %a, %c1 : A
        scf.parallel (%i, %j) = (%c1, %c0) to (%m, %n) step (%c1, %c2) {
          %x = memref.load %a[%i, %j] : A
          %old = memref.atomic_rmw addi %x, %b[%c0] : (i64, B) -> i64
        }""",
        lambda a, b: (a, b + a[1:, ::2].sum()),
        kind="memref",
    )


add_elementwise_cases()
add_reduction_cases()
add_row_chain_cases()
add_gemm_cases()
add_function_cases()
