"""This module tells the player what to do next on the judge's page, and asks what a picture cannot show."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import pygame

from ...optics.screen import Screen
from ...ui.layout import Box, Flow, draw_card, draw_label
from ...ui.page import CARD, Action, Page
from ...ui.text import AMBER, SLATE, WHITE, line_height, text_width
from .analysis import ScreenshotAnalysis
from .measurement import is_surely_absent
from .phrases import comparison_text
from .pointing import Pointer
from .real_pilot import NAMED_BACKGROUNDS
from .subject_form import SubjectForm

_WIDTH_EM = 38  # An em is the size of the text.
_STEPS = (
    "Take a screenshot of a distant aircraft in any simulator, with labels off. Note its range.",
    "Open the file, or drop it here. PNG is best, and JPEG works.",
    "Click the aircraft. Tally says how well you see it, and how well a real pilot would.",
    "Add a second picture to compare two settings, or to measure aspect.",
)


class Prompt(NamedTuple):
    """Holds a line of advice, or a question with a button for each answer."""

    text: str
    answers: tuple[tuple[str, Action], ...] = ()


def next_prompt(
    analyses: Sequence[ScreenshotAnalysis], form: SubjectForm, pointer: Pointer, player_screen: Screen
) -> Prompt:
    """Return the line above the form: a question that Tally cannot answer from the picture, or else a hint."""
    if pointer.is_clicking_corners:
        corner = "the opposite corner" if pointer.is_drawing else "one corner of a box round the aircraft"
        return Prompt(f"Click {corner}.", (("Cancel", pointer.cancel),))
    for analysis in analyses:
        if not analysis.source_screen(player_screen):
            whole = partial(analysis.choose_screen, analysis.shot.surface.size)
            part = partial(analysis.choose_screen, player_screen.size_px)
            answers = (("A whole screen", whole), (f"A crop from {player_screen.size_text}", part))
            return Prompt(f"What is this {analysis.shot.size_text} picture?", answers)
    if any(each.needs_aircraft for each in analyses):
        question = f"Its size in the picture does not fit. Is it really the {form.airframes[0].name} at that range?"
        return Prompt(question, (("Yes", form.confirm_airframe),))
    if form.range_m and any(each.measurement and not each.background(form) for each in analyses):
        kinds = tuple((kind.capitalize(), partial(form.name_background, kind)) for kind in NAMED_BACKGROUNDS)
        return Prompt("What is behind it?", kinds)
    return Prompt(_hint_text(analyses, form))


def _hint_text(analyses: Sequence[ScreenshotAnalysis], form: SubjectForm) -> str:
    """Return what to do next, or how the two screenshots compare."""
    margins = [analysis.margin for analysis in analyses]
    if any(each.selection is None for each in analyses) or all(each.error for each in analyses):
        return "Click the aircraft, or drag a box round it. Scroll to zoom in."
    if any(each.measurement and each.measurement.may_be_part for each in analyses):
        return "Parts of it may have been missed. Drag a box round the whole aircraft."
    if len(margins) == 2 and margins[0] is not None and margins[1] is not None and any(margins):
        for missed, other in (analyses, analyses[::-1]):
            seen = other.measurement
            if not missed.measurement and seen and not is_surely_absent(seen, missed.empty_shot):
                return "To compare them, add the same view without the aircraft."
        return comparison_text(margins[0], margins[1], ("the left picture", "the right picture"))
    if form.range_m is None:
        return "Say what it is and type its range, to compare with a real pilot."
    if any(each.measurement and each.measurement.needs_empty_picture for each in analyses):
        return "For a surer figure, add the same view without the aircraft."
    return "In brackets, 1 is just enough to see. Add a second picture to compare." if len(analyses) == 1 else ""


def missing_input_text(analysis: ScreenshotAnalysis, form: SubjectForm, player_screen: Screen) -> str:
    """Return what the answer card says in place of a margin that cannot be worked out yet."""
    if not analysis.source_screen(player_screen):
        return "needs the screen's size"
    if not analysis.measurement:
        return "needs a click"
    if analysis.needs_aircraft:
        return "needs your answer below"
    return "needs the range" if form.range_m is None else "needs the background"


def draw_prompt(page: Page, surface: pygame.Surface, area: Box, prompt: Prompt) -> None:
    """Draw a prompt's text and its buttons in the middle of one line."""
    text_px = page.text_px
    gap_px = text_px // 3
    widths_px = [text_width(label, text_px) + text_px for label, _ in prompt.answers]
    buttons_px = sum(widths_px) + gap_px * len(widths_px)
    line = area.place(min(text_width(prompt.text, text_px) + gap_px + buttons_px, area.width), area.height)
    draw_label(surface, prompt.text, line.cut_left(line.width - buttons_px, gap_px), text_px, AMBER, shorten=True)
    for (label, action), width_px in zip(prompt.answers, widths_px, strict=True):
        button = line.cut_left(width_px, gap_px)
        draw_card(surface, button, SLATE, text_px // 3)
        draw_label(surface, label, button, text_px, WHITE, anchor="center")
        page.add_button(button, action)


def draw_instructions(surface: pygame.Surface, column: Box, text_px: int) -> Box:
    """Draw the instructions that are shown until the player opens a screenshot, and return their button."""
    box = column.place(min(column.width, _WIDTH_EM * text_px), 25 * text_px)
    inner = draw_card(surface, box, CARD, text_px, (4 * text_px, 4 * text_px), outline=(SLATE, max(text_px // 7, 2)))
    title = inner.cut_top(line_height(2 * text_px), gap_px=2 * text_px)
    draw_label(surface, "Drop a screenshot here", title, 2 * text_px, AMBER, bold=True, anchor="center")
    button = inner.cut_bottom(5 * text_px // 2).place(14 * text_px, 5 * text_px // 2)
    draw_card(surface, button, SLATE, text_px // 2)
    draw_label(surface, "Open a screenshot…", button, text_px, WHITE, bold=True, anchor="center")
    numbers = inner.cut_left(2 * text_px)
    steps = Flow(surface, inner, text_px)
    for number, step in enumerate(_STEPS, 1):
        numbers.top = steps.rest.top
        draw_label(surface, str(number), numbers, text_px, AMBER, bold=True, anchor="topleft")
        steps.paragraph(step, max_lines=2, gap_px=text_px)
    return button
