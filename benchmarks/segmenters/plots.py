"""A line chart with a legend."""

from collections.abc import Sequence
from itertools import product
from typing import NamedTuple

import numpy as np

from textseg_core.svg import ACCENT, INK, RULE, Canvas

_LEFT, _RIGHT, _TOP, _BOTTOM = 64, 470, 50, 350
_COLOURS = (ACCENT, "#d55e00", "#009e73", INK, "#cc79a7", "#e6ab02")
_STYLES = [(colour, width) for width, colour in product((2.5, 1.2, 0.6), _COLOURS)]


class Line(NamedTuple):
    name: str
    points: Sequence[tuple[float, float]]


def plot(title: str, across: str, lines: Sequence[Line]) -> str:
    canvas = Canvas(title, 720, _BOTTOM + 54)
    points = np.concatenate([line.points for line in lines])
    least, most = points.min(0), points.max(0)

    def at(x: float, y: float) -> tuple[float, float]:
        right, up = (np.array([x, y]) - least) / (most - least)
        return _LEFT + right * (_RIGHT - _LEFT), _BOTTOM - up * (_BOTTOM - _TOP)

    for x, y in np.linspace(least, most, 5):
        column, height = at(x, y)
        canvas.line([(column, _TOP), (column, _BOTTOM)], RULE)
        canvas.line([(_LEFT, height), (_RIGHT, height)], RULE)
        canvas.text(column, _BOTTOM + 18, f"{x:.2g}", "middle")
        canvas.text(_LEFT - 8, height + 4, f"{y:.3g}", "end")
    canvas.text((_LEFT + _RIGHT) / 2, _BOTTOM + 40, across, "middle")
    for number, (line, (colour, width)) in enumerate(zip(lines, _STYLES, strict=False)):
        placed, height = [at(*point) for point in line.points], _TOP + 18 * number
        canvas.line(placed, colour, width)
        for column, top in placed:
            canvas.box(column - width, top - width, 2 * width, 2 * width, colour)
        canvas.line([(_RIGHT + 20, height), (_RIGHT + 44, height)], colour, width)
        canvas.text(_RIGHT + 50, height + 4, line.name)
    return str(canvas)
