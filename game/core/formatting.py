"""This module formats lists, sentences, elapsed times and directions for the text that users read."""

from collections.abc import Sequence


def join_phrases(phrases: Sequence[str], conjunction: str = "and") -> str:
    """Join phrases into an English list, with commas and a final conjunction.

    >>> join_phrases([]), join_phrases(["sky"]), join_phrases(["sky", "land", "sea"]), join_phrases(["a", "b"], "or")
    ('', 'sky', 'sky, land and sea', 'a or b')
    """
    return f" {conjunction} ".join(filter(None, [", ".join(phrases[:-1]), *phrases[-1:]]))


def upper_first(text: str) -> str:
    """Put the first letter in upper case. Unlike `str.capitalize`, this leaves names such as F-16 as they are."""
    return text[:1].upper() + text[1:]


def count_text(count: int, noun: str) -> str:
    """Return a number followed by a noun, with an "s" added unless the number is 1.

    >>> count_text(1, "line"), count_text(1200, "line")
    ('1 line', '1,200 lines')
    """
    return f"1 {noun}" if count == 1 else f"{count:,} {noun}s"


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


def height_word(elevation_deg: float, level_within_deg: float) -> str:
    """Return the word that follows a clock position in a radio call: "high", "level" or "low"."""
    if abs(elevation_deg) <= level_within_deg:
        return "level"
    return "high" if elevation_deg > 0 else "low"
