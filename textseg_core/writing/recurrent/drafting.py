"""Decodes one pass of the Writing-Editing Network: the best of several candidates a sentence."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain, cycle, islice
from statistics import fmean

import torch
from torch import Tensor

from textseg_core.text.vocabulary import PAD, SPECIALS, START
from textseg_core.text.words import STOPWORDS
from textseg_core.writing.recurrent.network import Plan, StoryNetwork, pad_ids, shift_right
from textseg_core.writing.recurrent.output import Lexicon
from textseg_core.writing.recurrent.search import Candidate, Rules, SearchStrategy, roll_out
from textseg_core.writing.results import Attention, Glance
from textseg_core.writing.tokens import lcs_f1

_STORIES = 32
_TEMPERATURE = 0.9
# Pronouns are not compared, or the consensus would change a story's "I" to the others' "she".
_PERSONAL = re.compile("i|me|my|we|us|our|he|him|his|she|her|they|them|their")

_MIN_WORDS = 3
_AGREEMENT_WEIGHT = 40  # against a mean log-likelihood
_MAY_RECUR = STOPWORDS | {","}  # within one sentence


class Consensus:
    """How much a story shares with the model's other stories for its title.

    Choosing by it is minimum Bayes risk decoding (Kumar and Byrne 2004), with ROUGE-L as the gain.
    Likelihood alone favours short, empty sentences. The other stories are sampled from
    `storylines` in turn, and do not depend on the user's seed.
    """

    @torch.inference_mode()
    def __init__(
        self, network: StoryNetwork, lexicon: Lexicon, title: list[int], storylines: list[list[int]]
    ) -> None:
        self._lexicon = lexicon
        each = [*islice(cycle(storylines), _STORIES)]
        plans = network.encode_plan(torch.tensor([title] * _STORIES), torch.tensor(each))
        generator = torch.Generator().manual_seed(0)
        choose = partial(network.words.sample_next, temperature=_TEMPERATURE, generator=generator)
        stories = roll_out(network, plans, choose, len(network.places) * network.sentence_words)
        self._others = [self._words(story) for story in stories.tolist()]

    def agreement(self, story: Iterable[int]) -> float:
        """The story's mean ROUGE-L against the sampled ones."""
        words = self._words(story)
        return fmean(lcs_f1(words, other) for other in self._others)

    def _words(self, story: Iterable[int]) -> list[str]:
        tokens = self._lexicon.decode(word for word in story if word >= len(SPECIALS))
        return [w for w in map(str.lower, tokens) if w.isalnum() and not _PERSONAL.fullmatch(w)]


