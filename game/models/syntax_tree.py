"""This module defines the syntax tree of a formula, and the numpy function that implements each operation."""

import operator
from collections.abc import Callable, Mapping
from functools import reduce
from typing import Any, TypeAlias

import numpy as np
from msgspec import Struct, structs

from ..core.arrays import Floats

Node: TypeAlias = "float | str | Operation | Comparison"  # A str names a variable or a `where` definition.
Value = Floats | np.float64  # This is never a Python float, which raises an error where numpy gives NaN or infinity.


class Operation(Struct, frozen=True):
    """Represents an operator or a function call in a formula's syntax tree."""

    name: str  # This is a key of OPERATIONS.
    operands: tuple[Node, ...]


class Comparison(Struct, frozen=True):
    """Represents a chained comparison such as a < b <= c. Its value is 1 if every comparison is true, or else 0."""

    signs: tuple[str, ...]  # These are keys of COMPARISONS, one between each pair of neighbouring operands.
    operands: tuple[Node, ...]


def names_in(node: Node) -> set[str]:
    """Return the names of all the variables and definitions that a syntax tree refers to."""
    if isinstance(node, Operation | Comparison):
        return set().union(*map(names_in, node.operands))
    return {node} if isinstance(node, str) else set()


def substitute(node: Node, replacements: Mapping[str, Node]) -> Node:
    """Return a copy of a syntax tree in which each name in `replacements` is replaced by its subtree."""
    if isinstance(node, Operation | Comparison):
        return structs.replace(node, operands=tuple(substitute(each, replacements) for each in node.operands))
    return replacements.get(node, node) if isinstance(node, str) else node


def _select(test: Value, if_true: Value | float, if_false: Value | float) -> Value:
    """Select a branch for each element. NaN in the unselected branch is ignored, but a non-finite test gives NaN."""
    return np.where(test == 0, if_false, if_true + 0 * test)


def _comparison(compare: np.ufunc) -> Callable[[Value, Value], Value]:
    """Wrap a numpy comparison so that it returns 1 or 0, or NaN if either operand is NaN."""
    return lambda left, right: np.where(np.isnan(left) | np.isnan(right), np.nan, compare(left, right))


COMPARISONS = {
    "<": _comparison(np.less),
    "<=": _comparison(np.less_equal),
    ">": _comparison(np.greater),
    ">=": _comparison(np.greater_equal),
    "==": _comparison(np.equal),
    "!=": _comparison(np.not_equal),
}
# Each entry is (argument count, implementation). The count is fixed so that a decimal comma, which adds an argument, is
# always caught.
FUNCTIONS: dict[str, tuple[int, Callable[..., Any]]] = {
    "min": (2, np.minimum),
    "max": (2, np.maximum),
    "clamp": (3, lambda value, low, high: np.minimum(np.maximum(value, low), high)),
    "pow": (2, np.power),
    "round": (1, lambda value: np.floor(value + 0.5)),
    "ln": (1, np.log),
    "atan": (1, np.arctan),
    **{
        function.__name__: (1, function)
        for function in (np.sqrt, np.exp, np.log, np.log2, np.log10, np.floor, np.ceil, np.sin, np.cos, np.tan)
    },
    "abs": (1, np.abs),
    "radians": (1, np.radians),
    "degrees": (1, np.degrees),
}
OPERATIONS: dict[str, Callable[..., Any]] = {
    # On scalars, Python's operators are ten times as quick as numpy's functions.
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "negate": operator.neg,
    "if": _select,
    "not": lambda test: _select(test, 0.0, 1.0),
    "and": lambda *tests: reduce(lambda first, second: _select(first, second, 0.0), tests),
    "or": lambda *tests: reduce(lambda first, second: _select(first, first, second), tests),
    **{name: function for name, (_, function) in FUNCTIONS.items()},
}
