"""Parses a formula into a tree. It is checked against a whitelist, and never executed."""

import ast
import keyword
import math
from collections.abc import Collection

from ..core.errors import InputError, quoted, suggest
from .tokens import KEYWORDS, NAME, in_python
from .tree import FUNCTIONS, Comparison, Node, Operation

LONGEST_FORMULA = 1000  # characters
DEEPEST_FORMULA = 100  # operations on the results of operations

_OPERATORS: dict[type, str] = {
    ast.Add: "+",
    ast.Sub: "-",
    ast.Mult: "*",
    ast.Div: "/",
    ast.Pow: "pow",
    ast.USub: "negate",
    ast.Not: "not",
    ast.And: "and",
    ast.Or: "or",
}
_SIGNS: dict[type, str] = {ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">=", ast.Eq: "==", ast.NotEq: "!="}
_COMMA_FIX = "Write decimals with a point, as in 1.5, and thousands with no comma."


def check_own_name(name: str, variables: Collection[str]) -> None:
    """Refuses a name that a legend cannot give a meaning to."""
    if not NAME.fullmatch(name):
        raise InputError(f"{quoted(name)} cannot be a name. Use a letter, then any letters, digits and underscores.")
    if keyword.iskeyword(name) or name.lower() in (*variables, *FUNCTIONS, *KEYWORDS, "pi"):
        raise InputError(f"{quoted(name)} already has a meaning. Choose another name.")


def parse(text: str, variables: Collection[str], legend: Collection[str] = ()) -> Node:
    """`variables` may be typed in any letter case. In the `legend` case counts, as R and r differ in maths."""
    if len(text) > LONGEST_FORMULA:
        raise InputError(f"is over the limit of {LONGEST_FORMULA:,} characters. Move parts of it into `where`.")

    def spell(typed: str) -> str:
        name = typed if typed in legend else typed.lower()
        if not (typed in legend or name in variables or name in FUNCTIONS or name == "pi"):
            raise InputError(f"{quoted(typed)} has no meaning. {_fix_for(typed, variables, legend)}")
        return name

    source = in_python(text, FUNCTIONS, spell)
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
    return _convert(tree, DEEPEST_FORMULA)


def _too_deep() -> InputError:
    return InputError(f"is nested over {DEEPEST_FORMULA} deep. Move parts of it into `where`.")


def _fix_for(typed: str, variables: Collection[str], legend: Collection[str]) -> str:
    if twin := next((name for name in legend if name.lower() == typed.lower()), None):
        return f'Did you mean "{twin}"? Letter case counts in the names that `where` gives.'
    if len(typed) > 2:
        return suggest(typed, [*variables, *legend, *FUNCTIONS, "pi"])
    times = "For times, write *. Otherwise say" if typed.lower() == "x" else "Say"
    return f'{times} what it stands for, like where = {{ {typed} = "range_ft / 1000" }}, from: {", ".join(variables)}.'


def _convert(node: ast.expr, depth_left: int) -> Node:
    """The whitelist: a node that has no case here is refused."""
    if depth_left < 0:
        raise _too_deep()

    def converted(*operands: ast.expr) -> tuple[Node, ...]:
        return tuple([_convert(operand, depth_left - 1) for operand in operands])

    match node:
        case ast.Constant(float(number)):
            if not math.isfinite(number):
                raise InputError("has a number that is too large. Keep each under 1e308.")
            return number
        case ast.Name("pi"):
            return math.pi
        case ast.Name(name) if name not in FUNCTIONS:
            return name
        case ast.UnaryOp(ast.UAdd(), operand):
            return converted(operand)[0]
        case ast.UnaryOp(operator, operand):
            return Operation(_OPERATORS[type(operator)], converted(operand))
        case ast.BinOp(left, operator, right):
            return Operation(_OPERATORS[type(operator)], converted(left, right))
        case ast.BoolOp(operator, operands):
            return Operation(_OPERATORS[type(operator)], converted(*operands))
        case ast.Compare(left, signs, others):
            return Comparison(tuple(_SIGNS[type(sign)] for sign in signs), converted(left, *others))
        case ast.IfExp(test, if_true, if_false):
            return Operation("if", converted(test, if_true, if_false))
        case ast.Call(ast.Name(name), operands, []):
            count, _ = FUNCTIONS[name]
            if len(operands) != count:
                fix = _COMMA_FIX if len(operands) > count else "Put commas between them."
                raise InputError(f"{name} takes {count} value{'s' * (count > 1)}, and has {len(operands)}. {fix}")
            return Operation(name, converted(*operands))
        case ast.Tuple([_, *_]):
            raise InputError(f"has a comma outside a function. {_COMMA_FIX}")
    raise InputError("has an operator, a function or brackets with no value. Add what is missing.")
