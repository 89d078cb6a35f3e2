"""This module ranks models by how close they bring the player's ranges to a real pilot's, and finds side effects."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from ..core.arrays import true_runs
from ..core.jobs import finish
from ..core.units import FOOT_M
from ..models.model import Model
from ..optics.displays import scale_resolution
from ..optics.haze import HazeMode
from ..optics.screen import MIN_FOV_DEG, Screen
from ..world.airframes.airframe import Airframe
from ..world.motion.traffic import attitude
from ..world.weather import Weather
from .backgrounds import Sunlight
from .ranges import RANGES_M, Ranges, VisibilityCurve, measure_curve
from .target import POSES, Aspect, BackgroundKind, Target, distinct_backgrounds
from .threshold_search import Margins, RangeInterval
from .viewer import DAYLIGHT_CD_M2, player, real_pilot

# In the reports' bar charts, a full bar is this many times the real pilot's range, which puts that in the middle.
FULL_BAR = 2.0
MATCH_TOLERANCE = 0.1  # A range within this fraction of the real one counts as a match.
WINGMAN_M = 1000 * FOOT_M
# `SideEffects.closure` compares an aircraft's drawn size at these two ranges.
CLOSURE_M = np.array([3000 * FOOT_M, WINGMAN_M])
_ZOOM = 3  # `SideEffects.zoom_gain` is measured with the field of view divided by this.
# When looking for a fading aircraft, a margin that changes by a smaller factor between samples counts as steady.
_MIN_RISE = 1.002
# A nearer aircraft has faded if its margin is below this fraction of a farther one's. A smaller fall may be rounding.
_FADED_FRACTION = 0.9


@dataclass(frozen=True)
class SideEffects:
    """Holds a model's side effects: the ways in which it can be exploited, or distorts what the player sees.

    A gain is a fraction of the range on the player's own screen, so 0.2 is 20% farther. Each is (detection, aspect).
    """

    coarser_gain: tuple[float, float]  # This is gained by halving the resolution.
    zoom_gain: tuple[float, float]  # This is gained by zooming in.
    wingman_scale: float  # An aircraft at WINGMAN_M is drawn this many times its true size.
    closure: float  # An aircraft grows by this factor from 3,000 ft to 1,000 ft. The true factor is 3.
    grows_receding_m: list[RangeInterval]  # In these intervals, the aircraft is drawn larger as it gets farther away.
    fades_closing_m: list[RangeInterval]  # In these intervals, the aircraft gets harder to see as it comes nearer.
    gaps_m: list[RangeInterval]  # The aircraft is not seen in these intervals, though it can be seen from farther off.


def at_half_resolution(screen: Screen) -> Screen:
    """Return the same monitor at half the resolution."""
    return scale_resolution(screen, 1 / 2)


def zoomed(screen: Screen) -> Screen:
    """Return the same screen with a third of the field of view, or with the narrowest that is allowed."""
    return replace(screen, fov_deg=max(screen.fov_deg / _ZOOM, MIN_FOV_DEG))


def measure_side_effects(own: VisibilityCurve, centred: Target) -> SideEffects:
    """Measure a model's side effects, such as the range that a player gains by zooming or lowering the resolution.

    `own` holds the player's margins on their own screen. A player who zooms also turns to the aircraft, so `centred` is
    the same target at the centre of the screen.
    """
    target = own.target
    model = own.viewer.model
    screen = own.viewer.screen

    def gain(seen: Target, other: Screen) -> tuple[float, float]:
        viewer = replace(player(model, other), eye=own.viewer.eye)
        detect, aspect = finish(measure_curve(seen, viewer, search=False)).ranges().shares_of(own.ranges())
        return detect - 1, aspect - 1

    far_scale, wingman_scale = target.project(model, screen, CLOSURE_M).scale.tolist()
    *gaps_m, (farthest_m, _) = own.detection.lost_intervals_m()
    range_m = RANGES_M[: max(RANGES_M.searchsorted(farthest_m), 1)]
    growing = np.diff(np.log(target.project(model, screen, range_m).scale / range_m)) > 1e-6
    return SideEffects(
        coarser_gain=gain(target, at_half_resolution(screen)),
        zoom_gain=gain(centred, zoomed(screen)),
        wingman_scale=wingman_scale,
        closure=float(CLOSURE_M[0] / WINGMAN_M) * wingman_scale / far_scale,
        grows_receding_m=[(float(range_m[near]), float(range_m[far])) for near, far in true_runs(growing)],
        fades_closing_m=_fading_intervals(own.detection),
        gaps_m=gaps_m,
    )


def _fading_intervals(detection: Margins) -> list[RangeInterval]:
    """Return the intervals of range in which a visible aircraft becomes harder to see as it comes nearer."""
    range_m = detection.range_m[detection.drawn]
    margin = detection.margin[detection.drawn]
    return [
        (float(range_m[near]), float(range_m[far]))
        for near, far in true_runs(margin[1:] > _MIN_RISE * margin[:-1])
        if margin[far] >= 1 and margin[near] < _FADED_FRACTION * margin[far]
    ]


@dataclass(frozen=True)
class ModelResult:
    """Holds one model's results in a ranking."""

    model: Model
    ranges: Ranges
    shares: tuple[float, float]  # These are the detection and aspect ranges, as fractions of the real pilot's.
    search_share: float | None  # This is the same for the search range. It is None if the real pilot's is 0.
    side_effects: SideEffects
    # This holds the player's margins at each range, from which reports take pictures and intervals.
    curve: VisibilityCurve

    @property
    def log_errors(self) -> list[float]:
        """Return the absolute log ratios to the real ranges, larger first. Twice and half as far are equally wrong."""
        return sorted((abs(math.log(share)) for share in self.shares), reverse=True)

    @property
    def matches(self) -> bool:
        """Return whether the detection and aspect ranges are both within `MATCH_TOLERANCE` of the real ones."""
        return all(map(is_match, self.shares))


