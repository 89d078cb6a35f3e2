"""Predictions for the running game: asked for at no cost, and worked out in frames' spare time."""

import math
from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from ..errors import InputError
from ..vision.camera import Camera, heading_and_pitch_deg
from ..vision.haze import layer_share
from ..vision.sightings import Sightings
from ..world.weather import Weather
from .photometry import Job
from .prediction import Ranges, Sight, player_sight, real_sight
from .specimen import Specimen

_SLICE_MS = 0.45  # of drawing; setting it up and reading it back add about a millisecond
_REMEMBERED = 256  # answers, of about 20 kB each
_MOST_QUESTIONS = 32
_PATIENCE = 3  # rounds of asking that a question may miss before it is dropped
# Steps in a unit vector's parts, in the logarithm of the visibility, and in the share of the sight line in haze.
_VIEW_STEPS, _SUN_STEPS, _VISIBILITY_STEPS, _LAYER_STEPS = 24, 3, 50, 20


class Prediction(NamedTuple):
    real: Ranges
    player: Ranges


class Verdict(NamedTuple):
    real_sees: bool
    real_reads: bool
    you_see: bool
    you_read: bool


class _Answer(NamedTuple):
    prediction: Prediction
    real: Sight
    player: Sight


@dataclass
class _Question:
    sightings: Sightings
    index: int
    circumstances: Hashable
    round: int


class Outlook:
    """A subject is an airframe under a model on a screen. Its circumstances are its pose and the air."""

    def __init__(self) -> None:
        self._answers: dict[Hashable, _Answer | None] = {}  # by subject and circumstances; the latest by subject
        self._questions: dict[Hashable, _Question] = {}  # the newest for each subject, in order of waiting
        self._job: Job[None] | None = None
        self._working_on: Hashable = None
        self._round = 0  # a round is all that is asked between two spells of work
        self._worked = False

    def ask(self, sightings: Sightings, index: int) -> Prediction | None:
        """The ranges for an aircraft as it is posed now, or as it last was. None before the first answer."""
        answer = self._answer(sightings, index)
        return answer.prediction if answer else None

    def verdict(self, sightings: Sightings, index: int) -> Verdict | None:
        """For the aircraft where it is, through any cloud, if each eye turned to it."""
        if (answer := self._answer(sightings, index)) is None:
            return None
        lines = sightings.lines
        range_m, clear = float(lines.range_m[index]), float(lines.cloud_clear[index])
        real_sees = answer.real.detection.at(range_m) * clear >= 1
        you_see = answer.player.detection.at(range_m) * clear >= 1 and bool(lines.transmission[index] > 0)
        real_reads, you_read = (each.aspect.at(range_m) >= 1 for each in (answer.real, answer.player))
        return Verdict(real_sees, real_sees and real_reads, you_see, you_see and you_read)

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

    def _answer(self, sightings: Sightings, index: int) -> _Answer | None:
        subject = sightings.lines.scene.traffic.fleet.airframe(index), sightings.model, sightings.screen
        circumstances = _circumstances(sightings, index)
        self._round += self._worked
        self._worked = False
        if (subject, circumstances) in self._answers:
            answer = self._answers[subject] = self._answers[subject, circumstances]
            return answer
        self._questions[subject] = _Question(sightings, index, circumstances, self._round)
        _trim(self._questions, _MOST_QUESTIONS)
        return self._answers.get(subject)

    def _solve(self, subject: Hashable) -> Job[None]:
        question = self._questions[subject]
        sightings = question.sightings
        specimen = _specimen(sightings, question.index)
        real = real_sight(specimen)
        yield
        try:
            player = yield from player_sight(specimen, sightings.model, sightings.screen, slice_ms=_SLICE_MS)
            answer = _Answer(Prediction(real.ranges(), player.ranges()), real, player)
        except InputError:  # a user's model with no value at some range; the game says so if an aircraft gets there
            answer = None
        for key in (subject, question.circumstances), subject:
            self._answers.pop(key, None)
            self._answers[key] = answer
        _trim(self._answers, _REMEMBERED)
        del self._questions[subject]


def _trim(oldest_first: dict[Hashable, Any], most: int) -> None:
    while len(oldest_first) > most:
        del oldest_first[next(iter(oldest_first))]


def _circumstances(sightings: Sightings, index: int) -> Hashable:
    """Rounded, so that an answer serves for a while."""
    lines = sightings.lines
    scene, axes = lines.scene, lines.scene.traffic.axes[index]
    per_m = _VIEW_STEPS / max(float(lines.range_m[index]), 1)
    return (
        *[round(part * per_m) for part in axes.dot(lines.offset_m[index]).tolist()],
        *[round(part * _SUN_STEPS) for part in axes.dot(scene.sunward).tolist()],
        round(math.log(scene.weather.visibility_m) * _VISIBILITY_STEPS),
        round(_layer_share(sightings, index) * _LAYER_STEPS),
        lines.haze_mode,
        scene.haze_table,
    )


def _layer_share(sightings: Sightings, index: int) -> float:
    lines = sightings.lines
    weather, eye_m, target_m = lines.scene.weather, lines.camera.position_m[2], lines.scene.traffic.position_m[index, 2]
    if not 0 < weather.haze_height_m < max(eye_m, target_m):  # the usual case, and far quicker without numpy
        return 1.0
    return float(layer_share(weather, eye_m, target_m))


def _specimen(sightings: Sightings, index: int) -> Specimen:
    lines = sightings.lines
    scene = lines.scene
    return Specimen(
        airframe=scene.traffic.fleet.airframe(index),
        axes=scene.traffic.axes[index],
        weather=Weather(scene.weather.visibility_m),
        haze_mode=lines.haze_mode,
        eye_axes=Camera.looking(np.zeros(3), *heading_and_pitch_deg(lines.offset_m[index])).axes,
        layer_share=_layer_share(sightings, index),
        source=scene,
    )
