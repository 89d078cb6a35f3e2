"""This module names the times of day that a player can choose."""

from .level import LOWEST_SUN_DEG, Sun

# The keys are elevations of the sun in degrees.
_TIMES_OF_DAY = {
    70: "noon",
    42: "afternoon",
    20: "late afternoon",
    8: "golden hour",
    2: "sunset",
    -1: "afterglow",
    -3: "dusk",
    LOWEST_SUN_DEG: "last light",
}


def hour_name(sun: Sun) -> str:
    """Return the name of the time of day whose sun elevation is nearest, such as "dusk"."""
    return _TIMES_OF_DAY[min(_TIMES_OF_DAY, key=lambda elevation: abs(elevation - sun.elevation))]


def in_degrees(text: str) -> str:
    """Replace the name of a time of day in a typed sun position with its elevation in degrees.

    >>> in_degrees("Golden-Hour, 20"), in_degrees("dusk"), in_degrees("5,90")
    ('8, 20', '-3', '5,90')
    """
    first, comma, rest = text.partition(",")
    typed = " ".join(first.lower().replace("-", " ").split())
    for elevation, name in _TIMES_OF_DAY.items():
        if name == typed:
            return f"{elevation}{comma}{rest}"
    return text


def hours(level_sun: Sun) -> list[tuple[str, Sun]]:
    """Return the name and sun of each time of day, from noon to last light, at the bearing of `level_sun`.

    `level_sun` itself replaces the choice that is nearest to it in elevation.

    >>> [(name, sun.elevation) for name, sun in hours(Sun(250, 35))[:3]]
    [('noon', 70), ('afternoon', 35), ('late afternoon', 20)]
    """
    return [
        (name, level_sun if name == hour_name(level_sun) else Sun(level_sun.bearing, elevation))
        for elevation, name in _TIMES_OF_DAY.items()
    ]
