"""This module derives an aircraft's velocity from its path, and also its attitude where none was recorded."""

import numpy as np

from ....core.arrays import Floats
from ...motion.traffic import GRAVITY_MPS2

# Simulators round their times to 0.01 s, so differences between adjacent samples would give a noisy speed.
_VELOCITY_STEP_S = 0.35
_ACCELERATION_STEP_S = 1.2
_FLYING_MPS = 25.0  # Derived bank and pitch fade to zero between this speed and half of it.
MIN_MOVING_MPS = 0.5  # Below this speed, the direction of movement does not give a heading.


def estimate_velocities_mps(time_s: Floats, position_m: Floats) -> Floats:
    """Return the velocity at each sample, with shape (3, samples).

    It is limited so that a spline through the samples cannot overshoot a stop, or lift off while on the ground.
    """
    velocity_mps = _time_derivative(time_s, position_m, _VELOCITY_STEP_S)
    if len(time_s) > 1:
        chords_mps = np.concatenate([[np.inf], _lengths(np.diff(position_m)) / np.diff(time_s), [np.inf]])
        max_mps = 3 * np.minimum(chords_mps[1:], chords_mps[:-1])
        velocity_mps *= np.minimum(max_mps / np.maximum(_lengths(velocity_mps), 1e-9), 1)
    velocity_mps[2, position_m[2] == 0] = 0
    return velocity_mps


def angles_from_path_rad(time_s: Floats, velocity_mps: Floats, resting_rad: Floats) -> Floats:
    """Return bank, pitch and heading, with shape (3, samples), for coordinated flight along the path.

    The nose points along the velocity, and the wings are perpendicular to the lift. `resting_rad` gives the heading to
    use while the aircraft is stationary.
    """
    east, north, up = velocity_mps
    horizontal_mps, speed_mps = np.hypot(east, north), _lengths(velocity_mps)
    heading = np.where(horizontal_mps > MIN_MOVING_MPS, np.arctan2(east, north), resting_rad)
    pitch = np.arctan2(up, horizontal_mps)
    lift_east, lift_north, lift_up = _time_derivative(time_s, velocity_mps, _ACCELERATION_STEP_S) / GRAVITY_MPS2
    right = lift_east * np.cos(heading) - lift_north * np.sin(heading)
    ahead = lift_east * np.sin(heading) + lift_north * np.cos(heading)
    upward = (lift_up + 1) * np.cos(pitch) - ahead * np.sin(pitch)
    # A gentle push-over is kept upright, rather than taken for a half roll and a pull.
    bank = np.arctan2(right, np.where(upward > -0.7, np.maximum(upward, 0.3), upward))
    flying = (2 * speed_mps / _FLYING_MPS - 1).clip(0, 1)
    return np.array([bank * flying, pitch * flying, heading])


def quaternions(angles_rad: Floats) -> Floats:
    """Convert rows of bank, pitch and heading to quaternions (w, x, y, z), with shape (4, samples)."""
    (sin_b, sin_p, sin_h), (cos_b, cos_p, cos_h) = np.sin(angles_rad / 2), np.cos(angles_rad / 2)
    w, x, y, z = cos_h * cos_p, cos_h * sin_p, -sin_h * sin_p, -sin_h * cos_p
    return np.array([w * cos_b - y * sin_b, x * cos_b - z * sin_b, y * cos_b + w * sin_b, z * cos_b + x * sin_b])


def _lengths(vectors: Floats) -> Floats:
    return np.asarray(np.sqrt(np.einsum("ij,ij->j", vectors, vectors)))


def _time_derivative(time_s: Floats, values: Floats, min_step_s: float) -> Floats:
    """Return the time derivative at each sample, by three-point finite differences.

    It is the slope of a parabola through the sample and one on each side that is at least `min_step_s` away.
    """
    before = np.maximum(time_s.searchsorted(time_s - min_step_s, "right") - 1, 0)
    after = np.minimum(time_s.searchsorted(time_s + min_step_s), len(time_s) - 1)
    back_s, forward_s = time_s - time_s[before], time_s[after] - time_s
    behind = (values - values.take(before, axis=1)) / np.maximum(back_s, 1e-9)
    ahead = (values.take(after, axis=1) - values) / np.maximum(forward_s, 1e-9)
    weight = np.where(back_s * forward_s > 0, back_s / np.maximum(back_s + forward_s, 1e-9), forward_s > 0)
    rates = behind + (ahead - behind) * weight
    # The first and last samples take their slopes from their neighbours' parabolas.
    rates[:, [0, -1]] += rates[:, [0, -1]] - rates[:, [after[0], before[-1]]]
    return np.asarray(rates)
