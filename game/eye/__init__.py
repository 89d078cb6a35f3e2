"""The observer: pictures in, margins out. At a margin of 1 a thing is just seen. docs/eye.md gives the method."""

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
