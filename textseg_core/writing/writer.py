"""The public face of writing."""

from collections import deque
from collections.abc import Generator, Mapping, Sequence
from pathlib import Path
from pkgutil import resolve_name
from typing import Protocol

from textseg_core.checkpoints import Checkpoint
from textseg_core.errors import CheckpointError
from textseg_core.writing.abilities import Abilities
from textseg_core.writing.brief import Brief
from textseg_core.writing.classroom import unfit_words
from textseg_core.writing.results import Event, Story
from textseg_core.writing.storylines import mentions

_AUTHORS = {
    "recurrent": "textseg_core.writing.recurrent.author:RecurrentAuthor",
    "adapted": "textseg_core.writing.adapted.author:AdaptedAuthor",
}


class Author(Protocol):
    """One architecture's way of writing, made from a checkpoint."""

    def write(self, brief: Brief, story: Story) -> Generator[Event, None, Story]:
        """Fill in `story` and return it, with every event on the way but the last."""


class Writer:
    """Plans, drafts and edits a story from its title. One instance can serve many threads."""

    def __init__(self, checkpoint: Checkpoint) -> None:
        self.name, architecture = checkpoint.config.name, checkpoint.config.architecture
        if architecture not in _AUTHORS:
            raise CheckpointError(f"The checkpoint's architecture, {architecture!r}, is unknown.")
        self._author: Author = resolve_name(_AUTHORS[architecture])(checkpoint)
        self._abilities = Abilities(checkpoint)

    @classmethod
    def load(cls, model: str | Path = "story") -> "Writer":
        """Load a shipped model by name, or a checkpoint folder. A missing base is downloaded."""
        return cls(Checkpoint.open(model, "writing"))

    def write(
        self,
        title: str,
        passes: int = 2,
        seed: int = 0,
        creativity: float | None = None,
        schema: str = "static",
        storyline: Sequence[str] | None = None,
        draft: Sequence[str] | None = None,
        locked: Mapping[int, str] | None = None,
        classroom: bool = True,
        search: str | Sequence[str] = "sample",
    ) -> Story:
        """Write a first draft, or take `draft` as it, and edit it `passes` times.

        `creativity` is the sampling temperature. A `locked` sentence stands in every draft.
        With `classroom`, the model writes no word that is unfit for a class. A recurrent
        writer's `search` is "sample", "beam" or "greedy", or a list with one for each draft.
        """
        events = self.stream(
            title, passes, seed, creativity, schema, storyline, draft, locked, classroom, search
        )
        return deque(events, maxlen=1)[0].story

    def stream(
        self,
        title: str,
        passes: int = 2,
        seed: int = 0,
        creativity: float | None = None,
        schema: str = "static",
        storyline: Sequence[str] | None = None,
        draft: Sequence[str] | None = None,
        locked: Mapping[int, str] | None = None,
        classroom: bool = True,
        search: str | Sequence[str] = "sample",
    ) -> Generator[Event, None, None]:
        """As `write`, step by step. Bad input raises at once; closing it stops the work."""
        brief = self._abilities.check(
            title=title,
            passes=passes,
            seed=seed,
            creativity=creativity,
            schema=schema,
            storyline=storyline,
            draft=draft,
            locked=locked,
            classroom=classroom,
            search=search,
        )
        return self._events(brief)

    def plan(self, title: str, seed: int = 0, creativity: float | None = None) -> tuple[str, ...]:
        """Only the storyline that `write` would follow."""
        for event in self.stream(title, 0, seed, creativity):
            if len(event.story.storyline) == self._abilities.keywords:
                break
        return event.story.storyline

    def _events(self, brief: Brief) -> Generator[Event, None, None]:
        story = Story(self.name, brief.title, brief.seed)
        if brief.classroom:
            typed = [brief.title, *(brief.storyline or ()), *brief.given.values()]
            story = story.with_warning(
                "The model will not write {}, which may be unfit for a class. Turn the classroom "
                "filter off to allow it.",
                unfit_words("\n".join(typed)),
            )
        story = yield from self._author.write(brief, story)
        unused = [keyword for keyword in story.storyline if not mentions(story.final, keyword)]
        story = story.with_warning("The final story does not use {} from the storyline.", unused)
        yield Event("done", story)
