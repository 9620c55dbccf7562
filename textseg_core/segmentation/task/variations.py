"""The ways in which a training document is varied, so that a model reads more than its corpora."""

from collections.abc import Callable
from dataclasses import replace
from itertools import pairwise
from random import Random

import numpy as np
from numpy.typing import NDArray

from textseg_core.segmentation.corpus.labelled import Ends
from textseg_core.segmentation.network.inputs import Passage
from textseg_core.segmentation.task.examples import Example
from textseg_core.text.vocabulary import UNK


def crop(example: Example, size: int) -> list[Example]:
    """Equal pieces of at most `size` sentences."""
    pieces = -(-len(example) // size)
    edges = np.linspace(0, len(example), pieces + 1).astype(int)
    return [example[start:stop] for start, stop in pairwise(edges)]


def join_excerpts(draw: Callable[[], Example], random: Random) -> Example:
    """Excerpts of unrelated documents, as in Choi 2000: the topic alone shows each boundary.

    Often there is only one, since a text need not have a boundary at all.
    """
    count = max(1, random.randint(-1, 8))
    parts = [_on_one_topic(draw(), 14 if count > 1 else 30, random) for _ in range(count)]
    ends = np.concatenate([np.append(part.ends[:-1], Ends.SECTION) for part in parts])
    passage = Passage(
        np.concatenate([part.passage.ids for part in parts]),
        np.concatenate([part.passage.lengths for part in parts]),
        ends >= Ends.PARAGRAPH,
        np.zeros_like(ends),
        np.concatenate([part.passage.embeddings for part in parts]),
    )
    headings = np.concatenate([part.headings for part in parts])
    return replace(parts[0], passage=passage, ends=ends, headings=headings)


def one_section(example: Example, random: Random) -> Example | None:
    """A section as a document, whose subsections are then its sections, if it has three."""
    spans = [
        (start, stop)
        for start, stop in _spans(example, Ends.SECTION)
        if np.count_nonzero(example.ends[start:stop] >= Ends.SUBSECTION) >= 3
    ]
    if not spans:
        return None
    section = example.excerpt(*random.choice(spans))
    ends = np.where(section.ends == Ends.SUBSECTION, Ends.SECTION, section.ends)
    return replace(section, ends=ends)


def single_topics(example: Example, random: Random) -> list[Example]:
    """A few undivided sections as documents. A corpus has only texts with several topics."""
    spans = [span for span in _spans(example, Ends.SUBSECTION) if span[1] - span[0] <= 60]
    return [example.excerpt(*span) for span in random.sample(spans, min(3, len(spans)))]


def as_word_windows(example: Example, is_mark: NDArray[np.bool_], random: Random) -> Example:
    """The text as if it had no punctuation. `is_mark` [V] tells which ids are punctuation."""
    passage = example.passage
    spoken = ~is_mark[np.where(passage.ids < len(is_mark), passage.ids, UNK)]
    starts = passage.lengths.cumsum() - passage.lengths
    spoken[starts] |= ~np.logical_or.reduceat(spoken, starts)  # no sentence is left empty
    lengths = np.add.reduceat(spoken.astype(np.int64), starts)
    size, total = random.randint(12, 24), lengths.sum()
    unmarked = example.showing(ids=passage.ids[spoken], lengths=lengths)
    return _divided(unmarked, np.append(np.arange(size, total, size), total))


def with_longer_sentences(example: Example, random: Random) -> Example:
    """Some sentences run together, as another transcriber would have left them."""
    stays = _noise(len(example), random) > random.uniform(0, 0.6)
    stays |= np.append(np.diff(example.passage.speakers) != 0, True) | (example.ends > 0)
    return _divided(example, example.passage.lengths.cumsum()[stays])


def vary_paragraphs(example: Example, shown_share: float, random: Random) -> Example:
    """Hide the paragraph breaks, or show them: mostly as they are, sometimes fewer or more."""
    marks = example.passage.paragraph_ends
    noise = _noise(len(marks), random)
    if random.random() >= shown_share:
        marks = np.zeros_like(marks)
    elif marks.any():
        fewer, more = marks & (noise < random.uniform(0, 0.7)), marks | (noise < random.random())
        marks = random.choices([marks, fewer, more], weights=[8, 1, 1])[0]
    return example.showing(paragraph_ends=marks)


def without_some_words(example: Example, share: float, random: Random) -> Example:
    """Each use of a share of the words becomes an unknown word, which still matches its repeats."""
    ids = example.passage.ids
    hidden = _noise(4_093, random)[ids % 4_093] < share
    return example.showing(ids=np.where(hidden, ids | 2**28, ids))


def _divided(example: Example, edges: NDArray[np.int64]) -> Example:
    """The same words in units that stop at `edges`, each boundary moved to the nearest."""
    passage, starts = example.passage, np.append(0, edges[:-1])
    stops = passage.lengths.cumsum()
    nearest = np.searchsorted((edges[:-1] + edges[1:]) / 2, stops)
    ends, breaks = np.zeros(len(edges), np.int64), np.zeros(len(edges), np.bool_)
    np.maximum.at(ends, nearest, example.ends)
    np.maximum.at(breaks, nearest, passage.paragraph_ends)
    # To spare the encoder, a unit's embedding is the mean of those of its words' sentences.
    by_word = passage.embeddings.astype(np.float32).repeat(passage.lengths, axis=0)
    sums = np.add.reduceat(by_word, starts)
    embeddings = (sums / np.linalg.norm(sums, axis=1, keepdims=True)).astype(np.float16)
    middle = np.searchsorted(stops, (starts + edges) / 2)
    divided = Passage(passage.ids, edges - starts, breaks, passage.speakers[middle], embeddings)
    return replace(example, passage=divided, ends=ends, headings=example.headings[middle])


def _spans(example: Example, unit: Ends) -> list[tuple[int, int]]:
    return [*pairwise([0, *np.flatnonzero(example.ends[:-1] >= unit) + 1, len(example)])]


def _on_one_topic(example: Example, most: int, random: Random) -> Example:
    start, stop = random.choice(_spans(example, Ends.SUBSECTION))
    size = random.randint(3, most)
    start = random.randint(start, max(start, stop - size))
    return example[start : min(start + size, stop)]


def _noise(count: int, random: Random) -> NDArray[np.float64]:
    return np.random.default_rng(random.getrandbits(32)).random(count)
