"""These tests check projection, occlusion and scenery, and the faults that players of other simulators report."""

import math
import random

import numpy as np
import pytest
from scenes import EYE, FT, NM, contrast, luminance, middle, render, sight, still, world_of

from game.models.catalogue import BUILT_IN
from game.optics.camera import Camera
from game.optics.screen import Screen
from game.render.aircraft.scanline import SUBPIXELS, scan_visible_faces
from game.render.renderer import RenderTarget
from game.world.level import load_level
from game.world.world import World


def extent_px(changes, axis):
    (touched,) = (np.abs(changes) > 0.02).any(axis=1 - axis).nonzero()
    return touched[0], touched[-1] + 1


def test_a_pinhole_camera_puts_an_aircraft_where_geometry_says(tmp_path):
    projection = sight(
        world_of(tmp_path, still(east=400, north=2000, up=3200, heading=191)), screen=Screen(1000, 600, 90)
    )
    assert (projection.x_px[0], projection.y_px[0]) == pytest.approx((600, 250))
    assert projection.span_px[0] == pytest.approx(9.96 * 500 / 2000, rel=0.02)
    changes = contrast(projection)
    assert np.unravel_index(changes.argmin(), changes.shape) in [(y, x) for y in (249, 250) for x in (599, 600)]


def test_the_scan_agrees_with_ray_casting_even_across_the_camera_plane():
    rng = np.random.default_rng(3)
    x, y = np.meshgrid(np.arange(60) + 0.5, np.arange(40) + 0.5)
    rays = np.stack([x, y, np.ones_like(x)], axis=-1)
    for _ in range(30):
        depth = rng.uniform(-1, 4, (3, 3))
        triangles = np.stack(
            [rng.uniform(-60, 200, (3, 3)), rng.uniform(-40, 130, (3, 3)), depth]
        )  # The shape is (xyz, corner, face).
        nearest, expected = np.zeros(x.shape), np.full(x.shape, -1)
        for face in range(3):
            if np.linalg.det(triangles[:, :, face]) < 0:  # The face points towards the eye.
                weights = rays @ np.linalg.inv(triangles[:, :, face]).T
                hit = (weights > 0).all(axis=-1) & (weights.sum(axis=-1) > nearest)
                nearest[hit], expected[hit] = weights.sum(axis=-1)[hit], face
        line, start, face = scan_visible_faces(
            triangles[:, [0, 1, 2, 2]] * [[[SUBPIXELS]], [[1]], [[1]]], range(40), 60 * SUBPIXELS
        )
        found = np.append(-1, face - 1)[np.searchsorted(line * 61 + start / SUBPIXELS, (y - 0.5) * 61 + x)]
        assert (found != expected).mean() < 0.01


@pytest.mark.parametrize(
    ("near", "near_m", "far", "far_m"),
    [("kc135", 150, "f16", 9000), ("kc135", 100, "f16", 600), ("kc135", 2300, "kc135", 6000)],
    ids=["large over small", "large over large", "small over small"],
)
def test_nearer_aircraft_hide_farther_ones(tmp_path, near, near_m, far, far_m):
    def middle_pixel(text):
        return luminance(render(sight(world_of(tmp_path, text), screen=Screen(1365, 767)), (682, 383, 1, 1))).item()

    behind, in_front = still(far, north=far_m, heading=0), still(near, north=near_m)
    unhidden = middle_pixel(behind) - middle_pixel("")
    assert abs(middle_pixel(behind + in_front) - middle_pixel(in_front)) < 0.1 * abs(unhidden)


def test_a_small_aircraft_shows_in_front_of_a_large_one(tmp_path):
    tanker = still("kc135", north=1200)
    with_cessna, without = (
        render(sight(world_of(tmp_path, text))) for text in (tanker + still("c172", north=900), tanker)
    )
    assert (luminance(with_cessna) - luminance(without))[382:386, 679:687].max() > 0.1


@pytest.mark.parametrize("north_m", [400, 4000], ids=["large", "small"])
def test_cloud_hides_what_is_behind_it_and_nothing_in_front(tmp_path, north_m):
    camera, flight = Camera.looking(EYE, 0, 45), still(north=north_m, up=3000 + north_m)
    for base_m, hidden in ((3100, True), (9000, False)):
        projection = sight(
            world_of(tmp_path, f'[weather]\ncloud_base = "{base_m} m"\ncloud_cover = 1\n' + flight), camera
        )
        assert (projection.sightlines.hidden_by(0) == "cloud") == hidden
        drawn, empty = (
            render(projection),
            render(sight(world_of(tmp_path, f'[weather]\ncloud_base = "{base_m} m"\ncloud_cover = 1'), camera)),
        )
        assert (drawn == empty).all() == hidden


