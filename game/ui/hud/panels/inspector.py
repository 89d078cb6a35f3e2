"""Everything about the selected aircraft, and whether it can be seen."""

from functools import lru_cache

import numpy as np
import pygame

from ....core.colour import to_srgb
from ....core.units import altitude_text, range_text, speed_text
from ....optics.sightlines import Sightlines
from ....render.projection import Projection
from ....render.scenery.palette import COLOURS, index
from ....study.prediction_queue import Answer
from ....study.verdict import Seeing, Verdict
from ....world.haze_table import ROWS, HazeTable
from ...text import AMBER, GREEN, MUTED, RED, WHITE, Colour, fit, line_height, width_of, write
from ...widgets import panel

_LINES = 13


def inspector_size(size_px: int) -> tuple[int, int]:
    return size_px * 19, _LINES * line_height(size_px) + size_px * 3 // 2


def aspect_text(lines: Sightlines, selected: int) -> str:
    aspect_deg = float(lines.aspect_deg[selected])
    rise_m = float(lines.offset_m[selected] @ lines.scene.traffic.axes[selected, 2])
    if abs(rise_m) > 0.85 * lines.range_m[selected]:
        return f"{aspect_deg:.0f}° {'belly-on' if rise_m > 0 else 'top-on'}"
    words = ("head-on", "front quarter", "side-on", "rear quarter", "tail-on")
    return f"{aspect_deg:.0f}° {words[round(aspect_deg / 45)]}"


def scale_text(projection: Projection, selected: int) -> str:
    """The applied scale, with the published one where a guard makes it differ."""
    published, applied = f"{projection.published[selected]:.2f}×", f"{projection.scale[selected]:.2f}×"
    return applied if published == applied else f"{applied} (published {published})"


def haze_text(projection: Projection, selected: int) -> str:
    lines = projection.lines
    if hidden := lines.hidden_by(selected):
        return f"row {lines.haze_row[selected]:.0f}, hidden by {hidden}"
    if lines.haze_mode == "off":
        return "off"
    return f"row {lines.haze_row[selected]:.{1 if lines.haze_mode == 'smooth' else 0}f} of 15"


def facts(projection: Projection, selected: int) -> dict[str, str]:
    lines = projection.lines
    traffic, scale = lines.scene.traffic, float(projection.scale[selected])
    true_px = projection.true_span_px[selected]
    return {
        "Range": range_text(float(lines.range_m[selected])),
        "Altitude": altitude_text(float(traffic.position_m[selected, 2])),
        "Speed": speed_text(traffic.speed_mps(selected)),
        "Aspect": aspect_text(lines, selected),
        "Published scale": f"{projection.published[selected]:.2f}×",
        "Applied scale": f"{scale:.2f}×",
        "True span": f"{true_px:.1f} px · {projection.span_arcmin(selected):.1f}′",
        "Drawn span": f"{true_px * scale:.1f} px · {projection.span_arcmin(selected, scale):.1f}′",
        "Haze": haze_text(projection, selected),
    }


def _sight(seeing: Seeing, current: bool) -> tuple[str, Colour]:
    sights = ("cannot see it", RED), ("can see only a speck", AMBER), ("can read its aspect", GREEN)
    words, colour = sights[seeing.sees + seeing.reads]
    return words, colour if current else MUTED


def draw_inspector(
    surface: pygame.Surface,
    rect: pygame.Rect,
    projection: Projection,
    selected: int,
    verdict: Answer[Verdict] | None,
    size_px: int,
) -> None:
    panel(surface, rect, size_px // 2)
    inner, step_px = rect.inflate(-size_px * 3 // 2, -size_px), line_height(size_px)
    fleet = projection.lines.scene.traffic.fleet
    kind = fit(fleet.airframe(selected).name, size_px, inner.width // 2)
    name = fit(fleet.names[selected], size_px, inner.width - width_of(kind, size_px) - size_px, True)
    write(surface, name, inner.topleft, size_px, AMBER, bold=True)
    write(surface, kind, inner.topright, size_px, anchor="topright")
    top_px = inner.top + step_px + size_px // 4

    def row(label: str, value: str, colour: Colour = WHITE) -> int:
        write(surface, label, (inner.left, top_px), size_px, MUTED)
        room_px = inner.width - width_of(label, size_px) - size_px // 2
        write(surface, fit(value, size_px, room_px), (inner.right, top_px), size_px, colour, anchor="topright")
        return top_px + step_px

    for label, value in facts(projection, selected).items():
        top_px = row(label, value)
    _draw_haze_strip(surface, pygame.Rect(inner.left, top_px + 3, inner.width, step_px - 6), projection, selected)
    top_px += step_px + size_px // 4
    waiting = ("…", MUTED)
    top_px = row("A real pilot", *(_sight(verdict.value.real, verdict.current) if verdict else waiting))
    row("You", *(_sight(verdict.value.you, verdict.current) if verdict else waiting))


@lru_cache(maxsize=1)
def _row_colours(table: HazeTable) -> list[list[int]]:
    """One dark colour through all the rows."""
    colours: list[list[int]] = to_srgb(
        table.through(COLOURS[[index("asphalt", 0)]], np.arange(ROWS, dtype=float))[:, 0]
    ).tolist()
    return colours


def _draw_haze_strip(surface: pygame.Surface, rect: pygame.Rect, projection: Projection, selected: int) -> None:
    lines = projection.lines
    edges_px = [rect.left + rect.width * row // ROWS for row in range(ROWS + 1)]
    cells = [
        pygame.Rect(edges_px[row], rect.top, edges_px[row + 1] - edges_px[row] - 1, rect.height) for row in range(ROWS)
    ]
    for cell, colour in zip(cells, _row_colours(lines.scene.haze_table), strict=True):
        surface.fill(colour, cell)
    pygame.draw.rect(surface, AMBER, cells[int(lines.haze_row[selected])].inflate(4, 6), 2)
