"""This module is the page that shows the progress of a long job, such as reading a recording."""

from collections.abc import Callable

import pygame

from ..core.errors import InputError, one_line
from ..core.jobs import Job, step
from ..optics.screen import Screen
from .keys.commands import PageKey
from .layout import Flow
from .page import Action, Page
from .text import AMBER, MUTED, NAVY, RED, line_height
from .widgets import draw_meter


class LoadingPage(Page):
    """Runs a job, then closes and calls the action that the job returns. Cancelling or failing changes nothing."""

    fills_window = True

    def __init__(self, name: str, job: Job[Action], progress: Callable[[], float] | None = None) -> None:
        """`name` says what is being opened, and `progress` returns the fraction that is done, from 0 to 1."""
        self._name = one_line(name)
        self._job = self._run(job)
        self._progress = progress
        self.fault = ""  # This is the error message if the job has failed.

    def keys(self) -> dict[PageKey, Action]:
        return dict.fromkeys([PageKey.ESCAPE, PageKey.ENTER] if self.fault else [PageKey.ESCAPE], self._leave)

    def _leave(self) -> None:
        self._job.close()
        self.stack.pop()

    def work(self) -> bool:
        if self.fault:
            return False
        step(self._job)
        return True

    def _run(self, job: Job[Action]) -> Job[None]:
        """Run the job. If it succeeds, close every page and call the action that the job returned."""
        try:
            on_loaded = yield from job
        except InputError as error:
            self.fault = str(error)
        else:
            self.stack.close()
            on_loaded()

    def paint(self, surface: pygame.Surface, screen: Screen) -> None:
        surface.fill(NAVY)
        text_px = self.text_px
        column = self.content_column(surface)
        flow = Flow(surface, column.place(min(40 * text_px, column.width), column.height, "midtop"), text_px)
        flow.skip(column.height // 3)
        title = f"{'Could not open' if self.fault else 'Opening'} {self._name}"
        flow.line(title, AMBER, size_px=text_px * 4 // 3, bold=True, shorten=True, gap_px=text_px)
        if self.fault:
            flow.paragraph(self.fault, RED)
        elif self._progress:
            fraction = self._progress()
            draw_meter(surface, flow.take(text_px // 2, gap_px=line_height(text_px) // 2), fraction, AMBER)
            flow.line(f"{fraction:.0%}", MUTED)
        self.draw_footer(surface, {PageKey.ESCAPE: "Back" if self.fault else "Cancel"})
