"""This module is the judge's page: one or two screenshots, an answer under each, and a form that they share."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

import pygame

from ...core.stepping import cycle_choice
from ...optics.displays import screen_filling
from ...optics.screen import Monitor, Screen
from ...optics.settings import size_and_distance_text
from ...render.renderer import Renderer
from ...shell.desktop import Desktop
from ...shell.menus.file_browser import SCREENSHOTS, FileBrowser
from ...shell.menus.my_screen import ScreenMenus
from ...shell.window import Window
from ...ui.keys.commands import PageKey
from ...ui.layout import Box, draw_label
from ...ui.menu import Menu, MenuListing
from ...ui.page import Action, Page
from ...ui.text import AMBER, MUTED, NAVY, WHITE, line_height
from .analysis import ScreenshotAnalysis
from .image_viewer import ImageViewer
from .pointing import Pointer
from .prompts import draw_instructions, draw_prompt, missing_input_text, next_prompt
from .screenshot import Screenshot, load_screenshot
from .screenshot_panel import answer_card_height_px, draw_answer_card, draw_name, draw_picture, draw_pointer_loupe
from .second_picture import PictureUses, SecondPicturePage
from .selection import Selection
from .subject_form import FormField, SubjectForm, draw_form, form_height_px

_RANGE_FIELD = 2  # This is the index of the form's field for the range.
_RANGE_CHARACTERS = {pygame.K_PERIOD: ".", pygame.K_COMMA: ".", pygame.K_KP_PERIOD: "."} | {
    getattr(pygame, f"K_{pad}{digit}"): digit for digit in "0123456789" for pad in ("", "KP_")
}


def judge_page(window: Window) -> "JudgePage":
    """Return a new judge's page for a window, with no screenshot yet."""
    game = window.game
    return JudgePage(game.renderer, lambda: game.monitor, ScreenMenus(window).my_screen, game.notices.say)


def open_picture(desktop: Desktop, window: Window, path: Path) -> None:
    """Add a picture to the judge's page, opening the page if need be. A bad file raises InputError first."""
    shot = load_screenshot(path)
    pages = window.pages
    if isinstance(pages.top, SecondPicturePage | FileBrowser):
        pages.pop()
    if not isinstance(page := pages.top, JudgePage):
        pages.push(page := judge_page(window))
    page.add_screenshot(shot)
    desktop.capture_mouse(None)
    desktop.game.notices.say("")


class _ScreenshotLayout(NamedTuple):
    """Holds the rectangles for one screenshot, from the top down."""

    heading: Box
    picture: Box
    answer: Box


class _Layout(NamedTuple):
    """Holds the rectangles of the page's parts, from the top down."""

    screenshots: list[_ScreenshotLayout]
    hint: Box
    form: Box


