"""Trains the planner and the Writing-Editing Network, together or apart."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate, chain
from random import Random
from typing import Literal

import torch
from torch import Tensor

from textseg_core.errors import InputError
from textseg_core.models.cards import Scores
from textseg_core.schema import NonNegative, Positive, Settings, Share, parse
from textseg_core.text.vocabulary import PAD, Vocabulary
from textseg_core.training.task import Setup, sort_by_length
from textseg_core.writing.corpus.records import (
    PlannedStory,
    StoryRecord,
    condense,
    learn_case,
    plan_stories,
    read_stories,
)
from textseg_core.writing.recurrent.network import (
    Plan,
    RecurrentSettings,
    StoryNetwork,
    pad_ids,
    shift_right,
)
from textseg_core.writing.recurrent.output import Lexicon, Prediction
from textseg_core.writing.recurrent.task.editor import (
    greedy_losses,
    partly_rewritten,
    self_critical_losses,
    teacher_forced,
)

_FREE_SETTINGS = ("genre", "sentence_words", "dropout", "planner_dropout")
_MODULES = {"planner": ("planner", "story_cue"), "story": ("writer", "editors", "keyword_cue")}


class Objective(Settings, frozen=True):
    """The `[objective]` table of a recurrent writer."""

    part: Literal["both", "planner", "story"] = "both"
    since_year: int = 0
    drafts: Literal["free_running", "teacher_forced"] = "free_running"
    planner_weight: NonNegative = 0.2
    editor_weight: NonNegative = 0.3
    reward_weight: NonNegative = 0.0
    edited_share: Share = 0.33  # of each batch, also goes through an editing pass
    rewritten_share: Share = 0.45  # of a training draft's sentences are the model's own
    draft_temperature: Share = 0.8
    draft_sentence_words: Positive = 18


@dataclass(frozen=True)
class Example:
    """One story in word ids."""

    title: list[int]
    storyline: list[int]
    sentences: list[list[int]]

    @classmethod
    def encode(cls, story: PlannedStory, vocabulary: Vocabulary) -> "Example":
        """The title's and storyline's unknown words get ids of their own, to be copied."""
        encode = Lexicon(vocabulary, [*story.title, *story.storyline]).encode
        storyline = encode(story.storyline) or [PAD] * len(story.sentences)
        return cls(encode(story.title), storyline, [*map(encode, story.sentences)])

    @property
    def story(self) -> list[int]:
        """Its sentences, end to end."""
        return list(chain.from_iterable(self.sentences))

    def __len__(self) -> int:
        return sum(map(len, self.sentences))


class RecurrentTask:
    """Learns to plan, to draft, and to mend a draft, by likelihood."""

    monitor = "dev_loss"

    def __init__(self, setup: Setup) -> None:
        config, start = setup.config, setup.start
        self.device = setup.device
        self.objective = parse(config.objective, Objective, "[objective]")
        self.settings = setup.settings(RecurrentSettings, _FREE_SETTINGS)
        if self.objective.part == "planner" and self.settings.planning == "none":
            raise InputError('A model with planning = "none" has no planner to train.')
        records, planned = self._read(setup, "train"), self.settings.planning != "none"
        truecaser, length = learn_case(records), self.settings.sentences
        train = plan_stories(records, truecaser, length, keywords=planned)
        dev = plan_stories(self._read(setup, "dev"), truecaser, length, keywords=planned)
        if not (train and dev):
            raise InputError(f"Both train and dev need titled stories of {length} sentences.")
        counts = Counter(word for story in train for word in chain(story.title, *story.sentences))
        size = self.settings.vocabulary_size
        self.vocabulary = start.vocabulary() if start else Vocabulary.from_counts(counts, size)
        self.train = [Example.encode(story, self.vocabulary) for story in train]
        self.dev = [Example.encode(story, self.vocabulary) for story in dev]
        self.network = StoryNetwork(self.settings, self.vocabulary)
        if start:
            start.load_weights(self.network)
            if self.objective.part != "both":
                self._freeze_other_parts()

    def batches(self, size: int, random: Random) -> list[list[Example]]:
        """Every story once, in batches of similar length."""
        return _batch(self.train, size, random)

    def loss(self, batch: Sequence[Example]) -> Tensor:
        """The weighted losses of the planner, the first pass and the editing passes."""
        return self._weigh({name: each.mean() for name, each in self._word_losses(batch).items()})

    def validate(self) -> Scores:
        """The dev loss, and each part's perplexity."""
        batches = [self._word_losses(batch) for batch in _batch(self.dev, 64, Random(0))]
        means = {name: torch.cat([each[name] for each in batches]).mean() for name in batches[0]}
        scores = {"dev_loss": self._weigh(means).item()}
        if "reward" in means:
            scores["rouge_l"] = -100 * means.pop("reward").item()
        return scores | {f"{name}_perplexity": mean.exp().item() for name, mean in means.items()}

    def _read(self, setup: Setup, split: str) -> list[StoryRecord]:
        records = read_stories(setup.corpora, split, self.objective.since_year)
        if self.settings.genre == "abstract":
            return [*condense(records, self.settings.sentences)]
        return records

    def _weigh(self, means: dict[str, Tensor]) -> Tensor:
        objective = self.objective
        weights = {
            "planner": objective.planner_weight,
            "writer": 1.0,
            "editor": objective.editor_weight,
            "reward": objective.reward_weight,
        }
        return torch.stack([weights[name] * mean for name, mean in means.items()]).sum()

    def _word_losses(self, batch: Sequence[Example]) -> dict[str, Tensor]:
        """Negative log-likelihoods of the storylines, the first pass and the editing passes."""
        network, part = self.network, self.objective.part
        title = pad_ids([example.title for example in batch], self.device)
        storyline = pad_ids([example.storyline for example in batch], self.device)
        story = pad_ids([example.story for example in batch], self.device)
        losses = {}
        if part != "story" and network.planning != "none":
            losses["planner"] = self._planner_losses(title, storyline)
        if part == "planner" and network.planning == "static":
            return losses

        plan = network.encode_plan(title, storyline)
        states = network.read_story(story, plan)
        if losses and network.planning == "dynamic":
            # The loss above taught the static schema. This one adds the dynamic schema.
            starts = [[0, *accumulate(map(len, example.sentences[:-1]))] for example in batch]
            before = torch.cat([network.begin(plan)[:, None], states], dim=1)
            so_far = before.take_along_dim(pad_ids(starts, self.device)[..., None], dim=1)
            dynamic = self._planner_losses(title, storyline, so_far)
            losses["planner"] = torch.cat([losses["planner"], dynamic])
        if part == "planner":
            return losses

        prediction = network.writer.predict(states, plan.source)
        losses["writer"] = -network.words.log_likelihood(prediction, story)
        some = slice(max(1, round(len(batch) * self.objective.edited_share)))
        first = Prediction(*(each[some] for each in prediction))
        edited = (batch[some], story[some], plan.rows(some), states[some], first)
        return losses | self._editor_losses(*edited)

    def _planner_losses(
        self, title: Tensor, storyline: Tensor, so_far: Tensor | None = None
    ) -> Tensor:
        network, memory = self.network, self.network.encode_title(title)
        state = network.planner.initial_state(memory)
        states = network.read_storyline(shift_right(storyline), 0, state, so_far)
        return -network.words.log_likelihood(network.planner.predict(states, memory), storyline)

    def _editor_losses(
        self,
        batch: Sequence[Example],
        story: Tensor,  # [B, T]
        plan: Plan,
        first_states: Tensor,  # [B, T, H]
        prediction: Prediction,  # the first pass's
    ) -> dict[str, Tensor]:
        network, objective = self.network, self.objective
        losses: dict[str, list[Tensor]] = defaultdict(list)
        for number in range(1, max(1, len(network.editors)) + 1):
            if objective.drafts == "teacher_forced":
                ids = teacher_forced(network, prediction, story)
            else:
                # A later pass meets a draft that has less wrong with it.
                references, share = [e.sentences for e in batch], objective.rewritten_share / number
                sampling = (objective.draft_temperature, objective.draft_sentence_words)
                ids = partly_rewritten(network, references, plan, first_states, share, *sampling)
            draft = network.encode_draft(ids)
            # Attention is not fed back, so a shared decoder's states serve both passes.
            states = network.read_story(story, plan, number) if network.editors else first_states
            prediction = network.writer.predict(states, plan.source, draft)
            losses["editor"].append(-network.words.log_likelihood(prediction, story))
            if objective.reward_weight:
                measure = self_critical_losses if network.training else greedy_losses
                losses["reward"].append(measure(network, plan, draft, number, story))
        return {name: torch.cat(each) for name, each in losses.items()}

    def _freeze_other_parts(self) -> None:
        """Freeze all but the trained part. The embeddings are frozen, as both parts read them."""
        for name, parameter in self.network.named_parameters():
            module = name.partition(".")[0]
            parameter.requires_grad_(module in _MODULES[self.objective.part])


def _batch(examples: Sequence[Example], size: int, random: Random) -> list[list[Example]]:
    ordered = sort_by_length(examples, random)
    batches = [ordered[start : start + size] for start in range(0, len(ordered), size)]
    random.shuffle(batches)
    return batches
