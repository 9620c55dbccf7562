"""What a person types for a writer, read before the model is loaded or downloaded."""

import re
from itertools import pairwise

from textseg_core.documents.sentences import SENTENCE_END, sentence_starts

MAX_DRAFT = 5_000  # characters

_FINISHED = re.compile(rf"{SENTENCE_END}$")


def split_draft(text: str, length: int) -> list[str]:
    """Read one sentence a line, or running text, which may be wrapped."""
    lines = [" ".join(line.split()) for line in text.splitlines() if line.strip()]
    if len(lines) == length and all(map(_FINISHED.search, lines)):
        return lines
    running = " ".join(lines)
    bounds = pairwise([*sentence_starts(running), len(running)])
    sentences = [running[start:end].strip() for start, end in bounds]
    if len(sentences) == length or any(len(sentence_starts(line)) > 1 for line in lines):
        return sentences
    return lines
