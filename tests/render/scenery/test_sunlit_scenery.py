"""These tests check the sun's effects on rendered pixels."""

import gc
import math
import random
import tracemalloc
from dataclasses import replace

import numpy as np
import pytest
from scenes import RENDERER, contrast, luminance, middle, render, rgb, sight, still, world_of

from game.optics.camera import Camera
from game.optics.screen import Screen
from game.world.level import Sun

SMALL = Screen(320, 200, 70)
SEA, LAND = 'coast = "500 km"', ""


def lit(folder, elevation, weather="", scenery="", flights="", bearing=0):
    sun = f"sun = {{ bearing = {bearing}, elevation = {elevation} }}"
    return world_of(folder, f"[weather]\n{weather}\n[scenery]\n{sun}\n{scenery}\n{flights}")


def colour_toward(world, heading_deg, pitch_deg, haze="off"):
    screen = Screen(64, 64, 5)
    drawn = sight(world, Camera.looking((0, 0, 3000), heading_deg, pitch_deg), screen=screen, haze=haze)
    return render(drawn, middle(screen, 2))[0, 0].astype(int)


def cie(sun_deg, heading_deg, pitch_deg):
    """Return the CIE general sky's luminance relative to the zenith, by the standard's own formula."""
    sun, heading, zenith = np.radians([90 - sun_deg, heading_deg, 90 - pitch_deg])
    off = math.acos(math.cos(sun) * math.cos(zenith) + math.sin(sun) * math.sin(zenith) * math.cos(heading))

    def f(angle):
        return 1 + 10 * (math.exp(-3 * angle) - math.exp(-3 * math.pi / 2)) + 0.45 * math.cos(angle) ** 2

    def phi(angle):
        return 1 - math.exp(-0.32 / math.cos(angle))

    return f(off) * phi(zenith) / (f(sun) * phi(0))


def test_the_published_ratio_on_pixels(tmp_path):
    world = lit(tmp_path, 60)
    opposite, zenith = (luminance(colour_toward(world, 180, pitch_deg)) for pitch_deg in (45, 90))
    assert opposite / zenith == pytest.approx(0.4544524, rel=0.03)


@pytest.mark.parametrize("elevation", [1, 8, 20, 42, 55])
def test_the_drawn_sky_is_the_cies_up_to_half_of_white_and_keeps_its_order_above(tmp_path, elevation):
    rng, world = random.Random(elevation), lit(tmp_path, elevation)
    directions = [(rng.uniform(-180, 180), rng.uniform(2, 88)) for _ in range(30)]
    directions = sorted((each for each in directions if abs(each[0]) > 25), key=lambda each: cie(elevation, *each))
    drawn = np.array([luminance(colour_toward(world, *each)) for each in directions])
    wanted = np.array([cie(elevation, *each) for each in directions]) * luminance(colour_toward(world, 0, 90))
    assert drawn[wanted < 0.5] == pytest.approx(wanted[wanted < 0.5], rel=0.05)
    assert (wanted < 0.5).sum() > 10
    assert (drawn[1:] > 0.96 * drawn[:-1]).all()


def test_the_last_row_is_the_sky_at_the_horizon_in_its_bearing(tmp_path):
    rng = random.Random(1)
    for _ in range(25):
        world = lit(tmp_path, rng.uniform(-6, 90), 'visibility = "2 km"', bearing=rng.uniform(0, 360))
        heading_deg = rng.uniform(0, 360)
        ground, sky = (colour_toward(world, heading_deg, pitch, "rows") for pitch in (-rng.uniform(1, 55), 0.2))
        assert np.abs(ground - sky).max() <= 2


def test_at_sunset_the_haze_is_warm_toward_the_sun_and_dim_and_cool_across_it(tmp_path):
    world = lit(tmp_path, 1, 'visibility = "2 km"')
    toward, across = (colour_toward(world, heading_deg, -20, "rows") for heading_deg in (0, 90))
    assert toward[0] > toward[2] + 50
    assert across[2] > across[0]
    assert luminance(toward) > 2 * luminance(across)


@pytest.mark.parametrize(
    ("weather", "scenery"),
    [("", LAND), ("", SEA), ('cloud_base = "1 km"\ncloud_cover = 1', LAND)],
    ids=["land", "sea", "cloud"],
)
def test_everything_darkens_as_the_sun_goes_down(tmp_path, weather, scenery):
    camera = Camera.looking((0, 0, 3000), 120, -40)
    worlds = (lit(tmp_path, elevation, weather, scenery) for elevation in (40, 8, 2, -3, -6))
    lights = [luminance(render(sight(world, camera, screen=SMALL))).mean() for world in worlds]
    assert (np.diff(np.log(lights)) < -0.05).all()


@pytest.mark.parametrize("elevation", [60, 8, 2, -3])
def test_the_sky_has_no_bands(tmp_path, elevation):
    camera = Camera.looking((0, 0, 3000), 50, 22, 10)
    sky = render(sight(lit(tmp_path, elevation), camera, screen=Screen(1366, 600))).astype(int)
    assert max(np.abs(np.diff(sky, axis=axis)).max() for axis in (0, 1)) <= 3


