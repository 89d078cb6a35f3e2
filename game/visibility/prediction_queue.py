"""Predictions for the running game: asked for at no cost, and worked out in frames' spare time."""

import math
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from functools import partial
from typing import Any, Generic, NamedTuple

import numpy as np
from msgspec import structs

from ..core.arrays import Floats
from ..core.errors import InputError
from ..core.jobs import Job, Result, work_on
from ..optics.camera import Camera, heading_and_pitch_deg
from ..optics.haze import haze_layer_share
from ..render.projection import Projection
from ..render.renderer import Quality, Renderer
from ..world.level import Sun
from ..world.weather import Weather
from .occlusion import hidden_by
from .ranges import Ranges, sight
from .target import Target
from .verdict import Verdict, Visibility, judge, your_seeing
from .viewer import player, real_pilot

_MOST_SUBJECTS = 32  # of each kind
_PATIENCE = 3  # rounds of asking that a subject may miss before it is no longer wanted
_RANGES_TURN = 9  # slices that ranges get after each verdict, so that a moving aircraft cannot starve them
# How far things may move before an answer stops being current.
# the first two are in the parts of unit vectors
_POSE = 0.04
_SUN = 0.2
_LOG_VISIBILITY = 0.02
_LAYER = 0.05
# the veil goes by the ratio of angles from the sun, down to its radius
_LOG_OFF_SUN = 0.1
_SUN_RAD = 0.005
# both change fastest near the horizon
_SKY = 0.1
_HOUR = 0.1
_LOG_RANGE = 0.02
_BEHIND = 0.005
_OFF_AXIS = 0.02
_TRANSMISSION = 0.02
_EYE_M = 100.0


class RangePair(NamedTuple):
    real: Ranges
    player: Ranges


@dataclass(frozen=True)
class QueuedResult(Generic[Result]):
    """One that is not current is for the same subject a moment ago, and a fresh one is on its way.

    Once a moving subject has outrun its answer, none is current until it rests. So a mark on them does not flicker.
    """

    value: Result
    current: bool


class _Situation(NamedTuple):
    figures: Floats  # each in units of how far it may move
    exactly: Hashable  # whatever else could change the answer a little
    quality: Quality | None = None  # which rises after all has come to rest

    def near(self, other: "_Situation") -> bool:
        return bool(np.abs(self.figures - other.figures).max() <= 1)

    def same(self, other: "_Situation") -> bool:
        return self.exactly == other.exactly and np.array_equal(self.figures, other.figures)


@dataclass
class _Subject:
    asked: _Situation
    round: int
    solve: Callable[[], Job[Any]] | None = None  # while a fresh answer is wanted
    answered: _Situation | None = None
    value: Any = None
    outrun: bool = False


class _Lane:
    """Subjects of one kind, which take turns."""

    def __init__(self) -> None:
        self._subjects: dict[Hashable, _Subject] = {}  # the longest unanswered first
        self._job: tuple[_Subject, Job[None]] | None = None

    @property
    def busy(self) -> bool:
        return self._job is not None

    def wanted(self, turn: int) -> list[Hashable]:
        return [key for key, each in self._subjects.items() if each.solve and turn - each.round < _PATIENCE]

    def ask(
        self, key: Hashable, now: _Situation, solve: Callable[[], Job[Result]], turn: int
    ) -> QueuedResult[Result] | None:
        subject = self._subjects.setdefault(key, _Subject(now, turn))
        current = subject.answered is not None and subject.answered.near(now)
        if not current and turn - subject.round >= _PATIENCE:  # it is from some time ago
            subject.answered = subject.value = None
        # Once all stands still, a near answer gives way to the exact one.
        exact = subject.answered and subject.answered.same(now) and subject.answered.quality == now.quality
        resting = subject.asked.same(now) and not exact
        if not (resting and current and subject.round == turn):  # two askers in one frame are no sign of rest
            subject.solve = solve if resting or not current else None
        if not current:
            subject.outrun = subject.value is not None
        elif subject.round != turn and np.array_equal(subject.asked.figures, now.figures):
            subject.outrun = False
        subject.asked = now
        subject.round = turn
        if len(self._subjects) > _MOST_SUBJECTS:
            del self._subjects[min(self._subjects, key=lambda each: self._subjects[each].round)]
        return None if subject.value is None else QueuedResult(subject.value, current and not subject.outrun)

    def work(self, turn: int) -> bool:
        if self._job and turn - self._job[0].round >= _PATIENCE:
            self._job = None
        if self._job is None:
            if not (wanted := self.wanted(turn)):
                return False
            key = min(wanted, key=lambda each: self._subjects[each].answered is not None)  # a blank one matters most
            subject = self._subjects[key] = self._subjects.pop(key)
            self._job = subject, _solved(subject)
        if work_on(self._job[1]):
            self._job = None
        return True


def _solved(subject: _Subject) -> Job[None]:
    moment = subject.asked
    solve = subject.solve
    try:
        subject.value = (yield from solve()) if solve else None
    except InputError:  # a user's model with no value at some range; the game says so if an aircraft gets there
        subject.value = None
    subject.answered = moment
    if moment.near(subject.asked):
        subject.solve = None


