"""Real text of a chosen size."""

from itertools import chain, cycle, islice
from pathlib import Path

from textseg_core.corpus_io.splits import CorpusFiles
from textseg_core.segmentation.corpus.labelled import LabelledDocument, read_documents


def prose(corpus: Path, sentences: int) -> str:
    """The corpus's dev articles end to end, with their paragraph breaks."""
    documents = list(read_documents(CorpusFiles(corpus), "dev"))
    marked = (zip(d.sentences, d.paragraph_ends, strict=True) for d in cycle(documents))
    pairs = islice(chain.from_iterable(marked), sentences)
    return "".join(sentence + ("\n\n" if ends else " ") for sentence, ends in pairs)


def running_text(document: LabelledDocument, paragraphs: bool = True) -> str:
    """A document as its author wrote it, less the headings."""
    space = "" if document.language in ("ja", "zh") else " "
    return "".join(
        " ".join(sentence.split()) + ("\n\n" if ends and paragraphs else space)
        for sentence, ends in zip(document.sentences, document.paragraph_ends, strict=True)
    )
