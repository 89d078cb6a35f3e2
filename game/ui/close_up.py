"""The pictures that the eye judged, cut down and enlarged for a person to look at."""

from typing import NamedTuple

import numpy as np
import pygame

from ..render.pixels import as_surface
from ..visibility.stimulus import Picture

SIDE_PX = 144  # two fit across a phone
_FACTORS = (12, 9, 8, 6, 4, 3, 2, 1)  # each leaves an even number of whole pixels
_LEAST_ARCMIN = 32  # so that a speck has some background round it
CLOSE_ARCMIN = 12  # to show its shape instead
_ROOM = 1.25  # times the aircraft's width


class Enlarged(NamedTuple):
    surface: pygame.Surface
    factor: int  # each pixel is a block of this many a side


def enlarged(picture: Picture, least_arcmin: float = _LEAST_ARCMIN) -> Enlarged:
    """The middle of it, in a square of SIDE_PX unless the aircraft needs more. None of the aircraft is cut off."""
    whole_px = len(picture.pixels)
    aircraft_px = int(np.abs(2 * np.argwhere(picture.pixels != picture.without) + 1 - whole_px).max(initial=1)) + 1
    wanted_px = min(max(_ROOM * aircraft_px, least_arcmin / picture.pixel_arcmin), whole_px)
    factor = next((each for each in _FACTORS if each * wanted_px <= SIDE_PX), 1)
    cut_px = max(whole_px - max(SIDE_PX // factor, aircraft_px), 0) // 2
    middle = picture.pixels[cut_px : whole_px - cut_px, cut_px : whole_px - cut_px]
    return Enlarged(as_surface(middle.repeat(factor, axis=0).repeat(factor, axis=1)), factor)
