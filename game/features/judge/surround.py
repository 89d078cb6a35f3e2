"""This module examines the scenery round an aircraft: it removes symbols from it, and measures how smooth it is."""

import numpy as np

from ...core.arrays import Bools, Floats, Ints
from ...core.colour import luminance
from ...render.pixels import decode, pack
from .regions import (
    bounding_box,
    colour_distance,
    components,
    connected_region,
    dilate,
    luma,
    padded,
    rect_of,
    unpack_colours,
)

_MAX_FITTED_SAMPLES = 40  # A smooth surface is fitted to at most this many samples along each side.
_TRIMMING_PASSES = 3
_TRIM_RATIO = 2.5  # A sample is an outlier if its residual is this many times the median one.
_BLOCK_PX = 3  # Texture is measured on the means of blocks of this side, which remove dither and film grain.
# The remaining constants were tuned on Tally's own screenshots.
_MIN_SYMBOL_BYTES = 12.0
_SYMBOL_RATIO = 8.0  # A symbol's residual is this many times that of the roughest scenery.
_ROUGHEST_QUANTILE = 0.99
_MAX_PLAIN_TEXTURE_BYTES = 0.42
_MAX_SKY_TEXTURE_BYTES = 0.52  # This applies to a wider patch, which a quadratic fits less well.
# A sky is not both darker than this luminance and darker than this share of the picture's bright quantile.
_DARK_LUMINANCE = 0.16
_MIN_SKY_SHARE = 0.33
_BRIGHT_QUANTILE = 0.85
_RINGING_PX = 8  # A JPEG spreads a symbol over a block of this side.
# A faint wing changes a pixel by over this many bytes, and by under this fraction of the aircraft's greatest change.
_MIN_WING_BYTES = 5.0
_MAX_WING_FRACTION = 0.4
_MAX_WING_RADIUS_PX = 3  # A mark is thin if no square that reaches this far from its middle fits inside it.


def remove_symbols(scenery: Ints, aircraft_bytes: float, lossy: bool) -> Ints:
    """Return smooth scenery without the HUD symbols, labels and other aircraft on it. Rough scenery is unchanged.

    These attract attention and are not clutter. They are the bold marks that do not reach the picture's border.
    `aircraft_bytes` is the greatest change that the aircraft itself makes.
    """
    colours = unpack_colours(scenery)
    smooth = _smooth_surface(colours)
    residual = colour_distance(colours, smooth)
    bold = residual > max(_MIN_SYMBOL_BYTES, aircraft_bytes / 4)
    border = np.ones_like(bold)
    border[1:-1, 1:-1] = False
    for piece in components(bold, border):
        bold &= ~piece
    symbols = dilate(bold, _RINGING_PX if lossy else 2)
    if not symbols.any() or symbols.all():
        return scenery
    if np.quantile(residual[bold], 0.9) < _SYMBOL_RATIO * np.quantile(residual[~symbols], _ROUGHEST_QUANTILE):
        return scenery
    return np.where(symbols, pack(np.rint(smooth).clip(0, 255)), scenery)


def remove_ringing(scenery: Ints, aircraft: Bools) -> Ints:
    """Return plain scenery without the ringing that a JPEG leaves round an aircraft. Other scenery is unchanged."""
    smooth = pack(np.rint(_smooth_surface(unpack_colours(scenery))).clip(0, 255))
    cleaned = np.where(dilate(aircraft, _RINGING_PX), smooth, scenery)
    return cleaned if is_plain(cleaned) else scenery


def with_thin_parts(shown: Ints, aircraft: Bools) -> Bools | None:
    """Return a mask of an aircraft in a JPEG and the thin, faint lines that join it, such as wings seen head-on.

    Those are as faint as ringing, but reach farther. The result is None if there are none, or the sky is not plain.
    """
    colours = unpack_colours(shown)
    smooth = _smooth_surface(colours)
    residual = colour_distance(colours, smooth)
    marks = residual > _MIN_WING_BYTES
    thick = dilate(~dilate(~marks, _MAX_WING_RADIUS_PX), _MAX_WING_RADIUS_PX)  # This is a morphological opening.
    row, column = np.argwhere(aircraft)[0].tolist()
    whole = connected_region((row, column), aircraft | marks & (~thick | dilate(aircraft, _RINGING_PX)))
    if not (whole & ~dilate(aircraft, _RINGING_PX)).any():
        return None
    # A bold line may be a HUD symbol, and one that leaves the picture may be a contrail.
    is_bold = residual[whole & ~dilate(aircraft, 1)].max() > _MAX_WING_FRACTION * residual[aircraft].max()
    if is_bold or not rect_of(shown).contains(padded(bounding_box(whole), 1)):
        return None
    cleaned = np.where(dilate(whole, _RINGING_PX), pack(np.rint(smooth).clip(0, 255)), shown)
    return whole if is_plain(cleaned) else None


def is_plain(scenery: Ints) -> bool:
    """Return whether the scenery is a smooth gradient, apart from the error of rounding it to bytes."""
    return texture_bytes(scenery) <= _MAX_PLAIN_TEXTURE_BYTES


def is_plain_sky(scenery: Ints, picture: Ints) -> bool:
    """Return whether a wide patch of scenery is as smooth as a sky, whatever its colour.

    Calm water can be as smooth, so the patch must not be dark while much of the whole picture is bright.
    """
    if texture_bytes(scenery) > _MAX_SKY_TEXTURE_BYTES:
        return False
    step = 1 + max(picture.shape) // _MAX_FITTED_SAMPLES
    bright = float(np.quantile(luminance(decode(picture[::step, ::step].ravel())), _BRIGHT_QUANTILE))
    return bool(np.median(luminance(decode(scenery.ravel()))) >= min(_MIN_SKY_SHARE * bright, _DARK_LUMINANCE))


def texture_bytes(scenery: Ints) -> float:
    """Return the RMS difference in luma between the scenery and the smooth gradient that fits it best."""
    colours = unpack_colours(scenery)
    residual = luma(colours - _smooth_surface(colours))
    block_px = min(_BLOCK_PX, *residual.shape)
    rows, columns = (side // block_px for side in residual.shape)
    blocks = residual[: rows * block_px, : columns * block_px].reshape(rows, block_px, columns, block_px)
    return float(blocks.mean(axis=(1, 3)).std())


def _smooth_surface(colours: Floats) -> Floats:
    """Return the quadratic surface that fits most of the colours, by least trimmed squares."""
    down, across = np.meshgrid(*(np.linspace(-1, 1, side) for side in colours.shape[1:]), indexing="ij")
    terms = np.array([np.ones_like(down), down, across, down**2, down * across, across**2], np.float32)
    step = 1 + max(down.shape) // _MAX_FITTED_SAMPLES
    sampled_terms = terms[:, ::step, ::step].reshape(len(terms), -1)
    samples = colours[:, ::step, ::step].reshape(3, -1)
    fitted = np.median(samples, axis=1, keepdims=True)
    for _ in range(_TRIMMING_PASSES):
        residual = colour_distance(samples, fitted)
        kept: Bools = residual <= _TRIM_RATIO * np.median(residual) + 1
        weights = np.linalg.lstsq(sampled_terms[:, kept].T, samples[:, kept].T, rcond=None)[0].T
        fitted = weights @ sampled_terms
    return np.tensordot(weights, terms, 1)
