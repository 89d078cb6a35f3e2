"""This module prints a lowered model as source code: the function itself, and the header comment above it."""

import math
import re
import textwrap
import unicodedata
from enum import IntEnum, auto

from ... import __version__
from ...core.errors import one_line
from ...models.model import Model
from ...models.syntax_tree import Comparison, Node, Operation
from .languages import Language
from .lowering import LoweredModel, is_boolean
from .specification import NEUTRAL_RESULTS, PARAMETERS, TEST_ARGUMENTS, limit_to_float32, reference_results


class _Precedence(IntEnum):
    """Ranks operators from the loosest binding to the tightest. Brackets are added wherever the languages disagree."""

    CONDITIONAL = auto()
    LOGIC = auto()
    COMPARISON = auto()
    SUM = auto()
    PRODUCT = auto()
    NEGATION = auto()
    POWER = auto()
    ATOM = auto()


_ARITHMETIC = {"+": _Precedence.SUM, "-": _Precedence.SUM, "*": _Precedence.PRODUCT, "/": _Precedence.PRODUCT}


def function_source(lowered: LoweredModel, language: Language) -> str:
    """Return the source code of the function `spotting`, which computes the lowered model in the given language."""
    printer = _ExpressionPrinter(language)
    lines = [
        (language.assignment_template if name in PARAMETERS else language.declaration_template).format(
            name, printer.as_number(value)
        )
        for name, value in lowered.assignments
    ]
    result, neutral_result = (
        language.result_template.format(", ".join(map(printer.as_number, each)))
        for each in (lowered.results, NEUTRAL_RESULTS.values())
    )
    if lowered.checks:  # The code tests for valid results and not for invalid ones, because NaN fails every comparison.
        all_valid = printer.as_boolean(Operation("and", tuple(lowered.checks)))
        lines.append(language.return_if_template.format(test=all_valid, result=result))
    lines.append(language.return_template.format(neutral_result if lowered.checks else result))
    parameters = [language.parameter_template.format(name) for name in PARAMETERS]
    body = textwrap.indent("\n".join(lines), language.indent)
    return language.function_template.format(", ".join(parameters[:4]), ", ".join(parameters[4:]), body=body)


class _ExpressionPrinter:
    """Prints syntax trees as expressions in one language.

    An expression is put in brackets unless its precedence is higher than `tighter_than`.
    """

    def __init__(self, language: Language) -> None:
        self._language = language

    def as_number(self, node: Node, tighter_than: int = 0) -> str:
        """Print a node where a number is needed. A boolean becomes 1 or 0."""
        return self._bracketed(Operation("if", (node, 1.0, 0.0)) if is_boolean(node) else node, tighter_than)

    def as_boolean(self, node: Node, tighter_than: int = 0) -> str:
        """Print a node where a boolean is needed. A number is compared with 0."""
        return self._bracketed(node if is_boolean(node) else Comparison(("!=",), (node, 0.0)), tighter_than)

    def _bracketed(self, node: Node, tighter_than: int) -> str:
        text, precedence = self._print_node(node)
        return text if precedence > tighter_than else f"({text})"

    def _print_node(self, node: Node) -> tuple[str, _Precedence]:
        """Return a node's text without outer brackets, and the precedence of its outermost operator."""
        language = self._language
        if isinstance(node, float):
            return self._literal(node), _Precedence.ATOM
        if isinstance(node, str):
            return node, _Precedence.ATOM
        if isinstance(node, Comparison):
            sign = language.spellings.get(node.signs[0], node.signs[0])
            sides = (self.as_number(each, _Precedence.COMPARISON) for each in node.operands)
            return f" {sign} ".join(sides), _Precedence.COMPARISON
        name = node.name
        operands = node.operands
        if precedence := _ARITHMETIC.get(name):  # The brackets in a + (b + c) are kept, because they affect rounding.
            return (
                f"{self.as_number(operands[0], precedence - 1)} {name} {self.as_number(operands[1], precedence)}",
                precedence,
            )
        match name:
            case "negate":
                return f"-{self.as_number(operands[0], _Precedence.POWER)}", _Precedence.NEGATION
            case "pow" if language.spellings.get(name) == "^":
                return " ^ ".join(self.as_number(each, _Precedence.POWER) for each in operands), _Precedence.POWER
            case "if":
                test = self.as_boolean(operands[0], _Precedence.LOGIC)
                yes, no = (self.as_number(each, _Precedence.CONDITIONAL) for each in operands[1:])
                return language.conditional_template.format(test=test, yes=yes, no=no), _Precedence.CONDITIONAL
            case "and" | "or":
                sign = language.logical_operators[name == "or"]
                tests = (self.as_boolean(each, _Precedence.LOGIC) for each in operands)
                return f" {sign} ".join(tests), _Precedence.LOGIC
            case "not":
                test = self.as_boolean(operands[0], _Precedence.POWER)
                return language.logical_operators[2] + test, _Precedence.LOGIC
        arguments = ", ".join(map(self.as_number, operands))
        call_template = language.spellings.get(name, language.call_template)
        return call_template.format(arguments, name=name, Name=name.title(), operands=arguments), _Precedence.ATOM

    def _literal(self, number: float) -> str:
        """Print a constant. It always has a point or an exponent, so that no division is an integer division."""
        if number == math.pi:
            return self._language.pi
        text = repr(limit_to_float32(number) if self._language.is_shader else number)
        return "1e6" if number == 1e6 else text.replace("e-0", "e-").replace("e+", "e")


