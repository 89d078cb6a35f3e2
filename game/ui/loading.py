"""This module is the page that shows the progress of a long job, such as reading a recording."""

from collections.abc import Callable

import pygame

from ..core.errors import InputError, one_line
from ..core.jobs import Job, step
from ..optics.screen import Screen
from .keys.commands import PageKey
from .page import Action, Page
from .text import AMBER, MUTED, NAVY, RED, draw_text, line_height, truncate_text
from .widgets import draw_meter, paragraph


class LoadingPage(Page):
    """Runs a job, then closes and calls the action that the job returns. Cancelling or failing changes nothing."""

    fills_window = True

    def __init__(self, name: str, job: Job[Action], progress: Callable[[], float] | None = None) -> None:
        """`name` says what is being opened, and `progress` returns the share that is done, from 0 to 1."""
        self._name = one_line(name)
        self._job = self._run(job)
        self._progress = progress
        self.fault = ""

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
        title_px = self.text_px * 4 // 3
        column = self.column(surface)
        column = column.inflate(min(40 * text_px - column.width, 0), 0)
        title = truncate_text(
            f"{'Could not open' if self.fault else 'Opening'} {self._name}", title_px, column.width, True
        )
        top_px = (
            draw_text(surface, title, (column.left, self.content_bottom_px // 3), title_px, AMBER, True).bottom
            + text_px
        )
        if self.fault:
            paragraph(
                surface, self.fault, column.move_to(top=top_px, height=self.content_bottom_px - top_px), text_px, RED
            )
        elif self._progress:
            bar = column.move_to(height=text_px // 2).move_to(top=top_px)
            draw_meter(surface, bar, self._progress(), AMBER)
            draw_text(
                surface, f"{self._progress():.0%}", (bar.left, bar.bottom + line_height(text_px) // 2), text_px, MUTED
            )
        self.draw_footer(surface, {PageKey.ESCAPE: "Back" if self.fault else "Cancel"})
