"""This module records where everything in a window was drawn, so that mouse clicks can be looked up."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
import pygame

from ...core.arrays import Ints
from ...core.errors import InputError
from ...render.projection import Projection
from ...visibility.occlusion import Occluder, hidden_by
from ..keys.commands import Command
from ..widgets import Button
from .viewports import AircraftPositions, MapViewport, Viewport


class HudClick(NamedTuple):
    """Holds the command that a click on a button of the HUD carries out."""

    command: Command
    pane: int | None = None  # This pane is given the focus before the command runs.


HudButton = Button[HudClick]


@dataclass
class HitMap:
    """Records where one frame's pictures, buttons, panels, labels and map lie in the window, for hit testing."""

    text_size_px: int = 12  # This is the size of the body text.
    viewports: list[Viewport] = field(default_factory=list)
    buttons: list[HudButton] = field(default_factory=list)
    panels: list[pygame.Rect] = field(default_factory=list)  # These are all the rectangles that hide the picture.
    labels: list[tuple[int, pygame.Rect]] = field(default_factory=list)  # Each has the index of its aircraft.
    map: MapViewport | None = None
    # These errors come from users' formulas that had no valid value in this frame.
    formula_errors: list[InputError] = field(default_factory=list)
    # This is the selected aircraft's index if the observer finds that the player can see it now, or else None.
    seen_aircraft: int | None = None

    @property
    def small_text_size_px(self) -> int:
        """Return the size of the text on labels, the map and the chart."""
        return max(self.text_size_px * 7 // 8, 11)

    def focused_viewport(self, focus: int) -> Viewport:
        """Return the viewport of the pane numbered `focus`, or the last one if fewer were drawn."""
        return self.viewports[min(focus, len(self.viewports) - 1)]

    def find_occluders(self, projection: Projection, indices: Ints) -> list[Occluder | None]:
        """Return what hides each of the given aircraft, or None for an aircraft that nothing hides.

        Labels, clicks and the inspector all use this, so that they agree. If the observer sees the selected aircraft,
        that overrules the geometric test, which can miss the edge of a wing.
        """
        occluders = hidden_by(projection, indices)
        return [
            None if index == self.seen_aircraft else each
            for index, each in zip(indices.tolist(), occluders, strict=True)
        ]

    def positions_on_map(self, map_viewport: MapViewport) -> AircraftPositions:
        """Return the window positions of the aircraft that are on the map."""
        indices, x_px, y_px = map_viewport.locate(self.viewports[0].projection.sightlines.scene.traffic)
        return AircraftPositions(indices, x_px, y_px, np.full(len(indices), self.text_size_px / 2.5))

    def aircraft_at(self, at_px: tuple[int, int], include_hidden: bool) -> int | None:
        """Return the index of the aircraft that a click selects, or None if there is no aircraft there.

        Labels are tested first, then the map, then the pictures. In a picture, an aircraft that something hides counts
        only if `include_hidden` is True.
        """
        tolerance_px = 1.5 * self.text_size_px
        for index, rect in self.labels:
            if rect.collidepoint(at_px):
                return index
        if self.map and self.map.rect.collidepoint(at_px):
            return self.positions_on_map(self.map).pick(at_px, tolerance_px)
        for viewport in self.viewports:
            if viewport.rect.collidepoint(at_px):
                aircraft = viewport.aircraft_positions().near(at_px, tolerance_px)
                visible = np.array(
                    [each is None for each in self.find_occluders(viewport.projection, aircraft.indices)], bool
                )
                return aircraft[visible | include_hidden].pick(at_px, tolerance_px)
        return None
