"""The broken edges of the ground's haze rows, on rendered pixels."""

import numpy as np
import pygame
import pytest
from scenes import render, sight, world_of

from game.optics.camera import Camera
from game.optics.screen import Screen

GROUNDS = ['surface = "farmland"', 'surface = "forest"', 'surface = "desert"', 'surface = "snow"', 'coast = "900 km"']
SCREEN = Screen(640, 480, 90)


def rows_shown(folder, ground, camera, visibility_m=16_000):
    """Return each block's haze row, using a pair of files in which row n turns every colour to grey 10·n."""
    (folder / "rows.pal").write_bytes(np.arange(256, dtype=np.uint8).repeat(3).tobytes())
    greys = np.arange(10, 160, 10, dtype=np.uint8)
    (folder / "rows.haz").write_bytes(bytes(range(256)) + greys.repeat(256).tobytes())
    world = world_of(folder, f'[weather]\nvisibility = "{visibility_m} m"\npalette = "rows.pal"\n[scenery]\n{ground}')
    return render(sight(world, camera, screen=SCREEN, haze="rows"))[::2, ::2, 1] / 10


def rows_by_formula(up_m, visibility_m=16_000):
    """Return the slant range in rows of each block, for an eye that looks straight down."""
    down_px, right_px = np.mgrid[-239:240:2, -319:320:2]
    return up_m * np.sqrt(1 + (down_px**2 + right_px**2) / 320**2) / (visibility_m // 16 + 1)


@pytest.mark.parametrize("ground", GROUNDS)
@pytest.mark.parametrize(("up_m", "visibility_m"), [(6000, 16_000), (11_000, 16_000), (1200, 3200)])
def test_every_pixel_is_in_a_whole_row_within_half_a_row_of_its_range(tmp_path, ground, up_m, visibility_m):
    shown = rows_shown(tmp_path, ground, Camera.looking((0, 0, up_m), 0, -90), visibility_m)
    exact = rows_by_formula(up_m, visibility_m)
    assert (shown == np.rint(shown)).all()
    assert (shown >= np.minimum(np.floor(exact - 0.5), 15)).all() and (shown <= np.floor(exact + 0.5)).all()


@pytest.mark.parametrize("ground", GROUNDS)
def test_the_edges_are_not_rings_and_the_mean_haze_is_unchanged(tmp_path, ground):
    error = rows_shown(tmp_path, ground, Camera.looking((0, 0, 9000), 0, -90)) - np.floor(rows_by_formula(9000))
    assert (error != 0).mean() > 0.12
    assert abs(error.mean()) < 0.06


@pytest.mark.parametrize("ground", GROUNDS)
def test_the_edges_are_fixed_to_the_ground(tmp_path, ground):
    """Turning about the vertical changes no range, so the picture of the rows must turn with the ground."""
    north, south = (rows_shown(tmp_path, ground, Camera.looking((0, 0, 6000), turn, -90)) for turn in (0, 180))
    assert (north != south[::-1, ::-1]).mean() < 0.03
    assert (north != south).mean() > 0.12


@pytest.mark.parametrize("ground", GROUNDS)
def test_thickening_haze_only_ever_moves_ground_to_a_farther_row(tmp_path, ground):
    """Less visibility lengthens every range in rows, so a pixel that went back a row would be a blink."""
    camera = Camera.looking((0, 0, 6000), 0, -90)
    steps = np.diff([rows_shown(tmp_path, ground, camera, each) for each in range(16_000, 15_800, -32)], axis=0)
    assert steps.min() == 0 and steps.max() == 1


@pytest.mark.parametrize(("up_m", "bank_deg", "limit"), [(150, 0, 2e-5), (500, 30, 2e-5), (3000, 30, 1e-3)])
def test_far_edges_do_not_blink_as_the_camera_creeps(tmp_path, up_m, bank_deg, limit):
    cameras = [Camera.looking((0, 4 * step, up_m), step * 0.03, -5 + step * 0.03, bank_deg) for step in range(8)]
    steps = np.diff([rows_shown(tmp_path, GROUNDS[-1], each, 40_000) for each in cameras], axis=0)
    in_rows = np.abs(steps) == 1  # The sky and row 0 keep their own colours, which are not whole rows.
    blinks = (steps[1:] * steps[:-1] < 0) & in_rows[1:] & in_rows[:-1]
    assert in_rows.any() and blinks.mean() < limit


@pytest.mark.parametrize("ground", GROUNDS)
def test_the_edges_cut_off_hardly_any_specks_that_could_be_taken_for_aircraft(tmp_path, ground):
    rows = rows_shown(tmp_path, ground, Camera.looking((0, 0, 3300), 100, -25), 37_000)
    specks = 0
    for row in range(1, 5):  # A step is plainest in the nearest rows.
        pixels = pygame.surfarray.make_surface(np.dstack([255 * (rows == row)] * 3))
        regions = pygame.mask.from_threshold(pixels, (255,) * 3, (1,) * 3).get_bounding_rects()
        assert regions
        specks += sum(max(region.size) <= 4 for region in regions)
    assert specks <= 3
