"""Write the stories that the comparison and the measures read. Run it again to resume."""

import argparse
import time
from itertools import islice
from pathlib import Path

import msgspec
import torch
from msgspec.structs import replace
from tqdm import tqdm

from textseg_core import Writer
from textseg_core.corpus_io.splits import CorpusFiles
from textseg_core.models.checkpoints import Checkpoint
from textseg_core.writing.adapted.critic import Critic, Scorer
from textseg_core.writing.adapted.decoder import Decoder


class Human(msgspec.Struct):
    title: str
    sentences: list[str]
    id: str = ""


class Sample(msgspec.Struct):
    """The stories for one title. Only the id says which, so no text of the corpus is kept."""

    id: str
    storyline: list[str]
    drafts: list[list[str]]
    best_of_n: list[str] = []
    n: int = 0


def read_humans(corpus: Path, split: str) -> dict[str, Human]:
    """By id, or by position in a corpus that has none."""
    humans = enumerate(CorpusFiles(corpus).read(split, Human))
    named = (replace(human, id=human.id or str(number)) for number, human in humans)
    return {human.id: human for human in named}


def read_samples(folder: Path) -> list[Sample]:
    return list(CorpusFiles(folder).read("samples", Sample))


def sample(writer: Writer, decoder: Decoder, human: Human, seed: int, best_of: bool) -> Sample:
    """An edited story and, if `best_of`, the critic's pick of the first drafts of equal time."""
    start, drafted = time.process_time(), 0.0
    for event in writer.stream(human.title, passes=2, seed=seed):
        if event.kind == "draft" and not drafted:
            drafted = time.process_time() - start
    story, budget = event.story, time.process_time() - start
    edited = (human.id, [*story.storyline], [[*draft.sentences] for draft in story.drafts])
    if not best_of:
        return Sample(*edited)

    # Judging them is not counted, and N is rounded to the nearest.
    n = max(1, round(budget / drafted))
    rivals = [story, *(writer.write(human.title, 0, seed + 1000 * k) for k in range(1, n))]
    reviews = Critic(decoder, human.title).review([([], r.drafts[0].sentences) for r in rivals])
    scores = [Scorer(r.storyline).total(review) for r, review in zip(rivals, reviews, strict=True)]
    best = rivals[scores.index(max(scores))].drafts[0].sentences
    return Sample(*edited, [*best], n)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("out", type=Path, help="a folder")
    parser.add_argument("--model", default="story")
    parser.add_argument("--split", default="test")
    parser.add_argument("--titles", type=int, default=100)
    parser.add_argument("--best-of-titles", type=int, default=100, help="it doubles their time")
    parser.add_argument("--part", type=int, default=0, help="with --parts, one process a core")
    parser.add_argument("--parts", type=int, default=1)
    args = parser.parse_args()
    torch.set_num_threads(1)
    args.out.mkdir(parents=True, exist_ok=True)
    with (args.out / "samples.jsonl").open("ab", buffering=0) as file:
        done = {sample.id for sample in read_samples(args.out)}
        writer, decoder = Writer.load(args.model), Decoder(Checkpoint.open(args.model))
        humans = enumerate(read_humans(args.corpus, args.split).values())
        for seed, human in tqdm([*islice(humans, args.part, args.titles, args.parts)]):
            if human.id not in done:
                made = sample(writer, decoder, human, seed, seed < args.best_of_titles)
                file.write(msgspec.json.encode(made) + b"\n")


if __name__ == "__main__":
    main()
