"""These tests check what a pilot sees of their own aircraft, on rendered pixels."""

import math
from dataclasses import replace
from itertools import groupby

import numpy as np
import pygame
import pytest
from scenes import EYE, RENDERER, luminance, rgb

from game.models.catalogue import find_model
from game.optics.camera import HeadPose, head_toward, pilot_camera
from game.optics.screen import Screen
from game.optics.sightlines import Sightlines
from game.render.cockpit.draw import draw_cockpit
from game.render.pixels import new_surface
from game.render.projection import Projection
from game.render.renderer import Quality
from game.visibility.occlusion import hidden_by
from game.world.airframes.airframe import load_airframe
from game.world.level import Scenery, Sun
from game.world.motion.traffic import Fleet, Traffic, attitude
from game.world.world import Scene

SKY = (255, 0, 255)
SMALL = Screen(320, 180, 60)
BANKED = attitude(0.7, 0.2, -0.9)
each_canopy = pytest.mark.parametrize("name", ["f16", "f15", "spitfire", "bf109", "c172"])
both_ways = pytest.mark.parametrize("draft", [False, True], ids=["still", "in play"])


def cockpit_view(name, head, screen=SMALL, directions=(), axes=BANKED, model="none", sun=None):
    """Project a cockpit view with a distant F-16 in each direction, in body axes. With no `head`, look at the first."""
    position_m = np.vstack([np.zeros(3), 2000 * np.reshape(directions, (-1, 3)) @ axes]) + EYE
    fleet = Fleet.from_airframes([load_airframe(name)] + [load_airframe("f16")] * len(directions))
    traffic = Traffic.stationary(fleet, position_m, np.array([axes] * len(fleet)))
    camera = pilot_camera(traffic, 0, head or head_toward(traffic, 0, position_m[1]))
    scene = Scene(traffic, scenery=Scenery(sun=sun)) if sun else Scene(traffic)
    return Projection(Sightlines(scene, camera, "off"), screen, find_model(model))


def alone(projection, draft=False):
    surface = new_surface(projection.screen.size_px)
    surface.fill(SKY)
    draw_cockpit(surface, (0, 0, *surface.size), projection.draw_list, draft)
    return rgb(surface)


def open_sky(projection, draft=False):
    return (alone(projection, draft) == SKY).all(axis=2)


def random_head(rng):
    return HeadPose(*rng.uniform(-0.2, 0.2, 3), rng.uniform(-180, 180), rng.uniform(-40, 30), rng.uniform(-20, 20))


@pytest.mark.parametrize("name", ["f16", "f15", "su27", "mig21", "p51", "bf109", "spitfire", "c172", "kc135"])
def test_the_view_ahead_is_open_enough_to_search(name):
    sky = open_sky(cockpit_view(name, HeadPose()))
    assert sky.mean() > 0.78
    assert sky[:105, 100:220].all()


@pytest.mark.parametrize("yaw_deg", [150, 180, -180, -150])
@pytest.mark.parametrize(("name", "least"), [("f16", 0.85), ("p51", 0.85), ("spitfire", 0.55), ("bf109", 0.55)])
def test_the_sky_over_the_shoulder_is_open(name, least, yaw_deg):
    assert open_sky(cockpit_view(name, HeadPose(yaw_deg=yaw_deg)))[:90].mean() > least


@pytest.mark.parametrize(
    ("name", "way", "hidden"),
    [
        ("f16", (0, -1, 0), False),  # Look dead astern, past the seat and the fin.
        ("f16", (0, -1, -0.25), True),  # Look astern and low.
        ("f16", (0.45, -1, -0.18), True),  # Look under the wing.
        ("f16", (1, 0, -0.3), False),  # The wing is far behind the pilot.
        ("p51", (1, 0.1, -0.4), True),
        ("p51", (0, 1, -0.14), True),  # Look under the long nose.
        ("f16", (0, 1, -0.14), False),
        ("c172", (-1, 0, 0.15), True),  # Look over the high wing.
        ("c172", (0, 0.1, 1), True),
        ("f16", (0, 0.1, 1), False),
    ],
)
def test_the_airframe_hides_what_lies_behind_it(name, way, hidden):
    assert hidden_by(cockpit_view(name, None, directions=[way]), np.array([1])) == ["cockpit" if hidden else None]


def count_bars(name, directions):
    """Return how many separate times the cockpit hides an aircraft that moves through these directions."""
    hidden = hidden_by(
        cockpit_view(name, HeadPose(), directions=directions), np.arange(1, len(directions) + 1), wholly=False
    )
    return sum(hider == "cockpit" for hider, _ in groupby(hidden))


@pytest.mark.parametrize(
    ("name", "ahead", "overhead"),
    [("f16", 0, 0), *((each, 1, 0) for each in ("f15", "f18", "su27", "p51", "mig21", "spitfire")), ("bf109", 1, 2)],
)
def test_a_canopy_has_the_windscreen_bow_and_the_rails_of_the_real_type(name, ahead, overhead):
    angles = np.radians(np.arange(0, 90, 0.5))
    assert count_bars(name, [(0, math.cos(a), math.sin(a)) for a in angles]) == ahead
    assert count_bars(name, [(math.cos(2 * a), 0, math.sin(2 * a)) for a in angles[10:-10]]) == overhead


