"""A writing corpus's statistics as plots."""

from collections import Counter
from itertools import accumulate
from math import ceil, log10

from textseg_core.svg import ACCENT, INK, PAPER, RULE, Canvas
from textseg_core.writing.corpus.statistics import CorpusStats

_WIDTH, _TOP = 720, 64
_MOST_BARS = 25
_SHARE_ON_AXIS = 0.995  # so that one runaway sentence does not squeeze the rest


def draw_plots(stats: CorpusStats) -> dict[str, str]:
    """SVG text by file name."""
    return {
        "commonest.svg": str(_commonest(stats)),
        "frequencies.svg": str(_frequencies(stats)),
        "lengths.svg": str(_lengths(stats)),
        "overlap.svg": str(_overlap(stats)),
    }


def _commonest(stats: CorpusStats) -> Canvas:
    step, rows = 19, min(_MOST_BARS, len(stats.commonest))
    canvas = Canvas("The commonest words, and their counts", _WIDTH, _TOP + step * rows + 16)
    panels = (
        (100, "All words", stats.commonest),
        (460, "Without stop words, on its own scale", stats.commonest_content),
    )
    for left, heading, counts in panels:
        canvas.text(left, _TOP - 10, heading)
        for row, (word, count) in enumerate(list(counts.items())[:rows]):
            y, length = _TOP + step * row, 185 * count / max(counts.values())
            canvas.text(left - 6, y + 12, word if len(word) < 15 else word[:13] + "…", "end")
            canvas.box(left, y + 1, length, step - 5)
            canvas.text(left + length + 5, y + 12, f"{count:,}", size=11)
    return canvas


def _frequencies(stats: CorpusStats) -> Canvas:
    left, right, bottom = 80, _WIDTH - 40, 350
    canvas = Canvas("How often each word occurs, on logarithmic axes", _WIDTH, bottom + 54)
    across, up = (max(1, ceil(log10(n))) for n in (stats.vocabulary, max(stats.words_by_count)))

    def at(rank: int, count: int) -> tuple[float, float]:
        x, y = log10(rank) / across, log10(count) / up
        return left + x * (right - left), bottom - y * (bottom - _TOP)

    for rank in (10**power for power in range(across + 1)):
        canvas.line([at(rank, 1), at(rank, 10**up)], RULE)
        canvas.text(at(rank, 1)[0], bottom + 18, f"{rank:,}", "middle")
    for count in (10**power for power in range(up + 1)):
        canvas.line([at(1, count), at(10**across, count)], RULE)
        canvas.text(left - 8, at(1, count)[1] + 4, f"{count:,}", "end")
    canvas.text(16, _TOP - 14, "Occurrences")
    canvas.text((left + right) / 2, bottom + 40, "Rank of the word", "middle")
    points, ranked = [], 0
    for count, words in sorted(stats.words_by_count.items(), reverse=True):
        points += [at(ranked + 1, count), at(ranked + words, count)]
        ranked += words
    canvas.line(points, ACCENT, 2)
    return canvas


def _lengths(stats: CorpusStats) -> Canvas:
    left, right, step = 120, _WIDTH - 100, 58
    bottom = _TOP + step * len(stats.lengths)
    canvas = Canvas("Lengths: the share of each position's texts", _WIDTH, bottom + 52)
    pooled: Counter[int] = sum((Counter(n.histogram) for n in stats.lengths.values()), Counter())
    sizes = sorted(pooled)
    running = zip(sizes, accumulate(pooled[size] for size in sizes), strict=True)
    last = next(size for size, count in running if count >= _SHARE_ON_AXIS * pooled.total())
    bar = (right - left) / (last + 1)
    for row, (name, lengths) in enumerate(stats.lengths.items(), start=1):
        base = _TOP + step * row
        bins: Counter[int] = Counter()
        for size, count in lengths.histogram.items():
            bins[min(size, last)] += count
        peak = max(bins.values())
        for size, count in bins.items():
            height = (step - 12) * count / peak
            canvas.box(left + bar * (size + 0.08), base - height, bar * 0.84, height)
        canvas.line([(left, base), (right, base)], RULE)
        canvas.text(left - 14, base - 14, name, "end")
        canvas.text(right + 14, base - 22, f"mean {lengths.mean:.1f}", size=11)
        canvas.text(right + 14, base - 7, f"peak {peak / lengths.count:.0%}", size=11)
    for size in range(last, -1, -ceil((last + 1) / 20)):
        more = "+" if size == last < sizes[-1] else ""
        canvas.text(left + bar * (size + 0.5), bottom + 17, f"{size}{more}", "middle", 11)
    canvas.text((left + right) / 2, bottom + 38, "Words", "middle")
    return canvas


def _overlap(stats: CorpusStats) -> Canvas:
    left, height, size = 120, 36, len(stats.overlap)
    width = (_WIDTH - left - 24) / size
    most = max(map(len, stats.commonest_by_position.values()))
    title = f"How many of the row's {most} commonest words are among the column's"
    canvas = Canvas(title, _WIDTH, _TOP + height * size + 20)
    for row, (name, shares) in enumerate(stats.overlap.items()):
        y = _TOP + height * row
        canvas.text(left - 10, y + 21, name, "end")
        canvas.text(left + width * (row + 0.5), _TOP - 8, name.removeprefix("sentence "), "middle")
        for column, share in enumerate(shares.values()):
            x = left + width * column
            canvas.box(x, y, width - 2, height - 2, ACCENT, share / 100)
            ink = PAPER if share > 75 else INK
            canvas.text(x + width / 2 - 1, y + 21, f"{share:.0f}%", "middle", fill=ink)
    return canvas
