"""This module describes each language that a model can be exported to: its reserved words, syntax and limits."""

import math
from dataclasses import dataclass, field, replace


def _any_of(words: str) -> str:
    """Join whitespace-separated regular expressions into one that matches any of them."""
    return "|".join(words.split())


# These patterns match each language's reserved names. Matching too many is harmless, because a matching variable only
# gains an underscore. The last pattern in this first list matches the way that engines name their macros.
_SHADER_RESERVED = r"""
    asm auto bool break case cast centroid char class const continue default discard do double enum extern false float
    for goto half in inline inout int interface long namespace noperspective out packed precise return sample shared
    short sizeof static struct switch template this true typedef uint uniform union unsigned using void volatile while
    public defined main [A-Z][A-Z0-9]+_[A-Z0-9_]*[A-Z0-9]
"""
GLSL_RESERVED = _any_of(
    _SHADER_RESERVED
    + r"""
    active atomic_uint attribute buffer coherent common demote external filter fixed flat highp input invariant layout
    lowp mediump noinline output partition patch precision readonly resource restrict row_major smooth subroutine
    superp varying writeonly VULKAN (?:[bdfhiu]|[fiu]\d+)?(?:vec\d|mat\d(?:x\d)?) (?:u?int|float)\d+_t
    (?:[iu]|f16)?(?:sampler|image|texture|subpassInput)(?:[0-9A-Z]\w*[^_])? \w*coherent nonprivate pervertex(?:EXT|NV)
    """
)
HLSL_RESERVED = _any_of(
    _SHADER_RESERVED
    + r"""
    asm_fragment catch cbuffer column_major compile compile_fragment const_cast delete dynamic_cast explicit export
    friend fxgroup globallycoherent groupshared line lineadj linear matrix mutable new nointerpolation operator
    packoffset pixelfragment point private protected register reinterpret_cast row_major signed snorm stateblock
    stateblock_state static_cast string tbuffer throw triangle triangleadj try typename unorm vector vertexfragment
    virtual layout indices vertices primitives payload select NULL sampler_state
    (?i:asm|decl|dword|float|matrix|pass|string|technique\d*|vector) (?i:(?:rw)?texture|sampler|subpass)(?:\w*[^_])?
    (?:bool|u?int|dword|half|float|double|fixed|real|min\d+(?:float|u?int))(?:\d+_t)?(?:\d(?:x\d)?)?
    \w*(?:Buffer|State|Shader|shader|Stream|Patch|View)
    """
)
CSHARP_RESERVED = _any_of(
    """
    abstract as async await base bool break byte case catch char checked class const continue decimal default delegate
    do double enum event explicit extern false finally fixed float for foreach from goto implicit in int interface
    internal is lock long namespace new null object operator out override params private protected public readonly ref
    return sbyte sealed short sizeof stackalloc static string struct switch this throw true try typeof uint ulong
    unchecked unsafe ushort using virtual void volatile while Math
    """
)
# This covers Godot 3 and 4. Their global functions are reserved too.
# Their types and constants start with a capital letter.
GDSCRIPT_RESERVED = _any_of(
    r"""
    abstract as assert await bool break breakpoint case class class_name const continue do elif enum export extends
    false float for func in int is master mastersync match namespace null onready pass preload puppet puppetsync remote
    remotesync return self setget signal slave static super switch sync tool trait true var void when while yield
    a?(?:sin|cos|tan)h? atan2 (?:abs|ceil|clamp|floor|lerp|max|min|round|sign|snapped|wrap)[fi]? bytes2var
    cartesian2polar char convert db2linear decimals dectime deep_equal deg2rad dict2inst ease fmod fposmod funcref
    get_stack hash inst2dict instance_from_id inverse_lerp is_(?:equal_approx|finite|inf|instance_valid|nan|same)
    is_zero_approx len lerp_angle linear2db load move_toward nearest_po2 ord parse_json pingpong polar2cartesian posmod
    print(?:_debug|_stack|err|raw|s|t)? push_(?:error|warning) rad2deg rand(?:_range|_seed|f|i|omize) range range_lerp
    remap seed smoothstep step_decimals stepify str str2var to_json type_exists typeof validate_json var2bytes var2str
    weakref [A-Z][A-Za-z](?:\w*[^_])?
    """
)
LUA_RESERVED = _any_of(
    "break do elseif end false for function goto in local math nil repeat return then true until while"
)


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
    comment_prefix: str = "//"
    indent: str = "    "  # This goes before each line of the function's body.
    assignment_template: str = "{} = {};"
    return_template: str = "return {};"
    return_if_template: str = "if ({test})\n    return {result};"
    conditional_template: str = "{test} ? {yes} : {no}"
    logical_operators: tuple[str, str, str] = ("&&", "||", "!")  # These are and, or and not.
    pi: str = repr(math.pi)
    # A shader language has 32-bit floats, accepts only ASCII, and leaves pow undefined unless the base is positive.
    is_shader: bool = False
    has_clamp: bool = True
    division_by_zero_fails: bool = False
    max_variables: float = math.inf


_ROUND = {"round": "floor(a + 0.5)"}  # The languages' own functions round a half to even, or away from zero.
_LOG2 = {"log2": "log(a) / log(2)"}
_LOG10 = {"log10": "log(a) / log(10)"}
_ANGLES = {"radians": "a * (pi / 180)", "degrees": "a * (180 / pi)"}

_GLSL = Language(
    extension=".glsl",
    reserved=GLSL_RESERVED,
    function_template="vec4 spotting({0},\n              {1})\n{{\n{body}\n}}\n",
    parameter_template="float {}",
    declaration_template="float {} = {};",
    result_template="vec4({})",
    rewrites=_ROUND | _LOG10,
    is_shader=True,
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
        comment_prefix="#",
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
        comment_prefix="--",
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
