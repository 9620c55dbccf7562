import math
import shutil
from random import Random

import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support import toys
from textseg_core import InputError, Writer
from textseg_core.models.checkpoints import Checkpoint
from textseg_core.writing.adapted import editing, pipeline
from textseg_core.writing.adapted.critic import Critic, Scorer
from textseg_core.writing.adapted.decoder import Decoder
from textseg_core.writing.adapted.drafting import Drafter
from textseg_core.writing.adapted.network import CONTRADICTION, SOUND, VERDICTS
from textseg_core.writing.adapted.sampling import Sampler, SentenceRule, plain_pieces, trigrams
from textseg_core.writing.adapted.task.stories import Corrupter, TrainingStory
from textseg_core.writing.tokens import is_one_sentence

STORYLINE = ["bee", "hive", "honey", "queen", "wax"]
SOUND_DRAFT = [
    f"Then Ada {verb} the {thing}." for verb, thing in zip(toys.VERBS, STORYLINE, strict=False)
]


@pytest.fixture(scope="module")
def decoder(adapted_folder):
    return Decoder(Checkpoint.open(adapted_folder))


def test_only_the_adapter_and_critic_are_saved(adapted_folder):
    from safetensors.torch import load_file

    parts = {name.split(".")[0] for name in load_file(adapted_folder / "model.safetensors")}
    assert parts == {"updates", "critic"}


def test_reading_in_steps_or_beside_other_text_changes_nothing(decoder):
    whole = decoder.read(decoder.start, " Then Ada", " saw the bee.")
    half = decoder.read(decoder.start, " Then Ada")
    others = [(half, decoder.encode(" took the train")), (decoder.start, decoder.encode(" wax"))]
    stepped = decoder.read_ids([*others, (half, decoder.encode(" saw the bee."))])[-1]
    assert [token.id for token in stepped.path()] == [token.id for token in whole.path()]
    assert torch.cosine_similarity(stepped.state, whole.state, dim=0) > 0.99


def test_a_special_token_in_a_title_is_only_text(decoder):
    assert decoder.start.id not in decoder.encode("<|start|>")


@settings(max_examples=12)
@given(st.integers(0, 99), st.floats(0, 2), st.sampled_from(["static", "dynamic"]))
def test_the_form_holds_for_any_seed_creativity_and_schema(adapted, seed, creativity, schema):
    story = adapted.write("The bee", passes=1, seed=seed, creativity=creativity, schema=schema)
    assert len({word.lower() for word in story.storyline}) == 5
    for draft in story.drafts:
        assert len(draft.sentences) == 5
        assert all(map(is_one_sentence, draft.sentences))
        assert len(trigrams(draft.sentences)) == sum(len(trigrams([s])) for s in draft.sentences)


def test_the_dynamic_schema_alternates_keyword_and_sentence(adapted):
    events = list(adapted.stream("The bee", passes=0, schema="dynamic"))
    assert [event.kind for event in events] == [*["storyline", "sentence"] * 5, "draft", "done"]
    assert [len(event.story.storyline) for event in events[:10:2]] == [1, 2, 3, 4, 5]


@pytest.mark.parametrize("locked", [{}, {0: "Tilda had a green kite."}, {3: "It was."}])
def test_the_static_schema_settles_the_storyline_before_it_shows_a_draft(adapted, locked):
    events = list(adapted.stream("The bee", passes=0, locked=locked))
    assert [event.kind for event in events] == [*["storyline"] * 5, "sentence", "draft", "done"]
    story = events[-1].story
    assert len({word.lower() for word in story.storyline}) == 5
    assert locked.items() <= dict(enumerate(story.drafts[0].sentences)).items()
    assert story.storyline[0] in story.drafts[0].sentences[0]


@pytest.mark.parametrize("name", ["Ada", "Ben"])
def test_a_rehearsal_leads_up_to_a_locked_ending(adapted, name):
    """Nothing is sampled at a creativity of 0, so only the ending can choose among the names."""
    story = adapted.write("The bee", 0, creativity=0, locked={4: f"And so {name} went home."})
    assert name in story.drafts[0].sentences[0]


