"""Imports run one way, in Python and in Cython."""

import ast
import graphlib
import re
from importlib.util import resolve_name

import pytest

from tests.support import PROBLEMS, ROOT

PACKAGE = ROOT / "challenge"
# A part may import those in later rows, and no other in its own.
LAYERS = [
    {"__main__"},
    {"_cli"},
    {"training", "_review"},
    {"arena"},
    {"env", "_gtp", "_nboard", "_play"},
    {"_opponent", "records", "prototypes"},
    {"_games"},
    set(PROBLEMS),
    {"_core"},
]
DEPTH = {part: depth for depth, parts in enumerate(LAYERS) for part in parts}
# The package's own facts, which any part may ask its top for.
FACTS = {"challenge", "challenge.__version__", "challenge.get_include"}

_CYTHON_FROM = re.compile(r"^\s*from\s+([\w.]+)\s+c?import\s+(\([^)]*\)|.*)", re.MULTILINE)
_CYTHON_PLAIN = re.compile(r"^\s*c?import\s+([\w.]+)", re.MULTILINE)
_CYTHON_INCLUDE = re.compile(r"""^\s*include\s+["'](?:\.\./)+(\w+)/""", re.MULTILINE)


def module_of(path):
    return ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__")


def imports_of(text, suffix, package):
    """The full name of each thing that is imported, in a function too."""
    if suffix not in (".py", ".pyi"):
        yield from _CYTHON_PLAIN.findall(text)
        yield from (f"challenge.{part}" for part in _CYTHON_INCLUDE.findall(text))
        for module, names in _CYTHON_FROM.findall(text):
            module = resolve_name(module, package)
            yield from (f"{module}.{name}" for name in re.findall(r"(?:^|[(,])\s*(\w+)", names))
        return
    for node in ast.walk(ast.parse(text)):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            module = resolve_name("." * node.level + (node.module or ""), package)
            yield from (f"{module}.{alias.name}" for alias in node.names)


def wrong_way(part, names):
    ours = {name for name in names if name.startswith("challenge.")} - FACTS
    return sorted(
        name
        for name in ours
        if (other := name.split(".")[1]) != part and DEPTH.get(other, -1) <= DEPTH[part]
    )


IMPORTS = {
    path: set(
        imports_of(path.read_text("utf-8"), path.suffix, module_of(path.with_name("__init__")))
    )
    for path in PACKAGE.rglob("*")
    if path.suffix in (".py", ".pyi", ".pyx", ".pxd", ".pxi")
    and path != PACKAGE / "__init__.py"
    and path.parent.name != "starters"
}


def test_each_part_imports_only_those_below_it():
    found = {
        str(path.relative_to(ROOT)): wrong_way(module_of(path).split(".")[1], names)
        for path, names in IMPORTS.items()
    }
    assert {path: names for path, names in found.items() if names} == {}


@pytest.mark.parametrize("suffix", [".py", ".pxd"])
def test_no_modules_import_each_other_in_a_circle(suffix):
    imports = {module_of(path): names for path, names in IMPORTS.items() if path.suffix == suffix}
    modules = set(map(module_of, IMPORTS))
    graph = {
        module: {name if name in modules else name.rpartition(".")[0] for name in names}
        & imports.keys() - {module}
        for module, names in imports.items()
    }
    assert sum(map(len, graph.values())) > len(graph)
    graphlib.TopologicalSorter(graph).prepare()


@pytest.mark.parametrize(
    ("text", "suffix"),
    [
        ("def f():\n    from challenge.arena import load", ".py"),
        ("from challenge import load", ".py"),
        ("from ..go import Board", ".py"),
        ("import challenge.records", ".py"),
        ("from challenge.go._rules.position cimport (\n    Position,\n)", ".pxd"),
        ('include "../../go/_search/tree.pxd"', ".pyx"),
    ],
)
def test_planted_faults_are_found(text, suffix):
    assert wrong_way("hex", imports_of(text, suffix, "challenge.hex"))
