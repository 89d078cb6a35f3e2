"""This module converts rendered or captured pixels to the linear light that the observer is shown.

Every prediction goes through `build_stimulus`, whether it is for a range, a verdict or a screenshot.
"""

from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ..core.arrays import Floats, Ints
from ..core.colour import SRGB_TO_LINEAR, luminance
from ..core.jobs import Job
from ..eye import Eye, Stimulus, reading_aspect
from ..render.pixels import decode, encode
from ..render.scenery.sky import PLAIN_SKY
from .viewer import Viewer

# This is the variance of rounding, in bytes². The sky is rounded twice: to a row of its table, and to a byte.
_ROUNDING_VARIANCE = 2 / 12


class Picture(NamedTuple):
    """Holds the pictures with and without an aircraft that the observer was shown, as (rows, columns) packed pixels."""

    pixels: Ints
    without: Ints
    pixel_arcmin: float  # This is the angle that one pixel subtends at the eye.


class BackgroundPictures(NamedTuple):
    """Holds the pictures without the aircraft, both as they were drawn and as the observer is shown them."""

    pixels: Ints  # These are packed pixels, shaped (count, rows, columns). Each axis may have a length of 1.
    light: Floats  # This is linear light, shaped (3, count, rows, columns). It usually comes from `debanded_light`.

    @classmethod
    def uniform(cls, light: Floats) -> "BackgroundPictures":
        """Return a background of one linear RGB colour, which fits pictures of any number and size."""
        return cls(np.full((1, 1, 1), encode(light), np.uint32), light.reshape(3, 1, 1, 1))


def build_stimulus(
    viewer: Viewer, background: BackgroundPictures, with_aircraft: Ints, downsampling: int = 1
) -> Stimulus:
    """Return the observer's input for (count, rows, columns) packed pixels that show an aircraft over a background.

    The change that the aircraft makes to the background's pixels is added to the background's light. So the two
    pictures of a pair differ only by the aircraft. Each pixel is `downsampling` times as wide as the viewer's own.
    """
    light = add_pixel_change(background.light, background.pixels, with_aircraft)
    white_cd_m2 = viewer.sky_cd_m2 / float(luminance(PLAIN_SKY))
    return Stimulus(light, background.light, viewer.pixel_arcmin * downsampling, white_cd_m2)


def measure_aspect(stimulus: Stimulus, per_side: int, eye: Eye) -> Job[Floats]:
    """Return the aspect margins of a stimulus whose second half repeats its first, with the heading reversed.

    Each half holds sets of per_side² sub-pixel positions, and the result has one margin for each set.
    """
    posed, reversed_aircraft = np.split(stimulus.with_aircraft, 2, axis=1)
    first_half = replace(stimulus, with_aircraft=posed, without=stimulus.without[:, : posed.shape[1]])
    return reading_aspect(first_half, reversed_aircraft, per_side, eye)


def add_pixel_change(light: Floats, before: Ints, after: Ints) -> Floats:
    """Return `light` plus the change in linear light between two sets of (count, rows, columns) packed pixels."""
    total = np.empty((3, *after.shape), np.float32)
    total[:] = light
    (changed,) = (after != before).ravel().nonzero()
    original = np.broadcast_to(before, after.shape).flat[changed]
    total.reshape(3, -1)[:, changed] += decode(after.take(changed)) - decode(original)
    return total


def debanded_light(
    pixels: Ints, fit_region: tuple[slice, slice] = (slice(None), slice(None)), step_bytes: float = 1
) -> Floats:
    """Convert (count, rows, columns) packed pixels to (3, count, rows, columns) linear light, without 8-bit banding.

    The observer would count the bands in a smooth sky as clutter. So a biquadratic surface is fitted to the rows and
    columns of `fit_region`, and the residual loses as much power as rounding adds. A faint texture keeps its own power.
    `step_bytes` is the rounding step, which is more than 1 for a lossy file.
    """
    light = decode(pixels.ravel()).reshape(3, *pixels.shape)
    (down, fit_down), (across, fit_across) = (
        _quadratic_basis(side, *span.indices(side)[:2]) for side, span in zip(pixels.shape[1:], fit_region, strict=True)
    )
    part = light[:, :, fit_region[0], fit_region[1]]
    residual = light - down @ (fit_down @ part @ fit_across.T) @ across.T
    mean = part.mean(axis=(2, 3), keepdims=True)
    step = step_bytes * np.interp(mean, SRGB_TO_LINEAR[1:], np.diff(SRGB_TO_LINEAR)).astype(np.float32)
    rounding_power = _ROUNDING_VARIANCE * step**2
    power = np.square(residual[:, :, fit_region[0], fit_region[1]]).mean(axis=(2, 3), keepdims=True)
    kept = np.sqrt(1 - rounding_power / np.maximum(power, rounding_power))
    return np.asarray(light - np.minimum(np.maximum(residual * (1 - kept), -step), step))


@lru_cache(maxsize=64)
def _quadratic_basis(side_px: int, first: int, stop: int) -> tuple[Floats, Floats]:
    """Return a (side, 3) Vandermonde matrix, and the (3, stop - first) pseudo-inverse of its rows in that range."""
    powers = np.vander((np.arange(side_px) - (first + stop - 1) / 2) / (stop - first), 3)
    return powers.astype(np.float32), np.linalg.pinv(powers[first:stop]).astype(np.float32)