def test_broken_cloud_hides_aircraft_where_it_is_drawn(tmp_path):
    rng, weather = random.Random(4), '[weather]\ncloud_base = "6000 m"\ncloud_cover = 0.4\n'
    flights = "".join(still(east=rng.uniform(-3000, 3000), north=rng.uniform(-1500, 1500), up=9000) for _ in range(150))
    projection = sight(world_of(tmp_path, weather + flights), Camera.looking(EYE, 0, 90))
    clear = projection.sightlines.cloud_transmission
    reds = (render(sight(world_of(tmp_path, text), projection.sightlines.camera))[..., 0] for text in (weather, ""))
    under, sky = (red[projection.y_px.astype(int), projection.x_px.astype(int)].astype(int) for red in reds)
    assert min((clear < 0.02).sum(), (clear > 0.98).sum()) > 5
    assert under[clear < 0.02].min() > 160 and np.abs(under - sky)[clear > 0.98].max() < 15


def test_an_enlarged_parked_aircraft_sits_on_the_ground(tmp_path):
    world, screen = world_of(tmp_path, still(north=3 * NM, up=0)), Screen(1366, 768, 90)
    projection = sight(world, Camera.looking((0, 0, 2)), "sanpat1", screen)
    scale, px_per_m = projection.scale[0], screen.focal_px / (3 * NM)
    top, bottom = extent_px(contrast(projection), 0)
    ground_px = 384 + 2 * px_per_m
    assert scale > 4
    assert bottom <= math.ceil(ground_px)
    assert top == pytest.approx(ground_px - 4.88 * scale * px_per_m, abs=1)


@pytest.mark.slow
def test_the_tanker_lasts_longer_than_the_fighter_and_neither_pops(tmp_path):
    ranges_m, inks = np.geomspace(0.5, 10, 30) * NM, {}
    for aircraft in ("kc135", "mig21"):
        worlds = (world_of(tmp_path, still(aircraft, north=range_m, up=3000 + range_m / 50)) for range_m in ranges_m)
        inks[aircraft] = np.array([-contrast(sight(each), middle(Screen(), 100)).sum() for each in worlds])
        assert inks[aircraft][:-1] / inks[aircraft][1:] == pytest.approx((ranges_m[1] / ranges_m[0]) ** 2, rel=0.1)
    assert (inks["kc135"] > 4 * inks["mig21"]).all()


@pytest.mark.slow
@pytest.mark.parametrize(("model", "scale"), [("serfoss", 2.25), ("chihirobelmo", 1.0)])
def test_a_parked_fighter_against_the_runway_from_20000_ft(tmp_path, model, scale):
    # The overcast removes shadows.
    scenery = '[weather]\ncloud_base = "9 km"\ncloud_cover = 1\n[scenery]\nairfield = { heading = 0 }\n'
    world = world_of(tmp_path, scenery + still(north=300, up=0, heading=0))
    screen = Screen(1920, 1080, 10)
    projection = sight(world, Camera.looking((0, 300, 20_000 * FT), 0, -90), model, screen)
    left, right = extent_px(contrast(projection), 1)
    across = render(projection)[440, 860:1060].astype(int)
    runway_px = (across[:, 1] - across[:, 2] < 25).sum()  # Count the pixels that are not grass.
    assert runway_px == pytest.approx(45 * screen.focal_px / (20_000 * FT), abs=2)
    assert (right - left - 1) / runway_px == pytest.approx(scale * 9.96 / 45, rel=0.07)


@pytest.mark.usefixtures("fresh_terrain")
def test_scenery_is_seeded(tmp_path):
    one, same, other = (render(sight(world_of(tmp_path, f"[scenery]\nseed = {seed}"))) for seed in (4, 4, 5))
    assert (one == same).all()
    assert (one != other).any()


@pytest.mark.slow
def test_scenery_does_not_shimmer():
    """As the camera creeps, a pixel may change at an edge, but must not blink on and straight off again."""
    world = World(load_level("coast"))
    cameras = [Camera.looking((0, step, 4000), step * 0.005, -6 + step * 0.005) for step in range(8)]
    frames = [sight(world, camera, haze="rows").draw_list.without(slice(None)) for camera in cameras]
    steps = np.diff([np.log(luminance(render(each)[::2, ::2])) for each in frames], axis=0)
    blinks = (steps[1:] * steps[:-1] < 0) & (np.minimum(np.abs(steps[1:]), np.abs(steps[:-1])) > 0.1)
    assert blinks.mean() < 0.001


