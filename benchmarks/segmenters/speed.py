"""Sentences a second from text to segments, against only embedding them with MiniLM-L6."""

import argparse
from functools import partial
from pathlib import Path

import torch

from benchmarks.segment import seconds
from benchmarks.segmenters.accuracy import MODELS
from benchmarks.segmenters.minilm import MiniLM
from benchmarks.texts import prose
from textseg_core import Segmenter


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="a segmentation corpus with a dev split")
    parser.add_argument("--models", nargs="+", default=MODELS)
    parser.add_argument("--sentences", type=int, default=2_000)
    args = parser.parse_args()
    text = prose(args.corpus, args.sentences)
    sentences = [text[s.start : s.end] for s in Segmenter.load().segment(text).sentences]
    embedding = seconds(partial(MiniLM(torch.get_num_threads()).embed, sentences))
    print(f"MiniLM-L6: {len(sentences) / embedding:,.0f} a second")
    for name in args.models:
        taken = seconds(partial(Segmenter.load(name).segment, text))
        print(f"{name}: {len(sentences) / taken:,.0f} a second, {embedding / taken:.1f} times that")


if __name__ == "__main__":
    main()
