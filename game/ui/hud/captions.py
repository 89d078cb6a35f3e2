"""This module draws the caption above each pane, which has buttons for the pane's settings and shows its figures."""

import pygame

from ...models.sims import short_name
from ...render.projection import Projection
from ..keys.commands import Command
from ..text import (
    AMBER,
    MUTED,
    NAVY,
    PICTURE_CACHE,
    SLATE,
    WHITE,
    Colour,
    draw_text,
    line_height,
    text_width,
    truncate_text,
)
from ..widgets import Button, chip_width_px, draw_chip
from .frame_state import FrameState
from .hit_map import HudButton, HudClick
from .inspector import scale_text
from .viewports import Viewport

_FILL = (24, 34, 52)
_FOCUS_FILL = (38, 52, 76)


def caption_height(cell_width_px: int, size_px: int) -> int:
    """Return the height of a pane's caption, which has two lines of text in a wide cell and four in a narrow one."""
    return (2 if _is_wide(cell_width_px, size_px) else 4) * (line_height(size_px) + 2) + size_px // 2


def draw_caption(
    surface: pygame.Surface,
    viewport: Viewport,
    facing: Projection,
    number: int,
    focused: bool,
    state: FrameState,
    size_px: int,
) -> list[HudButton]:
    """Draw the caption of pane `number`, and return its buttons.

    `facing` is the pane's own projection, or one that is turned toward a selected aircraft that is off its screen.
    """
    projection = viewport.projection
    screen = projection.screen
    cell = viewport.cell
    strip, buttons, figures_area = _render_buttons(
        short_name(projection.model),
        screen.size_text,
        screen.fov_text,
        number,
        focused,
        cell.topleft,
        cell.width,
        size_px,
    )
    surface.blit(strip, cell)
    figures = "Select an aircraft"
    if (selected := state.selected) is not None:
        figures = f"{scale_text(facing, selected)} · {facing.span_px[selected]:.1f} px"
        if facing is not projection:
            figures += " if you turn"
    if viewport.zoom != 1:
        figures += f" · resampled {viewport.zoom:.2g}×"
    percentages, colour = _range_percentages(state, projection)
    wide = _is_wide(cell.width, size_px)
    spare_px = figures_area.width - (text_width(percentages, size_px) + size_px if wide else 0)
    if text_width(figures, size_px) > spare_px:
        figures = figures.replace("published", "pub.").replace("resampled", "shown")
    draw_text(surface, truncate_text(figures, size_px, spare_px), figures_area.topleft, size_px)
    anchor = "topright" if wide else "bottomleft"
    draw_text(
        surface,
        truncate_text(percentages, size_px, figures_area.width),
        getattr(figures_area, anchor),
        size_px,
        colour,
        anchor=anchor,
    )
    if focused:
        pygame.draw.rect(surface, AMBER, cell.inflate(4, 4), 2)
    return buttons


def _is_wide(cell_width_px: int, size_px: int) -> bool:
    return cell_width_px >= 31 * size_px


def _range_percentages(state: FrameState, projection: Projection) -> tuple[str, Colour]:
    """Return text that gives the player's detection and aspect ranges as percentages of a pilot's, and its colour."""
    if state.selected is None:
        return "", MUTED
    if state.not_judged:
        return state.not_judged, MUTED
    if not (prediction := state.predictions.ranges(projection, state.selected)):
        return "working it out…" if state.predictions.busy else "", MUTED
    real, player = prediction.value
    percentages = "detect {:.0%} · aspect {:.0%}".format(*player.shares_of(real)) if all(real[:2]) else ""
    return (percentages, WHITE) if prediction.current else (f"{percentages} …", MUTED)


@PICTURE_CACHE
def _render_buttons(
    name: str, size: str, fov: str, number: int, focused: bool, corner_px: tuple[int, int], width_px: int, size_px: int
) -> tuple[pygame.Surface, list[HudButton], pygame.Rect]:
    """Return a picture of pane `number`'s caption, its buttons, and the rectangle left free for its figures.

    The buttons and the rectangle are in window coordinates, for a caption whose top left is at `corner_px`.
    """
    wide = _is_wide(width_px, size_px)
    step_px = line_height(size_px) + 3
    gap_px = size_px // 3
    strip = pygame.Surface((width_px, caption_height(width_px, size_px)))
    strip.fill(_FOCUS_FILL if focused else _FILL)
    inner = strip.get_rect().inflate(-2 * gap_px - 2, -gap_px - 2)
    buttons = []

    def add_button(label: str, command: Command, left_px: int, top_px: int, highlighted: bool = False) -> int:
        """Draw and record a button, and return the x position for the next one."""
        rect = draw_chip(strip, label, (left_px, top_px), size_px, *((AMBER, NAVY) if highlighted else (SLATE, WHITE)))
        buttons.append(Button(rect.move(corner_px), HudClick(command, number)))
        return rect.right + gap_px

    add_remove_left_px = inner.right - chip_width_px("+", size_px) - chip_width_px("×", size_px) - gap_px
    add_button("×", Command.REMOVE_PANE, add_button("+", Command.ADD_PANE, add_remove_left_px, inner.top), inner.top)
    settings_px = chip_width_px(size, size_px) + chip_width_px(fov, size_px) + 2 * gap_px
    name = truncate_text(name, size_px, add_remove_left_px - inner.left - size_px - (settings_px if wide else 0), True)
    left_px = add_button(name, Command.MODEL_MENU, inner.left, inner.top, focused)
    top_px = inner.top
    if not wide:
        left_px = inner.left
        top_px += step_px
    add_button(fov, Command.FOV_MENU, add_button(size, Command.SIZE_MENU, left_px, top_px), top_px)
    return strip, buttons, inner.move_to(top=top_px + step_px, height=inner.bottom - top_px - step_px).move(corner_px)
