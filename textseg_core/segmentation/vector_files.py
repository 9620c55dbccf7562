"""Files in word2vec's format: binary or text, plain or compressed."""

import lzma
import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from gensim import utils
from gensim.models import KeyedVectors
from numpy.typing import NDArray

from textseg_core.errors import InputError

_HEADER = re.compile(rb"\d+ (\d+)\s*")
_TEXT_ENTRY = re.compile(rb"\S+(?: (?:[-+.\deE]+|nan|-?inf)){2,}\s*")
_LONGEST_LINE = 2**20


@dataclass(frozen=True)
class VectorFile:
    """Only its first lines are read until the vectors are asked for."""

    path: Path
    size: int
    binary: bool
    has_header: bool  # GloVe's text files have none

    @classmethod
    def open(cls, path: Path) -> "VectorFile":
        path = path.expanduser().absolute()
        if not path.is_file():
            raise InputError(
                f"There is no file {path}. Correct word2vec_file, or remove it to train vectors."
            )
        with _reading(path), utils.open(str(path), "rb") as file:
            first, second = file.readline(_LONGEST_LINE), file.readline(_LONGEST_LINE)
            # The content decides, since names such as .bin and .vec are used for both forms.
            if header := _HEADER.fullmatch(first):
                binary = not _TEXT_ENTRY.fullmatch(second)
                return cls(path, int(header[1]), binary, has_header=True)
            if _TEXT_ENTRY.fullmatch(first):
                return cls(path, len(first.split()) - 1, binary=False, has_header=False)
            raise ValueError("its first line is neither `COUNT SIZE` nor a word and its numbers")

    def read(self, limit: int) -> tuple[dict[str, int], NDArray[np.float32]]:
        """The first `limit` entries, in order, each with its row in the vectors [entries, size]."""
        with _reading(self.path):
            loaded = KeyedVectors.load_word2vec_format(
                str(self.path),
                binary=self.binary,
                no_header=not self.has_header,
                limit=limit,
                unicode_errors="replace",  # the original tool cuts long words within a character
            )
        return loaded.key_to_index, loaded.vectors


@contextmanager
def _reading(path: Path) -> Iterator[None]:
    try:
        yield
    except (OSError, EOFError, ValueError, zlib.error, lzma.LZMAError) as error:
        raise InputError(
            f"{path} cannot be read as word2vec vectors: {error}. If it is a download, fetch it "
            "again; if it is a gensim model, export it with save_word2vec_format."
        ) from None
