"""These tests check the keyboard and mouse controls, by sending events to the real loop."""

import sys

import pygame
import pytest
from scenes import NM, still, write_level

from game.ui import sdl
from game.ui.hud.inspector import model_figures


def test_size_field_of_view_and_quick_zoom_feed_the_formula_on_the_next_frame(play, tmp_path):
    rig = play(write_level(tmp_path, '[camera]\naltitude = "3000 m"\n' + still(north=18_000 * 0.3048)))

    def sanpat1(fov_deg, width_px):
        return pytest.approx(max(1 + 1.18116 * (60 * fov_deg / width_px - 1), 1), abs=1e-4)

    rig.press("4")
    assert rig.projection.scale[0] == sanpat1(60, 800)
    rig.resize((500, 400))
    assert rig.projection.scale[0] == sanpat1(60, 500)
    rig.press("]")
    assert rig.projection.scale[0] == sanpat1(65, 500)
    rig.key(pygame.KEYDOWN, "z")
    assert rig.projection.scale[0] == sanpat1(65 / 4, 500)
    rig.key(pygame.KEYUP, "z")
    assert rig.projection.scale[0] == sanpat1(65, 500)


def test_pause_stops_the_aircraft_but_not_the_camera(play):
    rig = play()
    rig.press("p")
    rig.run(0.1)
    before = rig.projection.sightlines
    rig.key(pygame.KEYDOWN, "w")
    rig.run(1)
    after = rig.projection.sightlines
    assert (after.scene.traffic.position_m == before.scene.traffic.position_m).all()
    moved_m = after.camera.position_m - before.camera.position_m
    assert moved_m == pytest.approx(before.camera.axes[1] * 500 * NM / 3600, rel=0.03)


def test_a_held_bracket_repeats_and_a_held_letter_does_not(play):
    rig = play()
    rig.key(pygame.KEYDOWN, "h")
    rig.key(pygame.KEYDOWN, "]")
    rig.run(0.3)
    assert rig.view.focused_pane.fov_deg == 65
    rig.run(0.25)
    assert rig.view.focused_pane.fov_deg >= 75
    assert rig.game.haze_mode == "smooth"


def test_a_screenshot_works_over_a_page_and_a_pause_does_not(play, home):
    rig = play()
    rig.press("ESCAPE", "p", "F12")
    assert (len(list((home / "screenshots").iterdir())), rig.game.paused) == (1, False)


@pytest.mark.parametrize(("key", "told"), [("w", True), ("e", True), ("LEFT", False)])
def test_a_key_that_flies_explains_itself_in_a_cockpit(play, key, told):
    rig = play("merge")
    rig.press(key)
    assert ("flies itself" in rig.game.notices.message) == told


def test_losing_focus_frees_the_mouse_and_lets_go_of_the_keys(play):
    rig = play()
    rig.view.mouse_captured = True
    rig.key(pygame.KEYDOWN, "LEFT")
    rig.send(pygame.WINDOWFOCUSLOST)
    rig.run(0.5)
    assert not rig.view.mouse_captured
    assert rig.projection.sightlines.camera.heading_deg == pytest.approx(20)


def test_a_click_near_a_speck_selects_it_and_the_inspector_measures_it(play, tmp_path):
    text = (
        '[camera]\naltitude = "3000 m"\n'
        + still(east=-2000, north=8000)
        + still(north=80_000 * 0.3048 / 2, heading=180)
    )
    rig = play(write_level(tmp_path, text))
    x_px, y_px = rig.place_of(1)
    rig.click((x_px + 9, y_px - 7))
    assert rig.game.selected == 1
    assert model_figures(rig.projection, 1) == {
        "Aspect": "0° head-on",
        "Published scale": "2.32×",
        "Applied scale": "2.32×",
        "True span": "0.6 px · 2.8′",
        "Drawn span": "1.3 px · 6.5′",
        "Haze": "row 5 of 15",
    }
    rig.click((300, 450))
    assert rig.game.selected is None


def test_the_crosshair_selects_when_the_cursor_is_hidden(play, tmp_path):
    rig = play(
        write_level(tmp_path, '[camera]\naltitude = "3000 m"\n' + still(east=900, north=3000) + still(north=3000))
    )
    rig.view.mouse_captured = True
    rig.click(rig.place_of(0))
    assert rig.game.selected == 1


def test_speed_and_zoom_follow_the_hand_and_lists_follow_natural_scrolling(play):
    rig = play()

    def roll_away():
        rig.send(pygame.MOUSEWHEEL, x=0, y=-1, precise_x=0.0, precise_y=-1.0, flipped=True)

    speed_mps = rig.game.camera_control.speed_mps
    roll_away()
    assert rig.game.camera_control.speed_mps > speed_mps
    rig.press("m", "m")
    reach_m = rig.view.map.half_extent_m
    roll_away()
    assert rig.view.map.half_extent_m < reach_m
    rig.press("ESCAPE")
    roll_away()
    assert rig.window.pages.top.highlighted.label == "Fight"  # This is the menu's second item.


@pytest.mark.parametrize(("platform", "models"), [("darwin", {"matched"}), ("win32", {"none", "serfoss"})])
def test_cmd_is_ctrl_on_a_mac_alone(play, monkeypatch, platform, models):
    rig = play()
    rig.press("c")
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", platform)
        rig.press("7", "h", mod=pygame.KMOD_LGUI)
    assert ({pane.model.id for pane in rig.view.panes}, rig.game.haze_mode) == (models, "rows")


def test_alt_enter_is_full_screen_and_chooses_nothing_in_a_menu(play):
    rig = play()
    rig.press("RETURN", mod=pygame.KMOD_LALT)
    assert sdl.is_full_screen(rig.window.native)
    rig.press("ESCAPE")
    rig.press("RETURN", mod=pygame.KMOD_LALT)
    assert rig.window.pages.top
    assert not sdl.is_full_screen(rig.window.native)


def test_text_input_is_stopped_at_each_gain_of_focus(play, monkeypatch):
    rig, stops = play(), []
    monkeypatch.setattr(pygame.key, "stop_text_input", lambda: stops.append(True))
    rig.send(pygame.WINDOWFOCUSGAINED)
    rig.press("ESCAPE")
    rig.send(pygame.WINDOWFOCUSGAINED)
    assert len(stops) == 2


def test_the_first_aircraft_to_be_selected_is_one_against_the_sky(play, tmp_path):
    low, high = (f'{{ position = ["0 nm", "2 nm"], altitude = "{feet} ft" }}' for feet in (9000, 11_500))
    (tmp_path / "two.toml").write_text(f"flight = [{low}, {high}]")
    rig = play(str(tmp_path / "two.toml"))
    rig.press("TAB")
    assert rig.game.selected == 1
