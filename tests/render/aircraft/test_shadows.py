"""These tests check shadows on rendered pixels, against geometry."""

import math
import random
from dataclasses import replace

import numpy as np
import pytest
from scenes import luminance, render, sight, still, world_of

from game.optics.camera import Camera
from game.optics.screen import Screen

SCREEN = Screen(300, 300, 20)
SEA = 'coast = "500 km"\n'  # Without texture, the sea is one colour.


def level(flights, bearing=270, elevation=45, weather='visibility = "unlimited"', ground=SEA):
    return (
        f"[weather]\n{weather}\n[scenery]\nsun = {{ bearing = {bearing}, elevation = {elevation} }}\n{ground}{flights}"
    )


def from_above(east_m, north_m=0.0, across_m=60.0):
    return Camera.looking((east_m, north_m, across_m / 2 / math.tan(math.radians(10))), 0, -90)


def shade(drawn, textured=False):
    """Return the share of its light that each pixel loses."""
    return 1 - luminance(render(drawn, None, textured)) / luminance(render(drawn.without(slice(None)), None, textured))


def shade_of(folder, text, camera, haze="off", screen=SCREEN):
    return shade(sight(world_of(folder, text), camera, screen=screen, haze=haze).draw_list)


def middle_px(shades):
    return [(shades * place).sum() / shades.sum() for place in np.indices(shades.shape)[::-1] + 0.5]


@pytest.mark.slow
def test_a_shadow_falls_where_the_sun_throws_it(tmp_path):
    rng = random.Random(1)
    for _ in range(12):
        bearing, elevation, up_m = rng.uniform(0, 360), rng.uniform(25, 60), rng.uniform(80, 120)
        way = np.array([math.sin(math.radians(bearing)), math.cos(math.radians(bearing)), 0])
        spot_m = -way * up_m / math.tan(math.radians(elevation))
        angles_deg = rng.uniform(-9, 9), rng.uniform(-55, -45), rng.uniform(0, 90)
        camera = Camera.looking(np.add(spot_m, (0, -60, 70)), *angles_deg)
        right_m, ahead_m, above_m = camera.axes @ (spot_m - camera.position_m)
        expected_px = 150 + np.array([right_m, -above_m]) / ahead_m * 150 / math.tan(math.radians(25))
        # The aircraft's area lies behind its centre, so average two opposite headings.
        texts = (level(still(north=0, up=up_m, heading=heading), bearing, elevation) for heading in (90, 270))
        shades = sum(shade_of(tmp_path, text, camera, screen=Screen(300, 300, 50)) for text in texts)
        assert np.hypot(*(middle_px(shades) - expected_px)) < 3  # This is under a metre.


@pytest.mark.parametrize(("aircraft", "span_m", "length_m"), [("f16", 9.96, 15.06), ("kc135", 39.88, 41.53)])
def test_a_shadow_has_the_shape_of_its_aircraft(tmp_path, aircraft, span_m, length_m):
    camera = Camera.looking((0, 0, 20), 0, -90)  # The camera is under the aircraft.
    screen, px_per_m = Screen(400, 400, 120), 200 / math.tan(math.radians(60)) / 20
    shades = shade_of(tmp_path, level(still(aircraft, north=0, up=30, heading=0), elevation=90), camera, screen=screen)
    rows, columns = (shades > 0.15).nonzero()
    assert np.ptp(columns) / px_per_m == pytest.approx(span_m, rel=0.08)
    assert np.ptp(rows) / px_per_m == pytest.approx(length_m, rel=0.08)
    assert len(rows) < 0.45 * np.ptp(rows) * np.ptp(columns)
    assert rows[columns == columns.min()].mean() > 200  # The wings are swept back, to the south.


def test_a_shadow_grows_softer_and_fainter_with_height_until_it_is_gone(tmp_path):
    shades = [shade_of(tmp_path, level(still(north=0, up=up_m)), from_above(up_m)) for up_m in (50, 200, 500, 1500)]
    darkest, steepest = np.array([(each.max(), np.abs(np.diff(each)).max()) for each in shades]).T
    assert darkest[0] > 0.5 and (np.diff(darkest) < 0).all() and darkest[-1] == 0
    assert (np.diff(steepest[:3] / darkest[:3]) < 0).all()