_COMMENT_WIDTH = 112
# This matches the gaps inside /* */ ]] ]=] and the trigraph ??/. A space is put there, in case the user wraps the
# function in a block comment.
_INSIDE_COMMENT_DELIMITER = re.compile(r"(?<=[*?])(?=/)|(?<=/)(?=\*)|(?<=\])(?=[=\]])")

# An exported file must be usable without the manual, which an installed copy of Tally lacks.
_USAGE_NOTES = (
    "Call it for each aircraft and each camera in each frame. A mirror, or one eye of a headset, is a camera.",
    "range_m is from the eye to the aircraft's centre, and depth_m is its part along the camera's axis. span_m is the "
    "true wingspan. fov_deg is horizontal, with any zoom, and width_px and height_px are the size of the picture. "
    "pixel_arcmin is 3438 * pixel pitch / viewing distance, or 60 / pixels per degree in a headset. sky_cd_m2 is how "
    "bright the monitor shows the sky, or 100. visibility_m is where haze leaves 5% of contrast, or 514990.",
    "Scale the aircraft about its centre. Then, in linear light after haze, and where cover is the share of a pixel "
    "that it covers, draw background + contrast * cover * (aircraft - background).",
    "Tone mapping and temporal anti-aliasing weaken small aircraft. Measure yours with: tallysim judge shot.png",
)


def header_comment(model: Model, language: Language, warning: str | None) -> str:
    """Return the comment above an exported function: the model's name, what the engine must do, and test values."""
    original = model.original or model
    paragraphs = [
        f'"{original.name}": {original.summary}',
        f"Exported by Tally {__version__}.",
        "Gives scale (times life size), contrast (times natural contrast), dot_px (a dot's side) and dot_opacity.",
        "If a formula ends as NaN or over 1e6, which Tally refuses, it gives true size: 1, 1, 0, 0.",
        *_USAGE_NOTES,
        *_engine_notes(model),
        *([warning] if warning else []),
    ]
    lines = [
        line
        for each in paragraphs
        for line in textwrap.wrap(_sanitise_comment(each, language.is_shader), _COMMENT_WIDTH)
    ]
    lines += ["", "Test values, each good to 0.001 or 0.1%, whichever is more:"]
    for arguments in TEST_ARGUMENTS:
        if not any(map(math.isnan, results := reference_results(model, arguments))):
            # GLSL ES does not convert integer arguments to floats.
            argument_list = ", ".join(str(float(each) if language.is_shader else each) for each in arguments)
            lines.append(f"  spotting({argument_list}) -> {', '.join(f'{each:.6g}' for each in results)}")
    return "".join(f"{language.comment_prefix} {line}".rstrip() + "\n" for line in lines)


def _engine_notes(model: Model) -> list[str]:
    """Return a note for each feature of the model that the user's engine must implement itself."""
    notes = []
    if model.dot:
        soft = "soft: a blur twice dot_px wide, at the true position, with the ink of a square of side dot_px"
        notes.append(
            f"the dot is {soft if model.dot.soft else 'a black square on whole pixels'}. Haze it as you haze its "
            "aircraft. Together they should be as dark as dot_px * dot_px * dot_opacity black pixels, so draw only "
            "as much of the dot as the aircraft lacks."
        )
    if math.isfinite(model.coarse_beyond_m):
        notes.append(f"draw a coarse shape where range_m is over {model.coarse_beyond_m:g}.")
    if model.aliased:
        notes.append("draw with one sample at the centre of each pixel, and no anti-aliasing.")
    return [f"Left to your engine: {note}" for note in notes]


def _sanitise_comment(text: str, ascii_only: bool) -> str:
    """Return text that is safe in a line comment: it cannot close a block comment or continue on to the next line."""
    if ascii_only:
        letters = unicodedata.normalize("NFKD", text.replace("×", "x"))
        text = "".join(each for each in letters if not unicodedata.combining(each)).encode("ascii", "replace").decode()
    return _INSIDE_COMMENT_DELIMITER.sub(" ", one_line(text).replace("\\", "/"))
