"""Other packages' chunkers, at their defaults and tuned on dev, beside the shipped models.

Each is given the corpus's own sentences, one a line, and MiniLM-L6 if it takes embeddings.
"""

import argparse
from collections.abc import Callable, Sequence
from functools import partial
from itertools import islice
from pathlib import Path
from types import SimpleNamespace
from typing import Any, NamedTuple

import chonkie
import numpy as np
import torch
from langchain_experimental.text_splitter import SemanticChunker
from llama_index.core import Document
from llama_index.core.embeddings import MockEmbedding
from llama_index.core.node_parser import SemanticSplitterNodeParser
from nltk.tokenize import TextTilingTokenizer

from benchmarks.segmenters.accuracy import MODELS, cell
from benchmarks.segmenters.minilm import SIZE, MiniLM
from benchmarks.tables import row
from textseg_core import Segmenter
from textseg_core.corpus_io.splits import CorpusFiles
from textseg_core.segmentation.corpus.labelled import LabelledDocument, read_documents
from textseg_core.segmentation.evaluation import predict_cuts
from textseg_core.segmentation.metrics import score
from textseg_core.text.words import STOPWORDS

Chunk = Callable[[str], list[str]]


class Rival(NamedTuple):
    build: Callable[[MiniLM, Any], Chunk]
    setting: str
    values: tuple[float, ...]  # the package's default comes first


def langchain(model: MiniLM, percentile: float) -> Chunk:
    embeddings = SimpleNamespace(embed_documents=model.recall)
    options = {"breakpoint_threshold_amount": percentile, "sentence_split_regex": "\n"}
    return SemanticChunker(embeddings, **options).split_text


def llamaindex(model: MiniLM, percentile: int) -> Chunk:
    class Embedding(MockEmbedding):
        def _get_text_embeddings(self, texts: list[str]) -> list[list[float]]:
            return [vector.tolist() for vector in model.recall(texts)]

    parser = SemanticSplitterNodeParser.from_defaults(
        Embedding(embed_dim=SIZE, embed_batch_size=2048),
        breakpoint_percentile_threshold=percentile,
        sentence_splitter=lambda text: text.splitlines(keepends=True),
    )
    return lambda text: [node.get_content() for node in parser([Document(text=text)])]


def chonkie_semantic(model: MiniLM, threshold: float) -> Chunk:
    class Embeddings(chonkie.BaseEmbeddings):
        dimension = SIZE

        def embed(self, text: str) -> object:
            return model.recall([text])[0]

        def embed_batch(self, texts: list[str]) -> object:
            return model.recall(texts)

        def get_tokenizer(self) -> str:
            return "word"

    chunker = chonkie.SemanticChunker(Embeddings(), threshold, delim="\n")
    return lambda text: [chunk.text for chunk in chunker.chunk(text)]


def texttiling(_: MiniLM, width: int) -> Chunk:
    tiler = TextTilingTokenizer(w=width, stopwords=STOPWORDS)

    def chunk(text: str) -> list[str]:
        try:
            return tiler.tokenize(text.replace("\n", "\n\n"))
        except (ValueError, ZeroDivisionError):  # too short for its window
            return [text]

    return chunk


RIVALS = {
    "LangChain": Rival(langchain, "percentile", (95, 90, 98, 99, 99.9)),
    "LlamaIndex": Rival(llamaindex, "percentile", (95, 90, 98, 99)),
    "chonkie": Rival(chonkie_semantic, "threshold", (0.8, 0.4, 0.2, 0.1, 0.03, 0.01)),
    "NLTK TextTiling": Rival(texttiling, "w", (20, 40, 80, 160)),
}


def cuts(chunk: Chunk, document: LabelledDocument) -> list[bool]:
    """The packages alter white space, so a cut is placed by the other characters before it."""

    def ends(texts: Sequence[str]) -> list[int]:
        return np.cumsum([len("".join(text.split())) for text in texts]).tolist()[:-1]

    text = "\n".join(" ".join(sentence.split()) for sentence in document.sentences)
    gaps = np.array(ends(document.sentences))
    found = {int(abs(gaps - end).argmin()) for end in ends(chunk(text))}
    return [gap in found for gap in range(len(gaps))]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="holds wiki_en and wiki50")
    parser.add_argument("--models", nargs="+", default=MODELS)
    parser.add_argument(
        "--limit", type=int, default=100, help="test articles, and half as many dev"
    )
    args = parser.parse_args()
    dev = [*islice(read_documents(CorpusFiles(args.data / "wiki_en"), "dev"), args.limit // 2)]
    tests = [
        [*islice(read_documents(CorpusFiles(args.data / corpus), "test"), args.limit)]
        for corpus in ("wiki50", "wiki_en")
    ]
    minilm = MiniLM(torch.get_num_threads())

    def report(name: str, predicted: Sequence[Sequence[list[bool]]]) -> None:
        print(row(name, *map(cell, tests, predicted)), flush=True)

    def dev_pk(rival: Rival, value: float) -> float:
        chunk = rival.build(minilm, value)
        return score([d.boundaries for d in dev], [cuts(chunk, d) for d in dev])["pk"]

    print(row("System", "Wiki-50", "`wiki_en`"), row(*["---"] * 3), sep="\n")
    for name in args.models:
        report(f"`{name}`", [predict_cuts(Segmenter.load(name), test).cuts for test in tests])
    report("Never cut", [[[False] * len(d.boundaries) for d in test] for test in tests])
    for name, rival in RIVALS.items():
        tuned = min(rival.values, key=partial(dev_pk, rival))
        for how, value in (("default", rival.values[0]), ("tuned", tuned)):
            chunk = rival.build(minilm, value)
            predicted = [[cuts(chunk, document) for document in test] for test in tests]
            report(f"{name}, {how} ({rival.setting} {value})", predicted)


if __name__ == "__main__":
    main()
