"""These tests check trails on rendered pixels, against perspective geometry and the laws of haze."""

import math
from dataclasses import replace

import numpy as np
import pygame
import pytest
from scenes import RENDERER, luminance, render, rgb, sight, still, world_of

from game.optics.camera import Camera, HeadPose, pilot_camera
from game.optics.screen import Screen
from game.render.renderer import Quality
from game.render.trails import pieces
from game.world.level import Sun, load_level
from game.world.trails import Trails
from game.world.world import World

SCREEN = Screen(320, 240, 30)
FOCAL_PX = 160 / math.tan(math.radians(15))
UP = Camera.looking((0, 0, 3000), 0, 25)  # This camera sees only sky, far from the sun.
BLACK = 0.0, 0.0, 0.0


@pytest.fixture
def world(tmp_path):
    return world_of(tmp_path, still(north=-9000))


def trail(camera, points_m, width_m, opacity=0.5, colour=BLACK, emission=BLACK):
    """Return one trail, whose points are given right, ahead and up from a camera."""
    places_m = camera.position_m + np.array(points_m, float) @ camera.axes
    return Trails(places_m[None], np.array([0]), width_m, opacity, colour, emission)


def drawn_with(world, *trails, camera=UP, screen=SCREEN, **options):
    world.trail_sources[:] = [lambda _: trails]
    return sight(world, camera, screen=screen, **options).draw_list


def darkening(drawn):
    """Return the share of each pixel's light that the trails take away."""
    return 1 - luminance(render(drawn)) / luminance(render(replace(drawn, trails=())))


def line(range_m, length_px, angle_deg):
    half_m = length_px / 2 / FOCAL_PX * range_m
    right_m, up_m = half_m * math.cos(math.radians(angle_deg)), half_m * math.sin(math.radians(angle_deg))
    return [(-right_m, range_m, -up_m), (right_m, range_m, up_m)]


@pytest.mark.parametrize("angle_deg", [0, 17, 45, 90])
@pytest.mark.parametrize("width_px", [0.01, 0.1, 0.7, 3, 7, 12, 30])
def test_ink_is_area_times_opacity_at_any_width(world, width_px, angle_deg):
    range_m = 10 * FOCAL_PX / width_px
    ink_px = darkening(drawn_with(world, trail(UP, line(range_m, 120, angle_deg), 10))).sum()
    assert ink_px == pytest.approx(120 * width_px * 0.5, rel=0.2 if width_px < 0.1 else 0.05)


@pytest.mark.parametrize("width_px", [0.2, 1, 7, 15])
def test_ink_holds_steady_as_the_camera_pans(world, width_px):
    thread = trail(UP, line(5000, 100, 2), width_px * 5000 / FOCAL_PX, 0.7)
    cameras = [Camera.looking((0, 0, 3000), step / 70, 25 + step / 50) for step in range(6)]
    inks = [darkening(drawn_with(world, thread, camera=each)).sum() for each in cameras]
    assert max(inks) / min(inks) < 1.02


@pytest.mark.parametrize("width_px", [4, 7, 9, 14, 25, 50])
def test_the_middle_has_the_trails_opacity_with_no_ripple(world, width_px):
    profile = darkening(drawn_with(world, trail(UP, line(5000, 900, 0), width_px * 5000 / FOCAL_PX)))
    peaks = profile[:, 140:180].max(axis=0)
    assert peaks.mean() == pytest.approx(0.5, abs=0.06)
    assert np.ptp(peaks) < 0.03
    assert profile[:, 140:180].mean(axis=1) @ (np.arange(240) + 0.5) / profile[:, 140:180].mean(axis=1).sum() == (
        pytest.approx(120, abs=0.4)
    )


def test_a_trail_far_from_the_axis_is_widened_by_perspective(world):
    camera = Camera.looking((0, 0, 3000), 0, 60)
    # A tube 45° off the axis subtends width / range, and there a radian covers focal / cos² 45° pixels.
    tube = trail(camera, [(1000, 1000, -100), (1000, 1000, 100)], 8)
    across = darkening(drawn_with(world, tube, camera=camera, screen=Screen(400, 200, 120)))[95:105].sum() / 10
    assert across == pytest.approx(0.5 * 8 / 1414 * 2 * 200 / math.tan(math.radians(60)), rel=0.05)


