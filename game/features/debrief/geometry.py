"""This module finds the angles, haze, cloud and cockpit between a pilot and another aircraft, without rendering.

Every quantity is computed for all the sampled times at once, because a crowded recording has many thousands.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ...core.arrays import Bools, Floats, Ints
from ...core.jobs import Job
from ...optics.camera import Camera, head_toward, heading_and_pitch_deg, pilot_camera
from ...optics.environment import Environment
from ...optics.haze import HazeMode, haze_layer_share, haze_rows_at, row_length_m
from ...optics.sightlines import Sightlines
from ...render.aircraft.glints import glint_areas_m2
from ...visibility.target import GROUNDS
from ...world.clouds import cloud_transmittance
from ...world.level import Scenery
from ...world.weather import Weather
from ...world.world import World
from .cockpit import cockpit_cover
from .pairs import Pair
from .sampling import PairSamples
from .tacview.recorded_world import RecordedWorld
from .tacview.recording import SUN_STEP_S, Recording

_SKY_M = 1e6  # This is used as the distance to the ground when there is only sky behind an aircraft.
_CONTRAIL_AGE_S = 1.0  # An aircraft that has just appeared has no contrail for about this long.
_WEATHER_STEP_S = 4.0  # Changing weather is looked up at this interval.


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
    real_transmission: Floats  # This is the fraction of contrast that is left by cloud and by real, smooth haze.
    transmission: Floats  # This is the same fraction for the haze as the game draws it.
    covered: Bools  # The cockpit or the pilot's own aircraft hides the whole of the other aircraft.
    maybe_covered: Bools  # The pilot's type is unknown, and only some cockpits would hide the other aircraft.
    trailing: Bools  # The other aircraft is high enough to leave a contrail.
    surface: Ints  # This is the index in GROUNDS of the surface under the other aircraft, or -1 if that is not known.


def sightlines_toward_other(world: World, pair: Pair, time_s: float, haze_mode: HazeMode) -> Sightlines:
    """Return the sight lines of a pilot who looks straight at the other aircraft, with no cockpit or third aircraft."""
    scene = world.at(time_s).with_only(pair.other)
    traffic = scene.traffic
    other_m = traffic.position_m[pair.other]
    eye_m = pilot_camera(traffic, pair.own, head_toward(traffic, pair.own, other_m)).position_m
    return Sightlines(scene, Camera.looking(eye_m, *heading_and_pitch_deg(other_m - eye_m)), haze_mode)


def haze_reach_m(world: World, pair: Pair, haze_mode: HazeMode) -> float:
    """Return a range beyond which haze always hides the other aircraft, or infinity if there is none."""
    weather = world.weather_at(pair.start_s)
    everywhere = not weather.haze_height_m and not world.level.forecast.change
    return weather.visibility_m if everywhere and haze_mode != "off" else np.inf


def measure_geometry(
    recording: Recording, world: RecordedWorld, pair: Pair, samples: PairSamples, haze_mode: HazeMode
) -> Job[PairGeometry]:
    """Return what lies between and behind the two aircraft at each sample."""
    # The ground's height is slow to find, and does not matter to an aircraft that haze always hides.
    in_reach = samples.range_m.min() < haze_reach_m(world, pair, haze_mode)
    eye_m = (world.motion if in_reach else world.motion.replay).path_m(pair.own, samples.time_s)
    direction = samples.direction
    target_m = eye_m + direction * samples.range_m[:, None]
    visibility_m, cloud, cloud_behind, real, drawn, glint_m2, from_sun_rad = np.zeros((7, len(eye_m)), np.float32)
    transmittance = world.level.haze_table.transmittance
    seed = world.level.scenery.seed
    for weather, part in _weather_periods(world, samples.time_s):
        other_m = target_m[part]
        visibility_m[part] = weather.visibility_m
        cloud[part] = cloud_transmittance(weather, seed, eye_m[part], other_m)
        cloud_behind[part] = 1 - cloud_transmittance(weather, seed, other_m, eye_m[part] + _SKY_M * direction[part])
        share = haze_layer_share(weather, eye_m[part, 2], other_m[:, 2])
        lengths = samples.range_m[part] / row_length_m(weather)
        real[part] = transmittance(haze_rows_at(lengths, share, "smooth")) * cloud[part]
        drawn[part] = transmittance(haze_rows_at(lengths, share, haze_mode)) * cloud[part]
    yield
    (clear,) = (np.maximum(real, drawn) > 0).nonzero()
    for period in _periods(samples.time_s[clear], SUN_STEP_S):
        rows = clear[period]
        middle = rows[len(rows) // 2]
        time_s = float(samples.time_s[middle])
        scenery = Scenery(sun=world.sun_at(time_s))
        camera = Camera.looking(eye_m[middle])
        environment = Environment(camera, world.weather_at(time_s), scenery, sunlit=not world.assumes_daylight)
        sun = scenery.sun.direction
        glint_m2[rows] = glint_areas_m2(environment, (samples.other_axes[rows] @ sun).T, samples.pose[rows].T)
        from_sun_rad[rows] = np.arccos((direction[rows] @ sun).clip(-1, 1))
    yield
    covered, maybe_covered = np.zeros((2, len(eye_m)), bool)
    in_clear_air = PairSamples(*(each[clear] for each in samples))
    covered[clear], maybe_covered[clear] = yield from cockpit_cover(recording, pair, in_clear_air)
    surface = np.full(len(eye_m), -1, np.int8)
    if len(clear):
        found = world.motion.ground.surfaces_under(pair.other, samples.time_s[clear])
        surface[clear] = [GROUNDS.index(each) if each else -1 for each in found]
    return PairGeometry(
        samples.time_s,
        samples.range_m,
        np.abs(samples.pose @ world.fleet.airframe(pair.other).coarse_mesh.areas_m2.T).sum(axis=1) / 2,
        glint_m2,
        samples.pose.astype(np.float32),
        direction[:, 2].astype(np.float32),
        eye_m[:, 2] / np.maximum(np.maximum(-direction[:, 2], eye_m[:, 2] / _SKY_M), 1e-9),
        cloud_behind,
        from_sun_rad,
        visibility_m,
        cloud,
        real,
        drawn,
        covered,
        maybe_covered,
        _trailing(world, pair.other, samples.time_s),
        surface,
    )


def _trailing(world: RecordedWorld, row: int, time_s: Floats) -> Bools:
    """Return whether an aircraft has a contrail behind it at each time."""
    if world.contrails_above_m is None:
        return np.zeros(len(time_s), bool)
    replay = world.motion.replay
    earlier_s = time_s - _CONTRAIL_AGE_S
    altitude_m = np.maximum(replay.path_m(row, time_s)[:, 2], replay.path_m(row, earlier_s)[:, 2])
    return np.asarray(replay.is_present(row, earlier_s) & (altitude_m > world.contrails_above_m))


def _periods(time_s: Floats, step_s: float) -> list[slice]:
    """Split sorted times into runs, each of which is nearest to one multiple of `step_s`."""
    starts = np.diff(np.rint(time_s / step_s), prepend=-np.inf).nonzero()[0].tolist()
    return list(map(slice, starts, [*starts[1:], None]))


def _weather_periods(world: World, time_s: Floats) -> Iterator[tuple[Weather, slice]]:
    """Yield each weather that the sorted times meet, and which of the times it covers."""
    for period in _periods(time_s, _WEATHER_STEP_S) if world.level.forecast.change else [slice(None)]:
        yield world.weather_at(float(time_s[period][0])), period
