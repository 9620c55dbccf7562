"""A segmenter on word pieces, which reads speakers and tells the kind of text."""

import pickle
from random import Random

import numpy as np
import pytest
import torch
from hypothesis import given
from safetensors.torch import load_file

from tests.support import toys
from tests.support.strategies import any_text
from textseg_core import Segmenter
from textseg_core.segmentation.network import cohesion
from textseg_core.segmentation.network.inputs import Featurizer
from textseg_core.segmentation.options import CutOptions
from textseg_core.text.vocabulary import SPECIALS, Vocabulary

PIECES = ["bee", "beekeeper", "##keeper", "##s", "hive", "let's", "l", "'", "?", "京都", "京", "寺"]
FEATURIZER = Featurizer(Vocabulary([*SPECIALS, *PIECES]), np.ones(len(PIECES) + 4, np.float32))
CONFIG = toys.SEGMENTER.replace(
    "[objective]\n",
    "aligned_size = 8\ndocument_cues = true\ndropout = 0.0\n[objective]\nnear_weight = 0.3\n"
    "lead_shown = 0.2\nsingle_share = 0.2\ntranslated_share = 0.1\nhidden_words = 0.05\n",
) + (
    "[objective.speech]\nspeakers_shown = 1.0\nwindowed_share = 0.0\nparagraphs_shown = 0.0\n"
    "[objective.kinds]\npodcast = ['shows']\n[objective.aligned_base]\nname = '{base}'\n"
    "[[data]]\nname = 'topics'\n[[data]]\nname = 'german'\n[[data]]\nname = 'shows'\n"
)


def show_record(random):
    """Every sentence is the same, so only the change of speaker shows a boundary."""
    sizes = [random.randint(3, 9) for _ in range(4)]
    return {
        "sections": [
            {"sentences": ["Well yes, quite so."] * size, "speakers": [name] * size}
            for name, size in zip(["Ada", "Ben"] * 2, sizes, strict=True)
        ]
    }


@pytest.fixture(scope="module")
def folder(tmp_path_factory, encoder_folder):
    data = tmp_path_factory.mktemp("pieces")
    toys.write_corpus(data / "topics", toys.topic_record, 30)
    toys.write_corpus(data / "german", lambda r: toys.topic_record(r) | {"lang": "de-AT"}, 20)
    toys.write_corpus(data / "shows", show_record, 40)
    config = CONFIG.replace("{base}", str(encoder_folder))
    assert toys.train(config, data, data / "pieces", epochs=5) == 0
    return data / "pieces"


@pytest.fixture(scope="module")
def model(folder):
    return Segmenter.load(folder)


def spelt(text):
    words = FEATURIZER.vocabulary.words
    return [words[id] if id < len(words) else None for id in FEATURIZER.encode([text], [True]).ids]


@pytest.mark.parametrize(
    ("text", "pieces"),
    [
        ("Beekeepers", ["beekeeper", "##s"]),
        ("HIVEKEEPER?", ["hive", "##keeper", "?"]),
        ("Let’s l'hive", ["let's", "l", "'", "hive"]),
        ("京都寺京ｂｅｅ", ["京都", "寺", "京", "bee"]),
        ("hiveß", ["hive", None]),
        ("##s <pad>", [None] * 8),
    ],
)
def test_the_longest_piece_comes_first(text, pieces):
    assert spelt(text) == pieces


@given(any_text)
def test_any_text_has_pieces_and_leaves_none_of_its_words_behind(text):
    before = len(FEATURIZER._pieces)
    passage = FEATURIZER.encode([text, ""], [False, True])
    assert passage.lengths.min() >= 1
    assert passage.lengths.sum() == len(passage.ids)
    assert len(FEATURIZER._pieces) == before


def test_similarities_are_cosines_across_each_gap():
    vectors = torch.nn.functional.normalize(
        torch.randn(1, 7, 5, generator=torch.Generator()), dim=2
    )
    found = cohesion.window_similarities(vectors, torch.ones(1, 7, dtype=torch.bool))[0, 2, 1] / 2
    expected = torch.cosine_similarity(vectors[0, 1:3].sum(0), vectors[0, 3:5].sum(0), dim=0)
    assert found.item() == pytest.approx(expected.item(), abs=1e-3)
    near = cohesion.neighbour_similarities(vectors)[0, 2, cohesion.NEIGHBOURS - 3 :][:4]
    assert near.tolist() == pytest.approx(
        [0, *(vectors[0, [0, 1, 3]] @ vectors[0, 2]).tolist()], abs=1e-5
    )


def test_the_checkpoint_needs_no_base_and_keeps_the_bases_pieces(folder, model):
    assert load_file(folder / "model.safetensors")["vectors"].dtype == torch.int8
    assert {"##keeper", "蜂", "quite"} <= {*(folder / "vocabulary.txt").read_text().split()}
    assert (model._settings.base, model._settings.languages) == (None, ("de", "en"))


def test_speakers_place_the_cuts_and_their_names_do_not_matter(model):
    def talk(first, second):
        turns = [(first, 5), (second, 7), (first, 4), (second, 6)]
        return "".join(f"{name}: {'Well yes, quite so. ' * size}\n" for name, size in turns)

    result, renamed = model.segment(talk("Ada", "Ben")), model.segment(talk("Honey", "Train"))
    assert result.kind == "podcast"
    starts = {segment.start for segment in result.recut(n_segments=4).segments}
    assert starts == {turn.start for turn in result.analysis.document.turns}
    assert [s.probability for s in result.sentences] == [s.probability for s in renamed.sentences]


def test_the_kind_is_told_from_the_words(model):
    prose = " ".join(
        s for each in toys.topic_record(Random(1))["sections"] for s in each["sentences"]
    )
    assert model.segment(prose).kind == "article"
    assert model.segment("Well yes, quite so. " * 20).kind == "podcast"
    assert model.segment(prose, kind="podcast").kind == "podcast"


@pytest.mark.parametrize("kind", ["article", "podcast"])
def test_the_threshold_that_a_result_names_gives_its_cuts(model, kind):
    result = model.segment("The bee hive honey. " * 9 + "The train rail track. " * 9, kind=kind)
    assert result.analysis.cut(CutOptions(result.threshold), by_score=True) == result
    if kind != "article":  # an article's own threshold goes by the probabilities
        assert result.recut(threshold=result.threshold) == result
    assert pickle.loads(pickle.dumps(model)).segment(result.text, kind=kind) == result


def test_a_language_is_a_warning_only_if_it_was_not_learnt(model, monkeypatch):
    monkeypatch.setattr("textseg_core.segmentation.segmenter._FOREIGN_SHARE", 2)
    german = (
        "Die Bienen verbringen den Winter in einer dichten Traube. Der Imker hebt im Januar den "
        "Stock an, um zu sehen, wie viel Honig noch übrig ist."
    )
    assert not model.segment(german).warnings
    french = (
        "Les abeilles passent l'hiver en grappe serrée. En janvier, l'apiculteur soulève la ruche "
        "pour savoir combien de miel il leur reste avant le printemps."
    )
    (warning,) = model.segment(french).warnings
    assert "seems to be in French" in warning


def test_an_aligned_size_needs_its_base(topics, tmp_path, capsys):
    config = toys.SEGMENTER.replace("[objective]", "aligned_size = 8\n[objective]")
    assert toys.train(config, topics, tmp_path / "out") == 1
    assert "aligned_base" in capsys.readouterr().err
