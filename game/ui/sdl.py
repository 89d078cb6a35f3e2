"""This module calls SDL through ctypes for facts that pygame omits, about monitors, windows, keys and gamepads."""

import ctypes
import re
import sys
from functools import cache
from typing import NamedTuple

import pygame

# These are bits of SDL_WindowFlags.
_FULL_SCREEN = 0x1
_MAXIMISED = 0x80
_UNSCALED_DPI = 96  # Windows and X11 call this a scale of 100%.


class DesktopMonitor(NamedTuple):
    """Identifies one of the desktop's monitors. Two of the same make and model may be equal."""

    name: bytes | None
    size: tuple[int, int]  # This is in the desktop's own units.


@cache
def _sdl() -> ctypes.CDLL:
    """Return the copy of the SDL library that pygame has already loaded."""
    # Windows finds a loaded library by its name. Elsewhere, a symbol lookup in pygame's own module finds SDL's symbols.
    sdl = ctypes.CDLL("SDL2.dll" if sys.platform == "win32" else pygame.base.__file__)
    sdl.SDL_GetWindowFromID.restype = ctypes.c_void_p
    sdl.SDL_GameControllerMappingForDeviceIndex.restype = ctypes.c_void_p
    sdl.SDL_GetDisplayName.restype = ctypes.c_char_p
    return sdl


def _window_pointer(window: pygame.Window) -> ctypes.c_void_p:
    return ctypes.c_void_p(_sdl().SDL_GetWindowFromID(window.id))


def key_at(scancode: int) -> int:
    """Return the key code that a scancode has in the player's keyboard layout."""
    return int(_sdl().SDL_GetKeyFromScancode(scancode))


def gamepad_mapping(index: int) -> dict[str, str]:
    """Map SDL's name for each control of a gamepad to the joystick input behind it, such as "leftx" to "a0".

    The result is empty if the joystick at `index` is not a gamepad that SDL knows.
    """
    if not (pointer := _sdl().SDL_GameControllerMappingForDeviceIndex(index)):
        return {}
    mapping = ctypes.string_at(pointer).decode(errors="replace")
    _sdl().SDL_free(ctypes.c_void_p(pointer))
    return dict(re.findall(r",(\w+):([^,]*)", mapping))


def is_full_screen(window: pygame.Window) -> bool:
    return bool(_sdl().SDL_GetWindowFlags(_window_pointer(window)) & _FULL_SCREEN)


def is_maximised(window: pygame.Window) -> bool:
    return bool(_sdl().SDL_GetWindowFlags(_window_pointer(window)) & _MAXIMISED)


def desktop_monitors() -> list[DesktopMonitor]:
    sizes = pygame.display.get_desktop_sizes()
    return [DesktopMonitor(_sdl().SDL_GetDisplayName(index), size) for index, size in enumerate(sizes)]


def monitor_of(window: pygame.Window) -> int:
    """Return the index of the monitor that holds a window, in the list of `desktop_monitors`."""
    return max(int(_sdl().SDL_GetWindowDisplayIndex(_window_pointer(window))), 0)


def units_per_pt(monitor: int) -> float:
    """Return the number of the desktop's units of window size in one point, on the given monitor.

    Windows and X11 measure windows in pixels, and leave scaling to the program. macOS and Wayland measure in points.
    """
    dpi = ctypes.c_float(_UNSCALED_DPI)
    match pygame.display.get_driver():
        case "windows":
            _sdl().SDL_GetDisplayDPI(monitor, None, ctypes.byref(dpi), None)
        case "x11":
            dpi.value = _xft_dpi()
    return max(dpi.value / _UNSCALED_DPI, 1)


@cache
def _xft_dpi() -> int:
    """Return the Xft.dpi resource, in which an X11 desktop states its scale. SDL may give the panel's own density."""
    x11 = ctypes.CDLL("libX11.so.6")
    x11.XOpenDisplay.restype = ctypes.c_void_p
    x11.XResourceManagerString.restype = ctypes.c_char_p
    connection = ctypes.c_void_p(x11.XOpenDisplay(None))
    if not connection:
        return _UNSCALED_DPI
    found = re.search(rb"^Xft\.dpi:\s*([0-9]{2,3})", x11.XResourceManagerString(connection) or b"", re.MULTILINE)
    x11.XCloseDisplay(connection)
    return int(found[1]) if found else _UNSCALED_DPI
