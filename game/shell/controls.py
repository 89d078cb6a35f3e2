"""Turns the keyboard, the mouse and joysticks into commands, and held keys into what moves the camera."""

import sys
from collections.abc import Callable
from pathlib import Path

import pygame

from ..arguments.files import recording_path
from ..core.errors import InputError
from ..core.units import speed_text
from ..ui.keys import keyboard
from ..ui.keys.bindings import BINDING_OF, Control, control_of
from ..ui.keys.commands import Command, Hold, PageKey
from ..ui.widgets import Point, action_at
from .camera_control import CameraInput
from .commands import Request, run_command
from .desktop import Desktop
from .devices.joysticks import EVENTS
from .devices.pages import Picker
from .devices.roles import ROLES
from .window import Window

_FIRST_REPEAT_S = 0.35
_REPEAT_S = 0.08
_STICK_LOOK = 3  # at full deflection, times as fast as a key
_DRAG_PX = 5  # a press that moves less is a click
_AIMING_PX_PER_VIEW = 900
_PRESSED = 0.5  # of a button, or of an axis that stands for one
_MIDDLE_BUTTON = -1  # in place of a scancode
PICTURE_SUFFIXES = (".png", ".jpg", ".jpeg", ".bmp", ".tga", ".webp")
_WAYS_TO_FLY = (Command.ACT, "Enter takes the stick."), (Command.COCKPIT, "{V} returns to the free camera.")


