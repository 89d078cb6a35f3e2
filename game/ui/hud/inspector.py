"""This module draws the inspector: a panel that says where the selected aircraft is, who can see it, and its scale."""

import math
from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import pygame

from ...core.arrays import Floats
from ...core.colour import to_srgb
from ...core.formatting import clock_position, height_word
from ...core.units import KNOT_MPS, altitude_text, range_text, speed_text
from ...optics.camera import heading_and_pitch_deg
from ...optics.settings import size_and_distance_text
from ...optics.sightlines import Sightlines
from ...render.projection import Projection
from ...render.scenery.land_cover.palette import COLOURS, palette_index
from ...render.scenery.sky import SkyLighting, sky_for
from ...render.scenery.sun.bearings import KNOT_COSINES
from ...visibility.occlusion import Occluder
from ...visibility.phrases import CAUSE_PHRASES
from ...visibility.prediction_queue import QueuedResult
from ...visibility.verdict import Cause, Verdict, Visibility
from ...world.haze_table import HAZE_ROWS
from ..keys.bindings import key_names_for
from ..keys.commands import Command
from ..text import AMBER, GREEN, MUTED, RED, SLATE, WHITE, Colour, draw_text, line_height, text_width, truncate_text
from ..widgets import draw_panel
from .frame_state import FrameState

_LEVEL_DEG = 3  # An aircraft within this angle of the horizon is described as level.
_OVERHEAD_DEG = 80  # An aircraft beyond this angle from the horizon is described as overhead or right below.
# Each brevity word applies when the camera is up to this many degrees off the aircraft's nose.
_BREVITY_ASPECTS = ((30, "Hot"), (70, "Flanking"), (110, "Beaming"), (math.inf, "Cold"))
_BASE_LINES = 6  # The usual panel has this many lines, as well as the larger line for direction and range.
_BRIEF_LINES = 4
_FIGURE_LINES = 7
_MAX_HEIGHT_FRACTION = 0.8  # The rest of the available height is kept for the notices and the map.
_MAX_USUAL_FRACTION = 0.45  # If the usual panel would take more of the available height, a brief one is drawn.


def inspector_size(state: FrameState, show_figures: bool, available_px: int, size_px: int) -> tuple[int, int]:
    """Return the inspector's width and height, given the height that is available.

    Unless `show_figures` is True, the formula's figures are folded into one line. Where there is too little height for
    them, that line is left out too. With still less, as in a small window that shows the debrief, the panel is brief:
    it says only where the aircraft is and who sees it.
    """
    width_px = size_px * 19
    caveats = _caveats(state)
    if _usual_height_px(0, size_px) > _MAX_USUAL_FRACTION * available_px:
        return width_px, (_BRIEF_LINES + len(caveats)) * line_height(size_px) + size_px
    short_px = _usual_height_px(len(caveats) + state.monitor.assumed, size_px)
    full_px = short_px + _figures_height_px(size_px)
    if full_px > _MAX_HEIGHT_FRACTION * available_px:
        return width_px, short_px
    return width_px, full_px if show_figures else short_px + _figures_height_px(size_px, 1)


def _caveats(state: FrameState) -> list[tuple[str, str]]:
    """Return the label and value of each assumption behind the verdict: a stand-in shape, eyesight or screen size."""
    monitor = state.monitor
    fleet = state.sightlines.scene.traffic.fleet
    rows = []
    if state.selected is not None and fleet.stand_in[state.selected]:
        rows.append(("Stand-in shape", fleet.airframe(state.selected).name))
    if monitor.sensitivity != 1:
        rows.append(("Your drilled eye", f"{monitor.sensitivity:g}× the usual"))
    if monitor.assumed:
        rows.append(("Assumed screen", size_and_distance_text(monitor)))
    return rows


def _usual_height_px(extra_lines: int, size_px: int) -> int:
    """Return the usual height of the panel on the selected aircraft, without its optional rows of scale and span."""
    text_px = (_BASE_LINES + extra_lines) * line_height(size_px) + line_height(_large_text_px(size_px))
    return text_px + size_px * 2 // 3 + size_px * 5 // 4


