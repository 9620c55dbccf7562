"""From sentence states to boundaries.

`states` is [B, T, H], zero where padded. `gaps` [B, T] marks the G sentences that have a next one.
"""

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from textseg_core.segmentation.network.crf import CRF


class Head(nn.Module):
    """Decides each gap on its own."""

    def scores(self, states: Tensor) -> Tensor:  # -> [B, T]
        """Each sentence's own score for ending a segment."""
        raise NotImplementedError

    def forward(self, states: Tensor, gaps: Tensor) -> Tensor:  # -> logits [B, T]
        """The logit of a boundary after each sentence."""
        return self.scores(states)

    def loss(self, states: Tensor, gaps: Tensor, boundaries: Tensor) -> Tensor:
        """The negative log-likelihood of `boundaries` [G], per gap."""
        return F.binary_cross_entropy_with_logits(self.scores(states)[gaps], boundaries.float())


class LinearHead(Head):
    """The paper's head: a sentence's own state gives its logit."""

    def __init__(self, size: int) -> None:
        super().__init__()
        self.linear = nn.Linear(size, 1)

    def scores(self, states: Tensor) -> Tensor:
        """A linear map of each sentence's state."""
        return self.linear(states)[..., 0]


class GapHead(Head):
    """One hidden layer over the states on both sides of a gap."""

    def __init__(self, size: int) -> None:
        super().__init__()
        self.layers = nn.Sequential(
            nn.Linear(2 * size, size // 2), nn.GELU(), nn.Linear(size // 2, 1)
        )

    def scores(self, states: Tensor) -> Tensor:
        """From each sentence's state and the next one's."""
        following = F.pad(states[:, 1:], (0, 0, 0, 1))
        return self.layers(torch.cat([states, following], dim=-1))[..., 0]


class CRFHead(LinearHead):
    """Decides a document's gaps together. Its logits are those of the marginals."""

    def __init__(self, size: int) -> None:
        super().__init__(size)
        self.crf = CRF(labels=2)

    def forward(self, states: Tensor, gaps: Tensor) -> Tensor:
        """The logit of each gap's marginal probability."""
        marginals = self.crf.log_marginals(self._emissions(states), gaps)  # [B, T, 2]
        return marginals[..., 1] - marginals[..., 0]

    def loss(self, states: Tensor, gaps: Tensor, boundaries: Tensor) -> Tensor:
        """The negative log-likelihood of the whole sequence of `boundaries`, per gap."""
        labels = gaps.masked_scatter(gaps, boundaries).long()  # [B, T]
        return -self.crf.log_likelihood(self._emissions(states), labels, gaps).sum() / gaps.sum()

    def _emissions(self, states: Tensor) -> Tensor:  # -> [B, T, 2]
        # Only the difference between the two labels' scores matters.
        return F.pad(self.scores(states)[..., None], (1, 0))


HEADS = {"linear": LinearHead, "gap": GapHead, "crf": CRFHead}
