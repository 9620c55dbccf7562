"""Writes with the adapted decoder: plan, draft, then edit."""

from collections.abc import Generator
from dataclasses import replace

from textseg_core.checkpoints import Checkpoint
from textseg_core.writing.adapted import prompts
from textseg_core.writing.adapted.decoder import Decoder
from textseg_core.writing.adapted.drafting import Drafter
from textseg_core.writing.adapted.editing import Editor
from textseg_core.writing.adapted.planning import Planner
from textseg_core.writing.adapted.sampling import Sampler, plain_pieces
from textseg_core.writing.adapted.scoring import Scorer
from textseg_core.writing.adapted.title import read_title
from textseg_core.writing.brief import Brief
from textseg_core.writing.results import Event, Story
from textseg_core.writing.storylines import mentions

_EDITING_HEAT = 0.8  # on dev, a cooler rewrite was rated higher


class AdaptedAuthor:
    def __init__(self, checkpoint: Checkpoint) -> None:
        self.decoder = Decoder(checkpoint)
        self.sentences = self.decoder.settings.sentences
        self._plain = plain_pieces(self.decoder)

    def write(self, brief: Brief, story: Story) -> Generator[Event, None, Story]:
        names, unknown = read_title(self.decoder, brief.title)
        story = story.with_warning(
            "The model does not know {}. It writes English only, and can use an unknown word as a "
            "name but not tell what it means.",
            unknown,
        )
        sampler = Sampler(self.decoder, self._plain, brief.temperature, brief.seed)
        drafter = Drafter(sampler, brief.title, names, brief.classroom)
        unplanned = brief.schema == "static" and len(brief.keywords) < self.sentences
        story = yield from (self._rehearse if unplanned else self._draft)(drafter, brief, story)
        yield Event("draft", story)

        if brief.passes:
            sampler.temperature *= _EDITING_HEAT
            first = story.drafts[0].sentences
            scorer = Scorer(story.storyline, drafter.names, brief.classroom, bool(brief.storyline))
            editor = Editor(drafter, brief.title, scorer, first, brief.locked or ())
        for number in range(1, brief.passes + 1):
            edits = []
            story = story.with_draft(number, editor.sentences)
            # A user's own draft is changed only a sentence at a time.
            for edit in editor.edit(onward=number % 2 == 0 and not brief.draft):
                edits.append(edit)
                story = story.with_draft(number, editor.sentences, edits)
                yield Event("sentence", story)
            yield Event("draft", story)
        missed = [name for name in names if not mentions(story.final, name)]
        return story.with_warning("The final story leaves out {} from the title.", missed)

    def _rehearse(
        self, drafter: Drafter, brief: Brief, story: Story
    ) -> Generator[Event, None, Story]:
        """The rehearsal is kept as the first draft: on dev, drafting it again made it worse."""
        sentences = []
        for keyword, text in Planner(drafter).rehearse(brief.title, brief.given, brief.keywords):
            sentences.append(text)
            story = replace(story, storyline=(*story.storyline, keyword))
            yield Event("storyline", story)
        story = story.with_draft(0, sentences)
        yield Event("sentence", story)
        return story

    def _draft(self, drafter: Drafter, brief: Brief, story: Story) -> Generator[Event, None, Story]:
        """Keyword first: the user's, or in the dynamic schema the planner's."""
        given, keywords, planner = brief.given, brief.keywords, Planner(drafter)
        storyline = [*keywords.values()] if len(keywords) == self.sentences else []
        if storyline:
            story = replace(story, storyline=tuple(storyline))
            yield Event("storyline", story)

        at = drafter.opening(storyline if brief.schema == "static" else None)
        unread: list[str] = []  # read in one step with the cue that follows
        sentences: list[str] = []
        for place in range(self.sentences):
            unread.append(prompts.number(place))
            if place == len(storyline):
                at, unread = self.decoder.read(at, *unread), []
                used = [*storyline, *keywords.values()]
                storyline.append(keywords.get(place) or planner.keyword(at, used))
                story = replace(story, storyline=tuple(storyline))
                yield Event("storyline", story)
            unread.append(prompts.keyword(storyline[place]))
            if place in given:
                sentences.append(given[place])
                unread.append(prompts.line(given[place]))
            else:
                at = self.decoder.read(at, *unread)
                best = drafter.sentence(at, place, storyline[place], [*sentences, *given.values()])
                sentences.append(best.text.strip())
                at, unread = best.end, [prompts.END]
            story = story.with_draft(0, sentences)
            yield Event("sentence", story)
        return story
