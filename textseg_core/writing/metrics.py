"""Measures of a set of stories, as percentages. A story is its sentences."""

from collections.abc import Iterable, Sequence
from itertools import chain
from statistics import fmean

from nltk import trigrams
from nltk.tokenize import TreebankWordTokenizer
from nltk.translate.bleu_score import corpus_bleu

from textseg_core.text.stopwords import STOPWORDS
from textseg_core.text.words import words
from textseg_core.writing.storylines import mentions

Stories = Sequence[Sequence[str]]

_TREEBANK = TreebankWordTokenizer()


def treebank_tokens(sentences: Iterable[str]) -> list[str]:
    return [token for sentence in sentences for token in _TREEBANK.tokenize(sentence.lower())]


def bleu(stories: Stories, references: Stories) -> float:
    """Corpus BLEU-4 over whole stories."""
    wanted = [[treebank_tokens(reference)] for reference in references]
    return 100 * corpus_bleu(wanted, [treebank_tokens(story) for story in stories])


def intra_story_repetition(stories: Stories) -> float:
    """The mean share of a sentence's trigrams that an earlier sentence has (Yao et al. 2019)."""
    shares = []
    for story in stories:
        seen: set[tuple[str, ...]] = set()
        for index, sentence in enumerate(story):
            grams = list(trigrams(treebank_tokens([sentence])))
            if index and grams:
                shares.append(fmean(gram in seen for gram in grams))
            seen.update(grams)
    return _percentage(shares)


def inter_story_repetition(stories: Stories) -> float:
    """1 - distinct / all trigrams. It grows with the number of stories, so compare equal sets."""
    grams = [gram for sentence in chain(*stories) for gram in trigrams(treebank_tokens([sentence]))]
    return 100 * (1 - len(set(grams)) / len(grams)) if grams else 0.0


def storyline_use(stories: Stories, storylines: Sequence[Sequence[str]]) -> float:
    return _percentage(
        mentions(" ".join(story), keyword)
        for story, storyline in zip(stories, storylines, strict=True)
        for keyword in storyline
    )


def title_use(stories: Stories, titles: Sequence[str]) -> float:
    """The share of stories that hold a content word of their title."""
    return _percentage(
        bool((set(words(title)) - STOPWORDS) & set(words(" ".join(story))))
        for story, title in zip(stories, titles, strict=True)
    )


def _percentage(shares: Iterable[float]) -> float:
    return 100 * fmean(list(shares) or [0])
