"""This module measures how visible an aircraft in a screenshot is to the player, and how certain that figure is."""

from typing import NamedTuple

import numpy as np
import pygame

from ...core.arrays import clamp
from ...core.jobs import Job
from ...eye import Stimulus, detecting, reading_aspect
from ...models.built_in import NONE
from ...optics.screen import Screen
from ...visibility.stimulus import BackgroundPictures, build_stimulus, debanded_light
from ...visibility.viewer import player
from .pairs import reversed_pixels
from .regions import bounding_box, luma, unpack_colours
from .screenshot import Screenshot
from .segmentation import Segmentation, segment_aircraft
from .selection import Selection
from .surround import is_plain, texture_bytes

# A JPEG rounds to luma and chroma, quantises their coefficients, and rounds to bytes again. In smooth sky at quality
# 85, the error equals that of rounding in steps of 1.1 to 2.7 bytes, depending on the sky and the channel.
_JPEG_STEP_BYTES = 2
# The remaining constants were measured on Tally's own screenshots. An aircraft is faint if it changes no pixel by this
# many bytes, and doubtful if its greatest change is less than this many times the scenery's texture.
_FAINT_BYTES = 15
_DOUBTFUL_RATIO = 12
_BODY_FRACTION = 0.15  # The aircraft's length is measured on the pixels with this fraction of its greatest change.
_RINGING_BYTES = 5  # In a JPEG, those pixels must also change by this much.
_MIN_SHAPE_PX = 7  # A shorter aircraft does not show its true contrast.
_MAX_SHAPE_FILL = 0.4  # A dot's ink fills more than this share of the square of its length.


class Bounds(NamedTuple):
    """Holds the lowest and the highest value that a margin may have."""

    low: float
    high: float

    def scaled(self, factor: float) -> "Bounds":
        return Bounds(self.low * factor, self.high * factor)

    def contains(self, margin: float) -> bool:
        return self.low <= margin <= self.high


# The true margin lies between these multiples of the measured one.
_EXACT = Bounds(1, 1)
_PLAIN_JPEG = Bounds(0.83, 1.2)
_FAINT_PLAIN_JPEG = Bounds(0.63, 1.65)
_TEXTURED_PNG = Bounds(0.62, 1.9)
_TEXTURED_JPEG_PAIR = Bounds(0.62, 2)
_TEXTURED_JPEG = Bounds(0.53, 3.3)


class Measurement(NamedTuple):
    """Holds the player's margins for an aircraft in a screenshot, and what the screenshot shows of it."""

    margin: float
    bounds: Bounds  # These allow for the errors of compression and of estimating the scenery behind the aircraft.
    aspect_margin: float | None  # This is None if there is no picture of the aircraft reversed.
    outline: pygame.Rect
    length_px: int  # This is the aircraft's longer side, without its faint fringe.
    shows_shape: bool  # This is False for a speck or a dot, whose pixels say little about the aircraft's contrast.
    stimulus: Stimulus  # This holds the light that the eye model judged, with and without the aircraft.
    on_plain_sky: bool  # This is True if the scenery round the aircraft is a smooth gradient that could be the sky.
    needs_empty_picture: bool  # This is True if textured scenery had to be estimated from the one picture.
    is_doubtful: bool  # This is True if parts of the aircraft may have been missed, as too faint or too far apart.
    may_be_part: bool  # This is True if marks close by may be more of the aircraft, which a box round it would settle.


def measure_screenshot(
    shot: Screenshot,
    selection: Selection,
    screen: Screen,
    without: Screenshot | None = None,
    turned: Screenshot | None = None,
) -> Job[Measurement]:
    """Find the selected aircraft in a screenshot, and measure the player's margins for it.

    `screen` is the whole screen, even if the screenshot is a crop. `without` is the same view with no aircraft, and
    `turned` is the same view with the aircraft reversed. Both must have passed `check_same_size`.
    """
    viewer = player(NONE, screen)
    found = yield from segment_aircraft(shot, selection, viewer.surround_px(1), without)
    yield
    plain = is_plain(found.scenery) or (shot.lossy and found.on_plain_sky)  # A JPEG roughens a steep gradient.
    # In textured scenery, compression removes about as much detail as it adds.
    light = debanded_light(found.scenery[None], step_bytes=_JPEG_STEP_BYTES if shot.lossy and plain else 1)
    background = BackgroundPictures(found.without[None], light)
    stimulus = build_stimulus(viewer, background, found.pixels[None])
    margin = float((yield from detecting(stimulus, viewer.eye)).margin[0])
    aspect_margin = None
    if turned:
        pixels = yield from reversed_pixels(shot, turned, found.silhouette, found.box, found.without)
        reversed_light = build_stimulus(viewer, background, pixels[None]).with_aircraft
        aspect_margin = min(float((yield from reading_aspect(stimulus, reversed_light, 1, viewer.eye))[0]), margin)
    estimated = not (plain or without)
    lossy = shot.lossy or bool(without and without.lossy)
    scenery_bytes = _DOUBTFUL_RATIO * texture_bytes(found.scenery) if estimated else 0
    is_doubtful = found.may_be_part or found.peak_bytes < max(scenery_bytes, _RINGING_BYTES if lossy else 0)
    return Measurement(
        margin,
        _error_factors(found.on_plain_sky, estimated, lossy, found.peak_bytes).scaled(margin),
        aspect_margin,
        found.silhouette.outline,
        *_measure_shape(found, lossy),
        stimulus,
        on_plain_sky=plain and found.on_plain_sky,
        needs_empty_picture=estimated,
        is_doubtful=is_doubtful,
        may_be_part=found.may_be_part,
    )


def is_surely_absent(other_setting: Measurement, without: Screenshot | None) -> bool:
    """Return whether finding no aircraft in a screenshot proves that it shows none. Scenery can hide one from Tally.

    `other_setting` is from a picture of the same scene that does show the aircraft. `without` is the empty view, if
    there is one, with which the screenshot was compared.
    """
    return without is not None or other_setting.on_plain_sky


def _measure_shape(found: Segmentation, lossy: bool) -> tuple[int, bool]:
    """Return the aircraft's length in pixels, and whether it is large and slender enough to count as a shape."""
    # Luma is used because a JPEG smears colour beyond the outline.
    ink = np.abs(luma(unpack_colours(found.pixels) - unpack_colours(found.without)))
    peak_bytes = ink.max()
    noise_bytes = _RINGING_BYTES if lossy else 0
    length_px = max(bounding_box(ink >= clamp(_BODY_FRACTION * peak_bytes, noise_bytes, peak_bytes / 2)).size)
    is_clear = length_px >= _MIN_SHAPE_PX and peak_bytes > 3 * noise_bytes
    return length_px, bool(is_clear and ink.sum() <= _MAX_SHAPE_FILL * peak_bytes * length_px**2)


def _error_factors(on_plain_sky: bool, estimated: bool, lossy: bool, peak_bytes: float) -> Bounds:
    """Return the multiples of a measured margin between which the true one lies."""
    if not lossy:
        return _TEXTURED_PNG if estimated else _EXACT
    if on_plain_sky and peak_bytes > _RINGING_BYTES:
        return _FAINT_PLAIN_JPEG if peak_bytes < _FAINT_BYTES else _PLAIN_JPEG
    return _TEXTURED_JPEG if estimated or peak_bytes <= _RINGING_BYTES else _TEXTURED_JPEG_PAIR
