"""This module puts a recording's aircraft over Tally's flat ground, with the surface that really lay below them."""

from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from msgspec import structs

from ....core.arrays import Floats, clamp
from ....core.units import Length
from ....world.level import DEFAULT_SURFACE, Scenery
from ....world.motion.traffic import Fleet, Traffic
from ....world.world import Scene, World
from .ground import GroundModel
from .replay import Replay

_OPEN_SEA_COAST = Length(3e6)  # The coast is put this far east, which is out of sight in the widest recording.


@dataclass(frozen=True, eq=False)
class GroundedMotion:
    """Replays a recording over Tally's flat ground, by subtracting one ground elevation from every altitude."""

    replay: Replay
    ground: GroundModel
    own: int
    other: int | None = None
    tracks_m: Sequence[Floats] = ()

    @property
    def fleet(self) -> Fleet:
        return self.replay.fleet

    def at(self, time_s: float) -> Traffic:
        traffic = self.replay.at(time_s)
        if not self.ground.terrain and self.ground.chosen_height_m is None:
            return traffic
        time_s = clamp(time_s, 0, self.replay.duration_s)
        plane_m = self.ground.plane_m(self.own, self.other, np.array([time_s]))[0]
        traffic.position_m[:, 2] -= plane_m
        standing = np.zeros(len(self.fleet), bool)
        standing[self.ground.on_ground.rows_at(time_s)] = True
        return replace(traffic, ground_elevation_m=plane_m, standing=standing)

    def path_m(self, row: int, times_s: Floats) -> Floats:
        """Return the positions that `at` gives an aircraft at many times, with shape (times, 3)."""
        path_m = self.replay.path_m(row, times_s)
        path_m[:, 2] -= self.ground.plane_m(self.own, self.other, times_s)
        return path_m


class RecordedWorld(World):
    """Gives the scenes of a recording, with the ground that lay under the aircraft that the pilot is looking at."""

    motion: GroundedMotion
    finds_surface = True
    knows_sun = True  # False means that the recording does not say where the sun was.

    @property
    def assumes_daylight(self) -> bool:
        """Return True if neither the recording nor the player has said where the sun was."""
        return not self.knows_sun and self.chosen_sun is None

    def at(self, time_s: float) -> Scene:
        """Return the scene at a time. Assumed daylight is the standard light, so that no invented sun causes glare."""
        scene = super().at(time_s)
        return replace(scene, sunlit=False) if self.assumes_daylight else scene

    def focus_on(self, own: int, other: int | None) -> None:
        """Make the ground suit the pilot of `own` who looks at `other`. With None, it is the ground under the pilot."""
        if (own, other) != (self.motion.own, self.motion.other):
            self.motion = replace(self.motion, own=own, other=other)

    def for_pair(self, own: int, other: int) -> Self:
        """Return a copy of this world, with its present weather, whose ground suits two aircraft."""
        world = copy(self)
        world.focus_on(own, other)
        return world

    def scenery_at(self, time_s: float) -> Scenery:
        scenery = super().scenery_at(time_s)
        ground = self.motion.ground
        if not ground.terrain and not ground.chosen_surface:
            return scenery
        surface = ground.plane_surface(self.motion.own, self.motion.other, time_s) or DEFAULT_SURFACE
        if surface == "sea":
            return structs.replace(scenery, surface=DEFAULT_SURFACE, coast=_OPEN_SEA_COAST, airfield=None)
        return structs.replace(scenery, surface=surface, coast=None)
