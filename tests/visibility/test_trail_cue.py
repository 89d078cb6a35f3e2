"""These tests check that the observer counts an aircraft's trails towards detecting it, but not towards its aspect."""

import numpy as np
import pytest
from scenes import NM, RENDERER, sight, world_of

from game.core.jobs import finish
from game.render.renderer import Quality, Renderer
from game.visibility.contrail_prior import rough_contrail_margins
from game.visibility.prediction_queue import PredictionQueue
from game.visibility.verdict import judge_aircraft, player_visibility
from game.visibility.viewer import player
from game.world.level import Scenery
from game.world.trails import Trails


def crossing(folder, range_m, contrails=True, heading=90, more=""):
    """Return a world in which an F-16 flies across the view at this range, a little above the horizon."""
    world = world_of(
        folder,
        f'[weather]\nvisibility = "100 nm"\n[[flight]]\naltitude = "{3000 + 0.08 * range_m:.1f} m"\n'
        f'position = ["0 m", "{range_m:.1f} m"]\nheading = {heading}\nspeed = "450 kt"\n{more}',
    )
    world.contrails_above_m = 2000 if contrails else None
    return world


def verdict_in(world):
    return finish(judge_aircraft(sight(world, haze="rows"), 0, RENDERER, Quality()))


def test_a_contrail_is_seen_far_beyond_its_aircraft_but_shows_no_aspect(tmp_path):
    bare, trailing = (verdict_in(crossing(tmp_path, 20 * NM, each)) for each in (False, True))
    assert not bare.real.sees
    assert not bare.you.sees
    for viewer in (trailing.real, trailing.you):
        assert viewer.sees
        assert viewer.aspect_margin < 0.05
        assert viewer.trail_only


def test_an_aircraft_that_is_seen_without_its_contrail_is_not_trail_only(tmp_path):
    bare, trailing = (verdict_in(crossing(tmp_path, 3 * NM, each)).you for each in (False, True))
    assert bare.sees and not bare.reads
    assert not trailing.trail_only


def test_a_contrail_leaves_the_aspect_of_a_near_aircraft_alone(tmp_path):
    bare, trailing = (verdict_in(crossing(tmp_path, 1.5 * NM, each)) for each in (False, True))
    assert trailing.you.aspect_margin == pytest.approx(bare.you.aspect_margin, rel=0.05)
    assert trailing.real.aspect_margin == pytest.approx(bare.real.aspect_margin, rel=0.05)


def test_another_aircrafts_smoke_is_no_cue_and_can_hide_one(tmp_path):
    smoke = Trails(np.array([[(-900, 1000, 3080), (900, 1000, 3080)]], float), np.array([1]), 150, 1, (0.1, 0.1, 0.1))
    world = crossing(tmp_path, 4.5 * NM, False, more='[[flight]]\nposition = ["0 m", "-9 km"]\n')
    assert verdict_in(world).you.sees
    world.trail_sources.append(lambda _: [smoke, smoke])
    assert verdict_in(world).you.lost_to == "cloud"


@pytest.mark.slow
def test_predicted_ranges_follow_the_contrail_and_agree_with_the_verdict(tmp_path):
    queue = PredictionQueue(RENDERER)
    world = crossing(tmp_path, 30 * NM, False)

    def predicted():
        queue.begin_frame()
        projection = sight(world, haze="rows")
        queue.ranges(projection, 0)
        while queue.work():
            pass
        return queue.ranges(projection, 0).value.player

    bare = predicted()
    world.contrails_above_m = 2000
    trailing = predicted()
    assert trailing.detect_m > 4 * bare.detect_m
    assert trailing.aspect_m == pytest.approx(bare.aspect_m, rel=0.03)
    nearer, farther = (verdict_in(crossing(tmp_path, share * trailing.detect_m)).you for share in (0.8, 1.2))
    assert nearer.sees
    assert not farther.sees
    world.contrails_above_m = 20_000
    assert predicted()[:2] == bare[:2]


@pytest.mark.parametrize(("range_m", "heading"), [(10 * NM, 90), (30 * NM, 90), (15 * NM, 160)])
def test_the_rough_margin_is_near_the_observers(tmp_path, range_m, heading):
    projection = sight(crossing(tmp_path, range_m, heading=heading))
    judged = finish(player_visibility(projection, 0, RENDERER, Quality())).margin
    viewer = player(projection.model, projection.screen)
    rough = rough_contrail_margins(viewer, 10, np.array(range_m), np.cos(np.radians(heading)))
    assert rough == pytest.approx(judged, rel=0.35)


@pytest.mark.slow
@pytest.mark.usefixtures("fresh_terrain")
def test_new_land_is_painted_in_many_slices_and_survives_an_abandoned_job():
    scenery = Scenery(surface="snow")
    renderer = Renderer()
    abandoned = renderer.paint_terrain(scenery)
    for _ in range(20):
        next(abandoned)
    abandoned.close()
    assert sum(1 for _ in renderer.paint_terrain(scenery)) > 60
    resumed, whole = (finish(each.paint_terrain(scenery)) for each in (renderer, Renderer()))
    assert all(map(np.array_equal, resumed.texture.levels, whole.texture.levels))
