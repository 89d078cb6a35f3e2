"""This module describes the syntax of each language that a model can be exported to."""

import math
from dataclasses import dataclass, field, replace

from .reserved import CSHARP_RESERVED, GDSCRIPT_RESERVED, GLSL_RESERVED, HLSL_RESERVED, LUA_RESERVED


@dataclass(frozen=True)
class Language:
    """Describes the syntax and the limits of a language that a model can be exported to.

    The defaults suit the C family. Each field that ends in `_template` is a pattern for `str.format`.
    """

    extension: str
    reserved: str  # This regular expression matches the names that a variable cannot have.
    function_template: str  # It takes {body}, and the parameter list in two halves, {0} and {1}.
    parameter_template: str
    declaration_template: str
    result_template: str
    rewrites: dict[str, str]  # These give each operation that the language lacks as a formula of operands a, b and c.
    spellings: dict[str, str] = field(default_factory=dict)  # These are functions and signs that differ from Tally's.
    call_template: str = "{name}({operands})"
    comment: str = "//"
    indent: str = "    "  # This goes before each line of the function's body.
    assignment_template: str = "{} = {};"
    return_template: str = "return {};"
    return_if_template: str = "if ({test})\n    return {result};"
    conditional_template: str = "{test} ? {yes} : {no}"
    logical_operators: tuple[str, str, str] = ("&&", "||", "!")  # These are and, or and not.
    pi: str = repr(math.pi)
    # A shader language has 32-bit floats, accepts only ASCII, and leaves pow undefined unless the base is positive.
    shader: bool = False
    has_clamp: bool = True
    division_by_zero_fails: bool = False
    max_variables: float = math.inf


_ROUND = {"round": "floor(a + 0.5)"}  # The languages' own functions round a half to even, or away from zero.
_LOG2, _LOG10 = {"log2": "log(a) / log(2)"}, {"log10": "log(a) / log(10)"}
_ANGLES = {"radians": "a * (pi / 180)", "degrees": "a * (180 / pi)"}

_GLSL = Language(
    extension=".glsl",
    reserved=GLSL_RESERVED,
    function_template="vec4 spotting({0},\n              {1})\n{{\n{body}\n}}\n",
    parameter_template="float {}",
    declaration_template="float {} = {};",
    result_template="vec4({})",
    rewrites=_ROUND | _LOG10,
    shader=True,
)
LANGUAGES = {
    "glsl": _GLSL,
    "hlsl": replace(
        _GLSL,
        extension=".hlsl",
        reserved=HLSL_RESERVED,
        function_template="float4 spotting({0},\n                {1})\n{{\n{body}\n}}\n",
        result_template="float4({})",
        rewrites=_ROUND,
    ),
    "csharp": Language(
        extension=".cs",
        reserved=CSHARP_RESERVED,
        function_template="using System;\n\npublic static class Spotting\n{{\n"
        "    public static (double scale, double contrast, double dot_px, double dot_opacity) spotting(\n"
        "        {0},\n        {1})\n    {{\n{body}\n    }}\n}}\n",
        parameter_template="double {}",
        declaration_template="double {} = {};",
        result_template="({})",
        rewrites=_ROUND | _LOG2 | _ANGLES,
        spellings={"ceil": "Math.Ceiling({})"},
        call_template="Math.{Name}({operands})",
        indent=" " * 8,
        pi="Math.PI",
        has_clamp=False,
    ),
    "gdscript": Language(
        extension=".gd",
        reserved=GDSCRIPT_RESERVED,
        function_template="static func spotting({0},\n\t\t{1}) -> Array:\n{body}\n",
        parameter_template="{}: float",
        declaration_template="var {} = {}",
        result_template="[{}]",
        rewrites=_ROUND | _LOG2 | _LOG10 | _ANGLES,  # Godot 3 and 4 have different names for the angle conversions.
        comment="#",
        indent="\t",
        assignment_template="{} = {}",
        return_template="return {}",
        return_if_template="if {test}:\n\treturn {result}",
        conditional_template="{yes} if {test} else {no}",
        logical_operators=("and", "or", "not "),
        pi="PI",
        division_by_zero_fails=True,  # Godot 3 stops with an error, even for floats.
    ),
    "lua": Language(
        extension=".lua",
        reserved=LUA_RESERVED,
        function_template="function spotting({0}, {1})\n{body}\nend\n",
        parameter_template="{}",
        declaration_template="local {} = {}",
        result_template="{}",
        rewrites=_ROUND | _LOG2,
        spellings={
            "!=": "~=",
            "pow": "^",
            "radians": "math.rad({})",
            "degrees": "math.deg({})",
            "log10": "(math.log10 or math.log)({}, 10)",  # Lua 5.1 needs the first form, and 5.4 needs the second.
        },
        call_template="math.{name}({operands})",
        comment="--",
        assignment_template="{} = {}",
        return_template="return {}",
        return_if_template="if {test} then\n    return {result}\nend",
        conditional_template="{test} and {yes} or {no}",  # This is safe, because Lua treats every number as true.
        logical_operators=("and", "or", "not "),
        pi="math.pi",
        has_clamp=False,
        max_variables=200,
    ),
}
