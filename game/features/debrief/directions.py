"""This module words a direction from a cockpit, so that a fight's wingman and its debrief make the same call."""

from ...core.formatting import clock_position, height_word

_LEVEL_DEG = 15.0  # A direction within this angle of the wings' plane is "level".
_OVERHEAD_DEG = 60.0  # Beyond this angle from the wings' plane, a clock position means little.


def cockpit_call(bearing_deg: float, elevation_deg: float, with_height: bool = True) -> str:
    """Return a pilot's words for a direction, given as angles right of the nose and above the wings' plane.

    >>> cockpit_call(120, 25), cockpit_call(120, 25, with_height=False), cockpit_call(120, 80)
    ('4 o’clock high', '4 o’clock', 'above your canopy')
    """
    if abs(elevation_deg) > _OVERHEAD_DEG:
        return "above your canopy" if elevation_deg > 0 else "under your belly"
    clock = f"{clock_position(bearing_deg)} o’clock"
    return f"{clock} {height_word(elevation_deg, _LEVEL_DEG)}" if with_height else clock
