"""What an epoch shows: each corpus's share of documents, every one varied anew."""

from collections.abc import Iterator, Mapping, Sequence
from random import Random

import numpy as np
from msgspec import field

from textseg_core.schema import NonNegative, Settings, Share
from textseg_core.segmentation.kinds import KINDS
from textseg_core.segmentation.task import variations
from textseg_core.segmentation.task.examples import Example
from textseg_core.segmentation.task.spool import SpooledExample
from textseg_core.segmentation.task.tables import TableSources
from textseg_core.segmentation.task.translation import Translator
from textseg_core.text.vocabulary import Vocabulary


class SpeechMix(Settings, frozen=True):
    """The `[objective.speech]` table: the shares of spoken documents that are shown each way."""

    paragraphs_shown: Share = 0.1  # an editor's, which captions never have
    speakers_shown: Share = 0.4
    windowed_share: Share = 0.15
    run_on_share: Share = 0.3
    translated_share: Share = 0.0


class Mix(TableSources, frozen=True):
    """The keys of `[objective]` that say what an epoch shows."""

    repeats: dict[str, NonNegative] = field(default_factory=dict)  # of each corpus; by default 1
    paragraphs_shown: Share = 0.35
    joined_share: Share = 0.2
    windowed_share: Share = 0.05
    lead_shown: Share = 0.0
    section_share: Share = 0.0  # of documents that also give a divided section as a document
    single_share: Share = 0.0  # and that give three undivided ones
    translated_share: Share = 0.0
    hidden_words: Share = 0.0
    speech: SpeechMix = SpeechMix()


class Epochs:
    """Draws epochs from the `corpora`, by name."""

    def __init__(
        self,
        corpora: Mapping[str, Sequence[SpooledExample]],
        mix: Mix,
        vocabulary: Vocabulary,
        translate: Translator | None,
    ) -> None:
        self._corpora, self._mix, self._translate = corpora, mix, translate
        self._is_mark = np.array([len(w) == 1 and not w.isalnum() for w in vocabulary.words])

    def draw(self, window: int, random: Random) -> Iterator[Example]:
        """One epoch's examples, none longer than `window`."""
        for document in self._documents(random):
            if len(document) > 1:
                pieces = variations.crop(self._vary(document, random), window)
                yield from (piece for piece in pieces if len(piece) > 1)

    def _documents(self, random: Random) -> Iterator[Example]:
        mix, counts = self._mix, []
        for name, corpus in self._corpora.items():
            whole, part = divmod(round(mix.repeats.get(name, 1) * len(corpus)), len(corpus))
            counts.append(whole * len(corpus) + part)
            for each in [*corpus] * whole + random.sample(corpus, part):
                document = each.load()
                start = 0 if random.random() < mix.lead_shown else document.lead
                yield document.excerpt(start, len(document))
                if random.random() < mix.section_share:
                    yield from filter(None, [variations.one_section(document, random)])
                if random.random() < mix.single_share:
                    yield from variations.single_topics(document, random)

        def excerpts_of(corpus: Sequence[SpooledExample]) -> Example:
            return variations.join_excerpts(lambda: random.choice(corpus).load(), random)

        # Excerpts of one corpus differ in topic alone. Small corpora get more than their share.
        weights, joined = [count**0.5 for count in counts], round(sum(counts) * mix.joined_share)
        yield from map(excerpts_of, random.choices([*self._corpora.values()], weights, k=joined))

    def _vary(self, example: Example, random: Random) -> Example:
        is_speech, speech = KINDS[example.kind] != "article", self._mix.speech
        shares = speech if is_speech else self._mix
        if self._translate and random.random() < shares.translated_share:
            example = self._translate(example, random)
        if random.random() >= speech.speakers_shown:
            example = example.showing(speakers=np.zeros_like(example.passage.speakers))
        if random.random() < shares.windowed_share:
            unmarked = variations.vary_paragraphs(example, 0, random)
            example = variations.as_word_windows(unmarked, self._is_mark, random)
        else:
            example = variations.vary_paragraphs(example, shares.paragraphs_shown, random)
            if is_speech and random.random() < speech.run_on_share:
                example = variations.with_longer_sentences(example, random)
        return variations.without_some_words(example, self._mix.hidden_words, random)
