"""This module is the page on which the player gives the span, length and shape of an unknown aircraft type."""

import math
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache, partial

import numpy as np
import pygame

from ...core.arrays import clamp
from ...core.errors import InputError
from ...core.stepping import cycle_choice
from ...core.units import FOOT_M
from ...optics.screen import Screen
from ...ui.keys.commands import PageKey
from ...ui.layout import Box, Flow, draw_card, draw_label
from ...ui.menu import MenuItem, MenuListing
from ...ui.page import CARD, Action, Page
from ...ui.text import AMBER, MUTED, NAVY, SLATE, WHITE, Colour, line_height
from ...world.airframes.airframe import MAX_SIZE_M, MIN_LENGTH_M, Airframe
from ...world.motion.traffic import Fleet
from .tacview.aircraft_types import HELICOPTER
from .tacview.given_sizes import UNNAMED_TYPE, GivenSize, rows_of_type, stored_sizes, type_key
from .tacview.recording import Recording
from .tacview.shapes import BIPLANE, likeliest_shape_id, load_shape, shape_ids

_DIMENSIONS = "Wingspan", "Length"
_SHAPE_ROW = len(_DIMENSIONS)
_SCALE_M = 3, 5, 10, 20, 30, 50, 90  # These are the marks on the logarithmic scale, from one end to the other.
_FIRST_STEP_M = 10  # An arrow puts this value in an empty field.
_MAX_TYPED_CHARS = 6
_SHAPE_COLUMNS = 5
_SUPERSAMPLING = 3
_NO_RANGES_NOTE = "It gets no ranges until you give its size."
_NO_COCKPIT_NOTE = "This is your own type. Give its size, and the shape whose cockpit is most like yours."
# Each matrix projects an airframe's right, forward and up onto a picture's right and down.
_PLAN_VIEW = np.array([(1, 0), (0, -1), (0, 0)])
_OBLIQUE_VIEW = np.array([(-0.82, -0.1), (-0.57, 0.14), (0, -0.98)])


def type_sizes_item(recording: Recording, own: int, on_save: Callable[[GivenSize], None]) -> MenuItem | None:
    """Return the menu row for giving sizes, or None if no type is unknown or was sized by the player."""
    fleet = recording.fleet
    given: dict[str, GivenSize] = {}
    with suppress(InputError):  # The recording's notes already report a faulty file.
        given = stored_sizes()
    # Each unknown type has a note on what is missing until the player gives its size.
    unknown = {fleet.type_names[row]: _NO_RANGES_NOTE for row in (~fleet.size_known).nonzero()[0]}
    if not recording.knows_cockpit(own):
        unknown[fleet.type_names[own]] = _NO_COCKPIT_NOTE
    sized = [name for name in dict.fromkeys(fleet.type_names) if name == UNNAMED_TYPE or type_key(name) in given]

    def item(name: str) -> MenuItem:
        size = given.get(type_key(name))
        return MenuItem(
            name,
            note=unknown.get(name, "Change the size that you gave."),
            value="unknown" if name in unknown else f"{size.span_m:g} by {size.length_m:g} m" if size else "",
            opens=partial(TypeSizePage, fleet, name, size, on_save),
        )

    if not (items := [item(name) for name in dict.fromkeys([*unknown, *sized])]):
        return None
    return MenuItem(
        "Aircraft sizes",
        note="Give the size and shape of a type that Tally does not know, to get its ranges and its cockpit.",
        value=f"{len(unknown)} unknown" if unknown else "",
        opens=items[0].opens if len(items) == 1 else partial(MenuListing, "Aircraft sizes", items),
    )


