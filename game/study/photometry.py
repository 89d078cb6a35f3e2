"""Draws many copies of a specimen with the game's renderer, and sums the contrast in their pixels."""

import math
from collections.abc import Generator
from dataclasses import replace
from typing import NamedTuple, TypeVar

import numpy as np

from ..core.arrays import Floats, Ints
from ..core.colour import LUMINANCE, luminance
from ..eye.observer import screen_margin
from ..models.built_in import NONE
from ..optics.screen import LONGEST_SIDE_PX, NARROWEST_FOV_DEG, Screen
from ..render.pixels import decode
from ..render.projection import Projection
from .specimen import Specimen, light_of

Result = TypeVar("Result")
Job = Generator[None, None, Result]  # pauses after each slice of its work

# Copies stand far off before a long lens, at the size that they have on the player's screen. So hundreds fit on one
# canvas with none stretched or turned by lying off the axis.
_LENS = Screen(LONGEST_SIDE_PX, LONGEST_SIDE_PX, NARROWEST_FOV_DEG)
_SMALL_PX = 24
_WIDEST_PX = 128  # a wider aircraft is drawn at this width, and its pixels count as larger
_SILHOUETTE_PX = 12  # across: light and dark paint blend about as they do for an eye near its limit
# A lattice over one pixel with no row or column used twice. The first four are evenly spread too.
_ORDER = np.arange(16).reshape(4, 4).T.ravel()
_PLACES_PX = (np.stack([_ORDER, _ORDER * 7 % 16], axis=1) + 0.5) / 16


class Silhouette(NamedTuple):
    area_m2: float  # presented to the eye
    contrast: float  # against its background


class Readings(NamedTuple):
    """Means over sub-pixel positions, one for each range."""

    margin: Floats  # contrast over the player's threshold
    ink_px: Floats


def silhouette(specimen: Specimen, coarse: bool = False, kept: float = 1.0) -> Silhouette:
    """Through haze that keeps this share of its own light."""
    px_per_m = _SILHOUETTE_PX / (2.1 * specimen.airframe.parked_mesh.radius_m)
    model = replace(NONE, coarse_beyond_m=0) if coarse else NONE
    projection = specimen.sight(model, _LENS, np.array([_LENS.range_at_m(px_per_m)]))
    drawn = specimen.renderer.fragments(
        replace(projection.draw_list, haze_row=np.zeros(1)), light_of(specimen.airlight)
    )
    area_px = max(float(drawn.cover.sum()), 1e-9)  # a user's flat shape may be seen edge-on
    hazed = kept * luminance(drawn.light) + (1 - kept) * luminance(light_of(specimen.airlight)) * drawn.cover
    ink_px = float(np.abs(hazed / specimen.background_light - drawn.cover).sum())
    return Silhouette(float(area_px / px_per_m**2), ink_px / area_px)


def width_px(seen: Projection) -> Floats:
    """Of the sphere that holds each aircraft as drawn."""
    return 2 * seen.draw_list.placement.radius_m * seen.draw_list.placement.px_per_m


def read(specimen: Specimen, seen: Projection, which: Ints, slice_ms: float) -> Job[Readings]:
    """For some of the aircraft in `seen`, which are copies of the specimen on the view axis."""
    widths_px = width_px(seen)[which]
    # Position matters less as a shape covers more pixels.
    counts = np.select([widths_px > _SMALL_PX, widths_px > _SMALL_PX / 2], [1, 4], len(_PLACES_PX))
    counts *= seen.lines.transmission[which] > 0
    owner = np.arange(len(which)).repeat(counts)
    places_px = _PLACES_PX[np.arange(len(owner)) - (counts.cumsum() - counts)[owner]]
    slices = (_cost_ms(seen, which)[owner].cumsum() / slice_ms).astype(np.intp)
    sums = np.zeros((2, len(owner)))
    for batch in np.split(np.arange(len(owner)), np.diff(slices).nonzero()[0] + 1) if len(owner) else ():
        yield
        sums[:, batch] = _draw(specimen, seen, which[owner[batch]], places_px[batch])
    return Readings(*(np.bincount(owner, each, len(which)) / np.maximum(counts, 1) for each in sums))


def _cost_ms(seen: Projection, which: Ints) -> Floats:
    """Roughly, to draw one copy. An estimate and not a clock, so that results never depend on timing."""
    widths_px = width_px(seen)[which]
    by_faces = (widths_px > _SMALL_PX) | seen.model.aliased
    return np.where(by_faces, 0.9, 0.006 + 1.2e-4 * (widths_px + 2 * seen.draw_list.dot_px[which]) ** 2)


def _draw(specimen: Specimen, seen: Projection, which: Ints, places_px: Floats) -> Readings:
    """One copy for each entry of `which`, each in its own tile."""
    widths_px, drawn = width_px(seen)[which], seen.draw_list.rows(which)
    reduction = np.maximum(widths_px / _WIDEST_PX, 1)
    tile_px = math.ceil(max((widths_px / reduction).max(), 2 * drawn.dot_px.max())) + 4
    tile_px += tile_px % 2
    across = math.ceil(math.sqrt(len(which)))
    row, column = np.divmod(np.arange(len(which)), across)
    offsets_px = (np.stack([column, row], axis=1) - (across - 1) / 2) * tile_px + places_px

    # The lens sets only their size and place. All else is as it is at the true range.
    ranges_m = _LENS.focal_px * reduction / drawn.placement.px_per_m
    offset_m = (_LENS.rays_through(offsets_px) * ranges_m).T @ specimen.eye_axes
    copies = replace(drawn, screen=_LENS, offset_m=offset_m, lift_m=0 * drawn.lift_m)

    pixels = specimen.photograph(copies, across * tile_px)
    y_px, x_px = (pixels != specimen.background).nonzero()
    contrast = np.abs(LUMINANCE @ decode(pixels[y_px, x_px]) / specimen.background_light - 1)
    tile = y_px // tile_px * across + x_px // tile_px
    ink_px, energy_px = (np.bincount(tile, each, len(which)).astype(float) for each in (contrast, contrast**2))
    background_cd_m2 = seen.screen.monitor.sky_cd_m2 * specimen.brightness
    margin = screen_margin(ink_px, energy_px, seen.screen.pixel_arcmin * reduction, background_cd_m2)
    return Readings(margin, ink_px * reduction**2)
