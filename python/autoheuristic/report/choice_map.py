"""Inputs as dots over their sizes, coloured by the winner, the pick or the regret."""

import itertools
from collections import Counter
from xml.etree.ElementTree import Element

import numpy as np

from ..model import Predictions
from .markup import tag
from .plot import Axis, Plot, legend

MOST_DOTS = 2000
COLOURS = ["#2b6cc4", "#e8833a", "#3a9e55", "#d1403f", "#8b62c9", "#8a5a44"]
COLOURS += ["#e377c2", "#b5b52a", "#22b5c4", "#123a6b", "#f2c14e", "#9fd48b", "#b8bcc4"]
REGRETS = {0.01: "#c5d3e0", 0.05: "#f2c14e", 0.15: "#e8833a", np.inf: "#b01e1e"}
VIEWS = {"winner": "fastest choice", "pick": "choice taken", "regret": "regret"}


def style() -> str:
    """A dot has one class for each view, and the checked button says which of them counts."""
    rules = []
    for view in VIEWS:
        rules.append(f"#{view}:checked ~ .legend.{view} {{ display: flex; }}")
        for number, colour in enumerate(REGRETS.values() if view == "regret" else COLOURS):
            rules.append(f"#{view}:checked ~ * .{view}{number} {{ color: {colour}; }}")
    return "\n".join(rules)


def choice_map(predictions: Predictions) -> list[Element]:
    data, inputs = predictions.data, predictions.inputs
    sizes = [feature for feature in data.shape_features if not feature.categorical][:3]
    if not sizes:
        return [tag("p", "The log has no numerical feature to draw.")]
    names = {
        view: [data.choice_name(*pair) for pair in zip(inputs, slots, strict=True)]
        for view, slots in (("winner", data.winner[inputs]), ("pick", predictions.taken))
    }
    counts = Counter(names["winner"] + names["pick"])
    named = [name for name, _ in counts.most_common(len(COLOURS) - 1)]
    colour = {name: named.index(name) if name in named else len(named) for name in counts}
    regret = predictions.slowdown - 1
    band = np.searchsorted(list(REGRETS), regret)

    # The worst are drawn last, so that nothing hides them.
    shown = np.random.default_rng(0).permutation(len(inputs))[:MOST_DOTS]
    shown = shown[np.argsort(band[shown], kind="stable")]
    styles, tips = [], []
    for i in shown:
        winner, pick = names["winner"][i], names["pick"][i]
        where = ", ".join(f"{size.name}={size.text(inputs[i])}" for size in sizes)
        styles.append(f"winner{colour[winner]} pick{colour[pick]} regret{band[i]}")
        tips.append(f"{where}\nfastest: {winner}\ntaken: {pick} (+{regret[i]:.1%})")
    series = [(size.name, size.values[inputs[shown]].astype(float)) for size in sizes]
    if len(series) == 1:
        series.append(("best feedback", data.best[inputs[shown]]))
    panels = tag("div", class_="panels")
    for x, y in itertools.combinations(series, 2):
        plot = Plot(Axis.covering(*x), Axis.covering(*y), 380, 340)
        plot.dots(x[1], y[1], styles, tips)
        panels.append(plot.svg)

    parts = [tag("span", "Colour by")]
    for view, text in VIEWS.items():
        parts += [tag("input", type="radio", name="view", id=view), tag("label", text, for_=view)]
    parts[1].set("checked", "")
    parts.append(panels)
    for view, taken in names.items():
        shares = np.bincount([colour[name] for name in taken]) / len(taken)
        parts.append(_legend(view, [*named, "others"], shares.tolist()))
    bands = [f"up to {limit:.0%}" if limit < np.inf else "more" for limit in REGRETS]
    parts.append(_legend("regret", bands, (np.bincount(band) / len(band)).tolist()))
    if len(shown) < len(inputs):
        parts.append(tag("p", f"The dots are a random {len(shown)} of {len(inputs)} inputs."))
    return parts


def _legend(view: str, names: list[str], shares: list[float]) -> Element:
    entries = [
        (f"{view}{i}", f"{names[i]} ({share:.1%})") for i, share in enumerate(shares) if share
    ]
    return legend(entries, f"view {view}")
