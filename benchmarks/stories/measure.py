"""Measures of each pass that neither training nor the critic uses, beside people's stories."""

import argparse
import math
import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import torch
from torch import Tensor
from transformers import AutoModel, AutoModelForCausalLM, AutoTokenizer

from benchmarks.stories.samples import read_humans, read_samples
from textseg_core.writing import metrics
from textseg_core.writing.adapted.names import CAPITALISED, NOT_NAMES

LANGUAGE_MODEL = "openai-community/gpt2"
ENCODER = "sentence-transformers/all-MiniLM-L6-v2"


class Judges:
    def __init__(self) -> None:
        self.model_tokens = AutoTokenizer.from_pretrained(LANGUAGE_MODEL)
        self.model = AutoModelForCausalLM.from_pretrained(LANGUAGE_MODEL)
        self.encoder_tokens = AutoTokenizer.from_pretrained(ENCODER)
        self.encoder = AutoModel.from_pretrained(ENCODER)

    def perplexity(self, texts: Sequence[str]) -> float:
        total = count = 0
        for text in texts:
            ids = self.model_tokens(f"<|endoftext|>{text}", return_tensors="pt").input_ids
            total += self.model(ids, labels=ids).loss.item() * (ids.size(1) - 1)
            count += ids.size(1) - 1
        return math.exp(total / count)

    def relevance(self, texts: Sequence[str], titles: Sequence[str]) -> float:
        return torch.cosine_similarity(self._embed(texts), self._embed(titles)).mean().item()

    def _embed(self, texts: Sequence[str]) -> Tensor:  # [N, H]
        batch = self.encoder_tokens([*texts], padding=True, return_tensors="pt")
        return (self.encoder(**batch).last_hidden_state * batch.attention_mask[..., None]).sum(1)


def commonest_name(texts: Sequence[str]) -> tuple[str, int]:
    """A name is a capitalised word that no story has in lower case."""
    lower = {word.capitalize() for text in texts for word in re.findall(r"\b[a-z]+", text)}
    names = (name for text in texts for name in {*CAPITALISED.findall(text)} - lower - NOT_NAMES)
    return Counter(names).most_common(1)[0]


@torch.inference_mode()
def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("folder", type=Path, help="holds samples.jsonl")
    parser.add_argument("--split", default="test")
    args = parser.parse_args()
    samples, humans, judges = (
        read_samples(args.folder),
        read_humans(args.corpus, args.split),
        Judges(),
    )
    titles, storylines = [humans[s.id].title for s in samples], [s.storyline for s in samples]
    rows = {f"draft {n + 1}": [s.drafts[n] for s in samples] for n in range(len(samples[0].drafts))}
    for name, stories in (rows | {"people": [humans[s.id].sentences for s in samples]}).items():
        texts = [" ".join(story) for story in stories]
        used = f", storyline {metrics.storyline_use(stories, storylines):.1f}%" * (name in rows)
        print(
            f"{name}: perplexity {judges.perplexity(texts):.1f}, "
            f"relevance {judges.relevance(texts, titles):.3f}, "
            f"repetition within {metrics.intra_story_repetition(stories):.2f}% "
            f"and across {metrics.inter_story_repetition(stories):.1f}%, "
            f"commonest name {commonest_name(texts)}{used}"
        )


if __name__ == "__main__":
    main()