def direction_text(sightlines: Sightlines, index: int) -> str:
    """Return an aircraft's direction as a pilot would call it, such as "2 o’clock high".

    In a cockpit, twelve o'clock is the nose, wherever the head is turned. High and low are relative to the horizon.
    """
    camera = sightlines.camera
    ahead_deg = camera.heading_deg if camera.aboard is None else _heading_deg(sightlines, camera.aboard)
    bearing_deg, elevation_deg = heading_and_pitch_deg(sightlines.offset_m[index])
    if abs(elevation_deg) > _OVERHEAD_DEG:
        return "Overhead" if elevation_deg > 0 else "Right below"
    return f"{clock_position(bearing_deg - ahead_deg)} o’clock {height_word(elevation_deg, _LEVEL_DEG)}"


def brevity_aspect_text(sightlines: Sightlines, index: int) -> str:
    """Return the brevity word for an aircraft's heading relative to the camera: Hot, Flanking, Beaming or Cold.

    The angle is measured as on a map, so an aircraft that approaches far below is still hot. The result is empty if the
    aircraft is stationary, or almost straight above or below the camera.
    """
    to_eye_deg, elevation_deg = heading_and_pitch_deg(-sightlines.offset_m[index])
    if abs(elevation_deg) > _OVERHEAD_DEG or sightlines.scene.traffic.speed_mps(index) <= KNOT_MPS / 2:
        return ""
    off_deg = abs((_heading_deg(sightlines, index) - to_eye_deg + 180) % 360 - 180)
    return next(word for max_deg, word in _BREVITY_ASPECTS if off_deg <= max_deg)


def closure_text(sightlines: Sightlines, index: int, eye_velocity_mps: Floats) -> str:
    """Return text that says how fast the range to an aircraft is closing or opening."""
    relative_mps = sightlines.scene.traffic.velocity_mps[index] - eye_velocity_mps
    closure_mps = -float(relative_mps @ sightlines.offset_m[index]) / max(float(sightlines.range_m[index]), 1)
    if abs(closure_mps) <= KNOT_MPS / 2:
        return "no closure"
    return f"{'closing' if closure_mps > 0 else 'opening'} at {speed_text(abs(closure_mps))}"


def aspect_text(sightlines: Sightlines, selected: int) -> str:
    """Return the aspect angle and a name for the side of the aircraft that is seen, such as "90° side-on"."""
    aspect_deg = float(sightlines.aspect_deg[selected])
    rise_m = float(sightlines.offset_m[selected] @ sightlines.scene.traffic.axes[selected, 2])
    if abs(rise_m) > 0.85 * sightlines.range_m[selected]:
        return f"{aspect_deg:.0f}° {'belly-on' if rise_m > 0 else 'top-on'}"
    words = ("head-on", "front quarter", "side-on", "rear quarter", "tail-on")
    return f"{aspect_deg:.0f}° {words[round(aspect_deg / 45)]}"


def scale_text(projection: Projection, selected: int) -> str:
    """Return the scale that is applied to an aircraft as text, followed by the published scale if a limit alters it."""
    published = f"{projection.published_scale[selected]:.2f}×"
    applied = f"{projection.scale[selected]:.2f}×"
    return applied if published == applied else f"{applied} (published {published})"


def haze_text(projection: Projection, selected: int) -> str:
    """Return text that gives an aircraft's haze row, and names the weather that hides it, if any does."""
    sightlines = projection.sightlines
    if hidden := sightlines.hidden_by(selected):
        return f"row {sightlines.haze_row[selected]:.0f}, {CAUSE_PHRASES[hidden]}"
    if sightlines.haze_mode == "off":
        return "off"
    return f"row {sightlines.haze_row[selected]:.{1 if sightlines.haze_mode == 'smooth' else 0}f} of 15"


