"""The selected aircraft: where it is, who can see it, and then the formula's figures."""

import math
from functools import lru_cache

import numpy as np
import pygame

from ...core.arrays import Floats
from ...core.colour import to_srgb
from ...core.formatting import clock_position
from ...core.units import KNOT_MPS, altitude_text, range_text, speed_text
from ...optics.camera import heading_and_pitch_deg
from ...optics.settings import size_and_distance_text
from ...optics.sightlines import Sightlines
from ...render.projection import Projection
from ...render.scenery.land_cover.palette import COLOURS, palette_index
from ...render.scenery.sky import SkyLighting, sky_for
from ...render.scenery.sun.bearings import KNOT_COSINES
from ...visibility.occlusion import Hider
from ...visibility.phrases import LOST
from ...visibility.prediction_queue import QueuedResult
from ...visibility.verdict import Verdict, Visibility
from ...world.haze_table import HAZE_ROWS
from ..text import AMBER, GREEN, MUTED, RED, SLATE, WHITE, Colour, fit, line_height, width_of, write
from ..widgets import panel
from .frame_state import FrameState

# from the horizon
_LEVEL_DEG = 3
_OVERHEAD_DEG = 80
_ASPECTS = ((30, "Hot"), (70, "Flanking"), (110, "Beaming"), (math.inf, "Cold"))  # up to so many degrees off its nose


def direction_text(lines: Sightlines, index: int) -> str:
    """Twelve is the nose in a cockpit, wherever the head is turned. High and low are from the horizon."""
    camera = lines.camera
    ahead_deg = camera.heading_deg if camera.aboard is None else _heading_deg(lines, camera.aboard)
    bearing_deg, elevation_deg = heading_and_pitch_deg(lines.offset_m[index])
    if abs(elevation_deg) > _OVERHEAD_DEG:
        return "Overhead" if elevation_deg > 0 else "Right below"
    height = "level" if abs(elevation_deg) <= _LEVEL_DEG else "high" if elevation_deg > 0 else "low"
    return f"{clock_position(bearing_deg - ahead_deg)} o’clock {height}"


def hot_or_cold(lines: Sightlines, index: int) -> str:
    """As on a map, so that one flying toward you far below is still hot. Blank if it stands still or has no bearing."""
    to_eye_deg, elevation_deg = heading_and_pitch_deg(-lines.offset_m[index])
    if abs(elevation_deg) > _OVERHEAD_DEG or lines.scene.traffic.speed_mps(index) <= KNOT_MPS / 2:
        return ""
    off_deg = abs((_heading_deg(lines, index) - to_eye_deg + 180) % 360 - 180)
    return next(word for most_deg, word in _ASPECTS if off_deg <= most_deg)


def closure_text(lines: Sightlines, index: int, eye_velocity_mps: Floats) -> str:
    relative_mps = lines.scene.traffic.velocity_mps[index] - eye_velocity_mps
    closure_mps = -float(relative_mps @ lines.offset_m[index]) / max(float(lines.range_m[index]), 1)
    if abs(closure_mps) <= KNOT_MPS / 2:
        return "no closure"
    return f"{'closing' if closure_mps > 0 else 'opening'} at {speed_text(abs(closure_mps))}"


def _heading_deg(lines: Sightlines, index: int) -> float:
    return heading_and_pitch_deg(lines.scene.traffic.axes[index, 1])[0]


# besides the call, which is larger
_LINES = 6
_FIGURE_LINES = 7
_MOST_OF_THE_ROOM = 0.8  # the rest is for the notices and the map


def _call_px(size_px: int) -> int:
    return size_px * 5 // 4


def _figures_px(size_px: int) -> int:
    return _FIGURE_LINES * line_height(size_px) + size_px * 2 // 3


