"""The model's card, the bar over the panes, and the bar of hints."""

from functools import lru_cache

import pygame

from ...core.units import altitude_text, range_text
from ...optics.screen import Monitor
from ...optics.settings import size_and_distance_text
from ...render.projection import Projection
from ...world.weather import visibility_text
from ..keys import keyboard
from ..keys.bindings import Hint, key_hint, named
from ..keys.commands import Command
from ..text import AMBER, MUTED, NAVY, WHITE, fit, line_height, width_of, wrap, write
from ..view import View
from ..widgets import Button, chip, chip_width, panel
from .frame_state import FrameState
from .hit_map import HudButton, HudClick
from .inspector import aspect_text, haze_text
from .overlay import Overlay

_HAZE_WORDS = {"rows": "haze in 16 rows", "smooth": "smooth haze", "off": "haze off"}
_WIDE_HEADER = 80  # text sizes; a narrower one gives the captions' key a line of its own


def pace_text(pace: float) -> str:
    return f"{pace:g}× speed" if pace >= 1 else f"1/{1 / pace:g} speed"


def _status(moment: FrameState, projection: Projection) -> list[str]:
    lines = projection.sightlines
    parts = [] if lines.haze_mode == "off" else [f"visibility {visibility_text(lines.scene.weather.visibility_m)}"]
    if moment.aboard is not None:
        parts.append(f"in {projection.sightlines.scene.traffic.fleet.names[moment.aboard]}")
    if moment.following and moment.selected is not None:
        parts.append("following")
    if moment.pace != 1:
        parts.append(pace_text(moment.pace))
    return parts


def _haze_hint(projection: Projection) -> Hint:
    """Always on show, since the rows look like a drawing error until they are named."""
    return key_hint(Command.HAZE, _HAZE_WORDS[projection.sightlines.haze_mode])


def _hint_width(hint: Hint, size_px: int) -> int:
    return chip_width(hint.keys, size_px) + size_px // 3 + width_of(hint.does, size_px)


