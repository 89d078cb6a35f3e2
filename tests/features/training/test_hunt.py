"""These tests check the hunt's encounters, points and comparisons, and its lines in the results file."""

import csv
import io
import json
import math
import os
import shutil
from random import Random

import msgspec
import numpy as np
import pytest
from msgspec.structs import replace
from places import DATA

from game.cli import main
from game.core.errors import InputError
from game.core.jobs import finish
from game.features.training import history
from game.features.training.answers import AnswerWriter, answers_path, read_answers
from game.features.training.drill.round import DIRECTIONS, DrillRound
from game.features.training.hunt.approach import LEAD, OWN, Approach, cockpit_sightlines, fair_approach
from game.features.training.hunt.prediction import predict_range
from game.features.training.hunt.results import HuntResult, behind_the_leader, comparison_text
from game.features.training.hunt.round import HuntRound
from game.features.training.hunt.stages import STAGES, find_stage
from game.features.training.round import personal_bests, replayed_rounds
from game.models.built_in import NONE, SERFOSS
from game.optics.screen import Screen
from game.render.projection import Projection
from game.render.renderer import Renderer
from game.visibility.occlusion import hidden_by
from game.world.world import World

NM = 1852
SIMULATIONS = int(os.environ.get("HUNT_SORTIES", 300))


def play_round(ranges_nm, models=(NONE,), seed=1, screen=None):
    """Return a round's answers, given a list of ranges by match for each model. None is a miss.

    Every aspect is answered correctly and at once.
    """
    sortie = HuntRound(STAGES["sky"], models, seed)
    while not sortie.finished:
        each = sortie.next_encounter()
        if range_nm := ranges_nm[models.index(each.model)][each.match - 1]:
            each.found_m[LEAD] = each.ended_m = each.answer_m = range_nm * NM
            each.answer = each.approach.pointing
        sortie.record(each, screen or Screen())
    return sortie.answers


def listed(capsys, *options):
    assert main(["results", *options]) == 0
    return capsys.readouterr().out


@pytest.mark.parametrize("stage", STAGES.values(), ids=STAGES)
def test_encounters_are_fair_and_as_called(stage):
    rng = Random(3)
    for pointing in ("hot", "cold", "left", "right"):
        approach = fair_approach(rng, stage, pointing)
        start_nm = {"six": 3, "props": 3.5}.get(stage.id, 5)
        for each in (approach, fair_approach(rng, stage, pointing, approach.call)):
            for time_s in (0, 7, 15, 22, 30):
                range_nm = start_nm - (start_nm - 0.5) * time_s / 30
                for bandit in each.bandits:
                    sightlines = each.looking_at(time_s, bandit, "off")
                    assert hidden_by(Projection(sightlines, Screen(), NONE), np.array([bandit])) == [None]
                    assert sightlines.range_m[bandit] == pytest.approx(range_nm * NM)
                closing = each.closing(each.at(time_s))
                for share in (0, 0.5, 1):
                    sightlines = cockpit_sightlines(World(stage.level, closing).at(share * closing.run_s), LEAD, "off")
                    # The player looks straight ahead, so the cockpit gives no clue.
                    assert sightlines.camera.axes == pytest.approx(sightlines.scene.traffic.axes[OWN])
                    assert sightlines.range_m[LEAD] == pytest.approx((range_nm * (1 - share) + 0.2 * share) * NM)
                    right, away, _ = sightlines.camera.axes @ sightlines.scene.traffic.axes[LEAD, 1]
                    assert {"hot": -away, "cold": away, "left": -right, "right": right}[pointing] > 0.85
            sightlines = each.looking_at(15)
            right, ahead, up = sightlines.scene.traffic.axes[OWN] @ sightlines.offset_m[LEAD] / sightlines.range_m[LEAD]
            hours = "twelve one two three four five six seven eight nine ten eleven".split()  # noqa: SIM905
            assert (f", {hours[round(math.atan2(right, ahead) / math.pi * 6)]} o" in each.call) == stage.called
            assert (ahead < 0) == (stage.id == "six")
            assert not ("high" in each.call and up < 0) and not ("low" in each.call and up > 0)


