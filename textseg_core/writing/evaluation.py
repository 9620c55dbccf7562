"""Scores of a writer or of its saved results, pass by pass, beside people's and chance."""

from collections.abc import Sequence
from pathlib import Path
from statistics import fmean

from tqdm import tqdm

from textseg_core.cards import Scores
from textseg_core.checkpoints import Checkpoint
from textseg_core.errors import InputError
from textseg_core.text.words import words
from textseg_core.writing import metrics
from textseg_core.writing.brief import MAX_TITLE
from textseg_core.writing.corpus import StoryRecord, read_stories
from textseg_core.writing.result_files import Result, read_results
from textseg_core.writing.writer import Writer


def evaluate(
    checkpoint: Checkpoint, path: Path, split: str, limit: int | None
) -> dict[str, Scores]:
    records = [r for r in read_stories([path], split) if any(map(str.isalnum, _cut(r.title)))]
    records = records[:limit]
    if not records:
        raise InputError(f"{path} has no story with a title.")
    writer = Writer(checkpoint)
    results = []
    for seed, record in enumerate(tqdm(records, disable=None)):
        story = writer.write(_cut(record.title), seed=seed)
        drafts = [list(draft.sentences) for draft in story.drafts]
        results.append(Result(drafts, story.title, list(story.storyline)))
    return score(writer.name, results, records)


def evaluate_file(file: Path, path: Path, split: str, limit: int | None) -> dict[str, Scores]:
    """The results pair with the references in order, which titles confirm where both have them."""
    results, records = read_results(file), _references(path, split)
    if not records:
        raise InputError(f"{path} has no story.")
    for result, record in zip(results, records[:limit], strict=False):
        if result.title and record.title and words(_cut(result.title)) != words(_cut(record.title)):
            raise InputError(
                f"{result.place}: Its title is {result.title!r}, and its reference's is "
                f"{record.title!r}. Keep the results in the references' order."
            )
    wanted = len(records[:limit])
    confirmed = all(r.title for r in results) and all(r.title for r in records[:limit])
    # Without titles, only the count can show that a line is missing or is no story.
    if len(results) not in (wanted, len(records)) and not (confirmed and wanted < len(results)):
        raise InputError(
            f"{file} has {len(results):,} stories, not counting blank lines, for {wanted:,} "
            f"references in {path}. Give one for each, or --limit N for a file of the first N."
        )
    if len(results) > len(records):
        raise InputError(f"{file} has {len(results):,} stories, and {path} only {len(records):,}.")
    return score(file.name.partition(".")[0], results[:limit], records[:limit])


def _cut(title: str) -> str:
    """As much as a writer takes, so that one long title cannot end a run of hours."""
    return title[:MAX_TITLE]


def _references(path: Path, split: str) -> list[StoryRecord]:
    if path.is_file() and ".txt" in map(str.lower, path.suffixes):
        return [StoryRecord("", line.drafts[-1]) for line in read_results(path)]
    return read_stories([path], split)


def score(
    name: str, results: Sequence[Result], records: Sequence[StoryRecord]
) -> dict[str, Scores]:
    titles, references = [r.title for r in records], [r.sentences for r in records]
    storylines = [result.storyline or [] for result in results]
    table, drafts = {}, len(results[0].drafts)
    first = [result.drafts[0] for result in results]
    for number in range(drafts):
        texts = [result.drafts[number] for result in results]
        row = _against(texts, references)
        if number:
            row["rouge_l_gain"], row["gain_margin"] = metrics.rouge_l_gain(first, texts, references)
        if any(storylines):
            row["storyline_use"] = metrics.storyline_use(texts, storylines)
        table[f"{name}, draft {number + 1}" if drafts > 1 else name] = row | _alone(texts, titles)
    table["people"] = _alone(references, titles)
    others = references[1:] + references[:1]
    table["people, another title"] = _against(others, references) | _alone(others, titles)
    return table


def _against(texts: metrics.Stories, references: metrics.Stories) -> Scores:
    meteor = "meteor" if metrics.has_wordnet() else "meteor_no_wordnet"
    return {
        "bleu": metrics.bleu(texts, references),
        "sentence_bleu": metrics.mean_sentence_bleu(texts, references),
        "sentence_bleu_smoothed": metrics.mean_sentence_bleu(texts, references, smoothed=True),
        "rouge_l": metrics.rouge_l(texts, references),
        meteor: metrics.meteor(texts, references),
    }


def _alone(texts: metrics.Stories, titles: Sequence[str]) -> Scores:
    return {
        **({"title_use": metrics.title_use(texts, titles)} if any(titles) else {}),
        "intra_repetition": metrics.intra_story_repetition(texts),
        "inter_repetition": metrics.inter_story_repetition(texts),
        "tokens": fmean(len(metrics.treebank_tokens(text)) for text in texts),
    }
