"""Real text of a chosen size."""

from itertools import chain, cycle, islice
from pathlib import Path

from textseg_core.corpus_io.splits import CorpusFiles
from textseg_core.segmentation.corpus.labelled import read_documents


def prose(corpus: Path, sentences: int) -> str:
    """The corpus's dev articles end to end, with their paragraph breaks."""
    documents = list(read_documents(CorpusFiles(corpus), "dev"))
    marked = (zip(d.sentences, d.paragraph_ends, strict=True) for d in cycle(documents))
    pairs = islice(chain.from_iterable(marked), sentences)
    return "".join(sentence + ("\n\n" if ends else " ") for sentence, ends in pairs)
