"""How visible an aircraft is in a picture from anywhere."""

from ...arguments import quiet_pygame  # noqa: F401

# isort: split
import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ...arguments import checks
from ...arguments.checks import Name
from ...arguments.files import as_airframe
from ...arguments.pictures import Rgb, as_rgb
from ...arguments.screens import ScreenSetup, as_setup, refuse_a_hidden_row
from ...core.errors import InputError, prefix_errors
from ...core.folders import parse_user_path
from ...core.jobs import finish
from ...optics.displays import screen_filling
from ...render.pixels import pack
from ...render.renderer import Renderer
from ...visibility.target import BACKGROUNDS, POSES, Aspect, Background, Range
from ...world.airframes.airframe import Airframe
from ...world.level import DEFAULT_VISIBILITY_M
from .document import Judged
from .measurement import Subject, check_pair, real_sight, sighting
from .screenshot import Screenshot, load_screenshot
from .segmentation import NothingThereError


@dataclass(frozen=True)
class Judgement:
    """From `judge`. A margin is contrast over threshold, so 1 is just seen."""

    margin: float
    rect_px: tuple[int, int, int, int]  # round the aircraft: left, top, width, height
    background: Background  # as it looks, unless one was given with `range_m`
    pixel_arcmin: float  # that the picture was taken to have
    real_margin: float | None  # of a real pilot at `range_m`
    equal_range_m: float | None  # at which a real pilot has the player's margin, if there is such a range


def judge(
    picture: Rgb | Name,
    at_px: tuple[float, float],
    screen: ScreenSetup | str | None = None,
    *,
    without: Rgb | Name | None = None,
    range_m: float | None = None,
    aircraft: Name = "f16",
    aspect: Aspect = "side",
    visibility_m: float = DEFAULT_VISIBILITY_M,
    background: Background | None = None,
) -> Judgement:
    """How visible the aircraft at a place in a picture is. Raises InputError if there is nothing there.

    picture   the path of a PNG or a JPEG, or an array of uint8: (rows, columns) of grey, RGB or RGBA
    at_px     across and then down from the top left, within 3 px
    screen    that showed it. For a crop, it must have a size or be a ready-made display
    without   the same view without the aircraft; otherwise the background is estimated
    range_m   to compare with a real pilot, whose view the remaining arguments describe
    """
    across, down = checks.several("at_px", at_px, "pixels across and down, such as (960, 540)", 2)
    place = math.floor(checks.number("at_px", across, -1e9, 1e9)), math.floor(checks.number("at_px", down, -1e9, 1e9))
    shot = as_screenshot("picture", picture), place, None if without is None else as_screenshot("without", without)
    (judged,) = judge_each([shot], as_setup(screen), range_m, aircraft, aspect, visibility_m, background)
    assert judged.seen
    outline = judged.seen.outline
    real_margin, equal_range_m = judged.real or (None, None)
    return Judgement(
        judged.margin,
        (outline.left, outline.top, outline.width, outline.height),
        (judged.subject or judged.seen).background,
        judged.screen.pixel_arcmin,
        real_margin,
        equal_range_m,
    )


def as_screenshot(parameter: str, picture: Rgb | Name) -> Screenshot:
    if not isinstance(picture, np.ndarray):
        return load_screenshot(parse_user_path(checks.name(parameter, picture, "a path or a numpy array")))
    pixels = pack(np.moveaxis(as_rgb(parameter, picture), 2, 0)) | 0xFF000000
    return Screenshot(f"`{parameter}`", np.ascontiguousarray(pixels))


def judge_each(
    shots: Sequence[tuple[Screenshot, tuple[int, int], Screenshot | None]],
    setup: ScreenSetup,
    range_m: float | None,
    aircraft: Airframe | Name,
    aspect: Aspect,
    visibility_m: float,
    background: Background | None,
) -> list[Judged]:
    """Pictures of one real scene, each with its place and its `without`. One at least must show the aircraft."""
    range_m = None if range_m is None else checks.quantity("range_m", range_m, Range)
    airframe = as_airframe(aircraft)
    aspect = checks.word("aspect", aspect, list(POSES))
    visibility_m = checks.visibility(visibility_m)
    background = None if background is None else checks.word("background", background, BACKGROUNDS)
    every = []
    misses = []
    for shot, at_px, without in shots:
        if without:
            check_pair(shot, without)
        with prefix_errors(shot.name):
            screen = screen_filling(setup.monitor, _screen_px(shot, setup), setup.given_fov_deg)
            seen = None
        refuse_a_hidden_row(setup, screen)
        try:
            with prefix_errors(shot.name):
                seen = finish(sighting(shot, at_px, screen, without))
        except NothingThereError as error:
            misses.append(error)
        every.append(Judged(shot, screen, without is not None, seen))
    if len(misses) == len(every):
        raise misses[0]
    if range_m is None:
        return every
    background = background or next(each.seen.background for each in every if each.seen)
    subject = Subject(airframe, aspect, range_m, visibility_m, background)
    renderer = Renderer()
    return [each._replace(subject=subject, real=finish(real_sight(subject, each.margin, renderer))) for each in every]


def _screen_px(shot: Screenshot, setup: ScreenSetup) -> tuple[int, int]:
    """The display's resolution serves only for a crop, since a sim may run below it and still fill the monitor."""
    size_px = setup.given_size_px
    monitor = setup.monitor
    if size_px and not shot.fits(size_px):
        raise InputError(
            "is {}, which a screen of {}×{} cannot hold. Check `size_px`.".format(shot.size_text, *size_px)
        )
    if not size_px and monitor.size_px and shot.is_crop_of(monitor.size_px):
        size_px = monitor.size_px
    if not size_px and shot.is_crop and not monitor.px_per_deg:
        raise InputError(
            f"at {shot.size_text} it looks like a crop, so the size of its pixels is not known. "
            "Give the whole screen's size, such as `size_px=(1920, 1080)`."
        )
    return size_px or shot.surface.size
