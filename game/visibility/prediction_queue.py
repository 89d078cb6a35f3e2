"""This module computes verdicts and ranges for the running game, in the spare time between frames."""

import math
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from functools import partial
from typing import Any, Generic, NamedTuple

import numpy as np
from msgspec import structs

from ..core.errors import InputError
from ..core.jobs import Job, Result, step
from ..optics.camera import Camera, heading_and_pitch_deg
from ..optics.haze import haze_layer_share
from ..optics.screen import NEAR_PLANE_M
from ..optics.sightlines import Sightlines
from ..render.projection import Projection
from ..render.renderer import Quality, Renderer
from ..world.level import Sun
from ..world.trails import Trails
from ..world.weather import Weather
from ..world.world import Scene
from .occlusion import hidden_by
from .ranges import Ranges, measure_curve
from .target import Target
from .verdict import Verdict, Visibility, judge_aircraft, player_visibility
from .viewer import player, real_pilot

_MAX_REQUESTS = 32  # Each `_RequestQueue` remembers this many requests.
_EXPIRY_FRAMES = 3  # A request that is not repeated for this many frames is no longer wanted.
# After each verdict, range predictions get this many slices of work. Otherwise the verdicts on a moving aircraft would
# take all the time.
_RANGE_SLICES = 9

# A result is computed again when any of its inputs has changed by more than that input's tolerance below.
# The first two apply to each component of the unit vectors along the sight line and to the sun, in the aircraft's axes.
_POSE_TOLERANCE = 0.04
_SUN_DIRECTION_TOLERANCE = 0.2
_LOG_VISIBILITY_TOLERANCE = 0.02
_LAYER_SHARE_TOLERANCE = 0.05
# The tolerance for the angle from the sun is a log ratio, because veiling glare is a power of that angle. The sun's
# radius is the smallest angle that matters.
_LOG_SUN_ANGLE_TOLERANCE = 0.1
_SUN_RADIUS_RAD = 0.005
# These tolerances are for the elevations of the sight line and the sun. The sky's colour and the daylight both change
# fastest near the horizon.
_ELEVATION_TOLERANCE = 0.1
_SUN_ELEVATION_TOLERANCE = 0.1
_LOG_RANGE_TOLERANCE = 0.02
_DIRECTION_TOLERANCE = 0.005
_OFF_AXIS_TOLERANCE = 0.02
_TRANSMISSION_TOLERANCE = 0.02
_EYE_TOLERANCE_M = 100.0
_LOG_TRAIL_TOLERANCE = 0.3
_TRAIL_REACH_M = 1000.0  # A trail's weight in `_trail_area_m2` falls by a factor of e over about this distance.


class RangePair(NamedTuple):
    """Holds a real pilot's ranges and the player's, for the same aircraft."""

    real: Ranges
    player: Ranges


@dataclass(frozen=True)
class QueuedResult(Generic[Result]):
    """Holds the latest result for a request. If it is not `current`, it is slightly old and is being computed again.

    Once a moving aircraft has made a result stale, no result is current until the aircraft stops. This keeps a
    marker for stale results from flickering.
    """

    value: Result
    current: bool


class _Inputs(NamedTuple):
    """Holds the inputs of a prediction, so that two frames can be compared."""

    # These are the numeric inputs, each divided by its tolerance, so a change of over 1 calls for a new result.
    scaled_inputs: tuple[float, ...]
    exact_key: Hashable  # This identifies everything else that could change the result a little.
    # This is the scenery's rendering quality, which rises after everything has stopped moving.
    quality: Quality | None = None

    def is_near(self, other: "_Inputs") -> bool:
        return all(
            abs(mine - theirs) <= 1 for mine, theirs in zip(self.scaled_inputs, other.scaled_inputs, strict=True)
        )

    def is_same(self, other: "_Inputs") -> bool:
        """Return whether the inputs are equal, apart from the quality."""
        return self.exact_key == other.exact_key and self.scaled_inputs == other.scaled_inputs


