"""Turns the keyboard and the mouse into actions, and held keys into the stick."""

import sys
from pathlib import Path

import pygame

from ...core.errors import InputError
from ...core.units import speed_text
from ..camera_control import Stick
from ..windows.desktop import Desktop
from ..windows.window import Window
from . import keyboard
from .actions import act
from .bindings import action_of, keys_for

_HELD = {"forward", "back", "left", "right", "up", "down", "faster", "zoom"} | {
    f"look {way}" for way in ("left", "right", "up", "down")
}
_OVER_ANY_SCREEN = ("full screen", "screenshot")
_REPEATING = ("narrower", "wider", "murkier", "clearer")
_FIRST_REPEAT_S, _REPEAT_S = 0.35, 0.08
_DRAG_PX = 5  # a press that moves less is a click
_AIMING_PX_PER_VIEW = 900
_MIDDLE_BUTTON = -1  # in place of a scancode


class Controls:
    def __init__(self, desktop: Desktop) -> None:
        self._desktop, self._game = desktop, desktop.game
        self._held: dict[int, str] = {}  # by scancode, so that a release is heard whatever else has changed
        self._window: Window | None = None  # the last to have a key or a button pressed
        self._repeat_in_s = 0.0
        self._dragged_px: float | None = None  # since the left button went down

    def handle(self, event: pygame.Event) -> bool:
        """True if the event may have changed what a window shows."""
        if event.type == pygame.QUIT:
            self._desktop.close_all()
        if event.type == pygame.KEYMAPCHANGED:
            keyboard.layout.cache_clear()
            return True
        native = getattr(event, "window", None)
        window = next((each for each in self._desktop.windows if each.native is native), None)
        if event.type == pygame.DROPFILE and self._desktop.windows:
            window = window or self._desktop.windows[0]
        if window is None:
            return False
        if hasattr(event, "pos"):
            event.pos = round(event.pos[0] * window.density), round(event.pos[1] * window.density)
        try:
            self._on_window_event(event, window)
            if window.overlay and window in self._desktop.windows:
                self._in_overlay(event, window)
            elif event.type == pygame.MOUSEMOTION:
                return self._on_motion(event, window)
            else:
                self._in_flight(event, window)
        except InputError as error:
            self._game.notices.say(str(error))
        return True

    def update(self, elapsed_s: float) -> Stick:
        """Applies the keys that are held."""
        held, window = set(self._held.values()), self._window
        for each in self._desktop.windows:
            each.view.zoomed = each is window and "zoom" in held
        if window is None or window not in self._desktop.windows:
            return Stick()
        self._repeat_in_s -= elapsed_s
        for action in held.intersection(_REPEATING) if self._repeat_in_s <= 0 else ():
            self._repeat_in_s = _REPEAT_S
            act(action, self._desktop, window)

        def axis(more: str, less: str) -> int:
            return (more in held) - (less in held)

        rate_deg_s = window.view.fov_deg(window.view.pane) * (2 if "faster" in held else 0.8)
        turn, tilt = axis("look right", "look left"), axis("look up", "look down")
        self._game.following &= not (turn or tilt)
        moves = axis("right", "left"), axis("forward", "back"), axis("up", "down")
        return Stick(*moves, "faster" in held, turn * rate_deg_s, tilt * rate_deg_s)

    @property
    def busy(self) -> bool:
        return bool(self._held)

    def _let_go(self) -> None:
        self._held.clear()
        self._dragged_px = None

    def _on_window_event(self, event: pygame.Event, window: Window) -> None:
        match event.type:
            case pygame.WINDOWCLOSE:
                self._let_go()
                self._desktop.close(window)
            case pygame.WINDOWFOCUSGAINED:
                pygame.key.stop_text_input()  # or an input method would take the letters; Windows needs the focus first
            case pygame.WINDOWFOCUSLOST:
                self._let_go()
                self._desktop.aim(None)
            case pygame.WINDOWMINIMIZED | pygame.WINDOWHIDDEN:
                window.minimised = True
            case pygame.WINDOWRESTORED | pygame.WINDOWSHOWN | pygame.WINDOWMAXIMIZED:
                window.minimised = False
            case pygame.DROPFILE:
                self._desktop.files.drop(Path(event.file), window.view)

    def _in_overlay(self, event: pygame.Event, window: Window) -> None:
        self._let_go()
        if event.type == pygame.KEYDOWN and (action := action_of(event)) in _OVER_ANY_SCREEN:
            act(action, self._desktop, window)
        elif window.overlay:
            window.overlay.handle(event)
        if window.overlay and window.overlay.closed:
            window.overlay = None

    def _in_flight(self, event: pygame.Event, window: Window) -> None:
        if event.type in (pygame.KEYDOWN, pygame.MOUSEBUTTONDOWN):
            self._window = window
        match event.type, getattr(event, "button", None):
            case pygame.KEYDOWN, _ if action := action_of(event):
                self._on_key(action, event, window)
            case pygame.KEYUP, _:
                self._held.pop(event.scancode, None)
            case pygame.MOUSEBUTTONDOWN, pygame.BUTTON_LEFT:
                self._dragged_px = 0.0
            case pygame.MOUSEBUTTONUP, pygame.BUTTON_LEFT:
                dragged_px, self._dragged_px = self._dragged_px, None
                if dragged_px is not None and (dragged_px < _DRAG_PX or window.view.aiming):
                    self._click(event.pos, window)
            case pygame.MOUSEBUTTONDOWN, pygame.BUTTON_MIDDLE:
                self._held[_MIDDLE_BUTTON] = "zoom"
            case pygame.MOUSEBUTTONUP, pygame.BUTTON_MIDDLE:
                self._held.pop(_MIDDLE_BUTTON, None)
            case pygame.MOUSEBUTTONDOWN, pygame.BUTTON_RIGHT:
                act("cursor", self._desktop, window)
            case pygame.MOUSEWHEEL, _ if event.precise_y:
                # More and less follow the hand. Only lists follow the desktop's natural scrolling.
                self._on_wheel(-event.precise_y if getattr(event, "flipped", False) else event.precise_y, window)

    def _on_key(self, action: str, event: pygame.Event, window: Window) -> None:
        # A Mac has Cmd for Ctrl, but its Cmd+H, Cmd+M and the like are the desktop's.
        command = sys.platform == "darwin" and bool(event.mod & pygame.KMOD_GUI) and "model" in action
        if event.mod & (pygame.KMOD_LALT | pygame.KMOD_GUI) and not (command or action == "full screen"):
            return
        if action in _HELD or action in _REPEATING:
            self._held[event.scancode], self._repeat_in_s = action, _FIRST_REPEAT_S
        if action in ("forward", "back", "left", "right", "up", "down") and self._game.camera.aboard is not None:
            self._game.notices.say(f"The aircraft flies itself. {keys_for('cockpit')} returns to the free camera.")
        if action not in _HELD:
            ctrl = command or bool(event.mod & pygame.KMOD_CTRL)
            act(action, self._desktop, window, bool(event.mod & pygame.KMOD_SHIFT), ctrl)

    def _on_wheel(self, notches: float, window: Window) -> None:
        sheet = window.painter.frame.map
        pointer_px = pygame.Vector2(pygame.mouse.get_pos()) * window.density
        if sheet and (window.view.map.mode == "full" or sheet.rect.collidepoint(pointer_px)):
            window.view.map.zoom(notches)
        else:
            self._game.camera.change_speed(notches)
            self._game.notices.say(f"Camera speed {speed_text(self._game.camera.speed_mps)}.")

    def _on_motion(self, event: pygame.Event, window: Window) -> bool:
        view, sheet = window.view, window.painter.frame.map
        right, down = event.rel
        if self._dragged_px is not None:
            self._dragged_px += abs(right) + abs(down)
        if not (view.aiming or (self._dragged_px or 0) >= _DRAG_PX):
            return False
        if sheet and view.map.mode == "full":
            east_m, north_m = view.map.shift_m
            metres = sheet.m_per_px * window.density * (-1 if view.aiming else 1)
            view.map.shift_m = east_m - right * metres, north_m + down * metres
        elif not (view.aiming and self._game.following and abs(right) + abs(down) < _DRAG_PX):
            # The view turns the way that the mouse goes, by an angle that shrinks with the field of view.
            degrees = view.fov_deg(view.pane) / (
                _AIMING_PX_PER_VIEW if view.aiming else max(window.native.size[0], 320)
            )
            self._game.following = False
            self._game.camera.look(right * degrees, -down * degrees)
        return True

    def _click(self, at_px: tuple[int, int], window: Window) -> None:
        frame, view, game = window.painter.frame, window.view, self._game
        if not frame.tiles:
            return
        if view.aiming:
            at_px = frame.tiles[min(view.focus, len(frame.tiles) - 1)].middle_px
        elif button := next((each for each in frame.buttons if each.rect.collidepoint(at_px)), None):
            view.focus = min(view.focus if button.pane is None else button.pane, len(view.panes) - 1)
            act(button.action, self._desktop, window)
            return
        picked = frame.aircraft_at(at_px, game.labels)
        if picked is not None and picked < len(game.world.fleet):  # the level may be newer than the frame
            game.selected = picked
        elif not view.comparing and not any(panel.collidepoint(at_px) for panel in frame.panels):
            game.selected, game.following = None, False
        if view.comparing and view.map.mode != "full":
            cells = [tile.cell.collidepoint(at_px) for tile in frame.tiles[: len(view.panes)]]
            view.focus = cells.index(True) if any(cells) else view.focus
