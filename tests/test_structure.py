"""These tests keep the code's structure as docs/architecture.md describes it. import-linter checks the layers."""

import ast
import re
from collections import Counter
from graphlib import TopologicalSorter

import pytest
from places import ROOT


@pytest.fixture(scope="module")
def trees():
    """Return the syntax tree of each source file, by its path in the project."""
    return {path.relative_to(ROOT): ast.parse(path.read_bytes()) for path in (ROOT / "game").rglob("*.py")}


def test_no_import_makes_a_cycle_even_inside_a_function(trees):
    def file_of(path):
        return next((each for each in (path.with_suffix(".py"), path / "__init__.py") if each in trees), None)

    imports = {path: set() for path in trees}
    for path, tree in trees.items():
        for node in ast.walk(tree):
            if isinstance(node, ast.ImportFrom) and node.level:
                source = path.parents[node.level - 1].joinpath(*(node.module or "").split("."))
                names = [alias.name for alias in node.names if alias.name != "__version__"]
                imports[path] |= {file_of(source / name) or file_of(source) for name in names}
    assert set(TopologicalSorter(imports).static_order()) == set(trees)  # A cycle raises an error that lists it.


def test_a_public_class_name_is_defined_once(trees):
    classes = Counter(node.name for tree in trees.values() for node in tree.body if isinstance(node, ast.ClassDef))
    assert [name for name, count in classes.items() if count > 1 and not name.startswith("_")] == []


def test_every_file_and_class_that_the_design_pages_name_exists(trees):
    page = "".join((ROOT / "docs" / name).read_text(encoding="utf-8") for name in ("architecture.md", "rendering.md"))
    paths = [f"/{path.as_posix()}" for path in (*trees, *(each.relative_to(ROOT) for each in ROOT.glob("tests/**/*")))]
    paths += ["/levels/", "/sprites/", "/packaging/", "/.ci/use_api.py", "/tests/data/format-N/"]
    for name in re.findall(r"`([\w./-]+(?:\.py|/))`", page):
        assert any(f"/{name}" in path for path in paths), name
    classes = {node.name for tree in trees.values() for node in tree.body if isinstance(node, ast.ClassDef)}
    assert set(re.findall(r"`([A-Z][a-z]+(?:[A-Z][a-z]+)*)`", page)) <= classes
