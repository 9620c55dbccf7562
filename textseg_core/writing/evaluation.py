"""A writer's scores from titles alone, pass by pass, beside people's and chance."""

from pathlib import Path

from tqdm import tqdm

from textseg_core.cards import Scores
from textseg_core.checkpoints import Checkpoint
from textseg_core.errors import InputError
from textseg_core.writing import metrics
from textseg_core.writing.corpus import read_stories
from textseg_core.writing.writer import Writer


def evaluate(
    checkpoint: Checkpoint, path: Path, split: str, limit: int | None
) -> dict[str, Scores]:
    records = [r for r in read_stories([path], split) if any(map(str.isalnum, r.title))][:limit]
    if not records:
        raise InputError(f"{path} has no story with a title.")
    writer = Writer(checkpoint)
    titles, references = [r.title for r in records], [r.sentences for r in records]
    stories = [
        writer.write(title, seed=seed) for seed, title in enumerate(tqdm(titles, disable=None))
    ]

    def measure(texts: metrics.Stories) -> Scores:
        return {
            "title_use": metrics.title_use(texts, titles),
            "intra_repetition": metrics.intra_story_repetition(texts),
            "inter_repetition": metrics.inter_story_repetition(texts),
            "tokens": sum(len(metrics.treebank_tokens(text)) for text in texts) / len(texts),
        }

    table = {}
    for number in range(len(stories[0].drafts)):
        texts = [story.drafts[number].sentences for story in stories]
        table[f"{writer.name}, draft {number + 1}"] = {
            "bleu": metrics.bleu(texts, references),
            "storyline_use": metrics.storyline_use(texts, [story.storyline for story in stories]),
            **measure(texts),
        }
    table["people"] = measure(references)
    others = references[1:] + references[:1]
    table["people, another title"] = {"bleu": metrics.bleu(others, references), **measure(others)}
    return table
