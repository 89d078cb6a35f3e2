"""This module tells a stick from pedals or a throttle, by where the device's roll and pitch axes rest."""

import math
from enum import IntEnum

import pygame

# An axis runs from -1 to 1. It has sprung back if it goes from beyond _DEFLECTED to the centre within _SPRING_S, and
# both axes then stay centred for _SETTLE_S. A lever that only passes through its middle does not stay there.
_DEFLECTED = 0.5
_SPRING_S = 0.2
_SETTLE_S = 0.25
_MIN_SPRING_TOLERANCE = 0.15  # A worn spring stops short of the centre, so springing back is judged more loosely.


class Confidence(IntEnum):
    """Says how sure it is that a device is a stick."""

    NONE = 0
    LIKELY = 1
    CERTAIN = 2


class CentringDetector:
    """Watches the two axes that would be a device's roll and pitch, for evidence that they centre themselves."""

    def __init__(self, native: pygame.joystick.JoystickType, axes: list[int], gamepad: bool, tolerance: float) -> None:
        """Watch the axes numbered in `axes`. An axis counts as centred while it is within `tolerance` of 0."""
        self._native = native
        self._axes = [axis for axis in axes if axis < native.get_numaxes()]
        self._gamepad = gamepad
        self._stick_shaped = gamepad or native.get_numhats() > 0  # Pedals and throttle quadrants have no hat.
        self._tolerance = tolerance
        self._first_values: dict[int, float] = {}
        self._first_frame = True
        self._only_zeros = True
        self._centred_s = 0.0
        self._since_deflected_s = dict.fromkeys(self._axes, math.inf)
        self._sprung_axes: set[int] = set()

    @property
    def confidence(self) -> Confidence:
        """Return the evidence so far. Starting centred proves little, since a lever can be parked in its middle."""
        if len(self._sprung_axes) >= (1 if self._stick_shaped else 2):
            return Confidence.CERTAIN
        if self._stick_shaped and len(self._axes) == 2 and all(map(self._is_centred, self._first_values.values())):
            return Confidence.CERTAIN if self._gamepad else Confidence.LIKELY
        return Confidence.NONE

    def record_event(self, axis: int, value: float) -> None:
        """Record an axis event. SDL's first event for an axis gives the position that the axis had before it moved."""
        if axis in self._axes:
            self._first_values.setdefault(axis, value)

    def update(self, elapsed_s: float) -> None:
        """Read the axes. Call this on every frame, after the frame's events."""
        values = {axis: self._native.get_axis(axis) for axis in self._axes}
        centred = [self._is_centred(value) for value in values.values()]
        jumped = self._only_zeros and not any(centred)  # Some devices read 0 until their first report.
        if self._first_frame or jumped:
            self._first_values |= {axis: value for axis, value in values.items() if value}
        self._first_frame = False
        self._only_zeros &= not any(values.values())
        sprung_back = all(abs(value) <= max(self._tolerance, _MIN_SPRING_TOLERANCE) for value in values.values())
        self._centred_s = self._centred_s + elapsed_s if sprung_back else 0.0
        for axis, value in values.items():
            if value:  # SDL sends no event for an axis that has never moved.
                self._first_values.setdefault(axis, value)
            self._since_deflected_s[axis] = (
                0.0 if abs(value) > _DEFLECTED else self._since_deflected_s[axis] + elapsed_s
            )
            if self._centred_s >= _SETTLE_S and self._since_deflected_s[axis] - self._centred_s <= _SPRING_S:
                self._sprung_axes.add(axis)

    def _is_centred(self, value: float) -> bool:
        return abs(value) <= self._tolerance
