"""A linear-chain conditional random field (Lafferty et al. 2001).

B chains of up to T steps, padded at the end, with K labels.
"""

import math

import torch
from torch import Tensor, nn
from torch.nn import functional as F


class CRF(nn.Module):
    """Learns a score for each pair of neighbouring labels, on top of each step's own."""

    def __init__(self, labels: int) -> None:
        super().__init__()
        self.transitions = nn.Parameter(torch.zeros(labels, labels))  # [from, to]

    def log_likelihood(
        self,
        emissions: Tensor,  # [B, T, K]
        labels: Tensor,  # [B, T]
        mask: Tensor,  # [B, T]
    ) -> Tensor:  # [B]
        """The log-probability of each chain's labels."""
        emitted = emissions.float().gather(2, labels[..., None])[..., 0]
        moved = F.pad(self.transitions[labels[:, :-1], labels[:, 1:]], (1, 0))
        log_partition = _messages(self._potentials(emissions, mask))[:, -1].logsumexp(-1)
        return ((emitted + moved) * mask).sum(1) - log_partition

    def log_marginals(self, emissions: Tensor, mask: Tensor) -> Tensor:  # -> [B, T, K]
        """The forward-backward algorithm."""
        potentials = self._potentials(emissions, mask)
        following = F.pad(potentials[:, 1:], (0, 0, 0, 0, 0, 1))
        alpha, beta = _messages(potentials), _messages(following.flip(1).mT).flip(1)
        return (alpha + beta).log_softmax(-1)

    def _potentials(self, emissions: Tensor, mask: Tensor) -> Tensor:  # -> [B, T, from, to]
        moves = self.transitions.expand(mask.size(1) - 1, -1, -1)
        potentials = emissions.float()[:, :, None] + F.pad(moves, (0, 0, 0, 0, 1, 0))
        # A padding step is a uniform choice, so it sums to one and drops out.
        return potentials.masked_fill(~mask[..., None, None], -math.log(len(self.transitions)))


def _messages(potentials: Tensor) -> Tensor:  # [B, T, K, K] -> [B, T, K]
    """The log weight of all paths to each label. The first step's rows must be equal.

    A prefix scan (Hillis and Steele 1986) takes log T rounds where the usual loop takes T.
    """
    span = 1
    while span < potentials.size(1):
        paths = potentials[:, :-span, :, :, None] + potentials[:, span:, None]
        potentials = torch.cat([potentials[:, :span], paths.logsumexp(-2)], dim=1)
        span *= 2
    return potentials[:, :, 0]
