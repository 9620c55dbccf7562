"""Where sentences start in one run of prose."""

import re
from collections.abc import Callable
from functools import partial
from itertools import accumulate, pairwise

import sentencex

from textseg_core.documents.abbreviations import resolve_dots
from textseg_core.documents.languages import paragraph_language

_LONG_QUOTATION = 400
_PIECE = 5000
_PIECE_MARGIN = 1000

# What may follow a sentence's stop: closing quotes, then footnote marks and the ends of emphasis.
_CLOSERS = r"""["'”’»」』）)\]]{0,3}"""
_NOTE_MARKS = "⁰¹²³⁴⁵⁶⁷⁸⁹†‡"
_NOTE = rf"[{_NOTE_MARKS}]|\[[^\[\]]{{1,20}}\](?!\()| ?\[\d[\d ,;–-]*+\](?![(:])"
_TRAILER = rf"(?:{_NOTE})(?:[,–]?(?:{_NOTE}))*+|[*_~]++(?!\w)|</\w+>"
SENTENCE_END = rf"[.!?…。．｡！？।॥؟۔]{_CLOSERS}((?:{_TRAILER})*+)"

_OTHER_SPACES = "".join(filter(str.isspace, map(chr, range(0x3001)))).replace(" ", "")
_SPACE_OR_SURROGATE = re.compile(rf"[{_OTHER_SPACES}\ud800-\udfff]")
_QUOTE_OR_BRACKET = re.compile(r"""["“”«»„「」()\[\]'‘’](?<!\w['‘’](?=\w))""")
_ELIDES = r"(?<!\w.)(?=(?i:\d0s|\d\d|em|n|till?|tis|twas|cause|bout)\b)"

_Repair = tuple[str, str, str | Callable[[re.Match[str]], str]]
# The marks that call for a repair, its pattern and the replacement. Every replacement keeps the
# length, so offsets into the copy are offsets into the text. A search is several times faster for
# a pattern that opens with a literal.
_REPAIR_RULES: list[_Repair] = [
    # An image's "!", and the apostrophe of an elision, which would open a quotation.
    ("[", r"!(?:(?=\[[^\[\]]*\]\()|(?<![^ \[]!)(?=\[))", "X"),
    ("'", f"'{_ELIDES}", "X"),
    ("‘", f"‘{_ELIDES}", "X"),
    # Hebrew writes acronyms with a quotation mark, and English writes inches with one.
    ("אבהוילמרת", '"(?<=[א-ת].)(?=[א-ת])', "x"),
    ('"', r'"(?:(?<!\w.)(?! )[^"]*"|(?<=[\d¼½¾].))', lambda m: "x" if m[0] == '"' else m[0]),
    # A full-width decimal point, a stop in a Chinese title, and the danda before a verse's number.
    ("．", r"．(?<=\d.)(?=\d)", "x"),
    ("《", r"《[^《》]{1,60}》", lambda m: "x" * len(m[0])),
    ("।॥", r"[।॥](?= ?\d{1,3}(?:\.\d{1,3})? ?[।॥])", "x"),
    # sentencex does not know these as a quotation, and ends no sentence at a closing bracket.
    ("『", r"『([^『』「」]*+)』", r"「\1」"),
    ("）", r"([。！？])）(?![。！？，、ぁ-ゟ])", r"）\1"),
    # It ends none at an ellipsis of one character, or at Greek's own question mark.
    ("…", r"…(?= +[A-HJ-ZÀ-ÞА-Я¿¡])", "?"),
    ("\u037e", "\u037e", ";"),
    # It also reads on past a full-width stop into a number or a small Latin letter.
    ("。！？", r"([。！？](?<!\d。)[”」]? *+)[0-9a-z]", r"\1X"),
    (
        _NOTE_MARKS + "[*_~<",
        SENTENCE_END + r"(?<=[^.!?])",
        lambda m: m[0].removesuffix(m[1]).ljust(len(m[0])),
    ),
]
_REPAIRS = [
    (frozenset(marks), partial(re.compile(pattern).sub, replacement))
    for marks, pattern, replacement in _REPAIR_RULES
]
_REPAIR_MARKS = frozenset().union(*(marks for marks, _ in _REPAIRS))
_ORDINARY = bytes(code for code in range(0x20, 0x7F) if chr(code) not in _REPAIR_MARKS)


