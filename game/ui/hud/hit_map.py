"""Where everything in a window was drawn, for the mouse to refer to."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
import pygame

from ...core.arrays import Ints
from ...core.errors import InputError
from ...render.projection import Projection
from ...visibility.occlusion import Hider, hidden_by
from ..keys.commands import Command
from ..widgets import Button
from .map import MapSheet
from .viewports import AircraftPlaces, Viewport


class HudClick(NamedTuple):
    command: Command
    pane: int | None = None  # to focus first


HudButton = Button[HudClick]


@dataclass
class HitMap:
    size_px: int = 12  # of the text
    viewports: list[Viewport] = field(default_factory=list)
    buttons: list[HudButton] = field(default_factory=list)
    panels: list[pygame.Rect] = field(default_factory=list)  # whatever hides the picture
    labels: list[tuple[int, pygame.Rect]] = field(default_factory=list)
    map: MapSheet | None = None
    faults: list[InputError] = field(default_factory=list)  # of users' formulas that had no value in this frame
    seen: int | None = None  # the selected aircraft, if the observer finds that the player sees it now

    @property
    def small_px(self) -> int:
        """Of the text on labels, the map and the chart."""
        return max(self.size_px * 7 // 8, 11)

    def hiders(self, projection: Projection, which: Ints) -> list[Hider | None]:
        """For labels, clicks and the inspector alike. The observer overrules geometry, which can miss a wing's edge."""
        found = hidden_by(projection, which)
        return [None if index == self.seen else hider for index, hider in zip(which.tolist(), found, strict=True)]

    def places_on_map(self, sheet: MapSheet) -> AircraftPlaces:
        which, x_px, y_px = sheet.place(self.viewports[0].projection.sightlines.scene.traffic)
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
                aircraft = viewport.places().near(at_px, slack_px)
                shown = np.array([hider is None for hider in self.hiders(viewport.projection, aircraft.which)], bool)
                return aircraft[shown | hidden_too].pick(at_px, slack_px)
        return None
