"""This module routes events from the keyboard, the mouse and joysticks to pages, commands, the mode and the camera."""

import sys
from collections import deque
from collections.abc import Callable, Iterable

import pygame

from ..core.errors import InputError
from ..core.units import speed_text
from ..ui.keys import keyboard
from ..ui.keys.bindings import BINDING_BY_CONTROL, Control, control_of
from ..ui.keys.commands import Command, HeldControl, PageKey
from ..ui.page import Page
from ..ui.widgets import Point, action_at
from .camera_control import CameraInput
from .commands import Request, run_command
from .desktop import Desktop
from .devices.joysticks import JOYSTICK_EVENTS
from .devices.pages import AssignControlPage
from .devices.roles import ROLES
from .window import Window

_REPEAT_DELAY_S = 0.35
_REPEAT_INTERVAL_S = 0.08
_STICK_LOOK_GAIN = 3  # At full deflection, a stick turns the view this many times as fast as a key does.
_MIN_DRAG_PX = 5  # A press that moves less than this is a click.
_CAPTURED_PX_PER_VIEW = 900  # With the cursor hidden, this much mouse travel turns the view by its own width.
_PRESS_THRESHOLD = 0.5  # Above this value, a button, or an axis that is used as a button, counts as pressed.
_MIDDLE_BUTTON = -1  # The middle mouse button has this key in the table of held controls, in place of a scancode.
_MOUSE_BUTTON_EVENTS = (pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP)


