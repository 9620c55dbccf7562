"""What a writer can be asked for, told from its config, so that a slip costs no download."""

import msgspec

from textseg_core.checkpoints import Checkpoint
from textseg_core.errors import InputError
from textseg_core.writing.brief import Brief, check_brief


class _Settings(msgspec.Struct):
    sentences: int = 5
    planning: str = "static"


class Abilities:
    def __init__(self, checkpoint: Checkpoint) -> None:
        settings = checkpoint.settings(_Settings)
        self.name, self.sentences = checkpoint.config.name, settings.sentences
        self.keywords = 0 if settings.planning == "none" else settings.sentences
        self._recurrent = checkpoint.config.architecture == "recurrent"
        self._dynamic = settings.planning == "dynamic" or not self._recurrent

    def check(self, **arguments: object) -> Brief:
        brief = check_brief(self.sentences, **arguments)
        if not self.keywords and (brief.storyline or brief.schema == "dynamic"):
            raise InputError(f"{self.name} writes with no plan. Give no storyline or schema.")
        if brief.schema == "dynamic" and not self._dynamic:
            raise InputError(
                f"{self.name} plans the whole storyline first. Choose the static schema."
            )
        if {*brief.searches} != {"sample"} and not self._recurrent:
            raise InputError(
                f"{self.name} only samples. For beam or greedy search, choose a recurrent model, "
                "such as story-rnn."
            )
        return brief
