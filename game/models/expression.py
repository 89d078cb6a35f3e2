"""A user's formula. It is parsed against a whitelist and evaluated over arrays, never executed."""

import ast
import keyword
import math
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from functools import reduce
from typing import Any

import numpy as np

from ..core.arrays import Floats
from ..core.errors import InputError, quoted, suggest
from .tokens import KEYWORDS, NAME, in_python

LONGEST_FORMULA = 1000  # characters
DEEPEST_FORMULA = 100  # operations on the results of operations

Value = Floats | float
_Step = Callable[[Mapping[str, Value]], Value]


def _choose(test: Value, if_true: Value, if_false: Value) -> Value:
    """The branch not taken may hold anything, but a test that has no answer gives none."""
    return np.where(test == 0, if_false, if_true + 0 * test)


def _comparison(compare: np.ufunc) -> Callable[[Value, Value], Value]:
    return lambda left, right: np.where(np.isnan(left) | np.isnan(right), np.nan, compare(left, right))


_OPERATORS: dict[type, Callable[..., Any]] = {
    ast.Add: np.add,
    ast.Sub: np.subtract,
    ast.Mult: np.multiply,
    ast.Div: np.divide,
    ast.Pow: np.power,
    ast.UAdd: np.positive,
    ast.USub: np.negative,
    ast.Not: lambda test: _choose(test, 0.0, 1.0),
    ast.And: lambda first, second: _choose(first, second, 0.0),
    ast.Or: lambda first, second: _choose(first, first, second),
    ast.Lt: _comparison(np.less),
    ast.LtE: _comparison(np.less_equal),
    ast.Gt: _comparison(np.greater),
    ast.GtE: _comparison(np.greater_equal),
    ast.Eq: _comparison(np.equal),
    ast.NotEq: _comparison(np.not_equal),
}
# Each takes a fixed number of values, so that a decimal comma always makes one too many and is caught.
_FUNCTIONS: dict[str, tuple[int, Callable[..., Any]]] = {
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
_COMMA_FIX = "Write decimals with a point, as in 1.5, and thousands with no comma."


@dataclass(frozen=True)
class Expression:
    names: frozenset[str]  # that it needs a value for
    _step: _Step

    def __call__(self, values: Mapping[str, Value]) -> Value:
        """Where there is no answer, this gives NaN or infinity."""
        with np.errstate(all="ignore"):
            return self._step(values)


def check_own_name(name: str, variables: Collection[str]) -> None:
    """Refuses a name that a legend cannot give a meaning to."""
    if not NAME.fullmatch(name):
        raise InputError(f"{quoted(name)} cannot be a name. Use a letter, then any letters, digits and underscores.")
    if keyword.iskeyword(name) or name.lower() in (*variables, *_FUNCTIONS, *KEYWORDS, "pi"):
        raise InputError(f"{quoted(name)} already has a meaning. Choose another name.")


def parse(text: str, variables: Collection[str], legend: Collection[str] = ()) -> Expression:
    """`variables` may be typed in any letter case. In the `legend` case counts, as R and r differ in maths."""
    if len(text) > LONGEST_FORMULA:
        raise InputError(f"is over the limit of {LONGEST_FORMULA:,} characters. Move parts of it into `where`.")
    used = set()

    def spell(typed: str) -> str:
        name = typed if typed in legend else typed.lower()
        if typed in legend or name in variables:
            used.add(name)
        elif name not in (*_FUNCTIONS, "pi"):
            raise InputError(f"{quoted(typed)} has no meaning. {_fix_for(typed, variables, legend)}")
        return name

    source = in_python(text, _FUNCTIONS, spell)
    try:
        tree = ast.parse(source, mode="eval").body
    except (RecursionError, MemoryError):
        raise _too_deep() from None
    except SyntaxError as error:
        if "too many nested" in error.msg:
            raise _too_deep() from None
        raise InputError(
            f"{quoted(text)} is not a whole formula. Check that each operator has its values, "
            'and that a choice reads "a if test else b".'
        ) from None
    return Expression(frozenset(used), _compile(tree, DEEPEST_FORMULA))


def _too_deep() -> InputError:
    return InputError(f"is nested over {DEEPEST_FORMULA} deep. Move parts of it into `where`.")


def _fix_for(typed: str, variables: Collection[str], legend: Collection[str]) -> str:
    if twin := next((name for name in legend if name.lower() == typed.lower()), None):
        return f'Did you mean "{twin}"? Letter case counts in the names that `where` gives.'
    if len(typed) > 2:
        return suggest(typed, [*variables, *legend, *_FUNCTIONS, "pi"])
    times = "For times, write *. Otherwise say" if typed.lower() == "x" else "Say"
    return f'{times} what it stands for, like where = {{ {typed} = "range_ft / 1000" }}, from: {", ".join(variables)}.'


def _compile(node: ast.expr, depth_left: int) -> _Step:
    """The whitelist: a node that has no case here is refused."""
    if depth_left < 0:
        raise _too_deep()

    def step(function: Callable[..., Any], *operands: ast.expr) -> _Step:
        steps = [_compile(operand, depth_left - 1) for operand in operands]
        return lambda values: function(*[each(values) for each in steps])

    match node:
        case ast.Constant(float(number)):
            if not math.isfinite(number):
                raise InputError("has a number that is too large. Keep each under 1e308.")
            return lambda _: number
        case ast.Name("pi"):
            return lambda _: math.pi
        case ast.Name(name) if name not in _FUNCTIONS:
            return lambda values: values[name]
        case ast.UnaryOp(operator, operand):
            return step(_OPERATORS[type(operator)], operand)
        case ast.BinOp(left, operator, right):
            return step(_OPERATORS[type(operator)], left, right)
        case ast.BoolOp(operator, operands):
            join = _OPERATORS[type(operator)]
            return step(lambda *tests: reduce(join, tests), *operands)
        case ast.Compare(left, operators, others):
            links = [_OPERATORS[type(operator)] for operator in operators]
            return step(lambda *terms: _chain(links, terms), left, *others)
        case ast.IfExp(test, if_true, if_false):
            return step(_choose, test, if_true, if_false)
        case ast.Call(ast.Name(name), operands, []):
            count, function = _FUNCTIONS[name]
            if len(operands) != count:
                fix = _COMMA_FIX if len(operands) > count else "Put commas between them."
                raise InputError(f"{name} takes {count} value{'s' * (count > 1)}, and has {len(operands)}. {fix}")
            return step(function, *operands)
        case ast.Tuple([_, *_]):
            raise InputError(f"has a comma outside a function. {_COMMA_FIX}")
    raise InputError("has an operator, a function or brackets with no value. Add what is missing.")


def _chain(links: list[Callable[..., Any]], terms: tuple[Value, ...]) -> Value:
    """a < b < c, which means a < b and b < c."""
    tests: list[Value] = [link(*terms[i : i + 2]) for i, link in enumerate(links)]
    return reduce(_OPERATORS[ast.And], tests)
