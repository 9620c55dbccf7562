"""What a writing corpus is made of: its words, and its lengths at each place in a story."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from statistics import fmean, median

from textseg_core.errors import InputError
from textseg_core.text.words import STOPWORDS
from textseg_core.writing.corpus.records import StoryRecord
from textseg_core.writing.tokens import tokenize

MOST_POSITIONS = 10  # later sentences count as one position


@dataclass(frozen=True)
class Lengths:
    """In words."""

    count: int
    mean: float
    median: float
    shortest: int
    longest: int
    histogram: dict[int, int]


@dataclass(frozen=True)
class CorpusStats:
    """What `textseg stats` prints. Shares are percentages."""

    records: int
    words: int
    vocabulary: int
    rare_at_most: int
    rare_share_of_vocabulary: float
    rare_share_of_words: float
    commonest: dict[str, int]
    commonest_content: dict[str, int]  # without stop words
    words_by_count: dict[int, int]  # how many different words occur so often
    lengths: dict[str, Lengths]
    commonest_by_position: dict[str, list[str]]
    overlap: dict[str, dict[str, float]]  # the percentage of the row's commonest in the column's


def describe(records: Iterable[StoryRecord], top: int, rare: int) -> CorpusStats:
    """Count the records' words, listing the `top` ones. A `rare` one has at most so many uses."""
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    lengths: dict[str, Counter[int]] = defaultdict(Counter)
    for record in records:
        for position, text in enumerate([record.title, *record.sentences]):
            words = [token for token in tokenize(text.lower()) if token[0].isalnum()]
            counts[_name(position)].update(words)
            lengths[_name(position)][len(words)] += 1
    total: Counter[str] = sum(counts.values(), Counter())
    if not total:
        raise InputError("The corpus has no words.")
    content = Counter({word: count for word, count in total.items() if word not in STOPWORDS})
    rare_counts = [count for count in total.values() if count <= rare]
    leading = {name: list(_commonest(words, top)) for name, words in counts.items()}
    return CorpusStats(
        records=lengths[_name(0)].total(),
        words=total.total(),
        vocabulary=len(total),
        rare_at_most=rare,
        rare_share_of_vocabulary=100 * len(rare_counts) / len(total),
        rare_share_of_words=100 * sum(rare_counts) / total.total(),
        commonest=_commonest(total, top),
        commonest_content=_commonest(content, top),
        words_by_count=dict(sorted(Counter(total.values()).items())),
        lengths={name: _summarise(histogram) for name, histogram in lengths.items()},
        commonest_by_position=leading,
        overlap={
            row: {
                column: 100 * len(set(ours) & set(theirs)) / (len(ours) or 1)
                for column, theirs in leading.items()
            }
            for row, ours in leading.items()
        },
    )


def _name(position: int) -> str:
    if position >= MOST_POSITIONS:
        return f"sentence {MOST_POSITIONS}+"
    return f"sentence {position}" if position else "title"


def _commonest(counts: Counter[str], top: int) -> dict[str, int]:
    """Ties go by spelling, so that the order of the records changes nothing."""
    return dict(sorted(counts.items(), key=lambda item: (-item[1], item[0]))[:top])


def _summarise(histogram: Counter[int]) -> Lengths:
    values = sorted(histogram.elements())
    ordered = dict(sorted(histogram.items()))
    return Lengths(len(values), fmean(values), median(values), values[0], values[-1], ordered)
