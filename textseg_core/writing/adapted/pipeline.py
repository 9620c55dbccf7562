"""Writes with the adapted decoder: plan, draft, then edit."""

from collections.abc import Generator
from dataclasses import replace

from textseg_core.models.checkpoints import Checkpoint
from textseg_core.writing.adapted import prompts
from textseg_core.writing.adapted.critic import Scorer
from textseg_core.writing.adapted.decoder import Decoder
from textseg_core.writing.adapted.drafting import Drafter
from textseg_core.writing.adapted.editing import Editor
from textseg_core.writing.adapted.names import read_title
from textseg_core.writing.adapted.planning import Planner
from textseg_core.writing.adapted.sampling import Sampler, plain_pieces
from textseg_core.writing.options import WriteOptions
from textseg_core.writing.results import Event, Story
from textseg_core.writing.storylines import mentions

_EDITING_TEMPERATURE = 0.8  # a factor; rewrites sampled more coolly were rated higher on dev


class AdaptedPipeline:
    """The `Pipeline` of a writer on a pretrained base."""

    def __init__(self, checkpoint: Checkpoint) -> None:
        self.decoder = Decoder(checkpoint)
        self.sentences = self.decoder.settings.sentences
        self._plain = plain_pieces(self.decoder)

    def write(self, options: WriteOptions, story: Story) -> Generator[Event, None, Story]:
        """Read the title, make the storyline and first draft, and run the editing passes."""
        names, unknown = read_title(self.decoder, options.title)
        story = story.with_warning(
            "The model does not know {}. It writes English only, and can use an unknown word as a "
            "name but not tell what it means.",
            unknown,
        )
        sampler = Sampler(self.decoder, self._plain, options.temperature, options.seed)
        drafter = Drafter(sampler, options.title, names, options.classroom)
        unplanned = options.schema == "static" and len(options.keywords) < self.sentences
        story = yield from (self._rehearse if unplanned else self._draft)(drafter, options, story)
        yield Event("draft", story)

        if options.passes:
            sampler.temperature *= _EDITING_TEMPERATURE
            first = story.drafts[0].sentences
            scorer = Scorer(
                story.storyline, drafter.names, options.classroom, bool(options.storyline)
            )
            editor = Editor(drafter, options.title, scorer, first, options.locked or ())
        for number in range(1, options.passes + 1):
            edits = []
            story = story.with_draft(number, editor.sentences)
            # A user's own draft is changed only a sentence at a time.
            for edit in editor.edit(onward=number % 2 == 0 and not options.draft):
                edits.append(edit)
                story = story.with_draft(number, editor.sentences, edits)
                yield Event("sentence", story)
            yield Event("draft", story)
        missed = [name for name in names if not mentions(story.final, name)]
        return story.with_warning("The final story leaves out {} from the title.", missed)

    def _rehearse(
        self, drafter: Drafter, options: WriteOptions, story: Story
    ) -> Generator[Event, None, Story]:
        """Tell the story freely, and take a keyword from each sentence.

        This rehearsal is kept as the first draft, as drafting it again was rated worse on dev.
        """
        sentences = []
        for keyword, text in Planner(drafter).rehearse(
            options.title, options.given, options.keywords
        ):
            sentences.append(text)
            story = replace(story, storyline=(*story.storyline, keyword))
            yield Event("storyline", story)
        story = story.with_draft(0, sentences)
        yield Event("sentence", story)
        return story

    def _draft(
        self, drafter: Drafter, options: WriteOptions, story: Story
    ) -> Generator[Event, None, Story]:
        """Write each sentence from its keyword: the user's, or else the planner's."""
        given, keywords, planner = options.given, options.keywords, Planner(drafter)
        storyline = [*keywords.values()] if len(keywords) == self.sentences else []
        if storyline:
            story = replace(story, storyline=tuple(storyline))
            yield Event("storyline", story)

        at = drafter.opening(storyline if options.schema == "static" else None)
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
