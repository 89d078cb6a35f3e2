"""This module holds and draws the form in which the player describes the aircraft and the weather in a screenshot."""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple

import pygame

from ...core.errors import InputError
from ...core.folders import files_by_id
from ...core.stepping import cycle_choice, next_stop
from ...core.units import range_unit
from ...ui.layout import Box, draw_card, draw_label
from ...ui.page import CARD, Page
from ...ui.text import AMBER, MUTED, SLATE, WHITE, line_height
from ...visibility.phrases import ASPECT_PHRASES
from ...visibility.target import POSES, Aspect, BackgroundKind, Range
from ...world.airframes.airframe import Airframe, load_airframe
from ...world.level import DEFAULT_VISIBILITY_M, UNLIMITED_VISIBILITY_M
from ...world.weather import visibility_text
from .measurement import Measurement
from .real_pilot import DEFAULT_AIRFRAME_ID, NAMED_BACKGROUNDS, Subject

# The arrow keys step through these values, which are in the player's unit of range.
_RANGE_STOPS = (0.2, 0.3, 0.5, 0.7, 1, 1.5, 2, 2.5, 3, 3.5, 4, 4.5, 5, 6, 7, 8, 9, 10, 12, 15, 20, 25, 30, 40, 50)
_FIRST_RANGE = 3  # The first step from an empty field gives this range.
_VISIBILITY_STOPS = (1, 2, 3, 5, 10, 15, 20, 30, 50, 80, 150)
_FORM_COLUMNS = 3
_FORM_ROWS = 2


class FormField(NamedTuple):
    """Holds the text that one field of the form shows, and the function that changes its value."""

    label: str
    value: str
    adjust: Callable[[int], None]  # This is called with -1 to step the value down or 1 to step it up.


def _load_airframes() -> list[Airframe]:
    """Return every airframe that loads, with the F-16 first."""
    airframes = []
    for name in files_by_id("airframe"):
        with suppress(InputError):  # The command `check` reports a faulty file.
            airframes.append(load_airframe(name))
    return sorted(airframes, key=lambda each: each.id != DEFAULT_AIRFRAME_ID)


@dataclass
class SubjectForm:
    """Holds the aircraft's type, aspect, range, visibility and background, which a real pilot's view depends on."""

    airframes: list[Airframe] = field(default_factory=_load_airframes)  # The chosen airframe is first.
    aspect: Aspect = "side"
    typed_range: str = ""  # This is in the player's unit of range.
    visibility_m: float = DEFAULT_VISIBILITY_M
    background: BackgroundKind | None = None  # This is None until the player names it.
    _is_airframe_assumed: bool = True  # This is False once the player has chosen or confirmed it for this picture.
    _typing: bool = False

    @property
    def range_m(self) -> float | None:
        """Return the typed range, or None if it is empty or not a valid range."""
        try:
            return Range.parse(f"{self.typed_range} {range_unit()[0]}")
        except InputError:
            return None

    def subject(self) -> Subject | None:
        """Return the subject that the form describes, or None if it has no valid range."""
        if (range_m := self.range_m) is None:
            return None
        return Subject(self.airframes[0], self.aspect, range_m, self.visibility_m, self._is_airframe_assumed)

    def start_new_picture(self) -> None:
        """Forget the answers that were about the last picture. The other fields keep their values."""
        self.background = None
        self._is_airframe_assumed = True
        self.end_typing()

    def confirm_airframe(self) -> None:
        self._is_airframe_assumed = False

    def name_background(self, background: BackgroundKind) -> None:
        self.background = background

    def type_character(self, character: str) -> None:
        """Add a digit or a decimal point to the range that is being typed, or start a new range with it."""
        typed = (self.typed_range if self._typing else "") + character
        if re.fullmatch(r"[0-9]{0,3}(\.[0-9]{0,2})?", typed):
            self.typed_range = typed
            self._typing = True

    def delete_character(self) -> None:
        """Delete the last character of the range."""
        self.typed_range = self.typed_range[:-1]
        self._typing = True

    def end_typing(self) -> None:
        """Finish the range, so that the next character starts a new one."""
        self._typing = False

    def fields(self, seen: Measurement | None) -> list[FormField]:
        """Return the fields in the order shown. `seen` is None until the aircraft is measured."""
        unnamed_text = "not known yet"
        if seen:
            unnamed_text = "plain sky" if seen.on_plain_sky else "choose it"
        shown_range = f"{self.typed_range} {range_unit()[0]}" if self.typed_range else "type it"
        return [
            FormField("Aircraft", self.airframes[0].name, self._step_airframe),
            FormField("Seen", ASPECT_PHRASES[self.aspect], self._step_aspect),
            FormField("Range", shown_range, self._step_range),
            FormField("Visibility", visibility_text(self.visibility_m), self._step_visibility),
            FormField("Against", self.background or unnamed_text, self._step_background),
        ]

    def _step_airframe(self, step: int) -> None:
        self.airframes = self.airframes[step:] + self.airframes[:step]
        self.confirm_airframe()

    def _step_aspect(self, step: int) -> None:
        self.aspect = cycle_choice(self.aspect, list(POSES), step)

    def _step_range(self, step: int) -> None:
        current = float(self.typed_range) if self.range_m else None
        self.typed_range = f"{next_stop(_RANGE_STOPS, current, step) if current else _FIRST_RANGE:g}"

    def _step_visibility(self, step: int) -> None:
        stops_m = [*(each * range_unit()[1] for each in _VISIBILITY_STOPS), UNLIMITED_VISIBILITY_M]
        self.visibility_m = next_stop(stops_m, self.visibility_m, step)

    def _step_background(self, step: int) -> None:
        self.background = cycle_choice(self.background, [None, *NAMED_BACKGROUNDS], step)


def form_height_px(text_px: int) -> int:
    gap_px = text_px // 2
    return _FORM_ROWS * (2 * line_height(text_px) + gap_px) + gap_px


def draw_form(
    page: Page,
    surface: pygame.Surface,
    area: Box,
    fields: list[FormField],
    highlighted: int,
    adjust: Callable[[int, int], None],
) -> None:
    """Draw the fields in a grid. A click in a field's left or right half calls `adjust` with its index and -1 or 1."""
    cells = area.grid(_FORM_COLUMNS, _FORM_ROWS, gap_px=page.text_px // 2)
    for index, (form_field, cell) in enumerate(zip(fields, cells, strict=True)):
        _draw_field(surface, cell, form_field, index == highlighted, page.text_px)
        for step, half in zip((-1, 1), cell.columns(2), strict=True):
            page.add_button(half, partial(adjust, index, step))


def _draw_field(surface: pygame.Surface, cell: Box, form_field: FormField, highlighted: bool, text_px: int) -> None:
    """Draw a field's label above its value, with an arrow on each side."""
    arrow_px = 2 * text_px
    draw_card(surface, cell, SLATE if highlighted else CARD, text_px // 3)
    upper, lower = cell.place(cell.width - 2 * arrow_px, cell.height).halves()
    draw_label(surface, form_field.label, upper, text_px * 7 // 8, MUTED, anchor="midbottom")
    colour = AMBER if highlighted else WHITE
    draw_label(surface, form_field.value, lower, text_px, colour, bold=True, anchor="midtop", shorten=True)
    left, right = cell.columns(2)
    for arrow, box in ("◀", left.cut_left(arrow_px)), ("▶", right.cut_right(arrow_px)):
        draw_label(surface, arrow, box, text_px, WHITE if highlighted else MUTED, anchor="center")