class JudgePage(Page):
    """Lets the player click the aircraft in one or two screenshots, and shows how visible it is in each."""

    fills_window = True
    window_title = "Judge a screenshot"

    def __init__(
        self,
        renderer: Renderer,
        get_monitor: Callable[[], Monitor],
        my_screen_menu: Callable[[], MenuListing],
        warn: Callable[[str], None],
    ) -> None:
        """`get_monitor` returns the display on which the sim is played, which may be a row of monitors or a headset."""
        self._renderer = renderer
        self._get_monitor = get_monitor
        self._my_screen_menu = my_screen_menu
        self._warn = warn
        self.analyses: list[ScreenshotAnalysis] = []
        self.form = SubjectForm()
        self._player_screen = Screen()  # This is that display at its own resolution.
        self._active_index = 0  # This is the index of the screenshot that was last added or clicked.
        self._field_index = _RANGE_FIELD  # This is the index of the highlighted field.
        self._pointer = Pointer()

    def _browse(self) -> None:
        self._pointer.cancel()
        self.stack.push(FileBrowser(SCREENSHOTS, lambda path: self.add_screenshot(load_screenshot(path)), self._warn))

    def add_screenshot(self, shot: Screenshot) -> None:
        """Show a screenshot. If there is one already, first ask the player what the new one is for."""
        self._pointer.cancel()
        if not self.analyses:
            self._start_again(shot)
            return
        active = self.analyses[self._active_index]
        uses = PictureUses(self._compare_with, active.use_as_empty, active.use_as_reversed, self._start_again)
        self.stack.push(SecondPicturePage(active.shot, shot, uses))

    def _compare_with(self, shot: Screenshot) -> None:
        """Put a screenshot beside the first one, and show both without zoom."""
        first = self.analyses[0]
        second = ScreenshotAnalysis(shot)
        if shot.surface.size == first.shot.surface.size:  # The aircraft is then likely to be in the same place.
            second.chosen_screen_px = first.chosen_screen_px
            if first.measurement:
                second.select(Selection(*first.measurement.outline.center), first.viewer.click_tolerance_px)
        first.viewer = ImageViewer(first.shot.surface)
        self.analyses = [first, second]
        self._active_index = 1

    def _start_again(self, shot: Screenshot) -> None:
        self._set_analyses([ScreenshotAnalysis(shot)])
        self.form.start_new_picture()

    def _remove_last_picture(self) -> None:
        """Remove the last screenshot's view with the aircraft reversed, or else its view without it, or else itself."""
        self._pointer.cancel()
        if self.analyses[-1].reversed_shot:
            self.analyses[-1].reversed_shot = None
        elif self.analyses[-1].empty_shot:
            self.analyses[-1].empty_shot = None
        else:
            self._set_analyses(self.analyses[:-1])

    def _set_analyses(self, analyses: list[ScreenshotAnalysis]) -> None:
        self.analyses = analyses
        self._active_index = 0

    def keys(self) -> dict[PageKey, Action]:
        keys: dict[PageKey, Action] = {
            PageKey.ESCAPE: self._pointer.cancel if self._pointer.is_clicking_corners else self.stack.pop,
            PageKey.SPACE: self._browse,
            PageKey.MY_SCREEN: lambda: self.stack.push(Menu(self._my_screen_menu)),
        }
        if not self.analyses:
            return keys | {PageKey.ENTER: self._browse}
        return keys | {
            PageKey.UP: partial(self._move_highlight, -1),
            PageKey.DOWN: partial(self._move_highlight, 1),
            PageKey.TAB: partial(self._move_highlight, 1),
            PageKey.LEFT: partial(self._adjust_field, self._field_index, -1),
            PageKey.RIGHT: partial(self._adjust_field, self._field_index, 1),
            PageKey.ENTER: self.form.end_typing,
            PageKey.BACKSPACE: self.form.delete_character,
        }

    def handle(self, event: pygame.Event) -> None:
        if event.type == pygame.WINDOWLEAVE:
            self._pointer.leave_window()
        elif hasattr(event, "pos"):
            self._pointer.move(event.pos)
        if event.type == pygame.MOUSEBUTTONUP and event.button == pygame.BUTTON_LEFT:
            self._pointer.release()
        if event.type == pygame.KEYDOWN and event.key in _RANGE_CHARACTERS:
            self._field_index = _RANGE_FIELD
            self.form.type_character(_RANGE_CHARACTERS[event.key])
        else:
            super().handle(event)

    def scroll(self, notches: int) -> None:
        if viewer := self._viewer_under_pointer():
            viewer.zoom(-notches, self._pointer.at_px)

    def work(self) -> bool:
        return any(analysis.work() for analysis in self.analyses)

    def _viewer_under_pointer(self) -> ImageViewer | None:
        return next((each.viewer for each in self.analyses if each.viewer.rect.collidepoint(self._pointer.at_px)), None)

    def _press_picture(self, index: int) -> None:
        self._pointer.press(self.analyses[index])
        self._active_index = index
        self.form.end_typing()

    def _fields(self) -> list[FormField]:
        """Return the form's fields, followed by one for the size of the active screenshot's screen."""
        analysis = self.analyses[self._active_index]
        screen = analysis.source_screen(self._player_screen)
        screen_field = FormField("Screen", screen.size_text if screen else "choose it", self._step_screen_size)
        return [*self.form.fields(analysis.measurement), screen_field]

    def _step_screen_size(self, step: int) -> None:
        analysis = self.analyses[self._active_index]
        sizes_px = analysis.possible_screens_px(self._player_screen)
        if screen := analysis.source_screen(self._player_screen):
            analysis.choose_screen(cycle_choice(screen.size_px, sorted({screen.size_px, *sizes_px}), step))
        else:  # The left arrow chooses the picture's own size, and the right arrow chooses the display's.
            analysis.choose_screen(sizes_px[0] if step < 0 else self._player_screen.size_px)

    def _move_highlight(self, step: int) -> None:
        self._field_index = (self._field_index + step) % len(self._fields())
        self.form.end_typing()

    def _adjust_field(self, index: int, step: int) -> None:
        self._field_index = index
        self.form.end_typing()
        self._fields()[index].adjust(step)

    def prepare(self, screen: Screen) -> None:
        """Start any measurement whose inputs have changed, and fit each picture to its place in the window."""
        monitor = self._get_monitor()
        self._player_screen = screen_filling(monitor, monitor.size_px or screen.desktop_px)
        layout = self._lay_out(Box((0, 0), screen.size_px))
        for analysis, boxes in zip(self.analyses, layout.screenshots, strict=True):
            analysis.refresh(self._player_screen, self.form, self._renderer)
            analysis.viewer.fit_to(boxes.picture)

    def _lay_out(self, window: Box) -> _Layout:
        text_px = self.text_px
        line_px = line_height(text_px)
        gap_px = text_px // 2
        column = self.content_column(window)
        column.cut_bottom(gap_px)
        form = column.cut_bottom(form_height_px(text_px), gap_px)
        hint = column.cut_bottom(line_px + text_px // 3)
        above_hint = window.move_to(height=column.height).inflate(-2 * gap_px, -2 * gap_px)
        screenshots = []
        for area in above_hint.columns(len(self.analyses), gap_px):
            heading = area.cut_top(line_px + text_px // 4)
            card_width_px = min(area.width, column.width)
            answer = area.cut_bottom(answer_card_height_px(text_px, card_width_px), gap_px)
            answer = answer.place(card_width_px, answer.height)
            screenshots.append(_ScreenshotLayout(heading, area, answer))
        return _Layout(screenshots, hint, form)

    def paint(self, surface: pygame.Surface, screen: Screen) -> None:
        text_px = self.text_px
        surface.fill(NAVY)
        self._paint_footer(surface)
        if not self.analyses:
            self.add_button(draw_instructions(surface, self.content_column(surface), text_px), self._browse)
            return
        layout = self._lay_out(Box(surface.get_rect()))
        draw_form(self, surface, layout.form, self._fields(), self._field_index, self._adjust_field)
        draw_prompt(
            self, surface, layout.hint, next_prompt(self.analyses, self.form, self._pointer, self._player_screen)
        )
        for index, boxes in enumerate(layout.screenshots):
            self._paint_screenshot(surface, boxes, index)
        if viewer := self._viewer_under_pointer():
            draw_pointer_loupe(surface, viewer, self._pointer.at_px, text_px)

    def _paint_footer(self, surface: pygame.Surface) -> None:
        monitor = self._get_monitor()
        free_area = self.draw_footer(
            surface, {PageKey.ESCAPE: "Leave", PageKey.SPACE: "Open", PageKey.MY_SCREEN: "My screen"}
        )
        prefix, colour = ("This assumes", AMBER) if monitor.assumed else ("For", MUTED)
        text = f"{prefix} {size_and_distance_text(monitor)}"
        draw_label(surface, text, free_area, self.text_px, colour, anchor="midright", shorten=True)

    def _paint_screenshot(self, surface: pygame.Surface, boxes: _ScreenshotLayout, index: int) -> None:
        """Draw a screenshot with its name and its answer card. The last one also has the buttons."""
        text_px = self.text_px
        analysis = self.analyses[index]
        draw_picture(surface, analysis, self._pointer.box_on(analysis), text_px)
        self.add_button(analysis.viewer.rect, partial(self._press_picture, index))
        if index == len(self.analyses) - 1:
            for label, action in (("Remove", self._remove_last_picture), ("Draw a box", self._pointer.start_box)):
                button = draw_label(surface, label, boxes.heading, text_px, MUTED, anchor="topright")
                self.add_button(button.inflate(text_px, 0), action)
                boxes.heading.cut_right(button.width, gap_px=3 * text_px // 2)
        colour = AMBER if len(self.analyses) > 1 and index == self._active_index else WHITE
        draw_name(surface, boxes.heading, analysis, analysis.source_screen(self._player_screen), colour, text_px)
        missing = missing_input_text(analysis, self.form, self._player_screen)
        draw_answer_card(surface, boxes.answer, analysis, missing, text_px)
