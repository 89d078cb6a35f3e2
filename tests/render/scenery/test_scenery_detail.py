"""These tests check on rendered pixels that land does not repeat, the sea has waves, and near cloud is not blocky."""

import random

import numpy as np
import pytest
from scenes import FT, RENDERER, luminance, render, rgb, sight, still, world_of

from game.optics.camera import Camera
from game.optics.screen import Screen

ATLAS_M = 32_768
SEA = '[scenery]\ncoast = "900 km"\n'
CLOUD = '[weather]\ncloud_base = "2000 m"\ncloud_cover = 0.6\n'


def render_from_above(folder, text, m_per_px, size_px=(800, 600)):
    return rgb(RENDERER.draw_plan(sight(world_of(folder, text)).draw_list.environment, (0, 0), m_per_px, size_px))


def peak_autocorrelation(picture, min_shift_px):
    """Return the peak autocorrelation of the fine detail, over shifts from `min_shift_px` to half the picture."""
    detail = np.diff(picture, axis=0) if picture.ndim > 1 else np.diff(picture)
    padded, axes = [2 * side for side in detail.shape], range(detail.ndim)
    sums, counts = (
        np.fft.irfftn(np.abs(np.fft.rfftn(each, padded, axes)) ** 2, padded, axes)
        for each in (detail - detail.mean(), np.ones(detail.shape))
    )
    shifts = np.abs(np.meshgrid(*(np.fft.fftfreq(side, 1 / side) for side in padded), indexing="ij"))
    tried = (np.array(detail.shape) / 2 >= shifts.T).T.all(axis=0) & (shifts.max(axis=0) >= min_shift_px)
    return (sums[tried] / counts[tried]).max() / detail.var()


# At each scale, the atlas is a whole number of blocks wide.
@pytest.mark.parametrize("m_per_px", [128, 256, 1024, 2048])
def test_the_map_does_not_repeat(tmp_path, m_per_px):
    assert peak_autocorrelation(luminance(render_from_above(tmp_path, "", m_per_px)), 4) < 0.2


@pytest.mark.parametrize("surface", ["forest", "desert", "snow"])
def test_the_map_of_the_other_surfaces_does_not_repeat(tmp_path, surface):
    """Their tiles share noise along the edges, so they are a little more alike than farmland's."""
    assert (
        peak_autocorrelation(luminance(render_from_above(tmp_path, f'[scenery]\nsurface = "{surface}"', 128)), 4) < 0.3
    )


def test_the_view_from_30000_ft_is_new_an_atlas_further_on(tmp_path):
    world = world_of(tmp_path, "")
    here, east, north = (
        luminance(
            render(sight(world, Camera.looking((*place_m, 30_000 * FT), 0, -45), screen=Screen(320, 240)))
        ).ravel()
        for place_m in ((0, 0), (ATLAS_M, 0), (0, ATLAS_M))
    )
    assert np.corrcoef([here, east, north])[0, 1:].max() < 0.2


def test_the_shore_does_not_repeat_and_keeps_near_its_line(tmp_path):
    red, _, blue = render_from_above(tmp_path, '[scenery]\ncoast = "0 m"', 64, (120, 4000)).astype(int).T
    shore_m = ((blue < red).argmax(axis=0) - 30) * 128
    assert peak_autocorrelation(shore_m, 20) < 0.3
    assert shore_m.std() > 300 and np.percentile(np.abs(shore_m), 95) < 2400


def test_rivers_run_unbroken_from_plot_to_plot(tmp_path):
    red, green, blue = render_from_above(tmp_path, "", 16, (4400, 1200)).astype(int).transpose(2, 0, 1)
    wet = (blue > green) & (green > red + 30)
    reached = wet[0]
    for row in wet[1:]:  # A bend may run along a row, or a little way back.
        reached = row & (np.convolve(reached, np.ones(129), "same") > 0)
    assert reached.any()


@pytest.mark.parametrize("up_m", [10, 100, 1000, 9000])
def test_the_sea_has_waves_that_do_not_tile(tmp_path, up_m):
    camera = Camera.looking((0, 0, up_m), 0, -90)
    light = luminance(render(sight(world_of(tmp_path, SEA), camera, screen=Screen(640, 480, 90))))[::2, ::2]
    assert 0.04 < light.std() / light.mean() < 0.2
    assert peak_autocorrelation(light, 12) < 0.2


@pytest.mark.parametrize(("text", "up_m"), [(SEA, 30), (SEA, 3000), (CLOUD, 2100), ("", 9000)])
def test_nothing_blinks_as_the_camera_creeps(tmp_path, text, up_m):
    world, screen = world_of(tmp_path, text), Screen(400, 300)
    cameras = [Camera.looking((0, step * 0.02, up_m), step * 0.02, -15 + step * 0.02, 20) for step in range(6)]
    steps = np.diff([np.log(luminance(render(sight(world, each, screen=screen)))) for each in cameras], axis=0)
    blinks = (steps[1:] * steps[:-1] < 0) & (np.minimum(np.abs(steps[1:]), np.abs(steps[:-1])) > 0.1)
    assert blinks.mean() < 0.001


@pytest.mark.parametrize(("up_m", "bank_deg"), [(1900, 0), (1980, 40), (2020, 0), (2100, 40)])
def test_near_cloud_is_not_blocky(tmp_path, up_m, bank_deg):
    """The cloud is thin, in front of plain sky or flat water, so any hard edge belongs to the cloud."""
    world, edges = world_of(tmp_path, CLOUD + SEA), []
    for east_m in range(0, 4000, 400):
        camera = Camera.looking((east_m, 900, up_m), 60, 60 if up_m < 2000 else -60, bank_deg)
        red = render(sight(world, camera, screen=Screen(400, 300, 40)), textured=False)[..., 0].astype(int)
        edges.append((np.ptp(red), max(np.abs(np.diff(red, axis=axis)).max() for axis in (0, 1))))
    widest, hardest = np.max(edges, axis=0)
    assert widest > 40 and hardest < 15


@pytest.mark.parametrize("gap_m", [30, 300])
def test_near_cloud_hides_as_much_as_it_covers(tmp_path, gap_m):
    rng, clears, reds = random.Random(3), [], []
    for east_m in range(0, 4000, 500):
        spots_m = [(east_m + rng.uniform(-gap_m, gap_m), rng.uniform(-gap_m, gap_m)) for _ in range(12)]
        world = world_of(tmp_path, CLOUD + SEA + "".join(still("f16", *each, 2000 - gap_m) for each in spots_m))
        projection = sight(world, Camera.looking((east_m, 0, 2000 + gap_m), 0, -90), screen=Screen(400, 400))
        red = render(projection.draw_list.without(slice(None)), textured=False)[..., 0]
        clears += projection.sightlines.cloud_transmission.tolist()
        reds += red[projection.y_px.astype(int), projection.x_px.astype(int)].tolist()
    covered = (np.array(reds) - 50) / (235 - 50)  # This runs from the red of flat water to that of a cloud top.
    assert np.ptp(clears) > 0.9 and np.abs(covered - (1 - np.array(clears))).max() < 0.2
