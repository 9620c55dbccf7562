import gzip

import numpy as np
import pytest
import torch
from gensim.models import KeyedVectors
from safetensors.torch import load_file

from tests.support import toys
from textseg_core import InputError
from textseg_core.models.checkpoints import Checkpoint
from textseg_core.segmentation.task.word_vectors import VectorFile, load_word_vectors
from textseg_core.text.vocabulary import SPECIALS, Vocabulary

ENTRIES = ["</s>", "bee", "Paris", "Bee", "####", "paris", "New_York", "café", "rail"]
VOCABULARY = Vocabulary([*SPECIALS, "paris", "absent", "bee", "1984", "café"])


def write_vectors(path, size=16, **options):
    """Entry i points along axis i."""
    vectors = KeyedVectors(size)
    vectors.add_vectors(ENTRIES, np.eye(len(ENTRIES), size))
    vectors.save_word2vec_format(str(path), **options)
    return path


def load(path, limit=99):
    return load_word_vectors(VectorFile.open(path), VOCABULARY, limit)


def config(path):
    return toys.SEGMENTER.replace("word2vec_epochs = 1", f"word2vec_file = '{path}'")


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("vectors.bin", {"binary": True}),
        ("vectors.bin.gz", {"binary": True}),
        ("binary.txt", {"binary": True}),
        ("text.bin", {}),
        ("glove.txt", {"write_header": False}),
    ],
)
def test_each_word_takes_its_commonest_spellings_vector(tmp_path, capsys, name, options):
    vectors = load(write_vectors(tmp_path / name, **options))
    found = VOCABULARY.encode(["paris", "bee", "1984", "café"])
    assert vectors.any(1).nonzero()[:, 0].tolist() == found
    assert [ENTRIES[axis] for axis in vectors[found].argmax(1)] == ["Paris", "bee", "####", "café"]
    torch.testing.assert_close(vectors[found].square().mean(1), torch.ones(4))
    assert "4 of 5 words" in capsys.readouterr().out


def test_the_limit_leaves_later_entries_unread(tmp_path):
    assert load(write_vectors(tmp_path / "vectors"), limit=3).any(1).sum() == 2


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("empty", b"", "first line"),
        ("page", b"<html>Not found</html>\n", "first line"),
        ("gensim.model", b"\x80\x04\x95\x01", "save_word2vec_format"),
        ("short.bin", b"2 3\nbee " + bytes(14), "end of input"),
        ("short.txt", b"2 3\nbee 1 2 3\n", "end of input"),
        ("ragged", b"2 3\nbee 1 2 3\nparis 1 2\n", "cannot be read"),
        ("plain.gz", b"1 3\nbee 1 2 3\n", "cannot be read"),
        ("short.gz", gzip.compress(b"1 3\nbee 1 2 3\n", mtime=0)[:16], "cannot be read"),
        ("nan", b"2 3\nbee nan 2 3\nparis 1 2 3\n", "not finite"),
        ("foreign", b"1 3\nabeille 1 2 3\n", "same language"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_named(tmp_path, name, content, message):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(InputError, match=message) as caught:
        load(tmp_path / name)
    assert name in str(caught.value)


def test_a_run_keeps_the_vectors_and_resumes_without_the_file(topics, tmp_path):
    path, out = write_vectors(tmp_path / "vectors.bin", binary=True), tmp_path / "out"
    assert toys.train(config(path), topics, out, "--pause-after", "1e-9") == 0
    path.unlink()
    assert toys.train(config(path), topics, out, "--minutes", "1e-6") == 0
    ids = Checkpoint.open(out).vocabulary().encode(["bee", "rail"])
    axes = load_file(out / "model.safetensors")["vectors"][ids].argmax(1)
    assert [ENTRIES[axis] for axis in axes] == ["bee", "rail"]


@pytest.mark.parametrize(
    ("name", "message"), [("absent", "no file"), ("wide", "Set vector_size = 300")]
)
def test_a_run_refuses_the_wrong_file(topics, tmp_path, capsys, name, message):
    write_vectors(tmp_path / "wide", size=300)
    assert toys.train(config(tmp_path / name), topics, tmp_path / "out") == 1
    assert message in capsys.readouterr().err
