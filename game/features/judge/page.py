"""This module is the judge's page: one or two screenshots, an answer under each, and a form that they share."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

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
from ...ui.layout import Box, Flow, draw_card, draw_label
from ...ui.menu import Menu, MenuListing
from ...ui.page import CARD, Action, Page
from ...ui.text import AMBER, MUTED, NAVY, SLATE, WHITE, line_height, text_width
from ...ui.widgets import Point
from .analysis import AircraftClick, ScreenshotAnalysis
from .answer_card import answer_card_height_px, draw_answer_card
from .document import ROUGH_GUIDE_WARNING, comparison_text, is_rough
from .image_viewer import ImageViewer
from .prompts import SecondPicturePage, draw_instructions
from .screenshot import Screenshot, load_screenshot
from .subject_form import FormField, SubjectForm

_RANGE_FIELD = 2  # This is the index of the form's field for the range.
_FORM_COLUMNS = 3
_FORM_ROWS = 2
_OUTSIDE_WINDOW_PX: Point = (-1, -1)
_RANGE_CHARACTERS = {pygame.K_PERIOD: ".", pygame.K_COMMA: ".", pygame.K_KP_PERIOD: "."} | {
    getattr(pygame, f"K_{pad}{digit}"): digit for digit in "0123456789" for pad in ("", "KP_")
}


def judge_page(window: Window) -> "JudgePage":
    """Return a new judge's page for a window, with no screenshot yet."""
    return JudgePage(window.game.renderer, lambda: window.game.monitor, ScreenMenus(window).my_screen)