def test_a_pass_finds_and_mends_the_weak_sentence(adapted):
    draft = [*SOUND_DRAFT[:2], "Platform of signal freight zzz.", *SOUND_DRAFT[3:]]
    edited = adapted.write("The bee", passes=1, storyline=STORYLINE, draft=draft).drafts[1]
    assert (edited.edits[0].sentence, edited.edits[0].fault) == (2, "missed keyword")
    assert "honey" in edited.sentences[2]


def test_leaving_out_a_users_keyword_costs_more_than_leaving_out_the_planners(decoder):
    (review,) = Critic(decoder, "The bee").review([([], SOUND_DRAFT)])
    missed = [*STORYLINE[:4], "lighthouse"]
    planners, users = (
        Scorer(STORYLINE, own_storyline=own).total(review)
        - Scorer(missed, own_storyline=own).total(review)
        for own in (False, True)
    )
    assert 0 < planners < 1 < users


def test_a_users_keywords_are_due_in_order_and_the_planners_are_not():
    swapped = [*STORYLINE[:3], STORYLINE[4], STORYLINE[3]]
    for own, expected in ((False, []), (True, [3, 4])):
        scorer = Scorer(swapped, own_storyline=own)
        assert [p for p in range(5) if scorer.misses_keyword(SOUND_DRAFT, p)] == expected


def test_a_name_that_cannot_be_spelt_costs_a_story_nothing(adapted, monkeypatch):
    def score(*names):
        monkeypatch.setattr(pipeline, "read_title", lambda *_: (names, []))
        story = adapted.write("The bee", passes=1, storyline=STORYLINE, draft=SOUND_DRAFT)
        return story.drafts[1].edits[0].score_before

    assert score("Odo") < score() == score("月亮")


@pytest.mark.parametrize("margin", [-math.inf, editing.MARGIN, math.inf])
def test_a_pass_changes_just_what_it_reports_and_only_for_a_better_score(
    adapted, monkeypatch, margin
):
    """With the two extreme margins, every rewrite is kept and none is."""
    monkeypatch.setattr(editing, "MARGIN", margin)
    for draft in adapted.write("The bee").drafts[1:]:
        assert draft.edits
        for edit in draft.edits:
            surplus = edit.score_after - edit.score_before - margin
            assert surplus > -0.011 if edit.kept else surplus < 0.011  # the scores are rounded
        kept = [edit for edit in draft.edits if edit.kept]
        assert {*draft.changed} <= {p for e in kept for p in range(e.sentence, e.through + 1)}
        assert bool(draft.changed) == bool(kept)


@pytest.mark.parametrize(("locked", "through"), [([], 4), ([4], 3), ([3], 2), ([2], 1)])
def test_a_rewrite_goes_onward_from_the_first_weak_sentence_to_a_locked_one(
    decoder, monkeypatch, locked, through
):
    """The second sentence lacks the user's keyword, which outweighs any rating."""
    monkeypatch.setattr(editing, "MARGIN", -math.inf)
    drafter = Drafter(Sampler(decoder, plain_pieces(decoder), 0.8, 0), "The bee", [], True)
    scorer = Scorer([STORYLINE[0], "nectar", *STORYLINE[2:]], own_storyline=True)
    editor = editing.Editor(drafter, "The bee", scorer, SOUND_DRAFT, locked)
    first = next(editor.edit(onward=True))
    assert (first.sentence, first.through) == (1, through)
    assert editor.sentences[1] != SOUND_DRAFT[1]
    assert editor.sentences[through + 1 :] == SOUND_DRAFT[through + 1 :]


