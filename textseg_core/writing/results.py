"""What a writer gives back."""

import re
from dataclasses import asdict, dataclass
from difflib import SequenceMatcher
from typing import Any, Literal, NamedTuple

_WORD = re.compile(r"\s*(?:[\w'’-]+|\S)")


@dataclass(frozen=True)
class Draft:
    sentences: tuple[str, ...]
    changed: tuple[int, ...] = ()  # the sentences that differ from the draft before


@dataclass(frozen=True)
class Story:
    model: str
    title: str
    seed: int
    storyline: tuple[str, ...]
    warnings: tuple[str, ...]
    drafts: tuple[Draft, ...]

    @property
    def final(self) -> str:
        return " ".join(self.drafts[-1].sentences)

    def to_dict(self) -> dict[str, Any]:
        drafts = [{"sentences": [*d.sentences], "changed": [*d.changed]} for d in self.drafts]
        lists = {"storyline": [*self.storyline], "warnings": [*self.warnings], "drafts": drafts}
        return asdict(self) | lists | {"final": self.final}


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
