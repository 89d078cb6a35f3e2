"""This module moves the aircraft of one encounter: an intercept with a slow drift, and the closing after a tally."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice
from random import Random
from typing import Self

import numpy as np

from ....core.arrays import Floats, clamp
from ....core.formatting import clock_position, height_word
from ....core.units import NM_M
from ....models.built_in import NONE
from ....optics.camera import head_toward, pilot_camera
from ....optics.haze import HazeMode
from ....optics.screen import Screen
from ....optics.sightlines import Sightlines
from ....render.projection import Projection
from ....visibility.occlusion import hidden_by
from ....world.motion.traffic import GRAVITY_MPS2, Fleet, Traffic, attitude
from ....world.world import Scene, World
from ..answers import Pointing
from .stages import HEADING_DEG, RUN_S, HuntStage, Speeds

# These are the indices of the player and the lead bandit in the fleet.
OWN = 0
LEAD = 1
NEAREST_M = 0.2 * NM_M  # After a tally, the range stops falling here.
# These are the angles of the bandit's nose from the line of sight.
_NOSE_DEG: dict[Pointing, float] = {"cold": 0, "right": 90, "hot": 180, "left": 270}
_DIFFERENCE_S = 0.1  # Velocity and acceleration are finite differences over this time.
_HOURS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve")
_LEVEL_DEG = 4  # The radio call says that the bandit is "level" up to this elevation.
_CLEARANCE_M = 150.0  # A bandit stays this far above the ground or the cloud.
_OFF_THE_SUN_DEG = 5
_CHECK_COUNT = 13  # `Approach.fair` checks the line of sight this many times along the approach.
_MAX_TRIES = 200  # At most this many approaches are checked for fairness, which is slow.
_MAX_DRAWS = 20_000  # At most this many are drawn in search of one with a given call.


def _axes_along(velocity_mps: Floats, bank_rad: float = 0.0) -> Floats:
    """Return the axes of an aircraft whose nose points along a velocity."""
    east, north, up = velocity_mps.tolist()
    return attitude(math.atan2(east, north), math.atan2(up, math.hypot(east, north)), bank_rad)


class Closing:
    """Implements `Motion` after a tally: the bandits fly straight and level, and the player intercepts the lead."""

    tracks_m: Sequence[Floats] = ()

    def __init__(self, at_tally: Traffic, nose_deg: float, speeds: Speeds) -> None:
        """Start from the traffic at the tally. The lead's nose is `nose_deg` to the right of the line of sight."""
        offset_m = at_tally.position_m[LEAD] - at_tally.position_m[OWN]
        self._start_m = math.hypot(*offset_m)
        toward = offset_m / self._start_m
        bandit_mps = attitude(math.atan2(toward[0], toward[1]) + math.radians(nose_deg))[1] * speeds.chased_mps
        away_mps = float(bandit_mps @ toward)
        self._closure_mps = math.sqrt(speeds.chasing_mps**2 - speeds.chased_mps**2 + away_mps**2) - away_mps
        velocity_mps = np.tile(bandit_mps, (len(at_tally.position_m), 1))
        velocity_mps[OWN] += toward * self._closure_mps
        # The cockpit faces the bandit. If it faced along the collision course, the position of its frame would reveal
        # the answer.
        axes = np.array([_axes_along(each) for each in (toward, *velocity_mps[LEAD:])])
        self._first = Traffic(at_tally.fleet, at_tally.position_m, axes, velocity_mps, at_tally.present)
        self.run_s = (self._start_m - NEAREST_M) / self._closure_mps

    @property
    def fleet(self) -> Fleet:
        return self._first.fleet

    def time_at_s(self, range_m: float) -> float:
        return (self._start_m - range_m) / self._closure_mps

    def range_m(self, time_s: float) -> float:
        return self._start_m - self._closure_mps * time_s

    def at(self, time_s: float) -> Traffic:
        return replace(self._first, position_m=self._first.position_m + self._first.velocity_mps * time_s)


def cockpit_sightlines(scene: Scene, bandit: int = LEAD, haze_mode: HazeMode = "rows") -> Sightlines:
    """Return the sightlines of a player who looks straight at a bandit."""
    head = head_toward(scene.traffic, OWN, scene.traffic.position_m[bandit])
    return Sightlines(scene, pilot_camera(scene.traffic, OWN, head), haze_mode)


