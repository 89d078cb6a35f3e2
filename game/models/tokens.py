"""This module tokenises a formula as people write it on forums, and rewrites it in Python's syntax.

It accepts notation such as 2x, x² and ×, and rejects anything ambiguous.
"""

import re
from collections.abc import Callable, Container

from ..core.errors import InputError, quoted

KEYWORDS = ("if", "else", "and", "or", "not")
NAME = re.compile(r"[A-Za-zΑ-Ωα-ορ-ω][A-Za-zΑ-Ωα-ορ-ω0-9_]*")  # A name may use Latin and Greek letters, except π.

_LOOK_ALIKES = {"*": "×·⋅∙∗", "/": "÷∕", "-": "−–", "<=": "≤", ">=": "≥", "!=": "≠", " pi ": "π", "": "\u200b"}
_REPLACE_LOOK_ALIKES = str.maketrans({char: plain for plain, chars in _LOOK_ALIKES.items() for char in chars})
_REPLACE_SUPERSCRIPTS = str.maketrans("⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "-0123456789")
_CLOSING_BRACKETS = {"(": ")", "[": "]", "{": "}"}
# This hint is for users who try C's conditional and logical operators.
_CONDITIONAL_HINT = 'Write a choice like "2 if a > 1 and not (b < 3 or c < 3) else 1".'
_TOKEN = re.compile(
    r"(?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?)"
    rf"|(?P<name>{NAME.pattern})"
    r"|(?P<raised>⁻?[⁰¹²³⁴⁵⁶⁷⁸⁹]+)"
    r"|(?P<open>[(\[{])|(?P<close>[)\]}])"
    r"|(?P<power>\^|\*\*)"
    r"|(?P<operator>[<>=!]=|[-+*/<>,])"
    r"|(?P<stray>\S)"
)
# Older British print writes 1.5 as 1·5, which could also be a product.
_RAISED_POINT = re.compile(r"(?<![\w.^])[0-9]+·(?!10[\^⁻⁰¹²³⁴⁵⁶⁷⁸⁹])[0-9]+")
_VALUE_END_KINDS = ("number", "name", "raised", "close")


def to_python_source(text: str, functions: Container[str], resolve_name: Callable[[str], str]) -> str:
    """Return a formula as a Python expression, or raise InputError if it is malformed or ambiguous.

    `resolve_name` returns the canonical spelling of a variable or a function, or raises InputError.
    """
    if raised_point := _RAISED_POINT.search(text):
        raise InputError(f"{quoted(raised_point[0])} could be a decimal or a product. Write a point, or a *.")
    text = text.translate(_REPLACE_LOOK_ALIKES)
    output: list[str] = []
    expected_brackets: list[str] = []
    operators = [""]  # This stack holds the latest binary operator at each depth of brackets.
    last_kind = ""
    for token in _TOKEN.finditer(text):
        kind = str(token.lastgroup)
        lexeme = token[0]
        context = quoted(text[token.start() :])
        if kind == "name":
            lexeme = lexeme.lower() if lexeme.lower() in KEYWORDS else resolve_name(lexeme)
            kind = "operator" if lexeme in KEYWORDS else "function" if lexeme in functions else kind
        if kind == "stray":
            hint = _CONDITIONAL_HINT if lexeme in "?:&|!" else "Use numbers, names, brackets and + - * / ^."
            raise InputError(f"{quoted(lexeme)} has no meaning, at {context}. {hint}")
        if last_kind == "function" and kind != "open":
            raise InputError(f"{output[-1]} needs brackets, at {context}. Write it like {output[-1]}(range_nm).")
        if last_kind == "raised" and kind in ("power", "raised"):
            raise InputError(f"a power of a power could be read in two ways, at {context}. Add brackets.")

        if last_kind in _VALUE_END_KINDS and kind == "number":
            raise InputError(f"an operator is missing before {context}. Add one, or write the number in one piece.")
        if last_kind in _VALUE_END_KINDS and kind in ("name", "function", "open"):
            if operators[-1] in ("/", "^", "**"):  # For example, 1/2D could mean (1/2)·D or 1/(2·D).
                raise InputError(f"{context} could be inside the {operators[-1]} or after it. Add brackets, or a *.")
            output.append("*")
        elif (last_kind in _VALUE_END_KINDS and kind in ("operator", "power")) or lexeme in KEYWORDS:
            operators[-1] = lexeme

        if kind == "open":
            expected_brackets.append(_CLOSING_BRACKETS[lexeme])
            operators.append("")
        elif kind == "close":
            if not expected_brackets or expected_brackets.pop() != lexeme:
                raise InputError(f"the bracket at {context} has no partner. Check that each pair matches.")
            operators.pop()
        output.append(_python_token(kind, lexeme))
        last_kind = kind
    if expected_brackets:
        raise InputError(f'a bracket is never closed. Add the missing "{expected_brackets[-1]}".')
    return " ".join(output)


def _python_token(kind: str, lexeme: str) -> str:
    if kind == "raised":
        return f"** {_python_token('number', lexeme.translate(_REPLACE_SUPERSCRIPTS))}"
    # Every number becomes a float literal. Unlike an integer, a float may start with 0 and cannot grow without limit.
    if kind == "number":
        return lexeme if "." in lexeme or "e" in lexeme.lower() else f"{lexeme}."
    return {"open": "(", "close": ")", "power": "**"}.get(kind, lexeme)
