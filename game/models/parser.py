"""This module parses a formula into a syntax tree. The text is checked against a whitelist, and is never executed."""

import ast
import keyword
import math
from collections.abc import Collection

from ..core.errors import InputError, quoted, suggest_names
from .syntax_tree import FUNCTIONS, Comparison, Node, Operation
from .tokens import KEYWORDS, NAME, to_python_source

MAX_FORMULA_LENGTH = 1000  # This is in characters.
MAX_FORMULA_DEPTH = 100  # This limits how deeply operations are nested.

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
_COMPARISON_SIGNS: dict[type, str] = {
    ast.Lt: "<",
    ast.LtE: "<=",
    ast.Gt: ">",
    ast.GtE: ">=",
    ast.Eq: "==",
    ast.NotEq: "!=",
}
_COMMA_HINT = "Write decimals with a point, as in 1.5, and thousands with no comma."


def check_definition_name(name: str, variables: Collection[str]) -> None:
    """Raise InputError if a model's `where` table may not define this name, because it is malformed or reserved."""
    if not NAME.fullmatch(name):
        raise InputError(f"{quoted(name)} cannot be a name. Use a letter, then any letters, digits and underscores.")
    if keyword.iskeyword(name) or name.lower() in (*variables, *FUNCTIONS, *KEYWORDS, "pi"):
        raise InputError(f"{quoted(name)} already has a meaning. Choose another name.")


def parse(text: str, variables: Collection[str], defined_names: Collection[str] = ()) -> Node:
    """Parse a formula's text into a syntax tree, or raise InputError.

    `variables` may be typed in any letter case. `defined_names` come from the model's `where` table, and are
    case-sensitive because R and r differ in mathematics.
    """
    if len(text) > MAX_FORMULA_LENGTH:
        raise InputError(f"is over the limit of {MAX_FORMULA_LENGTH:,} characters. Move parts of it into `where`.")

    def resolve_name(typed: str) -> str:
        name = typed if typed in defined_names else typed.lower()
        if not (typed in defined_names or name in variables or name in FUNCTIONS or name == "pi"):
            raise InputError(f"{quoted(typed)} has no meaning. {_unknown_name_hint(typed, variables, defined_names)}")
        return name

    source = to_python_source(text, FUNCTIONS, resolve_name)
    try:
        tree = ast.parse(source, mode="eval").body
    except (RecursionError, MemoryError):
        raise _too_deep_error() from None
    except SyntaxError as error:
        if "too many nested" in error.msg:
            raise _too_deep_error() from None
        raise InputError(
            f"{quoted(text)} is not a whole formula. Check that each operator has its values, "
            'and that a choice reads "a if test else b".'
        ) from None
    return _convert(tree, MAX_FORMULA_DEPTH)


def _too_deep_error() -> InputError:
    return InputError(f"is nested over {MAX_FORMULA_DEPTH} deep. Move parts of it into `where`.")


def _unknown_name_hint(typed: str, variables: Collection[str], defined_names: Collection[str]) -> str:
    """Return advice for an error message about an unknown name."""
    if other_case := next((name for name in defined_names if name.lower() == typed.lower()), None):
        return f'Did you mean "{other_case}"? Letter case counts in the names that `where` gives.'
    if len(typed) > 2:
        return suggest_names(typed, [*variables, *defined_names, *FUNCTIONS, "pi"])
    opening = "For times, write *. Otherwise say" if typed.lower() == "x" else "Say"
    return (
        f'{opening} what it stands for, like where = {{ {typed} = "range_ft / 1000" }}, from: {", ".join(variables)}.'
    )


def _convert(node: ast.expr, depth_left: int) -> Node:
    """Convert a Python AST node to our syntax tree. This is the whitelist: a node with no case here is rejected."""
    if depth_left < 0:
        raise _too_deep_error()

    def convert_operands(*operands: ast.expr) -> tuple[Node, ...]:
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
            return convert_operands(operand)[0]
        case ast.UnaryOp(operator, operand):
            return Operation(_OPERATORS[type(operator)], convert_operands(operand))
        case ast.BinOp(left, operator, right):
            return Operation(_OPERATORS[type(operator)], convert_operands(left, right))
        case ast.BoolOp(operator, operands):
            return Operation(_OPERATORS[type(operator)], convert_operands(*operands))
        case ast.Compare(left, signs, others):
            return Comparison(tuple(_COMPARISON_SIGNS[type(sign)] for sign in signs), convert_operands(left, *others))
        case ast.IfExp(test, if_true, if_false):
            return Operation("if", convert_operands(test, if_true, if_false))
        case ast.Call(ast.Name(name), operands, []):
            count, _ = FUNCTIONS[name]
            if len(operands) != count:
                hint = _COMMA_HINT if len(operands) > count else "Put commas between them."
                noun = "values" if count > 1 else "value"
                raise InputError(f"{name} takes {count} {noun}, and has {len(operands)}. {hint}")
            return Operation(name, convert_operands(*operands))
        case ast.Tuple([_, *_]):
            raise InputError(f"has a comma outside a function. {_COMMA_HINT}")
    raise InputError("has an operator, a function or brackets with no value. Add what is missing.")
