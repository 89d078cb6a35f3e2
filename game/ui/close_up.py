"""This module crops and magnifies the pictures that the eye model judged, so that a person can inspect them."""

from typing import NamedTuple

import numpy as np
import pygame

from ..core.arrays import clamp
from ..render.pixels import as_surface
from ..visibility.stimulus import Picture

SIDE_PX = 144  # Two pictures of this size fit across a phone.
CLOSE_ARCMIN = 12  # Showing only this much of the view makes an aircraft's shape clear.
_CONTEXT_ARCMIN = 32  # Showing this much gives a speck some background round it.
_FACTORS = (12, 9, 8, 6, 4, 3, 2, 1)  # Each divides SIDE_PX into an even number of whole pixels.
_MIN_AIRCRAFT_WIDTHS = 1.25  # The crop is at least this many times as wide as the aircraft.


class CloseUp(NamedTuple):
    """Holds a magnified picture, in which each original pixel is a square of `factor` pixels a side."""

    surface: pygame.Surface
    factor: int


def make_close_up(picture: Picture, min_arcmin: float = _CONTEXT_ARCMIN) -> CloseUp:
    """Crop a picture to its middle and magnify it to a square of SIDE_PX, or larger if the aircraft needs that.

    The crop spans at least `min_arcmin` if the picture does, and never cuts off any of the aircraft.
    """
    whole_px = len(picture.pixels)
    aircraft_px = int(np.abs(2 * np.argwhere(picture.pixels != picture.without) + 1 - whole_px).max(initial=1)) + 1
    wanted_px = clamp(_MIN_AIRCRAFT_WIDTHS * aircraft_px, min_arcmin / picture.pixel_arcmin, whole_px)
    factor = next((each for each in _FACTORS if each * wanted_px <= SIDE_PX), 1)
    cut_px = max(whole_px - max(SIDE_PX // factor, aircraft_px), 0) // 2
    middle = picture.pixels[cut_px : whole_px - cut_px, cut_px : whole_px - cut_px]
    return CloseUp(as_surface(middle.repeat(factor, axis=0).repeat(factor, axis=1)), factor)
