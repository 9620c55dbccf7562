"""Scores of a writer or of its saved results, pass by pass, beside people's and chance."""

from collections.abc import Sequence
from pathlib import Path
from statistics import fmean

from tqdm import tqdm

from textseg_core.corpus_io.splits import CorpusFiles
from textseg_core.errors import InputError
from textseg_core.models.cards import Scores
from textseg_core.models.checkpoints import Checkpoint
from textseg_core.text.words import words
from textseg_core.writing import metrics
from textseg_core.writing.corpus.records import StoryRecord, read_stories
from textseg_core.writing.corpus.story_files import SavedStory, read_results
from textseg_core.writing.options import MAX_TITLE
from textseg_core.writing.writer import Writer


def evaluate(
    checkpoint: Checkpoint, corpus: CorpusFiles, split: str, limit: int | None
) -> dict[str, Scores]:
    """Write a story for each of the first `limit` titles, and score each pass."""
    records = [r for r in read_stories([corpus], split) if any(map(str.isalnum, _cut(r.title)))]
    records = records[:limit]
    if not records:
        raise InputError(f"{corpus} has no story with a title.")
    writer = Writer(checkpoint)
    results = []
    for seed, record in enumerate(tqdm(records, disable=None)):
        story = writer.write(_cut(record.title), seed=seed)
        drafts = [list(draft.sentences) for draft in story.drafts]
        results.append(SavedStory(drafts, story.title, list(story.storyline)))
    return score(writer.name, results, records)


def evaluate_file(
    file: Path, corpus: CorpusFiles, split: str, limit: int | None
) -> dict[str, Scores]:
    """Score saved stories. They pair with the references in order, and any titles must agree."""
    results, records = read_results(file), _references(corpus, split)
    if not records:
        raise InputError(f"{corpus} has no story.")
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
            f"references in {corpus}. Give one for each, or --limit N for a file of the first N."
        )
    if len(results) > len(records):
        raise InputError(
            f"{file} has {len(results):,} stories, and {corpus} only {len(records):,}."
        )
    return score(file.name.partition(".")[0], results[:limit], records[:limit])


def _cut(title: str) -> str:
    """Shorten a title to what a writer takes, so that a long one cannot end a run of hours."""
    return title[:MAX_TITLE]


def _references(corpus: CorpusFiles, split: str) -> list[StoryRecord]:
    path = corpus.path
    if path.is_file() and ".txt" in map(str.lower, path.suffixes):
        return [StoryRecord("", line.drafts[-1]) for line in read_results(path)]
    return read_stories([corpus], split)


def score(
    name: str, results: Sequence[SavedStory], records: Sequence[StoryRecord]
) -> dict[str, Scores]:
    """A row for each pass, one for the references, and one for references to other titles."""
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
