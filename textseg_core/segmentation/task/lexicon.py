"""A vocabulary of word pieces for many languages, and their vectors in one shared space.

V pieces. Each vector is a multilingual encoder's embedding of the piece alone, as in Model2Vec.
"""

import json
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import numpy as np
import torch
from safetensors.torch import load_file, save
from torch import Tensor
from torch.nn import functional as F
from tqdm import tqdm

from textseg_core.files import write_atomically
from textseg_core.models import hub
from textseg_core.segmentation.network.embeddings import Embedder
from textseg_core.segmentation.network.pieces import INNER, MAX_PIECE, is_unspaced, runs, split_run
from textseg_core.text.vocabulary import SPECIALS, Vocabulary

_WHOLE_WORDS = 0.3  # of the vocabulary, at most
_FROM_CORPORA = 0.7  # likewise. The rest is for the subjects and languages that they lack.
_SMALL_TEXT = 50_000  # pieces; in less of a language, a piece may be common by chance
_COMMON = 6e-4  # a piece with this share of a language has a rarity of one half
_EMBEDDED_AT_ONCE = 5_000


@dataclass(frozen=True)
class Lexicon:
    """The pieces, from the most used down."""

    vocabulary: Vocabulary
    rarity: Tensor  # [V]
    aligned: Tensor  # [V, size], centred, with unit variance

    def save(self, path: Path) -> None:
        """Keep it in one file."""
        spelt = torch.tensor([*"\n".join(self.vocabulary.words).encode()], dtype=torch.uint8)
        tensors = {"pieces": spelt, "rarity": self.rarity, "aligned": self.aligned}
        write_atomically(path, save(tensors))

    @classmethod
    def load(cls, path: Path) -> "Lexicon":
        """Read what `save` wrote."""
        stored = load_file(path)
        pieces = stored["pieces"].numpy().tobytes().decode().split("\n")
        return cls(Vocabulary(pieces), stored["rarity"], stored["aligned"])


def build_lexicon(
    chunks: Mapping[str, Counter[str]], base: hub.Base, pieces: int, size: int, device: str
) -> Lexicon:
    """From each language's counts of `chunks`, and the base's own pieces for all other text."""
    embedder = Embedder(base, device)
    words, spellings = _count_words(chunks)
    offered = _base_pieces(base)
    common = (word for word in _ranked(words) if len(word) <= MAX_PIECE and not is_unspaced(word))
    whole = {word: spellings[word] for word in islice(common, round(pieces * _WHOLE_WORDS))}
    candidates = offered | whole

    uses = {language: Counter[str]() for language in words}
    for language, counts in words.items():
        for word, count in counts.items():
            for piece in split_run(word, candidates):
                uses[language][piece] += count
    used = [piece for piece in _ranked(uses) if piece in candidates]
    # A script of thousands of characters needs them all, however rare.
    basic = (piece for piece, text in offered.items() if len(text) == 1 or is_unspaced(text))
    ranked = [*SPECIALS, *used[: round(pieces * _FROM_CORPORA)], *basic, *offered]
    vocabulary = Vocabulary([*dict.fromkeys(ranked)][:pieces])

    shares = np.zeros(len(vocabulary), np.float32)
    for counts in uses.values():
        found = np.array([counts.get(piece, 0) for piece in vocabulary.words])
        np.maximum(shares, found / (counts.total() + _SMALL_TEXT), out=shares)
    texts = [candidates[piece] for piece in vocabulary.words[len(SPECIALS) :]]
    aligned = F.pad(_aligned_vectors(embedder, texts, size), (0, 0, len(SPECIALS), 0))
    return Lexicon(vocabulary, torch.from_numpy(_COMMON / (_COMMON + shares)), aligned)


def _count_words(
    chunks: Mapping[str, Counter[str]],
) -> tuple[dict[str, Counter[str]], dict[str, str]]:
    """Each language's words in lower case, and each word's usual spelling."""
    words, spelt = {language: Counter[str]() for language in chunks}, Counter[str]()
    for language, counts in chunks.items():
        for chunk, count in counts.items():
            for run in runs(chunk):
                words[language][run.lower()] += count
                spelt[run] += count
    return words, {run.lower(): run for run, _ in reversed(spelt.most_common())}


def _ranked(counts: Mapping[str, Counter[str]]) -> list[str]:
    """By use in all languages, where one with a hundredth of the text counts for a tenth."""
    weighted: Counter[str] = Counter()
    for each in counts.values():
        weight = round(1e6 / (each.total() + _SMALL_TEXT) ** 0.5)
        weighted.update({key: weight * count for key, count in each.items()})
    return sorted(weighted, key=lambda key: (-weighted[key], key))


def _base_pieces(base: hub.Base) -> dict[str, str]:
    """The base's pieces as ours are written, the commonest first, each with its usual spelling."""
    entries = json.loads((hub.fetch(base) / "tokenizer.json").read_bytes())["model"]["vocab"]
    if isinstance(entries, dict):  # WordPiece marks inner pieces, and SentencePiece the others
        marked = [(entry.removeprefix(INNER), entry.startswith(INNER)) for entry in entries]
    else:
        marked = [(entry.removeprefix("▁"), entry[0] != "▁") for entry, _ in entries]
    pieces: dict[str, str] = {}
    for text, inner in marked:
        if runs(text) == [text]:
            is_inner = inner and not is_unspaced(text) and runs(f"a{text}") == [f"a{text}"]
            pieces.setdefault(INNER * is_inner + text.lower(), text)
    return pieces


def _aligned_vectors(embedder: Embedder, texts: list[str], size: int) -> Tensor:
    """The texts' embeddings, on their `size` principal axes."""
    firsts = tqdm(range(0, len(texts), _EMBEDDED_AT_ONCE), "embedding word pieces", delay=5)
    rows = np.concatenate([embedder(texts[first : first + _EMBEDDED_AT_ONCE]) for first in firsts])
    centred = torch.from_numpy(rows).float()
    centred -= centred.mean(0)
    variances, axes = torch.linalg.eigh(centred.T @ centred)
    # Halfway to whitening, so that the few largest axes do not decide every cosine.
    axes = axes[:, -size:] * variances[-size:].clamp(min=1e-6) ** -0.25
    return F.normalize(centred @ axes) * size**0.5
