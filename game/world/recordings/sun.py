"""This module computes the sun's position from the date and the place."""

import math
import re
from datetime import UTC, datetime

_J2000 = datetime(2000, 1, 1, 12, tzinfo=UTC)
DAY_S = 86_400


def seconds_from_2000(text: str) -> float | None:
    """Parse an ISO 8601 time into seconds since noon UTC on 1 January 2000, or return None if it is invalid.

    A time with no zone is taken as UTC.
    """
    padded = re.sub(r"(?<=[-T: ])([0-9])(?![0-9])", r"0\1", text[:60].strip().upper())
    try:
        moment = datetime.fromisoformat(padded)
    except ValueError:
        return None
    return (moment.replace(tzinfo=moment.tzinfo or UTC) - _J2000).total_seconds()


def sun_deg(from_2000_s: float, longitude_deg: float, latitude_deg: float) -> tuple[float, float]:
    """Return the sun's true bearing and its elevation, by the Astronomical Almanac's low-precision formulas.

    `from_2000_s` counts from noon UTC on 1 January 2000. Refraction is ignored.
    """
    days = from_2000_s / DAY_S
    anomaly = math.radians(357.528 + 0.9856003 * days)
    ecliptic = math.radians(280.460 + 0.9856474 * days + 1.915 * math.sin(anomaly) + 0.020 * math.sin(2 * anomaly))
    obliquity = math.radians(23.439 - 4e-7 * days)
    x, y, z = math.cos(ecliptic), math.sin(ecliptic) * math.cos(obliquity), math.sin(ecliptic) * math.sin(obliquity)
    sidereal, latitude = math.radians(280.46061837 + 360.98564736629 * days + longitude_deg), math.radians(latitude_deg)
    out, east = x * math.cos(sidereal) + y * math.sin(sidereal), y * math.cos(sidereal) - x * math.sin(sidereal)
    north, up = z * math.cos(latitude) - out * math.sin(latitude), z * math.sin(latitude) + out * math.cos(latitude)
    return math.degrees(math.atan2(east, north)) % 360, math.degrees(math.atan2(up, math.hypot(east, north)))
