"""The time from a title to three drafts."""

import argparse
import statistics
import time
from pathlib import Path

from textseg_core import Writer
from textseg_core.writing.corpus import read_stories


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="a story corpus with a dev split")
    parser.add_argument("--model", default="story-rnn")
    parser.add_argument("--titles", type=int, default=30)
    args = parser.parse_args()
    writer = Writer.load(args.model)
    writer.write("Warming Up")

    times = []
    for record in read_stories([args.corpus], "dev")[: args.titles]:
        start = time.perf_counter()
        writer.write(record.title, passes=2)
        times.append(time.perf_counter() - start)
    print(f"median {statistics.median(times):.2f} s, slowest {max(times):.2f} s")


if __name__ == "__main__":
    main()
