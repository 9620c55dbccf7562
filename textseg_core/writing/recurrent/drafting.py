"""Decodes one pass of the Writing-Editing Network: the best of several candidates a sentence."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import chain

import torch
from torch import Tensor

from textseg_core.nn.padding import pad_ids
from textseg_core.text.stopwords import STOPWORDS
from textseg_core.text.vocabulary import PAD, START
from textseg_core.writing.recurrent.candidates import Candidate, Proposer, Rules
from textseg_core.writing.recurrent.consensus import Consensus
from textseg_core.writing.recurrent.lexicon import Lexicon
from textseg_core.writing.recurrent.network import Plan, StoryNetwork, shift_right

_MIN_WORDS = 3
_AGREEMENT_WEIGHT = 40  # against a mean log-likelihood
_MAY_RECUR = STOPWORDS | {","}  # within one sentence


class Pass:
    """It edits `previous` if that is not empty. `locked` sentences are taken as they are."""

    @torch.inference_mode()
    def __init__(
        self,
        network: StoryNetwork,
        lexicon: Lexicon,
        proposer: Proposer,
        plan: Plan,
        number: int,
        previous: Sequence[list[int]],
        locked: Mapping[int, list[int]],
        consensus: Consensus | None,
    ) -> None:
        self.network, self.lexicon, self.proposer = network, lexicon, proposer
        self.plan, self.number, self.previous, self.locked = plan, number, previous, locked
        self.consensus = consensus
        self.draft = network.encode_draft(torch.tensor([[*chain(*previous)]])) if previous else None
        self.sentences: list[list[int]] = []
        self._ends = set(network.sentence_ends.tolist())
        self._taken = {gram for sentence in locked.values() for gram in _trigrams(sentence)}
        # By pass, before reading `_last`. The first pass's decoder judges what this one proposes.
        self.states = {each: network.begin(plan, each) for each in {0, number}}
        self._last = START

    @torch.inference_mode()
    def follow(self, storyline: Sequence[int]) -> None:
        """Take up the dynamic schema's keywords so far."""
        ids = self.plan.storyline.clone()
        ids[0, : len(storyline)] = torch.tensor(storyline)
        self.plan = Plan(self.plan.source, ids, self.network.cues(ids))

    @torch.inference_mode()
    def next_sentence(self) -> list[int]:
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
        """The editor's own first choice is nearly always to copy, so it only proposes.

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
        return self.proposer.propose(step, self._last, self.states[self.number], rules)

    def _allows(self, ids: list[int], word: int) -> bool:
        """No trigram comes twice in a draft, so no sentence does, and nothing loops."""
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
