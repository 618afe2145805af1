"""Axes, curves and dots in SVG."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from xml.etree.ElementTree import Element

import numpy as np

from ..native import Array
from .markup import tag

LEFT, RIGHT, TOP, BOTTOM = 68, 24, 10, 40
MOST_TICKS = 6


@dataclass(frozen=True)
class Axis:
    title: str
    ticks: Sequence[float]
    """Rising. The first and the last are the ends of the axis."""
    logarithmic: bool = False
    label: Callable[[float], str] = "{:g}".format

    @staticmethod
    def covering(title: str, values: Array) -> "Axis":
        low, high = float(values.min()), float(values.max())
        if low <= 0:
            return Axis(title, np.linspace(low, high if high > low else 1, 5).tolist())
        first, last = int(np.floor(np.log2(low))), int(np.ceil(np.log2(high)))
        last = max(last, first + 1)
        step = -(-(last - first) // (MOST_TICKS - 1))
        return Axis(title, [2.0**power for power in range(first, last + step, step)], True)

    def place(self, values: Array, start: float, end: float) -> Array:
        scale = np.log if self.logarithmic else np.array
        ends = np.array([self.ticks[0], self.ticks[-1]])
        return np.asarray(np.interp(scale(values), scale(ends), [start, end]))


class Plot:
    def __init__(self, x: Axis, y: Axis, width: int, height: int) -> None:
        self._axes = x, y
        self._right, self._bottom = width - RIGHT, height - BOTTOM
        self.svg = tag("svg", viewBox=f"0 0 {width} {height}", role="img")
        self.svg.set("aria-label", f"{y.title} over {x.title}")
        add = self.svg.append
        for tick, at in zip(x.ticks, self._xs(np.array(x.ticks)), strict=True):
            add(tag("line", x1=at, x2=at, y1=TOP, y2=self._bottom))
            add(tag("text", x.label(tick), x=at, y=self._bottom + 16))
        for tick, at in zip(y.ticks, self._ys(np.array(y.ticks)), strict=True):
            add(tag("line", x1=LEFT, x2=self._right, y1=at, y2=at))
            add(tag("text", y.label(tick), x=LEFT - 6, y=at + 4, class_="left"))
        add(tag("text", x.title, x=(LEFT + self._right) / 2, y=height - 6, class_="title"))
        middle = -(TOP + self._bottom) / 2
        add(tag("text", y.title, x=middle, y=12, transform="rotate(-90)", class_="title"))

    def _xs(self, values: Array) -> Array:
        return self._axes[0].place(values, LEFT, self._right)

    def _ys(self, values: Array) -> Array:
        return self._axes[1].place(values, self._bottom, TOP)

    def curve(self, x: Array, y: Array, style: str) -> None:
        points = (f"{a:.1f},{b:.1f}" for a, b in zip(self._xs(x), self._ys(y), strict=True))
        self.svg.append(tag("polyline", points=" ".join(points), class_=style))

    def dots(self, x: Array, y: Array, styles: Sequence[str], tips: Sequence[str]) -> None:
        for a, b, style, tip in zip(self._xs(x), self._ys(y), styles, tips, strict=True):
            self.svg.append(tag("circle", tag("title", tip), cx=a, cy=b, r=2.5, class_=style))


def legend(entries: Sequence[tuple[str, str]], style: str = "") -> Element:
    """From pairs of a colour's class and its meaning."""
    items = (tag("li", tag("i", class_=colour), text) for colour, text in entries)
    return tag("ul", *items, class_=f"legend {style}".strip())