def inspector_size(moment: FrameState, room_px: int, size_px: int) -> tuple[int, int]:
    """In a low room, such as a small window has above the debrief, the formula's figures are left out."""
    monitor = moment.monitor
    selected = moment.selected
    fleet = moment.sightlines.scene.traffic.fleet
    stand_in = selected is not None and bool(fleet.stand_in[selected])
    lines = _LINES + (monitor.sensitivity != 1) + 2 * monitor.assumed + stand_in
    short_px = lines * line_height(size_px) + line_height(_call_px(size_px)) + size_px * 2 // 3 + size_px * 5 // 4
    full_px = short_px + _figures_px(size_px)
    return size_px * 19, full_px if full_px <= _MOST_OF_THE_ROOM * room_px else short_px


def aspect_text(lines: Sightlines, selected: int) -> str:
    aspect_deg = float(lines.aspect_deg[selected])
    rise_m = float(lines.offset_m[selected] @ lines.scene.traffic.axes[selected, 2])
    if abs(rise_m) > 0.85 * lines.range_m[selected]:
        return f"{aspect_deg:.0f}° {'belly-on' if rise_m > 0 else 'top-on'}"
    words = ("head-on", "front quarter", "side-on", "rear quarter", "tail-on")
    return f"{aspect_deg:.0f}° {words[round(aspect_deg / 45)]}"


def scale_text(projection: Projection, selected: int) -> str:
    """The applied scale, with the published one where a guard makes it differ."""
    published = f"{projection.published_scale[selected]:.2f}×"
    applied = f"{projection.scale[selected]:.2f}×"
    return applied if published == applied else f"{applied} (published {published})"


def haze_text(projection: Projection, selected: int) -> str:
    lines = projection.sightlines
    if hidden := lines.hidden_by(selected):
        return f"row {lines.haze_row[selected]:.0f}, {LOST[hidden]}"
    if lines.haze_mode == "off":
        return "off"
    return f"row {lines.haze_row[selected]:.{1 if lines.haze_mode == 'smooth' else 0}f} of 15"


def facts(projection: Projection, selected: int, turned: bool = False) -> dict[str, str]:
    lines = projection.sightlines
    scale = float(projection.scale[selected])
    true_px = projection.true_span_px[selected]
    return {
        "Aspect": aspect_text(lines, selected),
        "Published scale": f"{projection.published_scale[selected]:.2f}×",
        "Scale if you turn" if turned else "Applied scale": f"{scale:.2f}×",
        "True span": f"{true_px:.1f} px · {projection.span_arcmin(selected):.1f}′",
        "Span if you turn"
        if turned
        else "Drawn span": f"{true_px * scale:.1f} px · {projection.span_arcmin(selected, scale):.1f}′",
        "Haze": haze_text(projection, selected),
    }


def _sight(seeing: Visibility | None) -> tuple[str, Colour]:
    if seeing is None:
        return "…", MUTED
    if seeing.lost_to:
        return LOST[seeing.lost_to], RED
    return ("can read its aspect", GREEN) if seeing.reads else ("can see only a speck", AMBER)


