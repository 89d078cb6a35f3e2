"""This module adds the fight's own parts to the HUD: its status, banners, buttons for the head, and practice aids."""

from functools import lru_cache

import numpy as np
import pygame

from ...core.formatting import clock_text
from ...core.units import range_text
from ...models.sims import full_name
from ...ui.hud.frame_state import FrameState
from ...ui.hud.gauges import STICK_KEYS, Banner, FlyingOverlay, draw_edge_pointer, draw_tag, ground_warning, stick_hints
from ...ui.hud.hit_map import HitMap, HudButton, HudClick
from ...ui.hud.viewports import Viewport
from ...ui.keys.bindings import Binding, Hint, key_hint, localise_key_names
from ...ui.keys.commands import Command
from ...ui.layout import Box, draw_card, draw_label
from ...ui.text import AMBER, GREEN, MUTED, NAVY, RED, SLATE, WHITE, Colour, line_height, text_width
from ...ui.widgets import Button
from .duel import BANDIT, FIRING_CONE_DEG, HOLD_S, MAX_FIGHT_S, PLAYER, Duel, FightOutcome
from .padlock import Padlock
from .practice import LastBearing, Wingman
from .summary import outcome_title

# The buttons lie in two rows, as the keys I, J, K and L do. Each has its command, its key and its label.
_VIEW_BUTTONS = (
    (Command.FOLLOW, "{F}", "Padlock"),
    (Command.SNAP_UP, "{I}", "Up"),
    (Command.RECENTRE, "", "Ahead"),
    (Command.SNAP_LEFT, "{J}", "Left"),
    (Command.CHECK_SIX, "{K}", "Six"),
    (Command.SNAP_RIGHT, "{L}", "Right"),
)
_WINGMAN_COLOUR: Colour = (130, 214, 255)
_REASON_S = 3.0  # The reason why a count stopped is shown for this long.


