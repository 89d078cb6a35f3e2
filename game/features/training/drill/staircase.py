"""This module implements QUEST+ (Watson 2017), a Bayesian staircase, and estimates a range from its answers.

It keeps a posterior over a grid of candidate players, each with a threshold, a slope and a lapse rate.
"""

import math
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal, Self

import numpy as np

from ....core.arrays import Bools, Floats
from ....core.units import FOOT_M, NM_M


def weibull(ease: Floats, threshold: Floats, slope: Floats | float, guess: float, lapse: Floats | float) -> Floats:
    """Return the chance of a right answer by the Weibull psychometric function.

    `ease` and `threshold` are base-10 logarithms, and rise as the task gets easier.
    """
    return np.asarray(1 - lapse - (1 - guess - lapse) * np.exp(-(10 ** (slope * (ease - threshold)))))


def posterior(chances: Floats, right: Bools) -> Floats:
    """Return the probability of each candidate player, from a flat prior.

    `chances` has the shape (trials, players), and gives each player's chance of getting each trial right.
    """
    log_belief = np.log(np.where(right[:, None], chances, 1 - chances)).sum(axis=0)
    belief = np.exp(log_belief - log_belief.max())
    return np.asarray(belief / belief.sum())


def _entropy(chance: Floats) -> Floats:
    return np.asarray(-chance * np.log(chance) - (1 - chance) * np.log(1 - chance))


class Staircase:
    """Chooses each trial's stimulus to learn as much as possible about the player."""

    def __init__(self, chances: Floats) -> None:
        """Take the chances of a right answer, with the shape (stimuli, players) and strictly between 0 and 1."""
        self._chances = chances
        self._entropies = _entropy(chances)
        self.belief: Floats = np.full(chances.shape[1], 1 / chances.shape[1])

    def choose(self) -> int:
        """Return the index of the stimulus that minimises the expected entropy of the posterior."""
        return int((_entropy(self._chances @ self.belief) - self._entropies @ self.belief).argmax())

    def update(self, stimulus: int, right: bool) -> None:
        """Update the posterior with the answer to a stimulus."""
        belief = self.belief * (self._chances[stimulus] if right else 1 - self._chances[stimulus])
        self.belief = belief / belief.sum()


EstimateVerdict = Literal["measured", "guessing", "few", "short", "nearer", "farther"]

NEAREST_M = 200 * FOOT_M
FARTHEST_M = 20 * NM_M
RANGES_M = np.geomspace(NEAREST_M, FARTHEST_M, 113)  # These ranges are 6% apart.
COVERAGE = 0.95  # This is the probability that the credible interval covers.
GUESS_RATE = 0.25
MIN_TRIALS = 20  # A round needs this many trials to give a reliable range.

_STEP = math.log10(RANGES_M[1] / RANGES_M[0])
# The thresholds extend past both ends of the trials' ranges, so that a player who is off the scale is detected.
_LOG_THRESHOLDS = math.log10(NEAREST_M) + _STEP * np.arange(-8, len(RANGES_M) + 8)
# The slope and the lapse rate are unknown: scaling flattens the fall of accuracy with range, haze steepens it, and
# players press wrong keys.
_SLOPES = np.array([2.5, 4, 6.5, 10])
_LAPSES = np.array([0.01, 0.06])
# A comparison allows for a shallower slope too. Without it, a simulated player with a slope of 2 tells two equal models
# apart in 15% of rounds.
_COMPARISON_SLOPES = np.array([1.25, *_SLOPES])

_MIN_TRIALS_TO_JUDGE = 8
# These limit the chance that a player who only guesses is given a range. A short round cannot prove much, and is never
# kept as a personal best.
_MAX_P_VALUE = 0.001
_MAX_SHORT_P_VALUE = 0.1


def correct_probabilities(ranges_m: Floats, slopes: Floats = _SLOPES) -> Floats:
    """Return each candidate player's chance of a right answer at each range, with the shape (ranges, players)."""
    ease = -np.log10(ranges_m)[:, None, None, None]
    chances = weibull(ease, -_LOG_THRESHOLDS[:, None, None], slopes[:, None], GUESS_RATE, _LAPSES)
    return chances.reshape(len(ranges_m), -1)