@dataclass
class _Request:
    """Holds a prediction that the game asks for on every frame: its latest inputs, and its latest result."""

    inputs: _Inputs
    frame: int  # This is the last frame that made the request.
    # This starts the job that computes a new result. It is None while none is needed.
    solve: Callable[[], Job[Any]] | None = None
    solved_inputs: _Inputs | None = None  # These are the inputs from which `value` was computed.
    value: Any = None
    stale: bool = False  # This is True from when a result goes stale until the inputs stop changing.


class _RequestQueue:
    """Queues the requests for one kind of prediction, verdicts or ranges, and computes their results in turn."""

    def __init__(self) -> None:
        self._requests: dict[Hashable, _Request] = {}  # The request that has waited longest is first.
        self._job: tuple[_Request, Job[None]] | None = None

    @property
    def busy(self) -> bool:
        return self._job is not None

    def pending_keys(self) -> list[Hashable]:
        return [key for key, each in self._requests.items() if each.solve]

    def request(
        self, key: Hashable, now: _Inputs, solve: Callable[[], Job[Result]], frame: int
    ) -> QueuedResult[Result] | None:
        """Record a request in this frame, and return its latest result, or None if it has none yet.

        `key` identifies the request from frame to frame, `now` holds its inputs, and `solve` starts its job.
        """
        request = self._requests.setdefault(key, _Request(now, frame))
        current = request.solved_inputs is not None and request.solved_inputs.is_near(now)
        if not current and frame - request.frame >= _EXPIRY_FRAMES:  # The result is too old to show.
            request.solved_inputs = request.value = None
        # Once nothing moves, an approximate result is replaced by the exact one.
        exact = request.solved_inputs == now
        needs_exact = request.inputs.is_same(now) and not exact
        # Equal inputs show that the aircraft has stopped only if they come from different frames.
        if not (needs_exact and current and request.frame == frame):
            request.solve = solve if needs_exact or not current else None
        if not current:
            request.stale = request.value is not None
        elif request.frame != frame and request.inputs.scaled_inputs == now.scaled_inputs:
            request.stale = False
        request.inputs = now
        request.frame = frame
        if len(self._requests) > _MAX_REQUESTS:
            del self._requests[min(self._requests, key=lambda each: self._requests[each].frame)]
        return None if request.value is None else QueuedResult(request.value, current and not request.stale)

    def drop_expired_work(self, frame: int) -> None:
        """Drop the jobs of requests that are no longer repeated, since each holds a whole scene. Their results stay."""
        if self._job and frame - self._job[0].frame >= _EXPIRY_FRAMES:
            self._job = None
        for request in self._requests.values():
            if frame - request.frame >= _EXPIRY_FRAMES:
                request.solve = None

    def work(self) -> bool:
        """Run one slice of work. Return False if there is nothing to do."""
        if self._job is None:
            if not (pending := self.pending_keys()):
                return False
            # A request with no result at all goes first.
            key = min(pending, key=lambda each: self._requests[each].solved_inputs is not None)
            request = self._requests[key] = self._requests.pop(key)
            self._job = request, _solve(request)
        if step(self._job[1]):
            self._job = None
        return True


def _solve(request: _Request) -> Job[None]:
    """Compute a request's result. The request stays pending if its inputs have changed too much meanwhile."""
    inputs = request.inputs
    solve = request.solve
    try:
        request.value = (yield from solve()) if solve else None
    except InputError:  # A user's model has no value at some range. The game reports that if an aircraft gets there.
        request.value = None
    request.solved_inputs = inputs
    if inputs.is_near(request.inputs):
        request.solve = None