class Pass:
    """Decodes one draft, editing `previous` if there is one. `locked` sentences are kept."""

    @torch.inference_mode()
    def __init__(
        self,
        network: StoryNetwork,
        lexicon: Lexicon,
        search: SearchStrategy,
        plan: Plan,
        number: int,
        previous: Sequence[list[int]],
        locked: Mapping[int, list[int]],
        consensus: Consensus | None,
    ) -> None:
        self.network, self.lexicon, self.search = network, lexicon, search
        self.plan, self.number, self.previous, self.locked = plan, number, previous, locked
        self.consensus = consensus
        self.draft = network.encode_draft(torch.tensor([[*chain(*previous)]])) if previous else None
        self.sentences: list[list[int]] = []
        self._ends = set(network.sentence_ends.tolist())
        self._taken = {gram for sentence in locked.values() for gram in _trigrams(sentence)}
        # The state before `_last` of this pass's decoder, and of the first's, which scores it.
        self.states = {each: network.begin(plan, each) for each in {0, number}}
        self._last = START

    @torch.inference_mode()
    def follow(self, storyline: Sequence[int]) -> None:
        """Use the keywords that the dynamic schema has chosen so far."""
        ids = self.plan.storyline.clone()
        ids[0, : len(storyline)] = torch.tensor(storyline)
        self.plan = Plan(self.plan.source, ids, self.network.cues(ids))

    @torch.inference_mode()
    def next_sentence(self) -> list[int]:
        """Choose the next sentence, or take the locked one, and read it."""
        sentence = self.locked.get(len(self.sentences)) or self._choose()
        read = torch.tensor([[self._last, *sentence[:-1]]])
        for number, state in self.states.items():
            _, self.states[number] = self.network.read(read, self._cue(), state, number)
        self._last = sentence[-1]
        self._taken.update(_trigrams(sentence))
        self.sentences.append(sentence)
        return sentence

    def _cue(self) -> Tensor:  # [1, 1, E]
        return self.plan.cues[:, len(self.sentences), None]

    def _choose(self) -> list[int]:
        """Pick the next sentence. The editor only proposes, as it would nearly always copy.

        A rewrite wins by making the story likelier, the next sentence included, and nearer to the
        consensus.
        """
        candidates, old = self._propose(), self.previous[len(self.sentences) :]
        options = {tuple(c.ids): c.log_probability / len(c.ids) for c in candidates if c.finished}
        if old and self._taken.isdisjoint(_trigrams(old[0])):
            options[tuple(old[0])] = 0
        if not options:
            return [*candidates[0].ids, min(self._ends)]
        if old:
            scores = self._fluency([*options], old[1] if old[1:] else [])
            options = dict(zip(options, scores, strict=True))
        if self.consensus:
            for ids in options:
                story = chain(*self.sentences, ids, *old[1:])
                options[ids] += _AGREEMENT_WEIGHT * self.consensus.agreement(story)
        keyword = int(self.plan.storyline[0, len(self.sentences)])
        return list(max(options, key=lambda ids: (keyword in ids, options[ids])))

    def _propose(self) -> list[Candidate]:
        network, memories = self.network, [self.plan.source, *filter(None, [self.draft])]

        def step(previous: Tensor, state: Tensor, _: int) -> tuple[Tensor, Tensor]:
            states, state = network.read(previous, self._cue(), state, self.number)
            prediction = network.writer.predict(states, *(m.repeat(len(state)) for m in memories))
            return state, network.words.next_probabilities(prediction, len(self.lexicon))

        rules = Rules(self._allows, lambda ids: ids[-1] in self._ends, network.sentence_words)
        return self.search.propose(step, self._last, self.states[self.number], rules)

    def _allows(self, ids: list[int], word: int) -> bool:
        """Forbid a trigram that the draft already has, which stops repeats and loops."""
        gram = (*ids[-2:], word)
        if gram in self._taken or (word in self._ends and len(ids) < _MIN_WORDS):
            return False
        if not self.lexicon.is_fit([*ids[-4:], word]):
            return False
        if word not in ids:
            return True
        may_recur = self.lexicon.decode([word])[0].lower() in _MAY_RECUR
        return may_recur and word != ids[-1] and gram not in _trigrams(ids)

    def _fluency(self, options: list[tuple[int, ...]], following: list[int]) -> list[float]:
        """With no draft to copy: each option's mean log-likelihood, plus that of `following`."""
        network, plan, count = self.network, self.plan, len(options)
        targets = pad_ids([[*option, *following] for option in options], plan.cues.device)  # [B, T]
        lengths = torch.tensor([[len(option)] for option in options])
        beyond = torch.arange(targets.size(1)) >= lengths
        cues = plan.cues[0, len(self.sentences) + (beyond & (targets != PAD))]
        previous = shift_right(targets, self._last)
        states, _ = network.read(previous, cues, self.states[0].expand(count, -1))
        prediction = network.writer.predict(states, plan.source.repeat(count))
        scores = torch.zeros(targets.shape)
        scores[targets != PAD] = network.words.log_likelihood(prediction, targets)
        return (scores / torch.where(beyond, max(1, len(following)), lengths)).sum(1).tolist()


def _trigrams(ids: Sequence[int]) -> Iterator[tuple[int, ...]]:
    return zip(ids, ids[1:], ids[2:], strict=False)


@torch.inference_mode()
def attention_of(finished: Pass) -> Attention:
    """What the network attended to for each word of a finished pass.

    Attention is not fed back into the decoder, so reading the draft again gives the same weights.
    """
    writer, decode = finished.network.writer, finished.lexicon.decode
    source, draft, ids = finished.plan.source, finished.draft, [*chain(*finished.sentences)]
    states = finished.network.read_story(torch.tensor([ids]), finished.plan, finished.number)
    source_context, on_source = writer.attention(states, source.states, source.ids != PAD)
    glances = [*map(Glance, decode(ids), map(tuple, on_source[0].tolist()))]
    if draft is not None:
        draft_context, on_draft = writer.draft_attention(states, draft.states, draft.ids != PAD)
        kept = writer.revision_gate.kept(source_context, draft_context)[0].mean(1)
        weights, places = on_draft[0].max(1)
        edits = zip(glances, decode(draft.ids[0, places].tolist()), weights, kept, strict=True)
        glances = [
            replace(glance, draft_word=word, on_draft=float(weight), kept=float(share))
            for glance, word, weight, share in edits
        ]
    return Attention(tuple(decode(source.ids[0].tolist())), tuple(glances))
