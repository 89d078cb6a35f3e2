"""This module runs the examples in the docstrings of every module of the game."""

import doctest
from importlib import import_module

import pytest
from xvfb import ROOT

MODULES = [
    ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__")
    for path in sorted((ROOT / "game").rglob("*.py"))
    if b">>> " in path.read_bytes()
]


@pytest.mark.parametrize("name", MODULES)
def test_the_examples_in_a_module_are_right(name):
    failed, tried = doctest.testmod(import_module(name))
    assert tried and not failed
