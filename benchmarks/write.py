"""A warm writer's time from a title to its first words and to three drafts, and its memory."""

import argparse
import resource
import time
from pathlib import Path
from statistics import median

from textseg_core import Writer
from textseg_core.corpus_io.splits import CorpusFiles
from textseg_core.writing.corpus.records import read_stories


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="a story corpus with a dev split")
    parser.add_argument("--model", default="story")
    parser.add_argument("--titles", type=int, default=10)
    args = parser.parse_args()
    start = time.perf_counter()
    writer = Writer.load(args.model)
    print(f"loading: {time.perf_counter() - start:.1f} s")
    writer.write("Warming Up", passes=0)

    times: dict[str, list[float]] = {"storyline": [], "sentence": [], "draft": [], "done": []}
    for number, record in enumerate(read_stories([CorpusFiles(args.corpus)], "dev")[: args.titles]):
        start = time.perf_counter()
        for event in writer.stream(record.title, passes=2):
            if len(times[event.kind]) == number:
                times[event.kind].append(time.perf_counter() - start)
    for kind, seconds in times.items():
        print(f"first {kind} event: median {median(seconds):.2f} s, slowest {max(seconds):.2f} s")
    print(f"peak memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20:.2f} GB")


if __name__ == "__main__":
    main()
