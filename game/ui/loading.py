"""The page that holds the flight still while a recording is read."""

from collections.abc import Callable

import pygame

from ..core.errors import InputError, one_line
from ..core.jobs import Job, work_on
from ..optics.screen import Screen
from .keys.commands import PageKey
from .page import Action, Page
from .text import AMBER, MUTED, NAVY, RED, fit, line_height, write
from .widgets import meter, paragraph

_WORK_S = 0.03  # in each pass of the loop, which leaves the keys and the window's edges quick to answer


class Loading(Page):
    """Nothing is changed until the job has ended well, so giving up or failing loses nothing."""

    covers = True

    def __init__(self, name: str, job: Job[Action], share_done: Callable[[], float] | None = None) -> None:
        """The job gives what to do once it has ended."""
        self._name, self._job, self._share_done = one_line(name), self._carry_through(job), share_done
        self.fault = ""

    def keys(self) -> dict[PageKey, Action]:
        return dict.fromkeys([PageKey.ESCAPE, *[PageKey.ENTER] * bool(self.fault)], self._leave)

    def _leave(self) -> None:
        self._job.close()
        self.stack.pop()

    def update(self, elapsed_s: float) -> bool:
        if self.fault:
            return False
        work_on(self._job, _WORK_S)
        return True

    def _carry_through(self, job: Job[Action]) -> Job[None]:
        try:
            then = yield from job
        except InputError as error:
            self.fault = str(error)
        else:
            self.stack.close()
            then()

    def paint(self, surface: pygame.Surface, screen: Screen) -> None:
        surface.fill(NAVY)
        text_px = self.text_px
        title_px = self.text_px * 4 // 3
        column = self.column(surface)
        column = column.inflate(min(40 * text_px - column.width, 0), 0)
        title = fit(f"{'Could not open' if self.fault else 'Opening'} {self._name}", title_px, column.width, True)
        top_px = write(surface, title, (column.left, self.floor_px // 3), title_px, AMBER, True).bottom + text_px
        if self.fault:
            paragraph(surface, self.fault, column.move_to(top=top_px, height=self.floor_px - top_px), text_px, RED)
        elif self._share_done:
            bar = column.move_to(height=text_px // 2).move_to(top=top_px)
            meter(surface, bar, self._share_done(), AMBER)
            write(
                surface, f"{self._share_done():.0%}", (bar.left, bar.bottom + line_height(text_px) // 2), text_px, MUTED
            )
        self.footer(surface, {PageKey.ESCAPE: "Back" if self.fault else "Cancel"})
