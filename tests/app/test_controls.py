"""The game played by its own events."""

import itertools
import re
from pathlib import Path

import numpy as np
import pygame
import pytest
from places import ROOT
from scenes import NM, rgb, still, write_level

from game.app.governor import FRAME_S, Governor
from game.app.input.bindings import BINDINGS, action_of, named
from game.models.catalogue import BUILT_IN
from game.optics.settings import load_monitor
from game.ui.hud.inspector import facts
from game.ui.hud.labels import label_text


def place_of(rig, index):
    return int(rig.projection.x_px[index]), int(rig.projection.y_px[index])


def test_the_digits_pick_models_and_the_title_follows(play):
    rig, names = play(size=(1366, 768)), []
    assert rig.window.native.title == "Tally · Serfoss · 1366×768 · 60°"
    for digit in "1234567":
        rig.press(digit)
        names.append(rig.projection.model.id)
    assert names == ["none", "serfoss", "chihirobelmo", "sanpat1", "sanpat1-clamped", "sanpat2", "matched"]


def test_comma_and_full_stop_step_through_every_model(play):
    rig, met = play(), set()
    for _ in BUILT_IN:
        rig.press(".")
        met.add(rig.projection.model.id)
    rig.press(",")
    assert (met, rig.projection.model.id) == (set(BUILT_IN), "none")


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
    before = rig.projection.lines
    rig.key(pygame.KEYDOWN, "w")
    rig.run(1)
    after = rig.projection.lines
    assert (after.scene.traffic.position_m == before.scene.traffic.position_m).all()
    moved_m = after.camera.position_m - before.camera.position_m
    assert moved_m == pytest.approx(before.camera.axes[1] * 500 * NM / 3600, rel=0.03)


def test_nothing_is_drawn_while_paused_and_still_or_minimised(play):
    rig = play()
    assert rig.run(0.2)
    rig.send(pygame.WINDOWMINIMIZED)
    assert not rig.run(0.2)
    rig.send(pygame.WINDOWRESTORED)
    rig.press("p")
    rig.run(0.2)
    assert not rig.run(1)


def test_losing_focus_frees_the_mouse_and_lets_go_of_the_keys(play):
    rig = play()
    rig.view.aiming = True
    rig.key(pygame.KEYDOWN, "LEFT")
    rig.send(pygame.WINDOWFOCUSLOST)
    rig.run(0.5)
    assert not rig.view.aiming
    assert rig.projection.lines.camera.heading_deg == pytest.approx(20)