@pytest.mark.slow
def test_a_fully_hazed_aircraft_leaves_no_trace_at_any_hour_or_bearing(tmp_path):
    rng, screen = random.Random(7), Screen(160, 120, 20)
    for number in range(60):
        elevation, bearing = rng.choice([rng.uniform(-6, 10), rng.uniform(10, 90)]), rng.uniform(0, 360)
        heading_deg, pitch_deg = rng.uniform(0, 360), rng.uniform(-50, 50)
        if number % 2:  # Look into the glare, or over the glitter.
            heading_deg, pitch_deg = bearing + rng.uniform(-3, 3), rng.choice([1, 1, -0.5]) * elevation
        camera = Camera.looking((0, 0, 1500), heading_deg, pitch_deg, rng.uniform(-60, 60))
        visibility_m = rng.choice([300, 1900])
        east, north, up = camera.position_m + camera.axes[1] * visibility_m
        cloud = rng.choice(["", 'cloud_base = "3600 m"\ncloud_cover = 0.6'])
        flight = still("kc135", east, north, up, rng.uniform(0, 360))
        world = lit(
            tmp_path, elevation, f'visibility = "{visibility_m} m"\n{cloud}', rng.choice([LAND, SEA]), flight, bearing
        )
        model, haze = rng.choice(["none", "dot", "contrast", "serfoss"]), rng.choice(["rows", "smooth"])
        drawn, textured = sight(world, camera, model, screen, haze).draw_list, rng.random() < 0.8
        assert drawn.haze_row[0] == 15
        # Repeat in clear air, where the glare, the glitter and the cloud behind it show most.
        clear = replace(
            drawn.environment.weather, visibility_m=1e5, cloud_base_m=rng.choice([600, 3600]), cloud_cover=0.5
        )
        for each in (drawn, replace(drawn, environment=replace(drawn.environment, weather=clear))):
            assert (render(each, None, textured) == render(each.without(0), None, textured)).all(), number


@pytest.mark.slow
def test_a_crop_equals_the_whole_in_glare_and_glitter(tmp_path):
    rng = random.Random(3)
    for _ in range(25):
        elevation = rng.uniform(-2, 25)
        world = lit(tmp_path, elevation, 'visibility = "60 nm"\ncloud_base = "4 km"', SEA, still(north=900, up=950))
        camera = Camera.looking((0, 0, 900), rng.uniform(-20, 20), rng.uniform(-9, 9), rng.choice([0, 35]))
        drawn = sight(world, camera, screen=SMALL, haze=rng.choice(["rows", "smooth"]))
        left, top = rng.randrange(240), rng.randrange(140)
        assert (render(drawn, (left, top, 80, 60)) == render(drawn)[top : top + 60, left : left + 80]).all()


def test_a_crop_equals_the_whole_when_a_huge_aircraft_outside_it_lies_between_two_others(tmp_path):
    rng = random.Random(2)
    flights = "".join(still("f16", rng.uniform(-30, 30), rng.uniform(-30, 30), up_m) for up_m in (0, 0, 0, 8, 20))
    axes = np.array([[0.705927, -0.248091, -0.663414], [-0.171565, 0.848861, -0.5], [0.687192, 0.466782, 0.55667]])
    drawn = sight(world_of(tmp_path, flights), Camera(np.array([0, -20, 40.0]), axes), screen=Screen(400, 300, 90))
    assert (render(drawn, (262, 93, 60, 60)) == render(drawn)[93:153, 262:322]).all()


def test_the_sun_has_a_round_disc_that_sets_and_that_cloud_hides(tmp_path):
    def disc_px(elevation, weather=""):
        camera = Camera.looking((0, 0, 3000), 0, elevation)
        light = luminance(render(sight(lit(tmp_path, elevation, weather), camera, screen=Screen(200, 200, 5))))
        return (light > light[:, 40:41] + 0.12).sum()

    whole = disc_px(2)
    assert whole == pytest.approx(math.pi * (0.55 * 40) ** 2, rel=0.25)
    assert disc_px(0) == pytest.approx(whole / 2, rel=0.2)
    assert disc_px(-1) == disc_px(2, 'cloud_base = "3100 m"\ncloud_cover = 1') == 0


@pytest.mark.parametrize("off_deg", [0, 35, 55])
def test_perspective_stretches_the_whole_disc_toward_the_edge_of_the_screen(tmp_path, off_deg):
    """A small cone at an angle from the axis covers 1/cos³ times as much of a flat screen as it does on the axis."""
    screen = Screen(4000, 200, 120)
    drawn = sight(lit(tmp_path, 1), Camera.looking((0, 0, 3000), -off_deg, 0), screen=screen)
    centre_px = round(2000 + screen.focal_px * math.tan(math.radians(off_deg)))
    light = luminance(render(drawn, (centre_px - 60, 0, 120, 98)))
    area_px = math.pi * (screen.focal_px * math.radians(0.55)) ** 2 / math.cos(math.radians(off_deg)) ** 3
    assert (light > light.max() - 0.08).sum() == pytest.approx(area_px, rel=0.15)


