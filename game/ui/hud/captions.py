"""The strip above each pane: its settings, which are also its buttons, and its figures."""

from functools import lru_cache

import pygame

from ...render.projection import Projection
from ..keys.commands import Command
from ..text import AMBER, MUTED, NAVY, SLATE, WHITE, Colour, fit, line_height, width_of, write
from ..widgets import Button, chip, chip_width
from .frame_state import FrameState
from .hit_map import HudButton, HudClick
from .inspector import scale_text
from .viewports import Viewport

_FILL = (24, 34, 52)
_FOCUS_FILL = (38, 52, 76)


def _roomy(cell_width_px: int, size_px: int) -> bool:
    return cell_width_px >= 31 * size_px


def caption_height(cell_width_px: int, size_px: int) -> int:
    return (2 if _roomy(cell_width_px, size_px) else 4) * (line_height(size_px) + 2) + size_px // 2


def _shares(moment: FrameState, projection: Projection) -> tuple[str, Colour]:
    """The player's two ranges as shares of a real pilot's."""
    if moment.selected is None:
        return "", MUTED
    if not (prediction := moment.predictions.ranges(projection, moment.selected)):
        return "working it out…" * moment.predictions.busy, MUTED
    real, player = prediction.value
    shares = "detect {:.0%} · aspect {:.0%}".format(*player.shares_of(real)) * all(real[:2])
    return (shares, WHITE) if prediction.current else (f"{shares} …", MUTED)


def draw_caption(
    surface: pygame.Surface,
    viewport: Viewport,
    facing: Projection,
    number: int,
    focused: bool,
    moment: FrameState,
    size_px: int,
) -> list[HudButton]:
    """`facing` is the pane's own projection, or one turned to a selected aircraft that is off its screen."""
    projection = viewport.projection
    screen = viewport.projection.screen
    cell = viewport.cell
    strip, buttons, room = _settings(
        projection.model.name, screen.size_text, screen.fov_text, focused, cell.width, size_px
    )
    surface.blit(strip, cell)
    room = room.move(cell.topleft)
    figures = "Select an aircraft"
    if (selected := moment.selected) is not None:
        figures = f"{scale_text(facing, selected)} · {facing.span_px[selected]:.1f} px"
        figures += " if you turn" * (facing is not projection)
    if viewport.zoom != 1:
        figures += f" · resampled {viewport.zoom:.2g}×"
    shares, colour = _shares(moment, projection)
    roomy = _roomy(cell.width, size_px)
    spare_px = room.width - roomy * (width_of(shares, size_px) + size_px)
    if width_of(figures, size_px) > spare_px:
        figures = figures.replace("published", "pub.").replace("resampled", "shown")
    write(surface, fit(figures, size_px, spare_px), room.topleft, size_px)
    anchor = "topright" if roomy else "bottomleft"
    write(surface, fit(shares, size_px, room.width), getattr(room, anchor), size_px, colour, anchor=anchor)
    if focused:
        pygame.draw.rect(surface, AMBER, cell.inflate(4, 4), 2)
    return [Button(rect.move(cell.topleft), HudClick(command, number)) for rect, command in buttons]


@lru_cache(maxsize=12)
def _settings(
    name: str, size: str, fov: str, focused: bool, width_px: int, size_px: int
) -> tuple[pygame.Surface, list[Button[Command]], pygame.Rect]:
    """The strip with its buttons, and the room that is left for the figures."""
    roomy = _roomy(width_px, size_px)
    step_px = line_height(size_px) + 3
    gap_px = size_px // 3
    strip = pygame.Surface((width_px, caption_height(width_px, size_px)))
    strip.fill(_FOCUS_FILL if focused else _FILL)
    inner = strip.get_rect().inflate(-2 * gap_px - 2, -gap_px - 2)
    buttons = []

    def button(label: str, command: Command, left_px: int, top_px: int, lit: bool = False) -> int:
        rect = chip(strip, label, (left_px, top_px), size_px, *((AMBER, NAVY) if lit else (SLATE, WHITE)))
        buttons.append(Button(rect, command))
        return rect.right + gap_px

    ends_px = inner.right - chip_width("+", size_px) - chip_width("×", size_px) - gap_px
    button("×", Command.REMOVE_PANE, button("+", Command.ADD_PANE, ends_px, inner.top), inner.top)
    settings_px = chip_width(size, size_px) + chip_width(fov, size_px) + 2 * gap_px
    name = fit(name, size_px, ends_px - inner.left - size_px - roomy * settings_px, True)
    left_px = button(name, Command.MODEL_MENU, inner.left, inner.top, focused)
    left_px, top_px = (left_px, inner.top) if roomy else (inner.left, inner.top + step_px)
    button(fov, Command.FOV_MENU, button(size, Command.SIZE_MENU, left_px, top_px), top_px)
    return strip, buttons, inner.move_to(top=top_px + step_px, height=inner.bottom - top_px - step_px)
