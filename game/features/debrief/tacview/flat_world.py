"""This module maps the real Earth onto Tally's flat world, keeping the ranges and angles between aircraft."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from ....core.arrays import Floats

_EQUATORIAL_RADIUS_M = 6_378_137.0  # This is the equatorial radius of WGS 84.
_AXIS_RATIO_SQUARED = 1 - 0.00669437999014  # This is 1 - e², where e is the eccentricity of WGS 84.
_MAX_FITTED_ALTITUDE_M = 30_000.0


def geocentric_directions(longitude_deg: Floats, latitude_deg: Floats) -> Floats:
    """Return unit vectors from the Earth's centre, with shape (3, points).

    They use geocentric latitude, so treating them as points on a sphere keeps the ellipsoid's angles.
    """
    longitude = np.radians(longitude_deg)
    latitude = np.radians(latitude_deg)
    flat = np.cos(latitude)
    up = np.sin(latitude) * _AXIS_RATIO_SQUARED
    return np.asarray(np.array([flat * np.cos(longitude), flat * np.sin(longitude), up]) / np.hypot(flat, up))


def _earth_radius_m(directions: Floats) -> Floats:
    """Return the distance from the Earth's centre to the ellipsoid along each unit vector."""
    return np.asarray(_EQUATORIAL_RADIUS_M / np.sqrt(1 + directions[2] ** 2 * (1 / _AXIS_RATIO_SQUARED - 1)))


def _east_and_north(direction: Floats) -> Floats:
    longitude = np.arctan2(direction[1], direction[0])
    east = np.array([-np.sin(longitude), np.cos(longitude), 0])
    return np.array([east, np.cross(direction, east)])


@dataclass(frozen=True, eq=False)
class MapProjection:
    """Maps the Earth to a plane by an oblique Mercator projection.

    The scale is constant along one great circle, and north is up at the origin.
    """

    frame: Floats  # The rows are unit vectors: the origin, the direction along the circle, and the circle's pole.
    radius_m: float
    scale_error: float = 0.0  # This is the worst relative error of a range among the points that were fitted.

    @classmethod
    def centred_on(cls, longitude_deg: float, latitude_deg: float) -> Self:
        """Return the projection that runs east through a given origin. Tally's own recordings are stored in it."""
        origin = geocentric_directions(np.array(longitude_deg), np.array(latitude_deg))
        return cls(np.array([origin, *_east_and_north(origin)]), float(_earth_radius_m(origin)))

    @classmethod
    def fit(cls, directions: Floats, altitudes_m: Floats) -> Self:
        """Fit the great circle along the principal axis of the points, with a scale that balances their errors."""
        pole, _, origin = np.linalg.eigh(directions @ directions.T)[1].T
        origin = origin if (origin @ directions).sum() > 0 else -origin
        across = (pole @ directions).clip(-0.99, 0.99)
        true_m = (_earth_radius_m(directions) + altitudes_m.clip(0, _MAX_FITTED_ALTITUDE_M)) * np.sqrt(1 - across**2)
        radius_m = float(true_m.max() + true_m.min()) / 2
        return cls(np.array([origin, np.cross(pole, origin), pole]), radius_m, radius_m / float(true_m.min()) - 1)

    @property
    def _rotation(self) -> complex:
        """Return the unit complex number that turns (along + i·across) the great circle into (east + i·north)."""
        x, y, z = self.frame[:, 2]  # This is the Earth's axis in the projection's frame.
        return complex(np.exp(1j * np.arctan2(y, z))) if abs(x) < 1 else 1

    def project_m(self, directions: Floats) -> Floats:
        """Project unit vectors from the Earth's centre to metres east and north, with shape (2, points)."""
        out, along, across = self.frame @ directions
        position = (np.arctan2(along, out) + 1j * np.arctanh(across.clip(-0.99, 0.99))) * (
            self.radius_m * self._rotation
        )
        return np.array([position.real, position.imag])

    def north_rad(self, directions: Floats) -> Floats:
        """Return the map bearing of true north (the grid convergence) at each unit vector from the Earth's centre."""
        out, along, across = self.frame @ directions
        x, y, z = self.frame[:, 2]
        return np.asarray(np.arctan2(y * out - x * along, z - across * directions[2]) - np.angle(self._rotation))

    def unproject_deg(self, east_m: Floats, north_m: Floats) -> tuple[Floats, Floats]:
        """Convert map positions back to longitude and latitude in degrees."""
        position = (east_m + 1j * north_m) / (self.radius_m * self._rotation)
        x, y, z = self.frame.T @ np.array([np.cos(position.real), np.sin(position.real), np.sinh(position.imag)])
        return np.degrees(np.arctan2(y, x)), np.degrees(np.arctan2(z, np.hypot(x, y) * _AXIS_RATIO_SQUARED))