@lru_cache(maxsize=2 * len(RANGES_M))
def _correct_probabilities_at(range_m: float) -> Floats:
    """Return one row of `correct_probabilities`. It is cached because every round uses the same few ranges."""
    return np.asarray(correct_probabilities(np.array([range_m]))[0])


@lru_cache(maxsize=256)
def _guessing_p_value(right: int, trials: int) -> float:
    """Return the binomial chance of guessing at least this many right. It holds however the ranges were chosen."""
    log_combinations = (
        math.lgamma(trials + 1) - math.lgamma(k + 1) - math.lgamma(trials - k + 1) for k in range(trials + 1)
    )
    logs = [
        log_count + k * math.log(GUESS_RATE) + (trials - k) * math.log(1 - GUESS_RATE)
        for k, log_count in enumerate(log_combinations)
    ]
    return sum(map(math.exp, logs[right:]))


def _verdict(threshold_m: float, right: Bools) -> EstimateVerdict:
    if len(right) < _MIN_TRIALS_TO_JUDGE:
        return "few"
    short = len(right) < MIN_TRIALS
    if _guessing_p_value(int(right.sum()), len(right)) > (_MAX_SHORT_P_VALUE if short else _MAX_P_VALUE):
        return "guessing"
    if not NEAREST_M <= threshold_m <= FARTHEST_M:
        return "nearer" if threshold_m < NEAREST_M else "farther"
    return "short" if short else "measured"


@dataclass(frozen=True)
class RangeEstimate:
    """Holds the posterior median of the player's range, its credible interval, and whether it can be trusted."""

    threshold_m: float  # About 70% of answers are right at this range.
    low_m: float
    high_m: float
    verdict: EstimateVerdict

    @property
    def has_range(self) -> bool:
        """Return True unless the player guessed or gave too few answers."""
        return self.verdict not in ("guessing", "few")

    @property
    def has_figure(self) -> bool:
        """Return True if there is a range and it lies within the drill's scale."""
        return self.verdict in ("measured", "short")

    @classmethod
    def fit(cls, ranges_m: Floats, right: Bools) -> Self:
        """Estimate the range from each trial's range and whether its answer was right."""
        chances = np.array([_correct_probabilities_at(range_m) for range_m in ranges_m.tolist()])
        belief = posterior(chances, right).reshape(len(_LOG_THRESHOLDS), -1).sum(axis=1)
        edges = np.append(_LOG_THRESHOLDS, _LOG_THRESHOLDS[-1] + _STEP) - _STEP / 2
        quantiles = (0.5, (1 - COVERAGE) / 2, (1 + COVERAGE) / 2)
        threshold_m, low_m, high_m = (10 ** np.interp(quantiles, np.append(0, belief.cumsum()), edges)).tolist()
        return cls(threshold_m, low_m, high_m, _verdict(threshold_m, right))


def comparison_posterior(ranges_m: Floats, right: Bools) -> Floats:
    """Return the posterior that `ranges_differ` needs, shaped (thresholds, pairs of a slope and a lapse rate)."""
    return posterior(correct_probabilities(ranges_m, _COMPARISON_SLOPES), right).reshape(len(_LOG_THRESHOLDS), -1)


def ranges_differ(first: Floats, second: Floats, pair_count: int) -> bool:
    """Return True if the credible interval of the ratio of two ranges excludes 1, given each `comparison_posterior`.

    The two share a slope and a lapse rate, as they would if the models were equal. `pair_count` pairs are being
    compared, so the interval is widened by the Bonferroni correction, which holds the error rate for all of them.
    """
    farther = float((first * (second.cumsum(axis=0) - second / 2)).sum() / (first.sum(axis=0) @ second.sum(axis=0)))
    return 2 * min(farther, 1 - farther) < (1 - COVERAGE) / pair_count