def test_a_slanting_sight_line_passes_through_more_of_a_trail(world):
    slanting = trail(UP, [(-250, 5000 - 433, 0), (250, 5000 + 433, 0)], 5, 0.3)  # It lies 30° from the sight line.
    across = darkening(drawn_with(world, slanting))[:, 155:165].sum() / 10
    assert across == pytest.approx(5 * FOCAL_PX / 5000 * (1 - 0.7**2), rel=0.05)


def test_a_trail_seen_end_on_covers_about_its_cross_section(world):
    ink_px = darkening(drawn_with(world, trail(UP, [(0, 5000, 0), (0, 5200, 0)], 20))).sum()
    assert ink_px == pytest.approx(math.pi / 4 * (20 * FOCAL_PX / 5100) ** 2, rel=0.3)


@pytest.mark.parametrize(("haze", "rows"), [("smooth", 5.5), ("rows", 5)])
@pytest.mark.parametrize("width_px", [0.5, 15])
def test_haze_leaves_koschmieders_share_of_the_ink(tmp_path, haze, rows, width_px):
    world = world_of(tmp_path, '[weather]\nvisibility = "16 km"\n' + still(north=-9000))
    drawn = drawn_with(world, trail(UP, line(5500, 100, 10), width_px * 5500 / FOCAL_PX), haze=haze)
    assert darkening(drawn).sum() == pytest.approx(50 * width_px * 0.05 ** (rows / 16), rel=0.06)
    assert not darkening(drawn_with(world, trail(UP, line(17_000, 100, 10), 300), haze=haze)).any()


def test_daylight_dims_a_white_trail_but_not_a_glowing_one(world):
    def brightest(sun_deg, **material):
        world.chosen_sun = Sun(180, sun_deg)
        return luminance(render(drawn_with(world, trail(UP, line(1000, 100, 0), 8, 0.8, **material))))[120, 160]

    assert brightest(60, colour=(0.9, 0.9, 0.9)) > 0.7 > 0.1 > brightest(-5, colour=(0.9, 0.9, 0.9))
    assert brightest(-5, emission=(0.9, 0.9, 0.9)) == pytest.approx(0.72, abs=0.03)


def test_cloud_hides_only_the_part_beyond_it(tmp_path):
    world = world_of(tmp_path, '[weather]\ncloud_base = "4000 m"\ncloud_cover = 1\n' + still(north=-9000))
    rising = Trails(np.array([[(0, 2145, 3700), (0, 2145, 4300)]], float), np.array([0]), 5, 0.5)
    by_row = darkening(drawn_with(world, rising)).sum(axis=1)  # The trail meets the layer in the middle row.
    assert not by_row[:114].any()
    assert by_row[126:170].min() > 0.5


def test_the_cockpit_hides_trails(tmp_path):
    world = world_of(tmp_path, still())
    camera = pilot_camera(world.at(0).traffic, 0, HeadPose(pitch_deg=-10))
    crossing = trail(camera, [(20, 100, -80), (20, 100, 80)], 2, 0.8, emission=(1, 0, 1))
    drawn = drawn_with(world, crossing, camera=camera, screen=Screen(320, 240, 90))
    by_row = (render(drawn) != render(replace(drawn, trails=()))).any(axis=(1, 2))
    assert by_row[50:80].all()
    assert not by_row[200:].any()


@pytest.mark.parametrize("range_m", [25, 120, 1500])  # Each of the three aircraft rasterisers gets one range.
@pytest.mark.parametrize("width_px", [5, 40])
def test_a_trail_covers_an_aircraft_only_from_in_front(tmp_path, range_m, width_px):
    _, north_m, up_m = UP.position_m + range_m * UP.axes[1]
    world = world_of(tmp_path, still(north=north_m, up=up_m))

    def aircraft_light(*depths):
        """Return the light that the aircraft adds to the middle of the picture, with black trails at these depths."""
        trails = [
            trail(UP, line(each * range_m, 300, 0), width_px * each * range_m / FOCAL_PX, 0.75) for each in depths
        ]
        drawn = drawn_with(world, *trails)
        shown, hidden = (luminance(render(each))[119:121, 159:161] for each in (drawn, drawn.without_airframes(0)))
        return (shown - hidden).sum(), shown.sum()

    alone, alone_total = aircraft_light()
    assert aircraft_light(0.5)[0] == pytest.approx(0.27 * alone, rel=0.2)
    if range_m < 1000:  # The aircraft fills the middle pixels.
        assert aircraft_light(2)[1] == pytest.approx(alone_total, rel=0.01)
    else:
        assert aircraft_light(2)[0] > 0 > alone


