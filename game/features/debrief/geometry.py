"""This module samples where another aircraft lies relative to the pilot's over time, without rendering.

It also lists the pairs in a recording. A pair is the pilot's aircraft and one other that is present at the same time.

The sampling is adaptive: samples lie closest together where the range or the sight line changes fastest.
"""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ...core.arrays import Floats, lowest_local_minima
from ...core.jobs import Job
from ...models.built_in import NONE
from ...optics.camera import Camera, head_toward, heading_and_pitch_deg, pilot_camera
from ...optics.haze import HazeMode
from ...optics.screen import Screen
from ...optics.sightlines import Sightlines
from ...render.aircraft.glints import glint_areas_m2
from ...render.projection import Projection
from ...visibility.occlusion import hidden_by
from ...world.clouds import cloud_transmittance
from ...world.motion.traffic import Fleet
from ...world.world import Scene, World
from .tacview.recording import Recording

# These are the shortest and longest intervals between samples, at close range.
_SHORTEST_S = 0.25
_LONGEST_S = 4.0
_CLOSE_M = 10_000.0  # Beyond this range, both intervals grow in proportion to the range.
# A long flight has its sampling intervals stretched, so that this many of the longest interval span it.
_MAX_STEPS = 2000
# Between two samples, the range may change by this fraction plus this distance. More calls for a sample between.
_RANGE_STEP_FRACTION = 0.02
_RANGE_STEP_M = 30.0
# Between two samples, the sight line may turn this far relative to the pilot's aircraft, and to the other aircraft.
_BEARING_STEP_RAD = math.radians(5)
_POSE_STEP_RAD = math.radians(20)
_SKY_M = 1e6  # This is used as the distance to the ground when there is only sky behind an aircraft.
_ORDERING_SAMPLES = 64  # To list the other aircraft nearest first, the range to each is sampled this many times.
_ANY_SCREEN = Screen()


class Pair(NamedTuple):
    """Identifies the pilot's aircraft and one other by their indices in the fleet, and says when both are present."""

    own: int
    other: int
    start_s: float
    end_s: float


class PairGeometry(NamedTuple):
    """Holds the range, angles, haze and cloud between a pilot and another aircraft, with a row for each time."""

    time_s: Floats
    range_m: Floats
    area_m2: Floats  # This is roughly the other aircraft's projected area.
    glint_m2: Floats  # A white surface of this area would be as bright as the aircraft's glints.
    pose: Floats  # This is the sight line in the other aircraft's axes, shaped (samples, 3).
    elevation_sine: Floats  # This is the sine of the sight line's elevation.
    ground_m: Floats  # This is the distance from the eye to the ground behind the aircraft.
    cloud_behind: Floats  # This is the opacity of the cloud behind the aircraft, from 0 to 1.
    from_sun_rad: Floats
    visibility_m: Floats
    cloud_transmission: Floats  # This is the fraction of light that passes through the cloud on the sight line.
    real_transmission: Floats
    # This is the fraction of contrast left by the game's haze. `real_transmission` is the same for real, smooth haze.
    transmission: Floats
    covered: Floats  # This is 1 where the cockpit or the pilot's own aircraft hides the other, and 0 elsewhere.


class _Sample(NamedTuple):
    """Holds the other aircraft's range and direction from the pilot's aircraft at one time."""

    time_s: float
    scene: Scene
    range_m: float
    bearing: Floats  # This is the sight line in the axes of the pilot's aircraft.
    pose: Floats  # This is the sight line in the other aircraft's axes.


def closest_approach(world: World, pair: Pair, track: PairGeometry) -> Job[tuple[float, float]]:
    """Return the time and the range at which the two aircraft come closest.

    It may lie between samples, so the four deepest local minima are refined by dichotomous search.
    """
    range_m = track.range_m
    last = len(track.range_m) - 1
    found = [(float(range_m.min()), float(track.time_s[range_m.argmin()]))]
    for minimum in lowest_local_minima(range_m, 4).tolist():
        early_s, late_s = track.time_s[[max(minimum - 1, 0), min(minimum + 1, last)]].tolist()
        while late_s - early_s > 1e-3 * max(1, (pair.end_s - pair.start_s) / 1e6):
            earlier, later = (_sample_at(world, pair, early_s + (late_s - early_s) * share) for share in (0.49, 0.51))
            if earlier.range_m <= later.range_m:
                late_s = later.time_s
            else:
                early_s = earlier.time_s
            found.append((earlier.range_m, earlier.time_s))
            yield
    return min(found)[::-1]


def sightlines_toward_other(world: World, pair: Pair, time_s: float, haze_mode: HazeMode) -> Sightlines:
    """Return the sight lines of a pilot who looks straight at the other aircraft, with no cockpit or third aircraft."""
    scene = world.at(time_s).with_only(pair.other)
    eye_m = _camera_toward_other(scene, pair).position_m
    camera = Camera.looking(eye_m, *heading_and_pitch_deg(scene.traffic.position_m[pair.other] - eye_m))
    return Sightlines(scene, camera, haze_mode)


