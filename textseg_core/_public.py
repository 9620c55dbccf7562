"""The names that the package gives its users. `__init__` imports this on first use."""

from textseg_core.documents.document import Document as Document
from textseg_core.documents.reading import read_document as read_document
from textseg_core.errors import InputError as InputError
from textseg_core.segmentation.exports import export as export
from textseg_core.segmentation.results import Segmentation as Segmentation
from textseg_core.segmentation.segmenter import Segmenter as Segmenter
from textseg_core.writing.results import Story as Story
from textseg_core.writing.writer import Writer as Writer
