#!/usr/bin/env python3
"""usage: scripts/plot.py > docs/speed.svg

Prints the README's plot, from the tables of docs/performance.md. Needs numpy.
"""

import sys
from pathlib import Path
from xml.etree.ElementTree import Element, indent, tostring

import numpy as np

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "python"))
from autoheuristic.native import Array
from autoheuristic.report.markup import tag
from autoheuristic.report.plot import LEFT, Axis, Plot

PAGE = Path(__file__).resolve().parents[1] / "docs/performance.md"
FORMATS = ["int8", "int4"]
BASELINE = "cuBLAS on f16 weights"
# A row of the tables, with its style and its name in the legend.
CURVES = [
    (BASELINE, "baseline", BASELINE),
    ("Humming", "peer", "Humming"),
    ("ours, weights marked immutable", "ours", "AutoHeuristic"),
]
WIDTH, HEIGHT, LEGEND = 390, 240, 28
# The page's background may be light or dark, and an image cannot tell which.
STYLE = """
svg { font: 12px sans-serif; }
line { stroke: #888; stroke-opacity: .3; }
text { fill: #7a828c; text-anchor: middle; }
text.left { text-anchor: end; }
text.name { text-anchor: start; }
text.title { font-weight: bold; }
polyline { fill: none; stroke-width: 2.5; stroke-linejoin: round; }
.ours { stroke: #3b82e6; }
.peer { stroke: #dd7326; stroke-dasharray: 7 3; }
.baseline { stroke: #7a828c; stroke-dasharray: 2 3; }
"""


def table(weights: str) -> dict[str, Array]:
    """The rows of the table whose first cell starts with `weights`. That row is named m."""
    (text,) = (part for part in PAGE.read_text().split("\n\n") if part.startswith(f"| {weights},"))
    head, _, *rows = (line.strip("| ").split(" | ") for line in text.splitlines())
    cells = {"m": head[1:]} | {row[0]: row[1:] for row in rows}
    return {name: np.array(cells[name], float) for name in ["m", *(row for row, _, _ in CURVES)]}


def panel(weights: str, times: dict[str, Array], top: int) -> Element:
    x = Axis(f"m, with {weights} weights", times["m"].tolist(), logarithmic=True)
    y = Axis("speed-up", range(top + 1), label="{:g}x".format)
    plot = Plot(x, y, WIDTH, HEIGHT)
    for row, style, _ in CURVES:
        plot.curve(times["m"], times[BASELINE] / times[row], style)
    return plot.svg


def figure() -> Element:
    tables = {weights: table(weights) for weights in FORMATS}
    most = max(
        (each[BASELINE] / each[row]).max() for each in tables.values() for row, _, _ in CURVES
    )
    svg = tag("svg", tag("style", STYLE), xmlns="http://www.w3.org/2000/svg")
    svg.attrib |= {"width": str(WIDTH * len(tables)), "height": str(HEIGHT + LEGEND)}
    svg.set("viewBox", "0 0 {width} {height}".format_map(svg.attrib))
    for i, (_, style, name) in enumerate(reversed(CURVES)):
        left = LEFT + 150 * i
        svg.append(tag("polyline", points=f"{left},10 {left + 27},10", class_=style))
        svg.append(tag("text", name, x=left + 34, y=14, class_="name"))
    for i, (weights, times) in enumerate(tables.items()):
        parts = panel(weights, times, int(np.ceil(most)))
        svg.append(tag("g", *parts, transform=f"translate({WIDTH * i} {LEGEND})"))
    indent(svg)
    return svg


if __name__ == "__main__":
    print(tostring(figure(), encoding="unicode"))
