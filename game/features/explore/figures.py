"""This module collects the figures for each pane and aircraft of a frame, as `shot --json` and the API give them."""

from collections.abc import Sequence
from typing import TypedDict

from ...render.projection import Projection
from ...ui.hud.viewports import Viewport


class AircraftFigures(TypedDict):
    """Describes one aircraft in one pane. `x_px` and `y_px` are None unless it is in front of the camera."""

    id: str
    name: str
    position_m: list[float]
    range_m: float
    x_px: float | None
    y_px: float | None
    span_px: float
    scale: float
    haze_row: float


class PaneFigures(TypedDict):
    """Describes one pane: its model, its place in the frame, its virtual screen and its aircraft."""

    model: str
    rect: list[int]
    crop: list[int]
    size_px: list[int]
    fov_deg: float
    aircraft: list[AircraftFigures]


def pane_figures(viewport: Viewport, ids: Sequence[str]) -> PaneFigures:
    """Return the figures for one pane. If `ids` is not empty, it replaces the fleet's own ids."""
    return {
        "model": viewport.projection.model.id,
        "rect": list(viewport.rect),
        "crop": list(viewport.crop),
        "size_px": list(viewport.projection.screen.size_px),
        "fov_deg": viewport.projection.screen.fov_deg,
        "aircraft": aircraft_figures(viewport.projection, ids),
    }


def aircraft_figures(projection: Projection, ids: Sequence[str] = ()) -> list[AircraftFigures]:
    """Return the figures for each aircraft that is present. If `ids` is not empty, it replaces the fleet's own ids."""
    sightlines = projection.sightlines
    span_px = projection.span_px
    traffic = sightlines.scene.traffic
    return [
        {
            "id": (ids or traffic.fleet.ids)[index],
            "name": name,
            "position_m": traffic.position_m[index].tolist(),
            "range_m": float(sightlines.range_m[index]),
            "x_px": float(projection.x_px[index]) if projection.in_front[index] else None,
            "y_px": float(projection.y_px[index]) if projection.in_front[index] else None,
            "span_px": float(span_px[index]) if sightlines.others[index] else 0.0,
            "scale": float(projection.scale[index]),
            "haze_row": (float if sightlines.haze_mode == "smooth" else int)(sightlines.haze_row[index]),
        }
        for index, name in enumerate(traffic.fleet.names)
        if traffic.present[index]
    ]
