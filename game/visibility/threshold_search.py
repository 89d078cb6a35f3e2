"""Chooses the ranges at which to draw a specimen: few, but enough to find wherever it appears or vanishes.

A rough figure for its ink, which costs nothing, says where to start and what need not be drawn.
"""

from typing import Literal, NamedTuple

import numpy as np

from ..core.arrays import Bools, Floats, Ints
from ..core.jobs import Job
from ..eye import search_range_m
from ..world.level import UNLIMITED_VISIBILITY_M
from .stimulus import PEOPLE, StimulusRenderer

Stretch = tuple[float, float]  # of range, in metres: near, then far
FAINTEST = 1e-3  # a margin that stands for none, so that it has a logarithm


class Margins(NamedTuple):
    """At 1 and above it is seen. Between samples, a margin is a power of range."""

    range_m: Floats  # rising
    by_place: Floats  # (ranges, places)
    drawn: Bools  # the others are far from 1, and only inferred

    @property
    def margin(self) -> Floats:
        """At each range, in the middling place."""
        return np.asarray(np.median(self.by_place, axis=1))

    def lost_m(self) -> list[Stretch]:
        """Each stretch in which it is not seen, nearest first. The last runs to the end of the search."""
        edges_m = [0.0, *_seen_edges_m(self.range_m, self.margin), UNLIMITED_VISIBILITY_M]
        lost = list(zip(edges_m[::2], edges_m[1::2], strict=True))
        return lost[1:] if len(lost) > 1 and lost[0] == (0, 0) else lost

    def reach_m(self, margin: float = 1.0) -> Floats:
        """For each place, the farthest range with this margin, less any gaps nearer in.

        So a gap costs its own length. A range that ended at the first gap would leap as the gap opened or closed.
        """
        edges_m = (_seen_edges_m(self.range_m, each / margin) for each in self.by_place.T)
        return np.array([sum(each[1::2]) - sum(each[::2]) for each in edges_m], float)


def _seen_edges_m(range_m: Floats, margin: Floats) -> list[float]:
    """The near and far end of each stretch in which it is seen."""
    logs = np.log(np.maximum(margin, FAINTEST))
    (before,) = np.diff(logs >= 0).nonzero()
    along = logs[before] / (logs[before] - logs[before + 1])
    edges_m: list[float] = (range_m[before] * (range_m[before + 1] / range_m[before]) ** along).tolist()
    return [0.0] * int(logs[0] >= 0) + edges_m + [UNLIMITED_VISIBILITY_M] * int(logs[-1] >= 0)


Task = Literal["detect", "aspect"]

_FILL = 0.05  # about the share of its width squared that an aircraft inks
_FIRST_INK = {"detect": 0.25, "aspect": 4.0}  # arcmin², near the usual threshold against the sky
_CLUTTER = {"detect": 20, "aspect": 6}  # times as much is needed over scenery
# margins that are beyond what the dullest eye needs, and short of what the keenest does
_PLAIN = 1.6
_LOST = 0.6
_OUTGROWN = 4  # times a dot's ink, from which a shape no longer needs it
# of the log of ink, from one range to the next: the model has a step there
_JUMP = 0.2
_MOST_JUMPS = 12
# a wide aircraft is slow to judge, so it is drawn at fewer ranges
_WIDE_ARCMIN = 90
_WIDEST_SEARCHED_ARCMIN = 900


