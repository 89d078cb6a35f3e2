"""These tests check the staircase and the estimate against a published run and against simulated players."""

import os
from random import Random

import numpy as np
import pytest
from simulated_drill import simulate

from game.features.training.drill.results import differing_pairs, findings
from game.features.training.drill.staircase import (
    FARTHEST_M,
    NEAREST_M,
    RANGES_M,
    RangeEstimate,
    Staircase,
    posterior,
    weibull,
)
from game.models.built_in import NONE

ROUNDS = int(os.environ.get("DRILL_ROUNDS", "200"))


def test_watsons_first_example():
    levels_db = np.arange(-40, 1)
    chances = weibull(levels_db[:, None] / 20, levels_db / 20, 3.5, 0.5, 0.02)
    staircase = Staircase(chances)
    shown = []
    right = np.array([letter == "C" for letter in "CCCCIICCCCCCCCICCICCICCCCCCCCCCC"])
    for answer in right:
        shown.append(staircase.choose())
        staircase.update(shown[-1], answer)
    assert (-levels_db[shown]).tolist() == [
        *(18, 22, 25, 28, 30, 22, 13, 15, 16, 18, 19, 20, 21, 22, 23, 19),
        *(20, 20, 18, 18, 19, 17, 17, 18, 18, 18, 19, 19, 19, 19, 19, 19),
    ]
    assert levels_db[staircase.belief.argmax()] == -20
    assert posterior(chances[shown], right) == pytest.approx(staircase.belief)


@pytest.mark.slow
def test_a_simulated_players_range_is_recovered():
    """Slopes and lapses fall between the grid's values, and the shallowest slopes outside it."""
    rng = Random(1)
    rounds = []
    for seed in range(ROUNDS):
        true_m = 900 * 25 ** rng.random()
        slope = 2 * 5 ** rng.random()
        (result,) = simulate([true_m], seed, slope=slope, lapse=rng.uniform(0, 0.05))
        found = result.estimate
        rounds.append(
            (slope, abs(found.threshold_m / true_m - 1), found.low_m <= true_m <= found.high_m, bool(result.score_key))
        )
    slopes, errors, covered, counted = np.array(rounds).T
    for low, high in ((2, 10), (2, 3), (3, 6), (6, 10)):
        some = (low <= slopes) & (slopes < high)
        print(f"slope {low} to {high}: {some.sum()} rounds, median error {np.median(errors[some]):.1%}, ", end="")
        print(f"covered {covered[some].mean():.1%}, counted {counted[some].mean():.1%}")
    assert np.median(errors) < 0.08
    assert 0.92 <= covered.mean() <= 0.98
    assert counted.mean() > 0.95


@pytest.mark.slow
def test_a_simulated_guesser_is_caught():
    results = [simulate([0], seed)[0] for seed in range(50)]
    assert {(each.estimate.verdict, bool(each.score_key), each.interval_label) for each in results} == {
        ("guessing", False, "")
    }
    assert "guessing" in findings(results[:1], 10_000)[0]


@pytest.mark.parametrize("trials", [1, 7, 19])
def test_a_short_round_never_counts(trials):
    (result,) = simulate([5000], trials=trials, lapse=0)
    assert (result.estimate.verdict, result.finished, bool(result.score_key)) == (
        "few" if trials < 8 else "short",
        True,
        False,
    )


def test_a_range_off_the_scale_is_reported_as_such():
    (far,) = simulate([5 * FARTHEST_M], lapse=0)
    assert (far.range_label, far.interval_label, bool(far.score_key)) == ("over 20 nm", "", False)
    assert "past the end" in findings([far], 10_000)[0]
    assert RangeEstimate.fit(np.full(200, NEAREST_M), np.arange(200) % 2 == 0).verdict == "nearer"


def test_the_longest_round_does_not_underflow():
    ranges_m = np.resize(RANGES_M, 5000)
    assert RangeEstimate.fit(ranges_m, ranges_m < 3000).threshold_m == pytest.approx(3000, rel=0.25)


def test_findings_name_a_winner_a_tie_and_a_guess():
    assert findings(simulate([3000, 9000]), 10_000) == ["You saw farthest with Serfoss."]
    assert findings(simulate([3000, 3000]), 10_000)[0].startswith("These cannot be told apart: ")
    assert findings(simulate([0, 3000]), 10_000) == [f"You did no better than guessing with {NONE.name} (true size)."]
    assert findings(simulate([3000, 3000, 12_000, 3000]), 10_000)[1] == "These cannot be told apart: rows 2 to 4."


@pytest.mark.slow
@pytest.mark.parametrize("slope", [2, 3, 6])
def test_equal_models_are_told_apart_in_at_most_one_round_in_twenty_however_many_there_are(slope):
    """Each model has its own staircase, so a round with several can be dealt from a pool of single results."""
    rng = Random(1)
    pool = [simulate([4000], seed, slope=slope)[0] for seed in range(ROUNDS)]
    farther = [simulate([6000], -1 - seed, slope=slope)[0] for seed in range(ROUNDS // 4)]
    for count in (2, 3, 6, 16):
        false_alarms = np.mean([bool(differing_pairs(rng.sample(pool, count))) for _ in range(ROUNDS)])
        found = np.mean(
            [bool(differing_pairs([rng.choice(farther), *rng.sample(pool, count - 1)])) for _ in range(ROUNDS)]
        )
        print(f"slope {slope}, {count} models: told apart {false_alarms:.1%} if equal, {found:.1%} if one is 1.5×")
        assert false_alarms <= 0.05 + 2 * (0.05 * 0.95 / ROUNDS) ** 0.5  # This allows two standard errors.
        assert found > 0.75 or (slope, count) != (6, 2)


@pytest.mark.slow
@pytest.mark.parametrize("trials", [3, 7, 12, 19])
def test_simulated_guessers_in_a_short_round_produce_no_winner(trials):
    for seed in range(25):
        results = simulate([0, 0, 0], seed=seed, trials=trials)
        assert "farthest" not in " ".join(findings(results, 10_000))
        assert trials > 7 or {each.range_label for each in results} == {"too few trials"}
