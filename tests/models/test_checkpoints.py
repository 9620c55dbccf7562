import shutil

import pytest

from tests.support import toys
from textseg_core import InputError, Segmenter, Writer
from textseg_core.models.checkpoints import Checkpoint, shipped_names
from textseg_core.training.config import read_config


@pytest.mark.parametrize(
    ("file", "damage", "message"),
    [
        ("model.safetensors", lambda content: content[:200], "damaged: model.safetensors"),
        ("model.safetensors", lambda content: content[:-2] + b"\xff\x7f", "not finite"),
        ("vocabulary.txt", lambda content: content[:40], "shapes do not fit"),
        ("vocabulary.txt", lambda content: b"", "damaged: vocabulary.txt"),
        ("config.json", lambda content: content[:20], "damaged: config.json"),
        ("config.json", lambda content: content.replace(b'"max"', b"3"), "pooling"),
        (
            "config.json",
            lambda content: content.replace(b'version": ', b'version": 99'),
            "Upgrade",
        ),
    ],
)
def test_a_damaged_checkpoint_is_named(segmenter_folder, tmp_path, file, damage, message):
    folder = shutil.copytree(segmenter_folder, tmp_path / "copy")
    (folder / file).write_bytes(damage((folder / file).read_bytes()))
    with pytest.raises(InputError, match=message):
        Segmenter.load(folder)


def test_an_unknown_model_lists_the_known_ones():
    with pytest.raises(InputError, match="Choose abstract-rnn, story, story-rnn, or"):
        Writer.load("x" * 999)


@pytest.mark.parametrize("name", shipped_names())
def test_a_shipped_model_matches_its_config_and_has_a_card(name):
    checkpoint, root = Checkpoint.open(name), toys.ROOT
    card = checkpoint.card()
    configs = [read_config(root / run.command.split()[2]) for run in card.runs]
    assert configs[-1].name == name
    stated = {key: value for config in configs for key, value in config.model.items()}
    assert stated.items() <= checkpoint.config.model.items()
    assert sum(path.stat().st_size for path in checkpoint.folder.iterdir()) <= 40e6
    assert {*card.data} == {source for config in configs for source in config.data}
    assert card.curves
    assert card.scores
