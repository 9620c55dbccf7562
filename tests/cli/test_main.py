import pytest

from textseg_core.cli import SUMMARIES, main


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["write", "  "], "blank"),
        (["write", "A", "--model", "fast"], "segmentation model"),
        (["evaluate", "fast", "--data", "absent"], "test.jsonl"),
        (["train", "absent.toml", "--data", ".", "--out", "."], "No such file"),
    ],
)
def test_errors_name_the_cause(arguments, message, capsys):
    assert main(arguments) == 1
    out, err = capsys.readouterr()
    assert message in err
    assert not out


@pytest.mark.parametrize("name", SUMMARIES)
def test_a_commands_help_opens_with_its_summary(name, capsys):
    assert main([name, "-h"]) == 0
    assert capsys.readouterr().out.split("\n\n")[1].strip() == SUMMARIES[name]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "Commands"),
        (["sgement"], "No such command"),
        (["segment", "a", "--format", "xls"], "'chapters'"),
        (["write"], "TITLE or --titles"),
        (["write", "A", "--titles", "a"], "TITLE or --titles"),
        (["write", "A", "--lock", "first"], "a number and a sentence"),
    ],
)
def test_bad_usage_exits_with_2(arguments, message, capsys):
    assert main(arguments) == 2
    assert message in capsys.readouterr().err
