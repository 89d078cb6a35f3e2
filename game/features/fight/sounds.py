"""This module synthesises the sounds of a fight, and sets their volumes from the flight.

Noise is shaped in the frequency domain. The inverse Fourier transform is periodic, so a loop has no click at its end.
Most of each sound lies above 150 Hz, since a laptop's speakers give little below that.
"""

import numpy as np

from ...core.arrays import Floats, clamp, smoothstep
from ...shell.mixer import SAMPLE_RATE_HZ, Synthesiser
from .duel import BANDIT, PLAYER, Duel

_BUFFET_FROM = 0.7  # The airframe starts to shake at this fraction of the most lift that the wing can give.
_OUTSIDE_WIND = 0.8


def wind() -> Floats:
    gusts = 1 + 0.12 * np.sin(2 * np.pi * _times_s(4) * 0.75) + 0.08 * np.sin(2 * np.pi * _times_s(4) * 1.25)
    return np.asarray(0.045 * gusts * _noise(4, 150, 900))


def buffet() -> Floats:
    shaking = 1 + 0.7 * np.sin(2 * np.pi * 11 * _times_s(2)) + 0.25 * np.sin(2 * np.pi * 7 * _times_s(2))
    return np.asarray(0.045 * shaking * _noise(2, 80, 260))


def cannon() -> Floats:
    return 0.13 * _shots(45) * _noise(1, 110, 1100)


def machine_guns() -> Floats:
    return 0.14 * _shots(15) * _noise(1, 130, 1500)


def incoming_fire() -> Floats:
    """Return the sharp cracks of rounds that pass the canopy."""
    return 0.09 * _shots(9) ** 3 * _noise(1, 900, 4500)


def tally() -> Floats:
    """Return the two rising notes that confirm a padlock."""
    return _notes(0.07, 880, 1320)


def sight_lost() -> Floats:
    return _notes(0.09, 587, 440)


def radio_call() -> Floats:
    """Return the short hiss with which a radio opens."""
    return 0.05 * _decay(0.18) * _noise(0.18, 1000, 3000)


def victory() -> Floats:
    """Return a distant explosion, and then a rising major chord."""
    return np.concatenate([0.12 * _decay(0.7) * _noise(0.7, 70, 450), _notes(0.16, 523, 659, 784, 1047)])


def defeat() -> Floats:
    """Return a close explosion, and then a warning horn."""
    return np.concatenate([0.15 * _decay(0.9) * _noise(0.9, 70, 1400), _notes(0.22, 494, 349, 494, 349, 494, 349)])


SOUNDS = wind, buffet, cannon, machine_guns, incoming_fire, tally, sight_lost, radio_call, victory, defeat


def loop_volumes(duel: Duel) -> dict[Synthesiser, float]:
    """Return the volume, from 0 to 1, of each sound that repeats."""
    if duel.outcome:
        return {wind: _OUTSIDE_WIND}
    model = duel.aircraft[PLAYER].model
    state = duel.aircraft[PLAYER].state
    speed_ratio = state.speed_mps / model.corner_mps(state.position_m[2])
    lift_fraction = abs(state.g) / (model.max_g * max(speed_ratio, 0.1) ** 2)
    return {
        wind: clamp(0.5 * speed_ratio**2, 0.05, 1),
        buffet: clamp((lift_fraction - _BUFFET_FROM) / (1 - _BUFFET_FROM), 0, 1),
        cannon if model.performance.engine == "jet" else machine_guns: float(duel.held_s(PLAYER) > 0),
        incoming_fire: float(duel.held_s(BANDIT) > 0),
    }


def _times_s(length_s: float) -> Floats:
    return np.arange(round(length_s * SAMPLE_RATE_HZ)) / SAMPLE_RATE_HZ


def _noise(length_s: float, low_hz: float, high_hz: float) -> Floats:
    """Return periodic noise whose root mean square is about 1, through a second-order Butterworth band-pass filter."""
    count = len(_times_s(length_s))
    frequency_hz = np.fft.rfftfreq(count, 1 / SAMPLE_RATE_HZ)
    gain = frequency_hz**2 / np.sqrt((low_hz**4 + frequency_hz**4) * (1 + (frequency_hz / high_hz) ** 4))
    samples = np.fft.irfft(gain * np.exp(2j * np.pi * np.random.default_rng(count).random(len(gain))), count)
    return np.asarray(3 * np.tanh(samples / samples.std() / 3))  # This rounds off the rare peaks.


def _envelope(fraction: Floats) -> Floats:
    """Return a quick attack and a slow decay, which is 0 where `fraction` is 0 or 1."""
    return np.asarray(smoothstep(fraction / 0.04) * (1 - fraction) ** 2)


def _decay(length_s: float) -> Floats:
    return _envelope(_times_s(length_s) / length_s)


def _shots(per_s: int) -> Floats:
    """Return the envelope of one second of gunfire."""
    return _envelope(_times_s(1) * per_s % 1)


def _notes(each_s: float, *pitches_hz: float) -> Floats:
    """Return soft notes, one after another."""
    phases = 2 * np.pi * np.outer(pitches_hz, _times_s(each_s))
    return np.asarray(0.14 * _decay(each_s) * (np.sin(phases) + 0.25 * np.sin(2 * phases))).ravel()
