"""The sections of the report, in order."""

from collections.abc import Sequence
from importlib import resources
from xml.etree.ElementTree import Element, tostring

import numpy as np

from ..dot import leaf_lines, question
from ..metrics import Figures, baselines, format_figure
from ..model import Model, Node, Predictions
from ..native import Verdict
from . import choice_map
from .markup import table, tag
from .plot import Axis, Plot, legend

WORST_INPUTS = 15
MOST_FEATURES = 15
OPEN_LEVELS = 3

HEADLINES = {
    "regret_geomean": "regret, geomean",
    "regret_p99": "regret, 99th percentile",
    "regret_worst": "regret, worst input",
    "gmean_speedup_over_default": "speedup over the default",
    "unsure": "inputs left to the fallback",
}
CURVES = {"model": "the model", "analytic": "the analytic pick", "default": "the default choice"}


def page(model: Model, predictions: Predictions, figures: Figures, remarks: Sequence[str]) -> bytes:
    identity = predictions.data.identity
    title = " on ".join(filter(None, [identity["name"], identity["device_name"]]))
    style = resources.files(__package__).joinpath("style.css").read_text() + choice_map.style()
    policy = "default-src 'none'; style-src 'unsafe-inline'"
    head = tag(
        "head",
        tag("meta", charset="utf-8"),
        tag("meta", name="viewport", content="width=device-width, initial-scale=1"),
        tag("meta", http_equiv="Content-Security-Policy", content=policy),
        tag("title", title),
        tag("style", style),
    )
    sections = {
        "Regret": _regret_curves(predictions),
        "Choices over sizes": choice_map.choice_map(predictions),
        "Worst inputs": [_worst_inputs(predictions)],
        "Feature importance": [_importance(model)],
        "Tree": _tree(model),
        "All figures": [_all_figures(figures)],
    }
    body = tag(
        "body",
        tag("h1", title),
        *(tag("p", remark) for remark in remarks),
        _headlines(figures),
        *(tag("section", tag("h2", name), *parts) for name, parts in sections.items()),
    )
    html = tostring(tag("html", head, body, lang="en"), "unicode", method="html")
    return f"<!DOCTYPE html>\n{html}\n".encode(errors="replace")


def _headlines(figures: Figures) -> Element:
    tiles = tag("div", class_="headlines")
    for name, text in HEADLINES.items():
        if name in figures:
            value = figures[name]
            shown = f"{value:.2f}x" if "speedup" in name else format_figure(name, value)
            tiles.append(tag("div", tag("b", shown), text))
    return tiles


def _regret_curves(predictions: Predictions) -> list[Element]:
    curves = {"model": predictions.slowdown, **baselines(predictions.data, predictions.inputs)}
    ticks = [0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1, 3, 10]
    plot = Plot(
        Axis("regret: time over the best time, less 1", ticks, True, lambda x: f"{100 * x:g}%"),
        Axis("inputs with at most this regret", [0, 0.25, 0.5, 0.75, 1], label="{:.0%}".format),
        width=1140,
        height=320,
    )
    regrets = np.geomspace(ticks[0], ticks[-1], 400)
    for name, ratios in reversed(curves.items()):
        within = np.searchsorted(np.sort(ratios), 1 + regrets, side="right")
        plot.curve(regrets, within / len(ratios), name)
    return [plot.svg, legend([(name, CURVES[name]) for name in curves])]


def _worst_inputs(predictions: Predictions) -> Element:
    data, slowdown, taken = predictions.data, predictions.slowdown, predictions.taken
    rows = []
    for i in np.argsort(-slowdown, kind="stable")[:WORST_INPUTS]:
        if slowdown[i] == 1:
            break
        index, verdict = predictions.inputs[i], Verdict(predictions.verdict[i])
        timed = [
            f"{data.choice_name(index, slot)} ({data.time_at(index, slot):.4g})"
            for slot in (taken[i], data.winner[index])
        ]
        answer = verdict.name.lower().replace("_", " ")
        rows.append([f"{slowdown[i] - 1:.1%}", data.describe(index), answer, *timed])
    if not rows:
        return tag("p", "Every input got its fastest choice.")
    return table(["regret", "input", "model", "taken (feedback)", "fastest (feedback)"], rows)


def _importance(model: Model) -> Element:
    shares = sorted(model.importance.items(), key=lambda item: -item[1])[:MOST_FEATURES]
    if not shares:
        return tag("p", "The model records none.")
    rows = (
        (name, f"{share:.1%}", tag("div", class_="bar", style=f"width: {share / shares[0][1]:.1%}"))
        for name, share in shares
    )
    return tag("div", table(["feature", "share of the gain", ""], rows), class_="importance")


def _tree(model: Model) -> list[Element]:
    def branch(node: Node, answer: str, depth: int) -> Element:
        if not isinstance(node, list):
            return tag("div", tag("em", answer), ", ".join(leaf_lines(node)), class_="leaf")
        text = question(model.document["columns"][node[0]], node[1])
        sides = branch(node[2], "yes", depth + 1), branch(node[3], "no", depth + 1)
        opened = {"open": ""} if depth < OPEN_LEVELS else {}
        return tag("details", tag("summary", tag("em", answer), text), *sides, **opened)

    trees = model.document["trees"]
    leaves = {
        "decision": "A leaf lists choices, best first, each with its confidence.",
        "regression": "A leaf is a choice's speed: higher is better.",
        "boosted": "A leaf adds to a choice's cost: lower is better.",
    }[model.document["kind"]]
    which = f"The first of {len(trees)} trees. " if len(trees) > 1 else ""
    return [tag("p", which, leaves), tag("div", branch(trees[0], "", 0), class_="tree")]


def _all_figures(figures: Figures) -> Element:
    items = (
        tag("li", name, tag("b", format_figure(name, value))) for name, value in figures.items()
    )
    return tag("ul", *items, class_="figures")
