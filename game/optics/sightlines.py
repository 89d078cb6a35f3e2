"""This module computes the line of sight from the eye to each aircraft, independently of any screen or model."""

from dataclasses import replace
from functools import cached_property
from typing import Literal

import numpy as np

from ..core.arrays import Bools, Floats
from ..world.clouds import cloud_transmittance
from ..world.world import Scene
from .camera import Camera, head_toward, heading_and_pitch_deg, pilot_camera
from .environment import Environment
from .haze import HazeMode, haze_layer_share, haze_rows_at, row_length_m
from .screen import NEAR_PLANE_M

MIN_CLOUD_TRANSMISSION = 0.02  # A target counts as hidden when less than this fraction of it shows through cloud.


class Sightlines:
    """Holds the offset, range, haze row and cloud transmission from a camera to each aircraft in a scene.

    Each array has one entry per aircraft. All the panes of a view share one instance.
    """

    def __init__(
        self, scene: Scene, camera: Camera, haze_mode: HazeMode = "rows", in_haze: float | None = None
    ) -> None:
        """Compute the sightlines. `in_haze`, if given, overrides the fraction of each that lies in the haze layer."""
        self.scene = scene
        self.camera = camera
        self.haze_mode = haze_mode
        self.environment = Environment(camera, scene.weather, scene.scenery, scene.haze_table, haze_mode, scene.sunlit)
        position_m = scene.traffic.position_m
        self.offset_m = position_m - camera.position_m
        self.range_m: Floats = np.sqrt(np.einsum("ij,ij->i", self.offset_m, self.offset_m))
        share = haze_layer_share(scene.weather, camera.position_m[2], position_m[:, 2]) if in_haze is None else in_haze
        self.haze_row = haze_rows_at(self.range_m / row_length_m(scene.weather), share, haze_mode)
        self.cloud_transmission = cloud_transmittance(scene.weather, scene.scenery.seed, camera.position_m, position_m)
        # This marks the aircraft that are present, except the one that carries the camera.
        self.others: Bools = scene.traffic.present.copy()
        if camera.aboard is not None:
            self.others[camera.aboard] = False

    @cached_property
    def transmission(self) -> Floats:
        """Return the fraction of each aircraft's contrast that remains after haze and cloud."""
        return self.scene.haze_table.transmittance(self.haze_row) * self.cloud_transmission

    @cached_property
    def aspect_deg(self) -> Floats:
        """Return the angle between each aircraft's nose and its line to the eye: 0 is head-on and 180 is tail-on."""
        closing_m = -np.einsum("ij,ij->i", self.offset_m, self.scene.traffic.axes[:, 1])
        return np.asarray(np.degrees(np.arccos((closing_m / np.maximum(self.range_m, NEAR_PLANE_M)).clip(-1, 1))))

    def hidden_by(self, index: int) -> Literal["haze", "cloud"] | None:
        """Return whether cloud or haze completely hides an aircraft, or None if neither does."""
        if self.cloud_transmission[index] < MIN_CLOUD_TRANSMISSION:
            return "cloud"
        return "haze" if self.transmission[index] == 0 else None

    def looking_at(self, index: int, haze_mode: HazeMode) -> "Sightlines":
        """Return the sightlines of a camera in the same position that looks straight at one aircraft."""
        axes = Camera.looking(self.camera.position_m, *heading_and_pitch_deg(self.offset_m[index])).axes
        camera = self.camera
        traffic = self.scene.traffic
        if camera.aboard is not None:  # A pilot would lean around the seat to see the aircraft.
            head = head_toward(traffic, camera.aboard, traffic.position_m[index])
            camera = pilot_camera(traffic, camera.aboard, head)
        return Sightlines(self.scene, replace(self.camera, axes=axes, head_m=camera.head_m), haze_mode)
