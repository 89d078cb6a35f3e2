"""The model's card, the bar over the panes, and the bar of hints and messages."""

import re
from functools import lru_cache

import pygame

from ...app.game import Game
from ...app.input.bindings import keys_for, named
from ...app.windows.view import View
from ...core.units import altitude_text, range_text
from ...render.projection import Projection
from ...world.weather import visibility_text
from ..text import AMBER, MUTED, NAVY, RED, WHITE, Colour, fit, line_height, width_of, wrap, write
from ..widgets import Button, chip, chip_width, panel
from .inspector import aspect_text, haze_text

Hint = tuple[str, str, str]  # keys, what they do, and the action that a click on it takes
_MOST_MESSAGE_LINES = 4
_HAZE_WORDS = {"rows": "haze in 16 rows", "smooth": "smooth haze", "off": "haze off"}


def _status(game: Game, projection: Projection) -> list[str]:
    lines = projection.lines
    parts = [] if lines.haze_mode == "off" else [f"visibility {visibility_text(lines.scene.weather.visibility_m)}"]
    if game.camera.aboard is not None:
        parts.append(f"in {game.world.fleet.names[game.camera.aboard]}")
    if game.following and game.selected is not None:
        parts.append("following")
    return parts


def _haze_hint(projection: Projection) -> Hint:
    """Always on show, since the rows look like a drawing error until they are named."""
    return keys_for("haze"), _HAZE_WORDS[projection.lines.haze_mode], "haze"


def _hint_width(hint: Hint, size_px: int) -> int:
    return chip_width(hint[0], size_px) + size_px // 3 + width_of(hint[1], size_px)