class ThresholdSearch:
    def __init__(self, stage: StimulusRenderer, task: Task) -> None:
        self._stage = stage
        self._task = task
        self._plain = stage.places == 1
        self._read = stage.detection if task == "detect" else stage.aspect
        drawn = stage.drawn
        count = len(stage.ranges_m)
        pixel_arcmin = stage.viewer.pixel_arcmin
        kept = drawn.environment.haze_table.transmittance(drawn.haze_row)
        self._contrast = kept * drawn.gain
        self._shape = _FILL * self._contrast * (stage.width_px * pixel_arcmin) ** 2
        self._dot = kept * drawn.dot_opacity * (stage.dot_px * pixel_arcmin) ** 2
        self._ink = self._shape + self._dot * (task == "detect")
        self._figures = np.zeros((count, stage.places, 1 + len(PEOPLE) * (task == "detect")))
        self._drawn: Bools = np.zeros(count, bool)
        self._known: Bools = np.zeros(count, bool)

        steps = np.abs(np.diff(np.log(self._ink + FAINTEST)))
        steps[np.diff(drawn.shape) != 0] = np.inf
        jumps = (-steps).argsort(kind="stable")[:_MOST_JUMPS]
        jumps = jumps[steps[jumps] > _JUMP]
        stride = 16 if self._plain and task == "detect" else 24
        self._first: Ints = np.unique(np.concatenate([np.arange(0, count, stride), [count - 1], jumps, jumps + 1]))
        self._known[self._first] = self._ink[self._first] == 0

    def margins(self) -> Job[Margins]:
        start = _FIRST_INK[self._task] * (1 if self._plain else _CLUTTER[self._task])
        order = self._first[np.abs(np.log(self._ink[self._first] / start + 1e-9)).argsort(kind="stable")]
        at_once = 1 if not self._plain else 5 if self._task == "detect" else 2
        while len(wanted := order[~self._known[order]][:at_once]):
            yield from self._draw(wanted)
            for index in wanted.tolist():
                self._infer_from(index)
        if self._task == "detect" and self._plain and len(wanted := self._fading()):
            yield from self._draw(wanted)
        while len(wanted := self._middles()):
            yield from self._draw(wanted)
        return Margins(self._stage.ranges_m[self._known], self._figures[self._known, :, 0], self._drawn[self._known])

    def search_m(self) -> Job[Floats]:
        """(PEOPLE, places), after `margins` for detection. It draws on inward until most searches have ended."""
        stage = self._stage
        first = self._first
        arcmin = stage.width_px[first] * stage.viewer.pixel_arcmin
        wanted = arcmin < _WIDE_ARCMIN
        wanted[(~wanted & (arcmin < _WIDEST_SEARCHED_ARCMIN)).nonzero()[0][-3::-3]] = True
        for index in first[wanted & ~self._drawn[first] & (self._figures[first, :, 0].max(axis=1) >= 1)][::-1].tolist():
            # The dullest eye in the middling place, and the usual eye in a poor one.
            dull_m, usual_m = np.sort(self._searches_m(2), axis=1)
            last_m = stage.ranges_m[first[wanted & (first > index)][:1]].sum()
            if min(dull_m[stage.places // 2], usual_m[stage.places // 4]) > last_m:
                break
            yield from self._draw(np.array([index]))
        return self._searches_m(len(PEOPLE))

    def _searches_m(self, people: int) -> Floats:
        used = self._drawn | self._known & (self._figures[..., 0].max(axis=1) < 1)
        ranges_m = self._stage.ranges_m[used]
        rates = self._figures[used, :, 1 : 1 + people].T
        return np.array([[search_range_m(ranges_m, each) for each in person] for person in rates])

    def _draw(self, which: Ints) -> Job[None]:
        self._figures[which] = yield from self._read(which)
        self._drawn[which] = self._known[which] = True

    def _infer_from(self, index: int) -> None:
        """Whatever has more ink than a plain aircraft is plain, and whatever has less than a lost one is lost.

        Not so where a dot meets a shape: a dark dot can cancel light paint, and it hides aspect.
        """
        margins = self._figures[index, :, 0]
        rest = self._first[~self._known[self._first]]
        ranked = np.sort(margins)
        ratio = self._ink[rest] / self._ink[index]
        poor, middling, good = (ranked[len(ranked) * quarter // 4] for quarter in (1, 2, 3))
        if middling >= _PLAIN and poor >= 1 and self._shape[index] >= _OUTGROWN * self._dot[index]:
            bold = (self._contrast[rest] >= self._contrast[index] / 2) & (
                self._shape[rest] >= _OUTGROWN * self._dot[rest]
            )
            follows = (ratio >= 1) & (rest < index) & bold
            ratio = np.sqrt(ratio)
        elif middling <= _LOST and good < 1:
            unmixed = self._dot[index] == 0 or self._stage.width_px[index] < 2
            hidden_too = (self._task == "aspect") & (self._stage.dot_px[rest] >= self._stage.dot_px[index])
            follows = (ratio <= 1) & (rest > index) & (unmixed | hidden_too)
        else:
            return
        self._figures[rest[follows], :, 0] = ratio[follows, None] * margins
        self._known[rest[follows]] = True

    def _fading(self) -> Ints:
        """Both ends of each step in which it loses ink as it closes. That is a flaw even where it stays plain."""
        first = self._first
        rising = self._ink[first[1:]] > self._ink[first[:-1]]
        ends = np.union1d(first[1:][rising], first[:-1][rising])
        return np.asarray(ends[~self._drawn[ends]])

    def _middles(self) -> Ints:
        """Of each step across the threshold that is too long or too steep to draw a line over."""
        (known,) = self._known.nonzero()
        logs = np.log(np.maximum(np.median(self._figures[known, :, 0], axis=1), FAINTEST))
        longest, steepest = (12, 0.45) if self._plain else (24, 1.6)
        rough = (np.diff(known) > longest) | (np.abs(np.diff(logs)) > steepest)
        return np.asarray((known[:-1] + known[1:])[np.diff(logs >= 0) & rough & (np.diff(known) > 1)] // 2)
