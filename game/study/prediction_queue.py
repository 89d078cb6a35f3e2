"""Predictions for the running game: asked for at no cost, and worked out in frames' spare time."""

import math
from collections.abc import Callable, Hashable
from typing import Any, NamedTuple

import numpy as np

from ..core.errors import InputError
from ..optics.camera import Camera, heading_and_pitch_deg
from ..optics.haze import layer_share
from ..render.projection import Projection
from ..render.renderer import Renderer
from ..world.weather import Weather
from .photometry import Job, Result
from .prediction import Ranges, player_sight, real_ranges
from .specimen import Specimen
from .verdict import Verdict, judge

_Solver = Callable[[Specimen, Projection, int, float], Job[Result]]

_SLICE_MS = 0.45  # of drawing; setting it up and reading it back add about a millisecond
_REMEMBERED = 256  # answers
_MOST_QUESTIONS = 32
_PATIENCE = 3  # rounds of asking that a question may miss before it is dropped
# Steps in a unit vector's parts, in the logarithm of the visibility, and in the share of the sight line in haze.
_VIEW_STEPS, _SUN_STEPS, _VISIBILITY_STEPS, _LAYER_STEPS = 24, 3, 50, 20
_PLACE_STEP_M, _RANGE_STEPS = 100.0, 50  # for a verdict; the second is in the logarithm of the range


class Prediction(NamedTuple):
    real: Ranges
    player: Ranges


class _Question(NamedTuple):
    solver: _Solver[Any]
    projection: Projection
    aircraft: int
    circumstances: Hashable
    round: int


class PredictionQueue:
    """A subject is a question about an aircraft under a model on a screen. Its circumstances are pose and air."""

    def __init__(self, renderer: Renderer) -> None:
        self._renderer = renderer
        self._answers: dict[Hashable, Any] = {}  # by subject and circumstances; the latest by subject
        self._questions: dict[Hashable, _Question] = {}  # the newest for each subject, in order of waiting
        self._job: Job[None] | None = None
        self._working_on: Hashable = None
        self._round = 0  # a round is all that is asked between two spells of work
        self._worked = False

    def ask(self, projection: Projection, index: int) -> Prediction | None:
        """The ranges against the sky for an aircraft as it is posed now, or as it last was. None at first."""
        return self._answer(_circumstances(projection, index), _predict, projection, index)

    def verdict(self, projection: Projection, index: int) -> Verdict | None:
        """For the aircraft where it is now, or where it last was. None at first."""
        lines = projection.lines
        places = (np.array([lines.camera.position_m, lines.offset_m[index]]) // _PLACE_STEP_M).tobytes()
        moment = (
            places,
            round(math.log(projection.inputs.range_m[index]) * _RANGE_STEPS),
            round(lines.transmission[index], 2),
        )
        return self._answer((_circumstances(projection, index), moment), judge, projection, index)

    def work(self) -> bool:
        """Does one slice. False if nothing is wanted."""
        self._worked = True
        self._questions = {key: each for key, each in self._questions.items() if self._round - each.round < _PATIENCE}
        if self._working_on not in self._questions:
            self._job = None
        if self._job is None:
            if not self._questions:
                return False
            # A blank caption matters more than a stale one.
            self._working_on = min(self._questions, key=self._answers.__contains__)
            self._job = self._solve(self._working_on)
        if next(self._job, True):  # it has ended
            self._job = None
        return True

    def _answer(
        self, circumstances: Hashable, solver: _Solver[Result], projection: Projection, index: int
    ) -> Result | None:
        subject = (
            solver,
            index,
            projection.lines.scene.traffic.fleet.airframe(index),
            projection.model,
            projection.screen,
        )
        self._round += self._worked
        self._worked = False
        if (subject, circumstances) in self._answers:
            self._answers[subject] = self._answers[subject, circumstances]
        else:
            self._questions[subject] = _Question(solver, projection, index, circumstances, self._round)
            _trim(self._questions, _MOST_QUESTIONS)
        answer: Result | None = self._answers.get(subject)
        return answer

    def _solve(self, subject: Hashable) -> Job[None]:
        solver, projection, index, circumstances, _ = self._questions[subject]
        try:
            answer = yield from solver(_specimen(projection, index, self._renderer), projection, index, _SLICE_MS)
        except InputError:  # a user's model with no value at some range; the game says so if an aircraft gets there
            answer = None
        for key in (subject, circumstances), subject:
            self._answers.pop(key, None)
            self._answers[key] = answer
        _trim(self._answers, _REMEMBERED)
        del self._questions[subject]


def _predict(specimen: Specimen, projection: Projection, _: int, slice_ms: float) -> Job[Prediction]:
    real = real_ranges(specimen)
    yield
    player = yield from player_sight(specimen, projection.model, projection.screen, slice_ms=slice_ms)
    return Prediction(real, player.ranges())


def _trim(oldest_first: dict[Hashable, Any], most: int) -> None:
    while len(oldest_first) > most:
        del oldest_first[next(iter(oldest_first))]


def _circumstances(projection: Projection, index: int) -> Hashable:
    """Rounded, so that an answer serves for a while."""
    lines = projection.lines
    scene, axes = lines.scene, lines.scene.traffic.axes[index]
    per_m = _VIEW_STEPS / max(float(lines.range_m[index]), 1)
    return (
        *[round(part * per_m) for part in axes.dot(lines.offset_m[index]).tolist()],
        *[round(part * _SUN_STEPS) for part in axes.dot(scene.scenery.sun.way).tolist()],
        round(math.log(scene.weather.visibility_m) * _VISIBILITY_STEPS),
        round(_layer_share(projection, index) * _LAYER_STEPS),
        lines.haze_mode,
        scene.haze_table,
    )


def _layer_share(projection: Projection, index: int) -> float:
    lines = projection.lines
    weather, eye_m, target_m = lines.scene.weather, lines.camera.position_m[2], lines.scene.traffic.position_m[index, 2]
    if not 0 < weather.haze_height_m < max(eye_m, target_m):  # the usual case, and far quicker without numpy
        return 1.0
    return float(layer_share(weather, eye_m, target_m))


def _specimen(projection: Projection, index: int, renderer: Renderer) -> Specimen:
    lines = projection.lines
    scene = lines.scene
    return Specimen(
        airframe=scene.traffic.fleet.airframe(index),
        axes=scene.traffic.axes[index],
        weather=Weather(scene.weather.visibility_m),
        haze_mode=lines.haze_mode,
        eye_axes=Camera.looking(np.zeros(3), *heading_and_pitch_deg(lines.offset_m[index])).axes,
        layer_share=_layer_share(projection, index),
        source=scene,
        renderer=renderer,
    )
