"""What HTML shows by position, written on one line: indices, MathML and list numbers."""

import re
from collections.abc import Iterator

from lxml import etree

_DIGITS = "0123456789+-−–=(), "
_SCRIPTS = {
    "sup": ("^", str.maketrans(_DIGITS, "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻⁼⁽⁾, ")),
    "sub": ("_", str.maketrans(_DIGITS, "₀₁₂₃₄₅₆₇₈₉₊₋₋₋₌₍₎, ")),
}
_CLEAR_ON_THE_LINE = re.compile(r"st|nd|rd|th|\[.*\]|\W*", re.DOTALL)
_ONE_TERM = re.compile(r"[\w.]*|.|\([^()]*\)")
_LAYOUTS = {
    "msup": "{}^{}",
    "mover": "{}^{}",
    "msub": "{}_{}",
    "munder": "{}_{}",
    "msubsup": "{}_{}^{}",
    "munderover": "{}_{}^{}",
    "mfrac": "{}/{}",
    "mroot": "{}^(1/{})",
}
_WRAPPERS = {"msqrt": "√({})", "mfenced": "({})", "mtr": "[{}]"}
_INTEGER = re.compile(r"-?\d{1,9}")
_ROMAN = ("", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix")


def script(text: str, tag: str) -> str:
    """The text of a `sup` or `sub` element, written on the line, as in 10⁶ or x_i."""
    mark, digits = _SCRIPTS[tag]
    core = text.strip()
    if _CLEAR_ON_THE_LINE.fullmatch(core):
        return text
    written = core.translate(digits) if set(core) <= set(_DIGITS) else mark + _term(core)
    return text.replace(core, written)


def formula(element: etree._Element) -> str:
    """A MathML element on one line, such as `x^2 = 1/(a + b)`."""
    tag = local_name(element)
    if tag in ("annotation", "annotation-xml", "mphantom"):
        return ""
    parts = [formula(child) for child in element]
    if tag in _LAYOUTS and _LAYOUTS[tag].count("{}") == len(parts):
        return _LAYOUTS[tag].format(*map(_term, parts))
    pieces = [element.text or ""]
    for part, child in zip(parts, element, strict=True):
        pieces += [part, child.tail or ""]
    return _WRAPPERS.get(tag, "{}").format(" ".join(" ".join(pieces).split()))


def local_name(element: etree._Element) -> str:
    """The tag without the prefix, as in `m:math`, that an HTML parser leaves on it."""
    return element.tag.rpartition(":")[2]


def item_numbers(ordered_list: etree._Element) -> Iterator[tuple[etree._Element, str]]:
    """Each item of an `ol`, with the numeral that a browser shows for it."""
    items = ordered_list.findall("li")
    step = 1 if ordered_list.get("reversed") is None else -1
    number = _integer(ordered_list.get("start", ""), 1 if step > 0 else len(items))
    for item in items:
        number = _integer(item.get("value", ""), number)
        yield item, _numeral(number, ordered_list.get("type", "1"))
        number += step


def _term(text: str) -> str:
    return text if _ONE_TERM.fullmatch(text) else f"({text})"


def _integer(attribute: str, default: int) -> int:
    return int(attribute) if _INTEGER.fullmatch(attribute) else default


def _numeral(number: int, style: str) -> str:
    numeral = str(number)
    if style in ("a", "A") and 0 < number <= 26:
        numeral = chr(ord("a") + number - 1)
    elif style in ("i", "I") and 0 < number < 40:
        numeral = "x" * (number // 10) + _ROMAN[number % 10]
    return numeral.upper() if style.isupper() else numeral
