"""This module formats lists, elapsed times and clock bearings for the text that users read."""

from collections.abc import Sequence


def join_with_and(phrases: Sequence[str]) -> str:
    """Join phrases into an English list, with commas and a final "and".

    >>> join_with_and([]), join_with_and(["sky"]), join_with_and(["sky", "land", "sea"])
    ('', 'sky', 'sky, land and sea')
    """
    return " and ".join(filter(None, [", ".join(phrases[:-1]), *phrases[-1:]]))


def clock_text(time_s: float) -> str:
    """Format a time as m:ss, or as h:mm:ss from one hour up.

    >>> clock_text(59.9), clock_text(754), clock_text(3725)
    ('0:59', '12:34', '1:02:05')
    """
    minutes, seconds = divmod(int(time_s + 1e-6), 60)
    return f"{minutes // 60}:{minutes % 60:02}:{seconds:02}" if minutes >= 60 else f"{minutes}:{seconds:02}"


def clock_position(right_deg: float) -> int:
    """Return the clock position, from 1 to 12, of a bearing in degrees to the right of the nose.

    >>> clock_position(10), clock_position(50), clock_position(-90)
    (12, 2, 9)
    """
    return round(right_deg / 30) % 12 or 12