class PredictionQueue:
    """Computes predictions in the background. Repeat a request on every frame, and it returns the latest result.

    A request returns None until its first result is ready, and always for the aircraft that carries the camera.
    """

    def __init__(self, renderer: Renderer) -> None:
        self._renderer = renderer
        self._verdicts = _RequestQueue()
        self._ranges = _RequestQueue()
        self._frame = 0
        # Range predictions get this many more slices of work before the next verdict starts.
        self._range_slices_due = 0
        # All panes share the real pilot's latest ranges.
        self._real_ranges: tuple[Hashable, Ranges] | None = None
        self._latest_inputs: tuple[Hashable, tuple[float, ...]] = (None, ())

    def ranges(self, projection: Projection, index: int) -> QueuedResult[RangePair] | None:
        """Request the detection and aspect ranges of an aircraft, as it is now posed and lit, with its trails.

        They are measured against the sky, at the centre of the screen. The search range is not computed.
        """
        if not projection.sightlines.others[index]:
            return None
        now = _Inputs(self._range_inputs(projection.sightlines, index), None)
        solve = partial(self._predict, projection, index, now)
        return self._ranges.request(_request_key(projection, index), now, solve, self._frame)

    def verdict(self, projection: Projection, index: int, quality: Quality) -> QueuedResult[Verdict] | None:
        """Request how visible an aircraft is now, to a real pilot and to the player, with scenery of this quality."""
        return self._request_verdict(judge_aircraft, projection, index, quality)

    def player_visibility(
        self, projection: Projection, index: int, quality: Quality
    ) -> QueuedResult[Visibility] | None:
        """Request how visible an aircraft is now to the player alone, which is quicker than `verdict`."""
        return self._request_verdict(player_visibility, projection, index, quality)

    def _request_verdict(
        self,
        judge: Callable[[Projection, int, Renderer, Quality], Job[Result]],
        projection: Projection,
        index: int,
        quality: Quality,
    ) -> QueuedResult[Result] | None:
        sightlines = projection.sightlines
        if not sightlines.others[index]:
            return None
        traffic = sightlines.scene.traffic
        camera = sightlines.camera
        direction = sightlines.offset_m[index] / projection.inputs.range_m[index]
        scaled_inputs = (
            *self._range_inputs(projection.sightlines, index),
            math.log(projection.inputs.range_m[index]) / _LOG_RANGE_TOLERANCE,
            sightlines.transmission.item(index) / _TRANSMISSION_TOLERANCE,
            *(direction / _DIRECTION_TOLERANCE).tolist(),
            *(camera.axes @ direction / _OFF_AXIS_TOLERANCE).tolist(),
            *(camera.position_m / _EYE_TOLERANCE_M).tolist(),
            2 * (hidden_by(projection, np.array([index]))[0] is None),
        )
        exact_key = sightlines.environment.cache_key, hash(traffic.position_m.tobytes()), _trails_key(sightlines.scene)
        key = judge, _request_key(projection, index), quality.textured, camera.aboard
        solve = partial(judge, projection, index, self._renderer, quality)
        return self._verdicts.request(key, _Inputs(scaled_inputs, exact_key, quality), solve, self._frame)

    def work(self) -> bool:
        """Run one slice of work, giving priority to verdicts. Return False if there is nothing to do."""
        if self._range_slices_due and self._ranges.work():
            self._range_slices_due -= 1
            return True
        self._range_slices_due = 0
        if self._verdicts.work():
            self._range_slices_due = 0 if self._verdicts.busy else _RANGE_SLICES
            return True
        return self._ranges.work()

    @property
    def busy(self) -> bool:
        """Return whether any requested result is still to come."""
        return bool(self._verdicts.pending_keys() or self._ranges.pending_keys())

    def begin_frame(self) -> None:
        """Start a new frame, before its requests. A request that several frames have not repeated is dropped."""
        self._frame += 1
        self._latest_inputs = (None, ())
        self._verdicts.drop_expired_work(self._frame)
        self._ranges.drop_expired_work(self._frame)

    def _range_inputs(self, sightlines: Sightlines, index: int) -> tuple[float, ...]:
        """Return `_range_inputs`, reusing the last result, because every pane of a frame asks for the same."""
        if self._latest_inputs[0] != (sightlines, index):
            self._latest_inputs = (sightlines, index), _range_inputs(sightlines, index)
        return self._latest_inputs[1]

    def _predict(self, projection: Projection, index: int, now: _Inputs) -> Job[RangePair]:
        target = _target_for(projection, index, self._renderer)
        scene = projection.sightlines.scene
        key = target.airframe, scene.haze_table, scene.scenery.sun, now.scaled_inputs
        if self._real_ranges is None or self._real_ranges[0] != key:
            self._real_ranges = key, (yield from measure_curve(target, real_pilot(), search=False)).ranges()
        real = self._real_ranges[1]
        you = player(projection.model, projection.screen)
        return RangePair(real, (yield from measure_curve(target, you, search=False)).ranges())