@pytest.mark.parametrize("stage", STAGES.values(), ids=STAGES)
def test_everyone_flies_along_his_nose_at_a_fighter_s_speed(stage):
    rng = Random(4)
    for pointing in ("hot", "cold", "left", "right") * 2:
        approach = fair_approach(rng, stage, pointing)
        for time_s in (0.2, 10, 20, 29):
            for motion, at_s, first in ((approach, time_s, OWN), (approach.closing(approach.at(time_s)), 1, LEAD)):
                now = motion.at(at_s)
                moved_mps = (motion.at(at_s + 0.01).position_m - now.position_m) / 0.01
                speeds_mps = np.linalg.norm(moved_mps, axis=1)
                assert (moved_mps / speeds_mps[:, None])[first:] == pytest.approx(now.axes[first:, 1], abs=0.002)
                slowest_kt, fastest_kt = (160, 340) if stage.id == "props" else (200, 700)
                assert all(slowest_kt < speed * 3600 / NM < fastest_kt for speed in speeds_mps)


def test_a_seed_repeats_and_blind_models_meet_the_same_calls():
    one, again, other = (play_round([[2] * 8] * 2, (NONE, SERFOSS), seed) for seed in (5, 5, 6))
    places = [[(each.model, each.bearing_deg) for each in sortie] for sortie in (one, again, other)]
    assert places[0] == places[1] != places[2]
    sortie = HuntRound(STAGES["sky"], (NONE, SERFOSS), 5)
    calls = {NONE: {}, SERFOSS: {}}
    while not sortie.finished:
        sortie.record(encounter := sortie.next_encounter(), Screen())
        calls[encounter.model][encounter.match] = encounter.approach.call
    assert calls[NONE] == calls[SERFOSS] and len(set(calls[NONE].values())) > 2
    assert [each.target for each in one] == [each.target for each in again]


@pytest.mark.parametrize("stage", ["sky", "haze"], ids=["called", "uncalled"])
def test_a_bandit_s_place_does_not_follow_from_its_match(stage, monkeypatch):
    monkeypatch.setattr(Approach, "fair", True)  # The check is slow, and would pass the same approaches in both halves.
    pairs = []
    for seed in range(40):
        sortie = HuntRound(STAGES[stage], (NONE, SERFOSS), seed)
        matches = {}
        while not sortie.finished:
            sortie.record(encounter := sortie.next_encounter(), Screen())
            approach = encounter.approach
            right_deg, up_deg = approach.angles_deg(15)
            off_call_deg = right_deg - sum(approach.sector_deg) / 2
            if "level" not in approach.call:  # A call that tells the height also narrows it down.
                matches.setdefault(encounter.match, []).append((off_call_deg, abs(off_call_deg), up_deg))
        pairs += matches.values()
    for first, second in np.array(pairs).T:
        assert abs(np.corrcoef(first, second)[0, 1]) < 0.2  # That is over 3 standard errors, and a mirror image has 1.


@pytest.mark.parametrize("models", [(NONE,), (NONE, SERFOSS)], ids=["alone", "blind"])
def test_no_aspect_follows_from_the_earlier_ones(models, monkeypatch):
    monkeypatch.setattr(Approach, "fair", True)  # The check is slow, and does not read the aspect.
    sorties = [play_round([[2] * 8] * len(models), models, seed) for seed in range(400)]
    aspects = ("hot", "cold", "left", "right")
    mirror = {"left": "right", "right": "left"}

    def rarest(earlier, match):
        return min(aspects, key=[each.target for each in earlier].count)

    def same_as_its_match(earlier, match):
        return next((each.target for each in earlier if each.match == match), earlier[-1].target)

    def mirror_of_its_match(earlier, match):
        return mirror.get(target := same_as_its_match(earlier, match), target)

    for guess in (rarest, same_as_its_match, mirror_of_its_match):
        right = [guess(earlier, last.match) == last.target for *earlier, last in sorties]
        assert np.mean(right) == pytest.approx(0.25, abs=0.07), guess.__name__  # That is 3.2 standard errors.
    targets = [each.target for sortie in sorties for each in sortie]
    assert [targets.count(each) / len(targets) for each in aspects] == pytest.approx([0.25] * 4, abs=0.025)


