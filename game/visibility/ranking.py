"""The models in order of how near they bring the player to a real eye."""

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
from .ranges import RANGES_M, Ranges, VisibilityCurve, sight
from .target import POSES, Aspect, Background, Target
from .threshold_search import Margins, Stretch
from .viewer import DAYLIGHT_CD_M2, player, real_pilot

WINGMAN_M = 1000 * FOOT_M
CLOSURE_M = np.array([3000 * FOOT_M, WINGMAN_M])
_ZOOM = 3
_LEVEL = 1.002  # a margin that rises by less from one sample to the next is steady
_FADED = 0.9  # of the margin that it had farther off; a smaller dip could be rounding


@dataclass(frozen=True)
class Costs:
    """A gain is a share of the range on the player's own screen: 0.2 is 20% farther. Detection, then aspect."""

    coarser_gain: tuple[float, float]
    zoom_gain: tuple[float, float]
    wingman_scale: float
    closure: float  # how many times it grows from 3,000 ft to 1,000 ft; truly, 3
    grows_receding_m: list[Stretch]
    fades_closing_m: list[Stretch]
    gaps_m: list[Stretch]  # where it is lost, though it can be seen from farther off


def coarser(screen: Screen) -> Screen:
    """The same monitor at half the resolution."""
    return scale_resolution(screen, 1 / 2)


def zoomed(screen: Screen) -> Screen:
    return replace(screen, fov_deg=max(screen.fov_deg / _ZOOM, MIN_FOV_DEG))


def costs_of(own: VisibilityCurve, centred: Target) -> Costs:
    """From the player's sight on their own screen. Whoever zooms turns to the aircraft, which is then `centred`."""
    specimen = own.specimen
    model = own.viewer.model
    screen = own.viewer.screen

    def gain(seen: Target, other: Screen) -> tuple[float, float]:
        viewer = replace(player(model, other), eye=own.viewer.eye)
        detect, aspect = finish(sight(seen, viewer, search=False)).ranges().shares_of(own.ranges())
        return detect - 1, aspect - 1

    far_scale, wingman_scale = specimen.project(model, screen, CLOSURE_M).scale.tolist()
    *gaps_m, (farthest_m, _) = own.detection.lost_m()
    range_m = RANGES_M[: max(RANGES_M.searchsorted(farthest_m), 1)]
    growing = np.diff(np.log(specimen.project(model, screen, range_m).scale / range_m)) > 1e-6
    return Costs(
        coarser_gain=gain(specimen, coarser(screen)),
        zoom_gain=gain(centred, zoomed(screen)),
        wingman_scale=wingman_scale,
        closure=float(CLOSURE_M[0] / WINGMAN_M) * wingman_scale / far_scale,
        grows_receding_m=[(float(range_m[near]), float(range_m[far])) for near, far in true_runs(growing)],
        fades_closing_m=_fading(own.detection),
        gaps_m=gaps_m,
    )


def _fading(detection: Margins) -> list[Stretch]:
    """From each peak of margin that is enough to see, in to the trough nearer than it."""
    range_m = detection.range_m[detection.drawn]
    margin = detection.margin[detection.drawn]
    return [
        (float(range_m[near]), float(range_m[far]))
        for near, far in true_runs(margin[1:] > _LEVEL * margin[:-1])
        if margin[far] >= 1 and margin[near] < _FADED * margin[far]
    ]


FULL_BAR = 2.0  # the share that fills a bar, which puts the real pilot in the middle
TOLERANCE = 0.1  # a range this near to the real one counts as a match


@dataclass(frozen=True)
class Standing:
    model: Model
    ranges: Ranges
    shares: tuple[float, float]  # of the real eye's ranges: detection, then aspect
    search_share: float | None
    costs: Costs
    sight: VisibilityCurve  # for spreads and pictures

    @property
    def misses(self) -> list[float]:
        """The worse first. Twice as far and half as far are equally wrong."""
        return sorted((abs(math.log(share)) for share in self.shares), reverse=True)

    @property
    def matches(self) -> bool:
        return all(map(is_match, self.shares))


@dataclass(frozen=True)
class Case:
    """What the models are judged on."""

    airframe: Airframe
    aspect: Aspect
    visibility_m: float
    haze_mode: HazeMode
    screen: Screen
    background: Background = "sky"
    off_axis_deg: float = 0.0
    sunlight: Sunlight | None = None  # None is the standard light
    _sights: dict[Model, VisibilityCurve] = field(default_factory=dict, init=False, compare=False, repr=False)

    @cached_property
    def specimen(self) -> Target:
        pose = POSES[self.aspect]
        weather = Weather(self.visibility_m)
        specimen = Target(
            self.airframe, pose, weather, self.haze_mode, background=self.background, off_axis_deg=self.off_axis_deg
        )
        if self.sunlight is None:
            return specimen
        eye_axes = attitude(0.0, math.radians(self.sunlight.look_deg(self.background)))
        return replace(specimen, axes=pose @ eye_axes, eye_axes=eye_axes, sun=self.sunlight.sun(self.background))

    @cached_property
    def sky_and_veil_cd_m2(self) -> tuple[float, float]:
        """For the real pilot, who looks at the aircraft. Looking down, the sky is that at the horizon."""
        if self.sunlight is None:
            return DAYLIGHT_CD_M2, 0.0
        specimen = replace(self.specimen, haze_mode="smooth")
        pilot = real_pilot()
        vista = specimen.project(pilot.model, pilot.screen, RANGES_M[-1:]).sightlines.environment
        sky, veil = vista.sky_and_veil_cd_m2(specimen.eye_axes[1:2])
        return sky.item(), veil.item()

    @cached_property
    def real_sight(self) -> VisibilityCurve:
        return finish(sight(self.specimen, real_pilot()))

    @cached_property
    def real(self) -> Ranges:
        return self.real_sight.ranges()

    @cached_property
    def others(self) -> list["Case"]:
        """The same against the sky and over land, leaving out this one: a verdict speaks of both."""
        both: tuple[Background, ...] = ("sky", "land")
        return [replace(self, background=each) for each in both if each != self.background]

    @cached_property
    def _centred(self) -> Target:
        """One for all models, since they share its scenery."""
        return replace(self.specimen, off_axis_deg=0) if self.off_axis_deg else self.specimen

    def sight(self, model: Model) -> VisibilityCurve:
        """The player's. Raises InputError if the model has no usable value at some range."""
        if model not in self._sights:
            self._sights[model] = finish(sight(self.specimen, player(model, self.screen)))
        return self._sights[model]

    def measure(self, models: Iterable[Model]) -> list[VisibilityCurve]:
        """The real pilot's sight, then the player's under each model. All are kept."""
        return [self.real_sight, *map(self.sight, models)]

    def search_share(self, model: Model) -> float | None:
        """Of the real eye's search range, if it has one."""
        return self.sight(model).ranges().search_m / self.real.search_m if self.real.search_m else None

    def judge(self, model: Model) -> Standing:
        """With its costs, which take twice as long again as its sight."""
        own = self.sight(model)
        ranges = own.ranges()
        costs = costs_of(own, self._centred)
        return Standing(model, ranges, ranges.shares_of(self.real), self.search_share(model), costs, own)


def is_match(share: float) -> bool:
    return abs(share - 1) <= TOLERANCE


def ranked(standings: Iterable[Standing]) -> list[Standing]:
    """Matches first: 9.9% short is a match, though as a ratio it is worse than 10.1% long."""
    return sorted(standings, key=lambda standing: (not standing.matches, standing.misses))
