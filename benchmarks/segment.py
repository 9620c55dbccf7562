"""From text to labelled segments: speed, growth with length, and peak memory."""

import argparse
import resource
import statistics
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from benchmarks.texts import prose
from textseg_core import Segmenter


def seconds(work: Callable[[], object], repeats: int = 3) -> float:
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="a segmentation corpus with a dev split")
    parser.add_argument("--model", default="fast")
    args = parser.parse_args()
    segmenter = Segmenter.load(args.model)
    segmenter.segment(prose(args.corpus, 500))

    times = {}
    print("sentences  seconds  a second  with sizes  with sizes and count")
    for count in (100, 10_000, 100_000):
        segment = partial(segmenter.segment, prose(args.corpus, count))
        times[count] = seconds(segment)
        sized = partial(segment, min_chars=300, max_chars=2_000)
        counted = partial(sized, n_segments=count // 8)
        print(
            f"{count:9,} {times[count]:8.2f} {count / times[count]:9,.0f} "
            f"{seconds(sized, 1):11.2f} {seconds(counted, 1):21.2f}"
        )
    unit = 1 if sys.platform == "darwin" else 1024
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit
    print(f"100,000 sentences take {times[100_000] / times[10_000]:.1f} times as long as 10,000")
    print(f"peak memory: {peak / 1e9:.2f} GB")


if __name__ == "__main__":
    main()
