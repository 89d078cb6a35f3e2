"""These tests drop screenshots on the window, and use the judge's page by keys and clicks."""

from dataclasses import replace

import pygame
import pytest
from xvfb import ROOT

from game.core.errors import InputError
from game.core.jobs import finish
from game.core.units import NM_M
from game.features.judge.analysis import ScreenshotAnalysis
from game.features.judge.image_viewer import ImageViewer
from game.features.judge.measurement import measure_screenshot
from game.features.judge.page import judge_page, open_picture
from game.features.judge.prompts import next_prompt
from game.features.judge.screenshot import Screenshot
from game.features.judge.screenshot_panel import draw_answer_card
from game.features.judge.selection import Selection
from game.optics.screen import Screen
from game.ui.layout import Box

SPECK_PX = (2500, 700)


@pytest.fixture
def rig(play):
    return play(size=(640, 480))


@pytest.fixture
def drop(rig, tmp_path):
    """Return a function that drops a picture of a dark square on sky, and returns the page that is then on top."""

    def drop_picture(speck_px=3, size_px=(3840, 2160)):
        picture = pygame.Surface(size_px)
        picture.fill((164, 194, 228))
        picture.fill((40, 40, 40), (SPECK_PX, (speck_px, speck_px)))
        pygame.image.save(picture, tmp_path / "shot.jpg")
        open_picture(rig.desktop, rig.window, tmp_path / "shot.jpg")
        rig.run(0)
        rig.send(pygame.WINDOWEXPOSED)
        return rig.window.pages.top

    return drop_picture


def wait_for_results(rig, page):
    while any(analysis.busy for analysis in page.analyses):
        rig.run(0)


def click_near_the_speck(rig, page):
    x_px, y_px = page.analyses[0].viewer.to_window(pygame.Rect(SPECK_PX, (1, 1))).topleft
    rig.click((x_px + 3, y_px - 2))
    wait_for_results(rig, page)


@pytest.mark.slow
def test_a_rough_click_in_a_small_window_finds_a_speck_in_4k_and_a_typed_range_adds_the_real_pilot(rig, drop):
    click_near_the_speck(rig, page := drop())
    assert page.analyses[0].measurement.outline.collidepoint(SPECK_PX)
    assert page.analyses[0].real_pilot is None
    rig.press("2", ".", "7", "BACKSPACE", "5")
    wait_for_results(rig, page)
    assert page.form.range_m == 2.5 * NM_M
    side_on = page.analyses[0].real_pilot.margin
    rig.press("UP", "LEFT")
    wait_for_results(rig, page)
    assert page.form.aspect == "front"
    assert 1 < page.analyses[0].real_pilot.margin < side_on


@pytest.mark.slow
def test_a_second_picture_is_another_setting_or_the_background(rig, drop):
    click_near_the_speck(rig, page := drop())
    drop(speck_px=0)
    rig.press("DOWN", "RETURN")
    wait_for_results(rig, page)
    assert [bool(analysis.empty_shot) for analysis in page.analyses] == [True]
    drop(speck_px=6)
    rig.press("RETURN")
    wait_for_results(rig, page)
    assert page.analyses[1].margin > 2 * page.analyses[0].margin > 0


def test_zoom_holds_the_place_under_the_pointer(rig, drop):
    viewer = drop().analyses[0].viewer
    held_px = pygame.Vector2(viewer.to_picture((360, 120)))
    scale = viewer.scale
    rig.send(pygame.MOUSEMOTION, pos=(360, 120), rel=(0, 0))
    for _ in range(6):
        rig.send(pygame.MOUSEWHEEL, y=1)
    assert viewer.scale > 6 * scale
    assert held_px.distance_to(viewer.to_picture((360, 120))) < 20


