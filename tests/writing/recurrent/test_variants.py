"""Each variant of the recurrent writer does its own job, and all keep one contract."""

import re
from itertools import pairwise, product
from math import log, prod

import pytest
import torch
from safetensors.torch import load_file

from tests.support import toys
from textseg_core import InputError, Writer
from textseg_core.models.checkpoints import Checkpoint
from textseg_core.text.vocabulary import PAD, SPECIALS, START, Vocabulary
from textseg_core.writing.recurrent.drafting import Consensus
from textseg_core.writing.recurrent.layers import (
    GRUDecoder,
    RevisionGate,
    SelfAttentiveBiGRU,
    TransformerDecoder,
)
from textseg_core.writing.recurrent.network import RecurrentSettings, StoryNetwork
from textseg_core.writing.recurrent.output import Lexicon
from textseg_core.writing.recurrent.search import Beam, Rules
from textseg_core.writing.recurrent.task.editor import (
    edited,
    rewards,
    self_critical_losses,
    teacher_forced,
)
from textseg_core.writing.tokens import detokenize, tokenize
from webapp import create_app

VARIANTS = {
    "dynamic": ('planning = "dynamic"', ""),
    "no plan": ('planning = "none"', "reward_weight = 0.5"),
    "separate": (
        'editors = ["transformer", "gru"]\nself_attention = true',
        'drafts = "teacher_forced"',
    ),
}


def config(model="", objective=""):
    text = toys.WRITER.replace("[model]", f"[model]\n{model}")
    return text.replace("[objective]", f"[objective]\n{objective}")


@pytest.fixture(scope="module")
def variants(workshop, stories):
    for name, lines in VARIANTS.items():
        epochs = 5 if name == "dynamic" else 3  # to use a keyword that it cannot copy
        assert toys.train(config(*lines), stories, workshop / name, epochs=epochs) == 0
    return {name: Writer.load(workshop / name) for name in VARIANTS}


@pytest.fixture
def network():
    torch.manual_seed(0)
    sizes = dict.fromkeys(["embedding_size", "encoder_size", "decoder_size", "planner_size"], 8)
    settings = RecurrentSettings(sentences=2, editors=("gru", "transformer"), dropout=0, **sizes)
    return StoryNetwork(settings, Vocabulary([*SPECIALS, ".", *"abcd"]))


@pytest.mark.parametrize("search", ["sample", "beam", "greedy"])
@pytest.mark.parametrize("name", VARIANTS)
def test_every_variant_learns_the_toy_stories(variants, name, search):
    story = variants[name].write("The comet", passes=3, creativity=0.3, search=search)
    assert "comet" in story.final
    for draft in story.drafts:
        assert len(set(draft.sentences)) == 5
        assert re.fullmatch(r"Then \w+ \w+ the \w+\.", draft.sentences[0])


def test_the_dynamic_schema_alternates_and_reads_the_story_so_far(variants):
    writer = variants["dynamic"]
    kinds = [event.kind for event in writer.stream("The bee", passes=0, schema="dynamic")]
    assert kinds == [*["storyline", "sentence"] * 5, "draft", "done"]
    story = writer.write("The bee", schema="dynamic", creativity=0.3)
    assert len(set(story.storyline)) == 5
    assert all(map(str.__contains__, story.drafts[0].sentences, story.storyline))

    network, word, state = writer._pipeline._network, torch.tensor([[START]]), torch.zeros(1, 16)
    after = [network.read_storyline(word, 0, state, torch.full((1, 1, 32), x)) for x in (0.0, 1.0)]
    assert not torch.allclose(*after)


def test_the_reward_counts_on_dev(variants, workshop):
    row = Checkpoint.open(workshop / "no plan").card().curves[-1]
    likelihood = log(row["writer_perplexity"]) + 0.3 * log(row["editor_perplexity"])
    assert row["dev_loss"] == pytest.approx(likelihood - 0.5 * row["rouge_l"] / 100, abs=1e-3)
    assert row["rouge_l"] > 30


