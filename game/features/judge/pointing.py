"""This module turns the pointer's presses and moves over a screenshot into a click or a box round the aircraft."""

import math
from dataclasses import dataclass

import pygame

from ...ui.widgets import Point
from .analysis import ScreenshotAnalysis
from .selection import Selection

_OUTSIDE_WINDOW_PX: Point = (-1, -1)
_MIN_DRAG_PX = 8  # A finger that presses a trackpad can move the pointer by less than this, and that is still a click.


@dataclass
class _BoxCorner:
    """Holds the first corner of a box that may be drawn."""

    analysis: ScreenshotAnalysis
    window_px: Point
    picture_px: Point  # This stays on the same pixel if the player zooms before the second corner.
    is_drawing: bool  # This is False while the press may still be a click.


class Pointer:
    """Tracks the pointer. A box is dragged, or after `start_box` it takes two clicks, which is easier on a trackpad."""

    def __init__(self) -> None:
        self.at_px = _OUTSIDE_WINDOW_PX
        self.is_clicking_corners = False  # This is True from `start_box` until the box is finished.
        self._corner: _BoxCorner | None = None

    @property
    def is_drawing(self) -> bool:
        return self._corner is not None and self._corner.is_drawing

    def start_box(self) -> None:
        """Make the next two clicks the corners of a box."""
        self.cancel()
        self.is_clicking_corners = True

    def cancel(self) -> None:
        self.is_clicking_corners = False
        self._corner = None

    def press(self, analysis: ScreenshotAnalysis) -> None:
        """Handle a press on a screenshot: select the pixel there, or set a corner of a box."""
        if self.is_drawing:
            self._finish_box()
            return
        self._corner = _BoxCorner(
            analysis, self.at_px, analysis.viewer.to_picture(self.at_px), self.is_clicking_corners
        )
        if not self.is_clicking_corners:
            analysis.select(Selection(*self._corner.picture_px), analysis.viewer.click_tolerance_px)

    def move(self, at_px: Point) -> None:
        self.at_px = at_px
        if self._corner and not self._corner.is_drawing and self._is_dragged_from(self._corner):
            self._corner.is_drawing = True
            self._corner.analysis.select(None)

    def leave_window(self) -> None:
        """Forget the pointer's position, which hides the loupe, unless a box is being drawn."""
        if not self.is_drawing:
            self.at_px = _OUTSIDE_WINDOW_PX

    def release(self) -> None:
        """Finish a box that is being dragged. After `start_box`, a first click leaves the box open."""
        if (
            self._corner
            and self._corner.is_drawing
            and (self._is_dragged_from(self._corner) or not self.is_clicking_corners)
        ):
            self._finish_box()
        elif not self.is_clicking_corners:
            self._corner = None

    def box_on(self, analysis: ScreenshotAnalysis) -> pygame.Rect | None:
        """Return the box that is being drawn on a screenshot, in its pixels, or None if there is none."""
        if not (self._corner and self._corner.is_drawing and self._corner.analysis is analysis):
            return None
        other_px = analysis.viewer.to_picture(pygame.Rect(self.at_px, (1, 1)).clamp(analysis.viewer.rect).topleft)
        return pygame.Rect(self._corner.picture_px, (1, 1)).union((other_px, (1, 1)))

    def _is_dragged_from(self, corner: _BoxCorner) -> bool:
        return math.dist(self.at_px, corner.window_px) >= _MIN_DRAG_PX

    def _finish_box(self) -> None:
        if self._corner and (box := self.box_on(self._corner.analysis)):
            self._corner.analysis.select(Selection(box.left, box.top, box.size))
        self.cancel()