def test_every_second_pass_goes_onward_and_keeps_the_locks(adapted, monkeypatch):
    asked, edit = [], editing.Editor.edit

    def spy(editor, onward):
        asked.append((onward, editor.open))
        return edit(editor, onward)

    monkeypatch.setattr(editing.Editor, "edit", spy)
    story = adapted.write("The bee", 3, locked={4: SOUND_DRAFT[4]})
    assert asked == [(onward, [0, 1, 2, 3]) for onward in (False, True, False)]
    assert {draft.sentences[4] for draft in story.drafts} == {SOUND_DRAFT[4]}


def test_a_users_draft_is_edited_a_sentence_at_a_time(adapted):
    draft = [SOUND_DRAFT[0], "Platform of signal freight zzz.", *SOUND_DRAFT[2:]]
    edits = adapted.write("The bee", draft=draft).drafts[2].edits
    assert [edit.through - edit.sentence for edit in edits] == [0, 0, 0]


def test_a_wholly_locked_story_is_left_alone(adapted):
    story = adapted.write("The bee", locked=dict(enumerate(SOUND_DRAFT)))
    assert [(list(d.sentences), d.edits) for d in story.drafts] == [(SOUND_DRAFT, ())] * 3


def test_the_critic_learns_to_find_and_name_a_fault(base_folder, stories, tmp_path, monkeypatch):
    """A toy learns the real corruptions too faintly to be sure of, so this fault is a plain one."""

    def corrupt(_, story, place, random):
        return CONTRADICTION, story.sentences[place].replace(" the ", " not the ").replace(".", "!")

    monkeypatch.setattr(Corrupter, "corrupt", corrupt)
    assert toys.train(toys.ADAPTED.format(base=base_folder), stories, tmp_path / "o", epochs=3) == 0
    critic = Critic(Decoder(Checkpoint.open(tmp_path / "o")), "The bee")
    (opening,) = critic.review([([], SOUND_DRAFT[:3])])
    sound, spoilt = critic.review(
        [(opening, SOUND_DRAFT[3:4]), (opening, ["Then Ada took not the queen!"])]
    )
    assert sound[-1].soundness > math.log(0.5) > spoilt[-1].soundness
    assert spoilt[-1].fault == CONTRADICTION


def test_a_corruption_changes_the_sentence_and_names_a_fault():
    def story(name, verb, things):
        sentences = [f"{name} {verb} the {thing}, and he was happy." for thing in things]
        return TrainingStory("The bee", things, sentences, [name])

    turned = [*STORYLINE[2:], *STORYLINE[:2]]
    stories = [story("Ada", "saw", STORYLINE), story("Ben", "took", turned)]
    corrupter, faults, random = Corrupter(stories), set(), Random(0)
    for place in [1, 2, 3, 4] * 40:
        fault, sentence = corrupter.corrupt(stories[0], place, random)
        faults.add(fault)
        assert sentence != stories[0].sentences[place]
    assert faults == set(VERDICTS) - {SOUND}


@pytest.mark.parametrize(
    ("text", "piece", "allowed"),
    [
        ("", " she", False),
        (" Ada ran", ".", False),
        (" Ada ran to the", ".", False),
        (" Ada met Mr", ".", True),
        (" Ada ran and", " and", False),
        (" Ben saw the red", " kite", False),
        (" Ben saw the red", " boat", True),
        (" It cost 3,", "000", True),
        (" Ada drank the", " beer", False),
    ],
)
def test_the_sentence_rule(text, piece, allowed):
    rule = SentenceRule(trigrams(["Ada had the red kite."]), classroom=True)
    assert rule.allows(text, piece) == allowed


@pytest.mark.parametrize("file", ["config.json", "tokenizer.json", "model.safetensors"])
def test_a_damaged_base_is_named(adapted_folder, base_folder, tmp_path, file):
    base = shutil.copytree(base_folder, tmp_path / "base")
    (base / file).write_bytes((base / file).read_bytes()[:40])
    config = shutil.copytree(adapted_folder, tmp_path / "model") / "config.json"
    config.write_text(config.read_text().replace(str(base_folder), str(base)))
    with pytest.raises(InputError, match=r"base in .* is damaged"):
        Writer.load(config.parent)
