"""This module computes how haze, cloud and the sun's glare change the colour of each aircraft or piece of trail.

Haze follows Koschmieder (1924): `colour = transmission × paint + (1 − transmission) × airlight`.
"""

import math
from typing import NamedTuple, Protocol, Self

import numpy as np

from ...core.arrays import Floats, Ints
from ...optics.daylight import MAX_VEIL_ANGLE_DEG
from ...optics.environment import Environment
from ...world.haze_table import HazeTable
from ..scenery.land_cover.terrain import Terrain
from ..scenery.sky import clear_sky
from ..scenery.sun.glare import GLARE_DEG, apply_glare
from ..scenery.untextured_haze import untextured_rows_behind

_VEIL_COSINE, _GLARE_COSINE = (math.cos(math.radians(each)) for each in (MAX_VEIL_ANGLE_DEG, GLARE_DEG))
# Veiling glare is sampled at least this many wingspans from the sun, because a near aircraft extends beyond the
# brightest part of the glare. The value is our own choice.
_MIN_SPANS_FROM_SUN = 3
_ONES = np.ones(3)


class ObjectsInAir(Protocol):
    """Describes things that are seen through the air: the aircraft of a `DrawList`, or pieces of trail.

    The properties mean the same as those of a `DrawList`.
    """

    @property
    def environment(self) -> Environment: ...

    @property
    def offset_m(self) -> Floats: ...

    @property
    def haze_row(self) -> Floats: ...

    @property
    def clear(self) -> Floats: ...

    @property
    def span_m(self) -> Floats: ...


class AerialPerspective(NamedTuple):
    """Holds the haze, glare and daylight tint along the sightline to each aircraft or piece of trail."""

    table: HazeTable
    haze_row: Floats
    transmission: Floats  # This is the share of the aircraft's own light that passes through the haze.
    airlight: Floats  # This (3, aircraft) array is the colour of infinitely deep haze along each sightline.
    visible_share: Floats  # This is the share of the aircraft that shows at all. The background supplies the rest.
    tint: Floats  # This (3, aircraft) array multiplies the paint to account for the time of day.
    directions: Floats  # This (aircraft, 3) array holds unit vectors from the eye to the aircraft.
    has_glints: bool = False

    @classmethod
    def from_airlight(cls, objects: ObjectsInAir, airlight: Floats) -> Self:
        """Use a given airlight, of shape (3,) for all aircraft or (3, aircraft), and turn glints off."""
        airlight = airlight.reshape(3, -1) * np.ones(len(objects.haze_row), np.float32)
        return cls._build(objects, _Bearings.of(objects), airlight, objects.haze_row)

    @classmethod
    def from_sky(cls, objects: ObjectsInAir, flat_terrain: Terrain | None = None) -> Self:
        """Take the airlight from the sky of the objects' environment.

        Pass `flat_terrain` when the ground is drawn without textures.
        """
        environment = objects.environment
        row = objects.haze_row
        bearings = _Bearings.of(objects)
        directions = bearings.directions
        airlight = clear_sky(environment, bearings.directions)
        # Distant water without textures gets less haze than its distance implies. An aircraft in front of it gets no
        # more haze than the water, or the aircraft would stand out.
        if flat_terrain:
            row = np.minimum(row, untextured_rows_behind(environment, flat_terrain, objects.offset_m))
        if (glaring := bearings.sun_cosine > _GLARE_COSINE).any() and environment.sun_lux:
            # Near the sun, the sky varies too fast for one airlight. Without cloud, each background pixel is the
            # airlight, so such an aircraft takes haze row 0 and is faded into the background instead.
            glaring &= directions[:, 2] > 0
            glaring[glaring] = environment.misses_cloud(directions[glaring])
            row = row * ~glaring
            airlight = apply_glare(airlight, environment, bearings.sun_cosine)
        return cls._build(objects, bearings, airlight, row)._replace(has_glints=environment.sunlit)

    @classmethod
    def _build(cls, objects: ObjectsInAir, bearings: "_Bearings", airlight: Floats, row: Floats) -> Self:
        """Return the haze, glare and tint of each object, given its airlight and the haze row to draw it with.

        Where `row` is less hazy than an object's own row, the object is made transparent to make up the difference.
        """
        table = objects.environment.haze_table
        hues = objects.environment.light_colours
        transmission = table.transmittance(row)
        full_transmission = transmission if row is objects.haze_row else table.transmittance(objects.haze_row)
        visible_share = objects.clear * full_transmission / np.maximum(transmission, 1e-9)
        if objects.environment.sunlit and len(near := (bearings.sun_cosine > _VEIL_COSINE).nonzero()[0]):
            visible_share[near] *= contrast_through_glare(objects, near)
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
        return np.asarray(self.tint.take(which, axis=1) * self.transmission.take(which))

    def inscatter(self, colours: Floats, which: Ints) -> Floats:
        """Return the (3, count) light that haze adds to (3, count) colours. `which` gives each colour's aircraft."""
        inscatter: Floats = (1 - self.transmission.take(which)) * self.airlight.take(which, axis=1)
        if self.table.files:
            inscatter += self.table.blend_residual(colours.T, self.haze_row.take(which)).T
        return inscatter


class _Bearings(NamedTuple):
    """Holds the direction of each object from the eye, and its angle from the sun."""

    directions: Floats  # This (aircraft, 3) array holds unit vectors from the eye to the aircraft.
    sun_cosine: Floats  # This is the cosine of the angle between each direction and the sun.

    @classmethod
    def of(cls, objects: ObjectsInAir) -> Self:
        directions = objects.offset_m / _ranges_m(objects.offset_m)[:, None]
        return cls(directions, directions @ objects.environment.scenery.sun.direction)


def _ranges_m(offset_m: Floats) -> Floats:
    return np.asarray(np.sqrt(np.square(offset_m) @ _ONES + 1e-18))


def contrast_through_glare(objects: ObjectsInAir, which: Ints) -> Floats:
    """Return the share of each given aircraft's contrast that remains under the sun's veiling glare."""
    offset_m = objects.offset_m.take(which, axis=0)
    range_m = _ranges_m(offset_m)
    span_m = objects.span_m.take(which)
    return objects.environment.contrast_through_glare(
        offset_m / range_m[:, None], _MIN_SPANS_FROM_SUN * np.degrees(span_m / range_m)
    )