def test_a_model_with_no_plan_has_no_storyline(variants, workshop):
    client = create_app({"TESTING": True, "MODEL_FOLDERS": [workshop / "no plan"]}).test_client()
    left_over = "&".join(f"storyline={word}" for word in "abcde")
    page = client.get(f"/write?title=The+bee&model=no+plan&search=beam&{left_over}").text
    assert "The final story" in page
    assert "Storyline word" not in page
    assert "Write another" not in page
    assert variants["no plan"].write("The bee").storyline == ()
    with pytest.raises(InputError, match="no plan"):
        variants["no plan"].stream("The bee", storyline=[*"abcde"])


@pytest.mark.parametrize(
    ("part", "changed"),
    [("planner", {"planner"}), ("story", {"writer", "keyword_cue"})],
)
def test_one_part_trains_and_leaves_the_other_alone(part, changed, stories, tmp_path):
    assert toys.train(toys.WRITER, stories, tmp_path / "start") == 0
    alone = config(objective=f'part = "{part}"')
    assert toys.train(alone, stories, tmp_path / "out", "--init", str(tmp_path / "start")) == 0
    old, new = (load_file(tmp_path / name / "model.safetensors") for name in ("start", "out"))
    assert {key.split(".")[0] for key in old if not old[key].equal(new[key])} == changed
    curve = Checkpoint.open(tmp_path / "out").card().curves[-1]
    assert ("planner_perplexity" in curve) == (part == "planner")


def test_the_planner_runs_alone(writer, adapted):
    for each in (writer, adapted):
        assert each.plan("The bee", seed=3) == each.write("The bee", 0, seed=3).storyline


def test_each_pass_has_its_own_search(writer):
    def drafts(seed, search):
        return writer.write("The bee", seed=seed, search=search).drafts

    assert drafts(0, "beam") == drafts(1, "beam")
    assert drafts(0, ["sample", "beam"])[0] == drafts(0, "sample")[0] != drafts(0, "beam")[0]


def test_the_consensus_favours_what_the_model_would_write(writer, writer_folder):
    checkpoint = Checkpoint.open(writer_folder)
    network = StoryNetwork(checkpoint.settings(RecurrentSettings), checkpoint.vocabulary()).eval()
    checkpoint.load_weights(network)
    lexicon, story = Lexicon(checkpoint.vocabulary(), ["she"]), writer.write("The bee", passes=0)
    ids, plan = lexicon.encode(tokenize(story.final)), lexicon.encode(story.storyline)
    one, again = (Consensus(network, lexicon, lexicon.encode(["bee"]), [plan]) for _ in range(2))
    assert one.agreement(ids) > max(one.agreement(ids[::-1]), one.agreement(ids[:6]))
    assert one.agreement(ids) == again.agreement([*lexicon.encode(["she"]), *ids])


def test_the_adapted_writer_refuses_beam_search(adapted):
    with pytest.raises(InputError, match="only samples"):
        adapted.stream("The bee", search=["sample", "beam"])


@pytest.mark.parametrize("seed", range(8))
def test_a_wide_beam_finds_the_likeliest_allowed_sequence(seed):
    torch.manual_seed(seed)
    size, words = len(SPECIALS) + 4, range(len(SPECIALS), len(SPECIALS) + 4)
    table = torch.randn(size, size, size).softmax(-1)  # from the two words before

    def step(previous, state, _):
        return previous, table[state[:, 0], previous[:, 0]]

    def probability(ids):
        text = [START, START, *ids]
        return prod(table[tuple(text[n : n + 3])] for n in range(3))

    rules = Rules(lambda ids, word: word not in ids, lambda ids: len(ids) == 3, 3)
    (greedy,), wide = (
        Beam(n).propose(step, START, torch.tensor([[START]]), rules) for n in (1, 24)
    )
    allowed = [[*ids] for ids in product(words, repeat=3) if len({*ids}) == 3]
    assert [c.ids for c in wide] == sorted(allowed, key=probability, reverse=True)
    assert greedy.ids[0] == max(words, key=lambda word: table[START, START, word])
    assert len({*greedy.ids}) == 3


