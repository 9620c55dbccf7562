"""Trains the planner and the Writing-Editing Network together."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate, chain
from random import Random

import torch
from torch import Tensor

from textseg_core.cards import Scores
from textseg_core.errors import InputError
from textseg_core.nn.padding import pad_ids
from textseg_core.schema import NonNegative, Positive, Settings, Share, parse
from textseg_core.text.vocabulary import PAD, START, Vocabulary
from textseg_core.training.task import Setup, sort_by_length
from textseg_core.writing.corpus import PlannedStory, learn_case, plan_stories, read_stories
from textseg_core.writing.recurrent.lexicon import Lexicon
from textseg_core.writing.recurrent.network import Plan, StoryNetwork, WriterSettings


class Objective(Settings, frozen=True):
    planner_weight: NonNegative = 0.2
    editor_weight: NonNegative = 0.3
    edited_share: Share = 0.33  # of each batch, also goes through an editing pass
    rewritten_share: Share = 0.45  # of a training draft's sentences are the model's own
    draft_temperature: Share = 0.8
    draft_sentence_words: Positive = 18


@dataclass(frozen=True)
class Example:
    title: list[int]
    storyline: list[int]
    sentences: list[list[int]]

    @classmethod
    def encode(cls, story: PlannedStory, vocabulary: Vocabulary) -> "Example":
        encode = Lexicon(vocabulary, [*story.title, *story.storyline]).encode
        return cls(encode(story.title), encode(story.storyline), [*map(encode, story.sentences)])

    @property
    def story(self) -> list[int]:
        return list(chain.from_iterable(self.sentences))

    def __len__(self) -> int:
        return sum(map(len, self.sentences))


class WritingTask:
    monitor = "dev_loss"

    def __init__(self, setup: Setup) -> None:
        config, start = setup.config, setup.start
        self.device = setup.device
        self.objective = parse(config.objective, Objective, "[objective]")
        self.settings = (
            start.settings(WriterSettings)
            if start
            else parse(config.model, WriterSettings, "[model]")
        )
        records = read_stories(setup.corpora, "train")
        truecaser, length = learn_case(records), self.settings.sentences
        train = plan_stories(records, truecaser, length)
        dev = plan_stories(read_stories(setup.corpora, "dev"), truecaser, length)
        if not (train and dev):
            raise InputError(f"Both train and dev need titled stories of {length} sentences.")
        counts = Counter(word for story in train for word in chain(story.title, *story.sentences))
        size = self.settings.vocabulary_size
        self.vocabulary = start.vocabulary() if start else Vocabulary.from_counts(counts, size)
        self.train = [Example.encode(story, self.vocabulary) for story in train]
        self.dev = [Example.encode(story, self.vocabulary) for story in dev]
        self.network = StoryNetwork(self.settings, self.vocabulary)

    def batches(self, size: int, random: Random) -> list[list[Example]]:
        return _batch(self.train, size, random)

    def loss(self, batch: Sequence[Example]) -> Tensor:
        return self._weigh(*(losses.mean() for losses in self._word_losses(batch)))

    def validate(self) -> Scores:
        parts = zip(*map(self._word_losses, _batch(self.dev, 64, Random(0))), strict=True)
        planner, writer, editor = (torch.cat(losses).mean() for losses in parts)
        return {
            "dev_loss": self._weigh(planner, writer, editor).item(),
            "planner_perplexity": planner.exp().item(),
            "writer_perplexity": writer.exp().item(),
            "editor_perplexity": editor.exp().item(),
        }

    def _weigh(self, planner: Tensor, writer: Tensor, editor: Tensor) -> Tensor:
        return (
            writer + self.objective.planner_weight * planner + self.objective.editor_weight * editor
        )

    def _word_losses(self, batch: Sequence[Example]) -> tuple[Tensor, Tensor, Tensor]:
        """Negative log-likelihoods of the storylines, the first pass and an editing pass."""
        network, words = self.network, self.network.words
        title = pad_ids([example.title for example in batch], self.device)
        storyline = pad_ids([example.storyline for example in batch], self.device)
        story = pad_ids([example.story for example in batch], self.device)

        memory = network.encode_title(title)
        vectors = words.embed(_shift_right(storyline)) + network.places
        states = network.planner.decode(vectors, network.planner.initial_state(memory))
        planned = words.log_likelihood(network.planner.predict(states, memory), storyline)

        plan = network.encode_plan(title, storyline)
        states = network.read_story(_shift_right(story), plan)
        written = words.log_likelihood(network.writer.predict(states, plan.source), story)

        # Attention is not fed back into the decoder, so its states serve both passes.
        some = slice(max(1, round(len(batch) * self.objective.edited_share)))
        draft = network.encode_draft(self._drafts(batch[some], plan, states))
        prediction = network.writer.predict(states[some], plan.source.rows(some), draft)
        return -planned, -written, -words.log_likelihood(prediction, story[some])

    @torch.no_grad()
    def _drafts(self, batch: Sequence[Example], plan: Plan, states: Tensor) -> Tensor:  # [B, D]
        """The references, with some sentences replaced by the model's own free-running ones.

        A wholly teacher-forced draft is unlike any that the editor meets when writing. A wholly
        free-running one says nothing about the reference, and the editor learns to ignore it.
        """
        network, objective = self.network, self.objective
        drafts = [list(example.sentences) for example in batch]
        chosen = torch.rand(len(batch), self.settings.sentences) < objective.rewritten_share
        rows, places = chosen.nonzero().to(self.device).unbind(1)
        if len(rows):
            starts = [[0, *accumulate(map(len, draft))] for draft in drafts]
            state = states[rows, pad_ids(starts, self.device)[rows, places]]  # [N, H]
            source, cues = plan.source.rows(rows), plan.cues[rows, places, None]
            sampled = []
            for _ in range(objective.draft_sentence_words):
                prediction = network.writer.predict(state[:, None], source)
                sampled.append(network.words.sample_next(prediction, objective.draft_temperature))
                state = network.read(sampled[-1][:, None], cues, state)[:, 0]
            ends = set(network.sentence_ends.tolist())
            sentences = torch.stack(sampled, dim=1).tolist()
            for row, place, ids in zip(rows.tolist(), places.tolist(), sentences, strict=True):
                if length := next((n for n, word in enumerate(ids, 1) if word in ends), 0):
                    drafts[row][place] = [word for word in ids[:length] if word != PAD]
        return pad_ids([list(chain.from_iterable(draft)) for draft in drafts], self.device)


def _batch(examples: Sequence[Example], size: int, random: Random) -> list[list[Example]]:
    ordered = sort_by_length(examples, random)
    batches = [ordered[start : start + size] for start in range(0, len(ordered), size)]
    random.shuffle(batches)
    return batches


def _shift_right(ids: Tensor) -> Tensor:  # [B, T] -> [B, T]
    return torch.nn.functional.pad(ids[:, :-1], (1, 0), value=START)
