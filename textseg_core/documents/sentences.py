"""Where sentences start in one run of prose."""

import re
from itertools import pairwise

import sentencex

WINDOW_WORDS = 15
_RUN_ON_WORDS = 50  # so many with no punctuation are not a sentence
_MOST_WORDS = 200  # and nor are so many with it
_LONG_QUOTATION = 400

# What may follow a sentence's stop: closing quotes, then footnote marks and the ends of emphasis.
_CLOSERS = r"""["'”’»」)\]]{0,3}"""
_NOTE = r"[⁰¹²³⁴-⁹†‡]|\[[^\[\]]{1,20}\](?!\()| ?\[\d[\d ,;–-]*+\](?![(:])"
_TRAILER = rf"(?:{_NOTE})(?:[,–]?(?:{_NOTE}))*+|[*_~]++(?!\w)|</\w+>"
SENTENCE_END = rf"[.!?…。！？।؟]{_CLOSERS}((?:{_TRAILER})*+)"

# Every substitution keeps the length, so offsets into the copy are offsets into the text.
# A search is several times faster for one class, or for branches that open with a literal.
_OTHER_SPACES = "".join(filter(str.isspace, map(chr, range(0x3001)))).replace(" ", "")
_SPACE_OR_SURROGATE = re.compile(rf"[{_OTHER_SPACES}\ud800-\udfff]")
_QUOTE_OR_BRACKET = re.compile(r"""["“”«»„「」()\[\]]|(?<!\w)['‘’]|['‘’](?!\w)""")
_TRAILED_STOP = re.compile(SENTENCE_END + r"(?<=[^.!?])")
# An image's "!", and the apostrophe of an elision, which would open a quotation.
_ELIDES = r"(?<!\w.)(?=(?i:\d0s|\d\d|em|n|till?|tis|twas|cause|bout)\b)"
_FALSE_MARK = re.compile(rf"!(?=\[[^\[\]]*\]\()|!(?<![^ \[]!)(?=\[)|'{_ELIDES}|‘{_ELIDES}")
_QUOTATION_OR_INCHES = re.compile(r""""(?<!\w.)(?! )[^"]*"|"(?<=[\d¼½¾].)""")

_INSIDE_NAME_OR_CLAUSE = re.compile(r"(?<=[.!?])[A-Za-z]|[,;:]|(?<=\])\(")
_ENDS_IN_OPENER = re.compile(r"""(?:(?<= )["'(\[]|[“‘「])+$""")
_ENDS_IN_COUNTER = re.compile(r"\b(?:vols?|pp?|ch|chap|sec|eqs?|figs?|art|ca|approx)\. +$", re.I)
_ONLY_ENUMERATOR = re.compile(r"[\s>*+-]*(?:\d{1,3}\.)*(?:\d{1,3}|[a-zA-Z])[.)] *")
_WORD_CHARACTER = re.compile(r"\w")
_WORD = re.compile(r"\S+")
_PAUSE = re.compile(r"[,;:.!?]")


def sentence_starts(text: str) -> list[int]:
    """Where each sentence starts, the first at 0. A line break counts as a space."""
    flat = _flatten(text)
    starts = [0]
    for start, end in pairwise([*_candidates(flat), len(flat)]):
        if opener := _ENDS_IN_OPENER.search(flat, max(0, start - 4), start):
            start = opener.start()
        if _stands_alone(flat, starts[-1], start, end):
            starts.append(start)
    return starts


def word_windows(text: str) -> list[int]:
    """Where to divide a "sentence" that is really unpunctuated speech; for others, nowhere."""
    count = len(text.split()) if len(text) > 2 * _RUN_ON_WORDS else 0
    if count <= _RUN_ON_WORDS:
        return []
    if count <= min(_MOST_WORDS, _RUN_ON_WORDS * len(_PAUSE.findall(text))):
        return []
    starts = [word.start() for word in _WORD.finditer(text)]
    windows = round(count / WINDOW_WORDS)
    return [starts[count * index // windows] for index in range(1, windows)]


def _flatten(text: str) -> str:
    """A copy without the marks that mislead sentencex."""
    flat = _FALSE_MARK.sub("X", _SPACE_OR_SURROGATE.sub(" ", text))
    flat = _QUOTATION_OR_INCHES.sub(lambda match: "x" if match[0] == '"' else match[0], flat)
    return _TRAILED_STOP.sub(lambda m: m[0].removesuffix(m[1]).ljust(len(m[0])), flat)


def _candidates(flat: str) -> list[int]:
    """sentencex keeps a quotation whole, so a long or unclosed one is read again without marks."""
    starts = []
    for start, end in pairwise([*_library_starts(flat), len(flat)]):
        starts.append(start)
        if end - start > _LONG_QUOTATION:
            unquoted = _QUOTE_OR_BRACKET.sub(" ", flat[start:end])
            starts += [start + inner for inner in _library_starts(unquoted)[1:]]
    return starts


def _library_starts(flat: str) -> list[int]:
    return [span["start_index"] for span in sentencex.get_sentence_boundaries("en", flat)]


def _stands_alone(flat: str, previous: int, start: int, end: int) -> bool:
    return bool(
        _WORD_CHARACTER.search(flat, previous, start)
        and _WORD_CHARACTER.search(flat, start, end)
        and not _INSIDE_NAME_OR_CLAUSE.match(flat, start)
        and not _ONLY_ENUMERATOR.fullmatch(flat, previous, start)
        and not (flat[start].isdigit() and _ENDS_IN_COUNTER.search(flat, max(0, start - 12), start))
    )
