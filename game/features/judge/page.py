"""The page itself: one or two screenshots, an answer under each, and the facts that they share."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import pygame

from ...core.errors import printable
from ...core.stepping import cycle_choice
from ...optics.displays import screen_filling
from ...optics.screen import Monitor, Screen
from ...optics.settings import size_and_distance_text
from ...render.renderer import Renderer
from ...shell.desktop import Desktop
from ...shell.menus.my_screen import ScreenMenus
from ...shell.window import Window
from ...ui.hud.marks import draw_crosshair, draw_loupe
from ...ui.keys.commands import PageKey
from ...ui.menu import Menu, MenuListing
from ...ui.page import CARD, Action, Page, PageStack
from ...ui.text import AMBER, MUTED, NAVY, SLATE, WHITE, draw_text, line_height, text_width, truncate_text
from ...ui.widgets import Point, paragraph
from .document import ROUGH_GUIDE_WARNING, comparison_text, is_rough
from .exhibit import ANSWER_LINES, Exhibit, draw_answer
from .facts import Fact, Facts
from .image_viewer import ImageViewer
from .prompts import SecondPicturePage, draw_invitation
from .screenshot import Screenshot, load_screenshot

_RANGE_ROW = 2
_CHARACTERS = {pygame.K_PERIOD: ".", pygame.K_COMMA: ".", pygame.K_KP_PERIOD: "."} | {
    getattr(pygame, f"K_{pad}{digit}"): digit for digit in "0123456789" for pad in ("", "KP_")
}


def drop_picture(pages: PageStack, path: Path, new_page: "Callable[[], JudgePage]") -> None:
    """Raises InputError, and changes nothing, if the picture will not do."""
    shot = load_screenshot(path)
    if isinstance(pages.top, SecondPicturePage):
        pages.pop()
    if not isinstance(page := pages.top, JudgePage):
        pages.push(page := new_page())
    page.take(shot)


class JudgePage(Page):
    fills_window = True
    window_title = "Judge a screenshot"

    def __init__(
        self, renderer: Renderer, monitor: Callable[[], Monitor], my_screen: Callable[[], MenuListing]
    ) -> None:
        """`monitor` gives the one that the sim is played on, which may be a row or a headset."""
        self._renderer = renderer
        self._monitor = monitor
        self._my_screen = my_screen
        self.exhibits: list[Exhibit] = []
        self.facts = Facts()
        self._desk = Screen()
        self._latest = 0  # of the exhibits: the last to be added or clicked
        self._row = _RANGE_ROW
        self._pointer_px: Point = (-1, -1)

    def take(self, shot: Screenshot) -> None:
        if not self.exhibits:
            self._start_again(shot)
            return
        exhibit = self.exhibits[self._latest]
        uses = partial(self._pair, shot), partial(self._compare, shot), partial(self._start_again, shot)
        self.stack.push(SecondPicturePage(exhibit.shot, shot, *uses))

    def _pair(self, shot: Screenshot) -> None:
        self.exhibits[self._latest].without = shot

    def _compare(self, shot: Screenshot) -> None:
        first = self.exhibits[0]
        second = Exhibit(shot)
        if shot.surface.size == first.shot.surface.size:  # so the aircraft may well be in the same place
            second.chosen_px = first.chosen_px
            second.click = (first.seen.outline.center, first.lightbox.click_tolerance_px) if first.seen else None
        first.lightbox = ImageViewer(first.shot.surface)  # whole again, as the second is
        self.exhibits = [first, second]
        self._latest = 1

    def _start_again(self, shot: Screenshot) -> None:
        self._keep_only([Exhibit(shot)])
        self.facts.background = None
        self.facts.end_typing()

    def _remove(self) -> None:
        """The picture that was added last."""
        if self.exhibits[-1].without:
            self.exhibits[-1].without = None
        else:
            self._keep_only(self.exhibits[:-1])

    def _keep_only(self, exhibits: list[Exhibit]) -> None:
        self.exhibits = exhibits
        self._latest = 0

    def keys(self) -> dict[PageKey, Action]:
        always = {PageKey.ESCAPE: self.stack.pop, PageKey.MY_SCREEN: lambda: self.stack.push(Menu(self._my_screen))}
        if not self.exhibits:
            return always
        return always | {
            PageKey.UP: partial(self._step_row, -1),
            PageKey.DOWN: partial(self._step_row, 1),
            PageKey.TAB: partial(self._step_row, 1),
            PageKey.LEFT: partial(self._adjust, self._row, -1),
            PageKey.RIGHT: partial(self._adjust, self._row, 1),
            PageKey.ENTER: self.facts.end_typing,
            PageKey.BACKSPACE: self.facts.rub_out,
        }

    def handle(self, event: pygame.Event) -> None:
        self._pointer_px = (-1, -1) if event.type == pygame.WINDOWLEAVE else getattr(event, "pos", self._pointer_px)
        if event.type == pygame.KEYDOWN and event.key in _CHARACTERS:
            self._row = _RANGE_ROW
            self.facts.type(_CHARACTERS[event.key])
        else:
            super().handle(event)

    def scroll(self, notches: int) -> None:
        if exhibit := self._pointed_at():
            exhibit.lightbox.zoom(-notches, self._pointer_px)

    def work(self) -> bool:
        return any(exhibit.work() for exhibit in self.exhibits)

    def prepare(self, screen: Screen) -> None:
        monitor = self._monitor()
        self._desk = screen_filling(monitor, monitor.size_px or screen.desktop_px)
        for exhibit in self.exhibits:
            exhibit.ask(self._desk, self.facts, self._renderer)

    def _pointed_at(self) -> Exhibit | None:
        return next((each for each in self.exhibits if each.lightbox.rect.collidepoint(self._pointer_px)), None)

    def _click(self, number: int) -> None:
        lightbox = self.exhibits[number].lightbox
        self.exhibits[number].click = (lightbox.to_picture(self._pointer_px), lightbox.click_tolerance_px)
        self._latest = number
        self.facts.end_typing()

    def rows(self) -> list[Fact]:
        exhibit = self.exhibits[self._latest]
        screen = Fact("Screen", exhibit.screen(self._desk).size_text, self._step_screen)
        return [*self.facts.rows(exhibit.seen.background if exhibit.seen else None), screen]

    def _step_screen(self, step: int) -> None:
        exhibit = self.exhibits[self._latest]
        now_px = exhibit.screen(self._desk).size_px
        exhibit.chosen_px = cycle_choice(now_px, sorted({now_px, *exhibit.sizes_px(self._desk)}), step)

    def _step_row(self, step: int) -> None:
        self._row = (self._row + step) % len(self.rows())
        self.facts.end_typing()

    def _adjust(self, row: int, step: int) -> None:
        self._row = row
        self.facts.end_typing()
        self.rows()[row].adjust(step)

    def paint(self, surface: pygame.Surface, screen: Screen) -> None:
        monitor = self._monitor()
        text_px = self.text_px
        gap_px = self.text_px // 2
        surface.fill(NAVY)
        room = self.draw_footer(surface, {PageKey.ESCAPE: "Leave", PageKey.MY_SCREEN: "My screen"})
        words, ink = ("This assumes", AMBER) if monitor.assumed else ("For", MUTED)
        draw_text(
            surface,
            truncate_text(f"{words} {size_and_distance_text(monitor)}", text_px, room.width),
            room.midright,
            text_px,
            ink,
            anchor="midright",
        )
        if not self.exhibits:
            draw_invitation(surface, self.column(surface).move_to(height=self.content_bottom_px), text_px)
            return

        column = self.column(surface)
        facts = column.move_to(height=4 * line_height(text_px) + 3 * gap_px).move_to(
            bottom=self.content_bottom_px - gap_px
        )
        self._draw_facts(surface, facts)
        advice = column.move_to(height=line_height(text_px)).move_to(bottom=facts.top - gap_px)
        paragraph(surface, self._advice(), advice, text_px, AMBER, centred=True)
        count = len(self.exhibits)
        answer_px = ANSWER_LINES * line_height(text_px) + text_px
        width_px = (surface.width - (count + 1) * gap_px) // count
        for number, exhibit in enumerate(self.exhibits):
            area = pygame.Rect(gap_px + number * (width_px + gap_px), gap_px, width_px, 0)
            area.height = advice.top - answer_px - 3 * gap_px
            self._draw_picture(surface, area, number)
            card = area.move_to(width=min(width_px, column.width), height=answer_px)
            draw_answer(surface, card.move_to(midtop=(area.centerx, area.bottom + gap_px)), exhibit, text_px)
        if exhibit_under := self._pointed_at():
            self._draw_loupe(surface, exhibit_under)

    def _advice(self) -> str:
        margins = [exhibit.margin for exhibit in self.exhibits]
        if any(each.click is None for each in self.exhibits) or all(each.fault for each in self.exhibits):
            return "Click the aircraft. Scroll to zoom in on the pointer."
        if len(margins) == 2 and margins[0] is not None and margins[1] is not None and any(margins):
            return comparison_text(margins[0], margins[1], ("the left picture", "the right picture"))
        if self.facts.range_m is None:
            return "Say what it is and type its range, to compare with a real pilot."
        if any(each.seen and is_rough(each.seen, each.without is not None) for each in self.exhibits):
            return ROUGH_GUIDE_WARNING
        return "In brackets, 1 is just enough to see. Drop a second picture to compare." * (len(margins) == 1)

    def _draw_picture(self, surface: pygame.Surface, area: pygame.Rect, number: int) -> None:
        exhibit = self.exhibits[number]
        text_px = self.text_px
        heading = area.move_to(height=line_height(text_px) + text_px // 4)
        lightbox = exhibit.lightbox
        lightbox.fit_to(area.move_to(top=heading.bottom, height=area.height - heading.height))
        lightbox.draw(surface)
        self.add_button(lightbox.rect, partial(self._click, number))
        if number == len(self.exhibits) - 1:
            remove = draw_text(surface, "Remove", heading.topright, text_px, MUTED, anchor="topright")
            self.add_button(remove, self._remove)
            heading.width -= remove.width + text_px
        size = exhibit.screen(self._desk).size_text
        whole = exhibit.screen(self._desk).size_px == exhibit.shot.surface.size
        about = " · a whole screen" if whole else f" · a crop from {size}"
        name = exhibit.shot.name + (f" less {exhibit.without.name}" if exhibit.without else "")
        name = truncate_text(printable(name), text_px, heading.width - text_width(about, text_px), True)
        ink = AMBER if len(self.exhibits) > 1 and number == self._latest else WHITE
        draw_text(
            surface, about, draw_text(surface, name, heading.topleft, text_px, ink, True).topright, text_px, MUTED
        )
        if exhibit.seen and lightbox.rect.collidepoint((mark := lightbox.to_window(exhibit.seen.outline)).center):
            pygame.draw.rect(surface, AMBER, mark.inflate(text_px, text_px).clip(lightbox.rect), 1, text_px // 4)

    def _draw_loupe(self, surface: pygame.Surface, exhibit: Exhibit) -> None:
        """Beside the pointer, on whichever side has the room."""
        text_px = self.text_px
        lightbox = exhibit.lightbox
        rect = pygame.Rect(0, 0, 13 * text_px, 13 * text_px)
        factor = max(text_px // 6, round(3 * lightbox.scale))
        side = 1 if self._pointer_px[0] + rect.width + 2 * text_px < surface.width else -1
        rect.center = self._pointer_px[0] + side * (rect.width // 2 + 2 * text_px), self._pointer_px[1]
        rect.clamp_ip(surface.get_rect(height=max(lightbox.rect.bottom, rect.height)))  # clear of the answer
        loupe = lightbox.magnified(lightbox.to_picture(self._pointer_px), rect.width, factor)
        draw_loupe(surface, loupe, rect, factor, text_px)
        draw_crosshair(surface, rect.center, text_px)

    def _draw_facts(self, surface: pygame.Surface, area: pygame.Rect) -> None:
        """Three across and two down, each with an arrow on either side."""
        text_px = self.text_px
        gap_px = self.text_px // 2
        size_px = (area.width - 2 * gap_px) // 3, (area.height - gap_px) // 2
        for row, fact in enumerate(self.rows()):
            cell = pygame.Rect(area.topleft, size_px).move(row % 3 * (size_px[0] + gap_px), 0)
            cell.top += row // 3 * (size_px[1] + gap_px)
            lit = row == self._row
            pygame.draw.rect(surface, SLATE if lit else CARD, cell, border_radius=text_px // 3)
            draw_text(surface, fact.label, cell.center, text_px * 7 // 8, MUTED, anchor="midbottom")
            value = truncate_text(fact.value, text_px, cell.width - 4 * text_px, True)
            draw_text(surface, value, cell.center, text_px, AMBER if lit else WHITE, True, "midtop")
            for step, arrow in ((-1, "◀"), (1, "▶")):
                at_px = cell.centerx + step * (cell.width // 2 - text_px), cell.centery
                draw_text(surface, arrow, at_px, text_px, WHITE if lit else MUTED, anchor="center")
                half = cell.move_to(width=cell.width // 2, left=cell.left if step < 0 else cell.centerx)
                self.add_button(half, partial(self._adjust, row, step))


def judge_page(window: Window) -> JudgePage:
    return JudgePage(window.game.renderer, lambda: window.game.monitor, ScreenMenus(window).my_screen)


def open_picture(desktop: Desktop, window: Window, path: Path) -> None:
    drop_picture(window.pages, path, partial(judge_page, window))
    desktop.capture_mouse(None)
    desktop.game.notices.say("")
