"""This module checks that two screenshots show the same view, by phase correlation on their most textured tiles."""

import math
from itertools import product

import numpy as np
import pygame

from ...core.arrays import Floats
from ...core.errors import InputError
from ...core.jobs import Job
from .regions import crop, luma, padded, rect_of, unpack_colours
from .screenshot import Screenshot

_TILE_PX = 96
_MIN_TILE_PX = 16
_MAX_TILES = 12
_SAMPLE_STEP_PX = 6  # Tiles are ranked by the texture of samples that are this far apart.
# Two tiles are alike if their mean difference in luma is under this many bytes.
_MIN_DIFFERENCE_BYTES = 0.15
_MIN_TEXTURE_BYTES = 0.5
_EXPLAINED_SHARE = 0.8  # A shift explains two tiles' difference if it leaves less than this share.
_SAME_VIEW_ADVICE = "Pause the sim and fix the camera, with head tracking off, and take both again."


def check_same_size(shot: Screenshot, other: Screenshot) -> None:
    """Raise InputError if two screenshots that must show the same view differ in size."""
    if other.surface.size != shot.surface.size:
        raise InputError(
            f"the pictures differ in size: {shot.name} is {shot.size_text} and {other.name} is {other.size_text}. "
            "Take both of the same view, and crop them alike."
        )


def check_same_view(shot: Screenshot, other: Screenshot, aircraft: pygame.Rect) -> Job[None]:
    """Raise InputError if the view has moved between two screenshots of one size. `aircraft` may differ in them.

    Most of the textured tiles must have moved, since a cloud or a wingman may move alone. The tiles next to the
    aircraft are counted separately, since a cockpit stays still while the world moves.
    """
    whole = rect_of(shot.pixels)
    side_px = min(_TILE_PX, min(whole.size) // 3)
    if side_px < _MIN_TILE_PX:
        return
    textures = {}
    for top_px in range(0, whole.height - side_px + 1, side_px):
        yield
        for left_px in range(0, whole.width - side_px + 1, side_px):
            samples = shot.pixels[top_px:, left_px:][:side_px:_SAMPLE_STEP_PX, :side_px:_SAMPLE_STEP_PX]
            textures[left_px, top_px] = _roughness_bytes(luma(unpack_colours(samples)))
    corners = sorted((each for each in textures if textures[each] > _MIN_TEXTURE_BYTES), key=textures.__getitem__)
    tiles = [tile for corner in corners[::-1] if not aircraft.colliderect(tile := pygame.Rect(corner, (side_px,) * 2))]
    for group in ([each for each in tiles if padded(aircraft, side_px).colliderect(each)], tiles):
        shifts_px = []
        for tile in group[:_MAX_TILES]:
            yield
            shifts_px.append(_shift_px(*(luma(unpack_colours(crop(each.pixels, tile))) for each in (shot, other))))
        if 2 * np.count_nonzero(shifts_px) > len(shifts_px):
            moved_px = np.median([each for each in shifts_px if each])
            raise InputError(f"the view has moved by about {moved_px:.0f} px in {other.name}. {_SAME_VIEW_ADVICE}")


def other_view_error(other: Screenshot) -> InputError:
    """Return the error for a picture whose scenery differs by more than noise, and not by a small shift."""
    return InputError(f"the scenery round the aircraft is different in {other.name}. {_SAME_VIEW_ADVICE}")


def _roughness_bytes(samples: Floats) -> float:
    """Return the mean second difference along both axes, which is 0 for a smooth gradient."""
    return float(sum(np.abs(np.diff(samples, 2, axis)).mean() for axis in (0, 1)) / 2)


def _shift_px(first: Floats, second: Floats) -> float:
    """Return the shift between the same square of two screenshots, found by phase correlation.

    The result is 0 if no shift by whole pixels explains their difference.
    """
    if np.abs(first - second).mean() < _MIN_DIFFERENCE_BYTES:
        return 0.0
    side_px = len(first)
    taper = np.outer(np.hanning(side_px), np.hanning(side_px))
    first_spectrum, second_spectrum = (np.fft.rfft2((each - each.mean()) * taper) for each in (first, second))
    cross = first_spectrum * second_spectrum.conj()
    # Whitening only in part keeps a JPEG's fixed grid of blocks from winning.
    correlation = np.fft.irfft2(cross / np.sqrt(np.abs(cross) + 1e-9), first.shape)
    down, across = (
        (each + side_px // 2) % side_px - side_px // 2 for each in divmod(int(correlation.argmax()), side_px)
    )
    # In smooth scenery the peak can miss a shift of one pixel.
    shifts_px = [(down, across), *product((-1, 0, 1), repeat=2)]
    share, best_px = min((_unexplained_share(first, second, *each), each) for each in shifts_px)
    return math.hypot(*best_px) if share < _EXPLAINED_SHARE else 0.0


def _unexplained_share(first: Floats, second: Floats, down_px: int, across_px: int) -> float:
    """Return the share of two square tiles' difference that remains after moving the second, where they overlap."""
    rows, columns = (slice(max(each, 0), len(first) + min(each, 0)) for each in (down_px, across_px))
    after, before = (
        np.abs(first - each)[rows, columns].mean() for each in (np.roll(second, (down_px, across_px), (0, 1)), second)
    )
    return float(after / before) if before else 1.0
