import json

import pytest

from tests.support import toys
from textseg_core import InputError, Writer
from textseg_core.corpus_io.splits import CorpusFiles
from textseg_core.models.checkpoints import Checkpoint
from textseg_core.writing.classroom import unfit_words
from textseg_core.writing.corpus.records import StoryRecord, condense, read_stories
from webapp import create_app

CONFIG = toys.WRITER.replace(
    "[model]", '[model]\ngenre = "abstract"\nplanning = "none"\nsentences = 3\nsentence_words = 9'
).replace("[objective]", "[objective]\nsince_year = 2016")


def paper(random):
    story, year = toys.story_record(random), random.choice([2015, 2016])
    opening = "Formerly it was otherwise." if year == 2015 else "We study it (as others do)."
    abstract = " ".join([opening, *story["sentences"]])
    return {"title": story["title"], "abstract": abstract, "year": year}


@pytest.fixture(scope="module")
def folder(workshop):
    papers = toys.write_corpus(workshop / "papers", paper, 240)
    assert toys.train(CONFIG, papers, workshop / "toy-abstracts", epochs=5) == 0
    return workshop / "toy-abstracts"


def test_it_writes_its_own_number_of_sentences_with_no_storyline(folder):
    story = Writer.load(folder).write(f"The {toys.TOPICS[0][0]}")
    assert story.storyline == ()
    assert [len(draft.sentences) for draft in story.drafts] == [3, 3, 3]
    assert story.final.startswith("We study it.")


def test_it_learns_nothing_from_earlier_years(folder):
    words = {word.lower() for word in Checkpoint.open(folder).vocabulary().words}
    assert "study" in words
    assert not words & {"formerly", "others"}


def test_the_page_says_that_the_abstract_is_invented(folder):
    client = create_app({"TESTING": True, "MODEL_FOLDERS": [folder]}).test_client()
    page = client.get("/write", query_string={"title": "On Things", "model": folder.name}).text
    assert "This abstract is invented." in page
    assert 'name="storyline"' not in page


def test_a_long_abstract_keeps_its_opening_and_conclusion():
    long = ["A (b) c [1].", "D.", "E.", "F.", "See https://example.org/code."]
    records = [StoryRecord("long", long), StoryRecord("short", ["A.", "(B.)", "C."])]
    assert [*condense(records, 3)] == [StoryRecord("long", ["A c.", "D.", "F."])]


def test_a_tokenised_abstract_is_read_as_uncased_sentences(tmp_path):
    record = {"title": "t", "abstract": "we gain 3.5 points . it is fast .", "year": None}
    (tmp_path / "test.jsonl").write_text(json.dumps(record))
    expected = StoryRecord("t", ["we gain 3.5 points .", "it is fast ."], cased=False)
    assert read_stories([CorpusFiles(tmp_path)], "test", since_year=2016) == [expected]


def test_a_record_with_no_text_is_named_by_its_line(tmp_path):
    (tmp_path / "test.jsonl").write_text('\n{"title": "t"}')
    with pytest.raises(InputError, match=r"line 2: .*neither `sentences` nor `abstract`"):
        read_stories([CorpusFiles(tmp_path)], "test")


def test_few_shot_learning_is_fit_for_a_class():
    assert unfit_words("Few-Shot and zero-shot learning") == []
    assert unfit_words("A few shot back") == ["shot"]
