"""Scores as they are reported: with an interval, rounded, and in a table."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from textseg_core.models.cards import Scores

_RESAMPLES = 2_000

_WIDTH = 100


def half_interval(items: NDArray[np.float64], figure: Callable[..., float] = np.mean) -> float:
    """Half the width of the figure's 95% bootstrap interval, over the first axis."""
    draw = np.random.default_rng(0).integers
    figures = [figure(items[draw(len(items), size=len(items))]) for _ in range(_RESAMPLES)]
    low, high = np.percentile(figures, [2.5, 97.5])
    return float(high - low) / 2


def rounded(table: dict[str, Scores]) -> dict[str, Scores]:
    """The table, with each score to the decimals that are printed."""
    return {
        system: {measure: round(value, _decimals(measure)) for measure, value in row.items()}
        for system, row in table.items()
    }


def as_text(table: dict[str, Scores]) -> str:
    """The table for a terminal. Columns that do not fit go on in a block below."""
    margin = max(map(len, table))
    names = [name.ljust(margin) for name in ("", *table)]
    blocks = [names]
    for measure in dict.fromkeys(measure for row in table.values() for measure in row):
        cells = [measure]
        cells += [
            f"{row[measure]:.{_decimals(measure)}f}" if measure in row else "-"
            for row in table.values()
        ]
        width = 2 + max(map(len, cells))
        if blocks[-1] is not names and len(blocks[-1][0]) + width > _WIDTH:
            blocks.append(names)
        blocks[-1] = [row + cell.rjust(width) for row, cell in zip(blocks[-1], cells, strict=True)]
    return "\n\n".join(map("\n".join, blocks))


def _decimals(measure: str) -> int:
    return 6 if measure.startswith("sentence_bleu") else 2  # from 0 to 1, not a percentage
