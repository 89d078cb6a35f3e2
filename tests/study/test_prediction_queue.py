import tracemalloc
from dataclasses import replace

import numpy as np
import pytest
from game.eye.observer import screen_margin
from scenes import RENDERER, contrast, middle

from game.core.units import NM_M, Length
from game.models.built_in import MATCHED, NONE, SERFOSS
from game.models.formula import formula
from game.optics.camera import Camera, heading_and_pitch_deg
from game.optics.screen import Screen
from game.optics.sightlines import Sightlines
from game.render.projection import Projection
from game.study.prediction import player_ranges, real_ranges
from game.study.prediction_queue import PredictionQueue
from game.study.specimen import POSES, Specimen
from game.world.airframes.airframe import load_airframe
from game.world.level import Scenery
from game.world.motion.traffic import Fleet, Traffic
from game.world.weather import Weather
from game.world.world import Scene

F16 = load_airframe("f16")
FLEET = Fleet.of([load_airframe("kc135"), F16])
HAZY = Weather(20 * NM_M)
SCREEN = Screen()


def sight(range_nm=3.0, aspect="side", model=NONE, screen=SCREEN, weather=HAZY, haze_mode="rows", height_m=3000):
    """A tanker, and then the fighter, due north of an eye at 3,000 m."""
    positions_m = np.array([[500, 9000, 3000], [0, range_nm * NM_M, height_m]], float)
    scene = Scene(Traffic.still(FLEET, positions_m, np.array([POSES["side"], POSES[aspect]])), weather)
    return Projection(Sightlines(scene, Camera.looking((0, 0, 3000)), haze_mode), screen, model)


def settled(projection, outlook=None):
    outlook = outlook or PredictionQueue(RENDERER)
    outlook.ask(projection, 1)
    while outlook.work():
        pass
    return outlook


def verdict(projection):
    outlook = PredictionQueue(RENDERER)
    outlook.verdict(projection, 1)
    return settled(projection, outlook).verdict(projection, 1)


def test_it_gives_nothing_and_then_what_the_report_would():
    outlook, projection = PredictionQueue(RENDERER), sight(model=SERFOSS)
    assert not outlook.work()
    assert outlook.ask(projection, 1) is None
    assert outlook.verdict(projection, 1) is None
    prediction = settled(projection, outlook).ask(projection, 1)
    specimen = Specimen(F16, POSES["side"], HAZY, "rows")
    assert prediction.real == pytest.approx(real_ranges(specimen))
    assert prediction.player == pytest.approx(player_ranges(specimen, SERFOSS, SCREEN), rel=0.005)
    assert not outlook.work()


def test_the_last_answer_stands_until_a_fresher_one_is_ready():
    outlook = settled(sight())
    side_on = outlook.ask(sight(), 1)
    assert outlook.ask(sight(range_nm=5), 1) == side_on
    assert not outlook.work()
    assert outlook.ask(sight(aspect="front"), 1) == side_on
    head_on = settled(sight(aspect="front"), outlook).ask(sight(aspect="front"), 1)
    assert head_on.real.detect_m < 0.7 * side_on.real.detect_m
    assert outlook.ask(sight(model=SERFOSS), 1) is None


def test_the_pose_is_as_the_eye_sees_it():
    below, level = sight(range_nm=0, height_m=500), sight()
    assert settled(below).ask(below, 1).real.aspect_m > 1.3 * settled(level).ask(level, 1).real.aspect_m


@pytest.mark.parametrize(
    ("range_nm", "expected"),
    [(0.5, (1, 1, 1, 1)), (2, (1, 1, 1, 0)), (5, (1, 0, 0, 0)), (12, (0, 0, 0, 0))],
)
def test_verdicts(range_nm, expected):
    assert verdict(sight(range_nm)) == expected


def test_cloud_hides_it_from_both():
    overcast = replace(HAZY, cloud_base_m=3200, cloud_cover=1.0)
    assert not any(verdict(sight(0.5, weather=overcast, height_m=3900)))


def test_above_the_haze_layer_both_see_past_the_visibility():
    murk = Weather(2 * NM_M)
    assert not any(verdict(sight(5, model=MATCHED, weather=murk)))
    above = verdict(sight(5, model=MATCHED, weather=replace(murk, haze_height_m=1000)))
    assert above.real_sees
    assert above.you_see


def test_switching_haze_off_helps_only_the_player():
    found = verdict(sight(5, model=MATCHED, weather=Weather(2 * NM_M), haze_mode="off"))
    assert (found.real_sees, found.you_see) == (False, True)


def test_a_model_that_fails_somewhere_gives_no_answer_and_no_error():
    projection = sight(model=replace(NONE, scale=formula("1 / 0 if range_m > 30000 else 1")))
    outlook = settled(projection)
    assert outlook.ask(projection, 1) is None
    assert not outlook.work()


def test_questions_no_longer_asked_are_dropped():
    outlook, zooming = (
        PredictionQueue(RENDERER),
        [sight(screen=Screen(fov_deg=fov_deg)) for fov_deg in range(60, 50, -1)],
    )
    for projection in zooming + zooming[-1:] * 3:
        outlook.ask(projection, 1)
        outlook.work()
    settled(zooming[-1], outlook)
    assert [outlook.ask(each, 1) is not None for each in zooming] == [False] * 9 + [True]


def test_every_pane_is_answered_while_the_aircraft_keeps_turning():
    outlook, screens = PredictionQueue(RENDERER), [Screen(width_px) for width_px in (640, 1366, 1920)]
    for frame in range(400):
        answers = [outlook.ask(sight(screen=each, height_m=3000 + 40 * frame), 1) for each in screens]
        outlook.work()
        if all(answers):
            return
    pytest.fail("a pane is starved")


def test_asking_with_no_time_to_work_takes_bounded_memory():
    outlook = PredictionQueue(RENDERER)
    sight()
    tracemalloc.start()
    for width_px in range(640, 1040):
        outlook.ask(sight(screen=Screen(width_px)), 1)
    held_bytes, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert held_bytes < 500_000


def test_the_verdict_agrees_with_the_pixels_drawn_against_the_ground():
    """Grey paint is much darker than the sky, but can be close to the hazy sea."""
    found, sea = set(), Scenery(coast=Length(1e5))
    for range_nm in (1, 1.5, 2, 2.5, 3, 4, 5, 6):
        lines = sight(range_nm, "top", height_m=500).lines
        camera = Camera.looking(lines.camera.position_m, *heading_and_pitch_deg(lines.offset_m[1]))
        projection = Projection(Sightlines(replace(lines.scene, scenery=sea), camera), SCREEN, NONE)
        drawn = np.abs(contrast(projection, middle(SCREEN, 20)))
        margin = screen_margin(drawn.sum(), (drawn**2).sum(), SCREEN.pixel_arcmin, 60)
        if not 0.8 < margin < 1.25:
            assert verdict(projection).you_see == (margin >= 1)
            against_sky = settled(projection).ask(projection, 1).player.detect_m > lines.range_m[1]
            found.add((against_sky, bool(margin >= 1)))
    assert {(True, True), (True, False)} <= found


def test_a_prediction_comes_in_many_slices():
    outlook = PredictionQueue(RENDERER)
    outlook.ask(sight(model=MATCHED), 1)
    assert len(list(iter(outlook.work, False))) > 10
