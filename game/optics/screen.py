"""This module defines the screen, a pinhole projection with square pixels, and the physical monitor that shows it."""

import math
import re
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..core.arrays import Bools, Floats
from ..core.errors import InputError, quoted
from ..core.units import INCH_M

MIN_FOV_DEG = 5.0
MAX_FOV_DEG = 150.0
DEFAULT_SIZE_PX = (1366, 768)
MAX_SIDE_PX = 16_384
MAX_PIXELS = 40_000_000
ARCMIN_PER_RAD = 60 * 180 / math.pi
NEAR_PLANE_M = 0.01  # Anything closer than this to the camera plane counts as behind the camera.
MAX_MONITORS = 9  # A row can have this many monitors.
# A picture with an aspect ratio in this range and at least this height is a row of monitors or a super-ultrawide.
_ROW_ASPECT_RATIOS = (3.0, 9.0)
_MIN_ROW_HEIGHT_PX = 700
_MONITOR_ASPECT_RATIOS = (16 / 9, 16 / 10, 43 / 18, 64 / 27, 5 / 4, 4 / 3)  # The commonest comes first.
_MIN_ULTRAWIDE_HEIGHT_M = 9 * INCH_M  # Super-ultrawide monitors are over 11 in high.

Box = tuple[int, int, int, int]  # This is a rectangle of the screen in pixels: left, top, width and height.


@dataclass(frozen=True)
class Monitor:
    """Describes the player's physical display and how they view it. The default is a common laptop on a desk."""

    diagonal_m: float = 14 * INCH_M
    distance_m: float = 0.55
    sky_cd_m2: float = 100.0  # This is the luminance at which the monitor shows the sky.
    # This is the player's sensitivity, relative to the typical eye. It changes no pixel, so comparisons ignore it.
    sensitivity: float = field(default=1.0, compare=False)
    across: int = 1  # This many identical monitors stand side by side, each with the diagonal `diagonal_m`.
    px_per_deg: float | None = None  # A headset has this value, which replaces the diagonal and the distance.
    size_px: tuple[int, int] | None = field(default=None, compare=False)  # This is the resolution, if it is known.
    assumed: bool = field(default=False, compare=False)  # This is True until the player describes their monitor.

    def __post_init__(self) -> None:
        # "70 cm" and 0.7 differ in the last bit, so the lengths are rounded to make such monitors equal.
        for key in ("diagonal_m", "distance_m"):
            object.__setattr__(self, key, round(getattr(self, key), 6))
        object.__setattr__(self, "sky_cd_m2", float(self.sky_cd_m2))  # A parsed quantity becomes a plain float.

    def for_resolution(self, size_px: tuple[int, int]) -> "Monitor":
        """Return this monitor, or a row of such monitors if the picture is too wide for one with this diagonal."""
        ratio = size_px[0] / size_px[1]
        height_m = self.diagonal_m * size_px[1] / math.hypot(*size_px)
        wide = _ROW_ASPECT_RATIOS[0] <= ratio <= _ROW_ASPECT_RATIOS[1] and size_px[1] >= _MIN_ROW_HEIGHT_PX
        if self.across > 1 or self.px_per_deg or not wide or height_m >= _MIN_ULTRAWIDE_HEIGHT_M:
            return self
        exact_counts = (
            count for each in _MONITOR_ASPECT_RATIOS if math.isclose(ratio, each * (count := round(ratio / each)))
        )
        return replace(self, across=next(exact_counts, round(ratio / _MONITOR_ASPECT_RATIOS[0])))

    def single_monitor_px(self, size_px: tuple[int, int]) -> tuple[int, int]:
        """Return the size of one monitor's part of a picture, which may span the whole row or fill only one monitor."""
        if self.across == 1:
            return size_px
        ratio = size_px[0] / self.across / size_px[1]
        portrait = any(math.isclose(ratio, each, rel_tol=0.005) for each in (9 / 16, 10 / 16))
        return (round(size_px[0] / self.across), size_px[1]) if ratio >= 1.2 or portrait else size_px


class ProjectedSpheres(NamedTuple):
    """Holds the positions and sizes of bounding spheres after projection onto a screen, with one value per sphere."""

    centre_m: Floats  # The shape is (3, spheres): right, ahead and up from the eye.
    range_m: Floats
    radius_m: Floats
    px_per_m: Floats
    x_px: Floats  # Both x and y count from the top left corner, and are meaningless behind the camera plane.
    y_px: Floats
    radius_px: Floats  # A circle of this radius bounds the sphere. It is infinite if that reaches the camera plane.


