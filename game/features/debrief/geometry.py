"""What geometry alone says of a pair over time. Its moments lie closest where things change fastest."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ...core.arrays import Floats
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

# between moments, close in
_SHORTEST_S = 0.25
_LONGEST_S = 4.0
_CLOSE_M = 10_000.0  # beyond this, both grow with the range
_MOST_STEPS = 2000  # of the longest kind: they grow in a flight of hours too
# how far the range may move between moments
_RANGE_SHARE = 0.02
_RANGE_M = 30.0
# and the sight line, in the axes of each aircraft
_BEARING_RAD = math.radians(5)
_POSE_RAD = math.radians(20)
_SKY_M = 1e6  # stands for the distance to the ground behind an aircraft that has none
_ANY_SCREEN = Screen()


class Pair(NamedTuple):
    """Two rows of a fleet, and the time for which both are present."""

    own: int
    other: int
    start_s: float
    end_s: float


class PairGeometry(NamedTuple):
    """Each array has a row for each moment."""

    time_s: Floats
    range_m: Floats
    area_m2: Floats  # roughly what the other shows
    glint_m2: Floats  # of white
    pose: Floats  # (moments, 3): the sight line, in its axes
    rise: Floats  # the sine of the sight line's elevation
    ground_m: Floats  # to the ground behind it
    cloud_behind: Floats  # 0 to 1
    from_sun_rad: Floats
    visibility_m: Floats
    cloud_clear: Floats
    real_transmission: Floats
    transmission: Floats  # with haze as the game draws it
    covered: Floats  # 1 where the cockpit or the pilot's own aircraft hides it


class _Fix(NamedTuple):
    time_s: float
    scene: Scene
    range_m: float
    bearing: Floats  # the sight line, in the pilot's axes
    pose: Floats


def nearest(world: World, pair: Pair, track: PairGeometry) -> Job[tuple[float, float]]:
    """The time and the range of the closest approach, which may lie between two moments."""
    range_m = track.range_m
    last = len(track.range_m) - 1
    (dips,) = ((range_m <= np.append(range_m[1:], np.inf)) & (range_m <= np.append(np.inf, range_m[:-1]))).nonzero()
    found = [(float(range_m.min()), float(track.time_s[range_m.argmin()]))]
    for dip in dips[range_m[dips].argsort(kind="stable")[:4]].tolist():
        early_s, late_s = track.time_s[[max(dip - 1, 0), min(dip + 1, last)]].tolist()
        while late_s - early_s > 1e-3 * max(1, (pair.end_s - pair.start_s) / 1e6):
            one, two = (_fix(world, pair, early_s + (late_s - early_s) * share) for share in (0.49, 0.51))
            early_s, late_s = (early_s, two.time_s) if one.range_m <= two.range_m else (one.time_s, late_s)
            found.append((one.range_m, one.time_s))
            yield
    return min(found)[::-1]


def facing(world: World, pair: Pair, time_s: float, haze_mode: HazeMode) -> Sightlines:
    """Straight at the other aircraft, with no cockpit round the eye and no third aircraft in the sky."""
    scene = world.at(time_s).with_only(pair.other)
    eye_m = _looking(scene, pair).position_m
    camera = Camera.looking(eye_m, *heading_and_pitch_deg(scene.traffic.position_m[pair.other] - eye_m))
    return Sightlines(scene, camera, haze_mode)


def tracking(world: World, pair: Pair, haze_mode: HazeMode, tell: Callable[[float], None]) -> Job[PairGeometry]:
    """`tell` is given the share that is done."""
    length_s = pair.end_s - pair.start_s
    stretch = max(length_s / _MOST_STEPS / _LONGEST_S, 1)
    now = _fix(world, pair, pair.start_s)
    ahead = list[_Fix]()
    rows = [_row(now, pair, haze_mode)]
    while now.time_s < pair.end_s:
        slack = stretch * max(now.range_m / _CLOSE_M, 1)
        if not ahead:
            ahead.append(_fix(world, pair, min(now.time_s + _LONGEST_S * slack, pair.end_s)))
        while _too_far_apart(now, ahead[-1], slack):
            ahead.append(_fix(world, pair, (now.time_s + ahead[-1].time_s) / 2))
        rows.append(_row(now := ahead.pop(), pair, haze_mode))
        tell((now.time_s - pair.start_s) / length_s)
        yield
    return PairGeometry(*map(np.array, zip(*rows, strict=True)))


def _fix(world: World, pair: Pair, time_s: float) -> _Fix:
    scene = world.at(time_s)
    traffic = scene.traffic
    offset_m = traffic.position_m[pair.other] - traffic.position_m[pair.own]
    range_m = math.hypot(*offset_m)
    way = offset_m / max(range_m, 1e-3)
    return _Fix(time_s, scene, range_m, traffic.axes[pair.own] @ way, traffic.axes[pair.other] @ way)


def _too_far_apart(one: _Fix, two: _Fix, slack: float) -> bool:
    steps = (two.time_s - one.time_s) / (_SHORTEST_S * slack)
    turned = math.dist(one.bearing, two.bearing) > _BEARING_RAD or math.dist(one.pose, two.pose) > _POSE_RAD
    closed = abs(two.range_m - one.range_m) > _RANGE_M + _RANGE_SHARE * min(one.range_m, two.range_m)
    return (turned and steps > 1.5) or (closed and steps > 0.75)


def _looking(scene: Scene, pair: Pair) -> Camera:
    traffic = scene.traffic
    return pilot_camera(traffic, pair.own, head_toward(traffic, pair.own, traffic.position_m[pair.other]))


def _row(fix: _Fix, pair: Pair, haze_mode: HazeMode) -> tuple[float | Floats, ...]:
    scene = fix.scene.with_only(pair.other)
    other = pair.other
    camera = _looking(scene, pair)
    real = Sightlines(scene, camera, "smooth")
    drawn = Sightlines(scene, camera, haze_mode)
    clearer = real if real.transmission[other] >= drawn.transmission[other] else drawn
    covered = (
        not clearer.hidden_by(other)
        and hidden_by(Projection(clearer, _ANY_SCREEN, NONE), np.array([other]))[0] is not None
    )
    way = real.offset_m[other] / max(real.range_m[other], 1e-3)
    mesh = scene.traffic.fleet.airframe(other).coarse_mesh
    beyond_m = camera.position_m + _SKY_M * way[None]
    sun = scene.traffic.axes[other] @ scene.scenery.sun.direction
    return (
        fix.time_s,
        fix.range_m,
        np.abs(mesh.areas_m2 @ fix.pose).sum() / 2,
        glint_areas_m2(real.environment, sun[:, None], fix.pose[:, None])[0],
        fix.pose,
        way[2],
        camera.position_m[2] / max(-way[2], camera.position_m[2] / _SKY_M, 1e-9),
        1 - cloud_transmittance(scene.weather, scene.scenery.seed, scene.traffic.position_m[other], beyond_m)[0],
        math.acos(min(max(way @ scene.scenery.sun.direction, -1), 1)),
        scene.weather.visibility_m,
        real.cloud_transmission[other],
        real.transmission[other],
        drawn.transmission[other],
        float(covered),
    )


_GLANCES = 64  # at the range, to put the pairs in order


def pair_of(recording: Recording, own: int, other: int) -> Pair | None:
    """None if they are never there together."""
    starts_s, ends_s = zip(recording.lifetime_s(own), recording.lifetime_s(other), strict=True)
    return Pair(own, other, max(starts_s), min(ends_s)) if own != other and max(starts_s) <= min(ends_s) else None


def pairs_of(recording: Recording, own: int) -> list[Pair]:
    """The other sides first, and in each part those that came nearest."""
    sides = recording.fleet.sides

    def rank(pair: Pair) -> tuple[bool, float]:
        ranges_m = recording.motion.ranges_m(own, pair.other, np.linspace(pair.start_s, pair.end_s, _GLANCES))
        return bool(sides[own]) and sides[pair.other] == sides[own], float(ranges_m.min())

    return sorted(filter(None, (pair_of(recording, own, other) for other in range(len(sides)))), key=rank)


def file_ids(fleet: Fleet) -> list[str]:
    """Without the number that tells a later aircraft from an earlier one of the same id."""
    return [each.partition("-")[0] for each in fleet.ids]


def kind_text(fleet: Fleet, row: int) -> str:
    """To follow its name, which for want of a pilot is its type."""
    kind = fleet.type_names[row] * (fleet.type_names[row] != fleet.names[row])
    return ", ".join(filter(None, [kind, fleet.sides[row]]))


def description(fleet: Fleet, row: int) -> str:
    return ", ".join(filter(None, [kind_text(fleet, row), f"id {fleet.ids[row]}"]))
