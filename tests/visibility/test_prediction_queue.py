"""These tests check the queue that computes verdicts and ranges in the background."""

import math
import tracemalloc
from dataclasses import replace

import numpy as np
import pytest
from scenes import RENDERER

from game.core.jobs import finish
from game.core.units import NM_M
from game.models.built_in import MATCHED, NONE, SERFOSS
from game.models.formula import make_formula
from game.optics.camera import Camera
from game.optics.screen import Monitor, Screen
from game.optics.sightlines import Sightlines
from game.render.projection import Projection
from game.render.renderer import Quality
from game.visibility.prediction_queue import PredictionQueue, QueuedResult
from game.visibility.ranges import player_ranges, real_ranges
from game.visibility.target import POSES, Target
from game.visibility.verdict import judge_aircraft
from game.world.airframes.airframe import load_airframe
from game.world.level import Sun
from game.world.motion.traffic import Fleet, Traffic, attitude
from game.world.weather import Weather
from game.world.world import Scene

F16 = load_airframe("f16")
FLEET = Fleet.from_airframes([load_airframe("kc135"), F16])
HAZY = Weather(20 * NM_M)
SCREEN, QUALITY = Screen(), Quality()


def project_scene(range_nm=3.0, heading_deg=90, model=NONE, screen=SCREEN, haze_mode="rows", height_m=3000):
    """Return a projection of a tanker and then the fighter, due north of an eye at 3,000 m."""
    positions_m = np.array([[500, 9000, 3000], [0, range_nm * NM_M, height_m]], float)
    axes = np.array([POSES["side"], attitude(math.radians(heading_deg))])
    sightlines = Sightlines(
        Scene(Traffic.stationary(FLEET, positions_m, axes), HAZY), Camera.looking((0, 0, 3000)), haze_mode
    )
    return Projection(sightlines, screen, model)


def both(queue, projection, index=1):
    queue.begin_frame()
    return queue.verdict(projection, index, QUALITY), queue.ranges(projection, index)


def settled(projection, queue=None):
    queue = queue or PredictionQueue(RENDERER)
    both(queue, projection)
    while queue.work():
        pass
    return queue


def test_it_gives_nothing_and_then_what_the_report_and_the_shot_would():
    queue, projection = PredictionQueue(RENDERER), project_scene(model=SERFOSS)
    assert not queue.work()
    assert both(queue, projection) == (None, None)
    verdict, ranges = both(settled(projection, queue), projection)
    target = Target(F16, POSES["side"], HAZY, "rows", sun=Sun())
    assert ranges.current
    assert ranges.value.real[:2] == pytest.approx(real_ranges(target)[:2], rel=0.005)
    assert ranges.value.player[:2] == pytest.approx(player_ranges(target, SERFOSS, SCREEN)[:2], rel=0.005)
    assert verdict == QueuedResult(finish(judge_aircraft(projection, 1, RENDERER, QUALITY)), current=True)
    assert not queue.work()


def test_an_answer_for_another_pose_is_not_current():
    queue = settled(project_scene())
    side_on = both(queue, project_scene())
    assert queue.ranges(project_scene(range_nm=5), 1) == side_on[1]
    assert not queue.verdict(project_scene(range_nm=5), 1, QUALITY).current
    assert both(queue, project_scene(heading_deg=180)) == tuple(
        QueuedResult(each.value, current=False) for each in side_on
    )
    _, head_on = both(settled(project_scene(heading_deg=180), queue), project_scene(heading_deg=180))
    assert head_on.current
    assert head_on.value.real.detect_m < 0.7 * side_on[1].value.real.detect_m


def test_there_is_no_answer_for_another_subject():
    queue, keen = settled(project_scene()), Screen(monitor=Monitor(sensitivity=2))
    for other in (
        project_scene(model=SERFOSS),
        project_scene(screen=Screen(fov_deg=61)),
        project_scene(screen=keen),
        project_scene(haze_mode="off"),
    ):
        assert both(queue, other) == (None, None)
    assert both(queue, project_scene(), 0) == (None, None)
    assert queue.verdict(project_scene(), 1, Quality(textured=False)) is None


def test_coming_back_to_a_pane_after_a_turn_shows_nothing_old():
    queue = settled(project_scene())
    for _ in range(5):
        settled(project_scene(model=SERFOSS), queue)
    assert both(queue, project_scene(heading_deg=180)) == (None, None)


def test_at_rest_a_near_answer_gives_way_to_the_exact_one():
    queue, nudged = settled(project_scene()), project_scene(heading_deg=91)
    assert all(each.current for each in both(queue, nudged))
    assert not queue.work()
    assert both(settled(nudged, queue), nudged)[0].value == finish(judge_aircraft(nudged, 1, RENDERER, QUALITY))


def test_the_pose_is_as_the_eye_sees_it():
    below, level = (
        settled(each).ranges(each, 1).value for each in (project_scene(range_nm=0, height_m=500), project_scene())
    )
    assert below.real.detect_m > 1.2 * level.real.detect_m


def test_a_model_that_fails_somewhere_gives_no_ranges_and_no_error():
    projection = project_scene(model=replace(NONE, scale=make_formula("1 / 0 if range_m > 30000 else 1")))
    queue = settled(projection)
    assert queue.ranges(projection, 1) is None
    assert not queue.work()


def test_questions_no_longer_asked_are_dropped():
    queue, zooming = (
        PredictionQueue(RENDERER),
        [project_scene(screen=Screen(fov_deg=each)) for each in range(60, 50, -1)],
    )
    for projection in zooming + zooming[-1:] * 3:
        queue.begin_frame()
        queue.ranges(projection, 1)
        queue.work()
    settled(zooming[-1], queue)
    assert [queue.ranges(each, 1) is not None for each in zooming] == [False] * 9 + [True]


@pytest.mark.slow
def test_the_verdict_follows_a_turn_within_30_frames_and_starves_no_pane(monkeypatch):
    def heading_judged(projection, *arguments):
        yield from judge_aircraft(projection, *arguments)
        return projection.sightlines.scene.traffic.heading_deg[1]

    monkeypatch.setattr("game.visibility.prediction_queue.judge_aircraft", heading_judged)
    queue, screens = PredictionQueue(RENDERER), [Screen(width_px) for width_px in (1366, 1920, 2560)]
    for frame in range(240):
        panes = [project_scene(heading_deg=frame, model=MATCHED, screen=each) for each in screens]
        queue.begin_frame()
        ranges = [queue.ranges(each, 1) for each in panes]
        verdict = queue.verdict(panes[0], 1, QUALITY)
        assert frame - (verdict.value if verdict else 0) <= 30
        for _ in range(3):  # Three slices of 3 ms fit in 10 ms.
            queue.work()
    assert all(ranges)


@pytest.mark.slow
def test_asking_with_no_time_to_work_takes_bounded_memory():
    queue = PredictionQueue(RENDERER)
    project_scene()
    tracemalloc.start()
    for width_px in range(640, 1040):
        queue.ranges(project_scene(screen=Screen(width_px)), 1)
    held_bytes, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert held_bytes < 500_000