def open_picture(desktop: Desktop, window: Window, path: Path) -> None:
    """Add a picture to the judge's page, opening the page if need be. A bad file raises InputError first."""
    shot = load_screenshot(path)
    pages = window.pages
    if isinstance(pages.top, SecondPicturePage):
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
        self, renderer: Renderer, get_monitor: Callable[[], Monitor], my_screen_menu: Callable[[], MenuListing]
    ) -> None:
        """`get_monitor` returns the display on which the sim is played, which may be a row of monitors or a headset."""
        self._renderer = renderer
        self._get_monitor = get_monitor
        self._my_screen_menu = my_screen_menu
        self.analyses: list[ScreenshotAnalysis] = []
        self.form = SubjectForm()
        self._player_screen = Screen()  # This is that display at its own resolution.
        self._active_index = 0  # This is the index of the screenshot that was last added or clicked.
        self._field_index = _RANGE_FIELD  # This is the index of the highlighted field.
        self._pointer_px = _OUTSIDE_WINDOW_PX

    def add_screenshot(self, shot: Screenshot) -> None:
        """Show a screenshot. If there is one already, first ask the player what the new one is for."""
        if not self.analyses:
            self._start_again(shot)
            return
        actions = (partial(use, shot) for use in (self._use_as_background, self._compare_with, self._start_again))
        self.stack.push(SecondPicturePage(self.analyses[self._active_index].shot, shot, *actions))

    def _use_as_background(self, shot: Screenshot) -> None:
        self.analyses[self._active_index].background_shot = shot

    def _compare_with(self, shot: Screenshot) -> None:
        """Put a screenshot beside the first one, and show both without zoom."""
        first = self.analyses[0]
        second = ScreenshotAnalysis(shot)
        if shot.surface.size == first.shot.surface.size:  # The aircraft is then likely to be in the same place.
            second.chosen_screen_px = first.chosen_screen_px
            if first.measurement:
                second.click = AircraftClick(first.measurement.outline.center, first.viewer.click_tolerance_px)
        first.viewer = ImageViewer(first.shot.surface)
        self.analyses = [first, second]
        self._active_index = 1

    def _start_again(self, shot: Screenshot) -> None:
        self._set_analyses([ScreenshotAnalysis(shot)])
        self.form.background = None
        self.form.end_typing()

    def _remove_last_picture(self) -> None:
        """Remove the last screenshot's background picture if it has one, and otherwise the screenshot itself."""
        if self.analyses[-1].background_shot:
            self.analyses[-1].background_shot = None
        else:
            self._set_analyses(self.analyses[:-1])

    def _set_analyses(self, analyses: list[ScreenshotAnalysis]) -> None:
        self.analyses = analyses
        self._active_index = 0

    def keys(self) -> dict[PageKey, Action]:
        keys: dict[PageKey, Action] = {
            PageKey.ESCAPE: self.stack.pop,
            PageKey.MY_SCREEN: lambda: self.stack.push(Menu(self._my_screen_menu)),
        }
        if not self.analyses:
            return keys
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
            self._pointer_px = _OUTSIDE_WINDOW_PX
        else:
            self._pointer_px = getattr(event, "pos", self._pointer_px)
        if event.type == pygame.KEYDOWN and event.key in _RANGE_CHARACTERS:
            self._field_index = _RANGE_FIELD
            self.form.type_character(_RANGE_CHARACTERS[event.key])
        else:
            super().handle(event)

    def scroll(self, notches: int) -> None:
        if viewer := self._viewer_under_pointer():
            viewer.zoom(-notches, self._pointer_px)

    def work(self) -> bool:
        return any(analysis.work() for analysis in self.analyses)

    def _viewer_under_pointer(self) -> ImageViewer | None:
        return next((each.viewer for each in self.analyses if each.viewer.rect.collidepoint(self._pointer_px)), None)

    def _click_picture(self, index: int) -> None:
        viewer = self.analyses[index].viewer
        self.analyses[index].click = AircraftClick(viewer.to_picture(self._pointer_px), viewer.click_tolerance_px)
        self._active_index = index
        self.form.end_typing()

    def _fields(self) -> list[FormField]:
        """Return the form's fields, followed by one for the size of the active screenshot's screen."""
        analysis = self.analyses[self._active_index]
        guessed_background = analysis.measurement.background if analysis.measurement else None
        screen = FormField("Screen", analysis.source_screen(self._player_screen).size_text, self._step_screen_size)
        return [*self.form.fields(guessed_background), screen]

    def _step_screen_size(self, step: int) -> None:
        analysis = self.analyses[self._active_index]
        current_px = analysis.source_screen(self._player_screen).size_px
        sizes_px = sorted({current_px, *analysis.possible_screens_px(self._player_screen)})
        analysis.chosen_screen_px = cycle_choice(current_px, sizes_px, step)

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
        form = column.cut_bottom(_FORM_ROWS * (2 * line_px + gap_px) + gap_px, gap_px)
        hint = column.cut_bottom(line_px)
        above_hint = window.move_to(height=column.height).inflate(-2 * gap_px, -2 * gap_px)
        screenshots = []
        for area in above_hint.columns(len(self.analyses), gap_px):
            heading = area.cut_top(line_px + text_px // 4)
            answer = area.cut_bottom(answer_card_height_px(text_px), gap_px)
            answer = answer.place(min(answer.width, column.width), answer.height)
            screenshots.append(_ScreenshotLayout(heading, area, answer))
        return _Layout(screenshots, hint, form)

    def paint(self, surface: pygame.Surface, screen: Screen) -> None:
        text_px = self.text_px
        surface.fill(NAVY)
        self._paint_footer(surface)
        if not self.analyses:
            draw_instructions(surface, self.content_column(surface), text_px)
            return
        layout = self._lay_out(Box(surface.get_rect()))
        self._paint_form(surface, layout.form)
        Flow(surface, layout.hint, text_px, centred=True).paragraph(self._hint_text(), AMBER)
        for index, boxes in enumerate(layout.screenshots):
            self._paint_screenshot(surface, boxes, index)
        if viewer := self._viewer_under_pointer():
            self._paint_loupe(surface, viewer)

    def _paint_footer(self, surface: pygame.Surface) -> None:
        monitor = self._get_monitor()
        free_area = self.draw_footer(surface, {PageKey.ESCAPE: "Leave", PageKey.MY_SCREEN: "My screen"})
        prefix, colour = ("This assumes", AMBER) if monitor.assumed else ("For", MUTED)
        text = f"{prefix} {size_and_distance_text(monitor)}"
        draw_label(surface, text, free_area, self.text_px, colour, anchor="midright", shorten=True)

    def _hint_text(self) -> str:
        """Return the line above the form: what to do next, a warning, or how the two screenshots compare."""
        analyses = self.analyses
        margins = [analysis.margin for analysis in analyses]
        if any(each.click is None for each in analyses) or all(each.error for each in analyses):
            return "Click the aircraft. Scroll to zoom in on the pointer."
        if len(margins) == 2 and margins[0] is not None and margins[1] is not None and any(margins):
            return comparison_text(margins[0], margins[1], ("the left picture", "the right picture"))
        if self.form.range_m is None:
            return "Say what it is and type its range, to compare with a real pilot."
        if any(each.measurement and is_rough(each.measurement, each.background_shot is not None) for each in analyses):
            return ROUGH_GUIDE_WARNING
        return "In brackets, 1 is just enough to see. Drop a second picture to compare." if len(analyses) == 1 else ""

    def _paint_screenshot(self, surface: pygame.Surface, boxes: _ScreenshotLayout, index: int) -> None:
        """Draw a screenshot with its heading, a frame around the measured aircraft, and its answer card."""
        text_px = self.text_px
        analysis = self.analyses[index]
        viewer = analysis.viewer
        viewer.draw(surface)
        self.add_button(viewer.rect, partial(self._click_picture, index))
        self._paint_heading(surface, boxes.heading, index)
        if analysis.measurement:
            outline = viewer.to_window(analysis.measurement.outline)
            if viewer.rect.collidepoint(outline.center):
                pygame.draw.rect(surface, AMBER, outline.inflate(text_px, text_px).clip(viewer.rect), 1, text_px // 4)
        draw_answer_card(surface, boxes.answer, analysis, text_px)

    def _paint_heading(self, surface: pygame.Surface, heading: Box, index: int) -> None:
        """Draw a screenshot's name and whether it is a crop. The last screenshot also has a button to remove it."""
        text_px = self.text_px
        analysis = self.analyses[index]
        if index == len(self.analyses) - 1:
            button = draw_label(surface, "Remove", heading, text_px, MUTED, anchor="topright")
            self.add_button(button, self._remove_last_picture)
            heading.cut_right(button.width, gap_px=text_px)
        screen = analysis.source_screen(self._player_screen)
        whole = screen.size_px == analysis.shot.surface.size
        note = " · a whole screen" if whole else f" · a crop from {screen.size_text}"
        name = analysis.shot.name
        if analysis.background_shot:
            name += f" less {analysis.background_shot.name}"
        colour = AMBER if len(self.analyses) > 1 and index == self._active_index else WHITE
        heading.cut_right(text_width(note, text_px))
        drawn = draw_label(
            surface, printable(name), heading, text_px, colour, bold=True, anchor="topleft", shorten=True
        )
        heading.cut_left(drawn.width)
        draw_label(surface, note, heading, text_px, MUTED, anchor="topleft")

    def _paint_loupe(self, surface: pygame.Surface, viewer: ImageViewer) -> None:
        """Draw a magnifier to the right of the pointer, or to its left if there is no room, and above the answer."""
        text_px = self.text_px
        side_px = 13 * text_px
        gap_px = 2 * text_px
        direction = 1 if self._pointer_px[0] + gap_px + side_px < surface.width else -1
        loupe = Box(self._pointer_px, (0, 0)).place(side_px, side_px).move(direction * (side_px // 2 + gap_px), 0)
        loupe.clamp_ip(surface.get_rect(height=max(viewer.rect.bottom, side_px)))
        factor = max(text_px // 6, round(3 * viewer.scale))
        picture = viewer.magnified(viewer.to_picture(self._pointer_px), side_px, factor)
        draw_loupe(surface, picture, loupe, factor, text_px)
        draw_crosshair(surface, loupe.center, text_px)

    def _paint_form(self, surface: pygame.Surface, area: Box) -> None:
        """Draw the fields in a grid. A click in the left or right half of a field steps its value down or up."""
        cells = area.grid(_FORM_COLUMNS, _FORM_ROWS, gap_px=self.text_px // 2)
        for index, (field, cell) in enumerate(zip(self._fields(), cells, strict=True)):
            _draw_field(surface, cell, field, index == self._field_index, self.text_px)
            for step, half in zip((-1, 1), cell.columns(2), strict=True):
                self.add_button(half, partial(self._adjust_field, index, step))


def _draw_field(surface: pygame.Surface, cell: Box, field: FormField, highlighted: bool, text_px: int) -> None:
    """Draw a field's label above its value, with an arrow on each side."""
    arrow_px = 2 * text_px
    draw_card(surface, cell, SLATE if highlighted else CARD, text_px // 3)
    upper, lower = cell.place(cell.width - 2 * arrow_px, cell.height).halves()
    draw_label(surface, field.label, upper, text_px * 7 // 8, MUTED, anchor="midbottom")
    colour = AMBER if highlighted else WHITE
    draw_label(surface, field.value, lower, text_px, colour, bold=True, anchor="midtop", shorten=True)
    left, right = cell.columns(2)
    for arrow, box in ("◀", left.cut_left(arrow_px)), ("▶", right.cut_right(arrow_px)):
        draw_label(surface, arrow, box, text_px, WHITE if highlighted else MUTED, anchor="center")
