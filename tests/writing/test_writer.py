import json
import re
from concurrent.futures import ThreadPoolExecutor

import pytest

from textseg_core import InputError, Writer
from textseg_core.writing.classroom import unfit_words
from textseg_core.writing.results import word_changes

DRAFT = ["Ada saw a “bee”.", "It flew off", "She ran home.", "Ben baked bread.", "They ate it!"]


@pytest.fixture(scope="module", params=["writer", "adapted", "story-rnn"])
def any_writer(request):
    if request.param == "story-rnn":
        return Writer.load(request.param)
    return request.getfixturevalue(request.param)


@pytest.fixture(scope="module", params=["writer", "adapted"])
def toy_writer(request):
    return request.getfixturevalue(request.param)


@pytest.mark.parametrize(
    ("title", "creativity"),
    [
        ("Again", 0),
        ("Rain, Rain, Rain", None),
        ("The Clock That Ticked and Ticked", 2),
        ('Cats <3 & "Dogs"', None),
    ],
)
def test_every_writer_keeps_the_form(any_writer, title, creativity):
    story = any_writer.write(title, creativity=creativity)
    assert story.title == title
    assert len({word.lower() for word in story.storyline}) == 5
    assert len(story.drafts) == 3
    for draft in story.drafts:
        assert len(set(draft.sentences)) == 5
        for sentence in draft.sentences:
            assert re.fullmatch(r"[^a-z<][^<]+[.!?]", sentence)
            assert not re.search(r" [.,!?]| 's", sentence)
    assert story.final == " ".join(story.drafts[-1].sentences)
    assert json.loads(json.dumps(story.to_dict())) == story.to_dict()


def test_a_toy_task_is_learnt(writer):
    story = writer.write("The comet", creativity=0.3)
    assert "comet" in story.storyline
    for keyword, sentence in zip(story.storyline, story.drafts[0].sentences, strict=True):
        assert keyword in sentence


def test_a_seed_gives_one_story_among_threads(toy_writer):
    seeds = [0, 1, 2] * 2
    with ThreadPoolExecutor(6) as pool:
        stories = list(pool.map(lambda seed: toy_writer.write("The bee", 1, seed), seeds))
    assert stories[:3] == stories[3:]
    assert len({story.final for story in stories}) == 3


def test_the_first_draft_does_not_depend_on_the_passes(toy_writer):
    alone, edited = (toy_writer.write("The bee", passes=passes) for passes in (0, 3))
    assert alone.drafts == edited.drafts[:1]


def test_the_user_steers(any_writer):
    storyline = ("kite", "bakery", "lighthouse", "ladder", "home")
    story = any_writer.write(
        "The Lost Kite", storyline=storyline, locked={0: "Tilda had a green kite."}
    )
    assert story.storyline == storyline
    assert {draft.sentences[0] for draft in story.drafts} == {"Tilda had a green kite."}
    for keyword in storyline:
        flagged = any(
            "does not use" in warning and keyword in warning for warning in story.warnings
        )
        assert flagged == (keyword not in re.findall(r"[\w-]+", story.final.lower()))


def test_a_draft_of_ones_own_is_the_first_and_gives_the_storyline(toy_writer):
    story = toy_writer.write("The bee", draft=DRAFT, passes=1)
    assert list(story.drafts[0].sentences) == DRAFT
    assert all(word in sentence for word, sentence in zip(story.storyline, DRAFT, strict=True))
    edited = story.drafts[1]
    assert edited.changed == tuple(n for n in range(5) if edited.sentences[n] != DRAFT[n])


@pytest.mark.parametrize(
    ("title", "word"), [("The Zorblat of Quimby", "Zorblat"), ("月亮上的猫", "月亮上的猫")]
)
def test_unknown_words_are_reported(any_writer, title, word):
    assert word in any_writer.write(title, passes=0).warnings[0]


def test_no_writer_uses_a_word_that_is_unfit_for_a_class(any_writer):
    storyline = ["beer", "gun", "killed", "blood", "home"]
    story = any_writer.write("The Drunk", storyline=storyline, passes=1)
    assert unfit_words(" ".join(s for draft in story.drafts for s in draft.sentences)) == []
    assert "“drunk”, “beer”, “gun”, “killed”, “blood”" in story.warnings[0]


def test_the_classroom_filter_can_be_turned_off():
    storyline = ["party", "beer", "drunk", "wine", "home"]
    story = Writer.load("story-rnn").write(
        "The Party", storyline=storyline, classroom=False, search="beam"
    )
    assert unfit_words(story.final)
    assert not any("unfit" in warning for warning in story.warnings)


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("He KILLED it, and the killers ran.", ["killed", "killers"]),
        ("They beat him up.", ["beat him up"]),
        ("She went to bed with Ann.", ["went to bed with"]),
        ("She slept with a", []),
        ("She got high marks in class, and spiced the soup with skill.", []),
        ("Hello, said the cocker spaniel to the assistant on a diet.", []),
    ],
)
def test_unfit_words(text, found):
    assert unfit_words(text) == found


def test_the_stream_builds_the_same_story_and_can_be_closed(writer):
    events = list(writer.stream("The bee", passes=1))
    assert [event.kind for event in events] == [
        "storyline",
        *(["sentence"] * 5 + ["draft"]) * 2,
        "done",
    ]
    assert events[-1].story == writer.write("The bee", passes=1)
    stream = writer.stream("The bee")
    next(stream)
    stream.close()
    assert list(stream) == []


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"title": ""}, "blank"),
        ({"title": "   "}, "blank"),
        ({"title": "?!"}, "no words"),
        ({"title": "a" * 201}, "too long"),
        ({"title": None}, "title"),
        ({"passes": -1}, "passes"),
        ({"passes": 99}, "passes"),
        ({"seed": 2**70}, "seed"),
        ({"creativity": float("nan")}, "creativity"),
        ({"schema": "dynamic"}, "static"),
        ({"storyline": ["a", "b"]}, "needs 5 words"),
        ({"storyline": "abcde"}, "storyline"),
        ({"storyline": ["a", "b", "c", "d", "A"]}, "repeats"),
        ({"storyline": ["a", "b", "c", "d", "e f"]}, "single word"),
        ({"draft": DRAFT[:2]}, "needs 5 sentences"),
        ({"locked": {5: "Hello there."}}, "from 0 to 4"),
        ({"locked": {1: " "}}, "Sentence 2 has no words"),
    ],
)
def test_bad_input_is_refused_before_any_work(writer, arguments, message):
    with pytest.raises(InputError, match=message):
        writer.stream(**{"title": "The bee"} | arguments)


def test_word_changes():
    assert word_changes("Ada saw a bee.", "Ada found a bee today.") == [
        ("kept", " Ada"),
        ("removed", " saw"),
        ("added", " found"),
        ("kept", " a bee"),
        ("added", " today"),
        ("kept", "."),
    ]