def _request_key(projection: Projection, index: int) -> Hashable:
    """Return the key that identifies an aircraft and its viewer from frame to frame."""
    sightlines = projection.sightlines
    screen = projection.screen
    scene = sightlines.scene
    fleet = scene.traffic.fleet
    land = structs.replace(scene.scenery, sun=Sun())  # The sun is left out of the key, because it may move.
    viewer = projection.model, screen, screen.monitor.sensitivity
    air = sightlines.haze_mode, scene.haze_table, scene.weather.contrails_above_m
    return fleet.ids[index], fleet.airframe(index), viewer, air, land


def _range_inputs(sightlines: Sightlines, index: int) -> tuple[float, ...]:
    """Return the inputs that affect an aircraft's ranges, each divided by its tolerance."""
    scene = sightlines.scene
    axes = scene.traffic.axes[index]
    direction = sightlines.offset_m[index] / max(sightlines.range_m.item(index), NEAR_PLANE_M)
    sun = scene.scenery.sun
    sunward = sun.direction
    return (
        *(axes @ direction / _POSE_TOLERANCE).tolist(),
        *(axes @ sunward / _SUN_DIRECTION_TOLERANCE).tolist(),
        math.log(math.dist(direction, sunward) + _SUN_RADIUS_RAD) / _LOG_SUN_ANGLE_TOLERANCE,
        math.sqrt(max(direction[2], 0)) / _ELEVATION_TOLERANCE,
        math.asinh(sun.elevation) / _SUN_ELEVATION_TOLERANCE,
        math.log(scene.weather.visibility_m) / _LOG_VISIBILITY_TOLERANCE,
        _layer_share(sightlines, index) / _LAYER_SHARE_TOLERANCE,
        math.log1p(_trail_area_m2(scene, index)) / _LOG_TRAIL_TOLERANCE,
    )


def _own_trails(scene: Scene, index: int) -> tuple[Trails, ...]:
    """Return the trails that an aircraft has made, relative to its position."""
    if not scene.trails:
        return ()
    return tuple(each.moved(-scene.traffic.position_m[index]) for each in scene.with_only(index).trails)


def _trail_area_m2(scene: Scene, index: int) -> float:
    """Return the area times the opacity of an aircraft's trails, weighted towards the parts that are near it."""
    total_m2 = 0.0
    for each in _own_trails(scene, index):
        nearness = np.exp(-np.linalg.norm(each.points_m, axis=2) / _TRAIL_REACH_M)
        widths_m = nearness * each.width_m * each.opacity
        lengths_m = np.linalg.norm(np.diff(each.points_m, axis=1), axis=2)
        total_m2 += float(np.nansum(lengths_m * (widths_m[:, 1:] + widths_m[:, :-1]) / 2))
    return total_m2


def _trails_key(scene: Scene) -> Hashable:
    return tuple(hash(each.points_m.tobytes()) for each in scene.trails)


def _layer_share(sightlines: Sightlines, index: int) -> float:
    """Return the fraction of the sight line to an aircraft that lies in the haze layer."""
    weather = sightlines.scene.weather
    eye_m = sightlines.camera.position_m[2]
    target_m = sightlines.scene.traffic.position_m[index, 2]
    if not 0 < weather.haze_height_m < max(eye_m, target_m):
        return 1.0  # This is the usual case, and is far quicker without numpy.
    return float(haze_layer_share(weather, eye_m, target_m))


def _target_for(projection: Projection, index: int, renderer: Renderer) -> Target:
    """Return a target that is posed and lit as one of the scene's aircraft is now."""
    sightlines = projection.sightlines
    scene = sightlines.scene
    return Target(
        airframe=scene.traffic.fleet.airframe(index),
        axes=scene.traffic.axes[index],
        weather=Weather(scene.weather.visibility_m),
        haze_mode=sightlines.haze_mode,
        eye_axes=Camera.looking(np.zeros(3), *heading_and_pitch_deg(sightlines.offset_m[index])).axes,
        layer_share=_layer_share(sightlines, index),
        source=scene,
        renderer=renderer,
        trails=_own_trails(scene, index),
    )