def test_haze_takes_a_shadow_as_it_takes_any_contrast_and_dims_the_sun_too(tmp_path):
    def lost(row):
        weather = f'visibility = "{round(16 * 3000 / (row + 0.5))} m"'
        world = world_of(tmp_path, level(still("kc135", north=0, up=100), weather=weather))
        drawn = sight(
            world, Camera.looking((100, 0, 3000), 0, -90), screen=Screen(200, 200, 1.5), haze="rows"
        ).draw_list
        return (luminance(render(drawn.without(0))) - luminance(render(drawn))).sum()

    assert 0.8 < lost(2) / lost(0) / math.exp(-2.996 * 2 / 16) < 1.02
    assert lost(15) == 0


@pytest.mark.parametrize(
    ("elevation", "weather"), [(-1, ""), (-6, ""), (45, 'cloud_base = "900 m"\ncloud_cover = 1')], ids=str
)
def test_there_is_none_without_sunshine(tmp_path, elevation, weather):
    text = level(still(north=0, up=50), elevation=elevation, weather=weather)
    assert not shade_of(tmp_path, text, from_above(50)).any()


def test_an_enlarged_aircraft_has_an_enlarged_shadow(tmp_path):
    drawn = sight(world_of(tmp_path, level(still(north=0, up=60))), from_above(60), screen=SCREEN).draw_list
    assert shade(replace(drawn, scale=np.array([2.0]))).sum() / shade(drawn).sum() == pytest.approx(4, rel=0.1)


def test_a_parked_aircraft_has_one_and_takes_it_along_when_left_out(tmp_path):
    drawn = sight(world_of(tmp_path, level(still(north=0, up=0), elevation=20)), from_above(0), screen=SCREEN).draw_list
    empty = render(sight(world_of(tmp_path, level("", elevation=20)), from_above(0), screen=SCREEN), None, False)
    assert shade(drawn)[:, 195:].max() > 0.3  # These columns are beyond the nose.
    assert (render(drawn.without(0), None, False) == empty).all()


def test_a_pilot_sees_the_shadow_of_their_own_aircraft(tmp_path):
    camera = Camera.looking((0, 0, 60), 90, -45)
    own = sight(world_of(tmp_path, level(still(north=0, up=60))), replace(camera, aboard=0), screen=SCREEN).draw_list
    light = luminance(render(replace(own.without(0), cockpit_axes=None), None, False))
    assert light[150, 150] < 0.6 * light[150, 20]


def test_a_small_shadow_keeps_its_ink_as_the_camera_pans(tmp_path):
    world, screen = world_of(tmp_path, level(still(north=0, up=200))), Screen(60, 60, 4)
    cameras = (Camera.looking((200 + 0.2 * step, 0.13 * step, 1700), 0, -90) for step in range(12))
    inks = [shade(sight(world, camera, screen=screen).draw_list).sum() for camera in cameras]
    assert min(inks) > 0.85 * max(inks) > 0


def test_any_crop_of_shadows_equals_that_part_of_the_whole(tmp_path):
    rng = random.Random(2)
    flights = "".join(still("f16", rng.uniform(-30, 30), rng.uniform(-30, 30), up_m) for up_m in (0, 0, 0, 8, 20))
    for _ in range(10):
        world = world_of(tmp_path, level(flights, rng.uniform(0, 360), rng.choice([0.01, 3, 12, 50]), ground=""))
        camera = Camera.looking((0, -20, rng.choice([0, 2, 15, 40])), rng.uniform(-30, 30), -30, rng.choice([0, 50]))
        # Draw only the shadows.
        drawn = replace(sight(world, camera, screen=Screen(400, 300, 90)).draw_list, gain=np.zeros(5))
        whole = render(drawn)
        for _ in range(3):
            left, top = rng.randrange(340), rng.randrange(240)
            assert (render(drawn, (left, top, 60, 60)) == whole[top : top + 60, left : left + 60]).all()
