"""These tests check the observer's aspect margin on simple shapes."""

import numpy as np
import pytest
from against_people import GREY, noise

from game.eye import Stimulus, aspect_margin, detect, positions_per_side, sub_pixel_offsets_px

SIDE_PX = 64
# Each rectangle is left, right, top and bottom in pixels from the pivot, and contrast. They do not overlap.
JET = [(-6, 6, -0.6, 0.6, -0.6), (-6, -3.5, -3, -0.6, -0.6)]


def draw_rectangles(rectangles, per_side, scale=1.0, heading=1):
    """Return contrasts of shape (pictures, rows, columns), with each pixel's coverage computed exactly."""
    edges = np.arange(SIDE_PX + 1) - SIDE_PX / 2
    pictures = np.zeros((per_side**2, SIDE_PX, SIDE_PX))
    for picture, (right_px, down_px) in zip(pictures, sub_pixel_offsets_px(per_side), strict=True):
        for left, right, top, bottom, contrast in rectangles:
            across = np.diff((edges - right_px).clip(*sorted([heading * scale * left, heading * scale * right])))
            picture += contrast * np.outer(np.diff((edges - down_px).clip(scale * top, scale * bottom)), across)
    return pictures


def judge_margins(posed, reverse, per_side, without=GREY, pixel_arcmin=1.4):
    """Return the aspect margin and the mean detection margin."""
    stimulus = Stimulus(without + posed, without, pixel_arcmin, 100)
    return aspect_margin(stimulus, without + reverse, per_side)[0], detect(stimulus).margin.mean()


def margins_against_reversed(rectangles, per_side=2, scale=1.0, **keywords):
    return judge_margins(
        draw_rectangles(rectangles, per_side, scale),
        draw_rectangles(rectangles, per_side, scale, -1),
        per_side,
        **keywords,
    )


def test_a_black_square_has_no_aspect():
    assert margins_against_reversed([(-3, 3, -3, 3, -1)])[0] == 0


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize("pixel_arcmin", [0.5, 0.75, 1.4, 3, 6])
def test_nor_has_one_that_is_off_its_pivot(seed, pixel_arcmin):
    left, side = np.random.default_rng(seed).uniform([0, 0.3], [3, 6])
    square = [(left, left + side, 0, side, -1)]
    assert margins_against_reversed(square, positions_per_side(pixel_arcmin), pixel_arcmin=pixel_arcmin)[0] < 0.7


def test_a_shape_is_seen_before_its_aspect_is_read():
    (far_aspect, far_seen), (near_aspect, near_seen) = (
        margins_against_reversed(JET, scale=0.25),
        margins_against_reversed(JET, scale=1.5),
    )
    assert far_aspect < 1 < far_seen / 2
    assert 2 < near_aspect < near_seen


def test_a_big_dot_hides_it():
    posed, reverse = draw_rectangles(JET, 2), draw_rectangles(JET, 2, heading=-1)
    margins = []
    for half_px in (0, 5, 7):
        dot = np.s_[:, 32 - half_px : 32 + half_px, 32 - half_px : 32 + half_px]
        posed[dot] = reverse[dot] = -1
        margins.append(judge_margins(posed, reverse, 2)[0])
    assert margins[0] / 2 > margins[1] > margins[2] == 0


def test_paint_that_cancels_makes_no_jump():
    """The net contrast passes through zero, where a signed centroid is at infinity."""
    margins = [
        margins_against_reversed([(-4, 0, -1, 1, -0.3), (0, 4, -1, 1, c)])[0] for c in np.linspace(0.27, 0.33, 13)
    ]
    assert min(margins) > 1
    assert np.abs(np.diff(np.log(margins))).max() < 0.03


def test_a_speck_of_light_and_dark_paint_has_no_aspect_for_being_displaced():
    aspect, seen = margins_against_reversed([(-1.5, 0.5, -1, 1, -1), (0.5, 1.5, -1, 1, 0.5)], pixel_arcmin=0.5)
    assert aspect < seen / 15


def test_an_aircraft_that_changes_no_pixel_has_no_aspect():
    """This holds even if the reversed aircraft would stick out from behind the panel."""
    assert judge_margins(0 * draw_rectangles(JET, 2), draw_rectangles(JET, 2), 2) == (0, 0)


def test_the_grid_of_positions_hardly_matters():
    assert margins_against_reversed(JET, 2)[0] == pytest.approx(margins_against_reversed(JET, 5)[0], rel=0.03)


def test_a_large_aircraft_is_read_easily():
    assert margins_against_reversed(JET, 1, scale=4, pixel_arcmin=15)[0] > 10


def test_clutter_hides_aspect():
    without = GREY + 0.1 * noise(np.random.default_rng(0), 1, SIDE_PX, 1.4, 15)
    assert margins_against_reversed(JET, without=without)[0] < margins_against_reversed(JET)[0] / 3


def test_a_batch_gives_what_its_sets_give_alone():
    scales = (0.5, 2, 0, 0.55)
    posed, reverse = (
        GREY + np.concatenate([draw_rectangles(JET, 2, scale, way) for scale in scales]) for way in (1, -1)
    )
    alone = [margins_against_reversed(JET, scale=scale)[0] for scale in scales]
    for without in (GREY, np.ones_like(posed)):
        assert aspect_margin(Stimulus(posed, without, 1.4, 100), reverse, 2) == pytest.approx(alone, rel=1e-3)


def test_incomplete_sets_are_refused():
    pictures = GREY + draw_rectangles(JET, 2)
    with pytest.raises(ValueError, match="do not make sets"):
        aspect_margin(Stimulus(pictures, GREY, 1.4, 100), pictures, 3)
    with pytest.raises(ValueError, match="reversed pictures"):
        aspect_margin(Stimulus(pictures, GREY, 1.4, 100), pictures[:, :1], 2)