@pytest.mark.parametrize("task", ["detect", "aspect"])
def test_no_answer_in_the_drill_follows_from_the_earlier_ones(task):
    drill = DrillRound(task, (NONE, SERFOSS), Screen(), 200, 300, seed=1)
    while not drill.finished:
        drill.answer("up", 1)
    targets = [each.target for each in drill.answers]
    rarest = [min(DIRECTIONS, key=targets[:number].count) for number in range(len(targets))]
    for guesses in (rarest, np.roll(targets, 1), np.roll(targets, 2)):
        assert np.mean(np.array(targets) == guesses) == pytest.approx(0.25, abs=0.06)


def test_stages_by_any_name():
    assert [find_stage(text).id for text in (" SEA", "Low-sun", "7")] == ["sea", "sun", "pair"]
    with pytest.raises(InputError, match="cloud"):
        find_stage("clod")


def test_points_stars_and_the_median_with_misses():
    (score,) = HuntResult.from_answers(play_round([[5, 4, 3, 2, 1, None, None, None]]))
    assert (score.points, score.stars, score.median_m) == (150 + 120 + 90 + 60 + 30, 1, 2 * NM)
    (score,) = HuntResult.from_answers(play_round([[5, 5, 5, *[None] * 5]]))
    assert (score.median_m, score.verdict) == (None, "missed")
    assert HuntResult.from_answers(play_round([[5] * 8])[:7])[0].stars == 0


def test_bests_are_kept_apart_and_a_known_seed_earns_none():
    first = play_round([[2] * 8])
    known = play_round([[4] * 8])
    known = [replace(each, at=each.at.replace(year=each.at.year + 4)) for each in known]
    others = (
        play_round([[1] * 8], (SERFOSS,), 2)
        + play_round([[1] * 8], seed=3, screen=Screen(640, 480))
        + play_round([[1] * 8], seed=4)
    )
    bests = personal_bests(HuntResult.from_answers(first + known + others + play_round([[5] * 8], seed=5)[:7]))
    assert sorted(score.points for score in bests.values()) == [240, 240, 480]


def test_the_history_finds_replayed_seeds_once_for_each_round_added(monkeypatch):
    searches = []
    monkeypatch.setattr(history, "replayed_rounds", lambda results: searches.append(1) or replayed_rounds(results))
    past = history.History(HuntResult)
    first, again = (play_round([[2] * 8]) for _ in range(2))
    past.add_round(first)
    assert not past.is_replay(first[0].round) and not past.is_replay(again[0].round)
    past.add_round([replace(each, at=each.at.replace(year=each.at.year + 4)) for each in again])
    assert past.is_replay(again[0].round) and not past.is_replay(first[0].round) and len(searches) == 2


def told_apart(models, ratio, sorties, lapses=0.15):
    """Return the fraction of simulated rounds in which the models are found to differ.

    Encounters vary, the player is noisy and learns, and the fraction `lapses` is missed at any range.
    """
    rng = np.random.default_rng(models)
    count = 0
    for _ in range(sorties):
        learnt = rng.permutation(np.linspace(0, 0.3, 8 * models)).reshape(8, models)
        logs = math.log(1.8) + rng.normal(0, 0.4, (8, 1)) + rng.normal(0, 0.3, (8, models)) + learnt
        logs[:, 0] += math.log(ratio)
        logs[rng.random(logs.shape) < lapses] = -9
        count += behind_the_leader(logs.clip(math.log(0.5), math.log(5))).any()
    print(
        f"{models} models, one {ratio}× the rest, {lapses:.0%} lapses: told apart in {count / sorties:.1%} of {sorties}"
    )
    return count / sorties


@pytest.mark.slow
@pytest.mark.parametrize("models", [2, 3, 6])
def test_equal_models_are_seldom_told_apart(models):
    assert told_apart(models, 1, SIMULATIONS) <= 0.05 + 2 * math.sqrt(0.05 * 0.95 / SIMULATIONS)


@pytest.mark.slow
def test_unequal_models_are_told_apart_more_often():
    assert 0.08 < told_apart(2, 1.5, SIMULATIONS) < told_apart(2, 2, SIMULATIONS)
    assert 0.4 < told_apart(2, 1.5, SIMULATIONS, 0) < told_apart(2, 2, SIMULATIONS, 0)


