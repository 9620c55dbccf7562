"""Make blind sheets that set the final story against each rival, or count their labels.

A sheet shows each pair under a key, in an order that the key decides. A judge who has seen nothing
else answers with a line a pair, `KEY A`, `KEY B` or `KEY tie`, in the folder's labels.txt.
"""

import argparse
import hashlib
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from tqdm import tqdm

from benchmarks.stories.samples import read_humans, read_samples
from textseg_core import Writer

RIVALS = ("first draft", "best of N", "story-rnn", "human")
QUESTION = """For each pair, which is the better five-sentence story for the title? Weigh sense \
and consistency first, then whether it follows the title and comes to an ending, then the prose. \
Say tie only if you have no preference.
"""
PAIRS_A_SHEET = 100


def key_of(story_id: str, rival: str) -> str:
    return hashlib.sha256(f"{story_id}/{rival}".encode()).hexdigest()[:8]


def side_of_final(key: str) -> str:
    return "AB"[hashlib.sha256(key.encode()).digest()[0] % 2]


class Pair(NamedTuple):
    key: str
    title: str
    final: str
    other: str

    def __str__(self) -> str:
        a, b = (self.final, self.other)[:: 1 if side_of_final(self.key) == "A" else -1]
        return f"{self.key} {self.title}\nA: {a}\nB: {b}\n"


def pairs(folder: Path, corpus: Path, split: str) -> Iterator[Pair]:
    humans, recurrent = read_humans(corpus, split), Writer.load("story-rnn")
    seeds = {story_id: seed for seed, story_id in enumerate(humans)}
    for sample in tqdm(read_samples(folder)):
        human = humans[sample.id]
        small = recurrent.write(human.title, seed=seeds[sample.id]).drafts[-1].sentences
        others = (sample.drafts[0], sample.best_of_n, small, human.sentences)
        for rival, other in zip(RIVALS, map(" ".join, others), strict=True):
            if other:
                yield Pair(
                    key_of(sample.id, rival), human.title, " ".join(sample.drafts[-1]), other
                )


def write_sheets(folder: Path, corpus: Path, split: str, out: Path) -> None:
    shuffled = sorted(pair for pair in pairs(folder, corpus, split) if pair.final != pair.other)
    out.mkdir(parents=True, exist_ok=True)
    for first in range(0, len(shuffled), PAIRS_A_SHEET):
        sheet = "\n".join([QUESTION, *map(str, shuffled[first : first + PAIRS_A_SHEET])])
        (out / f"sheet{first // PAIRS_A_SHEET + 1}.txt").write_text(sheet, encoding="utf-8")


def count(folder: Path) -> None:
    lines = (folder / "labels.txt").read_text(encoding="utf-8").splitlines()
    labels = dict(map(str.split, lines))
    samples = read_samples(folder)
    for rival in RIVALS:
        outcomes: Counter[str] = Counter()
        for sample in (each for each in samples if each.n or rival != "best of N"):
            key = key_of(sample.id, rival)
            other = {"first draft": sample.drafts[0], "best of N": sample.best_of_n}.get(rival)
            label = "tie" if other == sample.drafts[-1] else labels[key]
            outcomes[
                "tie" if label == "tie" else "win" if label == side_of_final(key) else "loss"
            ] += 1
        shares = (
            f"{k} {100 * outcomes[k] / outcomes.total():.0f}%" for k in ("win", "tie", "loss")
        )
        print(f"against {rival}: {', '.join(shares)} of {outcomes.total()}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="holds samples.jsonl")
    parser.add_argument("--sheets", nargs=2, type=Path, metavar=("CORPUS", "OUT"))
    parser.add_argument("--split", default="test")
    args = parser.parse_args()
    if args.sheets:
        write_sheets(args.folder, args.sheets[0], args.split, args.sheets[1])
    else:
        count(args.folder)


if __name__ == "__main__":
    main()
