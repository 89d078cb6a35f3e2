"""Every aircraft projected once a frame. Drawing, picking, labels, the map and the inspector all read this."""

from functools import cached_property

import numpy as np

from ..core.arrays import Bools, Floats
from ..models.model import Inputs, Model
from ..optics.screen import ARCMIN_PER_RAD, Screen
from ..optics.sightlines import NEAREST_M, Sightlines


class Projection:
    """The same aircraft on one screen, under one model."""

    def __init__(self, lines: Sightlines, screen: Screen, model: Model) -> None:
        self.lines, self.screen, self.model = lines, screen, model
        traffic, axes = lines.scene.traffic, lines.camera.axes
        eye_space_m = axes @ lines.offset_m.T
        # No formula should be asked about range 0, which is where the camera's own aircraft is.
        range_m, depth_m = np.maximum(lines.range_m, 1.0), np.maximum(eye_space_m[1], 1.0)
        self.inputs = Inputs(range_m, depth_m, traffic.fleet.span_m, screen, lines.scene.weather.visibility_m)
        self.treatment = model.apply(self.inputs)
        self.scale = self.treatment.scale
        # An aircraft on the ground is enlarged about its wheels, not its centre.
        lift_m = np.maximum(traffic.fleet.stand_m * self.scale - traffic.position_m[:, 2], 0)
        self.centre_m: Floats = eye_space_m + axes[:, 2:] * lift_m  # (3, aircraft): right, ahead, up from the eye
        right_m, ahead_m, up_m = self.centre_m
        self.in_front: Bools = (ahead_m > NEAREST_M) & lines.others
        self.px_per_m: Floats = screen.focal_px / np.maximum(ahead_m, NEAREST_M)
        # From the top left corner. They mean nothing unless `in_front`.
        self.x_px: Floats = screen.width_px / 2 + right_m * self.px_per_m
        self.y_px: Floats = screen.height_px / 2 - up_m * self.px_per_m
        self.radius_m: Floats = traffic.fleet.radius_m * self.scale

    @cached_property
    def radius_px(self) -> Floats:
        """Of a circle that holds the aircraft as drawn. Endless for one that reaches the camera plane."""
        ahead_m = self.centre_m[1]
        stretch = np.maximum(self.inputs.range_m / np.maximum(ahead_m, NEAREST_M), 1)  # away from the axis
        near_side_m = ahead_m - self.radius_m
        radius_px = self.screen.focal_px * self.radius_m * stretch / np.maximum(near_side_m, NEAREST_M)
        return np.where(near_side_m > NEAREST_M, radius_px, np.inf)

    @cached_property
    def published(self) -> Floats:
        return self.model.published(self.inputs)

    @cached_property
    def on_screen(self) -> Bools:
        return self.within((0, 0, *self.screen.size_px))

    def within(self, crop_px: tuple[int, int, int, int]) -> Bools:
        """Whose centre lies in this part of the screen."""
        left, top, width, height = crop_px
        x_px, y_px = self.x_px, self.y_px
        return self.in_front & (x_px >= left) & (x_px < left + width) & (y_px >= top) & (y_px < top + height)

    @cached_property
    def true_span_px(self) -> Floats:
        """The wingspan, square-on and unscaled. Off the screen, as it would be if the camera turned to it."""
        px_per_m = np.where(self.on_screen, self.px_per_m, self.screen.focal_px / self.inputs.range_m)
        return np.asarray(self.inputs.span_m * px_per_m)

    @property
    def span_px(self) -> Floats:
        return self.true_span_px * self.scale

    def span_arcmin(self, index: int, scale: float = 1.0) -> float:
        """The angle of the wingspan in the scene."""
        return float(2 * np.arctan2(self.inputs.span_m[index] * scale / 2, self.inputs.range_m[index]) * ARCMIN_PER_RAD)
