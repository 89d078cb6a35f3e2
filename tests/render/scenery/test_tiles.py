"""These tests check that stacking the tiles of all panes, and skipping tiles, changes no pixel."""

import random

import numpy as np
import pygame
import pytest
from scenes import RENDERER, render, rgb, sight, world_of

from game.optics.camera import Camera
from game.optics.screen import Screen
from game.render.renderer import Quality
from game.render.scenery.land_cover import lookup
from game.render.scenery.rays import PlaneHits, Rays
from game.render.scenery.sun import water_reflections

FLIGHTS = "".join(
    f'[[flight]]\nposition = ["{east_m} m", "{north_m} m"]\naltitude = "1400 m"\nheading = {heading}\n'
    for east_m, north_m, heading in ((300, 1200, 80), (-2000, 9000, 250), (50, 4000, 10))
)


def evening_coast(folder, rng):
    weather = f'visibility = "{rng.choice([15, 200])} km"\ncloud_base = "2 km"\ncontrails_above = "1 km"'
    scenery = 'coast = "0 m"\nairfield = { position = ["600 m", "2 km"], heading = 20 }'
    sun = f"sun = {{ bearing = 340, elevation = {rng.choice([-0.5, 4, 25])} }}"
    return world_of(folder, f"[weather]\n{weather}\n[scenery]\n{scenery}\n{sun}\n{FLIGHTS}")


def random_camera(rng, banked):
    angles_deg = (
        rng.uniform(-30, 20),
        rng.uniform(-30, 8),
        rng.uniform(-180, 180) if banked else rng.choice([0, 0, 180]),
    )
    return Camera.looking((rng.uniform(-900, 600), 0, rng.choice([15, 400, 1200, 2500])), *angles_deg)


@pytest.mark.parametrize("seed", range(8))
def test_panes_drawn_together_equal_the_same_panes_drawn_alone(tmp_path, seed):
    rng = random.Random(seed)
    world, camera = evening_coast(tmp_path, rng), random_camera(rng, banked=seed % 2)
    haze = rng.choice(["rows", "smooth"])
    parts = []
    for screen in (Screen(400, 300, 100), Screen(641, 401, 30), Screen(3840, 2160, 120)):
        crop = pygame.Rect(0, 0, rng.randrange(150, 300), rng.randrange(150, 280))
        crop.center = screen.width_px // 2 + rng.randrange(-40, 40), screen.height_px // 2
        parts.append((sight(world, camera, screen=screen, haze=haze).draw_list.without_airframes(slice(None)), crop))
    together = [rgb(each) for each in RENDERER.draw(parts, Quality())]
    for picture, (drawn, crop) in zip(together, parts, strict=True):
        assert (picture == render(drawn, crop)).all()


@pytest.mark.parametrize("seed", range(12))
def test_the_tiles_that_a_layer_skips_would_not_have_changed(tmp_path, monkeypatch, seed):
    rng = random.Random(100 + seed)
    screen = Screen(400, 300, rng.choice([25, 70, 120]))
    drawn = sight(evening_coast(tmp_path, rng), random_camera(rng, banked=seed % 3), screen=screen, haze="rows")
    skipping = render(drawn)

    def every_tile(rays):
        return slice(0, rays.shape[0])

    cones = Rays.tile_cones
    monkeypatch.setattr(Rays, "may_point_near", lambda *_: True)
    monkeypatch.setattr(Rays, "tile_cones", lambda rays: (cones(rays)[0], np.full(rays.shape[0], np.pi)))
    monkeypatch.setattr(Rays, "region_around", lambda rays, _: (every_tile(rays), slice(None)))
    monkeypatch.setattr(Rays, "max_slopes", lambda rays, upward: np.full(rays.shape[0], 9))
    monkeypatch.setattr(PlaneHits, "tiles_resolving", lambda hits, _: every_tile(hits.rays))
    monkeypatch.setattr(PlaneHits, "tiles_beyond", lambda hits, _: every_tile(hits.rays))
    for name in ("select", "select_any"):
        monkeypatch.setattr(water_reflections, name, lambda mask, **_: slice(0, len(mask)))
    assert (render(drawn) == skipping).all()


@pytest.mark.parametrize("seed", range(8))
def test_sampling_the_open_sea_with_sparse_rays_loses_no_land_and_no_detail(tmp_path, monkeypatch, seed):
    rng = random.Random(200 + seed)
    world = world_of(tmp_path, '[weather]\nvisibility = "300 km"\n[scenery]\ncoast = "0 m"')
    position_m = rng.uniform(-3000, 500), rng.uniform(0, 9000), rng.choice([100, 1200, 6000])
    camera = Camera.looking(position_m, rng.choice([0, 180]), rng.uniform(-30, -5), rng.uniform(10, 170))
    drawn = sight(world, camera, screen=Screen(640, 400, 70), haze="rows")
    sparse = render(drawn).astype(int)
    monkeypatch.setattr(lookup, "_SURF_TEXELS", 1 << 30)  # Every tile now counts as being near the shore.
    difference = np.abs(render(drawn) - sparse).max(axis=2)
    assert difference.max() <= 12  # Land differs from the sea by over 50, and one shade of the sea by about 4.
    assert difference.mean() < 0.2


def test_smooth_haze_on_the_ground_changes_smoothly_with_the_bearing_and_matches_the_sky(tmp_path):
    """From 915 m, the sea is at least 1,830 m away, which is in the last row of haze before it vanishes."""
    scenery = 'coast = "900 km"\nsun = { bearing = 0, elevation = -2 }'
    world = world_of(tmp_path, f'[weather]\nvisibility = "2 km"\n[scenery]\n{scenery}')

    def row_of_colours(up_m, heading_deg):
        camera = Camera.looking((0, 0, up_m), heading_deg, -30)
        return render(sight(world, camera, screen=Screen(600, 8, 20), haze="smooth"))[4].astype(int)

    for heading_deg in range(10, 180, 20):
        nearly_hazed, haze = row_of_colours(915, heading_deg), row_of_colours(3000, heading_deg)
        assert np.abs(np.diff(nearly_hazed, axis=0)).max() <= 3  # The sky is held to the same.
        assert np.abs(nearly_hazed - haze).max() <= 3