def test_a_click_near_a_speck_selects_it_and_the_inspector_measures_it(play, tmp_path):
    text = (
        '[camera]\naltitude = "3000 m"\n'
        + still(east=-2000, north=8000)
        + still(north=80_000 * 0.3048 / 2, heading=180)
    )
    rig = play(write_level(tmp_path, text))
    x_px, y_px = place_of(rig, 1)
    rig.click((x_px + 9, y_px - 7))
    assert rig.game.selected == 1
    assert facts(rig.projection, 1) == {
        "Range": "6.6 nm",
        "Altitude": "9,840 ft",
        "Speed": "0 kt",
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
    rig.view.aiming = True
    rig.click(place_of(rig, 0))
    assert rig.game.selected == 1


@pytest.mark.parametrize("presses", [1, 2], ids=["inset", "full"])
def test_aircraft_can_be_selected_on_the_map(play, tmp_path, presses):
    rig = play(write_level(tmp_path, still(north=3 * NM) + still(east=-4 * NM, north=-2 * NM)))
    rig.press(*"m" * presses)
    rect = rig.frame.map.rect
    px_per_nm = NM / rig.frame.map.m_per_px  # the map's middle lies between the two
    rig.click((rect.centerx - 2 * px_per_nm, rect.centery + 2.5 * px_per_nm))
    assert rig.game.selected == 1


def test_following_keeps_the_aircraft_in_the_middle_until_the_player_looks_away(play):
    rig = play()
    rig.press("TAB", "f")
    rig.run(2)
    selected = rig.game.selected
    assert (rig.projection.x_px[selected], rig.projection.y_px[selected]) == pytest.approx((400, 300))
    rig.key(pygame.KEYDOWN, "RIGHT")
    rig.run(0.3)
    assert rig.projection.x_px[selected] < 350


def test_the_cockpit_rides_and_banks_with_its_aircraft_and_the_head_turns(play):
    rig = play()
    free_m = rig.projection.lines.camera.position_m
    rig.press("TAB", "v")
    rig.run(0.5)
    lines, own = rig.projection.lines, rig.game.camera.aboard
    assert lines.camera.position_m == pytest.approx(lines.scene.traffic.position_m[own])
    assert lines.camera.axes == pytest.approx(lines.scene.traffic.axes[own])
    assert abs(lines.camera.axes[0, 2]) > 0.5
    rig.game.camera.look(90, 0)
    rig.run(0.05)
    lines = rig.projection.lines
    assert lines.camera.axes[1] == pytest.approx(lines.scene.traffic.axes[own, 0])
    rig.press("v")
    assert rig.projection.lines.camera.position_m == pytest.approx(free_m)


def test_labels_of_a_four_ship_at_five_miles_overlap_nothing(play, tmp_path):
    text = '[camera]\naltitude = "3000 m"\nfov = 90\n' + still(north=5 * NM, more='count = 4\nname = "Viper"')
    rig = play(write_level(tmp_path, text), (1366, 768))
    rig.press("l")
    rects = [rect for _, rect in rig.frame.labels]
    assert len(rects) == 4
    assert not any(one.colliderect(other) for one, other in itertools.combinations(rects, 2))
    assert not any(rect.inflate(4, 4).collidepoint(place_of(rig, index)) for rect in rects for index in range(4))
    assert label_text(rig.projection, 0) == "Viper 1 · 5.0 nm · 2.4×"


@pytest.mark.parametrize("size", [(640, 480), (1366, 768), (1920, 1080)])
def test_with_everything_on_no_panel_or_label_overlaps_another(play, size):
    rig = play(size=size)
    rig.press("TAB", "l", "o", "g", "m", "h")
    for _ in range(5):
        rig.run(0.5, 0.1)
        rects = [rect for rect in rig.frame.panels if rect] + [rect for _, rect in rig.frame.labels]
        assert len(rects) > 7
        assert not any(one.colliderect(other) for one, other in itertools.combinations(rects, 2))


def test_the_label_of_an_aircraft_lost_in_haze_is_dimmed_and_says_so(play, tmp_path):
    def label(visibility):
        text = f'[camera]\naltitude = "3000 m"\n[weather]\nvisibility = "{visibility}"\n' + still(north=5 * 1609.344)
        rig = play(write_level(tmp_path, text))
        rig.press("l")
        return label_text(rig.projection, 0), rgb(rig.window.surface.subsurface(rig.frame.labels[0][1])).std()

    (hidden, faint), (seen, bright) = label("3 mi"), label("30 mi")
    assert hidden == seen + " · hidden by haze"
    assert faint < 0.7 * bright


def test_the_weather_keys_work_while_paused(play):
    rig = play("coast")
    rig.press("p", "-")
    assert rig.projection.lines.scene.weather.visibility_m == 20 * NM
    rig.press(*"=" * 9)
    assert rig.projection.lines.scene.weather.haze_height_m == pytest.approx(609.6)
    modes = [(rig.press("h"), rig.projection.lines.haze_mode)[1] for _ in range(3)]
    assert modes == ["smooth", "off", "rows"]


def test_the_menu_changes_level_and_quits(play):
    rig = play()
    rig.press("ESCAPE")
    rig.choose("Levels", "Head-on merge")
    assert (rig.window.overlay, rig.game.camera.aboard) == (None, 0)
    rig.press("ESCAPE", "UP")
    rig.key(pygame.KEYDOWN, "RETURN")
    assert not rig.desktop.windows


def test_my_screen_is_set_in_the_menu_and_remembered(play):
    rig = play()
    rig.press("ESCAPE")
    rig.choose("My screen")
    rig.press("RIGHT", "DOWN", "LEFT")
    remembered = load_monitor(pytest.fail)
    assert (remembered.diagonal_m, remembered.distance_m) == pytest.approx((15.6 * 0.0254, 0.5))
    assert rig.projection.screen.monitor.distance_m == 0.5


def test_screenshots_say_where_they_are_and_never_overwrite(play, home):
    rig = play()
    rig.press("F12", "F12", "F12")
    saved = list((home / "screenshots").iterdir())
    assert len(saved) == 3
    assert Path(rig.game.notices.message.removeprefix("Saved ")) in saved
    assert pygame.image.load(saved[0]).size == (800, 600)


def test_a_screenshot_that_cannot_be_saved_is_told(play, home):
    home.write_text("a file, where the folder should be")
    rig = play()
    rig.press("F12")
    assert "cannot be written" in rig.game.notices.message


@pytest.mark.parametrize(
    ("letter", "place", "action"),
    [
        ("z", "W", "forward"),  # French
        ("q", "A", "left"),
        ("w", "Z", "zoom"),
        ("m", "SEMICOLON", "map"),
        (",", "M", "previous model"),
        (";", "COMMA", "next model"),
        ("-", "6", "model 6"),
        ("^", "LEFTBRACKET", "narrower"),
        ("z", "Y", "zoom"),  # German
        ("ü", "LEFTBRACKET", "narrower"),
        ("ß", "MINUS", "murkier"),
        ("-", "SLASH", "murkier"),
        ("д", "L", "labels"),  # Russian
    ],
)
def test_other_keyboards(letter, place, action):
    assert (
        action_of(pygame.Event(pygame.KEYDOWN, key=ord(letter), scancode=getattr(pygame, f"KSCAN_{place}"))) == action
    )


def test_the_manual_lists_every_control():
    manual = (ROOT / "docs" / "playing.md").read_text(encoding="utf-8")
    documented = set(re.findall(r"`([^`]+)`", manual))
    for binding in itertools.chain(*BINDINGS.values()):
        if binding.by_letter or binding.by_place:
            assert documented & set(re.split(r",? |–", named(binding.keys))), binding.keys


def governed(cost_at, seconds):
    """The coarseness on each frame, on a machine whose frames cost `cost_at(coarseness, time)`."""
    governor, time_s, history = Governor(), 0.0, []
    while time_s < seconds:
        cost_s = cost_at(governor.coarseness, time_s)
        governor.record(cost_s)
        time_s += max(cost_s, FRAME_S)
        history.append(governor.coarseness)
    return np.array(history)


def test_scenery_coarsens_under_load_and_recovers():
    history = governed(lambda coarseness, time_s: 0.03 / (1 + coarseness) if time_s < 10 else 0.004, 30)
    assert (history.max(), history[-1]) == (1, 0)


def test_a_stall_does_not_coarsen_it_and_a_borderline_machine_does_not_flicker():
    assert not governed(lambda _, time_s: 2.0 if 5 < time_s < 5.02 else 0.004, 20).any()
    assert np.count_nonzero(np.diff(governed(lambda coarseness, _: 0.008 if coarseness else 0.018, 600))) <= 7


@pytest.mark.parametrize("keys", ["", "g", "gom"])
def test_the_inspector_never_covers_its_aircraft_or_another_panel(play, keys):
    rig = play(size=(640, 480))
    rig.press("TAB", "f", "p", *keys)
    rig.run(0.1)
    rig.game.following = False
    rig.game.camera.look(-20, -10)
    rig.press("t")
    assert not any(panel.collidepoint(place_of(rig, rig.game.selected)) for panel in rig.frame.panels)
    assert not any(one.colliderect(other) for one, other in itertools.combinations(rig.frame.panels, 2))
