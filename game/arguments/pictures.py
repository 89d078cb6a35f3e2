"""This module converts pictures to the form that the API uses: (rows, columns, 3) arrays of sRGB bytes."""

import numpy as np
from numpy.typing import NDArray

from ..core.arrays import Ints
from ..core.errors import InputError
from . import checks

Rgb = NDArray[np.uint8]


def unpack_rgb(pixels: Ints) -> Rgb:
    """Convert (rows, columns) pixels that are packed as 0xRRGGBB to (rows, columns, 3) bytes."""
    return np.stack([(pixels >> shift).astype(np.uint8) for shift in (16, 8, 0)], axis=-1)


def as_rgb(name: str, array: Rgb) -> Rgb:
    """Check a grey, RGB or RGBA array for the named parameter, and return RGB. A monitor never showed the alpha."""
    if array.ndim != 2 and (array.ndim != 3 or array.shape[2] not in (3, 4)):
        raise InputError(
            checks.parameter(name),
            f": has the shape {array.shape}. Give (rows, columns, 3) for RGB, "
            "(rows, columns, 4) for RGBA, or (rows, columns) for grey.",
        )
    if array.dtype != np.uint8:
        raise InputError(
            checks.parameter(name),
            f": holds {array.dtype}. Give sRGB as uint8; "
            'from values of 0 to 1, that is (array * 255).round().astype("uint8").',
        )
    checks.size(f"{name}.shape", array.shape[:2])
    return np.dstack([array] * 3) if array.ndim == 2 else np.asarray(array[..., :3])
