"""This module holds the API's `predict` and `render_aircraft`: how far one aircraft is seen, and how it looks."""

from dataclasses import dataclass
from functools import lru_cache
from typing import get_args

import numpy as np

from ...arguments import checks
from ...arguments.checks import SUN_ELEVATION_LIMITS_DEG, SUN_FROM_SIGHT_LINE_LIMITS_DEG, IdOrPath, parameter
from ...arguments.files import as_airframe, load_model
from ...arguments.pictures import Rgb, unpack_rgb
from ...arguments.screens import ScreenSetup, as_setup, check_monitor_count
from ...core.errors import InputError
from ...models.model import Model
from ...optics.haze import HazeMode
from ...optics.screen import MAX_FOV_DEG, Screen
from ...visibility.backgrounds import Sunlight, draw_on_scenery, looking_down_at
from ...visibility.ranges import Ranges
from ...visibility.ranking import ViewingConditions, is_match
from ...visibility.target import BACKGROUNDS, POSES, Aspect, BackgroundKind, Range, enclosing_side_px
from ...world.airframes.airframe import Airframe
from ...world.level import DEFAULT_VISIBILITY_M

_MIN_DEFAULT_SIDE_PX = 160  # This includes all the sky that `judge` examines around a tiny aircraft.
_MAX_SIDE_PX = 6000


@dataclass(frozen=True)
class Prediction:
    """Holds the result of `predict`. The real pilot and the player each have detect_m, aspect_m and search_m."""

    real: Ranges
    you: Ranges
    detect_share: float  # Each share is the player's range divided by the real pilot's.
    aspect_share: float
    matches: bool  # This is True if both shares are within 10% of 1.


def predict(
    model: Model | IdOrPath,
    screen: ScreenSetup | str | None = None,
    *,
    aircraft: IdOrPath = "f16",
    aspect: Aspect = "side",
    visibility_m: float = DEFAULT_VISIBILITY_M,
    haze: HazeMode = "rows",
    background: BackgroundKind = "sky",
    off_axis_deg: float = 0.0,
    sun_elevation_deg: float | None = None,
    sun_from_sight_line_deg: float | None = None,
) -> Prediction:
    """Predict the detection, aspect and search ranges of an aircraft, for a real pilot and for a player with a model.

    aircraft                  an id or the path of a .toml file
    visibility_m              the visibility through the haze, where math.inf is unlimited
    haze                      how the game draws haze; the real pilot's haze is always smooth
    background                sky, cloud, farmland, forest, desert, snow or sea; land means farmland
    off_axis_deg              the angle to the right of the screen's centre, up to half the field of view
    sun_elevation_deg         -6 to 90; without it the light is a standard daylight with no glare
    sun_from_sight_line_deg   the sun's angle from the line of sight, from 0 to 180; it is 90 unless given
    """
    model = load_model(model)
    sunlight = _as_sunlight(sun_elevation_deg, sun_from_sight_line_deg)
    case = _as_conditions(screen, aircraft, aspect, visibility_m, haze, background, off_axis_deg, sunlight)
    real = _real_ranges(case.airframe, case.aspect, case.visibility_m, case.background, case.sunlight)
    you = case.player_curve(model).ranges()
    shares = you.shares_of(real)
    return Prediction(real, you, *shares, all(map(is_match, shares)))


@lru_cache(maxsize=256)
def _real_ranges(
    airframe: Airframe, aspect: Aspect, visibility_m: float, background: BackgroundKind, sunlight: Sunlight | None
) -> Ranges:
    """Return the real pilot's ranges. They are cached, because a sweep over models or screens does not change them."""
    return ViewingConditions(
        airframe, aspect, visibility_m, "smooth", Screen(), background, sunlight=sunlight
    ).real_ranges


def render_aircraft(
    model: Model | IdOrPath,
    range_m: float,
    screen: ScreenSetup | str | None = None,
    *,
    aircraft: IdOrPath = "f16",
    aspect: Aspect = "side",
    visibility_m: float = DEFAULT_VISIBILITY_M,
    haze: HazeMode = "rows",
    background: BackgroundKind = "sky",
    side_px: int | None = None,
) -> Rgb:
    """Draw one aircraft against a background, in the middle of a square of the screen's own pixels.

    The sky is plain. For any other background, the ground is the most typical in colour of the places at which
    `predict` measures.

    The result is (side_px, side_px, 3) bytes of sRGB. By default it holds the whole aircraft, and is 160 px or more.
    """
    model = load_model(model)
    range_m = checks.quantity("range_m", range_m, Range)
    side_px = None if side_px is None else checks.whole_number("side_px", side_px, (1, _MAX_SIDE_PX))
    case = _as_conditions(screen, aircraft, aspect, visibility_m, haze, background)
    on_sky = case.background == "sky"
    target = case.target if on_sky else looking_down_at(case.target)
    drawn = target.project(model, case.screen, np.array([range_m])).draw_list
    side_px = side_px or max(enclosing_side_px(drawn), _MIN_DEFAULT_SIDE_PX)
    return unpack_rgb(
        target.draw_on_sky(drawn, side_px) if on_sky else draw_on_scenery(target, drawn, range_m, side_px)
    )


def screen_for_target(setup: ScreenSetup, off_axis_deg: float) -> Screen:
    """Return the setup's virtual screen, or raise InputError if a target this far from its centre would be off it."""
    screen = setup.projection
    check_monitor_count(setup, screen)
    off_axis_deg = checks.number("off_axis_deg", off_axis_deg, (0, MAX_FOV_DEG / 2))
    if off_axis_deg > (edge_deg := screen.fov_deg / 2):
        raise InputError(
            parameter("off_axis_deg"),
            f": {off_axis_deg:g}° is off the screen, whose edge is {edge_deg:g}° from its centre. ",
            "Give less, or a wider ",
            parameter("fov_deg"),
            ".",
        )
    return screen


def _as_sunlight(elevation_deg: float | None, from_sight_line_deg: float | None) -> Sunlight | None:
    """Check the API's two angles of the sun. Return None, which means standard daylight, if neither is given."""
    if elevation_deg is None:
        if from_sight_line_deg is not None:
            raise InputError(
                parameter("sun_from_sight_line_deg"),
                ": there is no sun. Give ",
                parameter("sun_elevation_deg"),
                " too.",
            )
        return None
    elevation_deg = checks.number("sun_elevation_deg", elevation_deg, SUN_ELEVATION_LIMITS_DEG)
    if from_sight_line_deg is None:
        return Sunlight(elevation_deg)
    return Sunlight(
        elevation_deg, checks.number("sun_from_sight_line_deg", from_sight_line_deg, SUN_FROM_SIGHT_LINE_LIMITS_DEG)
    )


def _as_conditions(
    screen: ScreenSetup | str | None,
    aircraft: IdOrPath,
    aspect: Aspect,
    visibility_m: float,
    haze: HazeMode,
    background: BackgroundKind = "sky",
    off_axis_deg: float = 0.0,
    sunlight: Sunlight | None = None,
) -> ViewingConditions:
    """Check the API's arguments that describe the aircraft and the viewing conditions, and combine them."""
    virtual_screen = screen_for_target(as_setup(screen), off_axis_deg)
    return ViewingConditions(
        as_airframe(aircraft),
        checks.choice("aspect", aspect, list(POSES)),
        checks.visibility(visibility_m),
        checks.choice("haze", haze, get_args(HazeMode)),
        virtual_screen,
        checks.choice("background", background, BACKGROUNDS),
        float(off_axis_deg),
        sunlight,
    )
