"""These tests check the round, the history and the results page that the drill and the hunt share."""

import pytest
from drill_seat import MODELS, Seat, said
from msgspec.structs import replace
from simulated_drill import simulate

from game.features.training.answers import AnswerWriter
from game.features.training.drill.results import DrillResult
from game.features.training.history import History
from game.features.training.hunt.results import HuntResult
from game.features.training.hunt.round import HuntRound
from game.features.training.hunt.stages import STAGES
from game.models.built_in import NONE, SERFOSS
from game.optics.screen import Screen


def play_hunt(range_m, seed):
    """Return a finished round in which every bandit was found at one range, and no aspect was answered."""
    played = HuntRound(STAGES["sky"], [NONE], seed)
    while not played.finished:
        encounter = played.next_encounter()
        encounter.found_m[1] = encounter.ended_m = range_m
        played.record(encounter, Screen())
    return played


def test_one_file_gives_each_kind_of_training_its_own_bests():
    (drill,) = simulate([4000], trials=24)
    writer = AnswerWriter()
    for answer in (*drill.answers, *play_hunt(4630, seed=1).answers):
        writer.add(answer)
    drills = History(DrillResult)
    hunts = History(HuntResult)
    assert drills.best("detect", NONE, Screen()).answers == drill.answers
    assert hunts.best("sky", NONE, Screen()).points == 8 * 50  # Half of the starting range earns half of 100 points.
    assert drills.best("sky", NONE, Screen()) is hunts.best("detect", NONE, Screen()) is None
    assert drills.best("detect", SERFOSS, Screen()) is drills.best("detect", NONE, Screen(640, 480)) is None


def test_a_best_follows_new_rounds_and_can_leave_one_out():
    history = History(HuntResult)
    history.add_round(play_hunt(926, seed=1).answers)
    assert history.best("sky", NONE, Screen()).points == 80
    better = play_hunt(4630, seed=2)
    history.add_round(better.answers)
    assert history.best("sky", NONE, Screen()).points == 400
    assert history.best("sky", NONE, Screen(), excluded_round=better.id).points == 80


def test_a_repeated_seed_can_earn_a_best_in_the_drill_but_not_in_the_hunt():
    def later(answers):
        return [replace(each, at=each.at.replace(year=each.at.year + 4)) for each in answers]

    drills = History(DrillResult)
    drills.add_round(simulate([3000], seed=1)[0].answers)
    drills.add_round(later(simulate([9000], seed=1)[0].answers))
    assert drills.best("detect", NONE, Screen()).estimate.threshold_m == pytest.approx(9000, rel=0.25)
    hunts = History(HuntResult)
    replay = play_hunt(4630, seed=1)
    hunts.add_round(play_hunt(926, seed=1).answers)
    hunts.add_round(later(replay.answers))
    assert hunts.is_replay(replay.id) and hunts.best("sky", NONE, Screen()).points == 80


@pytest.mark.slow
def test_the_pages_of_results_wrap_round(written):
    seat = Seat(MODELS[:9], trials=1).start().play()
    assert "Page 1 of 2" in said(written)
    for key, number in (("up", 2), ("down", 1), ("down", 2), ("down", 1)):
        seat.press(key)
        assert f"Page {number} of 2" in said(written)
