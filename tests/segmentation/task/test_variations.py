"""A varied example keeps its words and boundaries."""

from dataclasses import replace
from random import Random

import numpy as np
import pytest
import torch

from textseg_core.segmentation.corpus.labelled import Ends, label
from textseg_core.segmentation.network.inputs import Featurizer
from textseg_core.segmentation.records import Record, Section
from textseg_core.segmentation.task import variations
from textseg_core.segmentation.task.examples import Example
from textseg_core.segmentation.task.translation import Translator
from textseg_core.text.vocabulary import SPECIALS, Vocabulary

WORDS = Vocabulary([*SPECIALS, ".", "bee", "train", "biene", "zug", "quimby"])
FEATURIZER = Featurizer(WORDS, np.ones(len(WORDS), np.float32))


def example(sentences, ends, language="en"):
    passage = FEATURIZER.encode(sentences, [False] * len(ends))
    return Example(passage, np.array(ends), np.zeros(len(ends), int), language=language)


def spelt(varied):
    return [WORDS.words[id] for id in varied.passage.ids]


TWO_TOPICS = example(["bee bee bee."] * 30 + ["train train."] * 30, ([0] * 29 + [3]) * 2)


@pytest.mark.parametrize("seed", range(10))
def test_windows_have_no_marks_and_a_boundary_at_the_nearest_edge(seed):
    is_mark = np.array([word == "." for word in WORDS.words])
    varied = variations.as_word_windows(TWO_TOPICS, is_mark, Random(seed))
    assert spelt(varied) == ["bee"] * 90 + ["train"] * 60
    edges = varied.passage.lengths.cumsum()
    (boundary,) = edges[:-1][varied.ends[:-1] == Ends.SECTION]
    assert abs(boundary - 90) == abs(edges - 90).min()


@pytest.mark.parametrize("seed", range(10))
def test_sentences_never_run_together_across_a_boundary(seed):
    varied = variations.with_longer_sentences(TWO_TOPICS, Random(seed))
    assert varied.passage.lengths.cumsum()[varied.ends == Ends.SECTION].tolist() == [120, 210]


def test_a_crop_knows_its_place_and_a_section_is_a_document_of_its_own():
    last = variations.crop(TWO_TOPICS, 25)[-1].passage
    assert (last.before, len(last), last.after) == (40, 20, 0)
    nested = example(["bee."] * 6, [3, 2, 0, 2, 3, 3])
    section = variations.one_section(nested, Random(0))
    assert (section.ends.tolist(), section.passage.before) == ([3, 0, 3, 3], 0)


def test_a_kept_lead_is_a_section_even_above_a_subsection():
    record = Record(sections=[Section(["A.", "B."], level=1), Section(["C.", "D."], level=3)])
    kept = label(record, keep_lead=True)
    assert (kept.lead, kept.boundaries) == (2, [False, True, False])
    assert label(record).sentences == ["C.", "D."]


def test_translation_takes_near_words_of_the_other_language_and_leaves_the_rest():
    aligned = torch.eye(len(WORDS))
    aligned[WORDS.encode(["biene", "zug"])] = aligned[WORDS.encode(["bee", "train"])]
    english = example(["bee quimby train."], [3])
    translate = Translator([english, example(["biene zug."], [3], "de")], WORDS, aligned)
    assert spelt(translate(english, Random(0))) == ["biene", "quimby", "zug", "."]
    assert spelt(translate(replace(english, language="fr"), Random(0))) == spelt(english)
