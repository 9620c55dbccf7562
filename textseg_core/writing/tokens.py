"""Between readable sentences and the cased tokens that the recurrent writers read."""

import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Sequence

from rapidfuzz.distance import Indel

SENTENCE_ENDS = (".", "!", "?")

# Quotation marks and brackets are left out: a small model cannot be trusted to close them.
_TOKEN = re.compile(
    r"""
      \b(?:mr|mrs|ms|dr|st)\.
    | \d+(?:[.,:]\d+)+
    | \w+(?:-\w+)*(?:'(?:t|m|re|ve|ll|d|clock)\b)?
    | 's\b
    | [,;:$%&]
    """,
    re.VERBOSE | re.IGNORECASE,
)
_SPLIT_CONTRACTION = re.compile(r" (n't|'(?:m|re|ve|ll|d))\b")
_NEEDLESS_SPACE = re.compile(r" (?=[.!?,;:%]|'s\b)|(?<=\$) ")
_TITLES = re.compile(r"\b(?:Mrs?|Ms|Dr|St)\.(?= )")
# Plain English with one closing mark. Without quotation marks, none can be left open.
_ONE_SENTENCE = re.compile(r"[A-Z](?:(?<=\d)[.:](?=\d)|[\w ,;'’$%&-])*[.!?]")

# "Bill" is mostly "bill" inside sentences, but is a name when it opens one.
_SHARE_THAT_MARKS_A_NAME = 0.15


def tokenize(text: str) -> list[str]:
    """Words, numbers and inner punctuation, without closing marks."""
    straight = text.replace("\N{RIGHT SINGLE QUOTATION MARK}", "'")
    return _TOKEN.findall(_SPLIT_CONTRACTION.sub(r"\1", straight))


def tokenize_sentence(sentence: str) -> list[str]:
    """Tokens with exactly one closing mark, the last, so that marks count sentences."""
    mark = sentence.rstrip("\"' ")[-1:]
    return [*tokenize(sentence), mark if mark in SENTENCE_ENDS else "."]


def is_one_sentence(text: str) -> bool:
    """Whether it is one plain, complete sentence of three words or more."""
    return bool(_ONE_SENTENCE.fullmatch(_TITLES.sub("Mr", text))) and len(text.split()) >= 3


def detokenize(tokens: Sequence[str]) -> str:
    """A sentence as it is printed, from its tokens."""
    text = _NEEDLESS_SPACE.sub("", " ".join(tokens))
    return text[:1].upper() + text[1:]


def lcs_f1(tokens: Sequence[Hashable], reference: Sequence[Hashable]) -> float:
    """The F1 of the longest common subsequence, from 0 to 1, which is ROUGE-L (Lin 2004)."""
    return Indel.normalized_similarity(tokens, reference) if tokens else 0.0


class Truecaser:
    """Restores the case that words have in the middle of a sentence."""

    def __init__(self, counts: Counter[str]) -> None:
        self._forms: dict[str, Counter[str]] = defaultdict(Counter)
        for word, count in counts.items():
            self._forms[word.lower()][word] = count

    @classmethod
    def from_sentences(cls, sentences: Iterable[Sequence[str]]) -> "Truecaser":
        """Count each form of each word, leaving out sentences' first words."""
        return cls(Counter(word for sentence in sentences for word in sentence[1:]))

    def usual(self, word: str) -> str:
        """The word's commonest form."""
        forms = self._forms.get(word.lower())
        return max(forms, key=forms.__getitem__) if forms else word

    def opening(self, word: str) -> str:
        """The form for a sentence's first word, which keeps its capital if it may be a name."""
        forms = self._forms.get(word.lower())
        if forms and forms[word] >= _SHARE_THAT_MARKS_A_NAME * forms.total():
            return word
        return self.usual(word)
