"""A model's trees in words, and as a Graphviz graph."""

import itertools

from .model import Model, Node, column_name


def question(spec: dict[str, str], threshold: float) -> str:
    """What holds on a split's left side."""
    category = spec.get("equals", spec.get("choice"))
    if category is not None and 0 <= threshold < 1:
        return f"{column_name(spec)} is not {category}"
    return f"{column_name(spec)} <= {threshold:.8g}"


def leaf_lines(leaf: Node) -> list[str]:
    if not isinstance(leaf, dict):
        return [f"{leaf:.4g}"]
    lines = [f"{name} ({confidence:.3f})" for name, confidence in leaf["choices"][:3]]
    return ["unsafe", *lines] if leaf.get("unsafe") else lines


def _label(lines: list[str]) -> str:
    escapes = str.maketrans({"\\": "\\\\", '"': '\\"', "&": "&amp;", "\n": " ", "\r": " "})
    return '"' + "\\n".join(line.translate(escapes) for line in lines) + '"'


def to_dot(model: Model) -> str:
    """The first tree, which in a boosted model is the one that matters most."""
    lines = ["digraph model {", "  node [shape=box];"]
    numbers = itertools.count()

    def add(node: Node) -> int:
        number = next(numbers)
        if not isinstance(node, list):
            lines.append(f"  n{number} [label={_label(leaf_lines(node))}, style=rounded];")
            return number
        text = question(model.document["columns"][node[0]], node[1])
        lines.append(f"  n{number} [label={_label([text])}];")
        for child, answer in zip(node[2:], ("yes", "no"), strict=True):
            lines.append(f"  n{number} -> n{add(child)} [label={answer}];")
        return number

    add(model.document["trees"][0])
    return "\n".join([*lines, "}\n"])
