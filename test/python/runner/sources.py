"""Small functions for ah-runner."""

CPU = ("--target", "cpu")


def matmul(m, k, n, element="f32"):
    a, b, y = (f"tensor<{r}x{c}x{element}>" for r, c in [(m, k), (k, n), (m, n)])
    return f"""
func.func @main(%a: {a}, %b: {b}) -> {y} {{
  %zero = arith.constant dense<0.0> : {y}
  %y = linalg.matmul ins(%a, %b : {a}, {b}) outs(%zero : {y}) -> {y}
  return %y : {y}
}}
"""


def identity(type_):
    return f"func.func @main(%a: {type_}) -> {type_} {{ return %a : {type_} }}"