@pytest.mark.parametrize("make", [GRUDecoder, lambda *sizes: TransformerDecoder(*sizes, heads=2)])
def test_a_decoder_reads_alike_at_once_and_in_pieces(make):
    torch.manual_seed(0)
    decoder, vectors = make(3, 8), torch.randn(2, 6, 3)
    state = decoder.begin(torch.randn(2, 8))
    whole, pieces = decoder.read(vectors, state)[0], []
    for piece in vectors.split([1, 3, 2], dim=1):
        outputs, state = decoder.read(piece, state)
        pieces.append(outputs)
    torch.testing.assert_close(torch.cat(pieces, dim=1), whole)


def test_later_passes_reuse_the_last_decoder(network):
    plan = network.encode_plan(torch.tensor([[5]]), torch.tensor([[6, 7]]))
    states = [network.read_story(torch.tensor([[6, 4]]), plan, number) for number in range(4)]
    assert [a.equal(b) for a, b in pairwise(states)] == [False, False, True]


def test_self_attention_ignores_padding():
    torch.manual_seed(0)
    encoder, vectors = SelfAttentiveBiGRU(3, 4, heads=2), torch.randn(1, 6, 3)
    mask = torch.arange(6)[None] < 4
    torch.testing.assert_close(encoder(vectors, mask)[:, :4], encoder(vectors[:, :4], mask[:, :4]))


def test_a_teacher_forced_draft_is_the_likeliest_word_after_each_true_prefix(network):
    plan = network.encode_plan(torch.tensor([[5], [8]]), torch.tensor([[6, 7], [7, 5]]))
    story = torch.tensor([[6, 4, 7, 4], [7, 4, PAD, PAD]])
    states = network.read_story(story, plan)
    draft = teacher_forced(network, network.writer.predict(states, plan.source), story)
    assert (draft == PAD).equal(story == PAD)
    for row, place in (story != PAD).nonzero():
        prediction = network.writer.predict(states[:, : place + 1], plan.source)
        assert draft[row, place] == network.words.next_word_probabilities(prediction)[row].argmax()


def test_the_reward_alone_raises_the_rouge_l_of_an_editing_pass(network):
    reference = torch.tensor([[6, 4, 7, 4]]).expand(32, -1)
    optimizer = torch.optim.Adam(network.parameters(), 0.02)

    def encode():
        plan = network.encode_plan(torch.full((32, 1), 5), torch.tensor([[8, 5]]).expand(32, -1))
        return plan, network.encode_draft(torch.full((32, 2), 8))

    def reward():
        return rewards(edited(network, *encode(), 1, 4, sample=True), reference).mean().item()

    before = reward()
    for _ in range(30):
        optimizer.zero_grad()
        self_critical_losses(network, *encode(), 1, reference).mean().backward()
        optimizer.step()
    assert reward() > before + 0.25


def test_the_share_that_the_gate_keeps_is_the_cells_own():
    torch.manual_seed(0)
    gate, (source, draft) = RevisionGate(4), torch.randn(2, 1, 3, 4)
    with torch.no_grad():
        for parameter in gate.parameters():
            parameter[8:] = 0  # so that the cell has nothing new to add
    torch.testing.assert_close(gate(source, draft), gate.kept(source, draft) * draft)


def test_attention_is_given_for_every_word_of_every_draft(writer):
    story = writer.write("The bee", passes=1)
    for draft, attention in zip(story.drafts, story.attention, strict=True):
        assert attention.source == (*story.storyline, "the", "bee")
        words = [glance.word for glance in attention.glances]
        assert detokenize(words).lower() == " ".join(draft.sentences).lower()
        assert all(sum(g.on_source) == pytest.approx(1, abs=1e-5) for g in attention.glances)
    first, edited = (attention.glances for attention in story.attention)
    assert {glance.kept for glance in first} == {None}
    assert all(0 < glance.kept < 1 for glance in edited)
    assert {glance.draft_word for glance in edited} <= {glance.word for glance in first}


def test_the_page_shows_the_attention(client):
    page = client.get("/write?title=The+bee&model=toy-writer&passes=1&search=sample,beam").text
    assert page.count("<table>") == 2
    assert page.count(">Kept</th>") == 1
    assert '<option value="sample,beam" selected>' in page


def test_heads_must_divide_the_width(stories, tmp_path, capsys):
    assert toys.train(config("self_attention = true\nattention_heads = 5"), stories, tmp_path / "o")
    assert "attention_heads must divide" in capsys.readouterr().err
