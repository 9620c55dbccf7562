"""The public face of writing."""

from collections import Counter, deque
from collections.abc import Generator, Mapping, Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path

from textseg_core.checkpoints import Checkpoint
from textseg_core.errors import InputError
from textseg_core.writing.brief import Brief, check_brief
from textseg_core.writing.lexicon import Lexicon
from textseg_core.writing.network import StoryNetwork, WriterSettings
from textseg_core.writing.results import Draft, Event, Story
from textseg_core.writing.sampling import Sampler
from textseg_core.writing.search import Search
from textseg_core.writing.storylines import extract_storyline
from textseg_core.writing.tokens import Truecaser, detokenize, tokenize, tokenize_sentence

DEFAULT_CREATIVITY = 0.8


class Writer:
    """Plans, drafts and edits a story from its title. One instance can serve many threads."""

    def __init__(self, checkpoint: Checkpoint) -> None:
        self.name = checkpoint.config.name
        self._settings = checkpoint.settings(WriterSettings)
        self._vocabulary = checkpoint.vocabulary()
        self._network = StoryNetwork(self._settings, self._vocabulary).eval()
        checkpoint.load_weights(self._network)
        # The vocabulary is in order of frequency, so it tells each word's usual case.
        ranks = {word: rank for rank, word in enumerate(reversed(self._vocabulary.words), start=1)}
        self._usual = Truecaser(Counter(ranks)).usual

    @classmethod
    def load(cls, model: str | Path = "story-rnn") -> "Writer":
        """Load a shipped model by name, or a checkpoint folder."""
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
    ) -> Story:
        """Write a first draft, or take `draft` as it, and edit it `passes` times.

        `creativity` is the sampling temperature. A `locked` sentence stands in every draft.
        """
        events = self.stream(title, passes, seed, creativity, schema, storyline, draft, locked)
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
    ) -> Generator[Event, None, None]:
        """As `write`, step by step. Bad input raises at once; closing it stops the work."""
        brief = check_brief(
            self._settings.sentences,
            title=title,
            passes=passes,
            seed=seed,
            creativity=creativity,
            schema=schema,
            storyline=storyline,
            draft=draft,
            locked=locked,
        )
        if brief.schema != "static":
            raise InputError(f"{self.name} plans the whole storyline first. Use schema='static'.")
        return self._events(brief)

    def _events(self, brief: Brief) -> Generator[Event, None, None]:
        locked = dict(brief.locked or {})
        given = dict(enumerate(brief.draft or ())) | locked
        tokens = {text: self._sentence_tokens(text) for text in given.values()}
        title = [*map(self._usual, tokenize(brief.title))]
        keywords = self._keywords(brief, {place: tokens[text] for place, text in given.items()})
        lexicon = Lexicon(self._vocabulary, chain(title, keywords.values(), *tokens.values()))
        ids = {text: lexicon.encode(words) for text, words in tokens.items()}
        # A sentence of the user's that an editing pass copies comes back exactly as typed.
        as_typed = {tuple(sentence): text for text, sentence in ids.items()}

        creativity = DEFAULT_CREATIVITY if brief.creativity is None else brief.creativity
        search = Search(self._network, lexicon, Sampler(creativity, brief.seed))
        fixed = dict(zip(keywords, lexicon.encode(keywords.values()), strict=True))
        storyline = search.storyline(lexicon.encode(title), fixed)
        words = tuple(lexicon.decode(storyline))
        story = Story(self.name, brief.title, brief.seed, words, self._unknown(title, words), ())
        yield Event("storyline", story)

        plan = search.encode(lexicon.encode(title), storyline)
        previous: list[list[int]] = []
        for _ in range(brief.passes + 1):
            kept = locked if story.drafts else given
            done = story.drafts
            written: list[list[int]] = []
            sentences: tuple[str, ...] = ()
            for sentence in search.draft(
                plan, previous, {p: ids[text] for p, text in kept.items()}
            ):
                text = kept.get(len(written)) or as_typed.get(tuple(sentence))
                written.append(sentence)
                sentences += (text or detokenize(lexicon.decode(sentence)),)
                story = replace(story, drafts=(*done, _draft(sentences, done)))
                yield Event("sentence", story)
            previous = written
            yield Event("draft", story)
        yield Event("done", replace(story, warnings=(*story.warnings, *_unused(story))))

    def _sentence_tokens(self, sentence: str) -> list[str]:
        first, *rest = tokenize_sentence(sentence)
        return [self._usual(first), *rest]

    def _keywords(self, brief: Brief, sentences: Mapping[int, list[str]]) -> dict[int, str]:
        """The user's storyline, or else as much of one as their sentences settle."""
        if brief.storyline:
            words = (tokenize(keyword)[0] for keyword in brief.storyline)
            return dict(enumerate(w if w in self._vocabulary else self._usual(w) for w in words))
        return dict(zip(sentences, extract_storyline([*sentences.values()]) or (), strict=False))

    def _unknown(self, title: Sequence[str], storyline: Sequence[str]) -> tuple[str, ...]:
        unknown = Lexicon(self._vocabulary, [*title, *storyline]).extra
        if not unknown:
            return ()
        return (
            f"The model does not know {_quoted(unknown)}. It writes English only, and can copy an "
            "unknown word but not tell what it means.",
        )


def _draft(sentences: tuple[str, ...], earlier: Sequence[Draft]) -> Draft:
    pairs = zip(earlier[-1].sentences if earlier else (), sentences, strict=False)
    return Draft(sentences, tuple(place for place, (old, new) in enumerate(pairs) if old != new))


def _unused(story: Story) -> tuple[str, ...]:
    used = set(tokenize(story.final.lower()))
    unused = [keyword for keyword in story.storyline if keyword.lower() not in used]
    return (
        (f"The final story does not use {_quoted(unused)} from the storyline.",) if unused else ()
    )


def _quoted(words: Sequence[str]) -> str:
    return ", ".join(f"“{word}”" for word in words)
