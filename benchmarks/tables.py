"""Markdown rows, and the uncertainty of the figures in them."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

RESAMPLES = 2_000


def row(*cells: str) -> str:
    return f"| {' | '.join(cells)} |"


def half_interval(items: NDArray[np.float64], figure: Callable[..., float]) -> float:
    """Half the width of the figure's 95% bootstrap interval, over the first axis."""
    draws = np.random.default_rng(0).integers(len(items), size=(RESAMPLES, len(items)))
    low, high = np.percentile([figure(items[draw]) for draw in draws], [2.5, 97.5])
    return float(high - low) / 2
