"""Where everything in a window was drawn, for the mouse to refer to."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
import pygame

from ...core.errors import InputError
from ..keys.commands import Command
from ..widgets import Button
from .map import MapSheet
from .viewports import AircraftPlaces, Viewport


class HudClick(NamedTuple):
    command: Command
    pane: int | None = None  # to focus first


HudButton = Button[HudClick]


@dataclass
class Frame:
    size_px: int = 12  # of the text
    viewports: list[Viewport] = field(default_factory=list)
    buttons: list[HudButton] = field(default_factory=list)
    panels: list[pygame.Rect] = field(default_factory=list)  # whatever hides the picture
    labels: list[tuple[int, pygame.Rect]] = field(default_factory=list)
    map: MapSheet | None = None
    faults: list[InputError] = field(default_factory=list)  # of users' formulas that had no value in this frame

    @property
    def small_px(self) -> int:
        """Of the text on labels, the map and the chart."""
        return max(self.size_px * 7 // 8, 11)

    def places_on_map(self, sheet: MapSheet) -> AircraftPlaces:
        which, x_px, y_px = sheet.place(self.viewports[0].projection.lines.scene.traffic)
        return AircraftPlaces(which, x_px, y_px, np.full(len(which), self.size_px / 2.5))

    def aircraft_at(self, at_px: tuple[int, int], hidden_too: bool) -> int | None:
        """What a click means: a label's aircraft, one on the map, or one in a picture."""
        slack_px = 1.5 * self.size_px
        for index, rect in self.labels:
            if rect.collidepoint(at_px):
                return index
        if self.map and self.map.rect.collidepoint(at_px):
            return self.places_on_map(self.map).pick(at_px, slack_px)
        for viewport in self.viewports:
            if viewport.rect.collidepoint(at_px):
                aircraft = viewport.places()
                clickable = hidden_too | (viewport.projection.lines.transmission[aircraft.which] > 0)
                return aircraft[clickable].pick(at_px, slack_px)
        return None
