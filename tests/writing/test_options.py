"""The writer's options are declared once, and every interface offers each of them."""

import inspect

import pytest
from lxml import html

from tests.support.commands import parse_command
from textseg_core import Writer
from textseg_core.writing.options import OPTIONS

DEFAULTS = {option.name: option.default for option in OPTIONS[1:]}


@pytest.mark.parametrize("method", [Writer.write, Writer.stream])
def test_python_shows_each_with_its_default_in_the_released_order(method):
    _, title, *rest = inspect.signature(method).parameters.values()
    assert (title.name, title.default) == ("title", title.empty)
    assert [(each.name, each.default) for each in rest][:9] == [
        *(("passes", 2), ("seed", 0), ("creativity", None), ("schema", "static")),
        *(("storyline", None), ("draft", None), ("locked", None)),
        *(("classroom", True), ("search", "sample")),
    ]
    assert all(option.description in " ".join(method.__doc__.split()) for option in OPTIONS)


def test_a_misspelt_argument_is_named(writer):
    with pytest.raises(TypeError, match="pases"):
        writer.write("The bee", pases=1)


def test_the_command_has_each():
    given = parse_command("write", "A").params
    assert {name: given[name] for name in DEFAULTS} == DEFAULTS | {
        "locked": (),
        "search": ["sample"],
    }


def test_the_api_describes_each(client):
    fields = client.get("/api/openapi.json").json["components"]["schemas"]["WriteRequest"]
    assert fields["required"] == ["title"]
    assert {name: fields["properties"][name]["default"] for name in DEFAULTS} == DEFAULTS


def test_the_page_has_each_setting_with_its_limits(client):
    inputs = html.fromstring(client.get("/write").text).forms[0].inputs
    assert DEFAULTS.keys() - {*inputs.keys()} == {"storyline", "draft", "locked"}
    assert [inputs["passes"].get(name) for name in ("min", "value", "max")] == ["0", "2", "8"]
    assert [inputs["creativity"].get(name) for name in ("min", "step", "max")] == [
        "0",
        "any",
        "2.0",
    ]
