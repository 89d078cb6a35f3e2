"""This module defines the columns of the ranking report.

To add a column, add an entry to `COST_COLUMNS`. It then appears in the text, HTML, CSV and JSON, and in the key.
"""

from collections.abc import Callable
from dataclasses import dataclass

from ...core.units import KNOT_MPS, altitude_text, speed_text
from ...documents.text import difference_text
from ...visibility.ranking import CLOSURE_M, ModelResult, ViewingConditions, at_half_resolution, zoomed

# A gain over +300% comes from a margin that stays near 1 for miles, so its digits mean little and are not shown.
_MAX_GAIN = 3.0


@dataclass(frozen=True)
class RangeColumn:
    """Defines the column for one of the three ranges. It shows the range, its share of the real one, and its spread."""

    heading: str
    explain: Callable[[ViewingConditions], str]  # This returns the column's entry in the key under the table.
    share: Callable[[ModelResult], float | None]


@dataclass(frozen=True)
class CostColumn:
    """Defines a column that gives one figure for each model, such as a side effect of using the model."""

    heading: str
    explain: Callable[[ViewingConditions], str]  # This returns the column's entry in the key under the table.
    text: Callable[[ModelResult], str]
    fields: Callable[[ModelResult], dict[str, float]]  # This returns the unrounded values for CSV and JSON, by key.


def fields_by_task(suffix: str, values: tuple[float, float]) -> dict[str, float]:
    """Return a value for detection and a value for aspect, under the keys "detect_SUFFIX" and "aspect_SUFFIX"."""
    return {f"detect_{suffix}": values[0], f"aspect_{suffix}": values[1]}


def _gain_text(gains: tuple[float, float]) -> str:
    return difference_text(max(gains), "+", _MAX_GAIN)


def _explain_search(case: ViewingConditions) -> str:
    closing_speed = speed_text(360 * KNOT_MPS)
    return f"Where half of searches have found it, closing at {closing_speed}, if told roughly where to look."


def _explain_half_resolution(case: ViewingConditions) -> str:
    width_px, height_px = at_half_resolution(case.screen).size_px
    return f"The larger gain, in detection or aspect range, from dropping to {width_px}×{height_px}."


def _explain_zoom(case: ViewingConditions) -> str:
    zoom = zoomed(case.screen).fov_text + (" on the aircraft" if case.off_axis_deg else "")
    return f"The larger gain, in detection or aspect range, from zooming to {zoom}."


def _explain_closure(case: ViewingConditions) -> str:
    far, near = map(altitude_text, CLOSURE_M.tolist())
    return f"How much it grows as it closes from {far} to {near}. A real one grows 3×."


# These are in the order of the fields of `Ranges`.
RANGE_COLUMNS = (
    RangeColumn(
        "Detect",
        explain=lambda case: "Where it becomes visible if you know just where to look, less any gaps.",
        share=lambda result: result.shares[0],
    ),
    RangeColumn(
        "Aspect",
        explain=lambda case: "Where you can tell which way it points.",
        share=lambda result: result.shares[1],
    ),
    RangeColumn("Search", explain=_explain_search, share=lambda result: result.search_share),
)

COST_COLUMNS = (
    CostColumn(
        "Half resolution",
        explain=_explain_half_resolution,
        text=lambda result: _gain_text(result.side_effects.coarser_gain),
        fields=lambda result: fields_by_task("gain_half_resolution", result.side_effects.coarser_gain),
    ),
    CostColumn(
        "Zoom",
        explain=_explain_zoom,
        text=lambda result: _gain_text(result.side_effects.zoom_gain),
        fields=lambda result: fields_by_task("gain_zoom", result.side_effects.zoom_gain),
    ),
    CostColumn(
        "Wingman",
        explain=lambda case: f"How oversized an aircraft is at {altitude_text(float(CLOSURE_M[1]))}.",
        text=lambda result: f"{result.side_effects.wingman_scale:.2f}×",
        fields=lambda result: {"wingman_scale": result.side_effects.wingman_scale},
    ),
    CostColumn(
        "Closure",
        explain=_explain_closure,
        text=lambda result: f"{result.side_effects.closure:.1f}×",
        fields=lambda result: {"closure": result.side_effects.closure},
    ),
)
