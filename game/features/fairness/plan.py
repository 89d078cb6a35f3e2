"""This module lists the displays, fields of view and backgrounds that `fairness` measures.

None of them depends on the user's own settings.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from ...models.model import Model
from ...optics.displays import DISPLAYS, row_fov_deg, screen_filling
from ...optics.haze import HazeMode
from ...optics.screen import Monitor, Screen
from ...visibility.ranking import ViewingConditions
from ...visibility.target import Aspect, BackgroundKind, Target
from ...world.airframes.airframe import Airframe

DEFAULT_DISPLAYS = ("laptop-14", "24-1080p", "27-1440p", "32-4k", "triple-27", "quest-3")
DEFAULT_FOVS_DEG = (60.0, 90.0)
DEFAULT_BACKGROUNDS: tuple[BackgroundKind, ...] = ("sky", "land")


class ViewCondition(NamedTuple):
    """Holds a background and a field of view, in which all the displays are compared."""

    background: BackgroundKind
    fov_deg: float


class PlayerSetup(NamedTuple):
    """Holds one simulated player's display id, that display's true screen, and the background behind the aircraft."""

    display: str
    screen: Screen
    background: BackgroundKind


@dataclass(frozen=True, eq=False)
class FairnessPlan:
    """Holds the models and conditions of a fairness run. An empty `chosen_` field selects the defaults."""

    models: Sequence[Model]
    airframe: Airframe
    aspect: Aspect
    visibility_m: float
    haze_mode: HazeMode
    displays: Sequence[str] = DEFAULT_DISPLAYS
    chosen_fovs_deg: Sequence[float] = ()
    chosen_backgrounds: Sequence[BackgroundKind] = ()

    @property
    def backgrounds(self) -> Sequence[BackgroundKind]:
        return self.chosen_backgrounds or DEFAULT_BACKGROUNDS

    @property
    def judged_backgrounds(self) -> Sequence[BackgroundKind]:
        """Return the backgrounds that count towards the summary figures.

        As in `report`, farmland is shown by default, but counts only if it was asked for.
        """
        return self.chosen_backgrounds or DEFAULT_BACKGROUNDS[:1]

    @cached_property
    def views(self) -> list[ViewCondition]:
        """Return the combinations of background and field of view to measure. Cheating is tried only in the first.

        Scenery is slow to draw, so a background that is not in `judged_backgrounds` gets only one field of view.
        """
        fovs_deg = self.chosen_fovs_deg or DEFAULT_FOVS_DEG
        return [
            ViewCondition(background, fov_deg)
            for background in self.backgrounds
            for fov_deg in (fovs_deg if background in self.judged_backgrounds else fovs_deg[:1])
        ]

    @cached_property
    def setups(self) -> list[PlayerSetup]:
        """Return every player's setup once. A headset has one field of view, so several `views` give the same setup."""
        return list(dict.fromkeys(setup for view in self.views for setup in self.setups_in(view)))

    def setups_in(self, view: ViewCondition) -> list[PlayerSetup]:
        """Return a player's setup for each display, with this background and field of view."""
        return [PlayerSetup(display, self._screen(display, view.fov_deg), view.background) for display in self.displays]

    @cached_property
    def targets(self) -> dict[BackgroundKind, Target]:
        """Return the target for each background. All models and screens share it, so that they share its scenery."""
        conditions = self.airframe, self.aspect, self.visibility_m, self.haze_mode, Screen()
        return {background: ViewingConditions(*conditions, background).target for background in self.backgrounds}

    def _screen(self, display: str, fov_deg: float) -> Screen:
        """Return the screen of a display at its own resolution. A headset keeps its own field of view."""
        monitor = Monitor(**DISPLAYS[display].monitor_fields)
        if monitor.px_per_deg:
            return screen_filling(monitor)
        if monitor.across > 1 and not self.chosen_fovs_deg:
            # People buy a row of monitors to see more, so the default field of view applies to the middle one.
            fov_deg = float(round(row_fov_deg(fov_deg, screen_filling(monitor))))
        return screen_filling(monitor, fov_deg=fov_deg)
