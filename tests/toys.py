"""Toy corpora, and configs for models that learn them in seconds."""

import json
from pathlib import Path
from random import Random

from textseg_core.cli import main

CASES = Path(__file__).parent / "cases"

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