class Controls:
    def __init__(self, desktop: Desktop) -> None:
        self._desktop = desktop
        self._game = desktop.game
        # By scancode or role, so that a release is heard whatever else has changed.
        self._held: dict[int | str, Control] = {}
        self._window: Window | None = None  # the last to have a key or a button pressed
        self._repeat_in_s = 0.0
        self._dragged_px: float | None = None  # since the left button went down
        self._grabbed: Callable[[Point], None] | None = None  # what the activity has made of that press
        self._grabbed_by = desktop.game.activity

    def handle(self, event: pygame.Event) -> bool:
        """True if the event may have changed what a window shows."""
        try:
            return self._route(event)
        except InputError as error:
            self._game.notices.say(str(error))
            return True

    def _route(self, event: pygame.Event) -> bool:
        if event.type == pygame.QUIT:
            self._desktop.close_all()
        if event.type == pygame.KEYMAPCHANGED:
            keyboard.layout.cache_clear()
            return True
        if event.type in EVENTS and self._desktop.windows:
            return self._on_joystick(event)
        native = getattr(event, "window", None)
        window = next((each for each in self._desktop.windows if each.native is native), None)
        if event.type == pygame.DROPFILE and self._desktop.windows:
            window = window or self._desktop.windows[0]
        if window is None:
            return False
        if hasattr(event, "pos"):
            event.pos = round(event.pos[0] * window.density), round(event.pos[1] * window.density)
        self._on_window_event(event, window)
        if window.pages and window in self._desktop.windows:
            self._on_page(event, window)
        elif event.type == pygame.MOUSEMOTION:
            return self._on_motion(event, window)
        else:
            self._in_flight(event, window)
        return True

    def update(self, elapsed_s: float) -> CameraInput:
        """Applies the keys that are held."""
        held = set(self._held.values())
        window = self._window
        joysticks = self._desktop.devices.joysticks
        self._desktop.devices.apply(elapsed_s)
        for each in self._desktop.windows:
            each.view.zoomed = each is window and Hold.ZOOM in held
        if window is None or window not in self._desktop.windows or window.pages:
            return CameraInput()
        self._repeat_in_s -= elapsed_s
        repeating = [each for each in Command if each in held]  # only a command that repeats is held
        for command in repeating if self._repeat_in_s <= 0 else ():
            self._repeat_in_s = _REPEAT_S
            run_command(command, Request(self._desktop, window))

        def axis(more: Hold, less: Hold) -> int:
            return (more in held) - (less in held)

        rate_deg_s = window.view.fov_deg(window.view.pane) * (2 if Hold.FASTER in held else 0.8)
        turn = axis(Hold.LOOK_RIGHT, Hold.LOOK_LEFT) + _STICK_LOOK * joysticks.deflection("turn")
        tilt = axis(Hold.LOOK_UP, Hold.LOOK_DOWN) + _STICK_LOOK * joysticks.deflection("tilt")
        self._game.following &= not (turn or tilt)
        moves = axis(Hold.RIGHT, Hold.LEFT), axis(Hold.FORWARD, Hold.BACK), axis(Hold.UP, Hold.DOWN)
        if moves[2]:
            joysticks.park_throttles()
        if not self._game.activity.flown and not any(moves[:2]):  # a stick flies the free camera too
            moves = round(joysticks.deflection("roll")), round(-joysticks.deflection("pitch")), moves[2]
        return CameraInput(*moves, Hold.FASTER in held, turn * rate_deg_s, tilt * rate_deg_s)

    @property
    def busy(self) -> bool:
        return bool(self._held)

    def _let_go(self) -> None:
        self._held.clear()
        self._dragged_px = self._grabbed = None

    def _on_joystick(self, event: pygame.Event) -> bool:
        """It belongs to no window, so it goes to the one last used."""
        windows = self._desktop.windows
        joysticks = self._desktop.devices.joysticks
        window = self._window = self._window if self._window in windows else windows[0]
        page = window.pages.top
        for key, (before, value) in joysticks.hear(event, page.hear if isinstance(page, Picker) else None).items():
            role = ROLES[key]
            if key == "throttle":
                self._game.stick_filter.throttle = (value + 1) / 2
            elif not (role.control and before <= _PRESSED < value):
                continue
            elif window.pages.top:
                window.pages.top.press(role.on_page or PageKey.OTHER)
            elif isinstance(role.control, Hold):
                self._held[key] = role.control
            else:
                run_command(role.control, Request(self._desktop, window))
        for key in ROLES:
            if joysticks.value(key) <= _PRESSED:
                self._held.pop(key, None)
        return True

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
            case pygame.DROPFILE if Path(event.file).suffix.lower() in PICTURE_SUFFIXES:
                from ..features.judge.page import open_picture  # only now, to keep the launch short

                open_picture(self._desktop, window, Path(event.file))
            case pygame.DROPFILE if path := recording_path(event.file):
                from ..features.debrief.opening import open_recording  # only now, to keep the launch short

                open_recording(self._desktop, window, path)
            case pygame.DROPFILE:
                self._desktop.files.drop(Path(event.file), window.view)

    def _on_page(self, event: pygame.Event, window: Window) -> None:
        self._let_go()
        control = control_of(event) if event.type == pygame.KEYDOWN else None
        if isinstance(control, Command) and BINDING_OF[control].over_pages:
            run_command(control, Request(self._desktop, window))
        elif page := window.pages.top:
            page.handle(event)

    def _in_flight(self, event: pygame.Event, window: Window) -> None:
        if event.type in (pygame.KEYDOWN, pygame.MOUSEBUTTONDOWN):
            self._window = window
        match event.type, getattr(event, "button", None):
            case pygame.KEYDOWN, _ if control := control_of(event):
                self._on_key(control, event, window)
            case pygame.KEYUP, _:
                self._held.pop(event.scancode, None)
            case pygame.MOUSEBUTTONDOWN, pygame.BUTTON_LEFT:
                self._on_press(event.pos, window)
            case pygame.MOUSEBUTTONUP, pygame.BUTTON_LEFT:
                dragged_px = self._dragged_px
                self._dragged_px = None
                self._grabbed = None
                if dragged_px is not None and (dragged_px < _DRAG_PX or window.view.aiming):
                    self._click(event.pos, window)
            case pygame.MOUSEBUTTONDOWN, pygame.BUTTON_MIDDLE:
                self._held[_MIDDLE_BUTTON] = Hold.ZOOM
            case pygame.MOUSEBUTTONUP, pygame.BUTTON_MIDDLE:
                self._held.pop(_MIDDLE_BUTTON, None)
            case pygame.MOUSEBUTTONDOWN, pygame.BUTTON_RIGHT:
                run_command(Command.CURSOR, Request(self._desktop, window))
            case pygame.MOUSEWHEEL, _ if event.precise_y:
                # More and less follow the hand. Only lists follow the desktop's natural scrolling.
                self._on_wheel(-event.precise_y if getattr(event, "flipped", False) else event.precise_y, window)

    def _on_press(self, at_px: Point, window: Window) -> None:
        self._grabbed = None if window.view.aiming else self._game.activity.grab(window.painter.frame, at_px)
        self._dragged_px, self._grabbed_by = None if self._grabbed else 0.0, self._game.activity
        if self._grabbed:
            self._grabbed(at_px)

    def _on_key(self, control: Control, event: pygame.Event, window: Window) -> None:
        binding = BINDING_OF[control]
        # A Mac has Cmd for Ctrl, but its Cmd+H, Cmd+M and the like are the desktop's.
        mac_ctrl = sys.platform == "darwin" and bool(event.mod & pygame.KMOD_GUI) and binding.takes_ctrl
        if event.mod & (pygame.KMOD_LALT | pygame.KMOD_GUI) and not (mac_ctrl or control is Command.FULL_SCREEN):
            return
        if isinstance(control, Hold) or binding.repeats:
            self._held[event.scancode] = control
            self._repeat_in_s = _FIRST_REPEAT_S
        activity = self._game.activity
        if binding.flies and self._game.camera_control.aboard is not None and not activity.flown:
            ways_out = [words for command, words in _WAYS_TO_FLY if activity.allows(command)][not activity.in_level :]
            self._game.notices.say(" ".join(["The aircraft flies itself.", *ways_out]))
        if isinstance(control, Command):
            shift = bool(event.mod & pygame.KMOD_SHIFT)
            ctrl = mac_ctrl or bool(event.mod & pygame.KMOD_CTRL)
            run_command(control, Request(self._desktop, window, shift, ctrl))

    def _on_wheel(self, notches: float, window: Window) -> None:
        sheet = window.painter.frame.map
        pointer_px = pygame.Vector2(pygame.mouse.get_pos()) * window.density
        if sheet and (window.view.map.mode == "full" or sheet.rect.collidepoint(pointer_px)):
            window.view.map.zoom(notches)
        elif not self._game.activity.overlay.bare:
            self._game.camera_control.change_speed(notches)
            self._game.notices.say(f"Camera speed {speed_text(self._game.camera_control.speed_mps)}.")

    def _on_motion(self, event: pygame.Event, window: Window) -> bool:
        view = window.view
        sheet = window.painter.frame.map
        right, down = event.rel
        if self._grabbed and self._grabbed_by is self._game.activity:  # a drag ends with its activity
            self._grabbed(event.pos)
            return True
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
            self._game.camera_control.look(right * degrees, -down * degrees)
        return True

    def _click(self, at_px: Point, window: Window) -> None:
        frame = window.painter.frame
        view = window.view
        game = self._game
        if not frame.viewports:
            return
        if view.aiming:
            at_px = frame.viewports[min(view.focus, len(frame.viewports) - 1)].middle_px
        elif click := action_at(frame.buttons, at_px):
            view.focus = min(view.focus if click.pane is None else click.pane, len(view.panes) - 1)
            run_command(click.command, Request(self._desktop, window))
            return
        if game.activity.click(frame, at_px) or game.activity.overlay.bare:
            return
        picked = frame.aircraft_at(at_px, game.labels)
        if picked is not None and picked < len(game.world.fleet):  # the level may be newer than the frame
            game.selected = picked
        elif not view.comparing and not any(panel.collidepoint(at_px) for panel in frame.panels):
            game.selected = None
            game.following = False
        if view.comparing and view.map.mode != "full":
            cells = [viewport.cell.collidepoint(at_px) for viewport in frame.viewports[: len(view.panes)]]
            view.focus = cells.index(True) if any(cells) else view.focus
