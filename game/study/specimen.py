"""One aircraft posed against plain sky and drawn by the game's own renderer, for measuring."""

import math
from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from ..arrays import Floats, Ints
from ..render.aircraft import draw_aircraft, reach_px
from ..render.pixels import encode
from ..render.sky import PLAIN_SKY
from ..vision.camera import Camera
from ..vision.haze import HazeMode
from ..vision.model import Model
from ..vision.screen import Screen
from ..vision.sightings import Sightings, Sightlines
from ..world.airframe import Airframe
from ..world.traffic import Fleet, Traffic, attitude
from ..world.weather import Weather
from ..world.world import Scene

Aspect = Literal["front", "side", "top"]

# As seen by an eye that looks north. From the side and the top, the nose points right.
POSES: dict[Aspect, Floats] = {
    "front": attitude(math.pi),
    "side": attitude(math.pi / 2),
    "top": attitude(math.pi / 2, 0.0, math.pi / 2),
}
EYE = Camera.looking((0, 0, 10_000))
SKY_PIXEL = int(encode(PLAIN_SKY))


@dataclass(frozen=True, eq=False)
class Specimen:
    airframe: Airframe
    axes: Floats  # such as one of POSES
    weather: Weather = field(default_factory=Weather)
    haze_mode: HazeMode = "off"

    def sight(self, model: Model, screen: Screen, ranges_m: Floats, offsets_px: Floats | None = None) -> Sightings:
        """A copy at each range, each moved right and down from the screen's centre by its row of `offsets_px`."""
        count = len(ranges_m)
        right, down = np.zeros((2, count)) if offsets_px is None else offsets_px.T / screen.focal_px
        directions = np.array([right, np.ones(count), -down])
        positions_m = EYE.position_m + (directions * ranges_m / np.linalg.norm(directions, axis=0)).T
        traffic = Traffic(Fleet.of([self.airframe] * count), positions_m, np.tile(self.axes, (count, 1, 1)))
        return Sightings(Sightlines(Scene(traffic, self.weather), EYE, self.haze_mode), screen, model)


def photograph(sightings: Sightings, side_px: int | None = None) -> Ints:
    """A square of pixels from the middle of the screen. By default it is just large enough for the aircraft."""
    screen = sightings.screen
    if side_px is None:
        side_px = 2 * math.ceil(min(sightings.radius_px.max() + reach_px(sightings), max(screen.size_px) / 2))
    pixels = np.full((side_px, side_px), SKY_PIXEL, np.uint32)
    draw_aircraft(pixels, ((screen.width_px - side_px) // 2, (screen.height_px - side_px) // 2), sightings)
    return pixels
