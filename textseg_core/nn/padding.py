"""Between ragged lists and padded tensors."""

from collections.abc import Sequence

import torch
from torch import Tensor

from textseg_core.text.vocabulary import PAD


def pad_ids(rows: Sequence[Sequence[int]], device: torch.device) -> Tensor:  # [rows, longest]
    width = max(1, *map(len, rows))
    padded = [[*row, *[PAD] * (width - len(row))] for row in rows]
    return torch.tensor(padded, dtype=torch.long, device=device)


def length_mask(lengths: Tensor, width: int) -> Tensor:  # [B] -> [B, width], True where real
    return torch.arange(width, device=lengths.device) < lengths[:, None]