def test_a_bad_drop_loses_nothing_and_the_page_draws_at_any_size(rig, drop, tmp_path):
    rig.window.pages.push(page := judge_page(rig.window))
    rig.press("1", "LEFT")
    assert drop(size_px=(50, 9)) is page
    rig.click(page.analyses[0].viewer.rect.center)
    wait_for_results(rig, page)
    with pytest.raises(InputError, match="no such file"):
        open_picture(rig.desktop, rig.window, tmp_path / "gone.png")
    for size_px in ((1, 1), (60, 700), (900, 40)):
        rig.resize(size_px)
        rig.send(pygame.MOUSEMOTION, pos=page.analyses[0].viewer.rect.center, rel=(0, 0))
    assert (rig.window.pages.top, page.analyses[0].margin) == (page, 0)


@pytest.mark.parametrize("speck", [(40, 40, 40), (250, 250, 250)])
def test_one_pixel_of_a_4k_picture_keeps_its_contrast_in_a_small_window(speck):
    picture = pygame.Surface((3840, 2160))
    window = pygame.Surface((400, 225))
    picture.fill((164, 194, 228))
    picture.set_at(SPECK_PX, speck)
    viewer = ImageViewer(Screenshot.from_surface("shot.png", picture).surface)
    viewer.fit_to(window.get_rect())
    viewer.draw(window)
    assert pytest.approx(speck, abs=4) in [window.get_at((260, y_px))[:3] for y_px in (72, 73)]
    assert window.get_at((100, 100))[:3] == pytest.approx((164, 194, 228), abs=3)


def prompt_of(page):
    return next_prompt(page.analyses, page.form, page._pointer, page._player_screen)


def click_answer(rig, page, label):
    """Click one of the buttons on the line above the form."""
    labels = [each for each, _ in prompt_of(page).answers]
    row = page._lay_out(Box(rig.window.surface.get_rect())).hint
    buttons = sorted((rect for rect, _ in page._buttons if row.contains(rect)), key=lambda rect: rect.left)
    rig.click(buttons[labels.index(label)].center)
    wait_for_results(rig, page)


def open_sample(rig, name):
    rig.send(pygame.DROPFILE, file=str(ROOT / "tests/data/screenshots" / name))
    rig.run(0.2)
    return rig.window.pages.top


def place_in_window(page, at_px):
    return page.analyses[0].viewer.to_window(pygame.Rect(at_px, (1, 1))).topleft


@pytest.mark.slow
def test_the_page_asks_what_is_behind_an_aircraft_among_clouds(rig):
    page = open_sample(rig, "cumulus-near-jet.png")
    rig.click(place_in_window(page, (300, 200)))
    rig.press("2")
    wait_for_results(rig, page)
    assert "really the F-16C" in prompt_of(page).text  # At 2 nm it would be a few pixels long, and it is 61.
    click_answer(rig, page, "Yes")
    assert page.analyses[0].measurement and page.analyses[0].real_pilot is None
    click_answer(rig, page, "Cloud")
    assert page.analyses[0].real_pilot.background == "cloud"
    assert not prompt_of(page).answers


@pytest.mark.parametrize("by_clicks", [False, True])
def test_a_box_is_dragged_or_made_by_two_clicks(rig, by_clicks):
    page = open_sample(rig, "box-none.jpg")
    first_px, second_px = place_in_window(page, (340, 230)), place_in_window(page, (300, 170))
    if by_clicks:
        rig.click(next(rect for rect, action in page._buttons if action.click == page._pointer.start_box).center)
        rig.click(first_px)
        assert page.analyses[0].selection is None
        rig.click(second_px)
    else:
        rig.send(pygame.MOUSEBUTTONDOWN, pos=first_px, button=pygame.BUTTON_LEFT)
        rig.send(pygame.MOUSEMOTION, pos=second_px, rel=(0, 0))
        rig.send(pygame.MOUSEBUTTONUP, pos=second_px, button=pygame.BUTTON_LEFT)
    wait_for_results(rig, page)
    outline = page.analyses[0].measurement.outline  # The box cuts off the nose, which begins at 285.
    assert (outline.left, outline.right) == (pytest.approx(300, abs=3), 316)


