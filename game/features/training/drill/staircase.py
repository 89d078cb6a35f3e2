"""QUEST+ (Watson 2017): a belief over a grid of possible players, and the trial that would teach the most."""

import math
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal, Self

import numpy as np

from ....core.arrays import Bools, Floats
from ....core.units import FOOT_M, NM_M


def weibull(ease: Floats, threshold: Floats, slope: Floats | float, guess: float, lapse: Floats | float) -> Floats:
    """The chance of a right answer. `ease` and `threshold` are in decades, and rise as the task gets easier."""
    return np.asarray(1 - lapse - (1 - guess - lapse) * np.exp(-(10 ** (slope * (ease - threshold)))))


def posterior(chances: Floats, right: Bools) -> Floats:
    """From a flat prior. `chances` is (trials, players): how likely each player was to get each trial right."""
    log_belief = np.log(np.where(right[:, None], chances, 1 - chances)).sum(axis=0)
    belief = np.exp(log_belief - log_belief.max())
    return np.asarray(belief / belief.sum())


def _entropy(chance: Floats) -> Floats:
    return np.asarray(-chance * np.log(chance) - (1 - chance) * np.log(1 - chance))


class Staircase:
    def __init__(self, chances: Floats) -> None:
        """`chances` is (stimuli, players), each strictly between 0 and 1."""
        self._chances = chances
        self._entropies = _entropy(chances)
        self.belief: Floats = np.full(chances.shape[1], 1 / chances.shape[1])

    def choose(self) -> int:
        """The stimulus of least expected entropy, which is the one whose answer says most about the player."""
        return int((_entropy(self._chances @ self.belief) - self._entropies @ self.belief).argmax())

    def learn(self, stimulus: int, right: bool) -> None:
        belief = self.belief * (self._chances[stimulus] if right else 1 - self._chances[stimulus])
        self.belief = belief / belief.sum()


Verdict = Literal["measured", "guessing", "few", "short", "nearer", "farther"]

NEAREST_M = 200 * FOOT_M
FARTHEST_M = 20 * NM_M
RANGES_M = np.geomspace(NEAREST_M, FARTHEST_M, 113)  # 6% apart
COVERAGE = 0.95
GUESS = 0.25
FEWEST_TRIALS = 20  # for a figure worth keeping

_STEP = math.log10(RANGES_M[1] / RANGES_M[0])
# They run past both ends of the trials' ranges, so that a player who is off the scale can be found to be so.
_LOG_THRESHOLDS = math.log10(NEAREST_M) + _STEP * np.arange(-8, len(RANGES_M) + 8)
# Neither is known: scaling flattens the fall of accuracy with range, haze steepens it, and fingers slip.
_SLOPES = np.array([2.5, 4, 6.5, 10])
_LAPSES = np.array([0.01, 0.06])
_PLAYERS = _LOG_THRESHOLDS.size * _SLOPES.size * _LAPSES.size

_FEWEST_TO_JUDGE = 8
# The most often that a guesser may pass. A short round cannot prove much, and is never kept as a best.
_LUCK = 0.001
_SHORT_LUCK = 0.1


def chances_at(ranges_m: Floats) -> Floats:
    """(ranges, players): the chance of a right answer, for every player that the drill allows for."""
    ease = -np.log10(ranges_m)[:, None, None, None]
    chances = weibull(ease, -_LOG_THRESHOLDS[:, None, None], _SLOPES[:, None], GUESS, _LAPSES)
    return chances.reshape(len(ranges_m), _PLAYERS)


@lru_cache(maxsize=2 * len(RANGES_M))
def _chances_of(range_m: float) -> Floats:
    """Every round draws on the same few ranges."""
    return np.asarray(chances_at(np.array([range_m]))[0])


@lru_cache(maxsize=256)
def _luck(right: int, trials: int) -> float:
    """The chance that guessing scores this well, which holds however the ranges were chosen."""
    ways = (math.lgamma(trials + 1) - math.lgamma(k + 1) - math.lgamma(trials - k + 1) for k in range(trials + 1))
    logs = [way + k * math.log(GUESS) + (trials - k) * math.log(1 - GUESS) for k, way in enumerate(ways)]
    return sum(map(math.exp, logs[right:]))


def _verdict(threshold_m: float, right: Bools) -> Verdict:
    if len(right) < _FEWEST_TO_JUDGE:
        return "few"
    short = len(right) < FEWEST_TRIALS
    if _luck(int(right.sum()), len(right)) > (_SHORT_LUCK if short else _LUCK):
        return "guessing"
    if not NEAREST_M <= threshold_m <= FARTHEST_M:
        return "nearer" if threshold_m < NEAREST_M else "farther"
    return "short" if short else "measured"


@dataclass(frozen=True, eq=False)
class Estimate:
    threshold_m: float  # where about 70% of answers are right
    low_m: float
    high_m: float
    verdict: Verdict
    belief: Floats  # in each threshold of the grid

    @property
    def has_range(self) -> bool:
        return self.verdict not in ("guessing", "few")

    @property
    def has_figure(self) -> bool:
        """A range past the end of the scale has none."""
        return self.verdict in ("measured", "short")

    @classmethod
    def of(cls, ranges_m: Floats, right: Bools) -> Self:
        chances = np.array([_chances_of(range_m) for range_m in ranges_m.tolist()]).reshape(len(ranges_m), _PLAYERS)
        belief = posterior(chances, right).reshape(len(_LOG_THRESHOLDS), -1).sum(axis=1)
        edges = np.append(_LOG_THRESHOLDS, _LOG_THRESHOLDS[-1] + _STEP) - _STEP / 2
        shares = (0.5, (1 - COVERAGE) / 2, (1 + COVERAGE) / 2)
        threshold_m, low_m, high_m = (10 ** np.interp(shares, np.append(0, belief.cumsum()), edges)).tolist()
        return cls(threshold_m, low_m, high_m, _verdict(threshold_m, right), belief)

    def differs_from(self, other: Self) -> bool:
        """Whether the interval of the two ranges' ratio leaves out 1."""
        farther = float(self.belief @ (other.belief.cumsum() - other.belief / 2))
        return abs(farther - 0.5) > COVERAGE / 2