@dataclass(frozen=True)
class Screen:
    """Defines the perspective projection onto a picture of a given size and field of view, shown on a monitor."""

    width_px: int = DEFAULT_SIZE_PX[0]
    height_px: int = DEFAULT_SIZE_PX[1]
    fov_deg: float = 60.0  # This is the horizontal field of view.
    monitor: Monitor = Monitor()
    # For a window, this is the resolution of its monitor. None means that the screen fills the monitor.
    desktop_px: tuple[int, int] | None = None

    @property
    def size_px(self) -> tuple[int, int]:
        return self.width_px, self.height_px

    @cached_property
    def focal_px(self) -> float:
        return self.width_px / 2 / math.tan(math.radians(self.fov_deg) / 2)

    @cached_property
    def projection_matrix(self) -> Floats:
        """Return the 3×3 projection matrix from (right, ahead, up) to homogeneous pixels (x·depth, y·depth, depth)."""
        return np.array([(self.focal_px, self.width_px / 2, 0), (0, self.height_px / 2, -self.focal_px), (0, 1, 0)])

    def middle_box(self, side_px: int) -> Box:
        """Return the left, top, width and height of a square in the middle of the screen."""
        return (self.width_px - side_px) // 2, (self.height_px - side_px) // 2, side_px, side_px

    def px_per_m_at(self, depth_m: Floats) -> Floats:
        return self.focal_px / depth_m

    def range_at_m(self, px_per_m: float) -> float:
        """Return the range at which one metre on the view axis covers `px_per_m` pixels."""
        return self.focal_px / px_per_m

    def rays_through(self, offsets_px: Floats) -> Floats:
        """Return (3, count) unit rays (right, ahead, up) through (count, 2) offsets right and down from the centre."""
        right, down = offsets_px.T / self.focal_px
        rays = np.array([right, np.ones(len(right)), -down])
        return np.asarray(rays / np.linalg.norm(rays, axis=0))

    def project_spheres(self, centre_m: Floats, radius_m: Floats) -> ProjectedSpheres:
        """Project spheres onto the screen. `centre_m` has shape (3, spheres): right, ahead and up from the eye."""
        right_m, ahead_m, up_m = centre_m
        range_m = np.sqrt(right_m * right_m + ahead_m * ahead_m + up_m * up_m)
        px_per_m = self.px_per_m_at(np.maximum(ahead_m, NEAR_PLANE_M))
        near_side_m = ahead_m - radius_m
        # Away from the axis, perspective stretches a sphere by its range divided by its depth.
        radius_px = px_per_m * radius_m * range_m / np.maximum(near_side_m, NEAR_PLANE_M)
        radius_px[near_side_m <= NEAR_PLANE_M] = np.inf
        x_px = self.width_px / 2 + right_m * px_per_m
        y_px = self.height_px / 2 - up_m * px_per_m
        return ProjectedSpheres(centre_m, range_m, radius_m, px_per_m, x_px, y_px, radius_px)

    def in_frustum(self, spheres: ProjectedSpheres, box: Box, margin_px: float) -> Bools:
        """Return which spheres overlap the view frustum of a box, widened by `margin_px` (frustum culling)."""
        left = (box[0] - margin_px - self.width_px / 2) / self.focal_px
        top = (self.height_px / 2 - box[1] + margin_px) / self.focal_px
        width, height = ((side_px + 2 * margin_px) / self.focal_px for side_px in box[2:])
        planes = (1, -left, 0), (-1, left + width, 0), (0, top, -1), (0, height - top, 1), (0, 1, 0)
        inward = np.array([(x / (size := math.hypot(x, y, z)), y / size, z / size) for x, y, z in planes])
        return np.asarray((inward @ spheres.centre_m).min(axis=0) > -spheres.radius_m)

    @property
    def pixel_arcmin(self) -> float:
        """Return the angle that one pixel subtends at the player's eye."""
        monitor = self.monitor
        if monitor.px_per_deg:
            return 60 / monitor.px_per_deg
        pitch_m = monitor.diagonal_m / math.hypot(*(self.desktop_px or monitor.single_monitor_px(self.size_px)))
        return pitch_m / monitor.distance_m * ARCMIN_PER_RAD

    @property
    def size_text(self) -> str:
        return f"{self.width_px}×{self.height_px}"

    @property
    def fov_text(self) -> str:
        return f"{round(self.fov_deg, 1):g}°"

    def __str__(self) -> str:
        return f"{self.size_text} · {self.fov_text}"


def parse_size(text: str) -> tuple[int, int]:
    """Return the width and height in text such as "1366x768", or raise InputError."""
    match = re.fullmatch(r"\s*([0-9]{1,9})\s*[xX×*]\s*([0-9]{1,9})\s*", text)
    if not match:
        raise InputError(f"{quoted(text)} is not a size. Write it like 1366x768.")
    width_px = int(match[1])
    height_px = int(match[2])
    if not 0 < width_px * height_px <= MAX_PIXELS or max(width_px, height_px) > MAX_SIDE_PX:
        raise InputError(
            f"{quoted(text)} is out of range. Use 1 to {MAX_SIDE_PX} pixels a side, "
            f"and at most {MAX_PIXELS // 1_000_000} million in all."
        )
    return width_px, height_px


def parse_fov(text: str) -> float:
    """Return the degrees in a field of view such as "60" or "60 deg", or raise InputError."""
    match = re.fullmatch(r"\s*([0-9]{1,3}(?:\.[0-9]{1,20})?)\s*(?:°|deg)?\s*", text, re.IGNORECASE)
    if not match or not MIN_FOV_DEG <= float(match[1]) <= MAX_FOV_DEG:
        raise InputError(f"{quoted(text)} is not a field of view. Use {MIN_FOV_DEG:g} to {MAX_FOV_DEG:g} degrees.")
    return float(match[1])
