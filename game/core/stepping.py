"""This module steps a setting through its preset values, as a key press or a menu does."""

from collections.abc import Sequence
from typing import TypeVar

Choice = TypeVar("Choice")


def next_stop(stops: Sequence[float], value: float, step: int) -> float:
    """Return the nearest of the preset values `stops` above `value` if `step` is 1, or below it if `step` is -1.

    `value` need not be one of the stops. It is returned unchanged if there is no stop in that direction.
    """
    further = [stop for stop in stops if (stop - value) * step > 1e-6]
    return min(further, key=lambda stop: abs(stop - value), default=value)


def available_directions(stops: Sequence[float], value: float) -> tuple[int, ...]:
    """Return the directions (-1 for down, 1 for up) in which there is a preset value (a stop) beyond `value`.

    >>> available_directions((1, 2, 3), 1), available_directions((1, 2, 3), 2.5)
    ((1,), (-1, 1))
    """
    return tuple(step for step in (-1, 1) if next_stop(stops, value, step) != value)


def cycle_choice(current: Choice, choices: Sequence[Choice], step: int = 1) -> Choice:
    """Return the choice `step` places after `current`, wrapping round, or the first if `current` is not a choice."""
    return choices[(choices.index(current) + step) % len(choices) if current in choices else 0]
