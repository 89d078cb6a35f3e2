"""Short names for the array types in signatures."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Bools = NDArray[np.bool_]


def clip(values: Floats, low: float, high: float) -> Floats:
    """As ndarray.clip, which spends longer on checks than on the small arrays of a frame."""
    return np.minimum(np.maximum(values, low), high) if values.size < 2048 else values.clip(low, high)