@dataclass(frozen=True)
class ViewingConditions:
    """Describes the aircraft, weather and screen for which models are compared, and caches each viewer's margins."""

    airframe: Airframe
    aspect: Aspect
    visibility_m: float
    haze_mode: HazeMode
    screen: Screen
    background: BackgroundKind = "sky"
    off_axis_deg: float = 0.0
    sunlight: Sunlight | None = None  # None selects the standard light.
    _curves: dict[Model, VisibilityCurve] = field(default_factory=dict, init=False, compare=False, repr=False)

    @cached_property
    def target(self) -> Target:
        pose = POSES[self.aspect]
        weather = Weather(self.visibility_m)
        target = Target(
            self.airframe, pose, weather, self.haze_mode, background=self.background, off_axis_deg=self.off_axis_deg
        )
        if self.sunlight is None:
            return target
        eye_axes = attitude(0.0, math.radians(self.sunlight.look_deg(self.background)))
        return replace(target, axes=pose @ eye_axes, eye_axes=eye_axes, sun=self.sunlight.sun(self.background))

    @cached_property
    def sky_and_veil_cd_m2(self) -> tuple[float, float]:
        """Return the luminances of the sky and of the sun's veiling glare for a real pilot who looks at the aircraft.

        If the pilot looks down, the sky is that at the horizon.
        """
        if self.sunlight is None:
            return DAYLIGHT_CD_M2, 0.0
        target = replace(self.target, haze_mode="smooth")
        pilot = real_pilot()
        environment = target.project(pilot.model, pilot.screen, RANGES_M[-1:]).sightlines.environment
        sky, veil = environment.sky_and_veil_cd_m2(target.eye_axes[1:2])
        return sky.item(), veil.item()

    @cached_property
    def real_curve(self) -> VisibilityCurve:
        return finish(measure_curve(self.target, real_pilot()))

    @cached_property
    def real_ranges(self) -> Ranges:
        return self.real_curve.ranges()

    @cached_property
    def other_backgrounds(self) -> list["ViewingConditions"]:
        """Return these conditions against the sky and over farmland, leaving out their own background."""
        _, *others = distinct_backgrounds([self.background, "sky", "land"])
        return [replace(self, background=each) for each in others]

    @cached_property
    def _centred(self) -> Target:
        """Return the target at the centre of the screen. All models share it, so that they share its cached scenery."""
        return replace(self.target, off_axis_deg=0) if self.off_axis_deg else self.target

    def player_curve(self, model: Model) -> VisibilityCurve:
        """Return the player's margins at all ranges under a model. Raise InputError if it fails at some range."""
        if model not in self._curves:
            self._curves[model] = finish(measure_curve(self.target, player(model, self.screen)))
        return self._curves[model]

    def measure(self, models: Iterable[Model]) -> list[VisibilityCurve]:
        """Compute, cache and return the margins at all ranges for the real pilot, and then under each model."""
        return [self.real_curve, *map(self.player_curve, models)]

    def search_share(self, model: Model) -> float | None:
        """Return the player's search range as a fraction of the real pilot's, or None if that is 0."""
        real_m = self.real_ranges.search_m
        return self.player_curve(model).ranges().search_m / real_m if real_m else None

    def evaluate(self, model: Model) -> ModelResult:
        """Return a model's ranges and its side effects, which take twice as long to measure as the ranges."""
        own = self.player_curve(model)
        ranges = own.ranges()
        side_effects = measure_side_effects(own, self._centred)
        return ModelResult(
            model, ranges, ranges.shares_of(self.real_ranges), self.search_share(model), side_effects, own
        )


def is_match(share: float) -> bool:
    """Return whether a range that is this fraction of the real one is close enough to count as a match."""
    return abs(share - 1) <= MATCH_TOLERANCE


def ranked(results: Iterable[ModelResult]) -> list[ModelResult]:
    """Sort the models by how near their ranges are to a real pilot's, best first.

    Models within `MATCH_TOLERANCE` always come first. Otherwise 10.1% too long would beat 9.9% too short, because it is
    the smaller log ratio.
    """
    return sorted(results, key=lambda result: (not result.matches, result.log_errors))
