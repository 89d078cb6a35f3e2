"""This module lowers a model to a list of assignments that use only the operations and names that a language supports.

It uses interval arithmetic to bound each value, so that it adds a safeguard only where one may be needed.
"""

import math
from collections.abc import Mapping
from itertools import product
from typing import NamedTuple

import numpy as np

from ..tree import OPERATIONS, Comparison, Node


class Interval(NamedTuple):
    """Holds the lower and upper bounds of a value. The default is unbounded."""

    low: float = -math.inf
    high: float = math.inf

    @property
    def may_be_zero(self) -> bool:
        return self.low <= 0 <= self.high

    @property
    def absolute(self) -> "Interval":
        """Return the interval of the absolute value."""
        return Interval(max(self.low, -self.high, 0), max(-self.low, self.high))


def interval_of(node: Node, known: Mapping[str, Interval]) -> Interval:
    """Return bounds on an expression by interval arithmetic, given the `known` bounds of the names that it uses.

    The interval may be wider than necessary, but is never too narrow.
    """
    if isinstance(node, float):
        return Interval(node, node)
    if isinstance(node, str):
        return known[node]
    if isinstance(node, Comparison) or node.name == "not":
        return Interval(0, 1)
    operands = [interval_of(each, known) for each in node.operands]
    first, last = operands[0], operands[-1]
    match node.name:
        case "if" | "and" | "or":
            branches = operands[1:] if node.name == "if" else operands
            return Interval(min(each.low for each in branches), max(each.high for each in branches))
        case "sin" | "cos":
            return Interval(-1, 1)
        case "abs":
            return first.absolute
        case "pow" if last.low == last.high and last.low % 2 == 0:
            operands[0] = first.absolute
        case "pow" if first.low <= 0:
            return Interval(0) if first.low == 0 and last.low > 0 else Interval()
        case "/" if last.may_be_zero:
            return Interval()
        case "tan" if first.absolute.high >= math.pi / 2:
            return Interval()
    # The remaining operations are monotonic in each operand, so their extremes lie at the corners.
    with np.errstate(all="ignore"):
        corners = OPERATIONS[node.name](*np.array(list(product(*operands)), float).T)
    return Interval() if np.isnan(corners).any() else Interval(float(corners.min()), float(corners.max()))
