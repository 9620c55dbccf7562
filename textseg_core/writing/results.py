"""What a writer gives back."""

import re
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, replace
from difflib import SequenceMatcher
from typing import Any, Literal, NamedTuple

_WORD = re.compile(r"\s*(?:[\w'’-]+|\S)")


@dataclass(frozen=True)
class Edit:
    """A pass's attempt on one weak sentence. The scores are the whole story's; higher is better."""

    sentence: int
    through: int  # the last of the sentences that were rewritten with it
    fault: str
    rewrites: int  # the sentences that were sampled
    score_before: float
    score_after: float  # with the best rewrite, kept or not
    kept: bool

    def __str__(self) -> str:
        outcome = "rewritten" if self.kept else "left as it was"
        onward = f" to {self.through + 1}" if self.through > self.sentence else ""
        return (
            f"Sentence {self.sentence + 1} ({self.fault}){onward}: {outcome}. The story scored "
            f"{self.score_before:.2f}, and {self.score_after:.2f} with the best of "
            f"{self.rewrites} rewrites."
        )


@dataclass(frozen=True)
class Draft:
    sentences: tuple[str, ...]
    changed: tuple[int, ...] = ()  # the sentences that differ from the draft before
    edits: tuple[Edit, ...] = ()  # from writers that have a critic

    def to_dict(self) -> dict[str, Any]:
        return {name: list(values) for name, values in asdict(self).items()}


@dataclass(frozen=True)
class Glance:
    """Where a recurrent writer looked for one word. The last three are for an editing pass."""

    word: str
    on_source: tuple[float, ...]
    draft_word: str | None = None  # the one attended to most
    on_draft: float | None = None  # that word's share
    kept: float | None = None  # the share of the draft's context that the revision gate let by


@dataclass(frozen=True)
class Attention:
    source: tuple[str, ...]  # the storyline's words, where the network reads them, and the title's
    glances: tuple[Glance, ...]


@dataclass(frozen=True)
class Story:
    model: str
    title: str
    seed: int
    storyline: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()
    drafts: tuple[Draft, ...] = ()
    # For each draft of a recurrent writer. It is many times the story's size, so it is not saved.
    attention: tuple[Attention, ...] = field(default=(), repr=False)

    @property
    def final(self) -> str:
        return " ".join(self.drafts[-1].sentences) if self.drafts else ""

    def with_draft(
        self, number: int, sentences: Sequence[str], edits: Sequence[Edit] = ()
    ) -> "Story":
        """The story with these sentences as its latest draft, which has this index."""
        earlier = self.drafts[:number]
        pairs = zip(earlier[-1].sentences if earlier else (), sentences, strict=False)
        changed = tuple(place for place, (old, new) in enumerate(pairs) if old != new)
        return replace(self, drafts=(*earlier, Draft(tuple(sentences), changed, tuple(edits))))

    def with_warning(self, message: str, words: Sequence[str]) -> "Story":
        """The story with a warning about these words, if there are any. They replace its `{}`."""
        warning = message.format(", ".join(f"“{word}”" for word in words))
        return replace(self, warnings=(*self.warnings, warning)) if words else self

    def to_dict(self) -> dict[str, Any]:
        return {
            "model": self.model,
            "title": self.title,
            "seed": self.seed,
            "storyline": [*self.storyline],
            "warnings": [*self.warnings],
            "drafts": [draft.to_dict() for draft in self.drafts],
            "final": self.final,
        }


@dataclass(frozen=True)
class Event:
    """A step in the writing, with the story so far. Its last draft may be unfinished."""

    kind: Literal["storyline", "sentence", "draft", "done"]
    story: Story


class Change(NamedTuple):
    kind: Literal["kept", "removed", "added"]
    text: str


def word_changes(before: str, after: str) -> list[Change]:
    """The kept and added parts join to give `after`; the kept and removed ones, `before`."""
    old, new = _WORD.findall(" " + before), _WORD.findall(" " + after)
    changes = []
    for tag, a, b, c, d in SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
        if tag == "equal":
            changes.append(Change("kept", "".join(old[a:b])))
        else:
            changes += [Change("removed", "".join(old[a:b])), Change("added", "".join(new[c:d]))]
    return [change for change in changes if change.text]
