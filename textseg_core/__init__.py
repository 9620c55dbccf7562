"""Split documents into topics, and write stories from titles.

`Segmenter` splits a `Document`, which `read_document` makes from a file, and `export` turns the
resulting `Segmentation` into a file. `Writer` gives a `Story` for a title. Bad input raises
`InputError`. torch is imported only when a model is loaded.
"""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from textseg_core._public import (
        Document,
        InputError,
        Segmentation,
        Segmenter,
        Story,
        Writer,
        export,
        read_document,
    )

__all__ = [
    "Document",
    "InputError",
    "Segmentation",
    "Segmenter",
    "Story",
    "Writer",
    "export",
    "read_document",
]


def __getattr__(name: str) -> object:
    """Import the public names on first use, so that `textseg --help` does not wait for them."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from textseg_core import _public

    return getattr(_public, name)


def __dir__() -> list[str]:
    return [*globals(), *__all__]
