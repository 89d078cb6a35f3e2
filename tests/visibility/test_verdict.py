"""These tests check the verdict on whether the player and a real pilot can see an aircraft in a frame."""

import json
import math
from dataclasses import replace

import numpy as np
import pytest
from scenes import EYE, NM, RENDERER, render, sight, still, world_of, write_level

from game import load_model
from game.cli import main
from game.core.jobs import finish
from game.core.units import INCH_M
from game.eye import Stimulus, detect
from game.models.built_in import MATCHED, NONE
from game.optics.camera import Camera
from game.optics.screen import Monitor, Screen
from game.optics.sightlines import Sightlines
from game.render.projection import Projection
from game.render.renderer import Quality
from game.visibility.occlusion import hidden_by
from game.visibility.ranges import player_ranges, real_ranges
from game.visibility.target import POSES, Target
from game.visibility.verdict import judge_aircraft
from game.world.airframes.airframe import load_airframe
from game.world.level import Sun
from game.world.motion.traffic import Fleet, Traffic, attitude
from game.world.weather import Weather
from game.world.world import Scene

F16, TANKER = load_airframe("f16"), load_airframe("kc135")
DESKTOP = Screen(1920, 1080, 60, Monitor(24 * INCH_M, 0.7))
HAZY = Weather(20 * NM)
ME = 'name = "Me"'
TARGET = 'name = "Target"'


def verdict(projection, index=0, textured=True):
    return finish(judge_aircraft(projection, index, RENDERER, Quality(textured)))


def ahead(range_m, pitch_deg=4.0, heading_deg=0.0, weather=HAZY, model=NONE, haze="smooth", eye_m=EYE):
    """Return a projection of a fighter, side-on, in the middle of the view."""
    camera = Camera.looking(eye_m, heading_deg, pitch_deg)
    traffic = Traffic.stationary(
        Fleet.from_airframes([F16]), camera.position_m + range_m * camera.axes[1:2], (POSES["side"] @ camera.axes)[None]
    )
    return Projection(Sightlines(Scene(traffic, weather), camera, haze), DESKTOP, model)


@pytest.mark.parametrize("size_px", [(1, 1), (640, 40), (640, 480)])
def test_an_aircraft_that_its_enlargement_lifts_off_the_screen_is_still_judged(size_px, tmp_path):
    (tmp_path / "huge.toml").write_text('scale = "5000"')
    camera = Camera.looking((0, 0, 6000), 0, 0)
    traffic = Traffic.stationary(Fleet.from_airframes([F16]), np.array([[18.0, -80, 2]]), np.eye(3)[None])
    sightlines = Sightlines(Scene(traffic, HAZY), camera, "rows")
    found = verdict(Projection(sightlines, Screen(*size_px, 65), load_model(tmp_path / "huge.toml")))
    assert found.real == verdict(Projection(sightlines, DESKTOP, NONE)).real
    assert math.isfinite(found.you.margin)


@pytest.fixture
def shot(tmp_path):
    def run(level, *options):
        files = ["--out", str(tmp_path / "a.png"), "--json", str(tmp_path / "a.json")]
        assert main(["shot", level, *files, *options]) == 0
        return json.loads((tmp_path / "a.json").read_text())

    return run


@pytest.mark.slow
@pytest.mark.parametrize("haze", ["smooth", "rows"])
@pytest.mark.parametrize("model", [NONE, MATCHED], ids=lambda model: model.id)
def test_at_the_predicted_ranges_the_margins_are_near_1(model, haze):
    target = Target(F16, POSES["side"], HAZY, haze, sun=Sun())
    for who, ranges in (("real", real_ranges(target)), ("you", player_ranges(target, model, DESKTOP))):
        far = getattr(verdict(ahead(ranges.detect_m, model=model, haze=haze)), who)
        assert far.margin == pytest.approx(1, abs=0.15 if haze == "rows" else 0.08), who  # Half a haze row is 10%.
        near, beyond = (getattr(verdict(ahead(ranges.aspect_m * k, model=model, haze=haze)), who) for k in (0.94, 1.06))
        assert near.aspect_margin > 1 > beyond.aspect_margin, who


@pytest.mark.parametrize(
    ("hider", "level"),
    [
        (
            "cockpit",
            '[camera]\nview = "cockpit"\nselect = "Me"\nfov = 90\n'
            + still(north=0, heading=0, more=ME)
            + still(north=900, up=2580, more=TARGET),
        ),
        (
            "aircraft",
            '[camera]\naltitude = "3000 m"\npitch = 5\n'
            + still("kc135", north=149.4, up=3013.1)
            + still(north=4981, up=3435.8, more=TARGET),
        ),
    ],
    ids=["panel", "tanker"],
)
def test_what_changes_no_pixel_is_hidden_with_its_cause(shot, tmp_path, hider, level):
    data = shot(write_level(tmp_path, level), "--select", "Target", "--model", "none")
    lost = {"margin": 0, "aspect_margin": 0, "lost_to": hider, "trail_only": False}
    assert data["verdict"] == {"real": lost, "you": lost, "hidden_by": hider}
    assert len({each["id"] for each in data["aircraft"]}) == 2


