"""These tests check canopy glints. The aircraft is level and due north, and the sun is behind the eye, so that side-on
the canopy mirrors the sun.
"""

from dataclasses import replace

import numpy as np
import pytest
from scenes import EYE, luminance, middle, render, sight, still, world_of

from game.optics.camera import Camera
from game.optics.screen import Screen

SCREEN = Screen(400, 400, 19.2)  # These pixels are as large as the default screen's.


def drawn(folder, range_m, heading=90, elevation=40, weather="", up_m=3000, pan_deg=0.0):
    head = f"[weather]\n{weather}\n[scenery]\nsun = {{ bearing = 180, elevation = {elevation} }}\n"
    world = world_of(folder, head + still(north=range_m, up=up_m, heading=heading))
    camera = Camera.looking(EYE, pan_deg, np.degrees(np.arctan2(up_m - 3000, range_m)) + pan_deg)
    return sight(world, camera, screen=SCREEN).draw_list


@pytest.fixture
def glint(monkeypatch):
    """Return a function that gives the luminance that the glint adds to each pixel."""

    def added(shown):
        with_it = luminance(render(shown, middle(SCREEN, 100)))
        with monkeypatch.context() as patch:
            patch.setattr("game.render.aircraft.draw.find_glints", lambda _: None)
            return with_it - luminance(render(shown, middle(SCREEN, 100)))

    return added


def test_it_keeps_its_energy_at_every_range(tmp_path, glint):
    # The glass is 20 cm² and reflects 8% of a sun of 91,900 lux. White stands for 13,200 / 0.52 cd/m².
    white_m2 = 0.002 * 0.08 * 91_900 / 6.8e-5 / (13_200 / 0.52)
    for range_m in (350, 1000, 3000, 9000):
        assert glint(drawn(tmp_path, range_m)).sum() * (range_m / 1183) ** 2 == pytest.approx(white_m2, rel=0.1)


def test_it_is_spread_over_a_few_pixels_and_steady_as_the_camera_pans(tmp_path, glint):
    glints = [glint(drawn(tmp_path, 2500, up_m=3020, pan_deg=step / 200)) for step in range(10)]
    assert all(4 <= (each > 0.02).sum() <= 20 for each in glints)
    assert max(map(np.sum, glints)) / min(map(np.sum, glints)) < 1.05


def test_it_is_brighter_than_the_sky_for_as_long_as_the_geometry_lasts(tmp_path, glint):
    sky = luminance(render(drawn(tmp_path, 3000).without(0), middle(SCREEN, 8))).max()
    assert luminance(render(drawn(tmp_path, 3000), middle(SCREEN, 8))).max() > 1.2 * sky
    energies = [glint(drawn(tmp_path, 3000, 90 + turn)).sum() for turn in (0, 1, 2, 4)]
    assert energies[0] > energies[1] > energies[2] > energies[3] == 0


def test_haze_dims_it(tmp_path, glint):
    clear = drawn(tmp_path, 1500)
    hazy = replace(clear, haze_row=np.array([6.0]))
    assert glint(hazy).sum() / glint(clear).sum() == pytest.approx(np.exp(-2.996 * 6 / 16), rel=0.1)
    assert not glint(replace(clear, haze_row=np.array([15.0]))).any()


@pytest.mark.parametrize(
    "case",
    [{"elevation": -1}, {"weather": 'cloud_base = "3500 m"\ncloud_cover = 1'}, {"up_m": 3800}],
    ids=["after sunset", "under cloud", "from below"],
)
def test_there_is_none(tmp_path, glint, case):
    assert not glint(drawn(tmp_path, 1500, **case)).any()


@pytest.mark.parametrize("near_m", [25, 120], ids=["huge", "large"])
def test_a_nearer_aircraft_hides_it(tmp_path, glint, near_m):
    head = "[scenery]\nsun = { bearing = 180, elevation = 40 }\n"
    world = world_of(tmp_path, head + still(north=3000) + still(north=near_m, heading=70))
    assert not glint(sight(world, screen=SCREEN).draw_list).any()
