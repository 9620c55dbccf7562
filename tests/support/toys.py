"""Toy corpora, and configs for models that learn them in seconds."""

import json
from pathlib import Path
from random import Random

import msgspec
import torch
from safetensors.torch import save_file
from tokenizers import BertWordPieceTokenizer, ByteLevelBPETokenizer

from textseg_core.cli import main
from textseg_core.writing.adapted.llama import LlamaConfig

ROOT = Path(__file__).parents[2]
CASES = ROOT / "tests" / "cases"

TOPICS = [
    ["bee", "hive", "honey", "queen", "wax", "nectar"],
    ["train", "rail", "track", "signal", "freight", "platform"],
    ["bread", "dough", "flour", "oven", "crust", "loaf"],
    ["star", "moon", "comet", "orbit", "planet", "dust"],
]
NAMES = ["Ada", "Ben", "Cleo", "Dev"]
VERBS = ["saw", "found", "wanted", "took", "made", "liked", "got"]

SEGMENTER = """
name = "toy-segmenter"
task = "segmentation"
[model]
vector_size = 16
sentence_size = 12
document_size = 12
document_layers = 1
learnt_words = 20
heading_words = 8
window = 32
[objective]
word2vec_epochs = 1
[training]
epochs = {epochs}
patience = 9
batch_size = 4
learning_rate = 0.01
"""
WRITER = """
name = "toy-writer"
task = "writing"
[model]
softmax_cutoffs = [12, 24]
embedding_size = 24
encoder_size = 12
decoder_size = 32
planner_size = 16
[objective]
draft_sentence_words = 7
[training]
epochs = {epochs}
patience = 9
batch_size = 16
learning_rate = 0.02
"""
ADAPTED = """
name = "toy-adapted"
task = "writing"
architecture = "adapted"
[model]
rank = 16
[model.base]
name = '{base}'
[objective]
dev_stories = 12
[training]
epochs = {{epochs}}
patience = 9
batch_size = 4
learning_rate = 0.01
"""


def topic_record(random):
    sections = [
        {
            "heading": topic[0],
            "level": 2,
            "sentences": [
                f"The {' '.join(random.choices(topic, k=5))}." for _ in range(random.randint(4, 7))
            ],
            "paragraph_starts": [0, 2],
        }
        for topic in random.sample(TOPICS, 3)
    ]
    return {"sections": sections}


def story_record(random):
    name, things = random.choice(NAMES), random.sample(random.choice(TOPICS), 5)
    sentences = [f"Then {name} {random.choice(VERBS)} the {thing}." for thing in things]
    return {"title": f"The {things[0]}", "sentences": sentences}


def rating_record(random, liked="saw", disliked="found"):
    """A reader who likes one verb, dislikes another, and hates a sentence with none."""
    story = story_record(random)
    place = random.randrange(5)
    then, name, _, *rest = story["sentences"][place].split()
    ratings = {" ".join([then, name, v, *rest]): n for v, n in [(liked, 5), (disliked, 2)]}
    ratings[" ".join([then, name, *random.sample(TOPICS[0], place), *rest[1:]])] = 1
    return {"title": story["title"], "opening": story["sentences"][:place], "ratings": ratings}


def write_base(folder):
    """A tiny Llama with random weights, and a tokenizer for the toy stories."""
    random = Random(0)
    texts = [" " + " ".join(story_record(random)["sentences"]) for _ in range(200)]
    texts += ["Title: Story: Plan: Names: The Fix (non sequitur)"] * 9
    texts += [" " + word.capitalize() for topic in TOPICS for word in topic] * 9
    tokenizer = ByteLevelBPETokenizer()
    tokenizer.train_from_iterator(texts, 600, show_progress=False, special_tokens=["<|start|>"])
    config = LlamaConfig("llama", True, 48, 96, 2, 4, 2, 1e-5, 10_000.0, 0)
    generator = torch.Generator().manual_seed(0)
    sizes = {"embed_tokens": (tokenizer.get_vocab_size(), 48)}
    weights = {"model.norm.weight": torch.full((48,), 3.0)}
    for layer in ("layers.0", "layers.1"):
        for name, size in {"q": 48, "k": 24, "v": 24, "o": 48}.items():
            sizes[f"{layer}.self_attn.{name}_proj"] = (size, 48)
        for name, size in {"gate": (96, 48), "up": (96, 48), "down": (48, 96)}.items():
            sizes[f"{layer}.mlp.{name}_proj"] = size
        for name in ("input", "post_attention"):
            weights[f"model.{layer}.{name}_layernorm.weight"] = torch.ones(48)
    for name, size in sizes.items():
        weights[f"model.{name}.weight"] = torch.randn(size, generator=generator) / 10
    folder.mkdir()
    tokenizer.save(str(folder / "tokenizer.json"))
    save_file(weights, folder / "model.safetensors")
    stored = msgspec.to_builtins(config) | {"vocab_size": tokenizer.get_vocab_size()}
    (folder / "config.json").write_text(json.dumps(stored))
    return folder


def write_corpus(folder, make_record, size):
    folder.mkdir(parents=True)
    random = Random(0)
    for split, count in {"train": size, "dev": 12, "test": 12}.items():
        lines = (json.dumps(make_record(random)) + "\n" for _ in range(count))
        (folder / f"{split}.jsonl").write_text("".join(lines))
    return folder


def train(config, data, out, *options, epochs=1):
    path = out.with_suffix(".toml")
    path.write_text(config.format(epochs=epochs))
    return main(["train", str(path), "--data", str(data), "--out", str(out), *options])


def write_encoder(folder):
    """A tiny BERT with random weights, and a tokenizer for the toy topics."""
    from transformers import BertConfig, BertModel

    folder.mkdir()
    words = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "the", *(w for topic in TOPICS for w in topic)]
    words += ["##s", "##keeper", "蜂", "蜜"]
    tokenizer = BertWordPieceTokenizer({word: id for id, word in enumerate(words)})
    tokenizer.save(str(folder / "tokenizer.json"))
    torch.manual_seed(0)
    sizes = {"hidden_size": 32, "intermediate_size": 64, "num_attention_heads": 4}
    config = BertConfig(vocab_size=len(words), num_hidden_layers=2, initializer_range=0.1, **sizes)
    model = BertModel(config)
    for name, parameter in model.named_parameters():
        if name.endswith("bias"):
            torch.nn.init.normal_(parameter, std=0.1)
    model.save_pretrained(folder)
    return folder