def _draw_hint(surface: pygame.Surface, hint: Hint, at_px: tuple[int, int], size_px: int) -> pygame.Rect:
    cap = chip(surface, hint[0], at_px, size_px)
    return cap.union(write(surface, hint[1], (cap.right + size_px // 3, cap.centery), size_px, MUTED, anchor="midleft"))


def card(game: Game, projection: Projection, widest_px: int, size_px: int) -> pygame.Surface:
    model, status = projection.model, " · ".join([str(projection.screen), *_status(game, projection)])
    return _card(model.name, model.summary, status, _haze_hint(projection), game.paused, widest_px, size_px)


def draw_bearings(
    surface: pygame.Surface, card_rect: pygame.Rect, game: Game, projection: Projection, size_px: int
) -> None:
    """The free camera's altitude and heading, in the card's corner. They change too often to be part of it."""
    camera = projection.lines.camera
    words = f"{altitude_text(camera.position_m.item(2))} · {round(camera.heading_deg) % 360:03d}°"
    room_px = card_rect.width - width_of(projection.model.name, size_px * 4 // 3, True) - 3 * size_px
    if not game.paused and camera.aboard is None and width_of(words, size_px) < room_px:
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
    pad_px, title_px, step_px = size_px * 3 // 4, size_px * 4 // 3, line_height(size_px)
    room_px = max(min(widest_px, 36 * size_px) - 2 * pad_px, 1)
    flag_px = paused * (chip_width("Paused", size_px) + pad_px)
    name = fit(name, title_px, room_px - flag_px, True)
    rows = [(line, WHITE) for line in wrap(summary, size_px, room_px, most=2)] + [
        (fit(status, size_px, room_px), MUTED)
    ]
    haze_left_px = width_of(status, size_px) + size_px
    if haze_left_px + _hint_width(haze, size_px) > room_px:
        haze_left_px, rows = 0, [*rows, ("", MUTED)]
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


def draw_header(surface: pygame.Surface, game: Game, view: View, projection: Projection, size_px: int) -> None:
    """Over the panes: what they compare, and what all of them share."""
    rect = pygame.Rect(0, 0, surface.width, bar_height(size_px)).inflate(-size_px, 0)
    title = view.layout if view.layout and not view.edited else "Side by side"
    title += (", at equal size (resampled)" if view.equal_size else "") + (" · Paused" if game.paused else "")
    left_px = write(surface, title, rect.midleft, size_px, AMBER, bold=True, anchor="midleft").right + size_px
    facts = _status(game, projection)
    if (selected := game.selected) is not None:
        lines = projection.lines
        facts[:0] = (
            f"{game.world.fleet.names[selected]} at {range_text(float(lines.range_m[selected]))}",
            aspect_text(lines, selected),
            *([] if lines.haze_mode == "off" else [f"haze {haze_text(projection, selected)}"]),
        )
    haze = _haze_hint(projection)
    haze_px = _hint_width(haze, size_px)
    if left_px + width_of("".join(facts[:1]), size_px) + size_px + haze_px <= rect.right:
        rect.width = _draw_hint(surface, haze, (rect.right - haze_px, size_px // 3), size_px).left - size_px - rect.left
    while len(facts) > 1 and width_of(" · ".join(facts), size_px) > rect.right - left_px:
        facts.pop()
    text = fit(" · ".join(facts), size_px, rect.right - left_px)
    left_px = write(surface, text, (left_px, rect.centery), size_px, anchor="midleft").right + 2 * size_px
    key = "Percentages: your predicted range against a real pilot's"
    if selected is not None and width_of(key, size_px) < rect.right - left_px:
        write(surface, key, rect.midright, size_px, MUTED, anchor="midright")


def _hints(game: Game, view: View) -> tuple[Hint, ...]:
    """Most needed first, since a narrow window drops the last."""

    def key(action: str, does: str) -> Hint:
        return keys_for(action), does, action

    hints = [("Right-click", "free the mouse", "cursor")] if view.aiming else []
    hints += [("1–7", "model", "model menu"), key("compare", "next layout" if view.comparing else "compare")]
    if view.map.mode == "full":
        hints += [
            key("map", "close map"),
            ("Wheel", "zoom", ""),
            ("Drag", "pan", ""),
            ("Click", "select", "next aircraft"),
        ]
    elif view.comparing:
        hints += [key("next pane", "next pane"), key("loupe", "loupe"), key("next size", "size"), key("wider", "FOV")]
        hints += [key("equal size", "equal size"), key("chart", "chart"), ("Tab", "aircraft", "next aircraft")]
    else:
        if game.selected is None:
            hints.append(("Click", "select", "next aircraft"))
        else:
            hints += [key("follow", "follow"), key("loupe", "loupe")]
        hints += [] if view.aiming else [("Drag", "look", "")]
        hints += [key("labels", "labels"), *[(named("{W}{A}{S}{D}"), "fly", "")] * (game.camera.aboard is None)]
        hints.append((named("{Z}"), "zoom", ""))
        hints += [key("cockpit", "cockpit" if game.camera.aboard is None else "leave cockpit"), key("map", "map")]
    return (*hints, key("pause", "resume" if game.paused else "pause"))


@lru_cache(maxsize=4)
def _hint_bar(hints: tuple[Hint, ...], window_px: tuple[int, int], size_px: int) -> tuple[pygame.Surface, list[Button]]:
    width_px, top_px = window_px[0], window_px[1] - bar_height(size_px)
    bar = pygame.Surface((width_px, bar_height(size_px)))
    bar.fill(NAVY)
    buttons = []

    def span_px(hint: Hint) -> int:
        return _hint_width(hint, size_px) + size_px

    always = [(keys_for(action), action, action) for action in ("help", "menu")]
    always_px = width_px - sum(map(span_px, always))
    for left_px, right_px, group in (
        (size_px // 2, always_px, hints),
        (max(always_px, 0) + size_px // 2, 10**6, always),
    ):
        for hint in group:
            if left_px + span_px(hint) > right_px:
                break
            rect = _draw_hint(bar, hint, (left_px, size_px // 3), size_px)
            if hint[2]:
                buttons.append(Button(rect.inflate(size_px // 2, size_px // 2).move(0, top_px), hint[2]))
            left_px += span_px(hint)
    return bar, buttons


def draw_hints(surface: pygame.Surface, game: Game, view: View, size_px: int) -> list[Button]:
    bar, buttons = _hint_bar(_hints(game, view), surface.size, size_px)
    surface.blit(bar, (0, surface.height - bar.height))
    return buttons


def notices(game: Game, widest_px: int, size_px: int) -> pygame.Surface:
    """Empty if there is nothing to say."""
    problems = [(f"Problem: {_brief(problem)}", RED) for problem in list(game.notices.problems.values())[-2:]]
    return _notices((*problems, (named(game.notices.message), WHITE)), min(widest_px, 70 * size_px), size_px)


def _brief(problem: str) -> str:
    """With no list of choices after a good guess, since a window has less room than a terminal."""
    return re.sub(r'(?<="\?) Choose from: .*?\.(?= |$)', "", problem)


@lru_cache(maxsize=4)
def _notices(messages: tuple[tuple[str, Colour], ...], widest_px: int, size_px: int) -> pygame.Surface:
    room_px, step_px = max(widest_px - 2 * size_px, 1), line_height(size_px)
    rows = [
        (line, colour) for text, colour in messages for line in wrap(text, size_px, room_px, most=_MOST_MESSAGE_LINES)
    ]
    if not rows:
        return pygame.Surface((0, 0))
    width_px = max(width_of(line, size_px) for line, _ in rows) + 2 * size_px
    board = pygame.Surface((width_px, len(rows) * step_px + size_px), pygame.SRCALPHA)
    panel(board, board.get_rect(), size_px // 2, 255)
    for number, (line, colour) in enumerate(rows):
        write(board, line, (size_px, size_px // 2 + number * step_px), size_px, colour)
    return board
