"""This module wraps SDL's virtual joysticks, whose events take the same path as those of real ones."""

import ctypes

from game.ui.sdl import _sdl

UNKNOWN, GAMEPAD, FLIGHT_STICK = 0, 1, 4  # These are values of SDL_JoystickType.


class VirtualStick:
    def __init__(self, kind, then=lambda: None, resting=()):
        """Attach a joystick. `then` is called after each action. `resting` gives the positions of its first axes."""
        self._sdl, self._then = _sdl(), then
        self._sdl.SDL_JoystickOpen.restype = ctypes.c_void_p
        self._index = self._sdl.SDL_JoystickAttachVirtual(kind, 6, 15, kind == FLIGHT_STICK)
        self._pointer = ctypes.c_void_p(self._sdl.SDL_JoystickOpen(self._index))
        self.axes(*resting)

    def axes(self, *values):
        """Move the first axes together, in one report."""
        for number, value in enumerate(values):
            self._sdl.SDL_JoystickSetVirtualAxis(self._pointer, number, round(32767 * value))
        self._then()

    def axis(self, number, value):
        self._sdl.SDL_JoystickSetVirtualAxis(self._pointer, number, round(32767 * value))
        self._then()

    def hat(self, bits):
        self._sdl.SDL_JoystickSetVirtualHat(self._pointer, 0, bits)
        self._then()

    def button(self, number, *states):
        for state in states or (1, 0):
            self._sdl.SDL_JoystickSetVirtualButton(self._pointer, number, state)
            self._then()

    def unplug(self):
        self._sdl.SDL_JoystickDetachVirtual(self._index)
        self._then()