_ENDS_IN_CITATION = re.compile(
    r"\b(?:Admin|Ann|App|Bankr|Cir|Civ|Comp|Cong|Const|Crim|Ct|Ed|Evid|Exec|Harv|Proc|Pub|Regs?"
    r"|Rptr|Sess|Stat|Supp)\. +(?:[LPR]\. +)?$"
)
_CITATION_GOES_ON = re.compile(r"[\d§¶(]|[A-Z][a-z]{0,4}\.|(?:Code|Laws?|Order)\b")
# Nearly every sentence ends like this, and such an end needs none of the checks below.
_PLAIN_END = re.compile(
    r"""(?:(?<=[a-z]{2}\. )|(?<=\d{4}\. )|(?<=\w\w[")]\. )|(?<=\w\w\." ))"""
    rf"(?!{_CITATION_GOES_ON.pattern})[A-Z]"
)
_INSIDE_NAME_OR_CLAUSE = re.compile(
    r"(?<=[.!?])[A-Za-z]|[,;:，、；：،]|(?<=\])\("
    # Japanese and Korean attach a particle to a quotation, and Russian and Spanish a dash.
    r"|(?<=[」』”）！？])(?:と(?!ころ|ても|にかく|もかく|りあえず|きに|もに)|って|など)"
    r"""|(?<=[」』”）])[のをがにへ]|(?<=["”’」])[가-힣]"""
    r"|(?<=[!?»…] )(?:[—–-] [а-яёіїєў]|—[a-zá-ú])|(?<=» )[α-ώ]"
)
_ENDS_IN_OPENER = re.compile(r"""(?:(?<= )["'(\[]|[“‘「])+$""")
_ENDS_IN_COUNTER = re.compile(r"\b(?:vols?|pp?|ch|chap|sec|eqs?|figs?|art|ca|approx)\. +$", re.I)
_ONLY_ENUMERATOR = re.compile(r"[\s>*+-]*(?:\d{1,3}\.)*(?:\d{1,3}|[a-zA-Z])[.)] *")
_WORD_CHARACTER = re.compile(r"\w")


def sentence_starts(text: str, language: str = "en") -> list[int]:
    """Where each sentence starts, the first at 0. A line break counts as a space.

    `language` is the document's. A text that is plainly in another is read as that.
    """
    flat = _flatten(text)
    language = paragraph_language(flat, language)
    marked = flat if language == "en" else resolve_dots(flat, language)
    starts = [0]
    for start, end in pairwise(_candidates(marked, language)):
        if _PLAIN_END.match(flat, start):
            starts.append(start)
            continue
        if opener := _ENDS_IN_OPENER.search(flat, max(0, start - 4), start):
            start = opener.start()
        if _stands_alone(flat, starts[-1], start, end):
            starts.append(start)
    return starts


def _flatten(text: str) -> str:
    """A copy without the marks that mislead sentencex."""
    flat = text.replace("\n", " ")
    # One quick pass shows the few repairs that can apply, where each pattern would need its own.
    encoded = flat.encode("utf-8", "surrogatepass")
    unusual = encoded.translate(None, _ORDINARY).decode("utf-8", "surrogatepass")
    if not unusual.isprintable():
        flat = _SPACE_OR_SURROGATE.sub(" ", flat)
    if marks := _REPAIR_MARKS.intersection(unusual):
        for triggers, repair in _REPAIRS:
            if not marks.isdisjoint(triggers):
                flat = repair(flat)
    return flat


def _candidates(flat: str, language: str) -> list[int]:
    """Where each sentence but the first may start, and then the text's length.

    sentencex keeps a quotation whole, so a long or unclosed one is read again without marks.
    """
    # Its English rules are its best: others miss initials, or a sentence that opens with a number.
    rules = "el" if language == "el" else "en"
    ends, start = [], 0
    for end in _library_ends(flat, rules):
        if end - start > _LONG_QUOTATION:
            unquoted = _QUOTE_OR_BRACKET.sub(" ", flat[start:end])
            ends += [start + inner for inner in _library_ends(unquoted, rules)[:-1]]
        ends.append(end)
        start = end
    return ends


def _library_ends(flat: str, rules: str) -> list[int]:
    """sentencex takes quadratic time on some texts, so it reads a long one a piece at a time."""
    if len(flat) <= _PIECE:
        return list(accumulate(map(len, sentencex.segment(rules, flat))))
    ends, start = [], 0
    while len(flat) - start > _PIECE:
        # Near a piece's end, a quotation may have lost its closing mark.
        sure = _PIECE - _PIECE_MARGIN
        found = [end for end in _library_ends(flat[start : start + _PIECE], rules) if end <= sure]
        ends += [start + end for end in found]
        start += max([_PIECE_MARGIN, *found])
    return ends + [start + end for end in _library_ends(flat[start:], rules)]


def _stands_alone(flat: str, previous: int, start: int, end: int) -> bool:
    return bool(
        _WORD_CHARACTER.search(flat, previous, start)
        and _WORD_CHARACTER.search(flat, start, end)
        and not _INSIDE_NAME_OR_CLAUSE.match(flat, start)
        and not _ONLY_ENUMERATOR.fullmatch(flat, previous, start)
        and not (flat[start].isdigit() and _ENDS_IN_COUNTER.search(flat, max(0, start - 12), start))
        and not _inside_citation(flat, start)
    )


def _inside_citation(flat: str, start: int) -> bool:
    return bool(
        _CITATION_GOES_ON.match(flat, start)
        and _ENDS_IN_CITATION.search(flat, max(0, start - 16), start)
    )
