"""This module holds the API's `judge`, which measures how visible an aircraft is in a picture from any source."""

import math
from dataclasses import dataclass

import numpy as np

from ...arguments import checks
from ...arguments.checks import IdOrPath, parameter
from ...arguments.files import as_airframe
from ...arguments.pictures import Rgb, as_rgb
from ...arguments.screens import ScreenSetup, as_setup
from ...core.errors import InputError
from ...core.folders import parse_user_path
from ...optics.screen import MAX_SIDE_PX
from ...render.pixels import pack
from ...visibility.target import BACKGROUNDS, POSES, Aspect, BackgroundKind, Range
from ...world.level import DEFAULT_VISIBILITY_M
from .judging import JudgeInputs, judge_screenshots
from .real_pilot import DEFAULT_AIRFRAME_ID, Realism, Subject
from .screenshot import Screenshot, load_screenshot
from .selection import Selection


@dataclass(frozen=True)
class Judgement:
    """Holds the result of `judge`. A margin is contrast divided by its threshold, so at 1 the aircraft is just seen.

    The real pilot's figures and the verdict are None if no range was given, or if `background` is None. If
    `needs_aircraft` is True there is no verdict, and the real pilot's figures are still for an F-16.
    """

    margin: float
    rect_px: tuple[int, int, int, int]  # This is the aircraft's bounding box: left, top, width and height.
    background: BackgroundKind | None  # This is the one given, or else "sky" if it is plain, or else None.
    pixel_arcmin: float  # This is the angle that one of the picture's pixels was assumed to subtend.
    real_margin: float | None  # This is a real pilot's margin at `range_m`.
    equal_range_m: float | None  # A real pilot has the player's margin at this range. It is None if there is none.
    margin_low: float  # The player's true margin lies between these two.
    margin_high: float
    needs_without: bool  # This is True if a picture without the aircraft would narrow them.
    aspect_margin: float | None  # This is the margin for telling which way it points, or None without `reversed`.
    real_margin_low: float | None
    real_margin_high: float | None
    real_aspect_margin: float | None
    verdict: Realism | None  # This compares the player with a real pilot. It is also None if the bounds leave it open.
    needs_aircraft: bool  # This is True if `aircraft` was not given, and the size in the picture rules out an F-16.


def judge(
    picture: Rgb | IdOrPath,
    at_px: tuple[float, float] | None = None,
    screen: ScreenSetup | str | None = None,
    *,
    box_px: tuple[int, int, int, int] | None = None,
    without: Rgb | IdOrPath | None = None,
    reversed: Rgb | IdOrPath | None = None,
    range_m: float | None = None,
    aircraft: IdOrPath | None = None,
    aspect: Aspect = "side",
    visibility_m: float = DEFAULT_VISIBILITY_M,
    background: BackgroundKind | None = None,
) -> Judgement:
    """Measure how visible the aircraft at a place in a picture is. Raise InputError if there is nothing there.

    picture      the path of a PNG or a JPEG, or an array of uint8: (rows, columns) of grey, RGB or RGBA
    at_px        the aircraft's place, across and then down from the top left, to within 3 px
    screen       the screen that showed the picture. For a crop, it must have a size or be a ready-made display
    box_px       the left, top, width and height of a box round the aircraft, in place of `at_px`
    without      the same view without the aircraft; otherwise the background is estimated
    reversed     the same view with the aircraft turned 180° about its own vertical axis, to measure aspect
    range_m      the aircraft's range, to compare with a real pilot, whose view the remaining arguments describe
    aircraft     an id or the path of a .toml file; without it an F-16 is assumed, if the size in the picture allows
    background   what lies behind the aircraft, which is needed unless that is plain sky
    """
    inputs = JudgeInputs(
        as_screenshot("picture", picture),
        _as_selection(at_px, box_px),
        None if without is None else as_screenshot("without", without),
        None if reversed is None else as_screenshot("reversed", reversed),
    )
    subject = Subject(
        as_airframe(DEFAULT_AIRFRAME_ID if aircraft is None else aircraft),
        checks.choice("aspect", aspect, list(POSES)),
        math.nan if range_m is None else checks.quantity("range_m", range_m, Range),
        checks.visibility(visibility_m),
        is_assumed=aircraft is None,
    )
    named = None if background is None else checks.choice("background", background, BACKGROUNDS)
    (judged,) = judge_screenshots([inputs], as_setup(screen), None if range_m is None else subject, named)
    seen = judged.seen
    real = judged.real
    assert seen
    return Judgement(
        margin=seen.margin,
        rect_px=(*seen.outline.topleft, *seen.outline.size),
        background=judged.background,
        pixel_arcmin=judged.screen.pixel_arcmin,
        real_margin=real.margin if real else None,
        equal_range_m=real.equal_range_m if real else None,
        margin_low=seen.bounds.low,
        margin_high=seen.bounds.high,
        needs_without=seen.needs_empty_picture,
        aspect_margin=seen.aspect_margin,
        real_margin_low=real.bounds.low if real else None,
        real_margin_high=real.bounds.high if real else None,
        real_aspect_margin=real.aspect_margin if real else None,
        verdict=real.realism if real else None,
        needs_aircraft=judged.needs_aircraft,
    )


def _as_selection(at_px: tuple[float, float] | None, box_px: tuple[int, int, int, int] | None) -> Selection:
    """Check the API's two ways of pointing out the aircraft, of which exactly one must be given."""
    if (at_px is None) == (box_px is None):
        raise InputError("point out the aircraft with either ", parameter("at_px"), " or ", parameter("box_px"), ".")
    if at_px is not None:
        coordinates = checks.sequence("at_px", at_px, "pixels across and down, such as (960, 540)", 2)
        x_px, y_px = (math.floor(checks.number("at_px", each, (-1e9, 1e9))) for each in coordinates)
        return Selection(x_px, y_px)
    sides = checks.sequence("box_px", box_px, "left, top, width and height, such as (950, 530, 20, 12)", 4)
    left_px, top_px = (checks.whole_number("box_px", each, (-MAX_SIDE_PX, MAX_SIDE_PX)) for each in sides[:2])
    width_px, height_px = (checks.whole_number("box_px", each, (1, MAX_SIDE_PX)) for each in sides[2:])
    return Selection(left_px, top_px, (width_px, height_px))


def as_screenshot(name: str, picture: Rgb | IdOrPath) -> Screenshot:
    """Convert the path or the array that was passed as the named parameter to a Screenshot."""
    if not isinstance(picture, np.ndarray):
        return load_screenshot(parse_user_path(checks.id_or_path(name, picture, "a path or a numpy array")))
    pixels = pack(np.moveaxis(as_rgb(name, picture), 2, 0)) | 0xFF000000
    return Screenshot(str(parameter(name)), np.ascontiguousarray(pixels))
