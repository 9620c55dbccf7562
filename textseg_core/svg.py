"""The few shapes that plots need, as a standalone SVG file."""

from collections.abc import Iterable
from html import escape

INK, ACCENT, RULE, PAPER = "#222", "#2b6a8f", "#ddd", "#fff"


class Canvas:
    """An SVG file, which `str` gives. It has a white background, to be legible on a dark page."""

    def __init__(self, title: str, width: float, height: float) -> None:
        self._parts = [
            f'<svg xmlns="http://www.w3.org/2000/svg" role="img" width="{width:g}" '
            f'height="{height:g}" viewBox="0 0 {width:g} {height:g}" font-family="sans-serif">',
            f"<title>{escape(title)}</title>",
        ]
        self.box(0, 0, width, height, PAPER)
        self.text(16, 26, title, size=15)

    def box(
        self,
        x: float,
        y: float,
        width: float,
        height: float,
        fill: str = ACCENT,
        opacity: float = 1,
    ) -> None:
        """Draw a filled rectangle from its top left corner."""
        self._parts.append(
            f'<rect x="{x:.1f}" y="{y:.1f}" width="{width:.1f}" height="{height:.1f}" '
            f'fill="{fill}" fill-opacity="{opacity:.2f}"/>'
        )

    def line(self, points: Iterable[tuple[float, float]], colour: str, width: float = 1) -> None:
        """Draw a line through the points."""
        path = " ".join(f"{x:.1f},{y:.1f}" for x, y in points)
        self._parts.append(
            f'<polyline points="{path}" fill="none" stroke="{colour}" stroke-width="{width:g}"/>'
        )

    def text(
        self, x: float, y: float, text: str, anchor: str = "start", size: int = 12, fill: str = INK
    ) -> None:
        """Write text whose "start", "middle" or "end" is at the point."""
        self._parts.append(
            f'<text x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}" font-size="{size}" '
            f'fill="{fill}">{escape(text)}</text>'
        )

    def __str__(self) -> str:
        return "\n".join([*self._parts, "</svg>\n"])
