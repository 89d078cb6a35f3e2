"""This module defines a target: one aircraft in a fixed pose and setting, whose visibility is measured at any range."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Literal, get_args

import numpy as np

from ..core.arrays import Floats, Ints
from ..core.units import Length
from ..models.built_in import NONE
from ..models.model import Model
from ..optics.camera import Camera
from ..optics.haze import HazeMode, row_length_m
from ..optics.screen import MAX_FOV_DEG, Screen
from ..optics.sightlines import Sightlines
from ..render.aircraft.draw import crop_padding_px
from ..render.draw_list import DrawList
from ..render.pixels import encode
from ..render.projection import Projection
from ..render.renderer import Renderer
from ..render.scenery.sky import PLAIN_SKY
from ..world.airframes.airframe import Airframe
from ..world.haze_table import LAST_HAZE_ROW
from ..world.level import SURFACES, Scenery, Sun, Surface
from ..world.motion.traffic import Fleet, Traffic, attitude
from ..world.trails import Trails
from ..world.weather import Weather
from ..world.world import Scene

Aspect = Literal["front", "side", "top"]
Ground = Literal[Surface, "sea"]
GROUNDS: tuple[Ground, ...] = get_args(Ground)
# "land" is another name for farmland. JSON and CSV give the name that was asked for, and "land" by default.
BackgroundKind = Literal["sky", "cloud", Ground, "land"]
BACKGROUNDS: tuple[BackgroundKind, ...] = get_args(BackgroundKind)

# These are the aircraft's axes for an eye that looks north. In the side and top views, the nose points right.
POSES: dict[Aspect, Floats] = {
    "front": attitude(math.pi),
    "side": attitude(math.pi / 2),
    "top": attitude(math.pi / 2, 0.0, math.pi / 2),
}
EYE = Camera.looking((0, 0, 10_000))
SKY_PIXEL = int(encode(PLAIN_SKY))

_shared_renderer = cache(Renderer)  # Commands use this one. The game passes its own.
_PORTRAIT_SCREEN = Screen(4096, 4096, 10)


def ground_of(background: BackgroundKind) -> Ground | None:
    """Return the kind of land, or the sea, that a background shows. Return None for the sky and for cloud."""
    if background == "sky" or background == "cloud":
        return None
    return "farmland" if background == "land" else background


def is_land(background: BackgroundKind) -> bool:
    """Return whether a background is any kind of land."""
    return ground_of(background) in SURFACES


def distinct_backgrounds(backgrounds: Iterable[BackgroundKind]) -> list[BackgroundKind]:
    """Return the backgrounds in order, without any that shows the same scenery as an earlier one.

    >>> distinct_backgrounds(["farmland", "sky", "land", "snow", "sky"])
    ['farmland', 'sky', 'snow']
    """
    by_scenery: dict[BackgroundKind, BackgroundKind] = {}
    for background in backgrounds:
        by_scenery.setdefault(ground_of(background) or background, background)
    return list(by_scenery.values())


@dataclass(frozen=True, eq=False)
class Target:
    """Describes one aircraft and the conditions in which it is seen: everything except the range and the viewer."""

    airframe: Airframe
    axes: Floats  # This is the aircraft's orientation, such as one of POSES.
    weather: Weather = field(default_factory=Weather)
    haze_mode: HazeMode = "rows"  # This is the player's haze. A real pilot always has smooth haze.
    eye_axes: Floats = field(default_factory=lambda: EYE.axes)
    layer_share: float = 1.0  # This is the fraction of the sight line that lies in the haze layer.
    source: Scene | None = None  # This is a scene of the running game, from which the sun and the haze table are taken.
    sun: Sun | None = None  # This is used if `source` is None. With neither, the target is in the standard light.
    background: BackgroundKind = "sky"  # This affects only the ranges. `draw_on_sky` always uses the plain sky.
    off_axis_deg: float = 0.0  # Ranges are measured this far right of the screen's centre. A real pilot turns to look.
    renderer: Renderer = field(default_factory=_shared_renderer)
    trails: tuple[Trails, ...] = ()  # These are the aircraft's own, relative to it. They affect only the ranges.

    def __post_init__(self) -> None:
        if not abs(self.off_axis_deg) <= MAX_FOV_DEG / 2:
            raise ValueError(f"no screen reaches {self.off_axis_deg}° from its axis")

    @property
    def haze_cutoff_m(self) -> float:
        """Return the range beyond which the game's haze hides the target completely. It may be infinite."""
        if self.haze_mode == "off" or self.layer_share < 1:
            return math.inf
        return LAST_HAZE_ROW * row_length_m(self.weather)

    def project(self, model: Model, screen: Screen, ranges_m: Floats, offsets_px: Floats | None = None) -> Projection:
        """Project a copy of the target at each range, moved right and down from the centre by its row of offsets."""
        rays = screen.rays_through(np.zeros((len(ranges_m), 2)) if offsets_px is None else offsets_px)
        offsets_m = (rays * ranges_m).T @ self.eye_axes
        # The eye is raised so that no copy is on the ground.
        eye = Camera(EYE.position_m - [0, 0, offsets_m[:, 2].min(initial=0)], self.eye_axes)
        sightlines = Sightlines(self._scene(eye.position_m + offsets_m), eye, self.haze_mode, self.layer_share)
        return Projection(sightlines, screen, model)

    def draw_on_sky(self, drawn: DrawList, side_px: int | None = None) -> Ints:
        """Draw aircraft on the plain sky, and return a square of packed pixels from the middle of the screen.

        By default the square is just large enough for the aircraft.
        """
        screen = drawn.screen
        if side_px is None:
            side_px = enclosing_side_px(drawn)
        pixels = np.full((side_px, side_px), SKY_PIXEL, np.uint32)
        origin_px = screen.middle_box(side_px)[:2]
        self.renderer.draw_aircraft(pixels, origin_px, drawn, PLAIN_SKY)
        return pixels

    def _scene(self, positions_m: Floats) -> Scene:
        count = len(positions_m)
        fleet = Fleet.from_airframes([self.airframe] * count)
        traffic = Traffic.stationary(fleet, positions_m, np.tile(self.axes, (count, 1, 1)))
        if self.source is None:
            return Scene(traffic, self.weather, Scenery(sun=self.sun or Sun()), sunlit=self.sun is not None)
        return replace(self.source, traffic=traffic, weather=self.weather, make_trails=tuple)


def enclosing_side_px(drawn: DrawList) -> int:
    """Return the even side of the smallest centred square that holds the aircraft, but no more than the screen's."""
    return 2 * math.ceil(min(drawn.placement.radius_px.max() + crop_padding_px(drawn), max(drawn.screen.size_px) / 2))


class Range(Length):
    """Represents a range at which the user may place a target."""

    limits = ("100 ft", "200 nm")


def portrait_of(target: Target, side_px: int) -> Ints:
    """Return a square of packed pixels that the target nearly fills, against the plain sky."""
    range_m = _PORTRAIT_SCREEN.range_at_m(0.88 * side_px / target.airframe.length_m)
    return target.draw_on_sky(target.project(NONE, _PORTRAIT_SCREEN, np.array([range_m])).draw_list, side_px)