def test_a_trail_is_clipped_at_the_camera_plane(world):
    assert not darkening(drawn_with(world, trail(UP, [(-50, -10, 0), (50, -500, 5)], 5))).any()
    # This line passes 10 m to the right of the eye, so it runs from the right edge to its vanishing point.
    by_column = darkening(drawn_with(world, trail(UP, [(10, -1000, 0), (10, 1000, 0)], 0.5))).max(axis=0)
    assert not by_column[:160].any()
    assert by_column[168:].min() > 0.2


def random_trails(rng, count):
    steps_m = rng.normal(0, 1, (count, 6, 3)) * 10 ** rng.uniform(0, 3, (count, 1, 1))
    places_m = UP.position_m + (steps_m.cumsum(axis=1) + np.array([0, 300, 0])) @ UP.axes
    places_m[0, 2] = np.nan
    places_m[1, 2:4] = UP.position_m
    widths_m = 10 ** rng.uniform(-2, 1.5, (count, 6)) * (rng.random((count, 6)) > 0.1)
    return Trails(places_m, np.zeros(count, int), widths_m, rng.random((count, 6)), (0.9, 0.5, 0.1), (0.0, 0.0, 0.3))


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("seed", range(6))
def test_any_crop_of_any_pane_has_the_pixels_of_the_whole_screen(tmp_path, seed):
    rng = np.random.default_rng(seed)
    world = world_of(tmp_path, still(north=272, up=3127))
    drawn = drawn_with(world, random_trails(rng, 8), haze="rows")
    panes = [drawn, replace(drawn, screen=Screen(400, 300, 100))]
    crops = [pygame.Rect(*rng.integers(0, 160, 2).tolist(), *rng.integers(10, 80, 2).tolist()) for _ in panes]
    parts = [rgb(each) for each in RENDERER.draw(list(zip(panes, crops, strict=True)), Quality())]
    for pane, crop, part in zip(panes, crops, parts, strict=True):
        whole = render(pane).astype(int)
        assert np.abs(whole[crop.top : crop.bottom, crop.left : crop.right] - part).max() <= 1
    assert darkening(drawn).any()


def test_a_draft_shortens_a_sky_full_of_trails_from_their_old_ends(world):
    along_m = np.linspace(-1200, 1200, 25)
    places_m = np.array([[(x_m, 5000, z_m) for x_m in along_m] for z_m in np.linspace(-900, 900, 300)])
    drawn = drawn_with(world, Trails(UP.position_m + places_m @ UP.axes, np.zeros(300, int), 1, 0.5))
    whole, plain = (luminance(render(each)) for each in (drawn, replace(drawn, trails=())))
    draft = luminance(rgb(RENDERER.draw([(drawn, pygame.Rect(0, 0, 320, 240))], Quality(draft=True))[0]))
    assert (1 - whole / plain)[20:220, 280:295].mean() == pytest.approx(0.5 / 6, rel=0.1)
    assert (draft == plain)[:, 280:].all()
    assert (draft == whole)[:, :30].all()


@pytest.mark.slow
@pytest.mark.parametrize("fov_deg", [5, 20, 60, 150])
def test_a_still_picture_of_the_contrails_level_has_its_trails_whole(monkeypatch, fov_deg):
    world = World(load_level("contrails"))
    camera = pilot_camera(world.at(0).traffic, 1, HeadPose(pitch_deg=5))
    drawn = sight(world, camera, screen=Screen(1366, 400, fov_deg)).draw_list
    within_budget = render(drawn)
    monkeypatch.setattr(pieces, "_MAX_STILL_PX", math.inf)
    assert np.array_equal(within_budget, render(drawn))
    assert darkening(drawn).any()


def test_a_trail_that_points_at_the_eye_keeps_its_ink_as_the_camera_pans(world):
    receding = trail(UP, [(5000, 5000, 0), (5300, 5300, 0)], 400, 0.3)
    cameras = [Camera.looking((0, 0, 3000), step / 30, 25 + step / 50) for step in range(8)]
    inks = [darkening(drawn_with(world, receding, camera=each, screen=Screen(320, 240, 110))).sum() for each in cameras]
    assert max(inks) / min(inks) < 1.1
