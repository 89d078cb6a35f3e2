"""This module draws the HUD's text bars: the model's card, the header above the panes, and the bar of key hints."""

from functools import lru_cache

import pygame

from ...core.units import altitude_text, range_text
from ...optics.screen import Monitor
from ...optics.settings import size_and_distance_text
from ...render.projection import Projection
from ...world.weather import visibility_text
from ..keys import keyboard
from ..keys.bindings import Hint, key_hint, localise_key_names
from ..keys.commands import Command
from ..text import (
    AMBER,
    MUTED,
    NAVY,
    PICTURE_CACHE,
    WHITE,
    draw_text,
    line_height,
    text_width,
    truncate_text,
    wrap_text,
)
from ..view import View
from ..widgets import Button, chip_width_px, draw_chip, draw_panel
from .frame_state import FrameState, Overlay
from .hit_map import HudButton, HudClick
from .inspector import aspect_text, haze_text

_HAZE_MODE_TEXT = {"rows": "haze in 16 rows", "smooth": "smooth haze", "off": "haze off"}
# If the header's width is less than this multiple of the text size, the captions' legend gets a line of its own.
_WIDE_HEADER = 80


def pace_text(pace: float) -> str:
    """Return the rate of simulated time as text, such as "2× speed" or "1/4 speed"."""
    return f"{pace:g}× speed" if pace >= 1 else f"1/{1 / pace:g} speed"


def bar_height(size_px: int) -> int:
    """Return the height of a bar that holds one line of text of size `size_px`."""
    return line_height(size_px) + size_px * 2 // 3


def header_height(width_px: int, size_px: int, monitor: Monitor) -> int:
    """Return the height of the header above the panes, which has a second line if its legend needs one."""
    two_lines = width_px < _WIDE_HEADER * size_px or monitor.assumed
    return bar_height(size_px) + (line_height(size_px) if two_lines else 0)


def card_image(state: FrameState, projection: Projection, max_width_px: int, size_px: int) -> pygame.Surface:
    """Return a picture of the card that names the model and gives its summary, the screen and the game's status."""
    model = projection.model
    status = " · ".join([str(projection.screen), *_status_phrases(state, projection)])
    return _render_card(model.name, model.summary, status, _haze_hint(projection), state.paused, max_width_px, size_px)


