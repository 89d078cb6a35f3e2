"""This module lowers a model to a list of assignments that use only the operations and names that a language supports.

It uses interval arithmetic to bound each value, so that it adds a safeguard only where one may be needed.
"""

import math
import re
import unicodedata
from collections.abc import Iterator, Mapping
from functools import reduce
from itertools import count, product
from typing import NamedTuple

import numpy as np

from ...core.errors import InputError
from ...models.model import MAX_RESULT, RESULT_LIMITS, Model
from ...models.parser import parse
from ...models.syntax_tree import OPERATIONS, Comparison, Node, Operation, names_in, substitute
from .languages import Language
from .specification import PARAMETERS, ordered_definitions, result_trees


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
    first = operands[0]
    last = operands[-1]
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


_MIN_RANGE_M = 1.0  # Tally's renderer never evaluates a model at a shorter range or depth.
_PARAMETER_INTERVALS = dict.fromkeys(PARAMETERS, Interval(1e-6, 1e12)) | {"fov_deg": Interval(1e-6, 179.9)}
_MAX_NAME_LENGTH = 60
# Deeper nesting is hard to read, and each level doubles the time that Mono's compiler takes.
_MAX_CONDITIONAL_DEPTH = 3
# This formula computes a^b for any base and exponent, using pow only where a shader defines it.
_GENERAL_POWER = (
    "1 if b == 0 else (0 if b > 0 else 1 / abs(a)) if a == 0"
    " else pow(-a, b) * (1 if b == 2 * floor(b / 2) else -1) if a < 0 and b == floor(b)"
    " else pow(a, b)"
)


def is_boolean(node: Node) -> bool:
    """Return whether a node of a lowered model has a boolean value. All other nodes are numbers."""
    return isinstance(node, Comparison) or (isinstance(node, Operation) and node.name in ("and", "or", "not"))


class LoweredModel:
    """Holds a model rewritten as assignments, checks and results that one language can express directly.

    Unsupported operations are expanded, and names that the language reserves are changed.
    """

    def __init__(self, model: Model, language: Language) -> None:
        self.assignments: list[tuple[str, Node]] = []
        self.results: list[Node] = []  # These are already clamped.
        self.checks: list[Node] = []  # If one of these is false, Tally would reject the result.
        self._language = language
        self._intervals = dict(_PARAMETER_INTERVALS)
        definitions = ordered_definitions(model)
        outputs = result_trees(model)

        # Names that need no change are claimed first, so that another variable's new name cannot take one of them.
        self._used_names = {*PARAMETERS, *outputs, "spotting"}
        self._output_names = {name: name for name in definitions if self._is_free(name) and name == _ascii_name(name)}
        self._used_names |= self._output_names.keys()
        self._output_names |= {
            name: self._claim_name(_candidate_names(name)) for name in definitions if name not in self._output_names
        }

        used = set[str]().union(*map(names_in, [*definitions.values(), *outputs.values()]))
        self.assignments += [
            (name, Operation("max", (name, _MIN_RANGE_M))) for name in ("range_m", "depth_m") if name in used
        ]
        for name, tree in definitions.items():
            self.assignments.append((self._output_names[name], self._lower(tree)))
            self._intervals[name] = interval_of(tree, self._intervals)
        for name, tree in outputs.items():
            self._add_result(name, tree, *map(float, RESULT_LIMITS[name]))
        if len({*PARAMETERS, *dict(self.assignments)}) > language.max_variables:
            raise InputError(f"needs over {language.max_variables} variables, the language's limit. Simplify it.")

    def _add_result(self, name: str, tree: Node, low: float, high: float) -> None:
        """Add the assignment, the validity check and the clamped expression for one result."""
        if isinstance(tree, float):
            self.results.append(min(max(tree, low), high))
            return
        self.assignments.append((name, self._lower(tree)))
        self.checks.append(Comparison(("<=",), (name, MAX_RESULT)))
        self._intervals[alias := f"{name} "] = Interval()  # The trailing space avoids a clash with any `where` name.
        self._output_names[alias] = name
        clamped = Operation("max", (alias, low)) if high == math.inf else Operation("clamp", (alias, low, high))
        self.results.append(self._lower(clamped))

    def _lower(self, node: Node) -> Node:
        """Return a node rewritten with the language's operations and names, adding temporary variables as needed."""
        if isinstance(node, float):
            return node
        if isinstance(node, str):
            return self._output_names.get(node, node)
        operands = [self._limit_nesting(self._lower(each)) for each in node.operands]
        if isinstance(node, Comparison):
            operands[1:-1] = map(self._to_temporary, operands[1:-1])
            links = tuple(Comparison((sign,), tuple(operands[i : i + 2])) for i, sign in enumerate(node.signs))
            return Operation("and", links) if links[1:] else links[0]
        # As in Python, `and` and `or` return one of their operands.
        if node.name in ("and", "or") and not all(map(is_boolean, operands)):
            choice = "b if a else 0" if node.name == "and" else "a if a else b"
            return reduce(
                lambda first, second: self._apply_rewrite(choice, [self._limit_nesting(first), second]), operands
            )
        if rewrite := self._rewrite_rule(node):
            return self._apply_rewrite(rewrite, operands)
        return Operation("log" if node.name == "ln" else node.name, tuple(operands))

    def _rewrite_rule(self, node: Operation) -> str | None:
        """Return a formula of operands a, b and c to use in place of this operation, or None if it can stay."""

        def interval(operand: Node) -> Interval:
            return interval_of(operand, self._intervals)

        match node.name, *node.operands:
            case "clamp", _, low, high if not self._language.has_clamp or interval(low).high > interval(high).low:
                return "min(max(a, b), c)"  # The languages' own clamps disagree when low is above high.
            case "/", _, divisor if self._language.division_by_zero_fails and interval(divisor).may_be_zero:
                return "a / b if b != 0 else a * pow(b, -1)"
            case "/", _, divisor if self._language.is_shader and interval(divisor) == (0, 0):
                return f"a * {math.copysign(1, interval(divisor).low)} * exp(1000)"  # Mesa's compiler folds 1 / 0 to 0.
            case "pow", str(), 2.0 if self._language.is_shader:
                return "a * a"
            case "pow", base, power if self._language.is_shader:
                return _shader_power(interval(base), interval(power), is_constant=not names_in(power))
        return self._language.rewrites.get(node.name)

    def _apply_rewrite(self, rewrite: str, operands: list[Node]) -> Node:
        """Substitute the operands into a rewrite formula. An operand that is used twice gets a temporary variable."""
        replacements = {
            letter: self._to_temporary(operand) if len(re.findall(rf"\b{letter}\b", rewrite)) > 1 else operand
            for letter, operand in zip("abc", operands, strict=False)
        }
        return substitute(parse(rewrite, tuple(replacements)), replacements)

    def _limit_nesting(self, node: Node) -> Node:
        return self._to_temporary(node) if _conditional_depth(node) > _MAX_CONDITIONAL_DEPTH else node

    def _to_temporary(self, node: Node) -> Node:
        """Assign a node to a new temporary variable and return the variable's name.

        A name or a non-zero constant is returned unchanged.
        A zero gets a variable, because Godot 3 will not compile a division by a literal zero.
        """
        if isinstance(node, str) or (isinstance(node, float) and node != 0):
            return node
        self.assignments.append((name := self._claim_name(f"part{number}" for number in count(1)), node))
        return name

    def _claim_name(self, names: Iterator[str]) -> str:
        """Reserve and return the first candidate name that is free."""
        self._used_names.add(name := next(filter(self._is_free, names)))
        return name

    def _is_free(self, name: str) -> bool:
        return name not in self._used_names and not re.fullmatch(self._language.reserved, name)


