"""The next word's distribution, which mixes generating it with copying it (See et al. 2017).

B batch, T target length, S source length, D draft length, E embedding size, M encoder output size.
"""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from textseg_core.nn.softmax import TiedAdaptiveSoftmax, draw
from textseg_core.text.vocabulary import PAD, UNK


class Memory(NamedTuple):
    """An encoded sequence, to attend to and copy from."""

    ids: Tensor  # [B, S]
    states: Tensor  # [B, S, M]

    def rows(self, index: Tensor | slice) -> "Memory":
        return Memory(self.ids[index], self.states[index])

    def repeat(self, rows: int) -> "Memory":
        return Memory(self.ids.expand(rows, -1), self.states.expand(rows, -1, -1))


class Prediction(NamedTuple):
    features: Tensor  # [B, T, E], for the softmax over the vocabulary
    generate: Tensor  # [B, T], that softmax's share
    copy: Tensor  # [B, T, S + D], the share of each memory position
    copy_ids: Tensor  # [B, S + D]


class Words(TiedAdaptiveSoftmax):
    """The one embedding table, and what turns a `Prediction` into words."""

    def embed(self, ids: Tensor) -> Tensor:
        return super().embed(self._known(ids))

    def log_likelihood(self, prediction: Prediction, targets: Tensor) -> Tensor:  # [real targets]
        real = targets != PAD
        matches = prediction.copy_ids[:, None] == targets[..., None]
        copied = (prediction.copy * matches).sum(-1)[real]
        words = targets[real]
        generated = self.target_log_probs(prediction.features[real], self._known(words)).exp()
        # An unknown word must be copied if it can be. Otherwise <unk> is the right answer.
        must_copy = (words >= self.vocabulary_size) & matches.any(-1)[real]
        return (generated * prediction.generate[real] * ~must_copy + copied + 1e-12).log()

    def next_probabilities(self, prediction: Prediction, size: int) -> Tensor:  # [B, size]
        generated = self.log_probs(prediction.features[:, -1]).exp() * prediction.generate[:, -1:]
        widened = nn.functional.pad(generated, (0, size - self.vocabulary_size))
        return widened.scatter_add(1, prediction.copy_ids, prediction.copy[:, -1].to(widened))

    def next_word_probabilities(self, prediction: Prediction) -> Tensor:  # [B, ids in use]
        """For a training batch, which has no one lexicon. Padding is no word."""
        size = max(self.vocabulary_size, int(prediction.copy_ids.max()) + 1)
        probabilities = self.next_probabilities(prediction, size)
        probabilities[:, PAD] = 0
        return probabilities

    def sample_next(
        self, prediction: Prediction, temperature: float, generator: torch.Generator | None = None
    ) -> Tensor:  # [B]
        """Samples without the whole distribution, cheaply enough to run during training."""
        generated = self.sample(prediction.features[:, -1], temperature, generator)
        options = torch.cat([generated[:, None], prediction.copy_ids], dim=1)
        shares = torch.cat([prediction.generate[:, -1:], prediction.copy[:, -1]], dim=1)
        return options.gather(1, draw(shares.log(), generator)[:, None])[:, 0]

    def _known(self, ids: Tensor) -> Tensor:
        return ids.masked_fill(ids >= self.vocabulary_size, UNK)
