"""Split documents into topics, and write stories from titles."""

from importlib import import_module
from typing import TYPE_CHECKING

from textseg_core.errors import InputError

if TYPE_CHECKING:
    from textseg_core.documents.document import Document
    from textseg_core.documents.reading import read_document
    from textseg_core.segmentation.exports import export
    from textseg_core.segmentation.results import Segmentation
    from textseg_core.segmentation.segmenter import Segmenter
    from textseg_core.writing.results import Story
    from textseg_core.writing.writer import Writer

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

# Imported on first use, so that the command line does not wait for torch.
_MODULES = {
    "Document": "documents.document",
    "read_document": "documents.reading",
    "export": "segmentation.exports",
    "Segmentation": "segmentation.results",
    "Segmenter": "segmentation.segmenter",
    "Story": "writing.results",
    "Writer": "writing.writer",
}


def __getattr__(name: str) -> object:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)