def sample_geometry(
    world: World, pair: Pair, haze_mode: HazeMode, on_progress: Callable[[float], None]
) -> Job[PairGeometry]:
    """Sample the two aircraft's relative geometry for as long as both are present.

    `on_progress` is called with the fraction that is done.
    """
    length_s = pair.end_s - pair.start_s
    stretch = max(length_s / _MAX_STEPS / _LONGEST_S, 1)
    now = _sample_at(world, pair, pair.start_s)
    ahead = list[_Sample]()
    rows = [_geometry_row(now, pair, haze_mode)]
    while now.time_s < pair.end_s:
        slack = stretch * max(now.range_m / _CLOSE_M, 1)
        if not ahead:
            ahead.append(_sample_at(world, pair, min(now.time_s + _LONGEST_S * slack, pair.end_s)))
        while _too_far_apart(now, ahead[-1], slack):
            ahead.append(_sample_at(world, pair, (now.time_s + ahead[-1].time_s) / 2))
        rows.append(_geometry_row(now := ahead.pop(), pair, haze_mode))
        on_progress((now.time_s - pair.start_s) / length_s)
        yield
    return PairGeometry(*map(np.array, zip(*rows, strict=True)))


def _sample_at(world: World, pair: Pair, time_s: float) -> _Sample:
    scene = world.at(time_s)
    traffic = scene.traffic
    offset_m = traffic.position_m[pair.other] - traffic.position_m[pair.own]
    range_m = math.hypot(*offset_m)
    direction = offset_m / max(range_m, 1e-3)
    return _Sample(time_s, scene, range_m, traffic.axes[pair.own] @ direction, traffic.axes[pair.other] @ direction)


def _too_far_apart(earlier: _Sample, later: _Sample, slack: float) -> bool:
    """Return whether the range or the sight line changes so much between two samples that another is needed.

    Samples that are already about `slack` times `_SHORTEST_S` apart are never divided.
    """
    steps = (later.time_s - earlier.time_s) / (_SHORTEST_S * slack)
    turned = (
        math.dist(earlier.bearing, later.bearing) > _BEARING_STEP_RAD
        or math.dist(earlier.pose, later.pose) > _POSE_STEP_RAD
    )
    closed = abs(later.range_m - earlier.range_m) > _RANGE_STEP_M + _RANGE_STEP_FRACTION * min(
        earlier.range_m, later.range_m
    )
    return (turned and steps > 1.5) or (closed and steps > 0.75)


def _camera_toward_other(scene: Scene, pair: Pair) -> Camera:
    traffic = scene.traffic
    return pilot_camera(traffic, pair.own, head_toward(traffic, pair.own, traffic.position_m[pair.other]))


def _geometry_row(sample: _Sample, pair: Pair, haze_mode: HazeMode) -> tuple[float | Floats, ...]:
    """Return one sample's values, in the order of the fields of `PairGeometry`."""
    scene = sample.scene.with_only(pair.other)
    other = pair.other
    camera = _camera_toward_other(scene, pair)
    real = Sightlines(scene, camera, "smooth")
    drawn = Sightlines(scene, camera, haze_mode)
    clearer = real if real.transmission[other] >= drawn.transmission[other] else drawn
    covered = (
        not clearer.hidden_by(other)
        and hidden_by(Projection(clearer, _ANY_SCREEN, NONE), np.array([other]))[0] is not None
    )
    direction = real.offset_m[other] / max(real.range_m[other], 1e-3)
    mesh = scene.traffic.fleet.airframe(other).coarse_mesh
    beyond_m = camera.position_m + _SKY_M * direction[None]
    sun = scene.traffic.axes[other] @ scene.scenery.sun.direction
    return (
        sample.time_s,
        sample.range_m,
        np.abs(mesh.areas_m2 @ sample.pose).sum() / 2,
        glint_areas_m2(real.environment, sun[:, None], sample.pose[:, None])[0],
        sample.pose,
        direction[2],
        camera.position_m[2] / max(-direction[2], camera.position_m[2] / _SKY_M, 1e-9),
        1 - cloud_transmittance(scene.weather, scene.scenery.seed, scene.traffic.position_m[other], beyond_m)[0],
        math.acos(min(max(direction @ scene.scenery.sun.direction, -1), 1)),
        scene.weather.visibility_m,
        real.cloud_transmission[other],
        real.transmission[other],
        drawn.transmission[other],
        float(covered),
    )


def pair_of(recording: Recording, own: int, other: int) -> Pair | None:
    """Return the `Pair` of two aircraft, or None if they are the same aircraft or are never present together."""
    starts_s, ends_s = zip(recording.lifetime_s(own), recording.lifetime_s(other), strict=True)
    return Pair(own, other, max(starts_s), min(ends_s)) if own != other and max(starts_s) <= min(ends_s) else None


def pairs_of(recording: Recording, own: int) -> list[Pair]:
    """Return a `Pair` of the aircraft `own` with each other aircraft, enemies first and then by nearest range."""
    sides = recording.fleet.sides

    def rank(pair: Pair) -> tuple[bool, float]:
        ranges_m = recording.motion.ranges_m(own, pair.other, np.linspace(pair.start_s, pair.end_s, _ORDERING_SAMPLES))
        return bool(sides[own]) and sides[pair.other] == sides[own], float(ranges_m.min())

    return sorted(filter(None, (pair_of(recording, own, other) for other in range(len(sides)))), key=rank)


def file_ids(fleet: Fleet) -> list[str]:
    """Return the ids as the file gives them, without the suffix that separates aircraft that reuse an id."""
    return [each.partition("-")[0] for each in fleet.ids]


def kind_text(fleet: Fleet, row: int) -> str:
    """Return an aircraft's type and coalition, to print after its name. The type is left out if it is also the name."""
    kind = "" if fleet.type_names[row] == fleet.names[row] else fleet.type_names[row]
    return ", ".join(filter(None, [kind, fleet.sides[row]]))


def aircraft_description(fleet: Fleet, row: int) -> str:
    """Return an aircraft's type, coalition and id, to print after its name."""
    return ", ".join(filter(None, [kind_text(fleet, row), f"id {fleet.ids[row]}"]))
