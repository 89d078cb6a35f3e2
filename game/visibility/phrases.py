"""This module words the results of visibility predictions, for the game and for every report."""

from collections.abc import Iterable
from typing import Literal, TypeVar

from ..core.formatting import join_phrases
from ..core.units import range_text
from ..world.level import SURFACES, UNLIMITED_VISIBILITY_M, Scenery, is_open_sea
from .backgrounds import Sunlight
from .ranking import MATCH_TOLERANCE, is_match
from .target import Aspect, BackgroundKind, ground_of
from .verdict import Cause, Verdict

_State = TypeVar("_State", bound=str | None)

ASPECT_PHRASES: dict[Aspect, str] = {"front": "head-on", "side": "from the side", "top": "from above"}
BACKGROUND_PHRASES: dict[BackgroundKind, str] = {
    "sky": "against the sky",
    "cloud": "over cloud",
    "sea": "over the sea",
    "land": "over farmland",
    **{surface: f"over {surface}" for surface in SURFACES},
}
CAUSE_PHRASES: dict[Cause, str] = {
    "too small": "too small to see",
    "haze": "lost in haze",
    "cloud": "lost in cloud",
    "background cloud": "lost against cloud",
    "sun": "lost in the sun",
    "dusk": "lost in the dusk",
    "ground clutter": "lost in ground clutter",
    "cockpit": "masked by cockpit",  # The aircraft is covered, wholly or in part, or is lost against the cockpit.
    "aircraft": "masked by aircraft",
}
HAZE_PHRASES = {"rows": "haze in 16 rows (the game's default)", "smooth": "smooth haze", "off": "the game's haze off"}
EYE_CAVEAT = (
    "These are predictions by a model of the eye, and are not checked on people at a screen. Detection, clutter and "
    "search are fitted to published measurements of people, and few figures outside the fits test them. Clutter is "
    "fitted to noise and gratings, not to scenery. Aspect is unvalidated, and motion is left out."
)
CAVEAT = (
    f"{EYE_CAVEAT} Matched is fitted to this same observer, so its agreement is no proof. The drill command measures "
    "your own eyes, and docs/science/eye.md in Tally's manual gives the evidence."
)


def cause_key(cause: _State) -> _State | Literal["cloud"]:
    """Return the value that JSON and CSV give for a cause. They have one value, "cloud", for both kinds of cloud."""
    return "cloud" if cause == "background cloud" else cause


def with_cause_keys(verdict: Verdict | None) -> Verdict | None:
    """Return the verdict as JSON and the Python API give it, with each cause passed through `cause_key`."""
    if verdict is None:
        return None
    real, you = (each._replace(lost_to=cause_key(each.lost_to)) for each in (verdict.real, verdict.you))
    return verdict._replace(real=real, you=you)


def ground_text(scenery: Scenery) -> str:
    """Return a phrase for what lies below the aircraft in some scenery, such as "over forest and sea"."""
    if is_open_sea(scenery):
        return BACKGROUND_PHRASES["sea"]
    return BACKGROUND_PHRASES[scenery.surface] + ("" if scenery.coast is None else " and sea")


def other_land_hint(shown: Iterable[BackgroundKind]) -> str:
    """Return a sentence on how to ask for the kinds of land that are not shown, or "" if all are.

    >>> other_land_hint(["sky", "land"])
    'For other land, give --background forest, desert or snow.'
    >>> other_land_hint(["land", "forest", "snow"]), other_land_hint(SURFACES)
    ('For other land, give --background desert.', '')
    """
    grounds = set(map(ground_of, shown))
    others = [surface for surface in SURFACES if surface not in grounds]
    if not others:
        return ""
    return f"For other land, give --background {join_phrases(others, 'or')}."


def threshold_range_text(range_m: float) -> str:
    """Format a threshold range, with "over" in front if the search reached its limit without finding the threshold."""
    return f"over {range_text(range_m)}" if range_m >= UNLIMITED_VISIBILITY_M else range_text(range_m)


def percent_text(share: float | None) -> str:
    """Format a fraction of the real range as a percentage, without rounding a near miss into a match.

    >>> percent_text(0.904), percent_text(0.896), percent_text(1.1004), percent_text(1.106)
    ('90%', '89%', '111%', '111%')
    """
    if share is None:
        return "–"
    shown = round(100 * share)
    if not is_match(share) and abs(shown - 100) <= round(100 * MATCH_TOLERANCE):
        shown += 1 if share > 1 else -1
    return f"{shown}%"


def degrees_text(angle_deg: float) -> str:
    return f"{round(abs(angle_deg), 2):g}°"


def sun_text(sunlight: Sunlight) -> str:
    """Describe the sun's position in words.

    >>> sun_text(Sunlight(-2.5, 20)), sun_text(Sunlight(1.2e-12, 89.99999))
    ('2.5° below the horizon and 20° from the line of sight', 'on the horizon and 90° from the line of sight')
    """
    height, off = map(degrees_text, sunlight)
    side = "on" if height == "0°" else f"{height} {'below' if sunlight.elevation_deg < 0 else 'above'}"
    return f"{side} the horizon and {off} from the line of sight"
