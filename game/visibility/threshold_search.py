"""This module finds the ranges at which a target appears or vanishes, by drawing it at as few ranges as possible.

A rough estimate of the target's ink, which needs no drawing, says where to start and which ranges can be skipped.
Each crossing of the threshold is then refined by bisection.
"""

from typing import Literal, NamedTuple

import numpy as np

from ..core.arrays import Bools, Floats, Ints
from ..core.jobs import Job
from ..eye import search_range_m
from ..world.level import UNLIMITED_VISIBILITY_M
from .stimulus_renderer import StimulusRenderer
from .viewer import SENSITIVITY_FACTORS

Task = Literal["detect", "aspect"]
RangeInterval = tuple[float, float]  # These are the near and far ends of an interval of range, in metres.
MIN_MARGIN = 1e-3  # Smaller margins are raised to this, so that they have a logarithm.

_FILL_FRACTION = 0.05  # An aircraft covers about this fraction of the square of its width.
_START_INK_ARCMIN2 = {"detect": 0.25, "aspect": 4.0}  # These are near the usual thresholds against the sky.
_CLUTTER_FACTOR = {"detect": 20, "aspect": 6}  # This many times as much ink is needed over scenery.
# The least sensitive person sees a target at the first margin, and the most sensitive misses it at the second.
_OBVIOUS_MARGIN = 1.6
_LOST_MARGIN = 0.6
_SHAPE_TO_DOT_RATIO = 4  # A shape with this many times its dot's ink no longer needs the dot.
_MIN_LOG_JUMP = 0.2  # If the log of ink changes by more from one range to the next, the model has a step there.
_MAX_JUMPS = 12
# A wide aircraft is slow to judge, so it is drawn at fewer ranges.
_WIDE_ARCMIN = 90
_MAX_SEARCHED_ARCMIN = 900


class Margins(NamedTuple):
    """Holds a target's margins at sampled ranges, over each place (sample of scenery).

    Between two ranges, the margin inferred a power law of range.
    """

    range_m: Floats  # The ranges are in ascending order.
    by_place: Floats  # These are the margins, shaped (ranges, places).
    drawn: Bools  # This is False where the margin is far from 1 and was only inferred.

    @property
    def margin(self) -> Floats:
        """Return the margin at each range, as the median over the samples of scenery."""
        return np.asarray(np.median(self.by_place, axis=1))

    def lost_intervals_m(self) -> list[RangeInterval]:
        """Return the intervals in which the target is not seen, nearest first. The last ends at the search's limit."""
        edges_m = [0.0, *_seen_edges_m(self.range_m, self.margin), UNLIMITED_VISIBILITY_M]
        lost = list(zip(edges_m[::2], edges_m[1::2], strict=True))
        return lost[1:] if len(lost) > 1 and lost[0] == (0, 0) else lost

    def threshold_ranges_m(self, margin: float = 1.0) -> Floats:
        """Return the farthest range that has this margin, minus the length of any nearer gaps, for each place.

        So a gap costs its own length. A range that ended at the first gap would jump as the gap opened or closed.
        """
        edges_m = (_seen_edges_m(self.range_m, each / margin) for each in self.by_place.T)
        return np.array([sum(each[1::2]) - sum(each[::2]) for each in edges_m], float)


def _seen_edges_m(range_m: Floats, margin: Floats) -> list[float]:
    """Return the near and far ends of each interval in which the margin is at least 1, as one flat list."""
    logs = np.log(np.maximum(margin, MIN_MARGIN))
    (before,) = np.diff(logs >= 0).nonzero()
    along = logs[before] / (logs[before] - logs[before + 1])
    edges_m: list[float] = (range_m[before] * (range_m[before + 1] / range_m[before]) ** along).tolist()
    if logs[0] >= 0:
        edges_m.insert(0, 0.0)
    if logs[-1] >= 0:
        edges_m.append(UNLIMITED_VISIBILITY_M)
    return edges_m