class FightOverlay(FlyingOverlay):
    """Draws the fight's HUD. Nothing in it marks where the bandit is now."""

    bare = True
    title = "The fight"
    show_head_up_display = False  # The head-up display would cover the bandit just as he comes to the nose.
    keys = (
        *STICK_KEYS,
        Binding("Shift+{S}", "pull all the g, and lose speed"),
        Binding("{F}", "padlock him, if you see him"),
        Binding("{J} {L}", "snap left, right; again for more"),
        Binding("{I}", "snap up the lift line"),
        Binding("{K}", "check six; again for the other side"),
        Binding("Space", "look ahead"),
        Binding("Drag, arrows", "look around; Shift is faster"),
        Binding("{Z}, {[} {]}", "zoom, field of view"),
        Binding("1–7", "how he is drawn"),
        Binding("Backspace", "knock it off, and debrief"),
        Binding("{P}, {R}, {M}", "pause, restart, mute"),
    )

    def __init__(self, duel: Duel, padlock: Padlock, wingman: Wingman) -> None:
        self._duel = duel
        self._padlock = padlock
        self._wingman = wingman

    def hints(self) -> tuple[Hint, ...]:
        if self._duel.outcome:
            return key_hint(Command.MAIN_ACTION, "results"), Hint("Backspace", "debrief", Command.KNOCK_IT_OFF)
        return (
            *stick_hints(),
            key_hint(Command.RECENTRE, "ahead"),
            Hint("Backspace", "knock it off", Command.KNOCK_IT_OFF),
            Hint(localise_key_names("{M}"), "mute", Command.MUTE),
            Hint(localise_key_names("{Q}{E}"), "throttle"),
            Hint(localise_key_names("Shift+{S}"), "pull hard"),
            Hint("Drag", "look"),
            Hint(localise_key_names("{Z}"), "zoom"),
            key_hint(Command.PAUSE, "pause"),
        )

    def strip_height_px(self, window_px: tuple[int, int], size_px: int) -> int:
        return super().strip_height_px(window_px, size_px) if self.gauges else 0

    def draw(self, surface: pygame.Surface, state: FrameState, hit_map: HitMap, strip: pygame.Rect) -> None:
        duel = self._duel
        viewport = hit_map.viewports[0]
        size_px = hit_map.text_size_px
        beaten = duel.outcome and duel.outcome.winner == BANDIT
        if state.aboard is not None and (beaten or duel.held_s(BANDIT)):
            pygame.draw.rect(surface, RED, viewport.rect, size_px if beaten else size_px // 3)
        if not duel.outcome and (bearing := self._wingman.last_bearing):
            _draw_last_bearing(surface, viewport, bearing, size_px)
        super().draw(surface, state, hit_map, strip)
        if duel.outcome:
            return
        if call := self._wingman.call:
            at_px = viewport.rect.centerx, viewport.rect.top + (8 if self.banner else 3) * size_px
            draw_tag(surface, f"Wingman: “{call}”", at_px, size_px * 4 // 3, _WINGMAN_COLOUR)
        if strip:
            self._draw_status(surface, state, viewport, size_px)

    def draw_beside_gauges(self, surface: pygame.Surface, area: pygame.Rect, hit_map: HitMap) -> None:
        padlock_colour = self._padlock_status()[1] if self._padlock.holds else None
        key_names = tuple(localise_key_names(key) for _, key, _ in _VIEW_BUTTONS)
        image, buttons = _render_view_buttons(tuple(area), key_names, padlock_colour, hit_map.small_text_size_px)
        surface.blit(image, area)
        hit_map.buttons += buttons

    def _padlock_status(self) -> tuple[str, Colour]:
        if self._padlock.slipping:
            return "Losing him", AMBER
        return ("Padlock", GREEN) if self._padlock.holds else ("No padlock", WHITE)

    def _draw_status(self, surface: pygame.Surface, state: FrameState, viewport: Viewport, size_px: int) -> None:
        """Draw the padlock's state, the time left and the model's name in the picture's upper corners."""
        corners = viewport.rect.inflate(-size_px, -size_px)
        status, colour = ("Paused", AMBER) if state.paused else self._padlock_status()
        draw_tag(surface, status, corners.topright, size_px, colour, "topright")
        time_left = f"{clock_text(MAX_FIGHT_S - self._duel.time_s)} left"
        below_px = corners.right, corners.top + line_height(size_px) + size_px // 4
        draw_tag(surface, time_left, below_px, size_px, MUTED, "topright")
        draw_tag(surface, full_name(viewport.projection.model), corners.topleft, size_px, MUTED, "topleft")


@lru_cache(maxsize=4)
def _render_view_buttons(
    area: tuple[int, ...], key_names: tuple[str, ...], padlock_colour: Colour | None, size_px: int
) -> tuple[pygame.Surface, list[HudButton]]:
    """Return a picture of the buttons for an area of the window, and the buttons. A colour lights the padlock."""
    image = pygame.Surface((max(area[2], 0), max(area[3], 0)))
    image.fill(NAVY)
    buttons = []
    cells = Box(image.get_rect()).grid(3, 2, gap_px=size_px // 5)
    for (command, _, label), key_name, cell in zip(_VIEW_BUTTONS, key_names, cells, strict=True):
        lit = padlock_colour if command is Command.FOLLOW else None
        draw_card(image, cell, lit or SLATE, size_px // 3)
        key_px = text_width(f"{key_name} ", size_px, True) if key_name else 0
        words = cell.place(key_px + text_width(label, size_px), cell.height)
        draw_label(image, key_name, words, size_px, NAVY if lit else AMBER, bold=True)
        draw_label(image, label, words, size_px, NAVY if lit else WHITE, anchor="midright")
        buttons.append(Button(pygame.Rect(cell).move(area[:2]), HudClick(command)))
    return image, buttons


def _draw_last_bearing(surface: pygame.Surface, viewport: Viewport, bearing: LastBearing, size_px: int) -> None:
    """Draw a fading ring where the bandit was last seen, or an arrow toward that place if it is outside the picture."""
    projection = viewport.projection
    in_eye_axes = projection.sightlines.camera.axes @ np.array(bearing.direction)
    across, down, depth = projection.screen.projection_matrix @ in_eye_axes
    label = f"lost {max(bearing.age_s, 1):.0f} s ago"
    at_px = pygame.Vector2(np.ravel(viewport.to_window(across / max(depth, 1e-3), down / max(depth, 1e-3))).tolist())
    if depth <= 0 or not viewport.rect.collidepoint(at_px):
        draw_edge_pointer(surface, viewport.rect, in_eye_axes, label, _WINGMAN_COLOUR, size_px, inset_px=8 * size_px)
        return
    radius_px = 2 * size_px
    ring = pygame.Surface((2 * radius_px + 4,) * 2, pygame.SRCALPHA)
    width_px = max(size_px // 6, 2)
    pygame.draw.aacircle(ring, NAVY, ring.get_rect().center, radius_px + 1, width_px + 3)
    pygame.draw.aacircle(ring, _WINGMAN_COLOUR, ring.get_rect().center, radius_px, width_px + 1)
    ring.set_alpha(round(255 * min(2 * bearing.strength, 1)))
    surface.blit(ring, ring.get_rect(center=at_px))
    draw_tag(surface, label, (at_px.x, at_px.y + radius_px + size_px), size_px, _WINGMAN_COLOUR)


def choose_banner(duel: Duel) -> Banner | None:
    """Return the most urgent message, or None if there is nothing to say."""
    if duel.outcome:
        return _outcome_banner(duel.outcome)
    if warning := ground_warning(duel.aircraft[PLAYER]):
        return warning
    for side, words, colour in ((BANDIT, "Break!", RED), (PLAYER, "Hold him", GREEN)):
        if held_s := duel.held_s(side):
            return Banner(f"{words}  {HOLD_S - held_s // 1:.0f}", colour, held_s / HOLD_S)
    stop = duel.last_stop
    if stop is None or duel.time_s - stop.time_s > _REASON_S:
        return None
    if stop.side == BANDIT:
        return Banner("You spoiled his shot", GREEN, detail="Keep turning, and find him.")
    reason, advice = {
        "range": ("Out of range", f"Close to within {range_text(duel.gun_range_m[PLAYER])}."),
        "nose": ("Angle: he is off your nose", f"Keep him within {FIRING_CONE_DEG}° of it."),
        "tail": ("Angle: you are off his tail", f"Get back within {FIRING_CONE_DEG}° of it."),
    }[stop.fault]
    return Banner(reason, AMBER, detail=advice)


def _outcome_banner(outcome: FightOutcome) -> Banner:
    if outcome.winner is None:
        return Banner(outcome_title(outcome), AMBER)
    if outcome.winner == PLAYER:
        return Banner("Splash one!" if outcome.cause == "guns" else "He hit the ground", GREEN)
    return Banner("You’re hit!" if outcome.cause == "guns" else "You hit the ground", RED)
