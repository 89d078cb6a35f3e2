"""How far a specimen can be detected and its aspect read, by a real eye and by the player."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..core.arrays import Floats
from ..eye.observer import CONFIDENCE, aspect_margin, element_arcmin, real_margin
from ..models.model import Model
from ..optics.screen import Screen
from ..world.level import UNLIMITED_M
from .photometry import Job, Readings, Result, read, silhouette, width_px
from .specimen import Specimen

RANGES_M = np.geomspace(5, UNLIMITED_M, 776)  # 1.5% apart; nothing is looked for beyond them
# How many of those lie between first looks, by the aircraft's width: a large one is slow to draw and hard to miss.
_STRIDES, _STRIDE_WIDTHS_PX = np.array([8, 32, 96]), np.array([24, 400])
_UNHURRIED_MS = 8.0  # a slice that spreads the cost of a call, and still keeps small copies in small tiles


class Ranges(NamedTuple):
    detect_m: float
    aspect_m: float

    def shares_of(self, other: "Ranges") -> tuple[float, float]:
        """Detection, then aspect. Finite even if the other range is 0."""
        detect, aspect = (max(mine, 1) / max(theirs, 1) for mine, theirs in zip(self, other, strict=True))
        return detect, aspect


class Margins(NamedTuple):
    """What there is to see over what is needed to see it, against range. At 1 and above it is seen."""

    range_m: Floats
    margin: Floats

    def lost_m(self) -> list[tuple[float, float]]:
        """Each stretch in which it is not seen, nearest first. The last runs to the end of the search."""
        margin, range_m = self.margin, self.range_m
        (before,) = np.diff(margin >= 1).nonzero()
        along = (1 - margin[before]) / (margin[before + 1] - margin[before])
        edges_m = (range_m[before] + along * (range_m[before + 1] - range_m[before])).tolist()
        edges_m = [0.0] * int(margin[0] < 1) + edges_m + [UNLIMITED_M] * (2 if margin[-1] >= 1 else 1)
        return list(zip(edges_m[::2], edges_m[1::2], strict=True))


@dataclass(frozen=True, eq=False)
class Sight:
    """One eye's view of a specimen at every range."""

    detection: Margins
    aspect: Margins

    def ranges(self) -> Ranges:
        """Where an approaching aircraft is seen, or read, and stays so."""
        detect_m = self.detection.lost_m()[0][0]
        return Ranges(detect_m, min(self.aspect.lost_m()[0][0], detect_m))


@dataclass(frozen=True, eq=False)
class PlayerSight(Sight):
    ink_px: Floats  # at each range of `detection`
    width_px: Floats  # at each range of `aspect`


def real_ranges(specimen: Specimen, forced_choice: bool = False) -> Ranges:
    return real_sight(specimen, forced_choice).ranges()


def player_ranges(specimen: Specimen, model: Model, screen: Screen, forced_choice: bool = False) -> Ranges:
    return finish(player_sight(specimen, model, screen, forced_choice)).ranges()


def finish(job: Job[Result]) -> Result:
    while True:
        try:
            next(job)
        except StopIteration as done:
            result: Result = done.value
            return result


def real_detection(specimen: Specimen, ranges_m: Floats) -> Floats:
    """The real eye's margins. They are in real air, whatever the specimen's haze mode."""
    area_m2, contrast = silhouette(specimen)
    visibility_m = specimen.weather.visibility_m / max(specimen.layer_share, 1e-9)
    return real_margin(area_m2, contrast, ranges_m, visibility_m, specimen.brightness)


def real_sight(specimen: Specimen, forced_choice: bool = False) -> Sight:
    margin = real_detection(specimen, RANGES_M) * (CONFIDENCE if forced_choice else 1)
    return Sight(
        Margins(RANGES_M, margin), Margins(RANGES_M, aspect_margin(silhouette(specimen).area_m2 / RANGES_M**2))
    )


def player_sight(
    specimen: Specimen, model: Model, screen: Screen, forced_choice: bool = False, slice_ms: float = _UNHURRIED_MS
) -> Job[PlayerSight]:
    """Draws it at wide steps of range, then halves each step in which it appears or vanishes."""
    ranges_m = RANGES_M
    if (hidden_m := specimen.hidden_m) < RANGES_M[-1]:  # it may be plain to see right up to there
        ranges_m = np.append(RANGES_M[: RANGES_M.searchsorted(hidden_m - 0.02)], [hidden_m - 0.01, hidden_m + 0.01])
    area_m2 = np.full(len(ranges_m), silhouette(specimen).area_m2)
    if (coarse := ranges_m > model.coarse_beyond_m).any():
        yield
        area_m2[coarse] = silhouette(specimen, coarse=True).area_m2
    yield
    seen = specimen.sight(model, screen, ranges_m)
    aspect = aspect_margin(area_m2 * (seen.scale / ranges_m) ** 2, element_arcmin(screen))

    steps, widths_px = np.arange(len(ranges_m)), width_px(seen)
    stride = _STRIDES[_STRIDE_WIDTHS_PX.searchsorted(widths_px)]
    wanted = steps[(steps % stride == 0) | (steps == steps[-1])]
    known = np.zeros(len(steps), bool)
    margin, ink_px = np.zeros((2, len(steps)))
    while len(wanted):
        readings: Readings = yield from read(specimen, seen, wanted, slice_ms)
        margin[wanted], ink_px[wanted] = readings.margin * (CONFIDENCE if forced_choice else 1), readings.ink_px
        known[wanted] = True
        drawn = steps[known]
        changes = np.diff(margin[drawn] >= 1) & (np.diff(drawn) > 1)
        wanted = (drawn[:-1] + drawn[1:])[changes] // 2
    return PlayerSight(Margins(ranges_m[known], margin[known]), Margins(ranges_m, aspect), ink_px[known], widths_px)
