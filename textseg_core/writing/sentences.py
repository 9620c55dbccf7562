"""A text's sentences, whether it is ordinary prose or a research corpus's tokens."""

import re
from itertools import pairwise

from textseg_core.documents.sentences import sentence_starts

_MARKER = re.compile(r"</s>", re.IGNORECASE)
_AFTER_LONE_STOP = re.compile(r"(?<= [.!?]) (?![.!?)]|'')")


def split_sentences(text: str) -> list[str]:
    text = " ".join(text.split())
    if _MARKER.search(text):
        parts = _MARKER.split(text)
    elif text.islower() and _AFTER_LONE_STOP.search(text):
        parts = _AFTER_LONE_STOP.split(text)
    else:
        parts = [text[start:end] for start, end in pairwise([*sentence_starts(text), len(text)])]
    return [part.strip() for part in parts if part.strip()]
