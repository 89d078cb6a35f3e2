"""These tests check the scenery on screens of extreme shapes."""

import warnings

import pytest
from scenes import render, sight, world_of

from game.optics.camera import Camera
from game.optics.screen import Screen


@pytest.mark.parametrize("size", [(2, 900), (1, 16_384), (16_384, 1)])
def test_rays_that_graze_the_ground_on_a_sliver_of_a_screen_overflow_nothing(tmp_path, size):
    world = world_of(tmp_path, '[weather]\ncloud_base = "900 m"\n[scenery]\ncoast = "1 km"\nairfield = {}')
    with warnings.catch_warnings(action="error"):
        for up_m, pitch_deg, bank_deg in ((30_000, -90, 0), (30_000, -40, 30), (3000, -89, 0), (2, -90, 0)):
            camera = Camera.looking((0, 0, up_m), 20, pitch_deg, bank_deg)
            assert render(sight(world, camera, screen=Screen(*size, 150))).any(axis=2).all()
