"""Sentences a second from text to labelled segments, an article at a time.

The rivals are only embedding the sentences with MiniLM-L6, and chonkie's semantic chunker.
"""

import argparse
from collections.abc import Callable
from itertools import chain
from pathlib import Path

import chonkie
import torch
from huggingface_hub import hf_hub_download
from model2vec import StaticModel
from safetensors.numpy import load_file
from tokenizers import Tokenizer

from benchmarks.segment import seconds
from benchmarks.segmenters.accuracy import MODELS
from benchmarks.segmenters.minilm import MiniLM
from benchmarks.tables import row
from benchmarks.texts import running_text
from textseg_core import Segmenter
from textseg_core.corpus_io.splits import CorpusFiles
from textseg_core.segmentation.corpus.labelled import first_sentences, read_documents

TABLE = "sentence-transformers/all-MiniLM-L6-v2"


def static_chunker() -> Callable[[str], object]:
    """chonkie at its defaults, on a model2vec encoder made of MiniLM's own table of tokens."""
    weights = load_file(hf_hub_download(TABLE, "model.safetensors"))
    tokenizer = Tokenizer.from_file(hf_hub_download(TABLE, "tokenizer.json"))
    tokenizer.no_padding()
    tokenizer.no_truncation()
    model = StaticModel(weights["embeddings.word_embeddings.weight"], tokenizer)
    chunk: Callable[[str], object] = chonkie.SemanticChunker(chonkie.Model2VecEmbeddings(model))
    return chunk


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="a segmentation corpus with a dev split")
    parser.add_argument("--models", nargs="+", default=MODELS)
    parser.add_argument("--sentences", type=int, default=2_000)
    args = parser.parse_args()
    documents = [*first_sentences(read_documents(CorpusFiles(args.corpus), "dev"), args.sentences)]
    texts = [running_text(document) for document in documents]
    sentences = [*chain.from_iterable(document.sentences for document in documents)]

    def rate(work: Callable[[str], object]) -> float:
        return len(sentences) / seconds(lambda: [*map(work, texts)], repeats=5)

    minilm = MiniLM(torch.get_num_threads())
    rivals = {
        "MiniLM-L6": len(sentences) / seconds(lambda: minilm.embed(sentences), repeats=1),
        "chonkie": rate(static_chunker()),
    }
    print(row("", "Sentences a second", *(f"Times {name}" for name in rivals)))
    print(row(*["---"] * 4))
    ours = {f"`{name}`": rate(Segmenter.load(name).segment) for name in args.models}
    for name, speed in (rivals | ours).items():
        print(row(name, f"{speed:,.0f}", *(f"{speed / other:.2f}" for other in rivals.values())))


if __name__ == "__main__":
    main()
