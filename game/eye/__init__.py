"""This package models a human observer. It takes pictures with and without an aircraft, and returns margins.

A margin is contrast divided by threshold contrast, so the aircraft is just visible at 1. Start with `detection.py`,
then read `aspect.py` and `search.py`. The published formulas are in `sensitivity.py`, and docs/science/eye.md gives the
method.
"""

from .aspect import aspect_margin, positions_per_side, reading_aspect, sub_pixel_offsets_px
from .detection import Detection, detect, detecting
from .search import search_range_m, search_rate_per_s
from .sensitivity import BETWEEN_PEOPLE_DB, FORCED_CHOICE_LOOK, GLIMPSE_LOOK, STEADY_LOOK, TYPICAL_EYE, Eye
from .stimulus import REAL_PIXEL_ARCMIN, Stimulus, surround_px

__all__ = [
    "BETWEEN_PEOPLE_DB",
    "FORCED_CHOICE_LOOK",
    "GLIMPSE_LOOK",
    "REAL_PIXEL_ARCMIN",
    "STEADY_LOOK",
    "TYPICAL_EYE",
    "Detection",
    "Eye",
    "Stimulus",
    "aspect_margin",
    "detect",
    "detecting",
    "positions_per_side",
    "reading_aspect",
    "search_range_m",
    "search_rate_per_s",
    "sub_pixel_offsets_px",
    "surround_px",
]