def test_an_aircraft_toward_the_sun_is_a_dark_shape_until_the_veil_takes_it(tmp_path):
    def darkest(off_deg):
        camera = Camera.looking((0, 0, 3000), 0, 30 - off_deg)
        east, north, up = camera.position_m + camera.axes[1] * 6000
        world, screen = lit(tmp_path, 30, flights=still("f16", east, north, up)), Screen(600, 600, 5)
        return -contrast(sight(world, camera, screen=screen), middle(screen, 40)).min()

    # The terms are 83,900 lux, twice 10·E/θ², and a sky of 12,900 cd/m² times the CIE's φ and f.
    assert darkest(3) / darkest(28) == pytest.approx(64_600 / (64_600 + 186_400), rel=0.15)
    assert darkest(28) > 0.8
    assert darkest(0.8) < 0.04


def test_a_low_sun_lays_a_path_on_the_sea_and_none_on_land(tmp_path):
    def middle_over_side(scenery):
        camera = Camera.looking((0, 0, 1000), 0, -8)
        light = luminance(render(sight(lit(tmp_path, 6, scenery=scenery), camera, screen=SMALL)))[90:110]
        return light[:, 155:165].mean() / light[:, 105:135].mean()

    assert middle_over_side(SEA) > 3
    assert middle_over_side(LAND) < 1.5


def test_the_evening_sea_brightens_toward_the_horizon_as_water_does(tmp_path):
    world = lit(tmp_path, 3, scenery=SEA)
    lights = [luminance(colour_toward(world, 40, pitch_deg)) for pitch_deg in (-50, -10, -1, 1)]
    assert lights[1] > 1.2 * lights[0] and lights[2] > 1.5 * lights[1] and lights[3] > lights[2]


def test_the_ground_is_dull_under_an_overcast(tmp_path):
    clear, broken, overcast = (
        luminance(colour_toward(lit(tmp_path, 40, f'cloud_base = "4 km"\ncloud_cover = {cover}'), 0, -60))
        for cover in (0, 0.5, 1)
    )
    assert broken == clear > 1.5 * overcast


def test_a_crop_equals_the_whole_along_an_evening_coast_at_any_bank(tmp_path):
    rng = random.Random(5)
    scenery = 'coast = "0 m"\nairfield = { position = ["1 km", "2 km"], heading = 20 }'
    world = lit(tmp_path, 5, 'visibility = "30 nm"\ncloud_base = "2 km"', scenery)
    for _ in range(25):
        angles_deg = rng.uniform(-30, 30), rng.uniform(-35, 5), rng.choice([0, rng.uniform(-180, 180)])
        camera = Camera.looking((rng.uniform(-900, 900), 0, rng.choice([20, 400, 2500])), *angles_deg)
        drawn, left, top = sight(world, camera, screen=Screen(501, 401), haze="rows"), *rng.sample(range(340), 2)
        assert (render(drawn, (left, top, 81, 61)) == render(drawn)[top : top + 61, left : left + 81]).all()


@pytest.mark.usefixtures("fresh_terrain")
def test_the_tables_of_past_hours_are_freed_without_waiting_for_the_collector(tmp_path):
    world, camera, held = lit(tmp_path, 0), Camera.looking((0, 0, 3000)), []
    gc.disable()
    tracemalloc.start()
    try:
        for world.chosen_sun in (Sun(0, elevation) for elevation in range(1, 17)):
            render(sight(world, camera, screen=SMALL, haze="rows"))
            held.append(tracemalloc.get_traced_memory()[0])
    finally:
        tracemalloc.stop()
        gc.enable()
    assert held[-1] < 1.1 * held[5]


def test_a_levels_own_palette_keeps_its_colours(tmp_path):
    (tmp_path / "own.pal").write_bytes(np.random.default_rng(0).integers(0, 256, 768, np.uint8).tobytes())
    (tmp_path / "own.haz").write_bytes(bytes(range(256)) * 15 + bytes(256))
    weather, camera = 'palette = "own.pal"\ncloud_base = "5 km"', Camera.looking((0, 0, 3000), 100)
    noon, dusk = (render(sight(lit(tmp_path, each, weather), camera, screen=SMALL, haze="rows")) for each in (70, -5))
    assert (noon == dusk).all()


def test_the_map_is_the_same_at_dusk(tmp_path):
    world, maps = lit(tmp_path, 60, scenery='coast = "0 m"'), []
    for world.chosen_sun in (None, Sun(0, -6)):
        maps.append(rgb(RENDERER.draw_plan(sight(world).sightlines.environment, (0, 0), 50, (200, 200))))
    assert (maps[0] == maps[1]).all()