class _Rows:
    """Writes down a panel, with something at each end of a line."""

    def __init__(self, surface: pygame.Surface, inner: pygame.Rect, size_px: int) -> None:
        self._surface = surface
        self._inner = inner
        self._size_px = size_px
        self.top_px = inner.top

    def add(self, left: str, right: str, colour: Colour = WHITE, left_colour: Colour = MUTED, bold_px: int = 0) -> None:
        inner = self._inner
        size_px = bold_px or self._size_px
        bold = bool(bold_px)
        written = write(self._surface, left, (inner.left, self.top_px), size_px, left_colour, bold)
        right = fit(right, size_px, inner.width - written.width - size_px // 3)
        write(self._surface, right, (inner.right, self.top_px), size_px, colour, anchor="topright")
        self.top_px = written.bottom

    def rule(self) -> None:
        self._surface.fill(SLATE, (self._inner.left, self.top_px + self._size_px // 3, self._inner.width, 1))
        self.top_px += self._size_px * 2 // 3


def draw_inspector(
    surface: pygame.Surface,
    rect: pygame.Rect,
    projection: Projection,
    moment: FrameState,
    selected: int,
    verdict: QueuedResult[Verdict] | None,
    hider: Hider | None,
    turned: bool,
    size_px: int,
) -> None:
    """`hider` is what its label says, which is known at once. If `turned`, `projection` faces it off the screen."""
    panel(surface, rect, size_px // 2, 225)
    inner = rect.inflate(-size_px * 3 // 2, -size_px)
    lines = projection.sightlines
    rows = _Rows(surface, inner, size_px)
    traffic = lines.scene.traffic
    other = bool(lines.others[selected])
    name = traffic.fleet.names[selected]
    kind = traffic.fleet.type_names[selected]
    kind = fit(kind * (kind != name), size_px, inner.width // 2)
    name = fit(name, size_px, inner.width - width_of(kind, size_px) - size_px, True)
    rows.add(name, kind, MUTED, AMBER, size_px)
    if traffic.fleet.stand_in[selected]:
        rows.add("Stand-in shape", traffic.fleet.airframe(selected).name, MUTED)
    rows.top_px += size_px // 4
    if other:
        rows.add(
            direction_text(moment.sightlines, selected),
            range_text(lines.range_m[selected]),
            WHITE,
            WHITE,
            _call_px(size_px),
        )
        rows.add(hot_or_cold(lines, selected), closure_text(lines, selected, moment.eye_velocity_mps), WHITE, WHITE)
    else:
        rows.add("Your aircraft" if selected == moment.aboard else "Not here now", "", WHITE, WHITE, _call_px(size_px))
        rows.add("", "")
    altitude = altitude_text(traffic.altitude_m(selected))
    speed = speed_text(traffic.speed_mps(selected))
    rows.add(altitude, f"speed {speed}", WHITE, WHITE)

    rows.rule()
    now = "off the screen" if turned else "now"
    when = "working it out…" if verdict is None else now if verdict.current else "a moment ago"
    rows.add("Who sees it", when if other else "", MUTED, WHITE, size_px)
    real, you = verdict.value[:2] if verdict else (None, None)
    rows.add("A real pilot", *(_sight(real) if other else ("–", MUTED)))
    yours = ("–", MUTED) if not other else (LOST[hider], RED) if hider else _sight(you)
    rows.add("You, if you turn" if turned else "You", *yours)
    if moment.monitor.sensitivity != 1:
        rows.add("Your drilled eye", f"{moment.monitor.sensitivity:g}× the usual", MUTED)
    if moment.monitor.assumed:
        rows.add("Assumed screen", size_and_distance_text(moment.monitor), MUTED)
        rows.add("Set yours", "Esc, My screen", MUTED)

    if rect.bottom - rows.top_px < _figures_px(size_px):
        return
    rows.rule()
    for label, value in facts(projection, selected, turned).items():
        rows.add(label, value, MUTED)
    strip = pygame.Rect(inner.left, rows.top_px + 4, inner.width, line_height(size_px) - 8)
    _draw_haze_strip(surface, strip, projection, selected)


@lru_cache(maxsize=1)
def _row_colours(daytime: SkyLighting) -> list[list[int]]:
    """One dark colour through all the rows, in this hour's light, with the sun to one side."""
    dark = COLOURS[[palette_index("asphalt", 0)]] * daytime.light_colours.on_ground
    airlight = daytime.haze(int(abs(KNOT_COSINES).argmin()))
    colours: list[list[int]] = to_srgb(
        daytime.apply_haze(dark, np.arange(HAZE_ROWS, dtype=float), airlight)[..., 0].T
    ).tolist()
    return colours


def _draw_haze_strip(surface: pygame.Surface, rect: pygame.Rect, projection: Projection, selected: int) -> None:
    lines = projection.sightlines
    edges_px = [rect.left + rect.width * row // HAZE_ROWS for row in range(HAZE_ROWS + 1)]
    cells = [
        pygame.Rect(edges_px[row], rect.top, edges_px[row + 1] - edges_px[row] - 1, rect.height)
        for row in range(HAZE_ROWS)
    ]
    for cell, colour in zip(cells, _row_colours(sky_for(lines.environment).lighting), strict=True):
        surface.fill(colour, cell)
    pygame.draw.rect(surface, AMBER, cells[int(lines.haze_row[selected])].inflate(4, 6), 2)
