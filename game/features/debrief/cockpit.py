"""This module finds when the pilot's own cockpit and airframe hide another aircraft.

If the pilot's type is unknown, the cockpits of all the built-in shapes are tried, from an open biplane's to a tanker's.
Where they agree, the answer is taken to hold for any type. Where they differ, Tally cannot tell.
"""

from collections.abc import Iterator
from functools import cache

import numpy as np

from ...core.arrays import Bools, Floats, Ints
from ...core.jobs import Job
from ...optics.camera import lean_fractions, leant_head_m
from ...visibility.occlusion import behind_cockpit, extreme_points_m
from ...world.airframes.airframe import Airframe
from ...world.motion.vectors import Vector
from .pairs import Pair
from .sampling import PairSamples
from .tacview.recording import Recording
from .tacview.shapes import load_shape, shape_ids

_LEAN_STEPS = 64  # The pilot's lean is rounded to this many steps, which moves the eye by 2 mm at most.
_BATCH = 256
# An unknown cockpit is looked up in maps with cells of this size, for which a coarser lean is enough.
_CELL_DEG = 2
_MAP_LEAN_STEPS = 8


def cockpit_cover(recording: Recording, pair: Pair, samples: PairSamples) -> Job[tuple[Bools, Bools]]:
    """Return at which samples the cockpit hides the whole of the other aircraft, and at which that is unknown.

    The pilot looks at the aircraft, which is hidden if its centre and its six extreme points are.
    """
    own = recording.fleet.airframe(pair.own)
    centres_m = samples.bearing * samples.range_m[:, None]
    other_to_own = samples.other_axes @ samples.own_axes.transpose(0, 2, 1)
    tips_m = centres_m[:, None] + extreme_points_m(recording.fleet.airframe(pair.other).mesh) @ other_to_own
    covered = np.zeros(len(centres_m), bool)
    for head_m, rows in _head_positions(own, samples.bearing, _LEAN_STEPS):
        hidden = rows[behind_cockpit(own, head_m, centres_m[rows]) & (samples.range_m[rows] > 0)]
        covered[hidden] = behind_cockpit(own, head_m, tips_m[hidden].reshape(-1, 3)).reshape(-1, 6).all(axis=1)
        yield
    answers = [covered]
    if not recording.knows_cockpit(pair.own):
        right, ahead, up = samples.bearing.T
        columns = (np.degrees(np.arctan2(right, ahead)) + 180).astype(int) % 360 // _CELL_DEG
        rows = np.degrees(np.arccos(up.clip(-1, 1))).astype(int).clip(max=179) // _CELL_DEG
        for shape_id in shape_ids():
            answers.append(_hidden_cells(shape_id)[rows, columns])
            yield
    covered = np.all(answers, axis=0)
    return covered, np.any(answers, axis=0) & ~covered


@cache
def _hidden_cells(shape_id: str) -> Bools:
    """Return a grid of directions, by elevation and bearing, that is True where an airframe's cockpit blocks the view.

    The rows run down from straight up, and the columns right from the tail.
    """
    airframe = load_shape(shape_id)
    centres_deg = np.arange(_CELL_DEG / 2, 360, _CELL_DEG)
    yaw, pitch = np.radians(np.meshgrid(centres_deg - 180, 90 - centres_deg[: 180 // _CELL_DEG]))
    bearing = np.stack([np.sin(yaw) * np.cos(pitch), np.cos(yaw) * np.cos(pitch), np.sin(pitch)], -1).reshape(-1, 3)
    hidden = np.zeros(len(bearing), bool)
    for head_m, rows in _head_positions(airframe, bearing, _MAP_LEAN_STEPS):
        hidden[rows] = behind_cockpit(airframe, head_m, bearing[rows])
    return hidden.reshape(yaw.shape)


def _head_positions(airframe: Airframe, bearing: Floats, steps: int) -> Iterator[tuple[Vector, Ints]]:
    """Group directions by how far the pilot leans to look along them, and yield each head position with its indices.

    `bearing` holds (count, 3) unit vectors. The lean to each side is rounded to this many `steps`.
    """
    right, ahead, up = bearing.T
    lean = lean_fractions(np.degrees(np.arctan2(right, ahead)), np.degrees(np.arcsin(up.clip(-1, 1))))
    leans = np.rint(np.copysign(lean, right) * steps).astype(int)
    for step in np.unique(leans).tolist():
        head_m = leant_head_m(airframe.seat.canopy, abs(step) / steps, 1 if step > 0 else -1)
        (rows,) = (leans == step).nonzero()
        for batch in np.array_split(rows, len(rows) // _BATCH + 1):
            yield head_m, batch
