"""The next word's distribution, which mixes generating it with copying it (See et al. 2017).

B batch, T target length, S source length, D draft length, E embedding size, M encoder output size.
"""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from textseg_core.text.vocabulary import PAD, UNK, Vocabulary
from textseg_core.writing.classroom import unfit_words


class Lexicon:
    """The vocabulary plus a story's own unknown words, which a network can copy but not embed.

    Those get the ids from `len(vocabulary)` up (See et al. 2017).
    """

    def __init__(
        self, vocabulary: Vocabulary, words: Iterable[str], classroom: bool = False
    ) -> None:
        self.vocabulary, self.classroom = vocabulary, classroom
        unknown = {word.lower(): word for word in words if word not in vocabulary}
        self.extra = list(unknown.values())
        self._extra_ids = {word: len(vocabulary) + index for index, word in enumerate(unknown)}

    def encode(self, words: Iterable[str]) -> list[int]:
        """Each word's id. One that is in neither part is `UNK`."""
        known = self.vocabulary.ids
        return [known.get(word) or self._extra_ids.get(word.lower(), UNK) for word in words]

    def decode(self, ids: Iterable[int]) -> list[str]:
        """Each id's word."""
        size = len(self.vocabulary)
        return [self.vocabulary.words[i] if i < size else self.extra[i - size] for i in ids]

    def is_fit(self, ids: Iterable[int]) -> bool:
        """Whether these words pass the classroom filter, if it is on."""
        return not (self.classroom and unfit_words(" ".join(self.decode(ids))))

    def __len__(self) -> int:
        return len(self.vocabulary) + len(self.extra)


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
        """Each word's input embedding."""
        return F.embedding(ids, self.weight) * self.weight.size(1) ** 0.5

    def log_probs(self, features: Tensor) -> Tensor:  # [N, E] -> [N, V]
        """The log-probability of every word."""
        head = self._head(features).log_softmax(-1)
        bands = [
            head[:, self.head_size + index, None] + self._logits(features, *band).log_softmax(-1)
            for index, band in enumerate(self.bands)
        ]
        return torch.cat([head[:, : self.head_size], *bands], dim=-1)

    def target_log_probs(self, features: Tensor, targets: Tensor) -> Tensor:  # [N, E], [N] -> [N]
        """The log-probability of each target, which scores only its own band."""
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
        """Draw a word for each row: first from the head, then from a band if need be."""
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


class Memory(NamedTuple):
    """An encoded sequence, to attend to and copy from."""

    ids: Tensor  # [B, S]
    states: Tensor  # [B, S, M]

    def rows(self, index: Tensor | slice) -> "Memory":
        """These rows of the batch."""
        return Memory(self.ids[index], self.states[index])

    def repeat(self, rows: int) -> "Memory":
        """A batch of one, as so many rows."""
        return Memory(self.ids.expand(rows, -1), self.states.expand(rows, -1, -1))


class Prediction(NamedTuple):
    """The next word's distribution, before it is spread over the vocabulary."""

    features: Tensor  # [B, T, E], for the softmax over the vocabulary
    generate: Tensor  # [B, T], that softmax's share
    copy: Tensor  # [B, T, S + D], the share of each memory position
    copy_ids: Tensor  # [B, S + D]


class PointerSoftmax(TiedAdaptiveSoftmax):
    """The one embedding table, and what turns a `Prediction` into words."""

    def embed(self, ids: Tensor) -> Tensor:
        """Each word's embedding. A word outside the vocabulary gets that of `UNK`."""
        return super().embed(self._known(ids))

    def log_likelihood(self, prediction: Prediction, targets: Tensor) -> Tensor:  # [real targets]
        """The log-probability of generating or copying each target."""
        real = targets != PAD
        matches = prediction.copy_ids[:, None] == targets[..., None]
        copied = (prediction.copy * matches).sum(-1)[real]
        words = targets[real]
        generated = self.target_log_probs(prediction.features[real], self._known(words)).exp()
        # An unknown word must be copied if it can be. Otherwise <unk> is the right answer.
        must_copy = (words >= self.vocabulary_size) & matches.any(-1)[real]
        return (generated * prediction.generate[real] * ~must_copy + copied + 1e-12).log()

    def next_probabilities(self, prediction: Prediction, size: int) -> Tensor:  # [B, size]
        """The last step's distribution, over a lexicon of `size` words."""
        generated = self.log_probs(prediction.features[:, -1]).exp() * prediction.generate[:, -1:]
        widened = nn.functional.pad(generated, (0, size - self.vocabulary_size))
        return widened.scatter_add(1, prediction.copy_ids, prediction.copy[:, -1].to(widened))

    def next_word_probabilities(self, prediction: Prediction) -> Tensor:  # [B, ids in use]
        """As `next_probabilities`, for a training batch, whose rows have different lexicons."""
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
