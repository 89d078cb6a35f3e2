"""This module describes each language that a model can be exported to: its reserved words, syntax and limits."""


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