def _conditional_depth(node: Node) -> int:
    if isinstance(node, float | str):
        return 0
    return max(map(_conditional_depth, node.operands)) + (isinstance(node, Comparison) or node.name in ("if", "not"))


def _shader_power(base: Interval, power: Interval, is_constant: bool) -> str | None:
    """Return a formula that computes a^b safely in a shader, or None if the shader's own pow is safe here.

    A shader's pow is undefined for a negative base, and for a zero base unless the exponent is positive.
    """
    if base.low > 0 or (base.low == 0 and power.low > 0):
        return None
    if not is_constant or power.low != power.high or abs(power.low) > 1e6:
        return _GENERAL_POWER
    magnitude = abs(power.low)
    integer_power = f"a * pow(abs(a), {magnitude - 1})" if magnitude % 2 else f"pow(abs(a), {magnitude})"
    positive_power = (
        f"pow(a, {magnitude})"
        if magnitude % 1
        else {0.0: "1", 1.0: "a", 2.0: "a * a", 3.0: "a * a * a"}.get(magnitude, integer_power)
    )
    return positive_power if power.low >= 0 else f"1 / ({positive_power})"


def _ascii_name(name: str) -> str:
    """Return a name with Greek letters spelt out, and without the double underscores and gl_ that GLSL reserves."""

    def spell_out(letter: re.Match[str]) -> str:
        word = unicodedata.name(letter[0], "X").split()[-1].replace("LAMDA", "LAMBDA")
        return word.title() if letter[0].isupper() else word.lower()

    return re.sub(r"(?<=_)_+|(?<=^gl)_+|(?<=^GL)_+", "", re.sub(r"[^ -~]", spell_out, name))[:_MAX_NAME_LENGTH]


def _candidate_names(name: str) -> Iterator[str]:
    """Yield an endless series of ASCII replacements for a name, with the closest first."""
    yield (stem := _ascii_name(name))
    for number in count(1):
        yield _ascii_name(f"{stem[: _MAX_NAME_LENGTH - 4]}{number if number > 1 else ''}_")
