"""Which documents an epoch shows."""

from collections import Counter
from random import Random

import numpy as np

from tests.support import toys
from textseg_core.corpus_io.splits import CorpusFiles
from textseg_core.segmentation.corpus.labelled import Ends, read_documents
from textseg_core.segmentation.network.inputs import Featurizer
from textseg_core.segmentation.task.epochs import Epochs, Mix
from textseg_core.segmentation.task.examples import Example
from textseg_core.segmentation.task.objective import SegmentationTask
from textseg_core.segmentation.task.spool import spool
from textseg_core.text.vocabulary import SPECIALS, Vocabulary

VOCABULARY = Vocabulary([*SPECIALS, "bee"])


def document(*sizes):
    ends = np.concatenate([[0] * (size - 1) + [Ends.SECTION] for size in sizes])
    passage = Featurizer(VOCABULARY).encode(["bee"] * len(ends), [False] * len(ends))
    return Example(passage, ends, np.zeros_like(ends))


def lengths_shown(folder, **mix):
    corpora = {
        "a": spool([document(2, 3, 4)] * 10, folder),
        "b": spool([document(5, 6)] * 10, folder),
    }
    epochs = Epochs(corpora, Mix(joined_share=0, windowed_share=0, **mix), VOCABULARY, None)
    return Counter(map(len, epochs.draw(100, Random(0))))


def test_each_corpus_is_shown_as_often_as_asked(tmp_path):
    assert lengths_shown(tmp_path, repeats={"a": 2.5, "b": 0.3}) == {9: 25, 11: 3}


def test_single_sections_are_shown_beside_their_documents(tmp_path):
    shown = lengths_shown(tmp_path, repeats={"b": 0}, single_share=1)
    assert shown == dict.fromkeys([9, 2, 3, 4], 10)
    assert lengths_shown(tmp_path, repeats={"b": 0}, section_share=1) == {9: 10}


def test_a_corpus_is_read_only_as_far_as_its_limit(topics, tmp_path, monkeypatch):
    first, second, *_ = read_documents(CorpusFiles(topics), "train")
    batches, read = SegmentationTask.batches, []

    def spy(task, *arguments):
        read.append([*map(len, task.train)])
        return batches(task, *arguments)

    monkeypatch.setattr(SegmentationTask, "batches", spy)
    limit = f"[objective.max_sentences]\n{topics.name} = {len(first.sentences) + 1}\n"
    assert toys.train(toys.SEGMENTER + limit, topics, tmp_path / "out") == 0
    assert read == [[len(first.sentences), len(second.sentences)]]
