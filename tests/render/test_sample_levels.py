"""These tests check that every level in the repository can be drawn, in every view and with every overlay."""

import numpy as np
import pygame
import pytest
from places import DATA

from game.cli import main
from game.render.scenery.sky import Sky
from game.render.scenery.sun.bearings import KNOT_COSINES
from game.world.level import load_level

OWN_PALETTE = DATA / "format-1" / "level.toml"
LEVELS = sorted([*DATA.glob("format-*/level.toml"), *(DATA.parents[1] / "levels").glob("*.toml")])
OVERLAYS = ["--labels", "--loupe", "--chart", "--inset"]
pytestmark = pytest.mark.filterwarnings("ignore::game.core.errors.ParseWarning")


@pytest.mark.slow
@pytest.mark.parametrize("view", ["free", "map", "cockpit"])
@pytest.mark.parametrize("path", LEVELS, ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_a_sample_level_draws_with_a_selection_and_every_overlay(path, view, tmp_path):
    selected = load_level(str(path)).names[0]
    out = tmp_path / "shot.png"
    assert main(["shot", str(path), "--view", view, "--select", selected, *OVERLAYS, "--out", str(out)]) == 0
    pixels = pygame.surfarray.array2d(pygame.image.load(out))
    assert pixels.shape == (1366, 768)
    assert len(np.unique(pixels[::4, ::4])) > 50


def test_a_sky_that_does_not_vary_with_the_bearing_has_the_same_colours_at_every_knot():
    sky = Sky(load_level(str(OWN_PALETTE)).haze_table, None, 0.1)
    sines = np.array([0.0, 0.3, 0.9])
    for knot in range(len(KNOT_COSINES)):
        assert sky.lighting.haze(knot).ravel() == pytest.approx([1, 1, 1])  # The palette's haze is white.
        assert np.array_equal(sky.lighting.at_knot(knot, 0.3), sky.lighting.at_knot(0, 0.3))
        assert np.array_equal(sky.at_knot(knot, sines), sky.at_knot(0, sines))
