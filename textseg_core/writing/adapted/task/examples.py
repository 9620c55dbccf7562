"""Training examples for the four skills: planning, drafting, reviewing and revising."""

from dataclasses import dataclass, field
from random import Random

from tokenizers import Tokenizer

from textseg_core.writing.adapted import prompts
from textseg_core.writing.adapted.llama import ROOT
from textseg_core.writing.adapted.network import DRIFT, SOUND, VERDICTS
from textseg_core.writing.adapted.task.stories import Corrupter, TrainingStory

PARTS = PLANNER, WRITER, EDITOR = "planner", "writer", "editor"

_NAMED_SHARE = 0.4
_WRONG_TITLE_SHARE = 0.2


@dataclass
class Batch:
    """A forest of tokens."""

    ids: list[int] = field(default_factory=list)
    parents: list[int] = field(default_factory=list)
    # The tokens that each part must predict, and the right verdict at some sentences' ends.
    targets: dict[str, list[int]] = field(default_factory=lambda: {part: [] for part in PARTS})
    verdicts: dict[int, int] = field(default_factory=dict)


class BatchBuilder:
    """Adds stories to one batch, each as an example of one skill."""

    def __init__(
        self, tokenizer: Tokenizer, start_id: int, corrupter: Corrupter, random: Random
    ) -> None:
        self.tokenizer, self.corrupter, self.random = tokenizer, corrupter, random
        self.batch = Batch([start_id], [ROOT])

    def plan(self, story: TrainingStory) -> int:
        """The title and its storyline. Returns the last token's index."""
        at = self._add(self._heading(story), prompts.PLAN)
        return self._add(at, prompts.line(" ".join(story.storyline)), PLANNER)

    def static(self, story: TrainingStory) -> None:
        """The storyline, and then a sentence for each keyword."""
        self._draft(self.plan(story), story, None)

    def dynamic(self, story: TrainingStory) -> None:
        """Each keyword just before its sentence."""
        self._draft(self._heading(story), story, PLANNER)

    def review(self, story: TrainingStory) -> None:
        """The story, and beside each sentence but the first a spoilt one with the same past."""
        at = self._add(0, prompts.reviewing(story.title))
        for place, sentence in enumerate(story.sentences):
            at = self._add(at, prompts.number(place))
            if place:
                fault, spoilt = self.corrupter.corrupt(story, place, self.random)
                self._judge(self._add(at, prompts.line(spoilt)), fault)
            at = self._judge(self._add(at, prompts.line(sentence), WRITER), SOUND)
        if self.random.random() < _WRONG_TITLE_SHARE:
            at = self._add(0, prompts.reviewing(self.random.choice(self.corrupter.stories).title))
            for place, sentence in enumerate(story.sentences[:2]):
                at = self._add(self._add(at, prompts.number(place)), prompts.line(sentence))
            self._judge(at, DRIFT)

    def revise(self, story: TrainingStory) -> None:
        """The story with one sentence spoilt, and then that sentence mended."""
        weak = self.random.randrange(1, len(story.sentences))
        fault, spoilt = self.corrupter.corrupt(story, weak, self.random)
        at = self._add(0, prompts.reviewing(story.title))
        for place, sentence in enumerate(story.sentences):
            at = self._add(at, prompts.number(place))
            line = prompts.line(spoilt if place == weak else sentence)
            at = self._add(at, line, WRITER if place < weak else None)
            if place <= weak:
                self._judge(at, fault if place == weak else SOUND)
        at = self._add(at, prompts.fix(weak, fault, story.storyline[weak]))
        self._add(at, prompts.line(story.sentences[weak]), EDITOR)

    def _heading(self, story: TrainingStory) -> int:
        names = story.names if self.random.random() < _NAMED_SHARE else []
        return self._add(0, prompts.writing(story.title, names))

    def _draft(self, at: int, story: TrainingStory, chooser: str | None) -> None:
        for place, (word, sentence) in enumerate(
            zip(story.storyline, story.sentences, strict=True)
        ):
            at = self._add(self._add(at, prompts.number(place)), prompts.keyword(word), chooser)
            at = self._add(at, prompts.line(sentence), WRITER)

    def _add(self, parent: int, text: str, part: str | None = None) -> int:
        """Continue from token `parent`, and return the last new token."""
        batch, ids = self.batch, self.tokenizer.encode(text, add_special_tokens=False).ids
        new = range(len(batch.ids), len(batch.ids) + len(ids))
        batch.ids += ids
        batch.parents += [parent, *new[:-1]]
        if part:
            batch.targets[part] += new
        return new[-1]

    def _judge(self, end: int, verdict: str) -> int:
        self.batch.verdicts[end] = VERDICTS.index(verdict)
        return end
