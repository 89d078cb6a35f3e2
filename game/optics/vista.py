"""All that an eye has before it but the aircraft."""

from collections.abc import Hashable
from dataclasses import dataclass

from ..world.haze_table import BUILT_IN_TABLE, HazeTable
from ..world.level import Scenery
from ..world.weather import Weather
from .camera import Camera
from .haze import HazeMode


@dataclass(frozen=True, eq=False)
class Vista:
    camera: Camera
    weather: Weather
    scenery: Scenery
    haze_table: HazeTable = BUILT_IN_TABLE
    haze_mode: HazeMode = "rows"

    @property
    def key(self) -> Hashable:
        """Equal for two vistas that look the same."""
        pose = self.camera.position_m.tobytes(), self.camera.axes.tobytes()
        return pose, self.weather, self.scenery, self.haze_table, self.haze_mode
