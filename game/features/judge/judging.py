"""This module judges one or two screenshots from start to end, for both the command and the API."""

from collections.abc import Sequence
from typing import NamedTuple

from ...arguments.checks import parameter
from ...arguments.screens import ScreenSetup, check_monitor_count
from ...core.errors import InputError, Parameter, prefix_errors
from ...core.jobs import finish
from ...optics.displays import screen_filling
from ...optics.screen import Screen
from ...render.renderer import Renderer
from ...visibility.target import BackgroundKind
from .alignment import check_same_size
from .measurement import Measurement, is_surely_absent, measure_screenshot
from .real_pilot import (
    RealPilotComparison,
    Subject,
    compare_with_real_pilot,
    contradicts_assumed_airframe,
    resolve_background,
)
from .screenshot import Screenshot
from .selection import NothingThereError, Selection


class JudgeInputs(NamedTuple):
    """Holds a screenshot to judge, the click or box that marks its aircraft, and any other pictures of that view."""

    shot: Screenshot
    selection: Selection
    without: Screenshot | None = None  # This has no aircraft.
    turned: Screenshot | None = None  # This has the aircraft reversed.


class JudgedScreenshot(NamedTuple):
    """Holds one screenshot, its measured visibility, and a real pilot's if the range and background are known."""

    inputs: JudgeInputs
    screen: Screen
    seen: Measurement | None  # This is None if no aircraft was found.
    subject: Subject | None = None
    background: BackgroundKind | None = None
    real: RealPilotComparison | None = None
    may_be_missed: bool = False  # This is True if no aircraft was found, but the scenery may hide one from Tally.
    needs_aircraft: bool = False  # This is True if the aircraft's size in the picture rules out the default airframe.

    @property
    def margin(self) -> float:
        return self.seen.margin if self.seen else 0.0


def judge_screenshots(
    all_inputs: Sequence[JudgeInputs],
    setup: ScreenSetup,
    subject: Subject | None,
    given_background: BackgroundKind | None,
) -> list[JudgedScreenshot]:
    """Judge pictures of one scene, and compare each with a real pilot if there is a subject and a background.

    Raise InputError if no picture shows the aircraft.
    """
    results = []
    misses = []
    for inputs in all_inputs:
        shot, selection, without, turned = inputs
        for other in filter(None, (without, turned)):
            check_same_size(shot, other)
        with prefix_errors(shot.name):
            screen = screen_filling(setup.monitor, _screen_size_px(shot, setup), setup.given_fov_deg)
        check_monitor_count(setup, screen)
        seen = None
        try:
            with prefix_errors(shot.name):
                seen = finish(measure_screenshot(shot, selection, screen, without, turned))
        except NothingThereError as error:
            misses.append(error)
        results.append(JudgedScreenshot(inputs, screen, seen, subject))
    if not (found := [each for each in results if each.seen]):
        raise misses[0]
    renderer = Renderer()
    for index, result in enumerate(results):
        measured = result if result.seen else found[0]
        seen = measured.seen
        assert seen
        background = resolve_background(given_background, seen)
        may_be_missed = not result.seen and not is_surely_absent(seen, result.inputs.without)
        needs_aircraft = bool(subject and contradicts_assumed_airframe(subject, seen, measured.screen))
        real = None
        if subject and background:
            real = finish(compare_with_real_pilot(subject, background, seen, renderer, shown=seen is result.seen))
            if may_be_missed or needs_aircraft:
                real = real._replace(realism=None)
        results[index] = result._replace(
            background=background, real=real, may_be_missed=may_be_missed, needs_aircraft=needs_aircraft
        )
    return results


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
    if not size_px and monitor.size_px and shot.is_ambiguous_on(monitor.size_px) and not monitor.px_per_deg:
        raise InputError(
            f"at {shot.size_text} it may be a crop, or the whole screen at a lower resolution. For a crop, give ",
            _size_parameter(monitor.size_px),
            ". For the whole screen, give ",
            _size_parameter(shot.surface.size),
            ".",
        )
    if not size_px and shot.looks_cropped and not monitor.px_per_deg:
        raise InputError(
            f"at {shot.size_text} it looks like a crop, so the size of its pixels is not known. "
            "Give the whole screen's size, such as ",
            _size_parameter((1920, 1080)),
            ".",
        )
    return size_px or shot.surface.size


def _size_parameter(size_px: tuple[int, int]) -> Parameter:
    return Parameter(f"size_px={size_px}", "--size {}x{}".format(*size_px))
