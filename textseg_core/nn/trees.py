"""Texts that share their openings, laid out as one sequence in which each token has a parent."""

from collections.abc import Sequence

import torch
from torch import Tensor

ROOT = -1


def ancestry(parents: Sequence[int]) -> Tensor:  # [S] -> [S, S]
    """Row i marks token i and its ancestors. Parents come before their children."""
    visible = torch.eye(len(parents), dtype=torch.bool)
    rows = visible.numpy()
    for index, parent in enumerate(parents):
        if parent != ROOT:
            rows[index] |= rows[parent]
    return visible