def model_figures(projection: Projection, selected: int, turned: bool = False) -> dict[str, str]:
    """Return the model's figures for an aircraft as text, keyed by their labels in the inspector.

    `turned` says that the aircraft is off the screen, and that `projection` has been turned to face it.
    """
    sightlines = projection.sightlines
    scale = float(projection.scale[selected])
    true_px = projection.true_span_px[selected]
    scale_label = "Scale if you turn" if turned else "Applied scale"
    span_label = "Span if you turn" if turned else "Drawn span"
    return {
        "Aspect": aspect_text(sightlines, selected),
        "Published scale": f"{projection.published_scale[selected]:.2f}×",
        scale_label: f"{scale:.2f}×",
        "True span": f"{true_px:.1f} px · {projection.span_arcmin(selected):.1f}′",
        span_label: f"{true_px * scale:.1f} px · {projection.span_arcmin(selected, scale):.1f}′",
        "Haze": haze_text(projection, selected),
    }


class SightRows(NamedTuple):
    """Holds three rows of the inspector: how fresh the verdict is, what a real pilot sees, and what the player sees."""

    when: str  # This says how fresh the verdict is, such as "now".
    real: tuple[str, Colour]
    you: tuple[str, Colour]


def sight_rows(
    state: FrameState,
    verdict: QueuedResult[Verdict] | None,
    occluder: Occluder | None,
    turned: bool,
    agreed_cause: Callable[[bool, Cause], Cause],
) -> SightRows:
    """Return what the inspector says about who sees the selected aircraft.

    `verdict` is None until the observer has judged the aircraft. `occluder` is whatever hides the aircraft, which is
    known at once and matches its label. `agreed_cause` is `Overlay.agreed_cause` for that aircraft.
    """

    def phrase(visibility: Visibility | None, real: bool) -> tuple[str, Colour]:
        if cause := (None if real else occluder) or (visibility and visibility.lost_to):
            return CAUSE_PHRASES[agreed_cause(real, cause)], RED
        if visibility is None:
            return "…", MUTED
        if visibility.reads:
            return "can read its aspect", GREEN
        return "can see only its trail" if visibility.trail_only else "can see only a speck", AMBER

    if state.not_judged:
        return SightRows("", (state.not_judged, MUTED), (state.not_judged, MUTED))
    if verdict is None:
        return SightRows("working it out…", phrase(None, True), phrase(None, False))
    when = "a moment ago" if not verdict.current else "off the screen" if turned else "now"
    return SightRows(when, phrase(verdict.value.real, True), phrase(verdict.value.you, False))


