"""This module defines the drill's trials, draws their pictures, and runs a round with a staircase for each model."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from random import Random
from typing import Self, get_args

import numpy as np

from ....core.arrays import Floats, Ints
from ....models.built_in import NONE
from ....models.model import Model
from ....optics.screen import Screen
from ....visibility.target import POSES, SKY_PIXEL, Target, portrait_of
from ....world.airframes.airframe import load_airframe
from ....world.motion.traffic import attitude
from ....world.weather import Weather
from ..answers import DRILL_FORMAT, Direction, DrillAnswer, Task
from ..round import Round
from .staircase import FARTHEST_M, RANGES_M, Staircase, correct_probabilities

TASKS: tuple[Task, ...] = get_args(Task)
DIRECTIONS: tuple[Direction, ...] = get_args(Direction)

AIRCRAFT = "f16"
VISIBILITY_M = FARTHEST_M
_HEADING_JITTER_DEG = 10.0  # The heading varies by this much, so that the player cannot learn one pattern of pixels.
# The aircraft's position varies by this fraction of its box's side. An aircraft's ink lies aft of its centre, so a
# fixed position would show which way it points.
_POSITION_JITTER = 0.08

DEFAULT_TRIALS = 40  # This and the maximum are for each model.
MAX_TRIALS = 1000
TYPICAL_TRIAL_S = 3.0  # This includes the time for which the right answer is shown.
# These are the lengths of the aircraft in the practice trials, as fractions of the side of the box that holds it.
_PRACTICE_LENGTHS: dict[Task, tuple[float, ...]] = {
    "detect": (0.6, 0.25, 0.11, 0.06),
    "aspect": (0.7, 0.42, 0.26, 0.16),
}


@dataclass
class DrillSettings:
    """Holds the drill's own choices, apart from the models and the seed."""

    task: Task = "detect"
    trials_per_model: int = DEFAULT_TRIALS
    # This saves a measured sensitivity as the player's. With None, the results page does not offer to save it.
    use_sensitivity: Callable[[float], None] | None = None


def target_for(task: Task) -> Target:
    """Return the aircraft in the task's basic pose, which each trial turns a little."""
    pose = POSES["side" if task == "detect" else "top"]
    return Target(load_airframe(AIRCRAFT), pose, Weather(VISIBILITY_M), "rows")


def ranges_that_fit_m(task: Task, model: Model, screen: Screen, side_px: int) -> Floats:
    """Return the staircase's ranges at which the aircraft fits in a box of side `side_px`.

    A near aircraft that was cut off by the box's edge would be harder to read than a far one. Raise InputError if the
    model fails.
    """
    radius_px = target_for(task).project(model, screen, RANGES_M).radius_px
    room_px = side_px * (0.5 - _POSITION_JITTER) if task == "aspect" else side_px
    fitting_m: Floats = RANGES_M[radius_px <= room_px]
    return fitting_m if len(fitting_m) else RANGES_M


@dataclass(frozen=True)
class Trial:
    """Holds one question of the drill."""

    task: Task
    model: Model
    range_m: float
    target: Direction  # This is the right answer: the box that holds the aircraft, or the way that it points.
    heading_deg: float  # The heading is by the compass when side-on, and clockwise from the top when seen from above.
    offset_px: tuple[float, float]  # The aircraft is this far right and down from the centre of its box.
    hazy: bool = True

    @classmethod
    def at_random(cls, rng: Random, task: Task, model: Model, range_m: float, side_px: int) -> Self:
        """Return a trial with a random answer, heading and offset."""
        target = rng.choice(DIRECTIONS)
        exact_deg = rng.choice((90, 270)) if task == "detect" else 90 * DIRECTIONS.index(target)
        heading_deg = round((exact_deg + rng.uniform(-_HEADING_JITTER_DEG, _HEADING_JITTER_DEG)) % 360, 2)
        # The limit is a whole number, so that every position within a pixel is equally likely.
        reach_px = math.ceil(side_px * _POSITION_JITTER)
        right_px, down_px = (round(rng.uniform(-reach_px, reach_px), 3) for _ in range(2))
        return cls(task, model, range_m, target, heading_deg, (right_px, down_px))

    def _posed_target(self) -> Target:
        posed = target_for(self.task)
        heading_rad = math.radians(self.heading_deg)
        if not self.hazy:
            posed = replace(posed, haze_mode="off")
        if self.task == "detect":
            return replace(posed, axes=attitude(heading_rad))
        # Rolling the eye and not the aircraft means that the sun lights all four answers alike.
        return replace(posed, eye_axes=attitude(0.0, 0.0, math.pi / 2 - heading_rad))

    def picture(self, screen: Screen, side_px: int) -> Ints:
        """Return the pixels of the box of sky with the aircraft, drawn as if the box were at the screen's centre."""
        posed = self._posed_target()
        projection = posed.project(self.model, screen, np.array([self.range_m]), np.array([self.offset_px]))
        return posed.draw_on_sky(projection.draw_list, side_px)

    def portrait(self, side_px: int) -> Ints:
        """Return a close-up of the same pose. It does not depend on the model or the range, so it reveals neither."""
        return portrait_of(replace(self._posed_target(), haze_mode="off"), side_px)


