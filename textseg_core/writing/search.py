"""Constrained sampling from the recurrent networks: several candidates, then the best of them."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import torch
from torch import Tensor

from textseg_core.errors import InputError
from textseg_core.nn.padding import pad_ids
from textseg_core.nn.softmax import draw
from textseg_core.text.vocabulary import SPECIALS, START
from textseg_core.writing.lexicon import Lexicon
from textseg_core.writing.network import Memory, Plan, Prediction, StoryNetwork
from textseg_core.writing.storylines import NOT_KEYWORDS

CANDIDATES = 16
_TOP_WORDS = 30
_MIN_WORDS, _MAX_WORDS = 3, 22
_CPU = torch.device("cpu")


@dataclass
class Candidate:
    ids: list[int] = field(default_factory=list)
    log_probability: float = 0.0
    finished: bool = False


class Rules(NamedTuple):
    allows: Callable[[list[int], int], bool]  # the words so far, and the next
    finishes: Callable[[list[int]], bool]
    max_length: int


# From the last words [B, 1], the states [B, H] and the step: new states, and their prediction.
Step = Callable[[Tensor, Tensor, int], tuple[Tensor, Prediction]]


class Search:
    """The decoding of one story. Its own generator keeps a seed exact among other threads."""

    def __init__(
        self, network: StoryNetwork, lexicon: Lexicon, temperature: float, seed: int
    ) -> None:
        self.network, self.lexicon = network, lexicon
        self.temperature = max(temperature, 1e-3)
        self.generator = torch.Generator().manual_seed(seed)
        self.ends = set(network.sentence_ends.tolist())

    @torch.inference_mode()
    def storyline(self, title: list[int], given: Mapping[int, int]) -> list[int]:
        """One keyword a sentence, no two alike. `given` fixes some, by their place."""
        network, planner, length = self.network, self.network.planner, len(self.network.places)
        memory = network.encode_title(pad_ids([title], _CPU))

        def step(previous: Tensor, state: Tensor, place: int) -> tuple[Tensor, Prediction]:
            if place - 1 in given:
                previous = torch.full_like(previous, given[place - 1])
            states = planner.decode(network.words.embed(previous) + network.places[place], state)
            return states[:, 0], planner.predict(states, _repeat(memory, len(state)))

        def allows(ids: list[int], word: int) -> bool:
            keyword, *used = map(str.lower, self.lexicon.decode([word, *ids, *given.values()]))
            is_content = keyword[0].isalpha() and keyword not in NOT_KEYWORDS
            return is_content and not any(_alike(keyword, other) for other in used)

        rules = Rules(allows, lambda ids: len(ids) == length, length)
        candidates = self._sample(step, START, planner.initial_state(memory), rules)
        best = max(candidates, key=lambda c: (bool({*c.ids} & {*title}), c.log_probability))
        return [given.get(place, word) for place, word in enumerate(best.ids)]

    @torch.inference_mode()
    def encode(self, title: list[int], storyline: list[int]) -> Plan:
        return self.network.encode_plan(pad_ids([title], _CPU), pad_ids([storyline], _CPU))

    @torch.inference_mode()
    def draft(
        self, plan: Plan, previous: Sequence[list[int]] | None, locked: Mapping[int, list[int]]
    ) -> Iterator[list[int]]:
        """One pass, a sentence at a time. It edits `previous` if there is one."""
        network = self.network
        memory = None
        if previous:
            memory = network.encode_draft(pad_ids([[w for s in previous for w in s]], _CPU))
        state, last = network.writer.initial_state(plan.source), START
        taken = {gram for sentence in locked.values() for gram in _trigrams(sentence)}
        for place in range(len(network.places)):
            cues = plan.cues[:, place, None]
            sentence = locked.get(place) or self._sentence(plan, memory, place, state, last, taken)
            yield sentence
            taken.update(_trigrams(sentence))
            state = network.read(pad_ids([[last, *sentence[:-1]]], _CPU), cues, state)[:, -1]
            last = sentence[-1]

    def _sentence(
        self,
        plan: Plan,
        draft: Memory | None,
        place: int,
        state: Tensor,
        last: int,
        taken: set[tuple[int, ...]],
    ) -> list[int]:
        """No trigram comes twice in a draft, so no sentence does, and nothing loops."""
        network, keyword = self.network, int(plan.source.ids[0, place])

        def step(previous: Tensor, state: Tensor, _: int) -> tuple[Tensor, Prediction]:
            states = network.read(previous, plan.cues[:, place, None], state)
            memories = [_repeat(memory, len(state)) for memory in (plan.source, draft) if memory]
            return states[:, 0], network.writer.predict(states, *memories)

        def allows(ids: list[int], word: int) -> bool:
            gram = (*ids[-2:], word)
            if word in self.ends:
                return len(ids) >= _MIN_WORDS and gram not in taken
            return ids[-1:] != [word] and gram not in taken and gram not in _trigrams(ids)

        rules = Rules(allows, lambda ids: ids[-1] in self.ends, _MAX_WORDS)
        best = max(
            self._sample(step, last, state, rules),
            key=lambda c: (c.finished, keyword in c.ids, c.log_probability / len(c.ids)),
        )
        return best.ids if best.finished else [*best.ids, min(self.ends)]

    def _sample(self, step: Step, first: int, state: Tensor, rules: Rules) -> list[Candidate]:
        candidates = live = [Candidate() for _ in range(CANDIDATES)]
        previous, state = torch.full((CANDIDATES, 1), first), state.expand(CANDIDATES, -1)
        for position in range(rules.max_length):
            state, prediction = step(previous, state, position)
            probabilities = self.network.words.next_probabilities(prediction, len(self.lexicon))
            self._extend(live, probabilities, rules)
            rows = [row for row, candidate in enumerate(live) if not candidate.finished]
            if not rows:
                break
            live, state = [live[row] for row in rows], state[rows]
            previous = torch.tensor([candidate.ids[-1:] for candidate in live])
        return candidates

    def _extend(self, live: list[Candidate], probabilities: Tensor, rules: Rules) -> None:
        """Add one allowed word to each candidate. A word that a rule forbids is drawn again."""
        probabilities = probabilities + 1e-12
        probabilities[:, : len(SPECIALS)] = 0
        waiting = list(range(len(live)))
        while waiting:
            top = probabilities[waiting].topk(min(_TOP_WORDS, probabilities.size(1)))
            if not top.values[:, 0].all():
                raise InputError("The model knows too few words to write without repeating itself.")
            logs = top.values.log()
            picks = draw(logs / self.temperature, self.generator)[:, None]
            words, scores = (
                values.gather(1, picks)[:, 0].tolist() for values in (top.indices, logs)
            )
            refused = []
            for row, word, score in zip(waiting, words, scores, strict=True):
                candidate = live[row]
                if rules.allows(candidate.ids, word):
                    candidate.ids.append(word)
                    candidate.log_probability += score
                    candidate.finished = rules.finishes(candidate.ids)
                else:
                    probabilities[row, word] = 0
                    refused.append(row)
            waiting = refused


def _repeat(memory: Memory, rows: int) -> Memory:
    return Memory(memory.ids.expand(rows, -1), memory.states.expand(rows, -1, -1))


def _trigrams(ids: Sequence[int]) -> Iterator[tuple[int, ...]]:
    return zip(ids, ids[1:], ids[2:], strict=False)


def _alike(one: str, other: str) -> bool:
    """Such as "kite" and "kites", or "rain" and "raining"."""
    short, long = sorted((one, other), key=len)
    return long.startswith(short) and long[len(short) :] in ("", "s", "es", "d", "ed", "ing")
