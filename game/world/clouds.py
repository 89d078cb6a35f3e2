"""This module models the cloud layer as a flat, repeating map of thickness, and says how much the layer hides."""

import math
from functools import cache, cached_property

import numpy as np

from ..core.arrays import Floats, Ints, clamp, smoothstep
from .noise import FRACTION_BITS, fractal_noise, sample_bilinear
from .weather import Weather

TEXEL_M = 14.0
SIZE = 2048
_COARSE_SIZE = SIZE // 4
_WISP_BITS = 3  # Wisps (fine detail) reuse the same map, rotated and halved in size this many times.
# The map is this wide in the fixed-point steps of `CloudMap.sample`.
STEPS = _COARSE_SIZE << FRACTION_BITS + _WISP_BITS
STEP_M = SIZE * TEXEL_M / STEPS
# A sightline's footprint is its length to the layer divided by the sine of its slope. That is the number of metres of
# cloud that one radian covers. Wisps fade in below this footprint on any screen, so all screens show the same cloud.
MAX_WISP_FOOTPRINT_M = 4000.0
_MAX_SCALAR_TARGETS = 8  # For this many sightlines or fewer, plain Python is faster than numpy.
# The values below were chosen by eye.
_EDGE_THICKNESS = 36  # Cloud goes from clear to opaque over this many steps of thickness.
_SLOPE_SPAN_TEXELS = 3  # The slope that gives the relief is measured across this many coarse texels.
_SLOPE_DEVIATION = 48  # The relief bytes are scaled to this standard deviation.
_WISP_STRENGTH = 0.3, 0.4  # These weight the wisps' effect on thickness and on relief.


class CloudMap:
    """Holds tiling maps of cloud thickness and relief (slope, for shading).

    All levels share one map. A level's seed sets where on the map the world's origin lies.
    """

    def __init__(self) -> None:
        field = fractal_noise(np.random.default_rng([7, 1]), _COARSE_SIZE, waves=9, roughness=0.2)
        # The thickness is indexed [north, east], at a quarter of the full resolution.
        self.thickness: Ints = np.clip(128 + 42 * field, 0, 255).astype(np.uint8)
        slope = np.subtract(self.thickness, np.roll(self.thickness, _SLOPE_SPAN_TEXELS, (0, 1)), dtype=np.float32)
        self.relief: Ints = np.clip(128 + slope * (_SLOPE_DEVIATION / slope.std()), 0, 255).astype(np.uint8)
        self._thickness_cdf = np.bincount(self.thickness.ravel(), minlength=256).cumsum() / self.thickness.size

    def sample(self, positions: Ints, footprint_m: Floats) -> Floats:
        """Return the cloud's interpolated thickness and relief, shaped (2, ...), with fine detail where it is near.

        `positions` has shape (2, ...), and is int32 east and north in units of STEP_M. `footprint_m` is the number of
        metres of cloud that one radian covers at each position.
        """
        cloud = self._sample_bilinear(positions >> _WISP_BITS)
        nearness = np.maximum(1 - footprint_m * (1 / MAX_WISP_FOOTPRINT_M), 0)
        if nearness.any():
            east, north = positions
            wisps = self._sample_bilinear(np.array([east + (north >> 1), north - (east >> 1)]))
            wisps -= 128
            wisps *= nearness
            for part, wisp, strength in zip(cloud, wisps, _WISP_STRENGTH, strict=True):
                part += strength * wisp
        return cloud

    def thickness_at(self, east: int, north: int, footprint_m: float) -> float:
        """Return the thickness that `sample` gives at one position, without the overhead of numpy."""
        thickness = self._interpolate_thickness(east >> _WISP_BITS, north >> _WISP_BITS)
        if (nearness := 1 - footprint_m / MAX_WISP_FOOTPRINT_M) > 0:
            wisp = self._interpolate_thickness(east + (north >> 1), north - (east >> 1)) - 128
            thickness += _WISP_STRENGTH[0] * nearness * wisp
        return thickness

    def _interpolate_thickness(self, east: int, north: int) -> float:
        one = 1 << FRACTION_BITS
        column, across = divmod(east, one)
        row, down = divmod(north, one)
        texel = self.thickness.item
        south_row, north_row = (
            texel(y, column % _COARSE_SIZE) * (one - across) + texel(y, (column + 1) % _COARSE_SIZE) * across
            >> 2 * FRACTION_BITS - 8
            for y in (row % _COARSE_SIZE, (row + 1) % _COARSE_SIZE)
        )
        return float(south_row * (one - down) + north_row * down) / 256

    def _sample_bilinear(self, positions: Ints) -> Floats:
        east, north = positions >> FRACTION_BITS & _COARSE_SIZE - 1
        packed = sample_bilinear(
            self._packed_texels,
            _COARSE_SIZE + 1,
            north * (_COARSE_SIZE + 1) + east,
            positions & (1 << FRACTION_BITS) - 1,
        )
        return np.asarray(np.array([packed & 0xFFFF, packed >> 16]).view(np.int32).astype(np.float32) * (1 / 256))

    @cached_property
    def _packed_texels(self) -> Ints:
        """Return the flattened map with relief in the high 16 bits and thickness in the low, padded to wrap."""
        return np.pad(self.relief.astype(np.uint32) << 16 | self.thickness, (0, 1), "wrap").ravel()

    def depth(self, thickness: Ints | Floats, cover: float) -> Floats:
        """Convert thickness to depth in a cloud: 0 at its rim, 1 where it turns opaque, and more further in."""
        return np.asarray((thickness - self.half_opaque_thickness(cover)) / _EDGE_THICKNESS + 0.5)

    def half_opaque_thickness(self, cover: float) -> float:
        """Return the thickness at which cloud is half opaque, such that the fraction `cover` of the map is thicker."""
        if cover == 1:
            return float(-_EDGE_THICKNESS)
        return float(255 + _EDGE_THICKNESS if cover == 0 else self._thickness_cdf.searchsorted(1 - cover))


