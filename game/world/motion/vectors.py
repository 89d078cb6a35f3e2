"""This module does 3D vector arithmetic on plain tuples, which is many times faster than numpy for one aircraft."""

import math

from ...core.arrays import clamp

Vector = tuple[float, float, float]  # The parts are east, north and up.

ZERO: Vector = (0.0, 0.0, 0.0)
UP: Vector = (0.0, 0.0, 1.0)


def dot(a: Vector, b: Vector) -> float:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


def cross(a: Vector, b: Vector) -> Vector:
    return a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]


def add_scaled(a: Vector, scale: float, b: Vector) -> Vector:
    """Return a + scale · b."""
    return a[0] + scale * b[0], a[1] + scale * b[1], a[2] + scale * b[2]


def unit(a: Vector, fallback: Vector = UP) -> Vector:
    """Return `a` scaled to unit length, or `fallback` if its length is nearly zero."""
    length = math.hypot(*a)
    return (a[0] / length, a[1] / length, a[2] / length) if length > 1e-9 else fallback


def perpendicular_part(a: Vector, direction: Vector) -> Vector:
    """Return the component of `a` that is perpendicular to the unit vector `direction`."""
    return add_scaled(a, -dot(a, direction), direction)


def angle_rad(a: Vector, b: Vector) -> float:
    """Return the angle between two unit vectors."""
    return math.acos(clamp(dot(a, b), -1.0, 1.0))
