"""This module holds one screenshot on the judge's page, and measures it in the background when its inputs change."""

from collections.abc import Hashable
from functools import partial

from ...core.errors import InputError
from ...core.jobs import BackgroundJob, Job
from ...optics.displays import DISPLAYS, screen_filling
from ...optics.screen import Screen
from ...render.renderer import Renderer
from ...ui.view import COMMON_SIZES_PX
from ...ui.widgets import Point
from ...visibility.target import BackgroundKind
from .image_viewer import ImageViewer
from .measurement import Measurement, measure_screenshot
from .real_pilot import (
    RealPilotComparison,
    Subject,
    compare_with_real_pilot,
    contradicts_assumed_airframe,
    resolve_background,
)
from .saliency import most_salient_near
from .screenshot import Screenshot
from .selection import REACH_PX, NothingThereError, Selection
from .subject_form import SubjectForm

_SCREEN_SIZES_PX = sorted({*COMMON_SIZES_PX, *(each.size_px for each in DISPLAYS.values() if not each.px_per_deg)})


class ScreenshotAnalysis:
    """Holds a screenshot, the player's choices about it, and the results of measuring the aircraft in it."""

    def __init__(self, shot: Screenshot) -> None:
        self.shot = shot
        self.viewer = ImageViewer(shot.surface)
        self.empty_shot: Screenshot | None = None  # This shows the same view without the aircraft.
        self.reversed_shot: Screenshot | None = None  # This shows the same view with the aircraft reversed.
        self.chosen_screen_px: Point | None = None  # This is None until the player chooses the screen's size.
        self.selection: Selection | None = None
        self._tolerance_px = REACH_PX  # A click may have missed by this many of the picture's pixels.
        self.measurement: Measurement | None = None
        self.real_pilot: RealPilotComparison | None = None
        self.needs_aircraft = False  # This is True if its size in the picture rules out the assumed airframe.
        self.error: InputError | None = None  # This says why there is no measurement.
        self._measured_inputs: Hashable = None  # The latest measurement was started with these.
        self._compared_inputs: Hashable = None  # The latest comparison was started with these.
        self._job = BackgroundJob()

    def select(self, selection: Selection | None, tolerance_px: int = REACH_PX) -> None:
        """Set the click or the box that marks the aircraft. A click may have missed it by `tolerance_px`."""
        self.selection = selection
        self._tolerance_px = tolerance_px

    def use_as_empty(self, shot: Screenshot) -> None:
        self.empty_shot = shot

    def use_as_reversed(self, shot: Screenshot) -> None:
        self.reversed_shot = shot

    def choose_screen(self, size_px: Point) -> None:
        self.chosen_screen_px = size_px

    @property
    def busy(self) -> bool:
        return self._job.running

    @property
    def margin(self) -> float | None:
        """Return the player's margin. It is 0 if nothing was found at the click, and None if it is not known."""
        if self.measurement:
            return self.measurement.margin
        return 0.0 if isinstance(self.error, NothingThereError) else None

    def possible_screens_px(self, player_screen: Screen) -> list[Point]:
        """Return the sizes of the screens that the screenshot may have come from.

        The likeliest is first. That is the screenshot's own size or, for a crop, the size of the player's screen.
        """
        own_px = self.shot.surface.size
        display_px = player_screen.monitor.size_px
        cropped = self.shot.is_crop_of(display_px) if display_px else self.shot.looks_cropped
        sizes_px = dict.fromkeys([player_screen.size_px if cropped else own_px, *_SCREEN_SIZES_PX])
        return [size_px for size_px in sizes_px if self.shot.fits(size_px)] or [own_px]

    def source_screen(self, player_screen: Screen) -> Screen | None:
        """Return the player's monitor at the screenshot's resolution, or None if the player must choose that."""
        ambiguous = self.shot.is_ambiguous_on(player_screen.size_px) and not player_screen.monitor.px_per_deg
        if ambiguous and not self.chosen_screen_px:
            return None
        size_px = self.chosen_screen_px or self.possible_screens_px(player_screen)[0]
        return screen_filling(player_screen.monitor, size_px)

    def background(self, form: SubjectForm) -> BackgroundKind | None:
        """Return what lies behind the aircraft, or None if the player has not named it and the picture cannot say."""
        return resolve_background(form.background, self.measurement)

    def refresh(self, player_screen: Screen, form: SubjectForm, renderer: Renderer) -> None:
        """Start the measurement, or the comparison with a real pilot, again if its inputs have changed."""
        screen = self.source_screen(player_screen)
        inputs = self.selection, self.empty_shot, self.reversed_shot, screen, player_screen.monitor.sensitivity
        subject = form.subject()
        background = self.background(form)
        if inputs != self._measured_inputs:
            self._measured_inputs = inputs
            self._job = BackgroundJob(self._measure(self.selection, screen) if self.selection and screen else None)
            self._compared_inputs = None
            self.measurement = None
            self.real_pilot = None
            self.needs_aircraft = False
            self.error = None
        elif screen and self.measurement and (subject, background) != self._compared_inputs:
            self._compared_inputs = subject, background
            self.real_pilot = None
            self._job = BackgroundJob()
            self.needs_aircraft = bool(subject and contradicts_assumed_airframe(subject, self.measurement, screen))
            if subject and background and not self.needs_aircraft:
                self._job = BackgroundJob(self._compare(subject, background, self.measurement, renderer))

    def work(self) -> bool:
        """Do one slice of the measurement or comparison. Return False if neither is under way."""
        return self._job.work()

    def _measure(self, selection: Selection, screen: Screen) -> Job[None]:
        """Measure the selected aircraft. If a click finds none, try the most salient point within its tolerance."""
        measure = partial(
            measure_screenshot, self.shot, screen=screen, without=self.empty_shot, turned=self.reversed_shot
        )
        try:
            try:
                self.measurement = yield from measure(selection)
            except NothingThereError:
                if selection.is_box:
                    raise
                background = self.empty_shot.pixels if self.empty_shot else None
                at_px = most_salient_near(self.shot.pixels, selection.rect.topleft, self._tolerance_px, background)
                self.measurement = yield from measure(Selection(*at_px))
        except InputError as error:
            self.error = error

    def _compare(
        self, subject: Subject, background: BackgroundKind, seen: Measurement, renderer: Renderer
    ) -> Job[None]:
        self.real_pilot = yield from compare_with_real_pilot(subject, background, seen, renderer)
