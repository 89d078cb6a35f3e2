"""These tests check ink, which is an aircraft's summed change in linear luminance, relative to the background."""

import math
import random
from dataclasses import replace

import numpy as np
import pytest
from scenes import EYE, RENDERER, contrast, luminance, middle

from game.models.built_in import NONE
from game.models.formula import make_formula
from game.optics.camera import Camera
from game.optics.screen import Screen
from game.optics.sightlines import Sightlines
from game.render.projection import Projection
from game.world.airframes.airframe import load_airframe
from game.world.motion.traffic import Fleet, Traffic, attitude
from game.world.world import Scene

SCREEN = Screen()
CLIMB_DEG = 8
WAY = np.array([0, math.cos(math.radians(CLIMB_DEG)), math.sin(math.radians(CLIMB_DEG))])
POSES = {
    "front": attitude(math.pi, -math.radians(CLIMB_DEG)),
    "side": attitude(math.pi / 2, 0, math.radians(-CLIMB_DEG)),
    "top": attitude(math.pi / 2, 0, math.radians(90 - CLIMB_DEG)),
    "oblique": attitude(2.3, 0.1, 0.6),
    "nearly front": attitude(3.1, -0.11, 0.05),
}
# The white Cessna is both lighter and darker than the sky, so its ink is near zero and has no meaningful ratio.
DARK_AIRFRAMES = ("f16", "f15", "f18", "mig21", "su27", "p51", "kc135")


def posed(aircraft, axes, span_px, scale=1.0, pan_px=(0, 0), screen=SCREEN):
    airframe = load_airframe(aircraft)
    position_m = EYE + WAY * airframe.span_m * screen.focal_px / span_px
    scene = Scene(Traffic.stationary(Fleet.from_airframes([airframe]), position_m[None], axes[None]))
    right_deg, up_deg = np.degrees(np.array(pan_px) / screen.focal_px)
    sightlines = Sightlines(scene, Camera.looking(EYE, right_deg, CLIMB_DEG + up_deg), "off")
    return Projection(sightlines, screen, replace(NONE, scale=make_formula(scale)))


def ink(aircraft, axes, span_px, scale=1.0, pan_px=(0, 0)):
    side_px = int(span_px * scale * 2.3) + 12
    return -contrast(posed(aircraft, axes, span_px, scale, pan_px), middle(SCREEN, side_px)).sum()


@pytest.mark.slow
@pytest.mark.parametrize("pose", POSES)
@pytest.mark.parametrize("aircraft", DARK_AIRFRAMES)
def test_ink_falls_with_the_square_of_range_from_50_px_to_2(aircraft, pose):
    spans_px = np.geomspace(50, 2, 18)
    per_area = np.array([ink(aircraft, POSES[pose], span_px) / span_px**2 for span_px in spans_px])
    assert per_area.min() > 0
    assert per_area.max() / per_area.min() < 1.1


@pytest.mark.parametrize("pose", POSES)
@pytest.mark.parametrize("span_px", [2, 9, 30])
def test_scale_k_gives_k_squared_times_the_ink(pose, span_px):
    plain = ink("f16", POSES[pose], span_px)
    for scale in (1.5, 2.4, 4):
        assert ink("f16", POSES[pose], span_px, scale) == pytest.approx(plain * scale**2, rel=0.1)


@pytest.mark.parametrize("pose", ["front", "side", "top"])
@pytest.mark.parametrize("span_px", [1.2, 2, 5, 12, 20, 50])
def test_ink_is_steady_while_the_camera_pans(pose, span_px):
    inks = [ink("f16", POSES[pose], span_px, pan_px=(step / 10, step / 10)) for step in range(12)]
    assert max(inks) / min(inks) < 1.05


def test_nothing_is_rounded_up_to_a_pixel():
    assert ink("f16", POSES["top"], 0.4) == pytest.approx(ink("f16", POSES["top"], 40) / 10_000, rel=0.1)


@pytest.mark.slow
def test_the_two_drawing_paths_agree_from_any_direction():
    rng = random.Random(2)
    for _ in range(40):
        aircraft, axes = rng.choice(DARK_AIRFRAMES), attitude(*(rng.uniform(-3.1, 3.1) for _ in range(3)))
        small, large = (contrast(posed(aircraft, axes, px), middle(SCREEN, 110)) / px**2 for px in (8, 40))
        assert small.sum() == pytest.approx(large.sum(), abs=0.06 * np.abs(large).sum())


def test_ink_has_no_steps_as_an_aircraft_turns():
    inks = np.array([ink("f16", attitude(math.radians(170 + step / 4), 0, 0.3), 8) for step in range(80)])
    assert np.abs(np.diff(inks) / inks[1:]).max() < 0.03


@pytest.mark.parametrize("span_px", [3, 12, 60])
def test_ink_is_centred_on_the_sub_pixel_position(span_px):
    centres_px = []
    for pan_px in (0, 0.25, 0.5, 0.75):
        columns = contrast(posed("f16", POSES["top"], span_px, pan_px=(pan_px, 0)), middle(SCREEN, 120)).sum(axis=0)
        centres_px.append(columns @ np.arange(120) / columns.sum())
    assert np.diff(centres_px) == pytest.approx(-0.25, abs=0.1)


@pytest.mark.slow
def test_ink_away_from_the_axis_grows_as_perspective_says():
    """A pinhole camera spreads a solid angle over 1/cos³ as many pixels."""
    screen = Screen(fov_deg=120)
    for span_px in (4, 40):
        ahead = posed("f16", attitude(0, math.pi / 2), span_px, screen=screen)
        camera = Camera.looking(EYE, 45, 0)
        aside = Projection(Sightlines(ahead.sightlines.scene, camera, "off"), screen, NONE)
        expected = contrast(ahead).sum() / (camera.axes[1] @ WAY) ** 3
        assert contrast(aside).sum() == pytest.approx(expected, rel=0.05)


@pytest.mark.parametrize("span_px", [4, 12, 45])
def test_ink_is_the_presented_area_whatever_the_background(span_px):
    """Over black a pixel gains cover × paint, and over white it loses cover × (1 − paint), only if light is blended."""
    projection, lights = posed("f18", POSES["top"], span_px), []
    for background in (0x000000, 0xFFFFFF):
        pixels = np.full((100, 100), background, np.uint32)
        RENDERER.draw_aircraft(pixels, middle(SCREEN, 100)[:2], projection.draw_list, np.zeros(3))
        lights.append(luminance(pixels[..., None] >> [16, 8, 0] & 255))
    cover_px = (1 - lights[1] + lights[0]).sum()

    # Find the outline from above, by testing a grid of points against every face.
    airframe = load_airframe("f18")
    points = np.mgrid[-6:6:0.07, -9:9:0.07].reshape(2, -1).T[:, None]
    covered = np.zeros(len(points), bool)
    for corners in airframe.mesh.faces_m[airframe.mesh.normals[:, 2] > 1e-6, :, :2]:
        along, to = np.roll(corners, -1, axis=0) - corners, points - corners
        covered |= (along[:, 0] * to[..., 1] - along[:, 1] * to[..., 0] >= 0).all(axis=1)
    assert cover_px == pytest.approx(covered.sum() * (0.07 * span_px / airframe.span_m) ** 2, rel=0.03)
