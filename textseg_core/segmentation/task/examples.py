"""Training examples, the counts that encode them, and the variations that they are shown in."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import pairwise
from random import Random

import numpy as np
from numpy.typing import NDArray

from textseg_core.segmentation.corpus.labelled import Ends, LabelledDocument
from textseg_core.segmentation.network.inputs import Passage
from textseg_core.text.vocabulary import PAD, Vocabulary
from textseg_core.text.words import STOPWORDS, words


@dataclass(frozen=True)
class Example:
    """A passage of N sentences with its labels. Slicing it takes a run of sentences."""

    passage: Passage
    ends: NDArray[np.int64]  # [N], values of Ends
    headings: NDArray[np.int64]  # [N], ids of heading words; PAD where there is none to learn

    def __len__(self) -> int:
        return len(self.ends)

    def __getitem__(self, span: slice) -> "Example":
        return Example(self.passage[span], self.ends[span], self.headings[span])


def crop(example: Example, size: int) -> list[Example]:
    """Equal pieces of at most `size` sentences."""
    pieces = -(-len(example) // size)
    edges = np.linspace(0, len(example), pieces + 1).astype(int)
    return [example[start:stop] for start, stop in pairwise(edges)]


def join_excerpts(draw: Callable[[], Example], random: Random) -> Example:
    """Excerpts of unrelated documents, as in Choi 2000: the topic alone shows each boundary.

    Sometimes there is only one, since a text need not have a boundary at all.
    """
    parts = [_excerpt(draw(), random) for _ in range(random.randint(1, 8))]
    ends = np.concatenate([np.append(part.ends[:-1], Ends.SECTION) for part in parts])
    passage = Passage(
        np.concatenate([part.passage.ids for part in parts]),
        np.concatenate([part.passage.lengths for part in parts]),
        ends >= Ends.PARAGRAPH,
        np.concatenate([part.passage.embeddings for part in parts]),
    )
    return Example(passage, ends, np.concatenate([part.headings for part in parts]))


def as_word_windows(example: Example, random: Random) -> Example:
    """The text as if it had no punctuation, each boundary moved to the nearest window's edge."""
    size, total = random.randint(10, 25), len(example.passage.ids)
    edges = np.append(np.arange(size, total, size), total)
    sentence_edges = example.passage.lengths.cumsum()
    nearest = (np.rint(sentence_edges / size).astype(int) - 1).clip(0, len(edges) - 1)
    ends = np.zeros(len(edges), dtype=np.int64)
    np.maximum.at(ends, nearest, example.ends)
    # To spare the encoder, a window's embedding is the mean of those of its words' sentences.
    by_word = example.passage.embeddings.astype(np.float32).repeat(example.passage.lengths, axis=0)
    sums = np.add.reduceat(by_word, np.arange(0, total, size))
    embeddings = (sums / np.linalg.norm(sums, axis=1, keepdims=True)).astype(np.float16)
    lengths = np.diff(edges, prepend=0)
    passage = Passage(example.passage.ids, lengths, np.zeros(len(edges), bool), embeddings)
    return Example(passage, ends, example.headings[np.searchsorted(sentence_edges, edges)])


def vary_paragraphs(example: Example, shown_share: float, random: Random) -> Example:
    """Hide the paragraph breaks, or show them: mostly as they are, sometimes fewer or more."""
    marks = example.passage.paragraph_ends
    noise = np.random.default_rng(random.getrandbits(32)).random(len(marks))
    if random.random() >= shown_share:
        marks = np.zeros_like(marks)
    elif marks.any():
        fewer, more = marks & (noise < random.uniform(0, 0.7)), marks | (noise < random.random())
        marks = random.choices([marks, fewer, more], weights=[7, 2, 1])[0]
    return replace(example, passage=replace(example.passage, paragraph_ends=marks))


def _excerpt(example: Example, random: Random) -> Example:
    edges = [0, *np.flatnonzero(example.ends[:-1] == Ends.SECTION) + 1, len(example)]
    start, stop = random.choice(list(pairwise(edges)))
    size = random.randint(3, 14)
    start = random.randint(start, max(start, stop - size))
    return example[start : min(start + size, stop)]


class CorpusCounts:
    """Counts the training documents, their words and their headings' words, in one pass."""

    def __init__(self, documents: Iterable[LabelledDocument]) -> None:
        self.documents, self.words, self._heading_words = 0, Counter[str](), Counter[str]()
        for document in documents:
            self.documents += 1
            self.words.update(words(" ".join(document.sentences)))
            for heading in dict.fromkeys(document.headings):
                self._heading_words.update(dict.fromkeys(words(heading), 1))
        for word in STOPWORDS:
            del self._heading_words[word]

    def heading_classifier(self, classes: int) -> Callable[[str], int]:
        """A heading's class is the commonest of its content words."""
        known = Vocabulary.from_counts(self._heading_words, classes).ids

        @lru_cache(maxsize=1)  # a segment's sentences share their heading
        def class_of(heading: str) -> int:
            return min((known[word] for word in words(heading) if word in known), default=PAD)

        return class_of
