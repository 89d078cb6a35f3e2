"""The strip above each pane: its settings, which are also its buttons, and its figures."""

import pygame

from ..render.text import AMBER, MUTED, NAVY, SLATE, WHITE, fit, line_height, width_of, write
from ..study.outlook import Prediction
from ..study.prediction import Ranges
from .inspector import scale_text
from .tiling import Tile
from .widgets import Button, chip, chip_width

_FILL, _FOCUS_FILL = (24, 34, 52), (38, 52, 76)


def _roomy(cell_width_px: int, size_px: int) -> bool:
    return cell_width_px >= 31 * size_px


def caption_height(cell_width_px: int, size_px: int) -> int:
    return (2 if _roomy(cell_width_px, size_px) else 4) * (line_height(size_px) + 2) + size_px // 2


def _shares_text(real: Ranges, player: Ranges) -> str:
    """The player's two ranges as shares of a real pilot's."""
    if not (real.detect_m and real.aspect_m):
        return ""
    return f"detect {player.detect_m / real.detect_m:.0%} · aspect {player.aspect_m / real.aspect_m:.0%}"


def draw_caption(
    surface: pygame.Surface,
    tile: Tile,
    number: int,
    focused: bool,
    selected: int | None,
    prediction: Prediction | None,
    size_px: int,
) -> list[Button]:
    sightings, screen = tile.sightings, tile.sightings.screen
    roomy, step_px, gap_px = _roomy(tile.cell.width, size_px), line_height(size_px) + 2, size_px // 3
    strip = pygame.Rect(tile.cell.topleft, (tile.cell.width, caption_height(tile.cell.width, size_px)))
    surface.fill(_FOCUS_FILL if focused else _FILL, strip)
    inner = strip.inflate(-2 * gap_px - 2, -gap_px - 2)
    buttons = []

    def button(label: str, action: str, left_px: int, top_px: int, lit: bool = False) -> int:
        rect = chip(surface, label, (left_px, top_px), size_px, *((AMBER, NAVY) if lit else (SLATE, WHITE)))
        buttons.append(Button(rect, action, number))
        return rect.right + gap_px

    size, fov = str(screen).split(" · ")
    ends_px = inner.right - chip_width("+", size_px) - chip_width("×", size_px) - gap_px
    button("×", "remove pane", button("+", "add pane", ends_px, inner.top), inner.top)
    settings_px = chip_width(size, size_px) + chip_width(fov, size_px) + 2 * gap_px
    name = fit(sightings.model.name, size_px, ends_px - inner.left - size_px - roomy * settings_px, True)
    left_px = button(name, "model menu", inner.left, inner.top, focused)
    left_px, top_px = (left_px, inner.top) if roomy else (inner.left, inner.top + step_px + 1)
    button(fov, "fov menu", button(size, "size menu", left_px, top_px), top_px)

    top_px += step_px + 1
    figures = "Select an aircraft"
    if selected is not None:
        figures = f"{scale_text(sightings, selected)} · {sightings.span_px[selected]:.1f} px"
    if tile.zoom != 1:
        figures += f" · resampled {tile.zoom:.2g}×"
    room_px = write(surface, fit(figures, size_px, inner.width), (inner.left, top_px), size_px).width + size_px
    shares = _shares_text(prediction.real, prediction.player) if prediction else ""
    if not roomy:
        write(surface, fit(shares, size_px, inner.width), (inner.left, top_px + step_px - 2), size_px, MUTED)
    else:
        if width_of(shares, size_px) > inner.width - room_px:
            shares = shares.replace("detect", "det.").replace("aspect", "asp.")
        write(
            surface,
            fit(shares, size_px, inner.width - room_px),
            (inner.right, top_px),
            size_px,
            MUTED,
            anchor="topright",
        )
    if focused:
        pygame.draw.rect(surface, AMBER, tile.cell.inflate(4, 4), 2)
    return buttons
