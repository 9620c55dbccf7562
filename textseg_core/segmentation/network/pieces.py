"""Text in any language to word pieces, by longest match (Wu et al. 2016).

A common word is one piece. A later piece of a rarer word is marked, as in "hive" and "##keeper",
except in scripts that put no space between words. Each punctuation mark is a piece too.
"""

import re
import struct
import unicodedata
from collections.abc import Callable, Container, Iterator, Mapping

INNER = "##"
MAX_PIECE = 20  # characters

# Thai, Lao, Burmese, Khmer, kana and Han.
_UNSPACED = r"\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3005\u3041-\u30fa\u30fc\u3400-\u9fff"
_MAX_UNSPACED_PIECE = 8
# Indic and Arabic words hold combining marks, which `\w` does not match.
_MARKS = "".join(c for c in map(chr, range(0x300, 0xE00)) if unicodedata.category(c)[0] == "M")
_RUN = re.compile(
    rf"[{_UNSPACED}]+|(?:[^\W{_UNSPACED}]|[{_MARKS}])+(?:'(?:[stdm]|ll|re|ve)\b)?|[^\s\u200b-\u200f]"
)
_ASCII_RUN = re.compile(r"\w+(?:'(?:[stdm]|ll|re|ve)\b)?|\S", re.ASCII)  # the same, but quicker
is_unspaced = re.compile(f"[{_UNSPACED}]").match
_SET_APART = [(mark, f" {mark} ") for mark in ',."()-']
_pack = struct.Struct("=i").pack


def chunks(text: str) -> list[str]:
    """What lies between spaces, with the commonest marks set apart so that most are one word."""
    text = unicodedata.normalize("NFKC", text).replace("’", "'")
    for mark, spaced in _SET_APART:
        text = text.replace(mark, spaced)
    return text.split()


def runs(chunk: str) -> list[str]:
    """A chunk's words, marks and stretches of an unspaced script."""
    return (_ASCII_RUN if chunk.isascii() else _RUN).findall(chunk)


def split_run(run: str, known: Container[str]) -> Iterator[str]:
    """The longest known piece, again and again. An unknown character is a piece by itself."""
    inner, longest = ("", _MAX_UNSPACED_PIECE) if is_unspaced(run) else (INNER, MAX_PIECE)
    start, mark = 0, ""
    while start < len(run):
        for stop in range(min(len(run), start + longest), start, -1):
            if (piece := mark + run[start:stop]) in known:
                break
        else:
            piece = run[start]
        yield piece
        start, mark = stop, inner


class PieceIds(dict[str, bytes]):
    """From a lower-case chunk to the ids of its pieces, packed as int32 so that they join quickly.

    It holds the vocabulary alone, and never remembers a text's words.
    """

    def __init__(self, ids: Mapping[str, int], unknown_id: Callable[[str], int]) -> None:
        super().__init__((piece, _pack(id)) for piece, id in ids.items() if piece[0] not in "<#")
        self._ids, self._unknown_id = ids, unknown_id

    def __missing__(self, chunk: str) -> bytes:
        found, packed = self.get, b""
        for run in (chunk,) if chunk.isascii() and chunk.isalnum() else runs(chunk):
            packed += found(run) or b"".join(
                [found(piece) or self._spare(piece) for piece in split_run(run, self._ids)]
            )
        return packed

    def _spare(self, piece: str) -> bytes:
        return _pack(self._ids.get(piece) or self._unknown_id(piece))