class TypeSizePage(Page):
    """Asks for one type's span, length and nearest shape. The fields start empty, so that no guess can be saved."""

    fills_window = True
    takes_text = True

    def __init__(
        self, fleet: Fleet, type_name: str, earlier: GivenSize | None, on_save: Callable[[GivenSize], None]
    ) -> None:
        self._type_name = type_name
        self._on_save = on_save
        self._placeholder = fleet.airframe(rows_of_type(fleet, type_name)[0])
        self._shapes = {shape_id: load_shape(shape_id) for shape_id in shape_ids()}
        self._texts = [f"{earlier.span_m:g}", f"{earlier.length_m:g}"] if earlier else ["", ""]
        self._chosen_shape = earlier.shape if earlier else None  # While this is None, the shape follows the size.
        self._row = 0
        self._typing = False  # While this is False, the next digit replaces the field's text.

    def _value_m(self, row: int) -> float | None:
        """Return the number in a field, or None if that is not a size that an aircraft can have."""
        with suppress(ValueError):
            if MIN_LENGTH_M <= (value_m := float(self._texts[row])) <= MAX_SIZE_M:
                return value_m
        return None

    def _size(self) -> GivenSize | None:
        """Return what would be saved, or None until both fields hold a size."""
        span_m = self._value_m(0)
        length_m = self._value_m(1)
        if span_m is None or length_m is None:
            return None
        shape = self._chosen_shape or likeliest_shape_id(self._placeholder, span_m, length_m)
        return GivenSize(name=self._type_name, span_m=span_m, length_m=length_m, shape=shape)

    @property
    def _shape_id(self) -> str:
        """Return the shape that the player chose, or else the likeliest for the size, or "" while there is no size."""
        return size.shape if (size := self._size()) else self._chosen_shape or ""

    def keys(self) -> dict[PageKey, Action]:
        return {
            PageKey.UP: partial(self._select_row, self._row - 1),
            PageKey.DOWN: partial(self._select_row, self._row + 1),
            PageKey.TAB: partial(self._select_row, self._row + 1),
            PageKey.LEFT: partial(self._step, self._row, -1),
            PageKey.RIGHT: partial(self._step, self._row, 1),
            PageKey.BACKSPACE: self._delete,
            PageKey.ENTER: self._save,
            PageKey.ESCAPE: self.stack.pop,
        }

    def scroll(self, notches: int) -> None:
        self._step(self._row, -notches)

    def type_text(self, text: str) -> None:
        digits = "".join(char for char in text.replace(",", ".") if char in "0123456789.")
        if digits and self._row != _SHAPE_ROW:
            kept = self._texts[self._row] if self._typing else ""
            self._texts[self._row] = (kept + digits)[:_MAX_TYPED_CHARS]
            self._typing = True

    def _delete(self) -> None:
        if self._row != _SHAPE_ROW:
            self._texts[self._row] = self._texts[self._row][:-1]
            self._typing = True

    def _select_row(self, row: int) -> None:
        self._row = row % (_SHAPE_ROW + 1)
        self._typing = False

    def _set_value(self, row: int, value_m: float) -> None:
        self._select_row(row)
        self._texts[row] = f"{round(clamp(value_m, MIN_LENGTH_M, MAX_SIZE_M), 1):g}"

    def _choose_shape(self, shape_id: str) -> None:
        self._select_row(_SHAPE_ROW)
        self._chosen_shape = shape_id

    def _step(self, row: int, steps: int) -> None:
        """Move to another shape, or change a dimension by 0.1 m for each step."""
        if row == _SHAPE_ROW:
            self._choose_shape(cycle_choice(self._shape_id, list(self._shapes), steps))
        else:
            value_m = self._value_m(row)
            self._set_value(row, _FIRST_STEP_M if value_m is None else value_m + steps / 10)

    def _save(self) -> None:
        """Save the size and close every page. If a field is still missing, go to that field instead."""
        if not (size := self._size()):
            self._select_row(0 if self._value_m(0) is None else 1)
            return
        self.stack.close()
        self._on_save(size)

    def paint(self, surface: pygame.Surface, screen: Screen) -> None:
        text_px = self.text_px
        surface.fill(NAVY)
        self.draw_footer(surface, {PageKey.ESCAPE: "Cancel", PageKey.ENTER: "Save" if self._size() else "Next"})
        flow = Flow(surface, self.content_column(surface).inflate(0, -2 * text_px), text_px)
        flow.line(f"How big is {self._type_name}?", AMBER, size_px=text_px * 3 // 2, bold=True, shorten=True)
        kept = "It holds for this recording." if self._type_name == UNNAMED_TYPE else "Tally remembers it."
        flow.line(f"Type its size in metres, or click the scale. {kept}", MUTED, shorten=True, gap_px=text_px)
        for row in range(len(_DIMENSIONS)):
            self._paint_dimension(surface, flow.take(4 * text_px, gap_px=text_px // 2), row)
        flow.skip(text_px // 2)
        flow.line("Nearest shape", AMBER if self._row == _SHAPE_ROW else WHITE, bold=True, gap_px=text_px // 2)
        grid_rows = math.ceil(len(self._shapes) / _SHAPE_COLUMNS)
        cells = flow.rest.grid(_SHAPE_COLUMNS, grid_rows, text_px // 2, justify=True)
        selected_id = self._shape_id
        for (shape_id, airframe), cell in zip(self._shapes.items(), cells, strict=False):
            selected = shape_id == selected_id
            colour = AMBER if selected else MUTED
            inner = draw_card(surface, cell, SLATE if selected else CARD, text_px // 2, (text_px, text_px // 2))
            label = inner.cut_bottom(line_height(text_px))
            draw_label(surface, airframe.name, label, text_px, colour, anchor="center", shorten=True)
            picture = _silhouette(airframe, max(min(inner.size), 1), colour)
            surface.blit(picture, picture.get_rect(center=inner.center))
            self.add_button(cell, partial(self._choose_shape, shape_id))

    def _paint_dimension(self, surface: pygame.Surface, card: Box, row: int) -> None:
        """Draw one dimension's label, its value between two arrows, and its scale."""
        text_px = self.text_px
        small_px = text_px * 7 // 8
        selected = row == self._row
        value_m = self._value_m(row)
        outline = (AMBER, max(text_px // 10, 1)) if selected else None
        inner = draw_card(surface, card, CARD, text_px // 2, (2 * text_px, text_px // 2), outline)
        self.add_button(card, partial(self._select_row, row))
        label = "Rotor" if row == 0 and self._shape_id == HELICOPTER else _DIMENSIONS[row]
        draw_label(surface, label, inner.cut_left(6 * text_px), text_px, AMBER if selected else WHITE, bold=True)
        lower_arrow = inner.cut_left(2 * text_px)
        metres, feet = inner.cut_left(6 * text_px).halves()
        for steps, arrow, cell in (-1, "◀", lower_arrow), (1, "▶", inner.cut_left(2 * text_px, gap_px=2 * text_px)):
            draw_label(surface, arrow, cell, text_px, anchor="center")
            self.add_button(cell, partial(self._step, row, steps))
        draw_label(surface, f"{self._texts[row] or '?'} m", metres, text_px, bold=True, anchor="midbottom")
        in_feet = f"{value_m / FOOT_M:.0f} ft" if value_m else f"{MIN_LENGTH_M} to {MAX_SIZE_M}"
        draw_label(surface, in_feet, feet, small_px, MUTED, anchor="midtop")

        inner.cut_right(text_px // 2)
        line_y = inner.centery - text_px // 2
        ends_px = inner.left, inner.right
        log_ends = np.log([_SCALE_M[0], _SCALE_M[-1]])
        pygame.draw.line(surface, MUTED, (inner.left, line_y), (inner.right, line_y), max(text_px // 8, 1))
        for mark_m in _SCALE_M:
            mark_x = round(np.interp(math.log(mark_m), log_ends, ends_px))
            pygame.draw.line(surface, MUTED, (mark_x, line_y), (mark_x, line_y + text_px // 3))
            below = pygame.Rect(mark_x, line_y + text_px // 2, 0, 0)
            draw_label(surface, str(mark_m), below, small_px, MUTED, anchor="midtop")
        if value_m:
            knob_x = round(np.interp(math.log(value_m), log_ends, ends_px))
            pygame.draw.aacircle(surface, AMBER, (knob_x, line_y), text_px // 2)
        self.add_slider(inner, lambda at_px: self._set_value(row, math.exp(np.interp(at_px[0], ends_px, log_ends))))


@lru_cache(maxsize=64)
def _silhouette(airframe: Airframe, side_px: int, colour: Colour) -> pygame.Surface:
    """Return a square picture of an airframe from above, or from an angle if its plan would not identify it."""
    large_px = side_px * _SUPERSAMPLING
    picture = pygame.Surface((large_px, large_px), pygame.SRCALPHA)
    picture.fill((*colour, 0))
    corners_m = airframe.mesh.faces_m @ (_OBLIQUE_VIEW if airframe.id in (HELICOPTER, BIPLANE) else _PLAN_VIEW)
    low_m = corners_m.min(axis=(0, 1))
    high_m = corners_m.max(axis=(0, 1))
    for face_px in ((corners_m - (low_m + high_m) / 2) / (high_m - low_m).max() + 0.5) * (large_px - 1):
        pygame.draw.polygon(picture, colour, face_px.tolist())
    return pygame.transform.smoothscale(picture, (side_px, side_px))
