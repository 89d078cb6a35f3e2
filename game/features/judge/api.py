"""This module holds the API's `judge`, which measures how visible an aircraft is in a picture from any source."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ...arguments import checks
from ...arguments.checks import IdOrPath, parameter
from ...arguments.files import as_airframe
from ...arguments.pictures import Rgb, as_rgb
from ...arguments.screens import ScreenSetup, as_setup, check_monitor_count
from ...core.errors import InputError, Parameter, prefix_errors
from ...core.folders import parse_user_path
from ...core.jobs import finish
from ...optics.displays import screen_filling
from ...render.pixels import pack
from ...render.renderer import Renderer
from ...visibility.target import BACKGROUNDS, POSES, Aspect, BackgroundKind, Range
from ...world.airframes.airframe import Airframe
from ...world.level import DEFAULT_VISIBILITY_M
from .document import JudgedScreenshot
from .measurement import Subject, check_same_size, compare_with_real_pilot, measure_screenshot
from .screenshot import Screenshot, load_screenshot
from .segmentation import NothingThereError


@dataclass(frozen=True)
class Judgement:
    """Holds the result of `judge`. A margin is contrast divided by its threshold, so at 1 the aircraft is just seen."""

    margin: float
    rect_px: tuple[int, int, int, int]  # This is the aircraft's bounding box: left, top, width and height.
    background: BackgroundKind  # This is guessed from the picture, unless a background was given with `range_m`.
    pixel_arcmin: float  # This is the angle that one of the picture's pixels was assumed to subtend.
    real_margin: float | None  # This is a real pilot's margin at `range_m`, or None if no range was given.
    equal_range_m: float | None  # A real pilot has the player's margin at this range. It is None if there is none.


def judge(
    picture: Rgb | IdOrPath,
    at_px: tuple[float, float],
    screen: ScreenSetup | str | None = None,
    *,
    without: Rgb | IdOrPath | None = None,
    range_m: float | None = None,
    aircraft: IdOrPath = "f16",
    aspect: Aspect = "side",
    visibility_m: float = DEFAULT_VISIBILITY_M,
    background: BackgroundKind | None = None,
) -> Judgement:
    """Measure how visible the aircraft at a place in a picture is. Raise InputError if there is nothing there.

    picture   the path of a PNG or a JPEG, or an array of uint8: (rows, columns) of grey, RGB or RGBA
    at_px     the aircraft's place, across and then down from the top left, to within 3 px
    screen    the screen that showed the picture. For a crop, it must have a size or be a ready-made display
    without   the same view without the aircraft; otherwise the background is estimated
    range_m   the aircraft's range, to compare with a real pilot, whose view the remaining arguments describe

    A guessed background of "land" may be any kind of land. The real pilot's figures are then for farmland.
    """
    coordinates = checks.sequence("at_px", at_px, "pixels across and down, such as (960, 540)", 2)
    x_px, y_px = (math.floor(checks.number("at_px", each, (-1e9, 1e9))) for each in coordinates)
    shot = as_screenshot("picture", picture)
    empty_shot = None if without is None else as_screenshot("without", without)
    (judged,) = judge_each(
        [(shot, (x_px, y_px), empty_shot)],
        as_setup(screen),
        None if range_m is None else checks.quantity("range_m", range_m, Range),
        as_airframe(aircraft),
        checks.choice("aspect", aspect, list(POSES)),
        checks.visibility(visibility_m),
        None if background is None else checks.choice("background", background, BACKGROUNDS),
    )
    assert judged.seen
    outline = judged.seen.outline
    real = judged.real
    return Judgement(
        judged.margin,
        (outline.left, outline.top, outline.width, outline.height),
        (judged.subject or judged.seen).background,
        judged.screen.pixel_arcmin,
        real.margin if real else None,
        real.equal_range_m if real else None,
    )


def as_screenshot(name: str, picture: Rgb | IdOrPath) -> Screenshot:
    """Convert the path or the array that was passed as the named parameter to a Screenshot."""
    if not isinstance(picture, np.ndarray):
        return load_screenshot(parse_user_path(checks.id_or_path(name, picture, "a path or a numpy array")))
    pixels = pack(np.moveaxis(as_rgb(name, picture), 2, 0)) | 0xFF000000
    return Screenshot(str(parameter(name)), np.ascontiguousarray(pixels))


def judge_each(
    shots: Sequence[tuple[Screenshot, tuple[int, int], Screenshot | None]],
    setup: ScreenSetup,
    range_m: float | None,
    airframe: Airframe,
    aspect: Aspect,
    visibility_m: float,
    background: BackgroundKind | None,
) -> list[JudgedScreenshot]:
    """Judge pictures of one scene, and compare each with a real pilot if `range_m` is given.

    Each item of `shots` is a picture, the aircraft's pixel in it, and the same view without the aircraft or None.
    Raise InputError if no picture shows the aircraft.
    """
    results = []
    misses = []
    for shot, at_px, without in shots:
        if without:
            check_same_size(shot, without)
        with prefix_errors(shot.name):
            screen = screen_filling(setup.monitor, _screen_size_px(shot, setup), setup.given_fov_deg)
        check_monitor_count(setup, screen)
        seen = None
        try:
            with prefix_errors(shot.name):
                seen = finish(measure_screenshot(shot, at_px, screen, without))
        except NothingThereError as error:
            misses.append(error)
        results.append(JudgedScreenshot(shot, screen, without is not None, seen))
    if len(misses) == len(results):
        raise misses[0]
    if range_m is None:
        return results
    background = background or next(each.seen.background for each in results if each.seen)
    subject = Subject(airframe, aspect, range_m, visibility_m, background)
    renderer = Renderer()
    return [
        each._replace(subject=subject, real=finish(compare_with_real_pilot(subject, each.margin, renderer)))
        for each in results
    ]


def _screen_size_px(shot: Screenshot, setup: ScreenSetup) -> tuple[int, int]:
    """Return the size of the whole screen that showed a picture, or raise InputError if that cannot be known.

    The display's resolution is only used for a crop, because a simulator may run below it and still fill the monitor.
    """
    size_px = setup.given_size_px
    monitor = setup.monitor
    if size_px and not shot.fits(size_px):
        raise InputError(
            "is {}, which a screen of {}×{} cannot hold. Check ".format(shot.size_text, *size_px),
            parameter("size_px"),
            ".",
        )
    if not size_px and monitor.size_px and shot.is_crop_of(monitor.size_px):
        size_px = monitor.size_px
    if not size_px and shot.is_crop and not monitor.px_per_deg:
        raise InputError(
            f"at {shot.size_text} it looks like a crop, so the size of its pixels is not known. "
            "Give the whole screen's size, such as ",
            Parameter("size_px=(1920, 1080)", "--size 1920x1080"),
            ".",
        )
    return size_px or shot.surface.size