def draw_inspector(
    surface: pygame.Surface,
    rect: pygame.Rect,
    projection: Projection,
    state: FrameState,
    selected: int,
    sight: SightRows,
    turned: bool,
    size_px: int,
) -> None:
    """Draw the inspector for the selected aircraft in `rect`.

    If `turned` is True, the aircraft is off the screen and `projection` faces it.
    """
    draw_panel(surface, rect, size_px // 2, 225)
    inner = rect.inflate(-size_px * 3 // 2, -size_px)
    sightlines = projection.sightlines
    rows = _RowWriter(surface, inner, size_px)
    traffic = sightlines.scene.traffic
    caveats = _caveats(state)
    brief = rect.height < _usual_height_px(len(caveats), size_px)
    is_target = bool(sightlines.others[selected])
    when, real, yours = sight if is_target else ("", ("–", MUTED), ("–", MUTED))
    name = traffic.fleet.names[selected]
    type_name = traffic.fleet.type_names[selected]
    note = truncate_text(when if brief else "" if type_name == name else type_name, size_px, inner.width // 2)
    name = truncate_text(name, size_px, inner.width - text_width(note, size_px) - size_px, True)
    rows.add(name, note, MUTED, AMBER, size_px)

    motion = "", ""
    if not is_target:
        place = "Your aircraft" if selected == state.aboard else "Not here now", ""
    elif not state.has_range:
        place = "Range unknown", ""
    else:
        place = state.direction or direction_text(state.sightlines, selected), range_text(sightlines.range_m[selected])
        motion = brevity_aspect_text(sightlines, selected), closure_text(sightlines, selected, state.eye_velocity_mps)
    if brief:
        rows.add(*place, WHITE, WHITE, size_px)
    else:
        rows.top_px += size_px // 4
        rows.add(*place, WHITE, WHITE, _large_text_px(size_px))
        rows.add(*motion, WHITE, WHITE)
        altitude = altitude_text(traffic.altitude_m(selected)) if state.has_range else ""
        rows.add(altitude, f"speed {speed_text(traffic.speed_mps(selected))}", WHITE, WHITE)
        rows.add_separator()
        rows.add("Who sees it", when, MUTED, WHITE, size_px)
    rows.add("A real pilot", *real)
    rows.add("You, if you turn" if turned else "You", *yours)
    for label, value in caveats:
        rows.add(label, value, MUTED)
    if state.monitor.assumed and not brief:
        rows.add("Set yours", "Esc, My screen", MUTED)

    spare_px = rect.bottom - rows.top_px
    if spare_px < _figures_height_px(size_px, 1):
        return
    rows.add_separator()
    if spare_px < _figures_height_px(size_px):
        rows.add("The formula's figures", f"click, or {key_names_for(Command.FIGURES)}", MUTED)
        return
    for label, value in model_figures(projection, selected, turned).items():
        rows.add(label, value, MUTED)
    strip = pygame.Rect(inner.left, rows.top_px + 4, inner.width, line_height(size_px) - 8)
    _draw_haze_strip(surface, strip, projection, selected)


class _RowWriter:
    """Draws the rows of a panel from top to bottom, each with one text at the left and another at the right."""

    def __init__(self, surface: pygame.Surface, inner: pygame.Rect, size_px: int) -> None:
        self._surface = surface
        self._inner = inner
        self._size_px = size_px
        self.top_px = inner.top

    def add(self, left: str, right: str, colour: Colour = WHITE, left_colour: Colour = MUTED, bold_px: int = 0) -> None:
        """Draw the next row. If `bold_px` is given, the row has that text size and its left text is bold."""
        inner = self._inner
        size_px = bold_px or self._size_px
        bold = bool(bold_px)
        left_rect = draw_text(self._surface, left, (inner.left, self.top_px), size_px, left_colour, bold)
        right = truncate_text(right, size_px, inner.width - left_rect.width - size_px // 3)
        draw_text(self._surface, right, (inner.right, self.top_px), size_px, colour, anchor="topright")
        self.top_px = left_rect.bottom

    def add_separator(self) -> None:
        self._surface.fill(SLATE, (self._inner.left, self.top_px + self._size_px // 3, self._inner.width, 1))
        self.top_px += self._size_px * 2 // 3


def _heading_deg(sightlines: Sightlines, index: int) -> float:
    return heading_and_pitch_deg(sightlines.scene.traffic.axes[index, 1])[0]


def _large_text_px(size_px: int) -> int:
    return size_px * 5 // 4


def _figures_height_px(size_px: int, line_count: int = _FIGURE_LINES) -> int:
    return line_count * line_height(size_px) + size_px * 2 // 3


@lru_cache(maxsize=1)
def _haze_row_colours(lighting: SkyLighting) -> list[list[int]]:
    """Return the sRGB colour of dark asphalt at each haze row, in the given light and with the sun to one side."""
    dark = COLOURS[[palette_index("asphalt", 0)]] * lighting.light_colours.on_ground
    airlight = lighting.haze(int(abs(KNOT_COSINES).argmin()))
    colours: list[list[int]] = to_srgb(
        lighting.apply_haze(dark, np.arange(HAZE_ROWS, dtype=float), airlight)[..., 0].T
    ).tolist()
    return colours


def _draw_haze_strip(surface: pygame.Surface, rect: pygame.Rect, projection: Projection, selected: int) -> None:
    """Draw a swatch for each haze row, and outline the selected aircraft's row."""
    sightlines = projection.sightlines
    edges_px = [rect.left + rect.width * row // HAZE_ROWS for row in range(HAZE_ROWS + 1)]
    cells = [
        pygame.Rect(edges_px[row], rect.top, edges_px[row + 1] - edges_px[row] - 1, rect.height)
        for row in range(HAZE_ROWS)
    ]
    for cell, colour in zip(cells, _haze_row_colours(sky_for(sightlines.environment).lighting), strict=True):
        surface.fill(colour, cell)
    pygame.draw.rect(surface, AMBER, cells[int(sightlines.haze_row[selected])].inflate(4, 6), 2)
