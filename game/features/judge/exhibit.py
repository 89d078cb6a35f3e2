"""One screenshot on the page: where it was clicked, and its answer, worked out in slices."""

from collections.abc import Hashable

import pygame

from ...core.errors import InputError
from ...core.jobs import Job, step
from ...optics.displays import DISPLAYS, screen_filling
from ...optics.screen import Screen
from ...render.renderer import Renderer
from ...ui.page import CARD
from ...ui.text import GREEN, MUTED, RED, WHITE, Colour, draw_text, line_height, text_width, truncate_text
from ...ui.view import COMMON_SIZES_PX
from ...ui.widgets import Point, paragraph
from .document import equivalent_range_text, margin_text, outline_text, realism_text
from .facts import Facts
from .image_viewer import ImageViewer
from .measurement import Measurement, RealPilotComparison, Subject, compare_with_real_pilot, measure_screenshot
from .screenshot import Screenshot
from .segmentation import NothingThereError, most_salient_near

_SIZES_PX = sorted({*COMMON_SIZES_PX, *(each.size_px for each in DISPLAYS.values() if not each.px_per_deg)})


class Exhibit:
    def __init__(self, shot: Screenshot) -> None:
        self.shot = shot
        self.lightbox = ImageViewer(shot.surface)
        self.without: Screenshot | None = None
        self.chosen_px: Point | None = None  # the size of its screen
        self.click: tuple[Point, int] | None = None  # where, and how many pixels off it may be
        self.seen: Measurement | None = None
        self.real: RealPilotComparison | None = None
        self.fault: InputError | None = None
        self._sighted: Hashable = None  # what those are answers to
        self._subject: Subject | None = None
        self._job: Job[None] | None = None

    @property
    def busy(self) -> bool:
        return self._job is not None

    @property
    def margin(self) -> float | None:
        return self.seen.margin if self.seen else 0.0 if isinstance(self.fault, NothingThereError) else None

    def sizes_px(self, desk: Screen) -> list[Point]:
        """Of the screens that it may be from, the likeliest first: its own, or for a crop the player's."""
        own_px = self.shot.surface.size
        display_px = desk.monitor.size_px
        cropped = self.shot.is_crop_of(display_px) if display_px else self.shot.is_crop
        every = dict.fromkeys([desk.size_px if cropped else own_px, *_SIZES_PX])
        return [size_px for size_px in every if self.shot.fits(size_px)] or [own_px]

    def screen(self, desk: Screen) -> Screen:
        """`desk` is the player's own, at its own resolution."""
        return screen_filling(desk.monitor, self.chosen_px or self.sizes_px(desk)[0])

    def ask(self, desk: Screen, facts: Facts, renderer: Renderer) -> None:
        """Starts on whatever has changed since it was last asked."""
        screen = self.screen(desk)
        question = self.click, self.without, screen, screen.monitor.sensitivity
        if self.click and question != self._sighted:
            self._sighted, self._job = question, self._sighting(*self.click, screen)
            self.seen = self.real = self.fault = self._subject = None
        elif self.seen and (subject := facts.subject(self.seen.background)) != self._subject:
            self._subject = subject
            self.real = None
            self._job = self._real_sight(subject, self.seen.margin, renderer) if subject else None

    def work(self) -> bool:
        """Do one slice of the measurement. Return False if none is under way."""
        if self._job is None:
            return False
        if step(self._job):
            self._job = None
        return True

    def _sighting(self, at_px: Point, reach_px: int, screen: Screen) -> Job[None]:
        try:
            try:
                self.seen = yield from measure_screenshot(self.shot, at_px, screen, self.without)
            except NothingThereError:
                at_px = most_salient_near(
                    self.shot.pixels, at_px, reach_px, self.without.pixels if self.without else None
                )
                self.seen = yield from measure_screenshot(self.shot, at_px, screen, self.without)
        except InputError as error:
            self.fault = error

    def _real_sight(self, subject: Subject, margin: float, renderer: Renderer) -> Job[None]:
        self.real = yield from compare_with_real_pilot(subject, margin, renderer)


ANSWER_LINES = 4
_WORKING = "working it out…"


def draw_answer(surface: pygame.Surface, card: pygame.Rect, exhibit: Exhibit, text_px: int) -> None:
    pygame.draw.rect(surface, CARD, card, border_radius=text_px // 3)
    inner = card.inflate(-text_px, -text_px)
    seen = exhibit.seen
    real = exhibit.real
    roomy = card.width > 32 * text_px
    if exhibit.click:
        at_px, longest_px = (seen.outline.center, max(seen.outline.size)) if seen else (exhibit.click[0], 16)
        side_px = inner.height if roomy else 2 * line_height(text_px) - text_px // 4
        factor = max(side_px // (longest_px + 6), 1)
        surface.blit(exhibit.lightbox.magnified(at_px, side_px, factor), inner)
        beside = inner.move_to(left=inner.left + side_px + text_px * 2 // 3, width=inner.width - side_px - text_px)
        inner = beside if roomy else inner
    else:
        beside = inner
    if exhibit.fault:
        words = str(exhibit.fault)
        if isinstance(exhibit.fault, NothingThereError) and not exhibit.without:
            words = "nothing stands out there. Zoom in and click again, or drop the same view without the aircraft."
        paragraph(surface, words[0].upper() + words[1:], beside, text_px, RED)
        return

    waiting = _WORKING if exhibit.busy else "needs the range" if seen else "needs a click"
    for row, (who, margin) in enumerate((("You", exhibit.margin), ("Real pilot", real.margin if real else None))):
        label = draw_text(surface, who, (beside.left, inner.top + row * line_height(text_px)), text_px, WHITE)
        left_px = beside.left + text_width("Real pilot", text_px) + text_px * 2 // 3
        words, ink = (waiting, MUTED) if margin is None else (margin_text(margin), _ink(margin))
        bold = margin is not None
        draw_text(
            surface, truncate_text(words, text_px, card.right - left_px, bold), (left_px, label.top), text_px, ink, bold
        )
    below = inner.move_to(top=inner.top + 2 * line_height(text_px), height=2 * line_height(text_px))
    if seen and real:
        words = f"{equivalent_range_text(seen.margin, real)} {realism_text(seen.margin, real.margin)}"
        paragraph(surface, words, below, text_px, WHITE)
    elif seen:
        paragraph(surface, f"It is {outline_text(seen)}.", below, text_px, MUTED)


def _ink(margin: float) -> Colour:
    return GREEN if margin >= 1 else RED