@pytest.mark.slow
@pytest.mark.parametrize("aboard", [True, False], ids=["cockpit", "tanker"])
def test_the_geometry_agrees_with_the_pixels(aboard):
    rng, count = np.random.default_rng(3), 60
    spread = 0.6 if aboard else 0.07
    directions = np.stack(
        [rng.uniform(-spread, spread, count), np.ones(count), rng.uniform(-0.5, 0.3, count) * spread], 1
    )
    position_m = np.vstack([[0, 0 if aboard else 150, 0], 2500 * directions]) + EYE
    axes = np.array([attitude(0.0 if aboard else math.pi / 2)] + [POSES["side"]] * count)
    scene = Scene(Traffic.stationary(Fleet.from_airframes([TANKER] + [F16] * count), position_m, axes))
    camera = replace(Camera.looking(EYE), aboard=0 if aboard else None)
    projection = Projection(Sightlines(scene, camera, "off"), Screen(1366, 768, 70), NONE)
    drawn, which = projection.draw_list, np.arange(1, count + 1)
    hidden, unchanged = np.array([each is not None for each in hidden_by(projection, which)]), []
    for index in which:
        crop = int(projection.x_px[index]) - 8, int(projection.y_px[index]) - 8, 16, 16
        pair = drawn.select(np.array([0, index]))
        unchanged.append(np.array_equal(render(pair, crop), render(pair.without(1), crop)))
    assert 5 < hidden.sum() < count - 10
    assert hidden[unchanged].all()
    assert (hidden != unchanged).sum() <= 3  # A pixel at an edge may still change.


def test_at_the_edge_of_a_wide_view_it_follows_the_pixels(tmp_path):
    world = world_of(tmp_path, still(east=-7.66 * NM, north=6.43 * NM, up=3400, heading=40))
    projection = sight(world, model="serfoss", screen=replace(DESKTOP, fov_deg=110))
    crop = int(projection.x_px[0]) - 30, int(projection.y_px[0]) - 30, 60, 60
    shares = [
        render(each, crop).transpose(2, 0, 1)[:, None] / 255 for each in (projection, projection.draw_list.without(0))
    ]
    light = [((share + 0.055) / 1.055) ** 2.4 for share in shares]
    sky = light[1].mean(axis=(2, 3), keepdims=True)
    banded, smooth = (
        detect(Stimulus(behind + (light[0] - light[1]), behind, DESKTOP.pixel_arcmin, 100 / 0.521)).margin[0]
        for behind in (light[1], sky)
    )
    assert banded <= (margin := verdict(projection).you.margin) <= smooth  # The verdict removes 8-bit banding.
    centred = sight(world, Camera.looking(EYE, 310), "serfoss", projection.screen)
    assert verdict(centred).you.margin < 0.6 * margin


def test_off_the_screen_it_is_as_if_the_view_turned_to_it():
    facing = ahead(5000)
    away = Projection(Sightlines(facing.sightlines.scene, Camera.looking(EYE, 180), "smooth"), DESKTOP, NONE)
    assert verdict(away).you[:2] == pytest.approx(verdict(facing).you[:2], rel=0.02)


def test_clutter_counts(shot):
    seen = shot("patrol", "--select", "Fishbed 4")["verdict"]
    assert seen["you"]["margin"] < 1
    assert seen["hidden_by"] is None


@pytest.mark.slow
def test_it_judges_the_ground_that_is_drawn():
    views = [ahead(3000, -25, heading_deg) for heading_deg in range(0, 360, 30)]
    textured, flat = ([verdict(each, textured=mode) for each in views] for mode in (True, False))
    assert "ground clutter" in {each.you.lost_to for each in textured}
    assert np.median([a.you.margin / b.you.margin for a, b in zip(flat, textured, strict=True)]) > 1.3
    assert [each.real for each in flat] == [each.real for each in textured]


def test_each_cause():
    assert verdict(ahead(1000)).you.lost_to is None
    assert verdict(ahead(30 * NM, weather=Weather())).you.lost_to == "too small"
    thinned = verdict(ahead(6 * NM))
    assert (thinned.you.lost_to, thinned.hidden_by) == ("haze", None)
    for hider, weather in (("haze", Weather(500)), ("cloud", Weather(20 * NM, 3020, 1.0))):
        assert verdict(ahead(1000, weather=weather)) == ((0, 0, hider, False), (0, 0, hider, False), hider)


