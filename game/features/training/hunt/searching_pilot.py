"""This module simulates a pilot with real eyes who searches an encounter, to give the player a score to compare with.

The pilot is the observer's model of a random visual search (`eye/search.py`), and not a measurement of any person.
"""

import math
from typing import NamedTuple

import numpy as np

from ....core.arrays import Floats
from ....core.jobs import Job
from ....eye import search_range_m
from ....eye.search import ALERTED_GAIN
from ....optics.sightlines import Sightlines
from ....render.projection import Projection
from ....render.renderer import Quality, Renderer
from ....visibility.verdict import measure_visibility
from ....visibility.viewer import real_pilot
from ....world.world import World
from .approach import LEAD, NEAREST_M, Approach, cockpit_sightlines
from .prediction import detect_in_view, ranges_to_judge_m, threshold_range_m, without_others
from .stages import END_M, HuntStage

PILOT_LABEL = "Searching pilot (simulated)"
_SINGLE_PIXELS = Quality(coarseness=-1)  # This draws the scenery without blocks, as a real eye sees it.
_CALL_WIDTH_DEG = 30  # The observer's alerted search is taken to cover one hour of the clock.
_QUANTILE_COUNT = 64  # This many equally likely ranges stand for the outcomes of a search.
_NEARLY_ALL = 0.99  # No nearer range is judged once this share of searches has found the bandit.


class PilotScore(NamedTuple):
    """Holds how the searching pilot does in one encounter, over many searches."""

    range_m: float | None  # Half of the searches have found every bandit by this range. None means that most fail.
    points: int  # This is the mean score.


def simulate_pilot(approach: Approach, renderer: Renderer) -> Job[PilotScore]:
    """Return the score of a pilot with real eyes, who has the player's radio call, starting range and closure."""
    found_m = []
    for bandit in approach.bandits:
        ranges_m, rates_per_s = yield from search_rates(approach, bandit, renderer)
        found_m.append(found_ranges_m(approach.stage, ranges_m, rates_per_s))
    aspect_m = yield from _aspect_range_m(approach, float(np.max(found_m)), renderer)
    return score_searches(approach.stage, found_m, aspect_m)


def search_rates(approach: Approach, bandit: int, renderer: Renderer) -> Job[tuple[Floats, Floats]]:
    """Return falling ranges along the approach, and the rate per second at which the pilot finds a bandit at each.

    A sector wider than one hour of the clock slows the search in proportion, down to the observer's unalerted rate.
    """
    stage = approach.stage
    pilot = real_pilot()
    left_deg, right_deg = approach.sector_deg
    slowing = min((right_deg - left_deg) / _CALL_WIDTH_DEG, ALERTED_GAIN)
    ranges_m = ranges_to_judge_m(stage.start_m, END_M)
    rates_per_s: Floats = np.zeros(0)
    for range_m in ranges_m.tolist():
        view = _real_view(approach.looking_at(stage.time_at_s(range_m), bandit, "smooth"), bandit)
        detection = yield from detect_in_view(pilot, view, bandit, renderer, _SINGLE_PIXELS)
        rates_per_s = np.append(rates_per_s, pilot.search_rate_per_s(detection.lobe_deg) / slowing)
        if _range_found_by_m(stage, ranges_m[: len(rates_per_s)], rates_per_s, _NEARLY_ALL) >= range_m:
            break
    return ranges_m[: len(rates_per_s)], rates_per_s


def found_ranges_m(stage: HuntStage, ranges_m: Floats, rates_per_s: Floats) -> Floats:
    """Return equally likely ranges at which a search finds the bandit, with 0 for a search whose time runs out."""
    shares = (np.arange(_QUANTILE_COUNT) + 0.5) / _QUANTILE_COUNT
    found_m = np.array([_range_found_by_m(stage, ranges_m, rates_per_s, share) for share in shares.tolist()])
    return np.where(found_m >= END_M, found_m, 0)


def score_searches(stage: HuntStage, found_m: list[Floats], aspect_m: float) -> PilotScore:
    """Score every combination of the bandits' `found_ranges_m` by the hunt's rules, and summarise the scores.

    The pilot makes no wrong tally, and gives the right aspect as soon as the range is within `aspect_m`.
    """
    last_m = np.min(np.meshgrid(*found_m), axis=0)
    points = stage.tally_points(float(np.mean(found_m))) + stage.aspect_points(np.minimum(last_m, aspect_m).mean())
    median_m = round(float(np.median(last_m)), 1)
    return PilotScore(median_m if median_m >= END_M else None, round(points))


def _range_found_by_m(stage: HuntStage, ranges_m: Floats, rates_per_s: Floats, share: float) -> float:
    """Return the range by which this share of searches has found the bandit.

    `search_range_m` gives the median, at which the cumulative hazard is ln 2. Scaling the rates gives other quantiles.
    """
    return search_range_m(ranges_m, rates_per_s * math.log(2) / -math.log1p(-share), stage.speeds.closure_mps)


def _aspect_range_m(approach: Approach, farthest_m: float, renderer: Renderer) -> Job[float]:
    """Return the range at which the pilot can tell the lead's aspect after a tally at `farthest_m`, or 0 for never."""
    if not farthest_m:
        return 0.0
    closing = approach.closing(approach.at(approach.stage.time_at_s(farthest_m)))
    world = World(approach.stage.level, closing)
    ranges_m = ranges_to_judge_m(farthest_m, NEAREST_M)
    margins: list[float] = []
    for range_m in ranges_m.tolist():
        view = _real_view(cockpit_sightlines(world.at(closing.time_at_s(range_m)), LEAD, "smooth"), LEAD)
        visibility = yield from measure_visibility(real_pilot(), view, LEAD, renderer, _SINGLE_PIXELS)
        margins.append(visibility.aspect_margin)
        if visibility.reads:
            break
    return threshold_range_m(ranges_m, margins)


def _real_view(sightlines: Sightlines, bandit: int) -> Projection:
    pilot = real_pilot()
    return Projection(without_others(sightlines, bandit), pilot.screen, pilot.model)
