"""This module defines the colours of the sky, the sun, clouds and lighting at each sun elevation, all chosen by eye."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ..core.arrays import Floats
from ..core.colour import to_linear

SKY_STOPS_DEG = (0, 4, 11, 28, 90)


class LightColours(NamedTuple):
    """Holds the colours that light the picture at one sun elevation, in linear light.

    `sky` and `glow` give only a hue at each of SKY_STOPS_DEG, because the CIE clear sky sets the luminance.
    """

    exposure: float  # The horizon at 90° from the sun is shown at this fraction of white.
    gloss: float  # Water reflects this fraction of the low sky.
    sky: Floats  # The shape is (stops, 3).
    glow: Floats  # This is the hue of the extra light toward the sun, with shape (stops, 3).
    disc: Floats
    glare: Floats
    on_ground: Floats  # This multiplies the colours of the ground.
    on_paint: Floats  # This multiplies an aircraft's paint when the sun is behind the eye.
    on_shaded_paint: Floats  # This multiplies an aircraft's paint when the sun is ahead.
    cloud_lit: Floats
    cloud_shadow: Floats  # This is the shaded side of cloud, seen from above.
    cloud_base: Floats


def _from_hex(exposure: float, gloss: float, sky: str, glow: str, sun: str, tints: str, cloud: str) -> LightColours:
    """Build the colours from strings of sRGB hex codes, which follow the order of the fields of LightColours."""

    def parse(codes: str) -> Floats:
        return to_linear(np.frombuffer(bytes.fromhex(codes), np.uint8).reshape(-1, 3))

    return LightColours(exposure, gloss, parse(sky), parse(glow), *parse(f"{sun} {tints} {cloud}"))


DAY_COLOURS = _from_hex(
    0.52,  # This exposure gives the plain sky of the standard light, at which a monitor's brightness is measured.
    0.0,
    sky="b4cae6 a0c0ea 7eaeea 548ee0 3c72d2",
    glow="d4dce8 ccdaec bcd2ec b0ccec a8c6e8",
    sun="ffffff f2f4f2",
    tints="ffffff ffffff ffffff",
    cloud="fffefa b2c0d8 b0bace",
)
_BY_ELEVATION = {
    -6: _from_hex(
        0.02,
        0.2,
        sky="283c78 30448c 2c448c 203880 182868",
        glow="e07838 b08c74 506ca4 284088 182868",
        sun="ff6020 ff9048",
        tints="38446c 404870 303858",
        cloud="44446c 20284c 1c2440",
    ),
    -3: _from_hex(
        0.05,
        0.2,
        sky="3c549c 5460ac 5068b4 3858a8 284090",
        glow="ff742c f8a058 b0a0a0 5070b0 284090",
        sun="ff6020 ff9048",
        tints="505878 686484 484c68",
        cloud="9c647c 404064 383858",
    ),
    0: _from_hex(
        0.10,
        0.18,
        sky="5c70b4 9084c0 8088c8 4c70bc 3454a4",
        glow="ff7024 ff9840 f0b484 8898c0 4060a8",
        sun="ffe0a0 ffb058",
        tints="886474 c89488 68607c",
        cloud="f89470 6c5c84 5c5070",
    ),
    3: _from_hex(
        0.15,
        0.18,
        sky="8890c4 a09ccc 849cd4 507cc8 385cb0",
        glow="ff882c ffa048 f8b880 a0a8c8 5070b4",
        sun="fffce8 ffe0a0",
        tints="c08478 f8c0a0 787088",
        cloud="ffbc88 88789c 746888",
    ),
    8: _from_hex(
        0.26,
        0.08,
        sky="a4b4d8 a0b4e0 84a8e0 5488d4 3864bc",
        glow="ffb868 ffc480 f8d0a0 b0bcd8 6888c4",
        sun="fffff8 fff4d8",
        tints="f0c8a4 ffe4c4 a8a0ac",
        cloud="ffe4bc a4a0c0 9c98b0",
    ),
    18: _from_hex(
        0.42,
        0.03,
        sky="b2c4e2 a0bee8 80ace6 548cdc 3a6cca",
        glow="e8dcd0 dcdad8 c8d2e4 b4c8e6 a4c0e4",
        sun="ffffff f6f2e4",
        tints="f8f0e4 fff8ec e0e0e4",
        cloud="fff8e8 acb8d4 a8b2c8",
    ),
    35: DAY_COLOURS,
}


@lru_cache(maxsize=4)
def light_colours_at(sun_deg: float | None) -> LightColours:
    """Return the colours for a sun elevation, by linear interpolation in the table. None gives the standard light."""
    if sun_deg is None:
        return DAY_COLOURS
    keyframes = list(_BY_ELEVATION.values())
    lower, share = divmod(float(np.interp(sun_deg, list(_BY_ELEVATION), range(len(keyframes)))), 1)
    if not share:
        return keyframes[int(lower)]
    below, above = keyframes[int(lower) : int(lower) + 2]
    return LightColours._make(one + share * (other - one) for one, other in zip(below, above, strict=True))  # type: ignore[operator]