@pytest.mark.slow
def test_any_crop_equals_that_part_of_the_whole():
    rng = random.Random(5)
    for number in range(42):
        world = World(load_level(rng.choice(["patrol", "patrol", "coast", "parked"])))
        screen = Screen(rng.randint(300, 900), rng.randint(200, 500), rng.choice([10, 30, 60, 120]))
        target = rng.randrange(len(world.fleet))
        position_m = world.at(0).traffic.position_m[target] + np.array([0, -1, 0.3]) * rng.choice([20, 300, 1500, 6000])
        camera = Camera.looking(position_m, rng.uniform(-1, 1), -16.7, rng.choice([0, rng.uniform(-180, 180)]))
        camera = Camera(camera.position_m, camera.axes, rng.choice([None, None, (target + 1) % len(world.fleet)]))
        model, textured = list(BUILT_IN)[number % len(BUILT_IN)], rng.random() < 0.8
        projection = sight(world, camera, model, screen, rng.choice(["rows", "smooth", "off"]))
        whole = render(projection, None, textured)
        for _ in range(4):  # An edge of the crop passes through the aircraft.
            x, y = int(projection.x_px[target]), int(projection.y_px[target])
            left, right = sorted(
                [min(max(x + rng.randint(-2, 2), 0), screen.width_px - 1), rng.randrange(screen.width_px)]
            )
            top, bottom = sorted(
                [min(max(y + rng.randint(-9, 9), 0), screen.height_px - 1), rng.randrange(screen.height_px)]
            )
            part = render(projection, (left, top, right + 1 - left, bottom + 1 - top), textured)
            assert (part == whole[top : bottom + 1, left : right + 1]).all(), number


@pytest.mark.slow
def test_a_reused_render_target_leaves_nothing_of_the_last_frame():
    rng, render_target, world = random.Random(6), RenderTarget(), World(load_level("patrol"))
    for _ in range(60):
        angles_deg = rng.uniform(0, 360), rng.uniform(-60, 60), rng.choice([0, rng.uniform(-180, 180)])
        camera, screen = (
            Camera.looking((0, 0, rng.uniform(0, 9000)), *angles_deg),
            Screen(321, 243, rng.uniform(5, 150)),
        )
        projection, textured = (
            sight(world, camera, screen=screen, haze=rng.choice(["rows", "off"])),
            rng.random() < 0.7,
        )
        assert (
            render(projection, None, textured, render_target=render_target) == render(projection, None, textured)
        ).all()


@pytest.mark.slow
def test_coarse_scenery_leaves_aircraft_pixels_alone(tmp_path):
    projection = sight(
        world_of(tmp_path, '[scenery]\ncoast = "100 km"\n' + still(north=10, up=2000)), Camera.looking(EYE, 0, -90)
    )
    fine, coarse = (render(projection, textured=False, coarseness=each) for each in (0, 3))
    assert len(np.unique(fine.reshape(-1, 3), axis=0)) > 10
    assert (fine == coarse).all()


@pytest.mark.parametrize("model", ["none", "sanpat2", "dot", "aliased"])
@pytest.mark.parametrize(
    ("position_m", "pitch_deg"),
    [
        ((0, 0, 0), 0),
        ((0, 0, 0), -90),
        ((0, 50, 3000), 0),
        ((0.5, 52, 3000.2), -30),
        (EYE, 90),
        ((0, -1000 * NM, 9000), 0),
        ((0, 0, 5000), 5),
    ],
    ids=["on the ground", "into the ground", "at its centre", "inside it", "straight up", "far away", "in the cloud"],
)
def test_the_camera_is_safe_anywhere(tmp_path, model, position_m, pitch_deg):
    text = '[weather]\ncloud_base = "5000 m"\n[scenery]\ncoast = "-1 km"\nairfield = {}\n' + still("kc135", north=50)
    world = world_of(tmp_path, text)
    for screen, textured in ((Screen(200, 150, 5), True), (Screen(200, 150, 150), False), (Screen(1, 1), True)):
        pixels = render(sight(world, Camera.looking(position_m, 0, pitch_deg), model, screen, "rows"), None, textured)
        assert pixels.any(axis=2).all()  # Every pixel was drawn.
