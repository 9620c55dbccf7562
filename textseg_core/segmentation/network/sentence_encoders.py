"""Exchangeable ways from a sentence's words to its vector.

Words travel flat, W of them for N sentences, so that none of the work is spent on padding. An
encoder takes the `vectors` [U, E] of the batch's distinct words.
"""

from typing import Literal, NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from textseg_core.nn.encoders import BiRNN, Transformer, length_mask
from textseg_core.segmentation.network.inputs import Batch

Pooling = Literal["max", "min", "mean", "attention", "last"]

_GROUP_SENTENCES = 64


class WordStates(NamedTuple):
    """Word i has the state `table[rows[i]]`. Words that share a state share a row."""

    table: Tensor  # [R, H]
    rows: Tensor  # [W]

    def at(self, places: Tensor) -> Tensor:  # [...] -> [..., H]
        """The states of the words at these places."""
        return F.embedding(self.rows[places], self.table)

    def reduce(self, lengths: Tensor, mode: str, weights: Tensor | None = None) -> Tensor:
        """The "max", "mean" or weighted "sum" of each sentence's states: [N] -> [N, H]."""
        starts = lengths.cumsum(0) - lengths
        return F.embedding_bag(self.rows, self.table, starts, mode=mode, per_sample_weights=weights)


class BagEncoder(nn.Module):
    """Reads each word alone: a projection of its vector, plus a learnt one if it is common."""

    def __init__(self, vector_size: int, size: int, learnt_words: int) -> None:
        super().__init__()
        self.output_size = size
        self.projection = nn.Linear(vector_size, size)
        self.learnt = nn.Embedding(learnt_words + 1, size, padding_idx=learnt_words)
        nn.init.zeros_(self.learnt.weight)

    def forward(self, batch: Batch, vectors: Tensor) -> WordStates:
        """A state for each word, computed once for each distinct word."""
        learnt = self.learnt(batch.distinct.clamp(max=self.learnt.num_embeddings - 1))
        return WordStates(self.projection(vectors) + learnt, batch.words)


class ContextEncoder(nn.Module):
    """Reads each word within its sentence, as in the paper."""

    def __init__(self, layers: BiRNN | Transformer) -> None:
        super().__init__()
        self.layers = layers
        self.output_size = layers.output_size

    def forward(self, batch: Batch, vectors: Tensor) -> WordStates:
        """A state for each word."""
        ids, lengths = batch.words, batch.lengths
        starts = lengths.cumsum(0) - lengths
        states, origins = [], []
        # Padded to the batch's longest, the mean sentence would be mostly padding.
        for group in lengths.argsort(stable=True).split(_GROUP_SENTENCES):
            mask = length_mask(lengths[group], int(lengths[group[-1]]))  # [G, L]
            places = (starts[group, None] + torch.arange(mask.size(1), device=ids.device)) * mask
            states.append(self.layers(vectors[ids[places]], mask)[mask])
            origins.append(places[mask])
        return WordStates(torch.cat(states), torch.cat(origins).argsort())


class FixedPooling(nn.Module):
    """The maximum, minimum or mean of a sentence's word states."""

    def __init__(self, mode: Literal["max", "min", "mean"]) -> None:
        super().__init__()
        self.mode = mode

    def forward(self, words: WordStates, lengths: Tensor) -> Tensor:  # [N] -> [N, H]
        """A vector for each sentence."""
        if self.mode == "min":
            return -WordStates(-words.table, words.rows).reduce(lengths, "max")
        return words.reduce(lengths, self.mode)


class LastPooling(nn.Module):
    """Each direction's final state. The backward half's is at the first word."""

    def forward(self, words: WordStates, lengths: Tensor) -> Tensor:  # [N] -> [N, H]
        """A vector for each sentence."""
        stops, half = lengths.cumsum(0), words.table.size(1) // 2
        last, first = words.at(stops - 1), words.at(stops - lengths)
        return torch.cat([last[:, :half], first[:, half:]], dim=-1)


class AttentionPooling(nn.Module):
    """A mean of the words under learnt weights (Yang et al. 2016)."""

    def __init__(self, size: int) -> None:
        super().__init__()
        self.score = nn.Sequential(nn.Linear(size, size), nn.Tanh(), nn.Linear(size, 1, bias=False))

    def forward(self, words: WordStates, lengths: Tensor) -> Tensor:  # [N] -> [N, H]
        """A vector for each sentence."""
        scores, mask = regroup(
            F.embedding(words.rows, self.score(words.table)), lengths
        )  # [N, L, 1], [N, L]
        weights = scores.masked_fill(~mask[..., None], -float("inf")).softmax(1)[mask]  # [W, 1]
        return words.reduce(lengths, "sum", weights[:, 0].to(words.table.dtype))


def make_pooling(pooling: Pooling, size: int) -> nn.Module:
    if pooling == "attention":
        return AttentionPooling(size)
    return LastPooling() if pooling == "last" else FixedPooling(pooling)


def regroup(flat: Tensor, lengths: Tensor) -> tuple[Tensor, Tensor]:
    """[sum of lengths, H], [G] -> zero-padded [G, longest, H] and its mask [G, longest]."""
    mask = length_mask(lengths, int(lengths.max()))
    return flat.new_zeros(*mask.shape, flat.size(1)).index_put((mask,), flat), mask
