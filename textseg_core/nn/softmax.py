"""An embedding table that is also the output layer."""

from collections.abc import Sequence
from itertools import pairwise

import torch
from torch import Tensor, nn
from torch.nn import functional as F


class TiedAdaptiveSoftmax(nn.Module):
    """Adaptive softmax (Grave et al. 2017) whose word weights are the input embeddings.

    The head holds the commonest words and one entry for each band of rarer ones. Training scores a
    band only where the target lies in it, which saves most of the output layer's cost.
    """

    def __init__(self, vocabulary_size: int, size: int, cutoffs: Sequence[int]) -> None:
        super().__init__()
        edges = [*(cutoff for cutoff in cutoffs if cutoff < vocabulary_size), vocabulary_size]
        self.vocabulary_size = vocabulary_size
        self.head_size = edges[0]
        self.bands = list(pairwise(edges))
        # The bands' own entries are the table's last rows.
        rows = vocabulary_size + len(self.bands)
        self.weight = nn.Parameter(torch.randn(rows, size) * size**-0.5)
        self.bias = nn.Parameter(torch.zeros(rows))

    def embed(self, ids: Tensor) -> Tensor:  # [...] -> [..., E]
        return F.embedding(ids, self.weight) * self.weight.size(1) ** 0.5

    def log_probs(self, features: Tensor) -> Tensor:  # [N, E] -> [N, V]
        head = self._head(features).log_softmax(-1)
        bands = [
            head[:, self.head_size + index, None] + self._logits(features, *band).log_softmax(-1)
            for index, band in enumerate(self.bands)
        ]
        return torch.cat([head[:, : self.head_size], *bands], dim=-1)

    def target_log_probs(self, features: Tensor, targets: Tensor) -> Tensor:  # [N, E], [N] -> [N]
        in_head = targets.clone()
        losses = torch.zeros(len(targets), device=features.device)
        for index, (low, high) in enumerate(self.bands):
            rows = ((targets >= low) & (targets < high)).nonzero()[:, 0]
            in_head[rows] = self.head_size + index
            logits = self._logits(features[rows], low, high)
            within = F.cross_entropy(logits, targets[rows] - low, reduction="none")
            losses = losses.index_add(0, rows, within)
        return -(losses + F.cross_entropy(self._head(features), in_head, reduction="none"))

    def sample(
        self, features: Tensor, temperature: float, generator: torch.Generator | None = None
    ) -> Tensor:  # [N, E] -> [N]
        entries = draw(self._head(features) / temperature, generator)
        ids = entries.clone()
        for index, (low, high) in enumerate(self.bands):
            rows = entries == self.head_size + index
            ids[rows] = low + draw(self._logits(features[rows], low, high) / temperature, generator)
        return ids

    def _head(self, features: Tensor) -> Tensor:
        words = self._logits(features, 0, self.head_size)
        bands = self._logits(features, self.vocabulary_size, len(self.weight))
        return torch.cat([words, bands], dim=-1)

    def _logits(self, features: Tensor, low: int, high: int) -> Tensor:
        return F.linear(features, self.weight[low:high], self.bias[low:high])


def draw(logits: Tensor, generator: torch.Generator | None = None) -> Tensor:  # [N, C] -> [N]
    """Sample each row by its inverse CDF: one random number a row, not one a class."""
    cumulative = logits.softmax(-1).cumsum(-1)
    uniform = 1 - torch.rand(len(logits), 1, generator=generator, device=logits.device)
    return torch.searchsorted(cumulative, uniform * cumulative[:, -1:])[:, 0]
