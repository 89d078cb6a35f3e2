"""This module models the real light of a clear day, in cd/m² and lux. docs/science/light.md gives the sources."""

import math
from functools import lru_cache

import numpy as np

from ..core.arrays import Floats, clamp, clip
from ..world.level import MIN_SUN_ELEVATION_DEG

MAX_VEIL_ANGLE_DEG = 30.0  # The Stiles–Holladay glare formula holds out to this angle from the sun.
SUN_SR = 6.8e-5  # This is the solid angle of the sun's disc.

_TURBIDITY = 3.0
_SUNSET_DEG = -0.83  # At this elevation the top of the disc passes below the horizon.
# We chose these zenith luminances so that the sky gives the published illuminance at sunset and at the end of civil
# twilight.
_TWILIGHT_CD_M2 = {MIN_SUN_ELEVATION_DEG: 0.4, _SUNSET_DEG: 68.0}
_EXTRATERRESTRIAL_LUX = 127_500.0
_EXTINCTION = 0.21  # This is the optical depth of one air mass.
# The sky puts this many lux on level ground for each cd/m² at the horizon. The ratio is 1.9 at sunset and 3 at noon.
_SKY_LUX_PER_CD_M2 = 2.4
_CANOPY_SCATTER = 1.0  # This is our estimate of the light that a canopy scatters, relative to the eye's own scatter.
_VEIL_FADE_DEG = 5.0  # We fade the glare out over this angle, so that it has no visible edge.
_MIN_GLARE_ANGLE_DEG = 0.27  # We clamp the angle to this, so that the glare is finite on the disc.


def gradation(sines: Floats) -> Floats:
    """Return the CIE clear sky's gradation φ, from the sine of the elevation. It is 1 at and below the horizon."""
    return np.asarray(1 - np.exp(-0.32 / np.maximum(sines, 0.01)))


def indicatrix(cosines: Floats) -> Floats:
    """Return the CIE clear sky's scattering indicatrix f, from the cosine of the angle from the sun. It is 1 at 90°."""
    angle_rad = np.arccos(clip(cosines, -1, 1))
    return np.asarray(1 + 10 * (np.exp(-3 * angle_rad) - math.exp(-1.5 * math.pi)) + 0.45 * cosines * cosines)


def zenith_cd_m2(sun_deg: float) -> float:
    """Return the zenith's luminance for a sun elevation: by Preetham's formula, or interpolated in twilight."""
    if sun_deg < 0:
        logs = np.log([*_TWILIGHT_CD_M2.values(), zenith_cd_m2(0)])
        return math.exp(np.interp(sun_deg, [*_TWILIGHT_CD_M2, 0], logs))
    chi_rad = (4 / 9 - _TURBIDITY / 120) * 2 * math.radians(sun_deg)
    return 1000 * ((4.0453 * _TURBIDITY - 4.9710) * math.tan(chi_rad) - 0.2155 * _TURBIDITY + 2.4192)


@lru_cache(maxsize=4)
def horizon_cd_m2(sun_deg: float) -> float:
    """Return the luminance of the horizon at 90° from the sun, for a sun elevation.

    Any other part of the sky is this times its gradation and its indicatrix.
    """
    at_zenith = indicatrix(np.array(math.sin(math.radians(sun_deg)))) * gradation(np.array(1.0))
    return zenith_cd_m2(sun_deg) / float(at_zenith)


def sky_cd_m2(sun_deg: float, sines: Floats, cosines: Floats) -> Floats:
    """Return the clear sky's luminance at these sines of the elevation and cosines of the angle from the sun."""
    return horizon_cd_m2(sun_deg) * gradation(sines) * indicatrix(cosines)


def air_mass(sun_deg: float) -> float:
    """Return the relative optical air mass for a sun elevation, by Kasten and Young's formula.

    >>> round(air_mass(90), 2), round(air_mass(30), 2), round(air_mass(0))
    (1.0, 1.99, 38)
    """
    sun_deg = max(sun_deg, 0)
    return 1 / (math.sin(math.radians(sun_deg)) + 0.50572 * math.pow(sun_deg + 6.07995, -1.6364))


def sun_lux(sun_deg: float) -> float:
    """Return the illuminance of direct sunlight on a surface that faces the sun, for a sun elevation."""
    risen = clamp(1 - sun_deg / _SUNSET_DEG, 0, 1)
    return _EXTRATERRESTRIAL_LUX * math.exp(-_EXTINCTION * air_mass(sun_deg)) * risen


def eye_veil_cd_m2(lux: float, off_deg: Floats) -> Floats:
    """Return the veiling luminance in an eye that looks `off_deg` away from a source of `lux` (Stiles–Holladay)."""
    fade = clip((MAX_VEIL_ANGLE_DEG - off_deg) / _VEIL_FADE_DEG, 0, 1)
    return np.asarray(10 * lux / np.maximum(off_deg, _MIN_GLARE_ANGLE_DEG) ** 2 * fade)


def veil_cd_m2(lux: float, off_deg: Floats) -> Floats:
    """Return the veiling luminance for a pilot: the light scattered in the eye plus that scattered by the canopy."""
    return (1 + _CANOPY_SCATTER) * eye_veil_cd_m2(lux, off_deg)


def direct_share(sun_deg: float, lux: float) -> float:
    """Return the fraction of the light on level ground that comes directly from a sun of this illuminance."""
    direct_lux = lux * max(math.sin(math.radians(sun_deg)), 0)
    return direct_lux / (direct_lux + _SKY_LUX_PER_CD_M2 * horizon_cd_m2(sun_deg))