class PredictionQueue:
    """Ask on every frame. There is no answer at first, nor for the aircraft that carries the camera."""

    def __init__(self, renderer: Renderer) -> None:
        self._renderer = renderer
        self._verdicts = _Lane()
        self._ranges = _Lane()
        self._round = 0  # one for each frame
        self._owed = 0  # slices, to the ranges
        self._real: tuple[Hashable, Ranges] | None = None  # the latest, which all panes share

    def ranges(self, projection: Projection, index: int) -> QueuedResult[RangePair] | None:
        """Against the sky at the centre of the screen, for an aircraft as it is posed and lit. There is no search."""
        if not projection.sightlines.others[index]:
            return None
        now = _Situation(np.array(_pose_and_air(projection, index)), None)
        solve = partial(self._predict, projection, index, now)
        return self._ranges.ask(_subject(projection, index), now, solve, self._round)

    def verdict(self, projection: Projection, index: int, quality: Quality) -> QueuedResult[Verdict] | None:
        """For an aircraft where it is, in scenery of the quality that is being drawn."""
        return self._judged(judge, projection, index, quality)

    def your_seeing(self, projection: Projection, index: int, quality: Quality) -> QueuedResult[Visibility] | None:
        """The player's half of that."""
        return self._judged(your_seeing, projection, index, quality)

    def _judged(
        self,
        question: Callable[[Projection, int, Renderer, Quality], Job[Result]],
        projection: Projection,
        index: int,
        quality: Quality,
    ) -> QueuedResult[Result] | None:
        lines = projection.sightlines
        if not lines.others[index]:
            return None
        traffic = lines.scene.traffic
        camera = lines.camera
        way = lines.offset_m[index] / projection.inputs.range_m[index]
        figures = [
            *_pose_and_air(projection, index),
            math.log(projection.inputs.range_m[index]) / _LOG_RANGE,
            lines.transmission[index] / _TRANSMISSION,
            *(way / _BEHIND),
            *(camera.axes @ way / _OFF_AXIS),
            *(camera.position_m / _EYE_M),
            2 * (hidden_by(projection, np.array([index]))[0] is None),
        ]
        exactly = lines.environment.cache_key, hash(traffic.position_m.tobytes())
        key = question, _subject(projection, index), quality.textured, camera.aboard
        solve = partial(question, projection, index, self._renderer, quality)
        return self._verdicts.ask(key, _Situation(np.array(figures), exactly, quality), solve, self._round)

    def work(self) -> bool:
        """Does one slice, of a verdict if one is wanted. False if nothing is."""
        if self._owed and self._ranges.work(self._round):
            self._owed -= 1
            return True
        self._owed = 0
        if self._verdicts.work(self._round):
            self._owed = 0 if self._verdicts.busy else _RANGES_TURN
            return True
        return self._ranges.work(self._round)

    @property
    def busy(self) -> bool:
        """Some answer is still to come."""
        return bool(self._verdicts.wanted(self._round) or self._ranges.wanted(self._round))

    def begin_frame(self) -> None:
        """Before each frame's questions. An answer that several frames have not asked for is dropped."""
        self._round += 1

    def _predict(self, projection: Projection, index: int, now: _Situation) -> Job[RangePair]:
        specimen = _specimen(projection, index, self._renderer)
        scene = projection.sightlines.scene
        key = specimen.airframe, scene.haze_table, scene.scenery.sun, now.figures.tobytes()
        if self._real is None or self._real[0] != key:
            self._real = key, (yield from sight(specimen, real_pilot(), search=False)).ranges()
        real = self._real[1]
        you = player(projection.model, projection.screen)
        return RangePair(real, (yield from sight(specimen, you, search=False)).ranges())


def _subject(projection: Projection, index: int) -> Hashable:
    lines = projection.sightlines
    screen = projection.screen
    scene = lines.scene
    fleet = lines.scene.traffic.fleet
    land = structs.replace(scene.scenery, sun=Sun())  # the sun may move, as an aircraft does
    viewer = projection.model, screen, screen.monitor.sensitivity
    return fleet.ids[index], fleet.airframe(index), viewer, lines.haze_mode, scene.haze_table, land


def _pose_and_air(projection: Projection, index: int) -> list[float]:
    lines = projection.sightlines
    scene = lines.scene
    axes = lines.scene.traffic.axes[index]
    way = lines.offset_m[index] / projection.inputs.range_m[index]
    sun = scene.scenery.sun
    sunward = sun.direction
    return [
        *(axes @ way / _POSE).tolist(),
        *(axes @ sunward / _SUN).tolist(),
        math.log(math.dist(way, sunward) + _SUN_RAD) / _LOG_OFF_SUN,
        math.sqrt(max(way[2], 0)) / _SKY,
        math.asinh(sun.elevation) / _HOUR,
        math.log(scene.weather.visibility_m) / _LOG_VISIBILITY,
        _layer_share(projection, index) / _LAYER,
    ]


def _layer_share(projection: Projection, index: int) -> float:
    lines = projection.sightlines
    weather = lines.scene.weather
    eye_m = lines.camera.position_m[2]
    target_m = lines.scene.traffic.position_m[index, 2]
    if not 0 < weather.haze_height_m < max(eye_m, target_m):  # the usual case, and far quicker without numpy
        return 1.0
    return float(haze_layer_share(weather, eye_m, target_m))


def _specimen(projection: Projection, index: int, renderer: Renderer) -> Target:
    lines = projection.sightlines
    scene = lines.scene
    return Target(
        airframe=scene.traffic.fleet.airframe(index),
        axes=scene.traffic.axes[index],
        weather=Weather(scene.weather.visibility_m),
        haze_mode=lines.haze_mode,
        eye_axes=Camera.looking(np.zeros(3), *heading_and_pitch_deg(lines.offset_m[index])).axes,
        layer_share=_layer_share(projection, index),
        source=scene,
        renderer=renderer,
    )
