"""These tests check how `judge` finds the aircraft in a screenshot."""

from functools import cache

import numpy as np
import pygame
import pytest
from own_shots import as_jpeg, empty_clicks, margin_of, own_shot

from game.core.errors import InputError
from game.core.jobs import finish
from game.features.judge.measurement import measure_screenshot
from game.features.judge.screenshot import Screenshot
from game.features.judge.segmentation import segment_aircraft
from game.features.judge.selection import NothingThereError, Selection
from game.optics.screen import Screen

SKY, DARK = 0xA4C2E4, 0x303030


@cache
def shots(background):
    return [own_shot(background, seed) for seed in range(8 if background in ("sky", "sea") else 3)]


def plain(*boxes, colour=DARK, behind=SKY):
    pixels = np.full((600, 600), behind, np.uint32)
    for left, top, width, height in boxes:
        pixels[top : top + height, left : left + width] = colour
    return Screenshot("a.png", pixels)


def seen(picture, at_px, without=None):
    return finish(measure_screenshot(picture, Selection(*at_px), Screen(), without))


@pytest.mark.slow
@pytest.mark.parametrize("background", ["sky", "horizon", "sea", "land", "cloud"])
def test_given_both_pictures_it_agrees_with_the_inspector(background):
    for shot in shots(background):
        found = margin_of(shot.picture, shot.click_px, shot.screen, shot.without)
        assert found == pytest.approx(shot.margin, rel=0.05), shot.about


@pytest.mark.slow
@pytest.mark.parametrize("background", ["sky", "horizon", "sea"])
def test_given_one_picture_of_sky_or_sea_it_agrees_with_the_inspector(background):
    for shot in (each for each in shots(background) if each.margin >= 0.5):
        found = finish(measure_screenshot(shot.picture, Selection(*shot.click_px), shot.screen, None))
        if shot.about.startswith("sea 6:"):  # Its wings hide a haze row's edge, so one picture can give only bounds.
            assert found.needs_empty_picture and found.bounds.low <= shot.margin <= found.bounds.high
        else:
            assert found.margin == pytest.approx(shot.margin, rel=0.2), shot.about


@pytest.mark.slow
@pytest.mark.parametrize(("background", "most"), [("sky", 0), ("sea", 0), ("cloud", 1), ("land", 2)])
def test_empty_scenery_is_seldom_taken_for_an_aircraft(background, most):
    empties = [form for shot in shots(background)[:3] for form in (shot.without, as_jpeg(shot.without))]
    clicks = [(empty, at_px) for seed, empty in enumerate(empties) for at_px in empty_clicks(seed, 2)]
    assert sum(margin_of(*click, Screen()) > 0 for click in clicks) <= most


@pytest.mark.parametrize("without", [None, plain()])
def test_a_click_reaches_a_dot_from_3_px_off_and_not_from_6(without):
    for at_px in ((297, 297), (303, 297), (300, 303)):
        assert seen(plain((300, 300, 1, 1)), at_px, without).outline == (300, 300, 1, 1)
    with pytest.raises(NothingThereError, match="nothing at 306,300"):
        seen(plain((300, 300, 1, 1)), (306, 300), without)


@pytest.mark.parametrize("without", [None, plain((312, 303, 4, 2))])
def test_a_wingman_is_neither_counted_nor_clutter(without):
    alone = seen(plain((300, 300, 4, 2)), (301, 300)).margin
    assert seen(plain((300, 300, 4, 2), (312, 303, 4, 2)), (301, 300), without).margin == pytest.approx(alone, rel=0.01)


def test_one_of_a_formation_is_found_against_mottled_cloud():
    mottled = SKY + 0x010101 * np.random.default_rng(0).integers(-9, 10, (150, 150)).repeat(4, 0).repeat(4, 1)
    formation = plain((300, 300, 6, 3), (314, 292, 6, 3), (282, 295, 6, 3), behind=mottled)
    assert seen(formation, (302, 301)).outline.clip(290, 296, 20, 12).contains((300, 300, 6, 3))


@pytest.mark.parametrize("corner_px", [(1, 1), (597, 300), (596, 597)])
def test_an_aircraft_at_the_pictures_edge_is_found(corner_px):
    assert seen(plain((*corner_px, 3, 2)), corner_px).outline == (*corner_px, 3, 2)


def test_a_banked_horizon_is_no_aircraft_and_hides_none():
    rows, columns = np.indices((600, 600))
    behind = np.where(rows - 300 > 0.4 * (columns - 300), 0x708870, SKY).astype(np.uint32)
    without, picture = plain(behind=behind), plain((297, 296, 7, 2), behind=behind)
    assert not any(margin_of(without, (300 + 5 * step, 300 + 2 * step), Screen()) for step in range(3))
    assert seen(picture, (300, 297)).margin == pytest.approx(seen(picture, (300, 297), without).margin, rel=0.2)


def test_noise_that_differs_between_the_pictures_is_no_aircraft():
    first, second = SKY + 0x010101 * np.random.default_rng(0).integers(-2, 3, (2, 600, 600))
    picture, without = plain((300, 300, 4, 2), behind=first), plain(behind=second)
    assert not any(margin_of(picture, (100, y_px), Screen(), each) for y_px in (90, 200) for each in (None, without))
    same_grain = seen(picture, (301, 300), plain(behind=first)).margin
    assert seen(picture, (301, 300), without).margin == pytest.approx(same_grain, rel=0.2)


