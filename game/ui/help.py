"""The help screen, made from the table of controls."""

import pygame

from ..optics.screen import Screen
from .hud.overlay import Overlay
from .keys.bindings import BINDINGS, Binding, named
from .keys.commands import PageKey
from .page import Action, Page
from .text import AMBER, MUTED, WHITE, line_height, text_size_px, width_of, write
from .widgets import dim, panel

_FOOTNOTE = "Any key closes this."
_SMALLEST_PX = 11
_Column = list[tuple[str, tuple[Binding, ...]]]  # of groups, each under its title


def _rows(column: _Column) -> float:
    return sum(len(bindings) + 1.5 for _, bindings in column)


def _columns(overlay: Overlay) -> list[_Column]:
    """Two, as even as can be. A key that the overlay explains is left out of the usual groups."""
    taken = {binding.keys for binding in overlay.keys}
    usual = {"Window": BINDINGS["Window"]} if overlay.bare else BINDINGS
    groups = [(title, tuple(each for each in bindings if each.keys not in taken)) for title, bindings in usual.items()]
    groups = [(overlay.title or "Now", overlay.keys)] * bool(overlay.keys) + groups
    return min(([groups[:cut], groups[cut:]] for cut in range(len(groups))), key=lambda two: max(map(_rows, two)))


def _measure(columns: list[_Column], size_px: int) -> tuple[int, int, int, pygame.Rect]:
    """The step between rows, the widths of the keys and of a column, and the whole."""
    step_px = line_height(size_px) + (size_px // 8 if size_px > _SMALLEST_PX else 0)
    every = [binding for column in columns for _, bindings in column for binding in bindings]
    keys_px = max(width_of(named(binding.keys), size_px, True) for binding in every) + size_px
    column_px = keys_px + max(width_of(binding.does, size_px) for binding in every) + 2 * size_px
    rows = max(map(_rows, columns))
    return step_px, keys_px, column_px, pygame.Rect(0, 0, 2 * column_px + size_px, (rows + 1) * step_px + 2 * size_px)


class Help(Page):
    def __init__(self, overlay: Overlay) -> None:
        self._columns = _columns(overlay)

    def keys(self) -> dict[PageKey, Action]:
        return dict.fromkeys(PageKey, self.stack.pop)

    def paint(self, surface: pygame.Surface, screen: Screen) -> None:
        dim(surface)
        size_px = text_size_px(surface.size)
        size_px = size_px * 8 // 7 if size_px > 12 else size_px
        room = surface.get_rect(height=min(self.floor_px, surface.height))
        while size_px > _SMALLEST_PX and not room.contains(_measure(self._columns, size_px)[-1]):
            size_px -= 1
        step_px, keys_px, column_px, box = _measure(self._columns, size_px)
        box.center = surface.get_rect().center
        if self.floor_px < surface.height:  # a notice is on show, and may hide the margin if there is no other room
            box.top = min(box.top, max(self.floor_px - box.height, 0))
        panel(surface, box, size_px // 2, 255)
        for number, column in enumerate(self._columns):
            left_px = box.left + size_px * 3 // 2 + number * column_px
            top_px = box.top + size_px
            for title, bindings in column:
                write(surface, title, (left_px, top_px), size_px, AMBER, bold=True)
                for binding in bindings:
                    top_px += step_px
                    write(surface, named(binding.keys), (left_px, top_px), size_px, WHITE, bold=True)
                    write(surface, binding.does, (left_px + keys_px, top_px), size_px, MUTED)
                top_px += step_px * 3 // 2
        write(surface, _FOOTNOTE, (box.centerx, box.bottom - size_px), size_px, MUTED, anchor="midbottom")
