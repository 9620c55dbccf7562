"""Writes with the recurrent networks: from a brief's text to ids, through the search, and back."""

from collections import Counter
from collections.abc import Generator
from dataclasses import replace
from itertools import chain

from textseg_core.checkpoints import Checkpoint
from textseg_core.writing.brief import Brief
from textseg_core.writing.recurrent.lexicon import Lexicon
from textseg_core.writing.recurrent.network import StoryNetwork, WriterSettings
from textseg_core.writing.recurrent.sampling import Sampler
from textseg_core.writing.recurrent.search import Search
from textseg_core.writing.results import Event, Story
from textseg_core.writing.tokens import Truecaser, detokenize, tokenize, tokenize_sentence


class RecurrentAuthor:
    schemas = ("static",)

    def __init__(self, checkpoint: Checkpoint) -> None:
        settings = checkpoint.settings(WriterSettings)
        self.sentences = settings.sentences
        self._vocabulary = checkpoint.vocabulary()
        self._network = StoryNetwork(settings, self._vocabulary).eval()
        checkpoint.load_weights(self._network)
        # The vocabulary is in order of frequency, so it tells each word's usual case.
        ranks = {word: rank for rank, word in enumerate(reversed(self._vocabulary.words), start=1)}
        self._usual = Truecaser(Counter(ranks)).usual

    def write(self, brief: Brief, story: Story) -> Generator[Event, None, Story]:
        given = brief.given
        tokens = {text: self._sentence_tokens(text) for text in given.values()}
        title = [*map(self._usual, tokenize(brief.title))]
        keywords = {
            place: word if word in self._vocabulary else self._usual(word)
            for place, word in brief.keywords.items()
        }
        lexicon = Lexicon(self._vocabulary, chain(title, keywords.values(), *tokens.values()))
        ids = {text: lexicon.encode(words) for text, words in tokens.items()}
        # A sentence of the user's that an editing pass copies comes back exactly as typed.
        as_typed = {tuple(sentence): text for text, sentence in ids.items()}

        sampler = Sampler(brief.temperature, brief.seed)
        search = Search(self._network, lexicon, sampler, brief.classroom)
        fixed = dict(zip(keywords, lexicon.encode(keywords.values()), strict=True))
        storyline = search.storyline(lexicon.encode(title), fixed)
        story = replace(story, storyline=tuple(lexicon.decode(storyline)))
        story = story.with_warning(
            "The model does not know {}. It writes English only, and can copy an unknown word but "
            "not tell what it means.",
            Lexicon(self._vocabulary, [*title, *story.storyline]).extra,
        )
        yield Event("storyline", story)

        plan = search.encode(lexicon.encode(title), storyline)
        previous: list[list[int]] = []
        for number in range(brief.passes + 1):
            kept = (brief.locked or {}) if number else given
            written: list[list[int]] = []
            sentences: list[str] = []
            for sentence in search.draft(plan, previous, {p: ids[t] for p, t in kept.items()}):
                text = kept.get(len(written)) or as_typed.get(tuple(sentence))
                written.append(sentence)
                sentences.append(text or detokenize(lexicon.decode(sentence)))
                story = story.with_draft(number, sentences)
                yield Event("sentence", story)
            previous = written
            yield Event("draft", story)
        return story

    def _sentence_tokens(self, sentence: str) -> list[str]:
        first, *rest = tokenize_sentence(sentence)
        return [self._usual(first), *rest]