def test_the_f16_has_one_bow_which_is_behind_the_pilot():
    angles = np.radians(np.arange(14, 175, 0.5))  # The fin reaches 13° above the tail.
    assert count_bars("f16", [(0, -math.cos(a), math.sin(a)) for a in angles]) == 1
    assert count_bars("f16", [(math.cos(a), math.sin(a), 0.1) for a in angles]) == 0


@both_ways
@each_canopy
def test_hiding_agrees_with_the_pixels(name, draft):
    rng, screen, seen = np.random.default_rng(1), Screen(320, 180, 100), set()
    for _ in range(8):
        head, (x_px, y_px) = random_head(rng), rng.integers((2, 2), (318, 178), (150, 2)).T
        rays = screen.rays_through(np.transpose([x_px - 159.5, y_px - 89.5]))
        projection = cockpit_view(name, head, screen, rays.T @ attitude(*np.radians(head[3:])))
        sky = open_sky(projection, draft)
        for x, y, hider in zip(x_px, y_px, hidden_by(projection, np.arange(1, 151), wholly=False), strict=True):
            near = sky[y - 1 : y + 2, x - 1 : x + 2]
            assert not near.all() if hider else sky[y - 2 : y + 3, x - 2 : x + 3].any()
            seen.add(hider)
    assert seen == {"cockpit", None}


@both_ways
@each_canopy
def test_a_pane_equals_its_crop(name, draft):
    rng, screen = np.random.default_rng(2), Screen(320, 180, 90)
    for _ in range(5):
        drawn, crop = (
            cockpit_view(name, random_head(rng), screen).draw_list,
            pygame.Rect(*rng.integers(1, 90, 2), 170, 80),
        )
        whole, part = (
            rgb(RENDERER.draw([(drawn, each)], Quality(draft=draft))[0]) for each in (pygame.Rect(0, 0, 320, 180), crop)
        )
        assert np.array_equal(whole[crop.top : crop.bottom, crop.left : crop.right], part)


@each_canopy
def test_play_shows_the_same_cockpit_as_a_still_picture(name):
    rng = np.random.default_rng(3)
    for _ in range(8):
        projection = cockpit_view(name, random_head(rng), Screen(320, 180, 90))
        differs = np.abs(alone(projection).astype(int) - alone(projection, draft=True)).max(axis=2) > 6
        assert (differs[:-2, :-2] & differs[2:, 2:] & differs[:-2, 2:] & differs[2:, :-2]).mean() < 0.01


@pytest.mark.parametrize("name", ["f16", "kc135"])
def test_no_sky_shows_through_the_walls_or_the_floor(name):
    rng = np.random.default_rng(4)
    for _ in range(40):
        head = HeadPose(yaw_deg=rng.uniform(-60, 60), pitch_deg=rng.uniform(-60, -30))
        sky = open_sky(cockpit_view(name, head, Screen(320, 180, 100)), draft=True)
        assert (sky[1:-1, 1:-1] & ~(sky[2:, 1:-1] | sky[:-2, 1:-1] | sky[1:-1, 2:] | sky[1:-1, :-2])).sum() < 3


@pytest.mark.parametrize("model", ["none", "serfoss", "dot"])
def test_the_wingtip_is_where_the_drawing_puts_it_under_any_model(model):
    # The P-51's tip is 5.64 m out, 0.16 m under the axis and 3.4 m aft. Its eye is 0.76 m up and 3.95 m aft.
    projection = cockpit_view("p51", HeadPose(yaw_deg=90), model=model)
    right_m, _, up_m = projection.sightlines.camera.head_m
    tip_px = 90 + 160 / math.tan(math.radians(30)) * (0.92 + up_m) / (5.64 - right_m)
    assert (~open_sky(projection)[:, 130]).argmax() == pytest.approx(tip_px, abs=3.5)


def test_the_wing_is_lit_by_the_sun():
    def wing(axes):
        return luminance(alone(cockpit_view("p51", HeadPose(yaw_deg=90), axes=axes, sun=Sun(elevation=60))))[150, 130]

    assert wing(attitude(0)) > 1.5 * wing(attitude(0, 0, math.pi))


def test_the_cockpit_dims_and_warms_at_sunset_but_its_screens_do_not():
    def panel(elevation_deg):
        pixels = alone(
            cockpit_view("f16", HeadPose(pitch_deg=-25), axes=np.eye(3), sun=Sun(bearing=180, elevation=elevation_deg))
        )
        return pixels[170, 160].astype(int), pixels[40:140, :, 1].max()

    (noon, noon_green), (sunset, _), (dusk, dusk_green) = map(panel, (60, 1, -5))
    assert luminance(dusk) < 0.3 * luminance(noon)
    assert sunset[0] > sunset[2]
    assert noon[0] < noon[2]
    assert dusk_green == noon_green


def test_without_its_axes_no_cockpit_is_drawn():
    projection = cockpit_view("f16", HeadPose())
    projection.draw_list = replace(projection.draw_list, cockpit_axes=None)
    assert open_sky(projection).all()