def test_a_press_that_slips_on_a_trackpad_is_still_a_click(rig):
    page = open_sample(rig, "box-none.jpg")
    x_px, y_px = place_in_window(page, (300, 200))
    rig.send(pygame.MOUSEBUTTONDOWN, pos=(x_px, y_px), button=pygame.BUTTON_LEFT)
    rig.send(pygame.MOUSEBUTTONUP, pos=(x_px + 4, y_px + 3), button=pygame.BUTTON_LEFT)
    rig.send(pygame.MOUSEMOTION, pos=(x_px + 40, y_px), rel=(0, 0))
    wait_for_results(rig, page)
    assert page.analyses[0].measurement.outline == (285, 191, 31, 19)


def test_a_picture_that_may_be_a_crop_is_not_measured_until_the_player_says(rig, drop):
    rig.window.game.monitor = replace(rig.window.game.monitor, size_px=(3840, 2160))
    click_near_the_speck(rig, page := drop(size_px=(2560, 1440)))
    assert page.analyses[0].margin is None
    click_answer(rig, page, "A crop from 3840×2160")
    as_crop = page.analyses[0].margin
    page.analyses[0].choose_screen((2560, 1440))
    rig.send(pygame.WINDOWEXPOSED)
    wait_for_results(rig, page)
    assert page.analyses[0].margin > 1.3 * as_crop > 0


@pytest.mark.slow
def test_the_browser_opens_every_picture_and_a_reversed_one_gives_aspect(rig, tmp_path):
    picture = pygame.image.load(ROOT / "tests/data/screenshots/box-none.jpg")
    pygame.image.save(picture, tmp_path / "jet.png")
    pygame.image.save(pygame.transform.flip(picture, True, False), tmp_path / "turned.png")
    rig.window.pages.push(page := judge_page(rig.window))
    for name in ("jet.png", "turned.png"):
        rig.press("SPACE")
        rig.send(pygame.TEXTINPUT, text=str(tmp_path / name))
        rig.run(0.1, 0.1)
        rig.press("RETURN")
    rig.press("DOWN", "DOWN", "RETURN")
    rig.click(place_in_window(page, (300, 200)))
    wait_for_results(rig, page)
    assert 1 < page.analyses[0].measurement.aspect_margin <= page.analyses[0].margin


@pytest.mark.slow
def test_the_card_shows_both_wing_tips_of_an_aircraft_that_is_wider_than_its_close_up(rig):
    picture = pygame.Surface((600, 400))
    picture.fill((164, 194, 228))
    picture.fill((40, 40, 40), (220, 196, 160, 8))
    picture.fill((255, 0, 255), (220, 196, 12, 8))
    picture.fill((0, 0, 255), (368, 196, 12, 8))
    analysis = ScreenshotAnalysis(Screenshot.from_surface("wide.png", picture))
    analysis.select(box := Selection(210, 186, (180, 28)))
    analysis.measurement = finish(measure_screenshot(analysis.shot, box, Screen()))
    card = pygame.Surface((600, 80))
    draw_answer_card(card, Box(card.get_rect()), analysis, "", 12)
    for tip in ((255, 0, 255), (0, 0, 255)):
        assert pygame.mask.from_threshold(card, tip, (30, 30, 30)).count()


@pytest.mark.slow
def test_finding_nothing_among_clouds_is_not_compared_with_the_other_setting(rig):
    for name in ("near-jet", "empty"):
        open_picture(rig.desktop, rig.window, ROOT / f"tests/data/screenshots/cumulus-{name}.png")
    rig.press("RETURN")
    page = rig.window.pages.top
    for analysis in page.analyses:
        analysis.select(Selection(300, 200))
    rig.send(pygame.WINDOWEXPOSED)
    wait_for_results(rig, page)
    assert [bool(analysis.measurement) for analysis in page.analyses] == [True, False]
    assert prompt_of(page).text == "To compare them, add the same view without the aircraft."
