"""What is measured: every display in every view. Nothing here comes from the user's own settings."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from ...models.model import Model
from ...optics.displays import DISPLAYS, row_fov_deg, screen_filling
from ...optics.haze import HazeMode
from ...optics.screen import Monitor, Screen
from ...visibility.ranking import Case
from ...visibility.target import Aspect, Background, Target
from ...world.airframes.airframe import Airframe

USUAL_DISPLAYS = ("laptop-14", "24-1080p", "27-1440p", "32-4k", "triple-27", "quest-3")
USUAL_FOVS_DEG = (60.0, 90.0)
USUAL_BACKGROUNDS: tuple[Background, ...] = ("sky", "land")


class Viewpoint(NamedTuple):
    background: Background
    fov_deg: float


class PlayerSetup(NamedTuple):
    """One player's honest settings."""

    display: str
    screen: Screen
    background: Background


@dataclass(frozen=True, eq=False)
class Plan:
    models: Sequence[Model]
    airframe: Airframe
    aspect: Aspect
    visibility_m: float
    haze_mode: HazeMode
    displays: Sequence[str] = USUAL_DISPLAYS
    chosen_fovs_deg: Sequence[float] = ()
    chosen_backgrounds: Sequence[Background] = ()

    @property
    def backgrounds(self) -> Sequence[Background]:
        return self.chosen_backgrounds or USUAL_BACKGROUNDS

    @property
    def judged_backgrounds(self) -> Sequence[Background]:
        """As in `report`, land is always spoken of, but counts only when it is asked for."""
        return self.chosen_backgrounds or USUAL_BACKGROUNDS[:1]

    @cached_property
    def views(self) -> list[Viewpoint]:
        """The tricks are tried in the first."""
        fovs_deg = self.chosen_fovs_deg or USUAL_FOVS_DEG
        return [
            Viewpoint(background, fov_deg)
            for background in self.backgrounds
            for fov_deg in (fovs_deg if background in self.judged_backgrounds else fovs_deg[:1])  # scenery is slow
        ]

    @cached_property
    def seats(self) -> dict[PlayerSetup, Viewpoint]:
        """Each once, with the first view that it is in: a headset has only one field of view."""
        found: dict[PlayerSetup, Viewpoint] = {}
        for view in self.views:
            for seat in self.seats_in(view):
                found.setdefault(seat, view)
        return found

    def seats_in(self, view: Viewpoint) -> list[PlayerSetup]:
        return [PlayerSetup(display, self._screen(display, view.fov_deg), view.background) for display in self.displays]

    @cached_property
    def specimens(self) -> dict[Background, Target]:
        """One for all models and screens, since they share its scenery."""
        conditions = self.airframe, self.aspect, self.visibility_m, self.haze_mode, Screen()
        return {background: Case(*conditions, background).specimen for background in self.backgrounds}

    def _screen(self, display: str, fov_deg: float) -> Screen:
        monitor = Monitor(**DISPLAYS[display].monitor_fields)
        if monitor.px_per_deg:
            return screen_filling(monitor)
        if monitor.across > 1 and not self.chosen_fovs_deg:  # a row is bought to see more, and not as a zoom
            fov_deg = float(round(row_fov_deg(fov_deg, screen_filling(monitor))))
        return screen_filling(monitor, fov_deg=fov_deg)
