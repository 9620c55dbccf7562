import ast
import subprocess
import sys
from pathlib import Path

import pytest

CORE = Path(__file__).parents[1] / "textseg_core"
JOBS = ("textseg_core.segmentation", "textseg_core.writing")


def imports(folder):
    for path in folder.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import):
                yield from (alias.name for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                yield from (f"{node.module}.{alias.name}" for alias in node.names)


@pytest.mark.parametrize(
    ("part", "forbidden"),
    [
        (".", ("flask", "werkzeug", "wtforms", "webapp", "pickle", "nltk.download")),
        ("segmentation", ("textseg_core.writing",)),
        ("writing", ("textseg_core.segmentation",)),
        ("training", JOBS),
        ("text", JOBS),
        ("nn", JOBS),
        ("documents", (*JOBS, "torch")),
    ],
)
def test_data_flows_one_way(part, forbidden):
    found = list(imports(CORE / part))
    assert found
    assert [name for name in found if name.startswith(forbidden)] == []


def test_the_command_line_and_app_start_without_torch():
    code = (
        "import sys, textseg_core.cli, webapp; webapp.create_app(); print('torch' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "False"
