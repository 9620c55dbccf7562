"""Word-for-word translation of examples, since nearly all transcripts with chapters are English.

A word becomes one of its nearest neighbours in another language, as in code-switching augmentation
(Qin et al. 2020). The result has no grammar, but it has that language's "now" and "question".
"""

from collections import defaultdict
from collections.abc import Iterable
from random import Random

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn import functional as F

from textseg_core.segmentation.task.examples import Example
from textseg_core.text.vocabulary import Vocabulary

SOURCE = "en"
_WORDS = 12_000  # the commonest of each language
_CHOICES = 3
_LEAST_COSINE = 0.5
_FOR_COMMON_WORDS = 0.02  # added to a cosine, times the logarithm of the word's count
_MIXED_SHARE = 0.2


class Translator:
    """Learns each language's words from `examples`. `aligned` [V, E] has their vectors."""

    def __init__(
        self, examples: Iterable[Example], vocabulary: Vocabulary, aligned: Tensor
    ) -> None:
        size = len(aligned)
        counts: dict[str, Tensor] = defaultdict(lambda: torch.zeros(size))
        for example in examples:
            ids = torch.from_numpy(example.passage.ids[example.passage.ids < size]).long()
            counts[example.language].index_add_(0, ids, torch.ones(len(ids)))
        is_word = torch.tensor([piece.replace("'", "").isalpha() for piece in vocabulary.words])
        counts = {language: uses * is_word for language, uses in counts.items()}
        source, vectors = counts.pop(SOURCE, torch.zeros(size)), F.normalize(aligned.float())
        self._tables = [_dictionary(source, target, vectors) for target in counts.values()]
        self._weights = [float(target.sum()) ** 0.5 for target in counts.values()]

    def __call__(self, example: Example, random: Random) -> Example:
        """All of an example in another language, or now and then a stretch of it."""
        if example.language != SOURCE or not self._tables:
            return example
        table, ids = random.choices(self._tables, self._weights)[0], example.passage.ids
        # A word keeps one translation throughout, so that its repeats still match.
        choice = np.random.default_rng(random.getrandbits(32)).integers(_CHOICES, size=1_021)
        changed = ids < len(table)
        if random.random() < _MIXED_SHARE:
            edges = [0, *example.passage.lengths.cumsum()]
            start, stop = sorted(random.sample(edges, 2))
            changed[:start] = changed[stop:] = False
        translated = ids.copy()
        translated[changed] = table[ids[changed], choice[ids[changed] % len(choice)]]
        return example.showing(ids=translated)


def _dictionary(source: Tensor, target: Tensor, vectors: Tensor) -> NDArray[np.int32]:
    """[V], [V], [V, E] -> [V, _CHOICES]. A word with no near neighbour stays as it is."""
    # A language's text quotes English words, which are no translations.
    own = target * (target / target.sum() > 0.5 * source / source.sum().clamp(min=1))
    words, offered = (counts.topk(min(_WORDS, len(counts))).indices for counts in (source, own))
    words = words[source[words] > 0]
    table = torch.arange(len(vectors))[:, None].repeat(1, _CHOICES)
    bonus = _FOR_COMMON_WORDS * own[offered].log()
    for some in words.split(1_000):
        cosines = vectors[some] @ vectors[offered].T
        scores, best = (cosines + bonus).topk(_CHOICES)
        best = torch.where(scores > scores[:, :1] - 0.1, best, best[:, :1])
        near = (cosines.gather(1, best) >= _LEAST_COSINE) & (own[offered[best]] > 0)
        table[some] = torch.where(near, offered[best], table[some])
    return table.int().numpy()
