"""This module holds one screenshot on the judge's page, and measures it in the background when its inputs change."""

from collections.abc import Hashable
from typing import NamedTuple

from ...core.errors import InputError
from ...core.jobs import Job, step
from ...optics.displays import DISPLAYS, screen_filling
from ...optics.screen import Screen
from ...render.renderer import Renderer
from ...ui.view import COMMON_SIZES_PX
from ...ui.widgets import Point
from .image_viewer import ImageViewer
from .measurement import Measurement, RealPilotComparison, Subject, compare_with_real_pilot, measure_screenshot
from .screenshot import Screenshot
from .segmentation import NothingThereError, most_salient_near
from .subject_form import SubjectForm

_SCREEN_SIZES_PX = sorted({*COMMON_SIZES_PX, *(each.size_px for each in DISPLAYS.values() if not each.px_per_deg)})


class AircraftClick(NamedTuple):
    """Holds where the player clicked on the aircraft, and how far the click may have missed, in a picture's pixels."""

    at_px: Point
    tolerance_px: int


class ScreenshotAnalysis:
    """Holds a screenshot, the player's choices about it, and the results of measuring the aircraft in it."""

    def __init__(self, shot: Screenshot) -> None:
        self.shot = shot
        self.viewer = ImageViewer(shot.surface)
        self.background_shot: Screenshot | None = None  # This shows the same view without the aircraft.
        self.chosen_screen_px: Point | None = None  # If this is None, the size of the screen is guessed.
        self.click: AircraftClick | None = None
        self.measurement: Measurement | None = None
        self.real_pilot: RealPilotComparison | None = None
        self.error: InputError | None = None  # This says why there is no measurement.
        self._measured_inputs: Hashable = None  # The latest measurement was started with these.
        self._compared_subject: Subject | None = None  # The latest comparison was started with this.
        self._job: Job[None] | None = None

    @property
    def busy(self) -> bool:
        return self._job is not None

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
        cropped = self.shot.is_crop_of(display_px) if display_px else self.shot.is_crop
        sizes_px = dict.fromkeys([player_screen.size_px if cropped else own_px, *_SCREEN_SIZES_PX])
        return [size_px for size_px in sizes_px if self.shot.fits(size_px)] or [own_px]

    def source_screen(self, player_screen: Screen) -> Screen:
        """Return the player's monitor at the resolution, chosen or guessed, at which the screenshot was taken."""
        size_px = self.chosen_screen_px or self.possible_screens_px(player_screen)[0]
        return screen_filling(player_screen.monitor, size_px)

    def refresh(self, player_screen: Screen, form: SubjectForm, renderer: Renderer) -> None:
        """Start the measurement, or the comparison with a real pilot, again if its inputs have changed."""
        screen = self.source_screen(player_screen)
        inputs = self.click, self.background_shot, screen, screen.monitor.sensitivity
        if self.click and inputs != self._measured_inputs:
            self._measured_inputs = inputs
            self._job = self._measure(self.click, screen)
            self.measurement = self.real_pilot = self.error = self._compared_subject = None
        elif self.measurement and (subject := form.subject(self.measurement.background)) != self._compared_subject:
            self._compared_subject = subject
            self.real_pilot = None
            self._job = self._compare(subject, self.measurement.margin, renderer) if subject else None

    def work(self) -> bool:
        """Do one slice of the measurement or comparison. Return False if neither is under way."""
        if self._job is None:
            return False
        if step(self._job):
            self._job = None
        return True

    def _measure(self, click: AircraftClick, screen: Screen) -> Job[None]:
        """Measure the aircraft at the click. If there is none, try the most salient point within its tolerance."""
        try:
            try:
                self.measurement = yield from measure_screenshot(self.shot, click.at_px, screen, self.background_shot)
            except NothingThereError:
                background = self.background_shot.pixels if self.background_shot else None
                at_px = most_salient_near(self.shot.pixels, click.at_px, click.tolerance_px, background)
                self.measurement = yield from measure_screenshot(self.shot, at_px, screen, self.background_shot)
        except InputError as error:
            self.error = error

    def _compare(self, subject: Subject, margin: float, renderer: Renderer) -> Job[None]:
        self.real_pilot = yield from compare_with_real_pilot(subject, margin, renderer)
