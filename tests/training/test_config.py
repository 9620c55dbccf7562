"""A config that extends another."""

import pytest

from tests.support import toys
from textseg_core.errors import InputError
from textseg_core.training.config import read_config

FIRST = """
name = "first"
task = "segmentation"
data = [{ name = "a" }, { name = "b" }]
[objective.repeats]
a = 2
b = 3
[training]
epochs = 4
seed = 5
"""


def test_tables_are_merged_key_by_key_and_anything_else_is_replaced(tmp_path):
    (tmp_path / "first.toml").write_text(FIRST)
    (tmp_path / "more").mkdir()
    (tmp_path / "more/second.toml").write_text("extends = '../first.toml'\nobjective.repeats.b = 1")
    (tmp_path / "third.toml").write_text(
        "extends = 'more/second.toml'\ndata = [{ name = 'b' }]\ntraining.seed = 6"
    )
    config = read_config(tmp_path / "third.toml")
    assert (config.name, config.corpus_names) == ("first", ["b"])
    assert config.objective == {"repeats": {"a": 2, "b": 1}}
    assert (config.training.epochs, config.training.seed) == (4, 6)


@pytest.mark.parametrize(
    ("value", "message"), [("'other.toml'", "extends itself"), ("3", "`extends` in .*run.toml")]
)
def test_a_circle_or_a_number_is_refused(tmp_path, value, message):
    (tmp_path / "run.toml").write_text(f"extends = {value}")
    (tmp_path / "other.toml").write_text("extends = './run.toml'")
    with pytest.raises(InputError, match=message):
        read_config(tmp_path / "run.toml")


def test_a_missing_config_is_named(topics, tmp_path, capsys):
    assert toys.train("extends = 'gone.toml'", topics, tmp_path / "out") != 0
    assert "gone.toml" in capsys.readouterr().err
