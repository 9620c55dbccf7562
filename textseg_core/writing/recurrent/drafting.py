"""Decodes a story from the recurrent networks: several candidates, then the best of them."""

import math
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain
from typing import NamedTuple

import torch
from torch import Tensor

from textseg_core.nn.padding import pad_ids
from textseg_core.text.stopwords import STOPWORDS
from textseg_core.text.vocabulary import PAD, START
from textseg_core.writing.classroom import unfit_words
from textseg_core.writing.recurrent.lexicon import Lexicon
from textseg_core.writing.recurrent.network import Memory, Plan, StoryNetwork
from textseg_core.writing.recurrent.sampling import Candidate, Rules, Sampler
from textseg_core.writing.storylines import is_new_keyword

_MIN_WORDS, _MAX_WORDS = 3, 22
# The likeliest storyline is made of words that fit any title, so rarer words get some credit.
_RARITY = 0.6
_MAY_RECUR = STOPWORDS | {","}  # within one sentence
_CPU = torch.device("cpu")


class _Opening(NamedTuple):
    """Where a sentence starts."""

    plan: Plan
    place: int
    state: Tensor  # [1, H], before reading `last`
    last: int
    taken: set[tuple[int, ...]]  # the draft's trigrams so far


class Search:
    def __init__(
        self, network: StoryNetwork, lexicon: Lexicon, sampler: Sampler, classroom: bool
    ) -> None:
        self.network, self.lexicon, self.sampler = network, lexicon, sampler
        self.classroom = classroom
        self.ends = set(network.sentence_ends.tolist())

    @torch.inference_mode()
    def storyline(self, title: list[int], given: Mapping[int, int]) -> list[int]:
        """One keyword a sentence, no two alike. `given` fixes some, by their place."""
        network, planner, length = self.network, self.network.planner, len(self.network.places)
        memory = network.encode_title(pad_ids([title], _CPU))

        def step(previous: Tensor, state: Tensor, place: int) -> tuple[Tensor, Tensor]:
            if place - 1 in given:
                previous = torch.full_like(previous, given[place - 1])
            states = planner.decode(network.words.embed(previous) + network.places[place], state)
            prediction = planner.predict(states, _repeat(memory, len(state)))
            return states[:, 0], network.words.next_probabilities(prediction, len(self.lexicon))

        def allows(ids: list[int], word: int) -> bool:
            keyword, *used = self.lexicon.decode([word, *ids, *given.values()])
            return is_new_keyword(keyword, used) and self._is_fit([word])

        def rank(candidate: Candidate) -> tuple[bool, float]:
            # A word's id is its rank by frequency. The title's words have credit enough in copying.
            rarity = sum(math.log(word) for word in candidate.ids if word not in title)
            return bool({*candidate.ids} & {*title}), candidate.log_probability + _RARITY * rarity

        rules = Rules(allows, lambda ids: len(ids) == length, length)
        best = max(self.sampler.sample(step, START, planner.initial_state(memory), rules), key=rank)
        return [given.get(place, word) for place, word in enumerate(best.ids)]

    @torch.inference_mode()
    def encode(self, title: list[int], storyline: list[int]) -> Plan:
        return self.network.encode_plan(pad_ids([title], _CPU), pad_ids([storyline], _CPU))

    @torch.inference_mode()
    def draft(
        self, plan: Plan, previous: Sequence[list[int]], locked: Mapping[int, list[int]]
    ) -> Iterator[list[int]]:
        """One pass, a sentence at a time. It edits `previous` if that is not empty."""
        network = self.network
        memory = network.encode_draft(pad_ids([[*chain(*previous)]], _CPU)) if previous else None
        state, last = network.writer.initial_state(plan.source), START
        taken = {gram for sentence in locked.values() for gram in _trigrams(sentence)}
        for place in range(len(network.places)):
            opening = _Opening(plan, place, state, last, taken)
            sentence = locked.get(place) or self._sentence(opening, memory, previous[place:])
            yield sentence
            taken.update(_trigrams(sentence))
            read = pad_ids([[last, *sentence[:-1]]], _CPU)
            state, last = network.read(read, plan.cues[:, place, None], state)[:, -1], sentence[-1]

    def _sentence(self, at: _Opening, draft: Memory | None, old: Sequence[list[int]]) -> list[int]:
        """`old` is the previous draft from this sentence on.

        The editor's own first choice is nearly always to copy. So it only proposes, and a rewrite
        wins if the story is likelier with it, the next sentence included.
        """
        candidates = self._propose(at, draft)
        options = {tuple(c.ids): c.log_probability / len(c.ids) for c in candidates if c.finished}
        if old and at.taken.isdisjoint(_trigrams(old[0])):
            options[tuple(old[0])] = 0
        if not options:
            return [*candidates[0].ids, min(self.ends)]
        if old:
            scores = self._fluency(at, [*options], old[1] if old[1:] else [])
            options = dict(zip(options, scores, strict=True))
        keyword = int(at.plan.source.ids[0, at.place])
        return list(max(options, key=lambda ids: (keyword in ids, options[ids])))

    def _propose(self, at: _Opening, draft: Memory | None) -> list[Candidate]:
        """No trigram comes twice in a draft, so no sentence does, and nothing loops."""
        network = self.network

        def step(previous: Tensor, state: Tensor, _: int) -> tuple[Tensor, Tensor]:
            states = network.read(previous, at.plan.cues[:, at.place, None], state)
            memories = [_repeat(memory, len(state)) for memory in (at.plan.source, draft) if memory]
            prediction = network.writer.predict(states, *memories)
            return states[:, 0], network.words.next_probabilities(prediction, len(self.lexicon))

        def allows(ids: list[int], word: int) -> bool:
            gram = (*ids[-2:], word)
            if gram in at.taken or (word in self.ends and len(ids) < _MIN_WORDS):
                return False
            if not self._is_fit([*ids[-4:], word]):
                return False
            if word not in ids:
                return True
            may_recur = self.lexicon.decode([word])[0].lower() in _MAY_RECUR
            return may_recur and word != ids[-1] and gram not in _trigrams(ids)

        rules = Rules(allows, lambda ids: ids[-1] in self.ends, _MAX_WORDS)
        return self.sampler.sample(step, at.last, at.state, rules)

    def _is_fit(self, ids: list[int]) -> bool:
        return not (self.classroom and unfit_words(" ".join(self.lexicon.decode(ids))))

    def _fluency(
        self, at: _Opening, options: list[tuple[int, ...]], following: list[int]
    ) -> list[float]:
        """With no draft to copy: each option's mean log-likelihood, plus that of `following`."""
        network = self.network
        targets = pad_ids([[*option, *following] for option in options], _CPU)  # [B, T]
        previous = torch.nn.functional.pad(targets[:, :-1], (1, 0), value=at.last)
        lengths = torch.tensor([[len(option)] for option in options])
        beyond = torch.arange(targets.size(1)) >= lengths
        cues = at.plan.cues[0, at.place + (beyond & (targets != PAD))]
        states = network.read(previous, cues, at.state.expand(len(options), -1))
        prediction = network.writer.predict(states, _repeat(at.plan.source, len(options)))
        scores = torch.zeros(targets.shape)
        scores[targets != PAD] = network.words.log_likelihood(prediction, targets)
        return (scores / torch.where(beyond, max(1, len(following)), lengths)).sum(1).tolist()


def _repeat(memory: Memory, rows: int) -> Memory:
    return Memory(memory.ids.expand(rows, -1), memory.states.expand(rows, -1, -1))


def _trigrams(ids: Sequence[int]) -> Iterator[tuple[int, ...]]:
    return zip(ids, ids[1:], ids[2:], strict=False)