class ThresholdSearch:
    """Chooses the ranges at which a `StimulusRenderer` draws its target for one task, and collects the results."""

    def __init__(self, renderer: StimulusRenderer, task: Task) -> None:
        self._renderer = renderer
        self._task = task
        self._against_sky = renderer.places == 1
        self._measure = renderer.detection if task == "detect" else renderer.aspect
        drawn = renderer.drawn
        count = len(renderer.ranges_m)
        pixel_arcmin = renderer.viewer.pixel_arcmin
        transmittance = drawn.environment.haze_table.transmittance(drawn.haze_row)
        self._contrast = transmittance * drawn.gain
        self._shape_ink = _FILL_FRACTION * self._contrast * (renderer.width_px * pixel_arcmin) ** 2
        self._dot_ink = transmittance * drawn.dot_opacity * (renderer.dot_px * pixel_arcmin) ** 2
        self._ink = self._shape_ink + self._dot_ink * (task == "detect")
        # Each range and place has a margin and, for detection, a search rate for each of SENSITIVITY_FACTORS.
        self._results = np.zeros((count, renderer.places, 1 + len(SENSITIVITY_FACTORS) * (task == "detect")))
        self._drawn: Bools = np.zeros(count, bool)
        self._known: Bools = np.zeros(count, bool)  # A known margin was either drawn or inferred.

        steps = np.abs(np.diff(np.log(self._ink + MIN_MARGIN)))
        steps[np.diff(drawn.shape) != 0] = np.inf
        jumps = (-steps).argsort(kind="stable")[:_MAX_JUMPS]
        jumps = jumps[steps[jumps] > _MIN_LOG_JUMP]
        stride = 16 if self._against_sky and task == "detect" else 24
        self._coarse_grid: Ints = np.unique(
            np.concatenate([np.arange(0, count, stride), [count - 1], jumps, jumps + 1])
        )
        self._known[self._coarse_grid] = self._ink[self._coarse_grid] == 0

    def margins(self) -> Job[Margins]:
        """Sample a coarse grid of ranges, starting near the likely threshold, and then bisect each crossing."""
        start = _START_INK_ARCMIN2[self._task] * (1 if self._against_sky else _CLUTTER_FACTOR[self._task])
        order = self._coarse_grid[np.abs(np.log(self._ink[self._coarse_grid] / start + 1e-9)).argsort(kind="stable")]
        batch_size = (5 if self._task == "detect" else 2) if self._against_sky else 1
        while len(wanted := order[~self._known[order]][:batch_size]):
            yield from self._draw(wanted)
            for index in wanted.tolist():
                self._infer_from(index)
        if self._task == "detect" and self._against_sky and len(wanted := self._fading_step_ends()):
            yield from self._draw(wanted)
        while len(wanted := self._midpoints()):
            yield from self._draw(wanted)
        return Margins(self._renderer.ranges_m[self._known], self._results[self._known, :, 0], self._drawn[self._known])

    def search_ranges_m(self) -> Job[Floats]:
        """Return the search ranges, shaped (people, places). Call this after `margins`, for the detection task.

        The target is drawn at ever nearer ranges, until most searches would already have found it.
        """
        renderer = self._renderer
        grid = self._coarse_grid
        arcmin = renderer.width_px[grid] * renderer.viewer.pixel_arcmin
        wanted = arcmin < _WIDE_ARCMIN
        wanted[(~wanted & (arcmin < _MAX_SEARCHED_ARCMIN)).nonzero()[0][-3::-3]] = True
        for index in grid[wanted & ~self._drawn[grid] & (self._results[grid, :, 0].max(axis=1) >= 1)][::-1].tolist():
            # The search stops once it has passed the least sensitive person's median and the typical lower quartile.
            insensitive_m, typical_m = np.sort(self._search_ranges_so_far_m(2), axis=1)
            last_m = renderer.ranges_m[grid[wanted & (grid > index)][:1]].sum()
            if min(insensitive_m[renderer.places // 2], typical_m[renderer.places // 4]) > last_m:
                break
            yield from self._draw(np.array([index]))
        return self._search_ranges_so_far_m(len(SENSITIVITY_FACTORS))

    def _search_ranges_so_far_m(self, people: int) -> Floats:
        """Return the search ranges from the rates drawn so far, for the first `people` of SENSITIVITY_FACTORS."""
        used = self._drawn | self._known & (self._results[..., 0].max(axis=1) < 1)
        ranges_m = self._renderer.ranges_m[used]
        rates = self._results[used, :, 1 : 1 + people].T
        return np.array([[search_range_m(ranges_m, each) for each in person] for person in rates])

    def _draw(self, indices: Ints) -> Job[None]:
        self._results[indices] = yield from self._measure(indices)
        self._drawn[indices] = self._known[indices] = True

    def _infer_from(self, index: int) -> None:
        """Infer margins from one drawn range, in proportion to ink, so that other ranges need not be drawn.

        If everybody sees the drawn target, they also see a nearer one with more ink. If nobody sees it, nobody sees a
        farther one with less. That fails where a dot overlaps a shape, because a dark dot can cancel light paint and
        hides the aspect.
        """
        margins = self._results[index, :, 0]
        unknown = self._coarse_grid[~self._known[self._coarse_grid]]
        ranked = np.sort(margins)
        ratio = self._ink[unknown] / self._ink[index]
        lower_quartile, median, upper_quartile = (ranked[len(ranked) * quarter // 4] for quarter in (1, 2, 3))
        if (
            median >= _OBVIOUS_MARGIN
            and lower_quartile >= 1
            and self._shape_ink[index] >= _SHAPE_TO_DOT_RATIO * self._dot_ink[index]
        ):
            dominant_shape = (self._contrast[unknown] >= self._contrast[index] / 2) & (
                self._shape_ink[unknown] >= _SHAPE_TO_DOT_RATIO * self._dot_ink[unknown]
            )
            inferred = (ratio >= 1) & (unknown < index) & dominant_shape
            ratio = np.sqrt(ratio)
        elif median <= _LOST_MARGIN and upper_quartile < 1:
            dot_and_shape_apart = self._dot_ink[index] == 0 or self._renderer.width_px[index] < 2
            dot_hides_aspect = (self._task == "aspect") & (
                self._renderer.dot_px[unknown] >= self._renderer.dot_px[index]
            )
            inferred = (ratio <= 1) & (unknown > index) & (dot_and_shape_apart | dot_hides_aspect)
        else:
            return
        self._results[unknown[inferred], :, 0] = ratio[inferred, None] * margins
        self._known[unknown[inferred]] = True

    def _fading_step_ends(self) -> Ints:
        """Return the undrawn ends of each step in range over which the target has less ink as it comes nearer.

        That is a flaw in the model, even where the target stays easy to see.
        """
        grid = self._coarse_grid
        rising = self._ink[grid[1:]] > self._ink[grid[:-1]]
        ends = np.union1d(grid[1:][rising], grid[:-1][rising])
        return np.asarray(ends[~self._drawn[ends]])

    def _midpoints(self) -> Ints:
        """Return the middle of each step that crosses the threshold and is too long or too steep to interpolate."""
        (known,) = self._known.nonzero()
        logs = np.log(np.maximum(np.median(self._results[known, :, 0], axis=1), MIN_MARGIN))
        max_step = 12 if self._against_sky else 24
        max_log_change = 0.45 if self._against_sky else 1.6
        too_coarse = (np.diff(known) > max_step) | (np.abs(np.diff(logs)) > max_log_change)
        return np.asarray((known[:-1] + known[1:])[np.diff(logs >= 0) & too_coarse & (np.diff(known) > 1)] // 2)