def enlarge_pixels(picture: Ints, trial: Trial, side_px: int) -> tuple[Ints, int]:
    """Return the pixels around the aircraft, enlarged to fill a square, and the factor of enlargement."""
    centre_px = [int(len(picture) / 2 + offset_px) for offset_px in reversed(trial.offset_px)]
    reach_px = int(np.abs(np.argwhere(picture != SKY_PIXEL) - centre_px).max(initial=0))
    factor = max(side_px // max(2 * reach_px + 3, 11), 1)
    steps = (np.arange(side_px) - (side_px - factor) // 2) // factor
    rows, columns = ((middle_px + steps).clip(0, len(picture) - 1) for middle_px in centre_px)
    return picture[np.ix_(rows, columns)], factor


def practice_trials(task: Task, screen: Screen, side_px: int) -> list[Trial]:
    """Return trials from large to small, in clear air and with no model, so that they are easy on any screen."""
    filling_m = screen.range_at_m(side_px / target_for(task).airframe.length_m)
    ranges_m = (filling_m / share for share in _PRACTICE_LENGTHS[task])
    return [replace(Trial.at_random(Random(), task, NONE, range_m, side_px), hazy=False) for range_m in ranges_m]


class DrillRound(Round[DrillAnswer]):
    """Runs a round of the drill on one screen. Each model has its own staircase, which chooses its trials' ranges."""

    shuffles_each_lap = True

    def __init__(
        self, task: Task, models: Sequence[Model], screen: Screen, side_px: int, trials: int, seed: int | None = None
    ) -> None:
        """Plan `trials` for each model, in boxes of side `side_px`. Raise InputError if a model cannot be drawn."""
        super().__init__(models, trials, seed)
        self.task = task
        self.screen = screen
        self.side_px = side_px
        self._ranges_m = [ranges_that_fit_m(task, model, screen, side_px) for model in models]
        self._staircases = [Staircase(correct_probabilities(ranges_m)) for ranges_m in self._ranges_m]
        self._choose_trial()

    def answer(self, direction: Direction, took_s: float) -> DrillAnswer:
        """Record and return the answer to the current `trial`, and choose the next trial."""
        trial = self.trial
        answer = DrillAnswer(
            **self._shared_fields(trial.model, self.screen),
            format=DRILL_FORMAT,
            task=self.task,
            aircraft=AIRCRAFT,
            visibility_m=VISIBILITY_M,
            range_m=trial.range_m,
            heading_deg=trial.heading_deg,
            offset_px=trial.offset_px,
            target=trial.target,
            answer=direction,
            took_s=round(took_s, 2),
        )
        self._staircases[self.turn.model_index].update(self._stimulus, answer.right)
        self.answers.append(answer)
        if not self.finished:
            self._choose_trial()
        return answer

    def _choose_trial(self) -> None:
        index = self.turn.model_index
        self._stimulus = self._staircases[index].choose()
        range_m = round(float(self._ranges_m[index][self._stimulus]), 1)
        self.trial = Trial.at_random(self._random, self.task, self.models[index], range_m, self.side_px)
