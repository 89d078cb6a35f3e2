"""This module defines aliases for array types, and a few operations that numpy lacks or does slowly."""

from typing import Any, TypeVar, cast

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Bools = NDArray[np.bool_]
_Array = TypeVar("_Array", bound=NDArray[Any])
_Number = TypeVar("_Number", int, float)


def clamp(value: _Number, low: _Number, high: _Number) -> _Number:
    """Limit one number to a range. If `low` is above `high`, return `high`.

    >>> clamp(-1, 0, 9), clamp(4, 0, 9), clamp(12, 0, 9), clamp(4, 9, 0)
    (0, 4, 9, 0)
    """
    raised = low if value < low else value  # This is several times faster than calling `max` and `min`.
    return high if high < raised else raised


def clip(values: Floats, low: float, high: float) -> Floats:
    """Clip values to a range. For small arrays this is quicker than ndarray.clip, whose argument checks dominate."""
    return np.minimum(np.maximum(values, low), high) if values.size < 2048 else values.clip(low, high)


def smoothstep(values: Floats) -> Floats:
    """Return an S-shaped curve that is 0 for values up to 0, and rises smoothly to 1 for values of 1 or more."""
    values = clip(values, 0, 1)
    return np.asarray(values * values * (3 - 2 * values))


def lowest_local_minima(values: Floats, count: int) -> Ints:
    """Return the indices of up to `count` local minima, lowest first. Either end of the array can be one.

    >>> lowest_local_minima(np.array([2.0, 5.0, 1.0, 4.0, 3.0]), 2).tolist()
    [2, 0]
    """
    padded = np.concatenate([[np.inf], values, [np.inf]])
    (minima,) = ((values <= padded[:-2]) & (values <= padded[2:])).nonzero()
    return minima[values[minima].argsort(kind="stable")[:count]]


def concatenate_last_axis(parts: list[_Array]) -> _Array:
    """Concatenate arrays along their last axis. A single array is returned without being copied."""
    return parts[0] if len(parts) == 1 else cast(_Array, np.concatenate(parts, axis=-1))


def concatenated_ranges(starts: Ints, lengths: Ints) -> Ints:
    """Return the concatenation of range(start, start + length) for each start and length."""
    ends = lengths.cumsum()
    return np.asarray((starts - ends + lengths).repeat(lengths) + np.arange(ends[-1] if len(ends) else 0))


def radix_argsort(keys: Ints) -> Ints:
    """Return a stable argsort of non-negative integers, by a 16-bit radix sort, five times as fast as numpy's."""
    shifts = range(0, max(int(keys.max()).bit_length(), 1), 16)
    return np.lexsort([(keys >> shift).astype(np.uint16) for shift in shifts])


def true_runs(flags: Bools) -> Ints:
    """Return the start and the exclusive end of each run of True values, shaped (runs, 2).

    >>> true_runs(np.array([True, True, False, True])).tolist()
    [[0, 2], [3, 4]]
    """
    padded = np.concatenate([[False], flags, [False]])
    return np.asarray((padded[1:] != padded[:-1]).nonzero()[0].reshape(-1, 2))
