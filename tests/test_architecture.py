"""The rules of docs/architecture.md, checked on every import statement, even inside a function."""

import ast
import inspect
import subprocess
import sys
from fnmatch import fnmatch
from typing import get_args, get_type_hints

import pytest

import textseg_core
from tests.support.toys import ROOT
from textseg_core.writing.results import Event

PATHS = {
    ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): path
    for package in ("textseg_core", "webapp")
    for path in (ROOT / package).rglob("*.py")
}
JOBS = ("textseg_core.segmentation", "textseg_core.writing")
MODELS = ("segmentation", "writing.adapted", "writing.recurrent")
TRAINING = (
    "*.training*",
    "*.corpus_io*",
    "*.task*",
    "*.corpus*",
    "*.evaluation",
    "gensim*",
    "nltk*",
)


def imports_of(module):
    for node in ast.walk(ast.parse(PATHS[module].read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            for name in (f"{node.module}.{alias.name}" for alias in node.names):
                yield name if name in PATHS or node.module not in PATHS else node.module


IMPORTS = {module: {*imports_of(module)} for module in PATHS}


def under(*packages):
    return [m for m in PATHS if any(m == p or m.startswith(f"{p}.") for p in packages)]


def reached_from(modules):
    reached, waiting = set(), [*modules]
    while waiting:
        if (module := waiting.pop()) not in reached:
            reached.add(module)
            waiting += IMPORTS.get(module, ())
    return reached


def run(code):
    return subprocess.check_output([sys.executable, "-c", code], text=True).splitlines()[-1]


@pytest.mark.parametrize(
    ("part", "forbidden"),
    [
        ("", ("flask", "werkzeug", "wtforms", "webapp", "nltk.download")),
        (".models", JOBS),
        (".segmentation", ("textseg_core.writing",)),
        (".writing", ("textseg_core.segmentation",)),
        (".writing.adapted", ("textseg_core.writing.recurrent",)),
        (".writing.recurrent", ("textseg_core.writing.adapted",)),
        (".training", JOBS),
        (".corpus_io", (*JOBS, "torch")),
        (".documents", (*JOBS, "torch")),
        (".text", JOBS),
        (".nn", JOBS),
    ],
)
def test_imports_run_one_way(part, forbidden):
    modules = under(f"textseg_core{part}")
    assert modules
    assert [name for name in reached_from(modules) if name.startswith(forbidden)] == []


def test_serving_imports_no_training_code():
    serving = [
        "textseg_core",
        "textseg_core.cli.segment",
        *under("webapp", "textseg_core.adapters"),
    ]
    reached = reached_from(serving)
    assert {
        "textseg_core.writing.adapted.llama",
        "textseg_core.segmentation.network.bert",
    } < reached
    assert [name for name in reached if any(fnmatch(name, each) for each in TRAINING)] == []


def test_only_the_parser_that_checks_its_own_pickling_imports_pickle():
    found = [m for m in PATHS if any(name.startswith("pickle") for name in IMPORTS[m])]
    assert found == ["textseg_core.adapters.llamaindex"]


def test_no_module_is_imported_by_a_string():
    hidden = ("importlib.import_module", "pkgutil")
    assert [m for m in PATHS if any(name.startswith(hidden) for name in IMPORTS[m])] == []


def test_shared_code_is_used_by_two_models():
    used = [reached_from(under(f"textseg_core.{model}")) for model in MODELS]
    shared = [m for m in under("textseg_core.nn", "textseg_core.text") if m.count(".") == 2]
    assert [module for module in shared if sum(module in each for each in used) < 2] == []


def test_no_folder_has_more_than_fifteen_modules():
    folders = [path.parent for path in [*PATHS.values(), *ROOT.glob("tests/**/*.py")]]
    assert {folder for folder in folders if folders.count(folder) > 15} == set()


def test_help_shows_a_docstring_for_all_that_users_meet():
    def is_ours(value):
        return getattr(value, "__module__", "").startswith("textseg_core")

    waiting, seen = [Event, *(getattr(textseg_core, name) for name in textseg_core.__all__)], set()
    while waiting:
        waiting += get_args(value := waiting.pop())
        if is_ours(value) and value not in seen:
            seen.add(value)
            if inspect.isclass(value):
                waiting += get_type_hints(value).values()
                waiting += [m for name, m in inspect.getmembers(value) if not name.startswith("_")]
    assert textseg_core.Segmenter.segment in seen
    # A dataclass with no docstring gets its signature as one.
    assert [v for v in seen if not v.__doc__ or v.__doc__.startswith(f"{v.__name__}(")] == []


def test_the_app_starts_without_torch():
    assert run("import sys, webapp; webapp.create_app(); print('torch' in sys.modules)") == "False"


def test_help_imports_nothing_slow():
    code = """
import sys
from textseg_core.cli import SUMMARIES, main
main(["--help"])
listing = {"numpy", "msgspec"} & set(sys.modules)
assert not any(main([name, "--help"]) for name in SUMMARIES)
print(listing | {"torch", "nltk", "gensim", "lxml"} & set(sys.modules))
"""
    assert run(code) == "set()"
