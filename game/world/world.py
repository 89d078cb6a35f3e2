"""This module runs a level through time, and gives the snapshot of it that one frame draws."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import Self

import numpy as np
from msgspec import structs

from .contrails import Contrails
from .haze_table import BUILT_IN_TABLE, HazeTable
from .level import Level, Scenery, Sun, Surface
from .motion.routes import Routes
from .motion.traffic import Motion, Traffic
from .trails import Trails, TrailSource, trails_owned_by
from .weather import LAYER_REFRESH_S, Weather, forecast_at, haze_height_m

Cloud = tuple[float | None, float]  # The parts are the base in metres (None for no layer) and the cover from 0 to 1.
_SUN_STEPS_PER_DEG = 20  # A moving sun is rounded to steps, so that caches that depend on it stay valid in between.


@dataclass(frozen=True, eq=False)
class Scene:
    """Holds the aircraft, trails, weather and scenery at one instant."""

    traffic: Traffic
    weather: Weather = field(default_factory=Weather)
    scenery: Scenery = field(default_factory=Scenery)
    haze_table: HazeTable = BUILT_IN_TABLE
    sunlit: bool = True  # False selects the standard lighting, in which the sun only shades aircraft.
    make_trails: Callable[[], tuple[Trails, ...]] = tuple  # This is called only if the trails are wanted.

    @cached_property
    def trails(self) -> tuple[Trails, ...]:
        return self.make_trails()

    def with_only(self, index: int) -> Self:
        """Return a copy of the scene in which only the aircraft at `index` and its trails are present."""
        only = np.arange(len(self.traffic.fleet)) == index
        traffic = replace(self.traffic, present=only)
        return replace(self, traffic=traffic, make_trails=lambda: trails_owned_by(self.trails, only))


class World:
    """Gives the `Scene` of a level at any time, with any weather, sun and surface that the player has chosen."""

    finds_surface = False  # True means that a subclass looks the surface up, so the weather menu does not offer it.

    def __init__(
        self, level: Level, motion: Motion | None = None, sun_at: Callable[[float], Sun] | None = None
    ) -> None:
        """Use the level's own flights and sun, unless `motion` or `sun_at` (a function of time) replaces them."""
        self.level = level
        self.motion: Motion = motion or Routes(level)
        self.fleet = self.motion.fleet
        # Each of these four is the player's choice from the weather menu. None keeps the level's own.
        self.chosen_visibility_m: float | None = None
        self.chosen_cloud: Cloud | None = None
        self.chosen_sun: Sun | None = None
        self.chosen_surface: Surface | None = None
        self.contrails_above_m: float | None = level.forecast.contrails_above  # The player may change this.
        self.trail_sources: list[TrailSource] = []  # A mode adds its tracers and smoke here.
        self._contrails = Contrails(self.motion)
        self._chosen_at_s = 0.0
        self._sun_at = sun_at

    def choose_visibility(self, visibility_m: float | None, time_s: float) -> None:
        """Override the forecast's visibility, or restore it with None. The haze height updates at `time_s`."""
        self.chosen_visibility_m = visibility_m
        self._chosen_at_s = time_s

    def choose_cloud(self, cloud: Cloud | None, time_s: float) -> None:
        """Override the forecast's cloud, or restore it with None. The haze height updates at `time_s`."""
        self.chosen_cloud = cloud
        self._chosen_at_s = time_s

    def copy_choices(self, previous: "World", time_s: float) -> None:
        """Copy the player's choices of weather, sun and surface from the world that this one replaces."""
        self.choose_visibility(previous.chosen_visibility_m, time_s)
        self.chosen_cloud = previous.chosen_cloud
        self.chosen_sun = previous.chosen_sun
        self.chosen_surface = previous.chosen_surface
        if previous.contrails_above_m != previous.level.forecast.contrails_above:
            self.contrails_above_m = previous.contrails_above_m

    def at(self, time_s: float) -> Scene:
        """Return the scene at a time."""
        traffic = self.motion.at(time_s)
        weather = self.weather_at(time_s)
        make_trails = partial(self._trails_at, time_s, traffic, weather.contrails_above_m)
        return Scene(traffic, weather, self.scenery_at(time_s), self.level.haze_table, make_trails=make_trails)

    def _trails_at(self, time_s: float, traffic: Traffic, contrails_above_m: float | None) -> tuple[Trails, ...]:
        added = tuple(each for source in self.trail_sources for each in source(time_s) if each.points_m.size)
        if contrails_above_m is None:
            return added
        if self._contrails.motion is not self.motion:
            self._contrails = Contrails(self.motion)
        return added + self._contrails.at(time_s, traffic, contrails_above_m)

    @property
    def surface(self) -> Surface:
        """Return the surface that the player chose, or else the level's own."""
        return self.chosen_surface or self.level.scenery.surface

    def scenery_at(self, time_s: float) -> Scenery:
        """Return the level's scenery at a time, with the player's choices of sun and surface applied."""
        return structs.replace(self.level.scenery, sun=self.sun_at(time_s), surface=self.surface)

    def sun_at(self, time_s: float) -> Sun:
        """Return the sun that the player chose, or else the world's own sun at this time."""
        return self.chosen_sun or self.own_sun_at(time_s)

    def own_sun_at(self, time_s: float) -> Sun:
        """Return the sun of the level or recording at this time, ignoring the player's choice."""
        if self._sun_at is None:
            return self.level.scenery.sun
        angles_deg = structs.astuple(self._sun_at(time_s))
        return Sun(*(round(each * _SUN_STEPS_PER_DEG) / _SUN_STEPS_PER_DEG for each in angles_deg))

    def weather_at(self, time_s: float) -> Weather:
        """Return the weather at a time. The haze height updates only every `LAYER_REFRESH_S`, or at a choice."""
        refreshed_s = max(time_s // LAYER_REFRESH_S * LAYER_REFRESH_S, min(self._chosen_at_s, time_s))
        top_m = haze_height_m(*self._conditions_at(refreshed_s)[:2])
        return Weather(*self._conditions_at(time_s), top_m, self.contrails_above_m)

    def _conditions_at(self, time_s: float) -> tuple[float, float | None, float]:
        """Return the visibility in metres, cloud base in metres and cloud cover, with the player's choices applied."""
        visibility_m, base_m, cover = forecast_at(self.level.forecast, time_s)
        return self.chosen_visibility_m or visibility_m, *(self.chosen_cloud or (base_m, cover))
