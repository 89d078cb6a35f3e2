"""Starts the display and runs the loop."""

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
from .desktop import Desktop
from .game import Game
from .last_play import LastPlay, full_screen_fields, model_name
from .loop import Loop
from .mode import Mode
from .window import Window

_NO_DISPLAY = "there is no display to open a window on. To get a picture without one, use: shot --out a.png"


def _wayland_is_bare() -> bool:
    """GNOME draws no title bars for Wayland windows, and SDL draws them only with libdecor."""
    if "gnome" not in os.environ.get("XDG_CURRENT_DESKTOP", "").lower():
        return False
    try:
        ctypes.CDLL("libdecor-0.so.0")
    except OSError:
        return True
    return False


def _xwayland_is_exact() -> bool:
    """Whether X11 has a pixel for each of the monitors' own."""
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
def opened(game: Game) -> Iterator[Desktop]:
    """A desktop with no windows yet. Audio is never started."""
    on_purpose = bool(os.environ.get("SDL_VIDEODRIVER"))
    if sys.platform == "linux" and not (on_purpose or os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")):
        raise InputError(_NO_DISPLAY)
    os.environ.setdefault("SDL_WINDOWS_DPI_AWARENESS", "permonitorv2")  # or Windows would stretch our pixels
    os.environ.setdefault("SDL_MOUSE_FOCUS_CLICKTHROUGH", "1")  # the click that picks a window also selects in it
    os.environ.setdefault("SDL_MAC_CTRL_CLICK_EMULATE_RIGHT_CLICK", "1")
    os.environ.setdefault("SDL_JOYSTICK_ALLOW_BACKGROUND_EVENTS", "0")  # the stick may be flying another simulator
    if os.environ.get("WAYLAND_DISPLAY") and not on_purpose:
        # SDL would take Xwayland first, whose pixels may get resampled.
        os.environ["SDL_VIDEODRIVER"] = "x11" if _wayland_is_bare() and _xwayland_is_exact() else "wayland,x11"
    try:
        pygame.display.init()
    except pygame.error as error:
        raise InputError(f"{_NO_DISPLAY} ({error}).") from None
    desktop = Desktop(game)
    try:
        if pygame.display.get_driver() in ("dummy", "offscreen") and not on_purpose:
            raise InputError(_NO_DISPLAY)
        if pygame.display.get_driver() == "x11":
            os.environ.setdefault("SDL_FRAMEBUFFER_ACCELERATION", "0")  # with no GPU, a copy beats emulated OpenGL
        keyboard.layout.cache_clear()
        yield desktop
    finally:
        desktop.close_all()
        desktop.devices.close()
        pygame.display.quit()


def launch(
    game: Game,
    view: View,
    size_px: tuple[int, int] | None,
    frames: int | None,
    warnings: Sequence[str],
    *,
    begin: Callable[[Desktop, Window], None] | None = None,
    last: LastPlay | None = None,
    keep: Callable[[dict[str, Any]], None] | None = None,
) -> None:
    """Opens the first window and runs until the last one closes.

    `begin` may open a page or an activity. It starts from `last`, and `keep` is given whatever it changed of that.
    """
    for warning in warnings:
        game.notices.warn(warning)  # a player may have no terminal in sight
    last = last or LastPlay()
    with opened(game) as desktop:
        window = desktop.open(view, size_px, last.size_pt)
        if last.full_screen and not size_px:
            window.enter_full_screen(from_maximised=last.maximised)
        elif last.maximised and not size_px:
            window.native.maximize()
        try:
            if begin:
                begin(desktop, window)
            Loop(desktop).run(frames)
        finally:
            game.engage(Mode())  # first, so that it gives the player's own haze back
            if keep:
                keep(_changes(last, window))


def _changes(last: LastPlay, window: Window) -> dict[str, Any]:
    now = {
        "model": model_name(window.view.solo.model),
        "fov_deg": window.view.own_fov_deg,
        "haze": window.game.haze_mode,
        "size_pt": window.resized_pt or last.size_pt,
        "maximised": window.maximised,
    }
    changes = {key: value for key, value in now.items() if value != getattr(last, key)}
    if window.full_screen != bool(last.full_screen):
        changes |= full_screen_fields(window.full_screen)
    return changes
