"""Fits papers' abstracts to a writer's fixed number of plain sentences."""

import re
from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from textseg_core.writing.corpus import StoryRecord

# The writer has no brackets, and an aside without them breaks its sentence.
_ASIDE = re.compile(r" ?(?:\([^()]*\)|\[[^\[\]]*\])")
_LINK = re.compile(r"https?:|www\.|github\.", re.IGNORECASE)


def condense(records: Iterable[StoryRecord], length: int) -> Iterator[StoryRecord]:
    """A long abstract keeps its opening and its conclusion. A short one is left out."""
    for record in records:
        plain = (_ASIDE.sub("", s) for s in record.sentences if not _LINK.search(s))
        sentences = [sentence for sentence in plain if any(map(str.isalpha, sentence))]
        if len(sentences) >= length:
            yield replace(record, sentences=[*sentences[: length - 1], sentences[-1]])
