"""What the model reads of a document, and where its answers belong.

It learnt from running prose, so it is shown no heading, code, table, speaker's name or time.
"""

import re
from collections.abc import Container
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from textseg_core.documents.document import Document

_NOT_WORDS = re.compile(r"\xad(?:\r?\n)?|https?://\S+")
_HYPHEN_AT_LINE_END = re.compile(r"-[ \t]*[\r\n]")
_DIVIDED_WORD = re.compile(r"\b([^\W\d]+)-[ \t]*(?:\r\n|\r|\n)\s*([^\W\d]+)")


class Prose:
    """A document's running `sentences`, with divided words joined, and `paragraph_ends`.

    A transcript also has `speakers`. Its lines follow its turns and cues, so they end no paragraph.
    """

    def __init__(self, document: Document, known_words: Container[str]) -> None:
        self._document = document
        self._kept = [
            index
            for index, span in enumerate(document.sentences)
            if document.blocks[span.block].is_prose
        ]
        spans = [document.sentences[index] for index in self._kept]
        self.sentences = [document.spoken(start, end) for start, end, _ in spans]
        text = document.text
        if "\xad" in text or "http" in text or _HYPHEN_AT_LINE_END.search(text):
            self.sentences = [_repair(sentence, known_words) for sentence in self.sentences]
        self.speakers = [document.speaker(s.start) for s in spans] if document.turns else []
        # A list reads as one paragraph.
        breaks = [
            a.block != b.block and not document.blocks[b.block].attached for a, b in pairwise(spans)
        ]
        shown = not (document.turns or document.cues)
        self.paragraph_ends = [*breaks, True][: len(spans)] if shown else [False] * len(spans)

    def place(self, probabilities: NDArray[np.float64]) -> tuple[float, ...]:
        """Spread the prose sentences' probabilities over all of the document's sentences.

        A boundary between two prose sentences lies before the first heading between them, or else
        after the code and tables that the earlier one introduces.
        """
        spans, blocks = self._document.sentences, self._document.blocks
        placed = [0.0] * len(spans)
        for (index, following), probability in zip(
            pairwise(self._kept), probabilities.round(6).tolist(), strict=False
        ):
            while index + 1 < following and blocks[spans[index + 1].block].kind != "heading":
                index += 1
            placed[index] = probability
        return (*placed[:-1], 1.0) if placed else ()


def _repair(sentence: str, known_words: Container[str]) -> str:
    """Join "con-/crete" across a line end, but not "well-/known"."""
    sentence = _NOT_WORDS.sub("", sentence)
    if not _HYPHEN_AT_LINE_END.search(sentence):
        return sentence
    return _DIVIDED_WORD.sub(
        lambda match: (
            match[1] + match[2] if (match[1] + match[2]).lower() in known_words else match[0]
        ),
        sentence,
    )
