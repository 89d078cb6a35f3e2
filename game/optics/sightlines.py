"""Each aircraft as the eye has it, whatever the screen or the model."""

from functools import cached_property

import numpy as np

from ..core.arrays import Bools, Floats
from ..world.clouds import clear_share
from ..world.world import Scene
from .camera import Camera
from .haze import HazeMode, haze_rows

NEAREST_M = 0.01  # anything closer to the camera plane counts as behind it
_HIDDEN_BELOW = 0.02  # the share of a target that still shows through cloud


class Sightlines:
    """All panes share one."""

    def __init__(self, scene: Scene, camera: Camera, haze_mode: HazeMode = "rows") -> None:
        self.scene, self.camera, self.haze_mode = scene, camera, haze_mode
        position_m = scene.traffic.position_m
        self.offset_m = position_m - camera.position_m
        self.range_m: Floats = np.sqrt(np.einsum("ij,ij->i", self.offset_m, self.offset_m))
        self.haze_row = haze_rows(scene.weather, haze_mode, self.range_m, camera.position_m[2], position_m[:, 2])
        self.cloud_clear = clear_share(scene.weather, scene.scenery.seed, camera.position_m, position_m)
        self.transmission: Floats = scene.haze_table.keep(self.haze_row) * self.cloud_clear
        self.others: Bools = scene.traffic.present.copy()  # all but the aircraft that carries the camera
        if camera.aboard is not None:
            self.others[camera.aboard] = False

    @property
    def showing(self) -> Bools:
        return self.others & (self.transmission > 0)

    @cached_property
    def aspect_deg(self) -> Floats:
        """The angle between each nose and the line back to the eye: 0 is head-on and 180 is tail-on."""
        closing_m = -np.einsum("ij,ij->i", self.offset_m, self.scene.traffic.axes[:, 1])
        return np.asarray(np.degrees(np.arccos((closing_m / np.maximum(self.range_m, NEAREST_M)).clip(-1, 1))))

    def hidden_by(self, index: int) -> str | None:
        if self.cloud_clear[index] < _HIDDEN_BELOW:
            return "cloud"
        return "haze" if self.transmission[index] == 0 else None
