"""Measures of a set of stories, as percentages unless stated. A story is its sentences."""

import re
import warnings
from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from itertools import chain
from statistics import fmean
from types import SimpleNamespace

import numpy as np
from nltk import trigrams
from nltk.corpus import wordnet
from nltk.stem.porter import PorterStemmer
from nltk.tokenize import TreebankWordTokenizer
from nltk.translate.bleu_score import SmoothingFunction, corpus_bleu, sentence_bleu
from nltk.translate.meteor_score import single_meteor_score

from textseg_core.scores import half_interval
from textseg_core.text.words import STOPWORDS, words
from textseg_core.writing.storylines import mentions
from textseg_core.writing.tokens import lcs_f1

Stories = Sequence[Sequence[str]]

_TREEBANK = TreebankWordTokenizer()
_CACHED = 2**17
_STEMMER = SimpleNamespace(stem=lru_cache(_CACHED)(PorterStemmer().stem))
_NO_SYNONYMS = SimpleNamespace(synsets=lambda word: ())
_ROUGE_WORD = re.compile(r"[^\W_]+")


def treebank_tokens(sentences: Iterable[str]) -> list[str]:
    return [token for sentence in sentences for token in _tokens(sentence)]


@lru_cache(_CACHED)  # every measure of every pass reads the same references
def _tokens(sentence: str) -> tuple[str, ...]:
    return tuple(_TREEBANK.tokenize(sentence.lower()))


def bleu(stories: Stories, references: Stories) -> float:
    """Corpus BLEU-4 over whole stories."""
    wanted = [[treebank_tokens(reference)] for reference in references]
    with warnings.catch_warnings(action="ignore", category=UserWarning):  # of a score of zero
        return 100 * corpus_bleu(wanted, [treebank_tokens(story) for story in stories])


def mean_sentence_bleu(stories: Stories, references: Stories, *, smoothed: bool = False) -> float:
    """The mean of each story's own BLEU-4, from 0 to 1, as such scores are published.

    Unsmoothed, a story with no 4-gram of its reference scores 0. The smoothing is method 1 of
    Chen and Cherry 2014, which counts 0.1 in place of no match.
    """
    smoothing = SmoothingFunction().method1 if smoothed else None
    with warnings.catch_warnings(action="ignore", category=UserWarning):
        return fmean(
            sentence_bleu(
                [treebank_tokens(reference)], treebank_tokens(story), smoothing_function=smoothing
            )
            for story, reference in zip(stories, references, strict=True)
        )


def rouge_l(stories: Stories, references: Stories) -> float:
    """Mean ROUGE-L F1, on unstemmed words."""
    return fmean(_rouge_l_by_story(stories, references))


def rouge_l_gain(before: Stories, after: Stories, references: Stories) -> tuple[float, float]:
    """The mean change, and half the width of its paired 95% bootstrap interval."""
    gains = np.subtract(_rouge_l_by_story(after, references), _rouge_l_by_story(before, references))
    return float(gains.mean()), half_interval(gains)


def _rouge_l_by_story(stories: Stories, references: Stories) -> list[float]:
    pairs = zip(map(_rouge_words, stories), map(_rouge_words, references), strict=True)
    return [100 * lcs_f1(story, reference) for story, reference in pairs]


def _rouge_words(story: Sequence[str]) -> list[str]:
    # Tokenised output has "did n't" where its reference has "didn't".
    return _ROUGE_WORD.findall(" ".join(story).lower().replace(" n't", "n't"))


@cache
def has_wordnet() -> bool:
    try:
        wordnet.ensure_loaded()
    except LookupError:
        return False
    return True


def meteor(stories: Stories, references: Stories) -> float:
    """NLTK's METEOR. It matches words and stems, and synonyms only if `has_wordnet()`."""
    synonyms = wordnet if has_wordnet() else _NO_SYNONYMS
    return _percentage(
        single_meteor_score(
            treebank_tokens(reference), treebank_tokens(story), stemmer=_STEMMER, wordnet=synonyms
        )
        for story, reference in zip(stories, references, strict=True)
    )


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
    """The share of the keywords that their stories use."""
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