def test_switching_haze_off_helps_only_the_player():
    found = verdict(ahead(3 * NM, weather=Weather(2 * NM), haze="off"))
    assert (found.real.sees, found.you.sees) == (False, True)


def test_above_the_haze_layer_both_see_past_the_visibility():
    found = verdict(ahead(3 * NM, weather=Weather(2 * NM, haze_height_m=1000)))
    assert found.real.sees
    assert found.you.sees


@pytest.mark.slow
@pytest.mark.parametrize("range_m", [5, 30, 300])
def test_one_that_fills_the_view_is_plain(range_m):
    found = verdict(ahead(range_m))
    assert found.real.reads
    assert found.you.reads
    draft = finish(judge_aircraft(ahead(range_m), 0, RENDERER, Quality(draft=True)))
    assert 1 < draft.real.aspect_margin <= found.real.aspect_margin
    assert 1 < draft.you.aspect_margin < found.you.aspect_margin


@pytest.mark.slow
@pytest.mark.parametrize("draft", [False, True])
def test_one_that_is_centred_on_the_eye_is_judged_as_if_a_millimetre_off(draft):
    at, beside = (finish(judge_aircraft(ahead(range_m), 0, RENDERER, Quality(draft=draft))) for range_m in (0, 0.001))
    assert (at.you.sees, at.real.sees) == (beside.you.sees, beside.real.sees)


def test_sensitivity_scales_only_the_players_margins():
    usual = ahead(4000)
    keen = Projection(usual.sightlines, replace(DESKTOP, monitor=replace(DESKTOP.monitor, sensitivity=2)), NONE)
    assert verdict(keen).real == verdict(usual).real
    # The drawn sky is not quite plain, and a keener eye does not reduce its slight masking.
    gains = np.divide(verdict(keen).you[:2], verdict(usual).you[:2])
    assert ((gains > 1.95) & (gains <= 2)).all()


def with_neighbour(other, right_m, beyond_m, range_m):
    """Return a projection of a fighter and another aircraft, both side-on against the sky."""
    camera = Camera.looking(EYE, 0, 10)
    positions_m = camera.position_m + np.array([[0, range_m, 0], [right_m, range_m + beyond_m, 0]]) @ camera.axes
    traffic = Traffic.stationary(
        Fleet.from_airframes([F16, other]), positions_m, np.tile(POSES["side"] @ camera.axes, (2, 1, 1))
    )
    return verdict(Projection(Sightlines(Scene(traffic, HAZY), camera, "smooth"), DESKTOP, MATCHED))


def test_a_wingman_alongside_is_not_clutter():
    alone, paired = with_neighbour(F16, 1000, 0, 4000), with_neighbour(F16, 36, 0, 4000)
    assert paired.you.margin == pytest.approx(alone.you.margin, rel=0.05)
    assert paired.real.margin == pytest.approx(alone.real.margin, rel=0.05)


def test_one_that_is_lost_only_against_another_aircraft_says_so():
    assert with_neighbour(TANKER, 2000, 100, 8000).you.sees
    assert with_neighbour(TANKER, 0, 100, 8000).you.lost_to == "aircraft"


@pytest.mark.parametrize("cover", [0.9, 1.0])
@pytest.mark.parametrize("pitch_deg", [0, -1.1, -1.3, -3])
def test_above_an_overcast_the_clutter_is_cloud(pitch_deg, cover):
    found = verdict(ahead(12_000, pitch_deg, weather=Weather(20 * NM, 1500, cover, 1500)))
    assert {found.real.lost_to, found.you.lost_to} <= {"background cloud", "too small", None}


def test_below_an_overcast_the_clutter_is_the_ground():
    views = [ahead(3000, -25, heading_deg, Weather(20 * NM, 5000, 1.0, 5000)) for heading_deg in range(0, 360, 60)]
    causes = {verdict(each).you.lost_to for each in views}
    assert causes & {"ground clutter", "cloud", "background cloud"} == {"ground clutter"}


@pytest.mark.parametrize("cover", [0.25, 1.0])
def test_above_cloud_an_aircraft_at_ones_own_height_is_against_the_sky(cover):
    """From 1,500 m above a layer, its horizon dips by over 1°."""
    level, high = (verdict(ahead(6000, pitch, weather=Weather(20 * NM, 1500, cover, 1500))) for pitch in (0, 2))
    assert level.real.margin == pytest.approx(high.real.margin, rel=0.1)
    assert level.you.margin == pytest.approx(high.you.margin, rel=0.1)