def hour_name(bearing_deg: float) -> str:
    """Return the clock position of a bearing to the right of the nose, as a word."""
    return _HOURS[clock_position(bearing_deg) - 1]


@dataclass(frozen=True)
class Approach:
    """Implements `Motion` during a search. Before time 0, the bandits are farther out on their first line of sight."""

    stage: HuntStage
    pointing: Pointing  # The bandit points this way after the tally.
    bearing_deg: float  # This is the initial bearing, to the right of the nose.
    elevation_deg: float
    drift_deg: tuple[float, float]  # The bandit drifts this far right and up during the approach.
    spread_deg: tuple[float, float]  # A wingman is this far right and up from the lead.
    turn_deg: float  # The nose is turned this far from the exact direction of `pointing`.
    origin_m: tuple[float, float] = (0.0, 0.0)  # The player starts this far east and north.

    @classmethod
    def at_random(cls, rng: Random, stage: HuntStage, pointing: Pointing) -> Self:
        def sideways(low: float, high: float) -> float:
            return rng.choice((1, -1)) * rng.uniform(low, high)

        def vertical(high: float) -> float:
            return rng.choice((-1, 1)) * rng.uniform(0, high)

        drift_deg = (sideways(5, 11), vertical(2))
        spread_deg = (sideways(7, 13), vertical(2))
        bearing_deg = sideways(stage.min_bearing_deg, stage.sector_deg)
        elevation_deg = rng.uniform(*stage.elevations_deg)
        return cls(stage, pointing, bearing_deg, elevation_deg, drift_deg, spread_deg, sideways(6, 16))

    @cached_property
    def fleet(self) -> Fleet:
        own, bandit = self.stage.level.airframes
        return Fleet.from_airframes([own, *[bandit] * self.stage.bandits], self.stage.level.names)

    @property
    def tracks_m(self) -> Sequence[Floats]:
        return ()

    @property
    def bandits(self) -> range:
        return range(LEAD, LEAD + self.stage.bandits)

    @cached_property
    def world(self) -> World:
        return World(self.stage.level, self)

    def angles_deg(self, time_s: float, bandit: int = LEAD) -> tuple[float, float]:
        """Return a bandit's angles to the right of the player's nose and above it."""
        along = clamp(time_s / RUN_S, 0, 1)
        right_deg, up_deg = self.drift_deg
        aside_deg, above_deg = (each * (bandit - LEAD) for each in self.spread_deg)
        return self.bearing_deg + right_deg * along + aside_deg, self.elevation_deg + up_deg * along + above_deg

    @property
    def sector_deg(self) -> tuple[float, float]:
        """Return the left and right edges of the sector that the player is told to search.

        That is the bandit's clock hour halfway through the approach, or else the stage's whole sector.
        """
        if not self.stage.called:
            return -self.stage.sector_deg, self.stage.sector_deg
        hour_deg = 30 * round(self.angles_deg(RUN_S / 2)[0] / 30)
        return hour_deg - 15, hour_deg + 15

    @property
    def call(self) -> str:
        """Return the radio call that tells the player where to look."""
        if not self.stage.called:
            who = "Two bandits" if self.stage.bandits > 1 else "Bandit"
            left, right = map(hour_name, self.sector_deg)
            return f"{who}, somewhere from {left} to {right} o’clock"
        right_deg, up_deg = self.angles_deg(RUN_S / 2)
        return f"Bandit, {hour_name(right_deg)} o’clock, {height_word(up_deg, _LEVEL_DEG)}"

    @property
    def called_deg(self) -> tuple[float, float]:
        """Return the angles, right and up, of the middle of the sky that a call with a clock position describes."""
        up_deg = self.angles_deg(RUN_S / 2)[1]
        lowest_deg, highest_deg = self.stage.elevations_deg
        middle_deg = (highest_deg + _LEVEL_DEG) / 2 if up_deg > 0 else (lowest_deg - _LEVEL_DEG) / 2
        return sum(self.sector_deg) / 2, 0 if abs(up_deg) <= _LEVEL_DEG else middle_deg

    @property
    def farthest_m(self) -> float:
        """Return the greatest starting range that keeps bandits below the player clear of the ground and the cloud."""
        floor_m = (self.stage.forecast.cloud_base or 0) + _CLEARANCE_M
        down = -math.sin(math.radians(min(self.angles_deg(0, each)[1] for each in self.bandits)))
        return (self.stage.altitude_m - floor_m) / down if down > 0 else math.inf

    def _positions_m(self, time_s: float) -> Floats:
        # The player and the bandit each supply half of the closure, which takes more speed when the bandit is to one
        # side. The player cannot close on a bandit that is behind.
        speeds = self.stage.speeds
        toward = math.cos(math.radians(self.bearing_deg))
        own_mps = min(speeds.closure_mps / 2 / toward, speeds.max_own_mps) if toward > 0 else speeds.max_own_mps
        ahead = attitude(math.radians(HEADING_DEG))[1]
        angles_deg = (self.angles_deg(time_s, bandit) for bandit in self.bandits)
        directions = [attitude(math.radians(HEADING_DEG + right), math.radians(up))[1] for right, up in angles_deg]
        own_m = np.array([*self.origin_m, self.stage.altitude_m]) + ahead * own_mps * time_s
        return np.asarray(own_m + np.array([np.zeros(3), *directions]) * self.stage.range_at_m(time_s))

    def at(self, time_s: float) -> Traffic:
        """Return the traffic at a time. Each aircraft points along its path, and banks for a coordinated turn."""
        within_s = clamp(time_s, _DIFFERENCE_S, RUN_S - _DIFFERENCE_S)
        before_m, now_m, after_m = (self._positions_m(within_s + step * _DIFFERENCE_S) for step in (-1, 0, 1))
        velocity_mps = (after_m - before_m) / (2 * _DIFFERENCE_S)
        lifts_mps2 = (after_m - 2 * now_m + before_m) / _DIFFERENCE_S**2 + (0, 0, GRAVITY_MPS2)
        axes = []
        for each_mps, lift_mps2 in zip(velocity_mps, lifts_mps2, strict=True):
            right, _, up = _axes_along(each_mps) @ lift_mps2
            axes.append(_axes_along(each_mps, math.atan2(right, up)))
        position_now_m = now_m if within_s == time_s else self._positions_m(time_s)
        return Traffic(self.fleet, position_now_m, np.array(axes), velocity_mps, np.ones(len(axes), bool))

    def closing(self, at_tally: Traffic) -> Closing:
        """Return the motion that follows a tally, from the traffic at that moment."""
        return Closing(at_tally, _NOSE_DEG[self.pointing] + self.turn_deg, self.stage.speeds)

    def looking_at(self, time_s: float, bandit: int = LEAD, haze_mode: HazeMode = "rows") -> Sightlines:
        return cockpit_sightlines(self.world.at(time_s), bandit, haze_mode)

    @property
    def fair(self) -> bool:
        """Return True if each bandit stays in the sector, clear of the cockpit, cloud, ground and the sun's disc."""
        times_s = np.linspace(0, RUN_S, _CHECK_COUNT).tolist()
        return self.farthest_m >= self.stage.start_m and all(
            self._is_in_clear_view(at_s, each) for at_s in times_s for each in self.bandits
        )

    def _is_in_clear_view(self, time_s: float, bandit: int) -> bool:
        if not self.stage.min_bearing_deg <= abs(self.angles_deg(time_s, bandit)[0]) <= self.stage.sector_deg:
            return False
        sightlines = self.looking_at(time_s, bandit, "off")
        if sightlines.camera.axes[1] @ self.stage.scenery.sun.direction > math.cos(math.radians(_OFF_THE_SUN_DEG)):
            return False
        return hidden_by(Projection(sightlines, Screen(), NONE), np.array([bandit]), wholly=False)[0] is None


def fair_approach(rng: Random, stage: HuntStage, pointing: Pointing, call: str | None = None) -> Approach:
    """Return a random approach in which the bandits can always be seen, by rejection sampling.

    If `call` is given, the approach has that radio call, unless fair approaches with it are too rare to find.
    """
    for wanted in (call, None):
        drawn = (Approach.at_random(rng, stage, pointing) for _ in range(_MAX_DRAWS))
        for approach in islice((each for each in drawn if wanted in (None, each.call)), _MAX_TRIES):
            if approach.fair:
                return approach
    raise AssertionError(f"the cockpit leaves no room for the stage {stage.id}")
