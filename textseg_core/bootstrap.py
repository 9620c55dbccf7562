"""How far a figure could move with another sample of the same size."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

_RESAMPLES = 2_000


def half_interval(items: NDArray[np.float64], figure: Callable[..., float] = np.mean) -> float:
    """Half the width of the figure's 95% bootstrap interval, over the first axis."""
    draw = np.random.default_rng(0).integers
    figures = [figure(items[draw(len(items), size=len(items))]) for _ in range(_RESAMPLES)]
    low, high = np.percentile(figures, [2.5, 97.5])
    return float(high - low) / 2
