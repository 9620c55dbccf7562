"""Lines of plain text that Markdown would mistake for a fence, an underline or a list."""

import re
from collections.abc import Sequence

from textseg_core.documents.lines import LINE_BREAK, ends_sentence, wrap_width

_MARKER = re.compile(r"\s*(?:[-*+]|\d+[.)]) ")
_FENCE = re.compile(r"[\s>]*(?:(?:[-*+]|\d+[.)]) +)?(`{3,}+(?!.*`)|~{3,})\s*(.*)")
_TOO_SHORT_TO_UNDERLINE = ("-", "--", "=", "==")
_PROSE = "x"


def hide_false_markup(text: str) -> str:
    """A copy for the Markdown parser with those lines disguised. It has as many lines."""
    lines = LINE_BREAK.split(text)
    hidden = list(lines)
    for index in _stray_fences(lines):
        is_rule = not lines[index].strip(" \t~")
        hidden[index] = lines[index].replace("~", "-") if is_rule else _PROSE
    in_list = False
    for index, line in enumerate(lines):
        if not line.strip():
            in_list = False
        elif line.strip() in _TOO_SHORT_TO_UNDERLINE and not in_list:
            hidden[index] = _PROSE
        elif not in_list and _MARKER.match(line):
            in_list = not _continues_sentence(lines, index)
            hidden[index] = hidden[index] if in_list else _PROSE
    return "\n".join(hidden)


def _stray_fences(lines: Sequence[str]) -> list[int]:
    """The lines of fences that nothing closes, and of tildes that only underline or divide."""
    fences = [(i, match[1], match[2]) for i, m in enumerate(lines) if (match := _FENCE.match(m))]
    closable, longest = set(), {"`": 0, "~": 0}
    for index, marks, language in reversed(fences):
        if len(marks) <= longest[marks[0]]:
            closable.add(index)
        if not language:
            longest[marks[0]] = max(longest[marks[0]], len(marks))

    stray, opener = [], ""
    for index, marks, language in fences:
        if opener:
            opener = "" if marks.startswith(opener) and not language else opener
        elif index in closable and (marks[0] == "`" or _opens_code(lines, index, marks, language)):
            opener = marks
        else:
            stray.append(index)
    return stray


def _opens_code(lines: Sequence[str], index: int, tildes: str, language: str) -> bool:
    if language:
        return "~" not in language
    above = lines[index - 1].strip() if index else ""
    return len(tildes) == 3 and above[-1:] in ("", ":") and bool(lines[index + 1].strip())


def _continues_sentence(lines: Sequence[str], index: int) -> bool:
    """Whether wrapping put this dash or number first. A list goes on with an item or an indent."""
    above, line = lines[index - 1].rstrip() if index else "", lines[index]
    below = lines[index + 1] if index + 1 < len(lines) else ""
    if not above or above.endswith(":") or ends_sentence(above):
        return False
    if _MARKER.match(below) or (below.strip() and _indent(below) > _indent(line)):
        return False
    return wrap_width([f"{above}\n{line}"]) is not None


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())
