"""One question of the drill, and its pictures."""

import math
from dataclasses import dataclass, replace
from random import Random
from typing import Self, get_args

import numpy as np

from ....core.arrays import Floats, Ints
from ....models.model import Model
from ....optics.screen import Screen
from ....visibility.target import POSES, SKY_PIXEL, Target, portrait_of
from ....world.airframes.airframe import load_airframe
from ....world.motion.traffic import attitude
from ....world.weather import Weather
from ..answers import Direction, Task
from .staircase import FARTHEST_M, RANGES_M

TASKS: tuple[Task, ...] = get_args(Task)
DIRECTIONS: tuple[Direction, ...] = get_args(Direction)

AIRCRAFT = "f16"
VISIBILITY_M = FARTHEST_M
_TURN_DEG = 10.0  # so that no one pattern of pixels can be learnt
# Of a patch's side. An aircraft's ink lies aft of its centre, so at a fixed place it would show which way it points.
_WANDER = 0.08


def specimen_for(task: Task) -> Target:
    """The pose that the task's trials vary about."""
    pose = POSES["side" if task == "detect" else "top"]
    return Target(load_airframe(AIRCRAFT), pose, Weather(VISIBILITY_M), "rows")


def ranges_that_fit_m(task: Task, model: Model, screen: Screen, side_px: int) -> Floats:
    """Cut off by the patch's edge, a near aircraft would be harder to read than a far one. May raise InputError."""
    radius_px = specimen_for(task).project(model, screen, RANGES_M).radius_px
    room_px = side_px * (0.5 - _WANDER) if task == "aspect" else side_px
    fitting_m: Floats = RANGES_M[radius_px <= room_px]
    return fitting_m if len(fitting_m) else RANGES_M


@dataclass(frozen=True)
class Trial:
    task: Task
    model: Model
    range_m: float
    target: Direction  # the patch that holds the aircraft, or the way that it points
    heading_deg: float  # of the nose: by the compass when side-on, and clockwise from the top when seen from above
    offset_px: tuple[float, float]  # right and down from the patch's centre
    hazy: bool = True

    @classmethod
    def drawn_by(cls, chance: Random, task: Task, model: Model, range_m: float, side_px: int) -> Self:
        target = chance.choice(DIRECTIONS)
        square_deg = chance.choice((90, 270)) if task == "detect" else 90 * DIRECTIONS.index(target)
        heading_deg = round((square_deg + chance.uniform(-_TURN_DEG, _TURN_DEG)) % 360, 2)
        reach_px = math.ceil(side_px * _WANDER)  # whole, so that every place within a pixel is as likely
        right_px, down_px = (round(chance.uniform(-reach_px, reach_px), 3) for _ in range(2))
        return cls(task, model, range_m, target, heading_deg, (right_px, down_px))

    def _specimen(self) -> Target:
        specimen = specimen_for(self.task)
        heading_rad = math.radians(self.heading_deg)
        if not self.hazy:
            specimen = replace(specimen, haze_mode="off")
        if self.task == "detect":
            return replace(specimen, axes=attitude(heading_rad))
        # The eye rolls, not the aircraft, so the sun lights all four answers alike.
        return replace(specimen, eye_axes=attitude(0.0, 0.0, math.pi / 2 - heading_rad))

    def picture(self, screen: Screen, side_px: int) -> Ints:
        """The patch with the aircraft. It is drawn at the screen's centre, wherever it is then shown."""
        specimen = self._specimen()
        projection = specimen.project(self.model, screen, np.array([self.range_m]), np.array([self.offset_px]))
        return specimen.draw_on_sky(projection.draw_list, side_px)

    def portrait(self, side_px: int) -> Ints:
        """The same pose, close up. It owes nothing to the model or the range, so it gives neither away."""
        return portrait_of(replace(self._specimen(), haze_mode="off"), side_px)


def close_up(picture: Ints, trial: Trial, side_px: int) -> tuple[Ints, int]:
    """The pixels around the aircraft as blocks that fill a square, and the side of a block."""
    centre_px = [int(len(picture) / 2 + offset_px) for offset_px in reversed(trial.offset_px)]
    reach_px = int(np.abs(np.argwhere(picture != SKY_PIXEL) - centre_px).max(initial=0))
    factor = max(side_px // max(2 * reach_px + 3, 11), 1)
    steps = (np.arange(side_px) - (side_px - factor) // 2) // factor
    rows, columns = ((middle_px + steps).clip(0, len(picture) - 1) for middle_px in centre_px)
    return picture[np.ix_(rows, columns)], factor