def _draw_hint(surface: pygame.Surface, hint: Hint, at_px: tuple[int, int], size_px: int) -> pygame.Rect:
    cap = chip(surface, hint.keys, at_px, size_px)
    return cap.union(
        write(surface, hint.does, (cap.right + size_px // 3, cap.centery), size_px, MUTED, anchor="midleft")
    )


def card(moment: FrameState, projection: Projection, widest_px: int, size_px: int) -> pygame.Surface:
    model = projection.model
    status = " · ".join([str(projection.screen), *_status(moment, projection)])
    return _card(model.name, model.summary, status, _haze_hint(projection), moment.paused, widest_px, size_px)


def draw_bearings(
    surface: pygame.Surface, card_rect: pygame.Rect, moment: FrameState, projection: Projection, size_px: int
) -> None:
    """The free camera's altitude and heading, in the card's corner. They change too often to be part of it."""
    camera = projection.sightlines.camera
    words = f"{altitude_text(camera.position_m.item(2))} · {round(camera.heading_deg) % 360:03d}°"
    room_px = card_rect.width - width_of(projection.model.name, size_px * 4 // 3, True) - 3 * size_px
    if not moment.paused and camera.aboard is None and width_of(words, size_px) < room_px:
        write(
            surface,
            words,
            card_rect.move(-size_px * 3 // 4, size_px * 3 // 4).topright,
            size_px,
            MUTED,
            anchor="topright",
        )


@lru_cache(maxsize=4)
def _card(
    name: str, summary: str, status: str, haze: Hint, paused: bool, widest_px: int, size_px: int
) -> pygame.Surface:
    pad_px = size_px * 3 // 4
    title_px = size_px * 4 // 3
    step_px = line_height(size_px)
    room_px = max(min(widest_px, 36 * size_px) - 2 * pad_px, 1)
    flag_px = paused * (chip_width("Paused", size_px) + pad_px)
    name = fit(name, title_px, room_px - flag_px, True)
    rows = [(line, WHITE) for line in wrap(summary, size_px, room_px, most=2)] + [
        (fit(status, size_px, room_px), MUTED)
    ]
    haze_left_px = width_of(status, size_px) + size_px
    if haze_left_px + _hint_width(haze, size_px) > room_px:
        haze_left_px = 0
        rows = [*rows, ("", MUTED)]
    haze_right_px = min(haze_left_px + _hint_width(haze, size_px), room_px)
    width_px = max(
        width_of(name, title_px, True) + flag_px, haze_right_px, *(width_of(line, size_px) for line, _ in rows)
    )
    card = pygame.Surface(
        (width_px + 2 * pad_px, line_height(title_px) + len(rows) * step_px + size_px), pygame.SRCALPHA
    )
    panel(card, card.get_rect(), size_px // 2)
    title = write(card, name, (pad_px, size_px // 2), title_px, AMBER, bold=True)
    if paused:
        chip(card, "Paused", (card.width - flag_px, title.centery - step_px // 2), size_px)
    for number, (line, colour) in enumerate(rows):
        write(card, line, (pad_px, title.bottom + number * step_px), size_px, colour)
    _draw_hint(card, haze, (pad_px + haze_left_px, title.bottom + (len(rows) - 1) * step_px), size_px)
    return card


def bar_height(size_px: int) -> int:
    return line_height(size_px) + size_px * 2 // 3


def header_height(width_px: int, size_px: int, monitor: Monitor) -> int:
    return bar_height(size_px) + line_height(size_px) * (width_px < _WIDE_HEADER * size_px or monitor.assumed)


def _captions_key(monitor: Monitor, room_px: int, size_px: int) -> str:
    """The long form if it fits."""
    full = "Percentages: your range against a real pilot's, on plain sky"
    short = "% of a real pilot's range, on sky"
    if monitor.assumed:
        full += f" · assumes {size_and_distance_text(monitor)}: see Esc, My screen"
        short += f" · assumes {size_and_distance_text(monitor)} (Esc, My screen)"
    if (sensitivity := monitor.sensitivity) != 1:
        full += f" · your drilled eye is {sensitivity:g}× the usual"
        short += f" · your eye {sensitivity:g}×"
    return full if width_of(full, size_px) <= room_px else short


def draw_header(surface: pygame.Surface, moment: FrameState, view: View, projection: Projection, size_px: int) -> None:
    """Over the panes: what they compare, and what all of them share."""
    rect = pygame.Rect(0, 0, surface.width, bar_height(size_px)).inflate(-size_px, 0)
    title = view.layout if view.layout and not view.edited else "Side by side"
    title += (", at equal size (resampled)" if view.equal_size else "") + (" · Paused" if moment.paused else "")
    left_px = write(surface, title, rect.midleft, size_px, AMBER, bold=True, anchor="midleft").right + size_px
    facts = _status(moment, projection)
    if (selected := moment.selected) is not None:
        lines = projection.sightlines
        facts[:0] = (
            f"{lines.scene.traffic.fleet.names[selected]} at {range_text(float(lines.range_m[selected]))}",
            aspect_text(lines, selected),
            *([] if lines.haze_mode == "off" else [f"haze {haze_text(projection, selected)}"]),
        )
    haze = _haze_hint(projection)
    haze_px = _hint_width(haze, size_px)
    if left_px + width_of("".join(facts[:1]), size_px) + size_px + haze_px <= rect.right:
        rect.width = _draw_hint(surface, haze, (rect.right - haze_px, size_px // 3), size_px).left - size_px - rect.left
    if selected is not None and header_height(surface.width, size_px, moment.monitor) > rect.height:
        key = _captions_key(moment.monitor, surface.width - size_px, size_px)
        write(surface, key, (rect.left, rect.bottom - size_px // 4), size_px, MUTED)
    elif selected is not None:
        room_px = rect.right - left_px - width_of(" · ".join(facts), size_px) - 2 * size_px
        key = _captions_key(moment.monitor, room_px, size_px)
        rect.width -= write(surface, key, rect.midright, size_px, MUTED, anchor="midright").width + 2 * size_px
    while len(facts) > 1 and width_of(" · ".join(facts), size_px) > rect.right - left_px:
        facts.pop()
    text = fit(" · ".join(facts), size_px, rect.right - left_px)
    write(surface, text, (left_px, rect.centery), size_px, anchor="midleft")


@lru_cache(maxsize=4)
def _hints(
    _: keyboard.Layout, *, aiming: bool, comparing: bool, on_map: bool, free: bool, selected: bool, paused: bool
) -> tuple[Hint, ...]:
    """Most needed first, since a narrow window drops the last. The names of the keys depend on the layout."""
    select = Hint("Click", "select", Command.NEXT_AIRCRAFT)
    hints = [Hint("Right-click", "free the mouse", Command.CURSOR)] if aiming else []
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
            key_hint(Command.NEXT_SIZE, "size"),
            key_hint(Command.WIDER, "FOV"),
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
        hints += [Hint(named("{W}{A}{S}{D}"), "fly")] if free else [key_hint(Command.RECENTRE, "recentre")]
        hints += [
            Hint(named("{Z}"), "zoom"),
            key_hint(Command.COCKPIT, "cockpit" if free else "leave cockpit"),
            key_hint(Command.MAP, "map"),
        ]
    return (*hints, key_hint(Command.PAUSE, "resume" if paused else "pause"))


@lru_cache(maxsize=4)
def _hint_bar(
    hints: tuple[Hint, ...], window_px: tuple[int, int], size_px: int
) -> tuple[pygame.Surface, list[HudButton]]:
    width_px = window_px[0]
    top_px = window_px[1] - bar_height(size_px)
    bar = pygame.Surface((width_px, bar_height(size_px)))
    bar.fill(NAVY)
    buttons = []

    def span_px(hint: Hint) -> int:
        return _hint_width(hint, size_px) + size_px

    always = [key_hint(Command.HELP, "help"), key_hint(Command.MENU, "menu")]
    always_px = width_px - sum(map(span_px, always))
    for left_px, right_px, group in (
        (size_px // 2, always_px, hints),
        (max(always_px, 0) + size_px // 2, 10**6, always),
    ):
        for hint in group:
            if left_px + span_px(hint) > right_px:
                break
            rect = _draw_hint(bar, hint, (left_px, size_px // 3), size_px)
            if hint.command:
                buttons.append(Button(rect.inflate(size_px // 2, size_px // 2).move(0, top_px), HudClick(hint.command)))
            left_px += span_px(hint)
    return bar, buttons


def draw_hints(
    surface: pygame.Surface, moment: FrameState, overlay: Overlay, view: View, size_px: int
) -> list[HudButton]:
    hints = _hints(
        keyboard.layout(),
        aiming=view.aiming,
        comparing=view.comparing,
        on_map=view.map.mode == "full",
        free=moment.aboard is None,
        selected=moment.selected is not None,
        paused=moment.paused,
    )
    own = overlay.hints()
    taken = {hint.keys for hint in own}
    usual = hints[: view.aiming] if overlay.bare else hints
    hints = (*own, *(hint for hint in usual if hint.keys not in taken))
    bar, buttons = _hint_bar(hints, surface.size, size_px)
    surface.blit(bar, (0, surface.height - bar.height))
    return buttons
