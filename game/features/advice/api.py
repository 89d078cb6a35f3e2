"""One posed aircraft: how far it is seen, and how it looks."""

from ...arguments import quiet_pygame  # noqa: F401

# isort: split
from dataclasses import dataclass
from functools import lru_cache
from typing import get_args

import numpy as np

from ...arguments import checks
from ...arguments.checks import Name
from ...arguments.files import as_airframe, load_model
from ...arguments.pictures import Rgb, unpacked
from ...arguments.screens import ScreenSetup, as_setup, refuse_a_hidden_row
from ...core.errors import InputError
from ...models.model import Model
from ...optics.haze import HazeMode
from ...optics.screen import MAX_FOV_DEG, Screen
from ...visibility.backgrounds import Sunlight
from ...visibility.ranges import Ranges
from ...visibility.ranking import Case, is_match
from ...visibility.target import BACKGROUNDS, POSES, SKY_PIXEL, Aspect, Background, Range
from ...world.airframes.airframe import Airframe
from ...world.level import DEFAULT_VISIBILITY_M, MIN_SUN_ELEVATION_DEG

# the least has all the sky that `judge` looks at round a speck
_LEAST_SIDE_PX = 160
_LARGEST_SIDE_PX = 6000


@dataclass(frozen=True)
class Prediction:
    """From `predict`. Each viewer has detect_m, aspect_m and search_m."""

    real: Ranges
    you: Ranges
    detect_share: float  # the player's range over the real pilot's
    aspect_share: float
    matches: bool  # both shares are within 10% of 1


def predict(
    model: Model | Name,
    screen: ScreenSetup | str | None = None,
    *,
    aircraft: Name = "f16",
    aspect: Aspect = "side",
    visibility_m: float = DEFAULT_VISIBILITY_M,
    haze: HazeMode = "rows",
    background: Background = "sky",
    off_axis_deg: float = 0.0,
    sun_elevation_deg: float | None = None,
    sun_from_sight_line_deg: float | None = None,
) -> Prediction:
    """How far a real pilot, and the player under a model, detect an aircraft, read its aspect and find it by search.

    aircraft                  an id or the path of a .toml file
    visibility_m              math.inf is unlimited
    haze                      as the game draws it; the real pilot's is always smooth
    off_axis_deg              right of the screen's centre, up to half the field of view
    sun_elevation_deg         -6 to 90; without it the light is a standard daylight with no glare
    sun_from_sight_line_deg   0 to 180; 90 unless given
    """
    model = load_model(model)
    sunlight = as_sunlight(sun_elevation_deg, sun_from_sight_line_deg)
    case = as_case(screen, aircraft, aspect, visibility_m, haze, background, off_axis_deg, sunlight)
    real = _real_ranges(case.airframe, case.aspect, case.visibility_m, case.background, case.sunlight)
    you = case.sight(model).ranges()
    shares = you.shares_of(real)
    return Prediction(real, you, *shares, all(map(is_match, shares)))


@lru_cache(maxsize=256)
def _real_ranges(
    airframe: Airframe, aspect: Aspect, visibility_m: float, background: Background, sunlight: Sunlight | None
) -> Ranges:
    """Kept, since a sweep over models or screens has the same pilot throughout."""
    return Case(airframe, aspect, visibility_m, "smooth", Screen(), background, sunlight=sunlight).real


def render_aircraft(
    model: Model | Name,
    range_m: float,
    screen: ScreenSetup | str | None = None,
    *,
    aircraft: Name = "f16",
    aspect: Aspect = "side",
    visibility_m: float = DEFAULT_VISIBILITY_M,
    haze: HazeMode = "rows",
    side_px: int | None = None,
) -> Rgb:
    """A square of the screen's own pixels, with one aircraft in its middle against the plain sky.

    It is (side_px, side_px, 3) bytes of sRGB. By default it holds the whole aircraft, and is at least 160 px wide.
    """
    model = load_model(model)
    range_m = checks.quantity("range_m", range_m, Range)
    side_px = None if side_px is None else checks.whole("side_px", side_px, 1, _LARGEST_SIDE_PX)
    case = as_case(screen, aircraft, aspect, visibility_m, haze)
    pixels = case.specimen.photograph(case.specimen.project(model, case.screen, np.array([range_m])).draw_list, side_px)
    if side_px is None:
        pixels = np.pad(pixels, max(_LEAST_SIDE_PX - len(pixels), 0) // 2, constant_values=SKY_PIXEL)
    return unpacked(pixels)


def as_sunlight(elevation_deg: float | None, from_sight_line_deg: float | None) -> Sunlight | None:
    if elevation_deg is None:
        if from_sight_line_deg is not None:
            raise InputError("`sun_from_sight_line_deg`: there is no sun. Give `sun_elevation_deg` too.")
        return None
    sunlight = Sunlight(checks.number("sun_elevation_deg", elevation_deg, MIN_SUN_ELEVATION_DEG, 90))
    if from_sight_line_deg is None:
        return sunlight
    return sunlight._replace(off_deg=checks.number("sun_from_sight_line_deg", from_sight_line_deg, 0, 180))


def as_case(
    screen: ScreenSetup | str | None,
    aircraft: Airframe | Name,
    aspect: Aspect,
    visibility_m: float,
    haze: HazeMode,
    background: Background = "sky",
    off_axis_deg: float = 0.0,
    sunlight: Sunlight | None = None,
) -> Case:
    """What `predict` asks about one model, and `report` about many."""
    setup = as_setup(screen)
    refuse_a_hidden_row(setup, shown := setup.projection)
    if (off_axis_deg := checks.number("off_axis_deg", off_axis_deg, 0, MAX_FOV_DEG / 2)) > shown.fov_deg / 2:
        raise InputError(
            f"`off_axis_deg`: {off_axis_deg:g}° is off the screen, whose edge is {shown.fov_deg / 2:g}° from its "
            "centre. Give less, or a wider `fov_deg`."
        )
    return Case(
        as_airframe(aircraft),
        checks.word("aspect", aspect, list(POSES)),
        checks.visibility(visibility_m),
        checks.word("haze", haze, get_args(HazeMode)),
        shown,
        checks.word("background", background, BACKGROUNDS),
        off_axis_deg,
        sunlight,
    )
