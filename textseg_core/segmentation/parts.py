"""The hierarchical segmenter's exchangeable parts.

Words travel flat, W of them for N sentences, so that none of the work is spent on padding.
"""

from typing import Literal

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from textseg_core.nn.padding import length_mask
from textseg_core.nn.recurrent import BiRNN, Cell

Pooling = Literal["max", "min", "mean", "last"]


class BagEncoder(nn.Module):
    """Reads each word alone: a projection of its vector, plus a learnt one if it is common."""

    def __init__(self, vector_size: int, size: int, learnt_words: int) -> None:
        super().__init__()
        self.output_size = size
        self.projection = nn.Linear(vector_size, size)
        self.learnt = nn.Embedding(learnt_words + 1, size, padding_idx=learnt_words)
        nn.init.zeros_(self.learnt.weight)

    def forward(self, ids: Tensor, lengths: Tensor, vectors: Tensor) -> Tensor:  # [W] -> [W, H]
        distinct, inverse = ids.unique(return_inverse=True)
        learnt = self.learnt(distinct.clamp(max=self.learnt.num_embeddings - 1))
        return F.embedding(inverse, self.projection(vectors[distinct]) + learnt)


class RecurrentEncoder(nn.Module):
    """Reads each sentence in both directions, as in the paper."""

    def __init__(self, cell: Cell, vector_size: int, size: int, layers: int) -> None:
        super().__init__()
        self.rnn = BiRNN(cell, vector_size, size, layers)
        self.output_size = self.rnn.output_size

    def forward(self, ids: Tensor, lengths: Tensor, vectors: Tensor) -> Tensor:  # [W] -> [W, 2H]
        padded, mask = regroup(vectors[ids], lengths)
        return self.rnn(padded, mask)[mask]


def pool(states: Tensor, lengths: Tensor, pooling: Pooling) -> Tensor:  # [W, H], [N] -> [N, H]
    if pooling == "last":
        return states[lengths.cumsum(0) - 1]
    if pooling == "min":
        return -pool(-states, lengths, "max")
    every_word = torch.arange(len(states), device=states.device)
    return F.embedding_bag(every_word, states, lengths.cumsum(0) - lengths, mode=pooling)


class LinearHead(nn.Module):
    """The paper's head: a sentence's own state gives its logit."""

    def __init__(self, size: int) -> None:
        super().__init__()
        self.linear = nn.Linear(size, 1)

    def forward(self, states: Tensor) -> Tensor:  # [B, T, H] -> [B, T]
        return self.linear(states)[..., 0]


class GapHead(nn.Module):
    """One hidden layer over the states on both sides of a gap."""

    def __init__(self, size: int) -> None:
        super().__init__()
        self.layers = nn.Sequential(
            nn.Linear(2 * size, size // 2), nn.GELU(), nn.Linear(size // 2, 1)
        )

    def forward(self, states: Tensor) -> Tensor:  # [B, T, H] -> [B, T]
        following = F.pad(states[:, 1:], (0, 0, 0, 1))
        return self.layers(torch.cat([states, following], dim=-1))[..., 0]


HEADS = {"linear": LinearHead, "gap": GapHead}


def regroup(flat: Tensor, lengths: Tensor) -> tuple[Tensor, Tensor]:
    """[sum of lengths, H], [G] -> zero-padded [G, longest, H] and its mask [G, longest]."""
    mask = length_mask(lengths, int(lengths.max()))
    return flat.new_zeros(*mask.shape, flat.size(1)).index_put((mask,), flat), mask
