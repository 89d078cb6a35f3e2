"""Forest, desert and snow, on rendered pixels. docs/science/scenery.md gives the sources of the reflectances."""

import numpy as np
import pytest
from scenes import RENDERER, contrast, luminance, render, rgb, sight, still, world_of

from game.optics.camera import Camera
from game.optics.screen import Screen
from game.render.renderer import Renderer, RenderTarget
from game.render.scenery.land_cover.terrain import Terrain

NEW = ["forest", "desert", "snow"]
HARBOUR = 'coast = "-1 km"\nairfield = { position = ["1 km", "3 km"], heading = 60 }\n'


def land(folder, surface, more=""):
    return world_of(folder, f'[scenery]\nsurface = "{surface}"\n{more}')


def plan(folder, surface, m_per_block=32, seed=1):
    environment = sight(land(folder, surface, f"seed = {seed}")).draw_list.environment
    return rgb(RENDERER.draw_plan(environment, (0, 0), m_per_block / 2, (1200, 1200)))


def linear(pixels):
    return np.where(pixels <= 10, pixels / 3294.6, ((pixels / 255 + 0.055) / 1.055) ** 2.4).reshape(-1, 3)


@pytest.mark.parametrize("seed", [1, 7])
@pytest.mark.parametrize(
    ("surface", "low", "high"),
    [
        ("forest", 0.031, 0.057),  # These are the 10th and 90th percentiles of dense canopies.
        ("desert", 0.161, 0.341),  # These are the same for Saharan soils.
        ("snow", 0.60, 0.91),  # These are lake ice and open snow.
    ],
)
def test_the_typical_pixel_has_the_published_reflectance(tmp_path, surface, low, high, seed):
    assert low < np.median(luminance(plan(tmp_path, surface, seed=seed))) < high


@pytest.mark.parametrize(
    ("surface", "published"), [("forest", (0.029, 0.051, 0.016)), ("desert", (0.347, 0.208, 0.12))]
)
def test_the_typical_pixel_has_the_published_hue(tmp_path, surface, published):
    typical = np.median(linear(plan(tmp_path, surface)), axis=0)
    assert typical / typical.sum() == pytest.approx(np.divide(published, sum(published)), abs=0.05)


def test_level_paint_shows_its_reflectance_as_the_land_does(tmp_path):
    """The F-16's grey has a reflectance of 0.23, so it is light on forest, dark on snow and close to desert."""

    def mean_contrast(surface):
        flights = "".join(still("f16", east, north, 2700) for east in (-90, 0, 90) for north in (-60, 0, 60))
        world = land(tmp_path, surface, flights)
        changes = contrast(sight(world, Camera.looking((0, 0, 3000), 0, -90), screen=Screen(640, 480)))
        return np.median(changes[changes != 0])

    assert mean_contrast("forest") > 2
    assert abs(mean_contrast("desert")) < 0.3
    assert mean_contrast("snow") < -0.6


def test_desert_has_nothing_green_or_blue(tmp_path):
    for m_per_block in (8, 64, 512):
        red, green, blue = plan(tmp_path, "desert", m_per_block).T
        assert (red >= green).all() and (green >= blue).all()


def test_snow_has_dark_woods_and_is_never_clipped(tmp_path):
    pixels = plan(tmp_path, "snow", 10)
    assert pixels.max() < 255
    assert 0.02 < (luminance(pixels) < 0.2).mean() < 0.4


@pytest.mark.parametrize("surface", NEW)
def test_distance_keeps_the_mean_brightness(tmp_path, surface):
    environment = sight(land(tmp_path, surface)).draw_list.environment
    near, far = (
        luminance(rgb(RENDERER.draw_plan(environment, (0, 0), 12_000 / side_px, (side_px, side_px)))).mean()
        for side_px in (2400, 120)
    )
    assert far == pytest.approx(near, rel=0.05)


@pytest.mark.parametrize("surface", NEW)
def test_tiles_join_without_a_seam(tmp_path, surface):
    """A seam would make one row or column differ from the next far more than its neighbours do.

    The finest mottling starts afresh in each tile, which accounts for a ratio of up to 1.4.
    """
    light = np.log(luminance(plan(tmp_path, surface)))
    for axis in (0, 1):
        jumps = np.abs(np.diff(light, axis=axis)).mean(axis=1 - axis)
        assert (jumps[1:-1] / (jumps[:-2] + jumps[2:]) * 2).max() < 1.6


@pytest.mark.parametrize("textured", [True, False])
@pytest.mark.parametrize("surface", NEW)
def test_a_crop_equals_that_part_of_the_whole(tmp_path, surface, textured):
    camera = Camera.looking((0, 0, 1500), 0, -20, 25)
    projection = sight(land(tmp_path, surface, HARBOUR), camera, screen=Screen(400, 300), haze="rows")
    crop = render(projection, (131, 77, 150, 160), textured)
    assert (crop == render(projection, None, textured)[77:237, 131:281]).all()


@pytest.mark.parametrize("surface", NEW)
def test_a_users_palette_colours_every_surface(tmp_path, surface):
    (tmp_path / "grey.pal").write_bytes(np.arange(256, dtype=np.uint8).repeat(3).tobytes())
    (tmp_path / "grey.haz").write_bytes(bytes(range(256)) * 15 + bytes([200]) * 256)
    world = land(tmp_path, surface, f'{HARBOUR}[weather]\npalette = "grey.pal"')
    pixels = render(sight(world, Camera.looking((0, 2000, 3000), 0, -90), screen=Screen(320, 240), haze="rows"))
    assert np.ptp(pixels, axis=2).max() <= 1 and np.ptp(pixels) > 40


def test_choosing_a_surface_redraws_a_still_view(tmp_path):
    world = land(tmp_path, "forest")
    target = RenderTarget()
    camera = Camera.looking((0, 0, 3000), 0, -90)
    before = luminance(render(sight(world, camera, screen=Screen(160, 120)), render_target=target)).mean()
    world.chosen_surface = "snow"
    assert luminance(render(sight(world, camera, screen=Screen(160, 120)), render_target=target)).mean() > 5 * before


def test_alternating_surfaces_paints_each_only_once(tmp_path, monkeypatch):
    painted = []
    monkeypatch.setattr("game.render.renderer.Terrain", lambda *given: painted.append(given) or Terrain(*given))
    renderer = Renderer()
    for surface in ("snow", "farmland", "snow", "farmland"):
        render(sight(land(tmp_path, surface), screen=Screen(160, 120)), renderer=renderer)
    assert painted == [(1, "snow"), (1, "farmland")]