def opacity(depth: Floats) -> Floats:
    """Convert depth in a cloud to an opacity from 0 to 1, by smoothstep."""
    return smoothstep(depth)


@cache
def cloud_map() -> CloudMap:
    """Return the shared cloud map, which is built on first use."""
    return CloudMap()


def cloud_origin(seed: int) -> tuple[float, float]:
    """Return where the world's origin lies on the cloud map for a seed, in texels east and north."""
    return seed * 1237 % SIZE, seed * 797 % (SIZE - 1)


def cloud_origin_steps(seed: int) -> tuple[float, float]:
    """Return where the world's origin lies on the cloud map, in units of STEP_M from the first texel's centre."""
    east, north = cloud_origin(seed)
    return (east - 0.5) * TEXEL_M / STEP_M, (north - 0.5) * TEXEL_M / STEP_M


def cloud_transmittance(weather: Weather, seed: int, eye_m: Floats, targets_m: Floats) -> Floats:
    """Return how much of each target shows through the cloud layer, from 0 (hidden) to 1 (no cloud in the way).

    `targets_m` has shape (targets, 3). `eye_m` is one position, or has a row for each target.
    """
    base_m = weather.cloud_base_m
    if base_m is None or weather.cloud_cover == 0:
        return np.ones(len(targets_m))
    if len(targets_m) <= _MAX_SCALAR_TARGETS:
        eyes_m = eye_m.tolist() if eye_m.ndim > 1 else [eye_m.tolist()] * len(targets_m)
        pairs_m = zip(eyes_m, targets_m.tolist(), strict=True)
        return np.array([_one_transmittance(base_m, weather.cloud_cover, seed, *pair_m) for pair_m in pairs_m])
    transmittance = np.ones(len(targets_m))
    rise_m = base_m - eye_m[..., 2]
    (beyond,) = ((targets_m[:, 2] - base_m) * rise_m > 0).nonzero()
    if len(beyond):
        if eye_m.ndim > 1:
            eye_m = eye_m[beyond]
            rise_m = rise_m[beyond]
        from_m = eye_m.reshape(-1, 3).T
        offsets_m = targets_m.T.take(beyond, axis=1) - from_m
        slopes = offsets_m[:2] / offsets_m[2]  # Each sightline runs this far east and north as it rises one metre.
        steps = (from_m[:2] + slopes * rise_m) / STEP_M + np.reshape(cloud_origin_steps(seed), (2, 1))
        positions = (np.floor(steps).astype(np.int64) & STEPS - 1).astype(np.int32)
        thickness, _ = cloud_map().sample(positions, abs(rise_m) * (slopes[0] ** 2 + slopes[1] ** 2 + 1))
        transmittance[beyond] = 1 - opacity(cloud_map().depth(thickness, weather.cloud_cover))
    return transmittance


def _one_transmittance(base_m: float, cover: float, seed: int, eye_m: list[float], target_m: list[float]) -> float:
    """Return `cloud_transmittance` for a single sightline."""
    rise_m = base_m - eye_m[2]
    if not (target_m[2] - base_m) * rise_m > 0:
        return 1.0
    east_slope, north_slope = ((target_m[axis] - eye_m[axis]) / (target_m[2] - eye_m[2]) for axis in (0, 1))
    east, north = cloud_origin_steps(seed)
    east = math.floor((eye_m[0] + east_slope * rise_m) / STEP_M + east) % STEPS
    north = math.floor((eye_m[1] + north_slope * rise_m) / STEP_M + north) % STEPS
    thickness = cloud_map().thickness_at(east, north, abs(rise_m) * (east_slope**2 + north_slope**2 + 1))
    depth = clamp((thickness - cloud_map().half_opaque_thickness(cover)) / _EDGE_THICKNESS + 0.5, 0, 1)
    return 1 - depth * depth * (3 - 2 * depth)