@pytest.mark.parametrize("without", [None, plain()])
def test_a_click_outside_or_on_something_huge_says_so(without):
    with pytest.raises(InputError, match="outside the picture, which is 600×600"):
        seen(plain(), (600, 10), without)
    with pytest.raises(InputError, match="too large"):
        seen(plain((140, 250, 320, 100)), (300, 300), without)


def painted(colour, *boxes):
    surface = pygame.Surface((300, 300))
    surface.fill(colour)
    for box in boxes:
        surface.fill((90, 90, 90), box)
    return Screenshot.from_surface("shot.png", surface)


@pytest.mark.parametrize("paired", [False, True])
def test_a_wingman_two_pixels_away_is_no_part_of_it(paired):
    sky, own = (164, 194, 228), (140, 150, 12, 4)
    shot = painted(sky, own, (143, 143, 14, 5))
    assert seen(shot, (146, 151), painted(sky) if paired else None).outline == own


def test_a_ragged_edge_behind_the_aircraft_stays_sharp_in_the_clutter():
    far, near = 0x6080A0, 0x587898
    steps = [(left, 280 + left // 40 * 3, 40, 100) for left in range(0, 600, 40)]
    pixels = plain(*steps, colour=near, behind=far).pixels
    pixels[296:306, 285:325] = DARK
    found = finish(segment_aircraft(Screenshot("a.png", pixels), Selection(305, 300), 30))
    assert set(np.unique(found.scenery)) == {far, near}


@pytest.mark.parametrize("colour", [(250, 180, 110), (160, 163, 170), (30, 40, 90), (150, 150, 185), (240, 240, 240)])
def test_a_plain_background_is_sky_at_any_hour_and_a_mottled_one_is_not(colour):
    picture = painted(colour, (150, 150, 4, 2))
    assert seen(picture, (150, 150)).on_plain_sky
    mottle = 0x010101 * np.random.default_rng(0).integers(-2, 3, (50, 50)).repeat(6, 0).repeat(6, 1)
    assert not seen(Screenshot("a.png", (picture.pixels + mottle).astype(np.uint32)), (150, 150)).on_plain_sky


def test_calm_dark_water_under_a_bright_sky_is_not_sky():
    picture = plain((0, 250, 600, 350), colour=0x3C5570)
    picture.pixels[450:452, 300:304] = 0xA0A0A0
    assert not seen(picture, (301, 450)).on_plain_sky


@pytest.mark.slow
@pytest.mark.parametrize("form", [lambda picture: picture, as_jpeg], ids=["png", "jpeg"])
@pytest.mark.parametrize("colour", [0xE02020, 0x20E020, 0xFFFFFF, DARK])
def test_a_hud_box_is_neither_aircraft_nor_clutter_even_if_the_click_is_nearer_to_it(colour, form):
    frame = [(290, 292, 26, 2), (290, 310, 26, 2), (290, 292, 2, 20), (314, 292, 2, 20)]
    alone = plain((297, 301, 13, 3))
    boxed = plain((297, 301, 13, 3), behind=plain(*frame, colour=colour).pixels)
    for x_px in (303, 312):
        found = seen(form(boxed), (x_px, 302))
        assert found.outline == (297, 301, 13, 3)
        assert found.margin == pytest.approx(seen(alone, (303, 302)).margin, rel=0.1)


@pytest.mark.parametrize("without", [None, plain()])
def test_a_box_leaves_out_a_label_that_touches_and_takes_in_parts_that_do_not(without):
    def boxed(picture, left, top, *size):
        return finish(measure_screenshot(picture, Selection(left, top, size), Screen(), without)).outline

    labelled = plain((300, 300, 12, 4), (312, 302, 30, 1))
    assert seen(labelled, (305, 301), without).outline.width == 42
    assert boxed(labelled, 295, 295, 17, 15) == (300, 300, 12, 4)
    engines = plain((300, 300, 12, 4), (292, 301, 3, 3), (317, 301, 3, 3))
    assert seen(engines, (305, 301), without).outline.width == 12
    assert boxed(engines, 270, 280, 70, 50) == (292, 300, 28, 4)
    with pytest.raises(NothingThereError, match="in that box"):
        boxed(engines, 100, 100, 50, 50)


@pytest.mark.slow
def test_a_jpegs_steps_in_the_sky_are_not_clutter():
    for shot in shots("sky"):
        if shot.margin >= 1:
            found = margin_of(as_jpeg(shot.picture), shot.click_px, shot.screen)
            assert found == pytest.approx(shot.margin, rel=0.15), shot.about


@pytest.mark.parametrize("seed", [2078, 2108])
def test_a_band_of_haze_beside_it_is_not_taken_for_a_huge_aircraft(seed):
    shot = own_shot("sea", seed)
    assert margin_of(shot.picture, shot.click_px, shot.screen) == pytest.approx(shot.margin, rel=0.2)


def test_an_engine_that_stands_apart_is_no_wingman():
    sky = (164, 194, 228)
    shot = painted(sky, (140, 150, 8, 6), (150, 152, 4, 4), (134, 152, 4, 4))
    assert seen(shot, (144, 152), painted(sky)).outline == (134, 150, 20, 6)
