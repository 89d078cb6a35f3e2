"""This module computes how haze, cloud and the sun's glare change the colour of each aircraft.

Haze follows Koschmieder (1924): `colour = transmission × paint + (1 − transmission) × airlight`.
"""

import math
from typing import NamedTuple, Self

import numpy as np

from ...core.arrays import Floats, Ints
from ...optics.daylight import MAX_VEIL_ANGLE_DEG
from ...world.haze_table import HazeTable
from ..draw_list import FORMS, DrawList
from ..scenery.land_cover.terrain import Terrain
from ..scenery.sky import clear_sky
from ..scenery.sun.glare import GLARE_DEG, apply_glare
from ..scenery.untextured_haze import untextured_rows_behind

_VEIL_COSINE, _GLARE_COSINE = (math.cos(math.radians(each)) for each in (MAX_VEIL_ANGLE_DEG, GLARE_DEG))
# Veiling glare is sampled at least this many wingspans from the sun, because a near aircraft extends beyond the
# brightest part of the glare. The value is our own choice.
_MIN_SPANS_FROM_SUN = 3
_ONES = np.ones(3)


class AerialPerspective(NamedTuple):
    """Holds the haze, glare and daylight tint along the sightline to each aircraft of a draw list."""

    table: HazeTable
    haze_row: Floats
    transmission: Floats  # This is the share of the aircraft's own light that passes through the haze.
    airlight: Floats  # This (3, aircraft) array is the colour of infinitely deep haze along each sightline.
    visible_share: Floats  # This is the share of the aircraft that shows at all. The background supplies the rest.
    tint: Floats  # This (3, aircraft) array multiplies the paint to account for the time of day.
    directions: Floats  # This (aircraft, 3) array holds unit vectors from the eye to the aircraft.
    has_glints: bool = False

    @classmethod
    def from_airlight(cls, draw_list: DrawList, airlight: Floats) -> Self:
        """Use a given airlight, of shape (3,) for all aircraft or (3, aircraft), and turn glints off."""
        airlight = airlight.reshape(3, -1) * np.ones(len(draw_list.scale), np.float32)
        return cls._build(draw_list, _Bearings.of(draw_list), airlight, draw_list.haze_row)

    @classmethod
    def from_sky(cls, draw_list: DrawList, flat_terrain: Terrain | None = None) -> Self:
        """Take the airlight from the sky of the draw list's environment.

        Pass `flat_terrain` when the ground is drawn without textures.
        """
        environment = draw_list.environment
        row = draw_list.haze_row
        bearings = _Bearings.of(draw_list)
        directions = bearings.directions
        airlight = clear_sky(environment, bearings.directions)
        # Distant water without textures gets less haze than its distance implies. An aircraft in front of it gets no
        # more haze than the water, or the aircraft would stand out.
        if flat_terrain:
            row = np.minimum(row, untextured_rows_behind(environment, flat_terrain, draw_list.offset_m))
        if (glaring := bearings.sun_cosine > _GLARE_COSINE).any() and environment.sun_lux:
            # Near the sun, the sky varies too fast for one airlight. Without cloud, each background pixel is the
            # airlight, so such an aircraft takes haze row 0 and is faded into the background instead.
            glaring &= directions[:, 2] > 0
            glaring[glaring] = environment.misses_cloud(directions[glaring])
            row = row * ~glaring
            airlight = apply_glare(airlight, environment, bearings.sun_cosine)
        return cls._build(draw_list, bearings, airlight, row)._replace(has_glints=environment.sunlit)

    @classmethod
    def _build(cls, draw_list: DrawList, bearings: "_Bearings", airlight: Floats, row: Floats) -> Self:
        """Fill in the other fields for the given airlight and haze rows.

        Where `row` is less hazy than the draw list's row, the aircraft is made transparent to make up the difference.
        """
        table = draw_list.environment.haze_table
        hues = draw_list.environment.light_colours
        transmission = table.transmittance(row)
        full_transmission = transmission if row is draw_list.haze_row else table.transmittance(draw_list.haze_row)
        visible_share = draw_list.clear * full_transmission / np.maximum(transmission, 1e-9)
        if draw_list.environment.sunlit and len(near := (bearings.sun_cosine > _VEIL_COSINE).nonzero()[0]):
            visible_share[near] *= contrast_through_glare(draw_list, near)
        lit = hues.on_paint[:, None]
        shaded = hues.on_shaded_paint[:, None]
        tint = lit + (shaded - lit) * (0.5 + 0.5 * bearings.sun_cosine).astype(np.float32)
        return cls(
            table,
            row,
            transmission.astype(np.float32),
            airlight.astype(np.float32, copy=False),
            visible_share,
            tint,
            bearings.directions,
        )

    def paint_factor(self, which: Ints) -> Floats:
        """Return the (3, count) factors by which daylight and haze multiply the paint of the given aircraft."""
        return (self.tint * self.transmission).take(which, axis=1)

    def inscatter(self, colours: Floats, which: Ints) -> Floats:
        """Return the (3, count) light that haze adds to (3, count) colours. `which` gives each colour's aircraft."""
        inscatter: Floats = (1 - self.transmission.take(which)) * self.airlight.take(which, axis=1)
        if self.table.files:
            inscatter += self.table.blend_residual(colours.T, self.haze_row.take(which)).T
        return inscatter


class _Bearings(NamedTuple):
    directions: Floats  # This (aircraft, 3) array holds unit vectors from the eye to the aircraft.
    sun_cosine: Floats  # This is the cosine of the angle between each direction and the sun.

    @classmethod
    def of(cls, draw_list: DrawList) -> Self:
        directions = draw_list.offset_m / _ranges_m(draw_list.offset_m)[:, None]
        return cls(directions, directions @ draw_list.environment.scenery.sun.direction)


def _ranges_m(offset_m: Floats) -> Floats:
    return np.asarray(np.sqrt(np.square(offset_m) @ _ONES + 1e-18))


def contrast_through_glare(draw_list: DrawList, which: Ints) -> Floats:
    """Return the share of each given aircraft's contrast that remains under the sun's veiling glare."""
    offset_m = draw_list.offset_m.take(which, axis=0)
    range_m = _ranges_m(offset_m)
    span_m = np.array([each.span_m for each in draw_list.airframes]).take(draw_list.shape.take(which) // FORMS)
    return draw_list.environment.contrast_through_glare(
        offset_m / range_m[:, None], _MIN_SPANS_FROM_SUN * np.degrees(span_m / range_m)
    )
