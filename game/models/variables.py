"""This module lists the variables of the formula language."""

from functools import cache

from .expression import parse
from .tree import Node, Operation, substitute

PER_AIRCRAFT = ("range_m", "depth_m", "span_m")  # These are arrays in a model's `ModelInputs`.
PER_SCREEN = {  # These are scalars, each with its attribute path in `ModelInputs`.
    "fov_deg": "screen.fov_deg",
    "width_px": "screen.width_px",
    "height_px": "screen.height_px",
    "pixel_arcmin": "screen.pixel_arcmin",
    "sky_cd_m2": "screen.monitor.sky_cd_m2",
    "visibility_m": "visibility_m",
}
_DERIVED = {
    "range_ft": "range_m / 0.3048",
    "range_nm": "range_m / 1852",
    "focal_px": "width_px / 2 / tan(radians(fov_deg) / 2)",
}
VARIABLES = (*PER_AIRCRAFT, *PER_SCREEN, *_DERIVED, "serfoss")
# File format 1 let `where` define these names, so it still may. Add any new variable here, so that old files open.
REDEFINABLE_VARIABLES = ("pixel_arcmin", "sky_cd_m2", "visibility_m", "focal_px")


@cache
def derived_variable_tree(name: str, guarded: bool) -> Node:
    """Return the syntax tree of a derived variable, in terms of inputs that a `where` table cannot redefine.

    If `guarded` is true, the variable `serfoss` is never less than 1.
    """
    if name in _DERIVED:
        return parse(_DERIVED[name], VARIABLES)
    from .built_in import SERFOSS  # A top-level import would be circular, because loading that model needs this module.

    curve = substitute(SERFOSS.scale.tree, dict(SERFOSS.scale.legend))
    return Operation("max", (curve, 1.0)) if guarded else curve
