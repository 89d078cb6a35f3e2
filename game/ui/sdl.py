"""What pygame does not tell about monitors, windows, the keyboard and gamepads, asked of the SDL that it has loaded."""

import ctypes
import re
import sys
from functools import cache

import pygame

# of SDL_WindowFlags
_FULL_SCREEN = 0x1
_MAXIMISED = 0x80
_PLAIN_DPI = 96  # what Windows and X11 call 100%


@cache
def _sdl() -> ctypes.CDLL:
    # Windows finds a loaded library by its name. Elsewhere a search of pygame's own module reaches it.
    sdl = ctypes.CDLL("SDL2.dll" if sys.platform == "win32" else pygame.base.__file__)
    sdl.SDL_GetWindowFromID.restype = ctypes.c_void_p
    sdl.SDL_GameControllerMappingForDeviceIndex.restype = ctypes.c_void_p
    return sdl


def _pointer(window: pygame.Window) -> ctypes.c_void_p:
    return ctypes.c_void_p(_sdl().SDL_GetWindowFromID(window.id))


def key_at(place: int) -> int:
    """The key code that a scancode has in the player's layout."""
    return int(_sdl().SDL_GetKeyFromScancode(place))


def gamepad_parts(index: int) -> dict[str, str]:
    """From SDL's name for each part of a gamepad to its source, as "leftx" to "a0". Empty for any other joystick."""
    if not (pointer := _sdl().SDL_GameControllerMappingForDeviceIndex(index)):
        return {}
    mapping = ctypes.string_at(pointer).decode(errors="replace")
    _sdl().SDL_free(ctypes.c_void_p(pointer))
    return dict(re.findall(r",(\w+):([^,]*)", mapping))


def is_full_screen(window: pygame.Window) -> bool:
    return bool(_sdl().SDL_GetWindowFlags(_pointer(window)) & _FULL_SCREEN)


def is_maximised(window: pygame.Window) -> bool:
    return bool(_sdl().SDL_GetWindowFlags(_pointer(window)) & _MAXIMISED)


def monitor_of(window: pygame.Window) -> int:
    """Its place in pygame's list of desktop sizes."""
    return max(int(_sdl().SDL_GetWindowDisplayIndex(_pointer(window))), 0)


def units_per_pt(monitor: int) -> float:
    """Windows and X11 measure windows in pixels, and leave their scale to us. macOS and Wayland measure in points."""
    dpi = ctypes.c_float(_PLAIN_DPI)
    match pygame.display.get_driver():
        case "windows":
            _sdl().SDL_GetDisplayDPI(monitor, None, ctypes.byref(dpi), None)
        case "x11":
            dpi.value = _xft_dpi()
    return max(dpi.value / _PLAIN_DPI, 1)


@cache
def _xft_dpi() -> int:
    """Where an X11 desktop states its scale. SDL may give the panel's own density instead."""
    x11 = ctypes.CDLL("libX11.so.6")
    x11.XOpenDisplay.restype = ctypes.c_void_p
    x11.XResourceManagerString.restype = ctypes.c_char_p
    connection = ctypes.c_void_p(x11.XOpenDisplay(None))
    if not connection:
        return _PLAIN_DPI
    found = re.search(rb"^Xft\.dpi:\s*([0-9]{2,3})", x11.XResourceManagerString(connection) or b"", re.MULTILINE)
    x11.XCloseDisplay(connection)
    return int(found[1]) if found else _PLAIN_DPI
