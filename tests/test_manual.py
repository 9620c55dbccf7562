"""The examples of today's manual and of every release's still work."""

import json
import re
import shlex
import shutil
import subprocess
import sys

import pytest
from langchain_core.documents import Document as LangChainDocument
from llama_index.core import Document as LlamaIndexDocument

from tests.support.commands import parse_command
from tests.support.toys import ROOT
from textseg_core import read_document
from textseg_core.models import checkpoints

PAGES = [ROOT / "README.md", *ROOT.glob("docs/*.md"), *ROOT.glob("tests/released/*/examples.md")]
ISLAND = (ROOT / "webapp/samples/island.txt").read_text(encoding="utf-8")


def find(pattern):
    """Each different match, named for the first page that has it."""
    found = {}
    for page in sorted(PAGES):
        for match in re.findall(pattern, page.read_text(encoding="utf-8"), re.MULTILINE):
            found.setdefault(match, page.stem)
    return [pytest.param(match, id=page) for match, page in found.items()]


EXAMPLES = find(r"(?s)```python\n(.*?)```")
SCRIPTS = [example for example in EXAMPLES if "__main__" in example.values[0]]
COMMANDS = find(r"^    (?:cat \S+ \| )?((?:textseg|python train\.py) [^>#\n]*)")


def test_the_patterns_find_the_examples():
    assert len(EXAMPLES) >= 5
    assert len(SCRIPTS) >= 1
    assert len(COMMANDS) >= 20


@pytest.mark.parametrize("code", [example for example in EXAMPLES if example not in SCRIPTS])
def test_an_example_runs_and_has_a_result(code, adapted_folder, tmp_path, monkeypatch, capsys):
    """A toy stands in for `story`, whose base would have to be downloaded."""
    for name in checkpoints.shipped_names():
        folder = adapted_folder if name == "story" else checkpoints.PRETRAINED / name
        shutil.copytree(folder, tmp_path / name)
    monkeypatch.setattr(checkpoints, "PRETRAINED", tmp_path)
    monkeypatch.chdir(ROOT)
    names = {
        "langchain_documents": [LangChainDocument(ISLAND)],
        "llamaindex_documents": [LlamaIndexDocument(text=ISLAND)],
    }
    capsys.readouterr()
    exec(code, names)
    assert capsys.readouterr().out.strip() or (names["chunks"] and names["nodes"])


@pytest.mark.parametrize("recipe", SCRIPTS)
def test_the_dask_recipe_segments_a_folder(recipe, tmp_path):
    (tmp_path / "recipe.py").write_text(recipe)
    shutil.copytree(ROOT / "webapp/samples", tmp_path / "corpus")
    subprocess.run([sys.executable, "recipe.py"], cwd=tmp_path, check=True, timeout=120)
    for path in (tmp_path / "corpus").iterdir():
        result = json.loads((tmp_path / f"segments/{path.name}.json").read_text(encoding="utf-8"))
        assert len(result["segments"]) > 1
        assert "".join(s["text"] for s in result["segments"]) == read_document(path).text


@pytest.mark.parametrize("line", COMMANDS)
def test_a_command_is_understood(line):
    """Most name files that only a reader would have, so they are parsed and not run."""
    _, name, *arguments = shlex.split(line.replace("train.py", "train"))
    assert parse_command(name, *arguments).args == []