class Controls:
    """Handles the events of each frame in order, and tracks which controls are held down.

    A click is only ever tested against an up-to-date picture. Once an event has changed what a window should show, the
    next click waits in a queue until after the redraw, together with the events behind it. If the mode or a page has
    changed by then, the click is dropped, because it was aimed at something that has gone. Other events are never lost.
    """

    def __init__(self, desktop: Desktop) -> None:
        self._desktop = desktop
        self._game = desktop.game
        self._text_input = False  # This is True while a page takes typed text.
        self._queue: deque[pygame.Event] = deque()
        self._picture_outdated = False
        # This dict is keyed by scancode or by joystick role, so that a release is matched even if the keyboard layout
        # has changed.
        self._held: dict[int | str, Control] = {}
        self._active_window: Window | None = None  # This window was the last in which a key or a button was pressed.
        self._until_repeat_s = 0.0
        self._dragged_px: float | None = None  # The pointer has travelled this far since the left button went down.
        # The mode gave this callback if it is handling the current drag.
        self._on_drag: Callable[[Point], None] | None = None

    @property
    def any_held(self) -> bool:
        return bool(self._held)

    @property
    def events_waiting(self) -> bool:
        return bool(self._queue)

    def handle_events(self, events: Iterable[pygame.Event]) -> bool:
        """Handle a frame's events, after any left from the last frame. Return True if a redraw may be needed."""
        self._queue.extend(events)
        self._picture_outdated = False
        pages_before = self._top_pages()
        changed = False
        while self._queue and not self._game.modes.change_pending:
            if self._picture_outdated and self._queue[0].type in _MOUSE_BUTTON_EVENTS:
                break
            try:
                changed |= self._route(self._queue.popleft())
            except InputError as error:
                self._game.notices.say(str(error))
                changed = True
        if self._top_pages() != pages_before:
            self.cancel_pointer()
        if (takes_text := any(page and page.takes_text for page in self._top_pages())) != self._text_input:
            self._set_text_input(takes_text)
        return changed

    def _set_text_input(self, on: bool) -> None:
        """Switch SDL's text input. It is off unless a page takes text, since an input method takes the letter keys."""
        self._text_input = on
        if on:
            pygame.key.start_text_input()
        else:
            pygame.key.stop_text_input()

    def cancel_pointer(self) -> None:
        """End any drag, and drop the presses of mouse buttons that are still in the queue."""
        self._end_drag()
        self._queue = deque(event for event in self._queue if event.type != pygame.MOUSEBUTTONDOWN)

    def update(self, elapsed_s: float) -> CameraInput:
        """Repeat the commands whose keys are held, and return how the held controls move the camera."""
        held = set(self._held.values())
        window = self._active_window
        joysticks = self._desktop.devices.joysticks
        self._desktop.devices.apply(elapsed_s)
        for each in self._desktop.windows:
            each.view.quick_zoom = each is window and HeldControl.ZOOM in held
        if window is None or window not in self._desktop.windows or window.pages:
            return CameraInput()
        self._repeat_commands(elapsed_s, held, window)

        def axis(positive: HeldControl, negative: HeldControl) -> int:
            return (positive in held) - (negative in held)

        rate_deg_s = window.view.fov_deg(window.view.focused_pane) * (2 if HeldControl.FASTER in held else 0.8)
        turn = axis(HeldControl.LOOK_RIGHT, HeldControl.LOOK_LEFT) + _STICK_LOOK_GAIN * joysticks.deflection("turn")
        tilt = axis(HeldControl.LOOK_UP, HeldControl.LOOK_DOWN) + _STICK_LOOK_GAIN * joysticks.deflection("tilt")
        if turn or tilt:
            self._game.set_following(False)
        right = axis(HeldControl.RIGHT, HeldControl.LEFT)
        forward = axis(HeldControl.FORWARD, HeldControl.BACK)
        up = axis(HeldControl.UP, HeldControl.DOWN)
        if up:
            joysticks.park_throttles()
        if not (self._game.mode.piloted or right or forward):  # A joystick moves the free camera too.
            right = round(joysticks.deflection("roll"))
            forward = round(-joysticks.deflection("pitch"))
        return CameraInput(right, forward, up, HeldControl.FASTER in held, turn * rate_deg_s, tilt * rate_deg_s)

    def _repeat_commands(self, elapsed_s: float, held: set[Control], window: Window) -> None:
        self._until_repeat_s -= elapsed_s
        if self._until_repeat_s > 0:
            return
        for command in Command:
            if command in held:
                self._until_repeat_s = _REPEAT_INTERVAL_S
                self._run(command, window)

    def _top_pages(self) -> list[Page | None]:
        return [window.pages.top for window in self._desktop.windows]

    def _run(self, command: Command, window: Window, shift: bool = False, ctrl: bool = False) -> None:
        self._picture_outdated = True
        run_command(command, Request(self._desktop, window, shift, ctrl))

    def _end_drag(self) -> None:
        self._dragged_px = None
        self._on_drag = None

    def _release_all(self) -> None:
        self._held.clear()
        self._end_drag()

    def _route(self, event: pygame.Event) -> bool:
        """Pass one event to its window's open page, or to the flight controls if no page is open.

        Return True if a redraw may be needed.
        """
        windows = self._desktop.windows
        if event.type == pygame.QUIT:
            self._desktop.close_all()
        if not windows:
            return False
        if event.type == pygame.KEYMAPCHANGED:
            keyboard.current_layout.cache_clear()
            return True
        if event.type in JOYSTICK_EVENTS:
            self._on_joystick(event)
            return True
        native = getattr(event, "window", None)
        window = next((each for each in windows if each.native is native), None)
        if event.type == pygame.DROPFILE:
            window = window or windows[0]
        if window is None:
            return False
        if hasattr(event, "pos"):
            event.pos = round(event.pos[0] * window.density), round(event.pos[1] * window.density)
        self._on_window_event(event, window)
        if window.pages and window in windows:
            self._on_page_event(event, window)
        elif event.type == pygame.MOUSEMOTION:
            return self._on_motion(event, window)
        else:
            self._on_flight_event(event, window)
        return True

    def _on_joystick(self, event: pygame.Event) -> None:
        """Handle a joystick's event. It belongs to no window, so it goes to the window that was last used."""
        windows = self._desktop.windows
        joysticks = self._desktop.devices.joysticks
        window = self._active_window = self._active_window if self._active_window in windows else windows[0]
        page = window.pages.top
        intercept = page.on_movement if isinstance(page, AssignControlPage) else None
        for key, (before, value) in joysticks.handle_event(event, intercept).items():
            role = ROLES[key]
            if key == "throttle":
                self._game.stick_filter.throttle = (value + 1) / 2
            elif not (role.control and before <= _PRESS_THRESHOLD < value) or self._game.modes.change_pending:
                continue
            elif window.pages.top:
                self._picture_outdated = True
                window.pages.top.press(role.on_page or PageKey.OTHER)
            elif isinstance(role.control, HeldControl):
                self._held[key] = role.control
            else:
                self._run(role.control, window)
        for key in ROLES:
            if key in self._held and joysticks.value(key) <= _PRESS_THRESHOLD:
                del self._held[key]

    def _on_window_event(self, event: pygame.Event, window: Window) -> None:
        match event.type:
            case pygame.WINDOWCLOSE:
                self._release_all()
                self._desktop.close(window)
            case pygame.WINDOWFOCUSGAINED:
                self._set_text_input(self._text_input)  # On Windows this works only once there is focus.
            case pygame.WINDOWFOCUSLOST:
                self._release_all()
                self._desktop.capture_mouse(None)
            case pygame.WINDOWMINIMIZED | pygame.WINDOWHIDDEN:
                window.minimised = True
            case pygame.WINDOWRESTORED | pygame.WINDOWSHOWN | pygame.WINDOWMAXIMIZED:
                self._picture_outdated |= window.minimised
                window.minimised = False
            case pygame.DROPFILE:
                self._picture_outdated = True
                self._desktop.drop_file(window, event.file)

    def _on_page_event(self, event: pygame.Event, window: Window) -> None:
        self._release_all()
        self._picture_outdated |= event.type in (pygame.KEYDOWN, pygame.MOUSEBUTTONDOWN)
        control = control_of(event) if event.type == pygame.KEYDOWN else None
        if isinstance(control, Command) and BINDING_BY_CONTROL[control].works_over_pages:
            self._run(control, window)
        elif page := window.pages.top:
            page.handle(event)

    def _on_flight_event(self, event: pygame.Event, window: Window) -> None:
        if event.type in (pygame.KEYDOWN, pygame.MOUSEBUTTONDOWN):
            self._active_window = window
        match event.type, getattr(event, "button", None):
            case pygame.KEYDOWN, _ if control := control_of(event):
                self._on_key(control, event, window)
            case pygame.KEYUP, _:
                self._held.pop(event.scancode, None)
            case pygame.MOUSEBUTTONDOWN, pygame.BUTTON_LEFT:
                self._on_press(event.pos, window)
            case pygame.MOUSEBUTTONUP, pygame.BUTTON_LEFT:
                dragged_px = self._dragged_px
                self._end_drag()
                if dragged_px is not None and (dragged_px < _MIN_DRAG_PX or window.view.mouse_captured):
                    self._on_click(event.pos, window)
            case pygame.MOUSEBUTTONDOWN, pygame.BUTTON_MIDDLE:
                self._held[_MIDDLE_BUTTON] = HeldControl.ZOOM
            case pygame.MOUSEBUTTONUP, pygame.BUTTON_MIDDLE:
                self._held.pop(_MIDDLE_BUTTON, None)
            case pygame.MOUSEBUTTONDOWN, pygame.BUTTON_RIGHT:
                self._run(Command.TOGGLE_CURSOR, window)
            case pygame.MOUSEWHEEL, _ if event.precise_y:
                # The wheel changes speed and zoom in its physical direction. The desktop's "natural scrolling" applies
                # only to lists.
                self._on_wheel(-event.precise_y if getattr(event, "flipped", False) else event.precise_y, window)

    def _on_key(self, control: Control, event: pygame.Event, window: Window) -> None:
        binding = BINDING_BY_CONTROL[control]
        # On a Mac, Cmd stands in for Ctrl. Other uses of Cmd, such as Cmd+H and Cmd+M, belong to the desktop.
        mac_ctrl = sys.platform == "darwin" and bool(event.mod & pygame.KMOD_GUI) and binding.takes_ctrl
        if event.mod & (pygame.KMOD_LALT | pygame.KMOD_GUI) and not (mac_ctrl or control is Command.FULL_SCREEN):
            return
        if isinstance(control, Command) and (own_command := self._game.mode.borrowed_keys.get(control)):
            self._run(own_command, window)
            return
        if isinstance(control, HeldControl) or binding.repeats:
            self._held[event.scancode] = control
            self._until_repeat_s = _REPEAT_DELAY_S
        if binding.moves_free_camera and self._game.camera_control.aboard is not None and not self._game.mode.piloted:
            self._explain_autopilot()
        if isinstance(control, Command):
            shift = bool(event.mod & pygame.KMOD_SHIFT)
            ctrl = mac_ctrl or bool(event.mod & pygame.KMOD_CTRL)
            self._run(control, window, shift, ctrl)

    def _explain_autopilot(self) -> None:
        """Tell a player who presses a movement key in a cockpit why nothing moves, and what they can do."""
        mode = self._game.mode
        sentences = ["The aircraft flies itself."]
        if mode.shows_level and mode.allows(Command.MAIN_ACTION):
            sentences.append("Enter takes the stick.")
        if mode.allows(Command.COCKPIT):
            sentences.append("{V} returns to the free camera.")
        self._game.notices.say(" ".join(sentences))

    def _on_wheel(self, notches: float, window: Window) -> None:
        drawn_map = window.hit_map.map
        pointer_px = pygame.Vector2(pygame.mouse.get_pos()) * window.density
        if drawn_map and (window.view.map.mode == "full" or drawn_map.rect.collidepoint(pointer_px)):
            window.view.map.zoom(notches)
        elif not self._game.mode.overlay.bare:
            self._game.camera_control.change_speed(notches)
            self._game.notices.say(f"Camera speed {speed_text(self._game.camera_control.speed_mps)}.")

    def _on_press(self, at_px: Point, window: Window) -> None:
        """Start a drag that the mode handles, or else a drag that turns the camera. A very short one is a click."""
        self._on_drag = None if window.view.mouse_captured else self._game.mode.start_drag(window.hit_map, at_px)
        self._dragged_px = None if self._on_drag else 0.0
        if self._on_drag:
            self._on_drag(at_px)

    def _on_motion(self, event: pygame.Event, window: Window) -> bool:
        """Continue the mode's drag, pan the map or turn the view. Return False if the movement does nothing."""
        view = window.view
        drawn_map = window.hit_map.map
        right, down = event.rel
        if self._on_drag:
            self._on_drag(event.pos)
            return True
        if self._dragged_px is not None:
            self._dragged_px += abs(right) + abs(down)
        if not (view.mouse_captured or (self._dragged_px or 0) >= _MIN_DRAG_PX):
            return False
        if drawn_map and view.map.mode == "full":
            east_m, north_m = view.map.pan_m
            m_per_unit = drawn_map.m_per_px * window.density * (-1 if view.mouse_captured else 1)
            view.map.pan_m = east_m - right * m_per_unit, north_m + down * m_per_unit
        elif not (view.mouse_captured and self._game.following and abs(right) + abs(down) < _MIN_DRAG_PX):
            # The view turns the way that the mouse goes, by an angle that shrinks with the field of view.
            units_per_view = _CAPTURED_PX_PER_VIEW if view.mouse_captured else max(window.native.size[0], 320)
            deg_per_unit = view.fov_deg(view.focused_pane) / units_per_view
            self._game.set_following(False)
            self._game.camera_control.look(right * deg_per_unit, -down * deg_per_unit)
        return True

    def _on_click(self, at_px: Point, window: Window) -> None:
        """Offer a click to the HUD's buttons and then to the mode. Failing those, select an aircraft or a pane."""
        hit_map = window.hit_map
        view = window.view
        game = self._game
        if not hit_map.viewports:
            return
        self._picture_outdated = True
        if view.mouse_captured:
            at_px = hit_map.focused_viewport(view.focus).centre_px
        elif click := action_at(hit_map.buttons, at_px):
            if click.pane is not None:
                view.focus = click.pane
            self._run(click.command, window)
            return
        if game.mode.click(hit_map, at_px) or game.mode.overlay.bare:
            return
        picked = hit_map.aircraft_at(at_px, game.labels)
        if picked is not None:
            game.select(picked)
        elif not view.comparing and not any(panel.collidepoint(at_px) for panel in hit_map.panels):
            game.select(None)
        if view.comparing and view.map.mode != "full":
            cells = [viewport.cell.collidepoint(at_px) for viewport in hit_map.viewports]
            if any(cells):
                view.focus = cells.index(True)
