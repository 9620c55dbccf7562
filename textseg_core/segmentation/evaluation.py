"""A segmenter's scores on a corpus, beside the baselines."""

from collections.abc import Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np

from textseg_core.corpus_io.splits import Corpus
from textseg_core.documents.assembly import from_sentences
from textseg_core.documents.document import Block, Document, Span
from textseg_core.errors import InputError
from textseg_core.models.cards import Scores
from textseg_core.models.checkpoints import Checkpoint
from textseg_core.segmentation.corpus.labelled import LabelledDocument, read_documents
from textseg_core.segmentation.kinds import Kind
from textseg_core.segmentation.metrics import calibration, score
from textseg_core.segmentation.network.model import SegmenterSettings
from textseg_core.segmentation.segmenter import Segmenter

_RANDOM_DRAWS = 5


class Predictions(NamedTuple):
    """For each document, a value for each gap."""

    cuts: list[list[bool]]
    probabilities: list[list[float]]


def predict_cuts(
    segmenter: Segmenter,
    documents: Sequence[LabelledDocument],
    kind: Kind | None = None,
    paragraphs: bool = False,
) -> Predictions:
    """Segment the corpus's own sentences, with or without showing their paragraphs."""
    inputs = (_with_paragraphs(d) if paragraphs else from_sentences(d.sentences) for d in documents)
    results = [segmenter.segment(document, kind=kind).sentences for document in inputs]
    return Predictions(
        [[a.segment != b.segment for a, b in pairwise(result)] for result in results],
        [[sentence.probability for sentence in result[:-1]] for result in results],
    )


def evaluate(
    checkpoint: Checkpoint, corpus: Corpus, split: str, limit: int | None, kind: Kind | None = None
) -> dict[str, Scores]:
    """The scores of the model and of each baseline, on the first `limit` documents."""
    settings = checkpoint.settings(SegmenterSettings)
    if kind not in (None, "article", *settings.kinds):
        tuned = ", ".join(dict.fromkeys(["article", *settings.kinds]))
        raise InputError(f"This model has no settings for the kind {kind!r}. Choose {tuned}.")
    documents = list(read_documents(corpus, split, settings.granularity))[:limit]
    if not documents:
        raise InputError(f"{corpus} has no document of two sentences or more.")
    segmenter = Segmenter(checkpoint)
    gold = [document.boundaries for document in documents]

    # A merged peak is the probability of a stretch, so it cannot be checked at one gap.
    merges = kind in settings.kinds and settings.kinds[kind].cut_share is None

    def run(paragraphs: bool) -> Scores:
        cuts, probabilities = predict_cuts(segmenter, documents, kind, paragraphs)
        return score(gold, cuts) | ({} if merges else calibration(gold, probabilities))

    table = {segmenter.name: run(paragraphs=False)}
    if any(document.has_paragraphs for document in documents):
        table[f"{segmenter.name}, with paragraphs"] = run(paragraphs=True)
    table["never cut"] = score(gold, [[False] * len(gaps) for gaps in gold])
    # Random cuts at the corpus's own rate, as in Koshorek et al.
    rate, random = np.concatenate(gold).mean(), np.random.default_rng(0)
    draws = [random.random(len(gaps)) < rate for gaps in gold * _RANDOM_DRAWS]
    table["random"] = score(gold * _RANDOM_DRAWS, draws)
    return table


def _with_paragraphs(labelled: LabelledDocument) -> Document:
    flat = from_sentences(labelled.sentences)
    breaks = labelled.paragraph_ends[:-1]
    numbers = accumulate(breaks, initial=0)
    spans = tuple(Span(s.start, s.end, n) for s, n in zip(flat.sentences, numbers, strict=True))
    edges = [0, *(s.end for s, ends in zip(spans, breaks, strict=False) if ends), len(flat.text)]
    return Document(flat.text, tuple(Block(*edge) for edge in pairwise(edges)), spans)
