"""Writes with the recurrent networks: from a brief's text to ids, through the search, and back."""

from collections import Counter
from collections.abc import Generator
from dataclasses import replace
from itertools import chain

import torch

from textseg_core.models.checkpoints import Checkpoint
from textseg_core.text.vocabulary import PAD
from textseg_core.writing.options import WriteOptions
from textseg_core.writing.recurrent.drafting import Consensus, Pass, attention_of
from textseg_core.writing.recurrent.network import RecurrentSettings, StoryNetwork
from textseg_core.writing.recurrent.output import Lexicon
from textseg_core.writing.recurrent.planning import Planner
from textseg_core.writing.recurrent.search import CANDIDATES, Beam, Sampler, SearchStrategy
from textseg_core.writing.results import Event, Story
from textseg_core.writing.tokens import Truecaser, detokenize, tokenize, tokenize_sentence

_INVENTED = "This abstract is invented. Its methods, data and results come from no real paper."


class RecurrentPipeline:
    """The `Pipeline` of a recurrent writer."""

    def __init__(self, checkpoint: Checkpoint) -> None:
        settings = checkpoint.settings(RecurrentSettings)
        self._notices = (_INVENTED,) if settings.genre == "abstract" else ()
        self._vocabulary = checkpoint.vocabulary()
        self._network = StoryNetwork(settings, self._vocabulary).eval()
        checkpoint.load_weights(self._network)
        self._network.requires_grad_(False)
        # Decoding multiplies a few rows at a time, which is faster with column-major weights.
        for weight in self._network.parameters():
            weight.data = weight.t().contiguous().t()
        # The vocabulary is in order of frequency, so it tells each word's usual case.
        ranks = {word: rank for rank, word in enumerate(reversed(self._vocabulary.words), start=1)}
        self._usual = Truecaser(Counter(ranks)).usual

    def write(self, options: WriteOptions, story: Story) -> Generator[Event, None, Story]:
        """Plan the storyline, then decode each pass a sentence at a time."""
        network, given, length = self._network, options.given, len(self._network.places)
        tokens = {text: self._sentence_tokens(text) for text in given.values()}
        title = [*map(self._usual, tokenize(options.title))]
        keywords = {
            place: word if word in self._vocabulary else self._usual(word)
            for place, word in options.keywords.items()
            if network.planning != "none"
        }
        story = replace(story, warnings=(*self._notices, *story.warnings))
        story = story.with_warning(
            "The model does not know {}. It writes English only, and can copy an unknown word but "
            "not tell what it means.",
            Lexicon(self._vocabulary, [*title, *keywords.values()]).extra,
        )
        words = chain(title, keywords.values(), *tokens.values())
        lexicon = Lexicon(self._vocabulary, words, options.classroom)
        ids = {text: lexicon.encode(words) for text, words in tokens.items()}
        # A sentence of the user's that an editing pass copies comes back exactly as typed.
        as_typed = {tuple(sentence): text for text, sentence in ids.items()}
        searches = _searches(options)

        storyline: list[int] = []
        if network.planning != "none":
            fixed = dict(zip(keywords, lexicon.encode(keywords.values()), strict=True))
            planner = Planner(network, lexicon, searches[0], lexicon.encode(title), fixed)
            if options.schema == "static":
                storyline = planner.storyline()
                story = replace(story, storyline=tuple(lexicon.decode(storyline)))
                yield Event("storyline", story)
        padded = storyline or [PAD] * length
        plan = network.encode_plan(torch.tensor([lexicon.encode(title)]), torch.tensor([padded]))

        previous: list[list[int]] = []
        consensus = None
        for number, search in enumerate(searches):
            if number == 1:
                static = storyline and options.schema == "static"
                others = planner.alternatives() if static else plan.storyline.tolist()
                consensus = Consensus(network, lexicon, lexicon.encode(title), others)
            kept = (options.locked or {}) if number else given
            locked = {place: ids[text] for place, text in kept.items()}
            current = Pass(network, lexicon, search, plan, number, previous, locked, consensus)
            sentences: list[str] = []
            for place in range(length):
                if options.schema == "dynamic" and not number:
                    storyline.append(planner.keyword(storyline, current.states[0]))
                    current.follow(storyline)
                    story = replace(story, storyline=tuple(lexicon.decode(storyline)))
                    yield Event("storyline", story)
                sentence = current.next_sentence()
                text = kept.get(place) or as_typed.get(tuple(sentence))
                sentences.append(text or detokenize(lexicon.decode(sentence)))
                story = story.with_draft(number, sentences)
                yield Event("sentence", story)
            plan, previous = current.plan, current.sentences
            story = replace(story, attention=(*story.attention, attention_of(current)))
            yield Event("draft", story)
        return story

    def _sentence_tokens(self, sentence: str) -> list[str]:
        first, *rest = tokenize_sentence(sentence)
        return [self._usual(first), *rest]


def _searches(options: WriteOptions) -> list[SearchStrategy]:
    """One for each draft."""
    sampler = Sampler(options.temperature, options.seed)
    named: dict[str, SearchStrategy] = {
        "sample": sampler,
        "beam": Beam(CANDIDATES),
        "greedy": Beam(1),
    }
    return [named[search] for search in options.searches]