def test_the_comparison_in_words():
    def said(none, serfoss, count=16):
        return comparison_text(HuntResult.from_answers(play_round([none, serfoss], (NONE, SERFOSS))[:count]))

    assert said([None] * 8, [3] * 8) == "Serfoss served you better than None (true size)."
    assert "cannot be told apart" in said([1, 3] * 4, [3, 1] * 4)
    assert "cannot be told apart" in said([2] * 8, [4] * 5 + [2] * 3)  # Luck gives this once in 16 rounds.
    assert "only after a whole sortie" in said([1] * 8, [3] * 8, 15)


@pytest.mark.slow
def test_predictions_follow_the_model_and_the_air():
    def seen(stage, model):
        return finish(
            predict_range(fair_approach(Random(1), STAGES[stage], "left"), model, Screen(640, 480), Renderer())
        )

    none = seen("haze", NONE)
    serfoss = seen("haze", SERFOSS)
    assert none.range_m < serfoss.range_m < STAGES["haze"].forecast.visibility
    assert seen("sky", SERFOSS).range_m > serfoss.range_m


@pytest.mark.parametrize("version", [3, 4])
def test_every_stored_value_is_read(home, version):
    home.mkdir()
    shutil.copy(DATA / f"format-{version}" / "drill.jsonl", answers_path())
    lines = [json.loads(line) for line in answers_path().read_bytes().splitlines()]
    assert {line["format"] for line in lines} == {version} and None in [line["range_m"] for line in lines]
    expected = [{"pilot_m": None, "pilot_points": None} | line for line in lines]
    assert [json.loads(msgspec.json.encode(each)) for each in read_answers(pytest.fail)] == expected


def test_results_list_the_searching_pilot_only_where_it_was_stored(home, capsys):
    home.mkdir()
    shutil.copy(DATA / "format-3" / "drill.jsonl", answers_path())
    before = json.loads(listed(capsys, "--format", "json"))
    writer = AnswerWriter()
    for each, range_nm in zip(play_round([[3] * 8], (SERFOSS,)), [4, None, 1, 2, 3, None, 2.5, 1.5], strict=True):
        writer.add(replace(each, pilot_m=range_nm and range_nm * NM, pilot_points=70))
    *old, new = json.loads(listed(capsys, "--format", "json"))
    assert old == before and {(each["pilot_m"], each["pilot_points"]) for each in old} == {(None, None)}
    assert (new["pilot_m"], new["pilot_points"], new["stands_for"]) == (2 * NM, 560, "Falcon BMS")
    assert new["encounters"][0]["pilot_m"] == 4 * NM
    text = listed(capsys)
    assert all(words in text for words in ("not stored", "2.0 nm, 560", "Falcon BMS", "not a person"))
    assert list(csv.DictReader(io.StringIO(listed(capsys, "--format", "csv"))))[-1]["pilot_points"] == "560"


def test_hunts_are_listed_after_the_drill_s_unchanged_rows(home, capsys):
    home.mkdir()
    shutil.copy(DATA / "format-2" / "drill.jsonl", answers_path())
    before = {form: listed(capsys, "--format", form) for form in ("text", "csv", "json")}
    assert "stage" not in before["csv"]
    writer = AnswerWriter()
    for each in play_round([[3] * 7 + [None]]):
        writer.add(replace(each, model="=1+1"))
    text = listed(capsys)
    assert text.startswith(before["text"]) and "7/8" in text and "3.0 nm" in text
    assert "5.6 km" in listed(capsys, "--units", "metric") and " nm" not in listed(capsys, "--units", "metric")
    *drills, hunt = json.loads(listed(capsys, "--format", "json"))
    assert drills == json.loads(before["json"]) and hunt.keys() >= drills[0].keys()
    assert [hunt[key] for key in ("task", "stage", "threshold_m", "points", "stars")] == ["hunt", "sky", 3 * NM, 630, 2]
    assert [each["ended_m"] for each in hunt["encounters"] if each["range_m"] is None] == [NM / 2]
    table = listed(capsys, "--format", "csv")
    assert all(new.startswith(old) for old, new in zip(before["csv"].splitlines(), table.splitlines(), strict=False))
    assert list(csv.DictReader(io.StringIO(table)))[-1]["model"] == "'=1+1"
