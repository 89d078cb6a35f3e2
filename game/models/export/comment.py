"""This module writes the header comment of an exported function."""

import math
import re
import textwrap
import unicodedata

from ... import __version__
from ...core.errors import one_line
from ..model import Model
from .examples import EXAMPLES, tallys_results
from .languages import Language

_COMMENT_WIDTH = 112
# This matches the gaps inside /* */ ]] ]=] and the trigraph ??/. A space is put there, in case the user wraps the
# function in a block comment.
_INSIDE_COMMENT_DELIMITER = re.compile(r"(?<=[*?])(?=/)|(?<=/)(?=\*)|(?<=\])(?=[=\]])")


def header_comment(model: Model, language: Language, warning: str | None) -> str:
    """Return the comment above an exported function: the model's name, what the engine must do, and test values."""
    original = model.untagged or model
    paragraphs = [
        f'"{original.name}": {original.summary}',
        f"Exported by Tally {__version__}. Its docs/export.md says how to find each input and apply each result.",
        "Gives scale (times life size), contrast (times natural contrast), dot_px (a dot's side) and dot_opacity.",
        "If a formula ends as NaN or over 1e6, which Tally refuses, it gives true size: 1, 1, 0, 0.",
        *_engine_notes(model),
        *([warning] if warning else []),
    ]
    lines = [
        line for each in paragraphs for line in textwrap.wrap(_sanitise_comment(each, language.shader), _COMMENT_WIDTH)
    ]
    lines += ["", "Test values, each good to 0.001 or 0.1%, whichever is more:"]
    for arguments in EXAMPLES:
        if not any(map(math.isnan, results := tallys_results(model, arguments))):
            # GLSL ES does not convert integer arguments to floats.
            argument_list = ", ".join(str(float(each) if language.shader else each) for each in arguments)
            lines.append(f"  spotting({argument_list}) -> {', '.join(f'{each:.6g}' for each in results)}")
    return "".join(f"{language.comment} {line}".rstrip() + "\n" for line in lines)


def _engine_notes(model: Model) -> list[str]:
    """Return a note for each feature of the model that the user's engine must implement itself."""
    notes = []
    if model.dot:
        soft = "soft: a blur twice dot_px wide, at the true position, with the ink of a square of side dot_px"
        notes.append(f"the dot is {soft if model.dot.soft else 'a black square on whole pixels'}.")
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