def draw_altitude_and_heading(
    surface: pygame.Surface, card_rect: pygame.Rect, state: FrameState, projection: Projection, size_px: int
) -> None:
    """Draw the free camera's altitude and heading in the card's corner. They change too often to be cached with it."""
    camera = projection.sightlines.camera
    text = f"{altitude_text(camera.position_m.item(2))} · {round(camera.heading_deg) % 360:03d}°"
    available_px = card_rect.width - text_width(projection.model.name, size_px * 4 // 3, True) - 3 * size_px
    if not state.paused and camera.aboard is None and text_width(text, size_px) < available_px:
        corner_px = card_rect.move(-size_px * 3 // 4, size_px * 3 // 4).topright
        draw_text(surface, text, corner_px, size_px, MUTED, anchor="topright")


def draw_header(surface: pygame.Surface, state: FrameState, view: View, projection: Projection, size_px: int) -> None:
    """Draw the bar above the panes, which names the comparison and gives the facts that all the panes share."""
    rect = pygame.Rect(0, 0, surface.width, bar_height(size_px)).inflate(-size_px, 0)
    title = view.layout if view.layout and not view.edited else "Side by side"
    if view.equal_size:
        title += ", at equal size (resampled)"
    if state.paused:
        title += " · Paused"
    left_px = draw_text(surface, title, rect.midleft, size_px, AMBER, bold=True, anchor="midleft").right + size_px
    facts = _status_phrases(state, projection)
    if (selected := state.selected) is not None:
        sightlines = projection.sightlines
        facts[:0] = (
            f"{sightlines.scene.traffic.fleet.names[selected]} at {range_text(float(sightlines.range_m[selected]))}",
            aspect_text(sightlines, selected),
            *([] if sightlines.haze_mode == "off" else [f"haze {haze_text(projection, selected)}"]),
        )
    haze = _haze_hint(projection)
    haze_px = _hint_width(haze, size_px)
    if left_px + text_width("".join(facts[:1]), size_px) + size_px + haze_px <= rect.right:
        rect.width = _draw_hint(surface, haze, (rect.right - haze_px, size_px // 3), size_px).left - size_px - rect.left
    if selected is not None and header_height(surface.width, size_px, state.monitor) > rect.height:
        legend = _captions_legend(state.monitor, surface.width - size_px, size_px)
        draw_text(surface, legend, (rect.left, rect.bottom - size_px // 4), size_px, MUTED)
    elif selected is not None:
        available_px = rect.right - left_px - text_width(" · ".join(facts), size_px) - 2 * size_px
        legend = _captions_legend(state.monitor, available_px, size_px)
        rect.width -= draw_text(surface, legend, rect.midright, size_px, MUTED, anchor="midright").width + 2 * size_px
    while len(facts) > 1 and text_width(" · ".join(facts), size_px) > rect.right - left_px:
        facts.pop()
    text = truncate_text(" · ".join(facts), size_px, rect.right - left_px)
    draw_text(surface, text, (left_px, rect.centery), size_px, anchor="midleft")


def draw_hints(
    surface: pygame.Surface, state: FrameState, overlay: Overlay, view: View, size_px: int
) -> list[HudButton]:
    """Draw the bar of key hints at the bottom of the window, and return a button for each hint that can be clicked."""
    usual = _usual_hints(
        keyboard.current_layout(),
        aiming=view.mouse_captured,
        comparing=view.comparing,
        on_map=view.map.mode == "full",
        free_camera=state.aboard is None,
        selected=state.selected is not None,
        paused=state.paused,
    )
    if overlay.bare:
        usual = usual[:1] if view.mouse_captured else ()  # Keep only the hint that says how to free the mouse.
    bar, buttons = _render_hint_bar(overlay.hints(), usual, surface.size, size_px)
    surface.blit(bar, (0, surface.height - bar.height))
    return buttons


def _status_phrases(state: FrameState, projection: Projection) -> list[str]:
    """Return phrases for the visibility, whose cockpit this is, whether the view follows, and the rate of time.

    Each is left out where it does not apply.
    """
    sightlines = projection.sightlines
    parts = []
    if sightlines.haze_mode != "off":
        parts.append(f"visibility {visibility_text(sightlines.scene.weather.visibility_m)}")
    if state.aboard is not None:
        parts.append(f"cockpit: {sightlines.scene.traffic.fleet.names[state.aboard]}")
    if state.following and state.selected is not None:
        parts.append("following")
    if state.pace != 1:
        parts.append(pace_text(state.pace))
    return parts


def _haze_hint(projection: Projection) -> Hint:
    """Return the hint that names the haze mode. It is always shown, or the haze rows would look like a fault."""
    return key_hint(Command.HAZE, _HAZE_MODE_TEXT[projection.sightlines.haze_mode])


def _hint_width(hint: Hint, size_px: int) -> int:
    return chip_width_px(hint.keys, size_px) + size_px // 3 + text_width(hint.description, size_px)


def _draw_hint(surface: pygame.Surface, hint: Hint, at_px: tuple[int, int], size_px: int) -> pygame.Rect:
    key_cap = draw_chip(surface, hint.keys, at_px, size_px)
    return key_cap.union(
        draw_text(
            surface, hint.description, (key_cap.right + size_px // 3, key_cap.centery), size_px, MUTED, anchor="midleft"
        )
    )


@PICTURE_CACHE
def _render_card(
    name: str, summary: str, status: str, haze: Hint, paused: bool, max_width_px: int, size_px: int
) -> pygame.Surface:
    """Return a picture of the model's card, no larger than its text needs."""
    pad_px = size_px * 3 // 4
    title_px = size_px * 4 // 3
    step_px = line_height(size_px)
    available_px = max(min(max_width_px, 36 * size_px) - 2 * pad_px, 1)
    paused_chip_px = chip_width_px("Paused", size_px) + pad_px if paused else 0
    name = truncate_text(name, title_px, available_px - paused_chip_px, True)
    rows = [(line, WHITE) for line in wrap_text(summary, size_px, available_px, max_lines=2)]
    rows.append((truncate_text(status, size_px, available_px), MUTED))
    haze_left_px = text_width(status, size_px) + size_px
    if haze_left_px + _hint_width(haze, size_px) > available_px:
        haze_left_px = 0
        rows = [*rows, ("", MUTED)]
    haze_right_px = min(haze_left_px + _hint_width(haze, size_px), available_px)
    width_px = max(
        text_width(name, title_px, True) + paused_chip_px,
        haze_right_px,
        *(text_width(line, size_px) for line, _ in rows),
    )
    card = pygame.Surface(
        (width_px + 2 * pad_px, line_height(title_px) + len(rows) * step_px + size_px), pygame.SRCALPHA
    )
    draw_panel(card, card.get_rect(), size_px // 2)
    title = draw_text(card, name, (pad_px, size_px // 2), title_px, AMBER, bold=True)
    if paused:
        draw_chip(card, "Paused", (card.width - paused_chip_px, title.centery - step_px // 2), size_px)
    for number, (line, colour) in enumerate(rows):
        draw_text(card, line, (pad_px, title.bottom + number * step_px), size_px, colour)
    _draw_hint(card, haze, (pad_px + haze_left_px, title.bottom + (len(rows) - 1) * step_px), size_px)
    return card


def _captions_legend(monitor: Monitor, available_px: int, size_px: int) -> str:
    """Return the text that explains the percentages in the panes' captions, in its long form if that fits."""
    full = "Percentages: your range against a real pilot's, on plain sky"
    short = "% of a real pilot's range, on sky"
    if monitor.assumed:
        full += f" · assumes {size_and_distance_text(monitor)}: see Esc, My screen"
        short += f" · assumes {size_and_distance_text(monitor)} (Esc, My screen)"
    if (sensitivity := monitor.sensitivity) != 1:
        full += f" · your drilled eye is {sensitivity:g}× the usual"
        short += f" · your eye {sensitivity:g}×"
    return full if text_width(full, size_px) <= available_px else short


@lru_cache(maxsize=4)
def _usual_hints(
    _: keyboard.KeyboardLayout,
    *,
    aiming: bool,
    comparing: bool,
    on_map: bool,
    free_camera: bool,
    selected: bool,
    paused: bool,
) -> tuple[Hint, ...]:
    """Return the key hints that suit the situation, the most useful first, because a narrow window omits the last.

    The keyboard layout is an argument only so that it is part of the cache's key: the names of the keys depend on it.
    """
    select = Hint("Click", "select", Command.NEXT_AIRCRAFT)
    hints = [Hint("Right-click", "free the mouse", Command.TOGGLE_CURSOR)] if aiming else []
    hints += [
        Hint("1–7", "model", Command.MODEL_MENU),
        key_hint(Command.NEXT_LAYOUT, "next layout" if comparing else "compare"),
    ]
    if on_map:
        hints += [key_hint(Command.MAP, "close map"), Hint("Wheel", "zoom"), Hint("Drag", "pan"), select]
    elif comparing:
        hints += [
            key_hint(Command.NEXT_PANE, "next pane"),
            key_hint(Command.LOUPE, "loupe"),
            key_hint(Command.NEXT_SCREEN_SIZE, "size"),
            key_hint(Command.WIDER_FOV, "FOV"),
            key_hint(Command.EQUAL_SIZE, "equal size"),
            key_hint(Command.CHART, "chart"),
            Hint("Tab", "aircraft", Command.NEXT_AIRCRAFT),
        ]
    else:
        if not selected:
            hints.append(select)
        else:
            hints += [key_hint(Command.FOLLOW, "follow"), key_hint(Command.LOUPE, "loupe")]
        hints += [] if aiming else [Hint("Drag", "look")]
        hints.append(key_hint(Command.LABELS, "labels"))
        hints += (
            [Hint(localise_key_names("{W}{A}{S}{D}"), "fly")]
            if free_camera
            else [key_hint(Command.RECENTRE, "recentre")]
        )
        hints += [
            Hint(localise_key_names("{Z}"), "zoom"),
            key_hint(Command.COCKPIT, "cockpit" if free_camera else "leave cockpit"),
            *([] if free_camera else [key_hint(Command.MAIN_ACTION, "fly")]),
            key_hint(Command.MAP, "map"),
        ]
    return (*hints, key_hint(Command.PAUSE, "resume" if paused else "pause"))


@PICTURE_CACHE
def _render_hint_bar(
    overlay_hints: tuple[Hint, ...], usual: tuple[Hint, ...], window_px: tuple[int, int], size_px: int
) -> tuple[pygame.Surface, list[HudButton]]:
    """Return a picture of the bar with as many hints as fit, and its buttons. Help and menu are always at the right."""
    overlay_keys = {hint.keys for hint in overlay_hints}
    hints = [*overlay_hints, *(hint for hint in usual if hint.keys not in overlay_keys)]
    width_px = window_px[0]
    top_px = window_px[1] - bar_height(size_px)
    bar = pygame.Surface((width_px, bar_height(size_px)))
    bar.fill(NAVY)
    buttons = []

    def spacing_px(hint: Hint) -> int:
        return _hint_width(hint, size_px) + size_px

    fixed_hints = [key_hint(Command.HELP, "help"), key_hint(Command.MENU, "menu")]
    fixed_left_px = width_px - sum(map(spacing_px, fixed_hints))
    for left_px, right_px, group in (
        (size_px // 2, fixed_left_px, hints),
        (max(fixed_left_px, 0) + size_px // 2, 10**6, fixed_hints),
    ):
        for hint in group:
            if left_px + spacing_px(hint) > right_px:
                break
            rect = _draw_hint(bar, hint, (left_px, size_px // 3), size_px)
            if hint.command:
                buttons.append(Button(rect.inflate(size_px // 2, size_px // 2).move(0, top_px), HudClick(hint.command)))
            left_px += spacing_px(hint)
    return bar, buttons
