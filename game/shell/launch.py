"""This module starts SDL's display, opens the first window and runs the main loop."""

import ctypes
import os
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import pygame

from ..core.errors import InputError
from ..ui.keys import keyboard
from ..ui.view import View
from .desktop import Desktop, Features
from .game import Game
from .last_play import LastPlay, full_screen_fields, model_name
from .loop import Loop
from .window import Window

_NO_DISPLAY = "there is no display to open a window on. To get a picture without one, use: shot --out a.png"


def _wayland_lacks_title_bars() -> bool:
    """Return True if a Wayland window would have no title bar: GNOME draws none, and SDL does only with libdecor."""
    if "gnome" not in os.environ.get("XDG_CURRENT_DESKTOP", "").lower():
        return False
    try:
        ctypes.CDLL("libdecor-0.so.0")
    except OSError:
        return True
    return False


def _xwayland_is_exact() -> bool:
    """Return True if X11 windows get every physical pixel of each monitor, and so are not resampled."""
    try:
        os.environ["SDL_VIDEODRIVER"] = "wayland"
        pygame.display.init()
        true_px = [max(pygame.display.list_modes(display=each)) for each in range(pygame.display.get_num_displays())]
        pygame.display.quit()
        os.environ["SDL_VIDEODRIVER"] = "x11"
        pygame.display.init()
        return sorted(pygame.display.get_desktop_sizes()) == sorted(true_px)
    except pygame.error:
        return False
    finally:
        pygame.display.quit()


@contextmanager
def open_desktop(game: Game, features: Features) -> Iterator[Desktop]:
    """Start the display, and yield a desktop that has no windows yet. Close everything afterwards."""
    driver_was_chosen = bool(os.environ.get("SDL_VIDEODRIVER"))
    if sys.platform == "linux" and not (
        driver_was_chosen or os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")
    ):
        raise InputError(_NO_DISPLAY)
    os.environ.setdefault("SDL_WINDOWS_DPI_AWARENESS", "permonitorv2")  # Windows would otherwise stretch our pixels.
    os.environ.setdefault("SDL_MOUSE_FOCUS_CLICKTHROUGH", "1")  # The click that focuses a window also selects in it.
    os.environ.setdefault("SDL_MAC_CTRL_CLICK_EMULATE_RIGHT_CLICK", "1")
    os.environ.setdefault("SDL_JOYSTICK_ALLOW_BACKGROUND_EVENTS", "0")  # The stick may be flying another simulator.
    if os.environ.get("WAYLAND_DISPLAY") and not driver_was_chosen:
        # SDL would take Xwayland first, whose pixels may get resampled.
        os.environ["SDL_VIDEODRIVER"] = "x11" if _wayland_lacks_title_bars() and _xwayland_is_exact() else "wayland,x11"
    try:
        pygame.display.init()
    except pygame.error as error:
        raise InputError(f"{_NO_DISPLAY} ({error}).") from None
    desktop = Desktop(game, features)
    try:
        if pygame.display.get_driver() in ("dummy", "offscreen") and not driver_was_chosen:
            raise InputError(_NO_DISPLAY)
        if pygame.display.get_driver() == "x11":
            # With no GPU, copying the pixels is faster than emulated OpenGL.
            os.environ.setdefault("SDL_FRAMEBUFFER_ACCELERATION", "0")
        keyboard.current_layout.cache_clear()
        desktop.explore()
        yield desktop
    finally:
        desktop.close_all()
        desktop.devices.close()
        desktop.mixer.close()
        pygame.display.quit()


def launch(
    game: Game,
    features: Features,
    view: View,
    size_px: tuple[int, int] | None,
    frames: int | None,
    warnings: Sequence[str],
    *,
    begin: Callable[[Desktop, Window], None] | None = None,
    last: LastPlay | None = None,
    save_changes: Callable[[dict[str, Any]], None] | None = None,
    monitor_given: bool = False,
) -> None:
    """Open the first window, and run until the last one closes or `frames` have been drawn.

    `begin` may open a page or request a mode. The window starts as `last` describes, and at the end `save_changes`
    receives the fields of `last` that the player has changed. `monitor_given` says that the player has described the
    monitor in this run's options.
    """
    for warning in warnings:
        game.notices.warn(warning)  # A player may have no terminal in sight.
    last = last or LastPlay()
    with open_desktop(game, features) as desktop:
        window = desktop.open(view, size_px, last.size_pt)
        if monitor_given:
            window.confirm_monitor()
        if last.full_screen and not size_px:
            window.enter_full_screen(from_maximised=last.maximised)
        elif last.maximised and not size_px:
            window.native.maximize()
        try:
            if begin:
                begin(desktop, window)
            Loop(desktop).run(frames)
        finally:
            game.modes.close()
            game.set_fair_view(False)
            if save_changes:
                save_changes(_changed_fields(last, window))


def _changed_fields(last: LastPlay, window: Window) -> dict[str, Any]:
    now = {
        "model": model_name(window.view.single_pane.model),
        "fov_deg": window.view.player_fov_deg,
        "haze": window.game.haze_mode,
        "size_pt": window.resized_pt or last.size_pt,
        "maximised": window.maximised,
    }
    changes = {key: value for key, value in now.items() if value != getattr(last, key)}
    if window.full_screen != bool(last.full_screen):
        changes |= full_screen_fields(window.full_screen)
    return changes
