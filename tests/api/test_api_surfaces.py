"""These tests check the pictures that the API draws over each surface."""

import numpy as np
import pytest

from game.features.advice.api import render_aircraft


def mean_colour(background):
    return render_aircraft("none", 5000, background=background, visibility_m=np.inf).mean(axis=(0, 1))


def test_each_surface_has_its_own_colour():
    forest, farmland, desert, snow, sea = map(mean_colour, ("forest", "farmland", "desert", "snow", "sea"))
    assert forest.sum() < farmland.sum() < desert.sum() < snow.sum()
    assert (desert.argmax(), farmland.argmax(), sea.argmax()) == (0, 1, 2)
    assert np.array_equal(mean_colour("land"), farmland)


def test_an_aircraft_over_scenery_has_the_place_and_length_that_geometry_gives():
    fighter, other = (render_aircraft("none", 300, background="snow", aspect=each) for each in ("side", "front"))
    columns = (fighter != other).any(axis=(0, 2)).nonzero()[0]
    focal_px = 1366 / 2 / np.tan(np.radians(30))
    assert np.ptp(columns) == pytest.approx(15.06 / 300 * focal_px, rel=0.08)  # An F-16 is 15.06 m long.
    assert (columns[0] + columns[-1]) / 2 == pytest.approx(80, abs=6)


@pytest.mark.parametrize("side_px", [1, 161, 1500])
def test_the_square_may_be_tiny_odd_or_larger_than_the_screen(side_px):
    assert render_aircraft("none", 2000, background="desert", side_px=side_px).shape == (side_px, side_px, 3)
