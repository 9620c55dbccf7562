"""Words that captions show more than once, though they were said once. Real repeats stay."""

from itertools import groupby, pairwise

from textseg_core.documents.readers.transcripts.running_text import Caption, Line

_MOST_ROLLING_LINES = 4
_FEWEST_GROWING = 3


def without_repeats(captions: list[Caption]) -> list[Caption]:
    """Undo word-by-word highlighting, lines that grow, and lines that scroll."""
    return _without_rolling(_without_growing(_without_highlighting(captions)))


def _words(caption: Caption) -> str:
    return " ".join(line.words for line in caption.lines)


def _without_highlighting(captions: list[Caption]) -> list[Caption]:
    """A line is shown again for each word, as a tag moves along it."""
    runs = [list(run) for _, run in groupby(captions, key=lambda caption: caption.lines)]
    if not any(len({caption.tags for caption in run} - {()}) > 1 for run in runs):
        return captions
    kept: list[Caption] = []
    for first, *others in runs:
        kept.append(first)
        # Between two words, a line has only the tags that it always has, which are the fewest.
        counts = {len(caption.tags) for caption in (first, *others)}
        resting = min(counts) if len(counts) > 1 else 0
        reached = first.tags if len(first.tags) > resting else ()
        for caption in others:
            is_lit = len(caption.tags) > resting
            if (is_lit and caption.tags <= reached) or counts == {0}:  # it is said again
                kept.append(caption)
            elif (times := kept[-1].times) and caption.times:
                kept[-1] = kept[-1]._replace(times=(times[0], max(times[1], caption.times[1])))
            reached = caption.tags if is_lit else reached
    return kept


def _without_growing(captions: list[Caption]) -> list[Caption]:
    """Live captions show a line again each time that it gains a word."""
    pairs = list(pairwise(["", *map(_words, captions)]))
    grows = [new.startswith(f"{old} ") for old, new in pairs]
    if sum(grows) < max(_FEWEST_GROWING, len(captions) / 2):
        return captions
    return [
        caption._replace(lines=[Line(caption.lines[-1].speaker, new[len(old) + 1 :])])
        if grew
        else caption
        for caption, (old, new), grew in zip(captions, pairs, grows, strict=True)
    ]


def _without_rolling(captions: list[Caption]) -> list[Caption]:
    """Automatic captions show a line again as it scrolls up."""
    repeated = [
        max(
            count
            for count in range(min(len(old), len(new), _MOST_ROLLING_LINES) + 1)
            if old[len(old) - count :] == new[:count]
        )
        for old, new in pairwise([[], *(caption.lines for caption in captions)])
    ]
    counted = list(zip(repeated, captions, strict=True))
    if 4 * sum(0 < count < len(caption.lines) for count, caption in counted) < len(captions):
        return captions
    return [caption._replace(lines=caption.lines[count:]) for count, caption in counted]
