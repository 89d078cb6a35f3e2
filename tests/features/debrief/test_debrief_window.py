"""These tests check the debrief in a window, through the real loop."""

import json
from itertools import groupby

import pygame
import pytest
from recorded import HEADER, JET, flights, near_equator

from game.cli import main
from game.core.folders import files_by_id
from game.features.debrief.mode import DebriefMode
from game.features.debrief.opening import debrief_fight
from game.features.debrief.summary import weather_text
from game.features.fight.merges import Merge
from game.features.fight.mode import start_fight

ME, BANDIT, WINGMAN = range(3)


@pytest.fixture
def path(tmp_path):
    """Write a recording of 100 s. The bandit is within 10 nm at 43 s and passes at 80 s. The player leaves at 90 s."""
    paths = [
        lambda time_s: near_equator(0, 250 * time_s, 3000, 0, 0, 0) if time_s < 90 else None,
        lambda time_s: near_equator(0, 40_000 - 250 * time_s, 3300, 0, 0, 180),
        lambda time_s: near_equator(900, 250 * time_s, 3100, 0, 0, 0),
    ]
    about = [f"{JET},Pilot={each}" for each in ("Me,Color=Blue", "Bandit,Color=Red", "Two,Color=Blue")]
    body = flights(paths, range(101), about).replace("#90.000\n", "#90.000\n-a1\n")
    (file := tmp_path / "a.zip.acmi").write_text(f"{HEADER}0,Author=Me\n{body}")
    return file


def loaded(rig):
    while rig.window.pages and not rig.window.pages.top.fault:
        rig.run(0)
    rig.run(0)
    return rig.game.mode


def drop(rig, path):
    rig.send(pygame.DROPFILE, file=str(path))
    return loaded(rig)


def fill(rig):
    rig.run(0)
    while rig.game.mode.work():
        pass
    panel = rig.game.mode.overlay
    return [panel.contact.timelines[viewer] for viewer in panel.viewers]


@pytest.fixture
def rig(play, path):
    rig = play("merge", (640, 480))
    drop(rig, path)
    return rig


def test_it_starts_in_the_cockpit_shortly_before_the_first_encounter(rig):
    assert (rig.game.camera_control.aboard, rig.game.selected, rig.game.following) == (ME, BANDIT, True)
    assert 28 < rig.game.time_s < 43
    start_s = rig.game.time_s
    rig.press("k", "k", "j")
    assert rig.game.time_s == pytest.approx(start_s + 5)
    rig.press("RETURN")
    assert rig.window.pages.top.highlighted.label.endswith("Bandit")
    rig.press("RETURN")
    assert rig.game.time_s == start_s


def test_the_timeline_is_scrubbed_with_the_mouse_and_the_cockpit_is_left_while_its_aircraft_is_gone(rig):
    strip = next(each for each in rig.frame.panels if each.collidepoint(320, 400))
    y_px = strip.bottom - 30
    rig.send(pygame.MOUSEBUTTONDOWN, pos=(strip.centerx, y_px), button=1)
    assert 45 < rig.game.time_s < 60
    rig.send(pygame.MOUSEMOTION, pos=(strip.right, y_px), rel=(300, 0), buttons=(1, 0, 0))
    camera = rig.projection.sightlines.camera
    assert (rig.game.time_s, camera.aboard) == (100, None)
    assert camera.position_m[2] == pytest.approx(3000, abs=30)
    rig.send(pygame.MOUSEMOTION, pos=(0, y_px), rel=(-600, 0), buttons=(1, 0, 0))
    assert (rig.game.time_s, rig.projection.sightlines.camera.aboard) == (0, ME)


def test_no_frame_is_drawn_from_an_aircraft_that_has_gone_and_it_stops_at_the_end(rig):
    rig.resize((160, 120))
    rig.game.mode.seek(89.95)
    for _ in range(12):
        rig.run(0.007, 0.007)
        assert rig.projection.sightlines.camera.position_m[2] > 2900
    rig.game.mode.seek(99.9)
    rig.run(0.3, 0.1)
    assert (rig.game.time_s, rig.game.paused) == (100, True)


def test_the_pair_follows_the_selection_and_the_cockpit(rig):
    panel = rig.game.mode.overlay
    rig.press("TAB")
    assert panel.contact.pair[:2] == (ME, WINGMAN)
    rig.game.world.choose_visibility(5000, 0)
    rig.press("v", "TAB", "v")
    loaded(rig)
    assert (rig.game.camera_control.aboard, *panel.contact.pair[:2]) == (BANDIT, BANDIT, ME)
    assert rig.projection.sightlines.scene.weather.visibility_m == 5000
    rig.press("RETURN")
    rig.choose("Looking for", "Two")
    assert panel.contact.pair[:2] == (BANDIT, WINGMAN)


@pytest.mark.slow
def test_the_strips_follow_the_weather_and_the_model(rig):
    rig.game.world.choose_visibility(1500, 0)
    rig.press("1")
    real, true_size = fill(rig)
    assert true_size.first_sighting.range_m <= real.first_sighting.range_m <= 1500
    rig.game.world.choose_visibility(None, 0)
    assert fill(rig)[0].first_sighting.range_m > 3000


@pytest.mark.slow
@pytest.mark.parametrize("size", [(1, 1), (2, 900), (900, 3), (40, 30), (320, 200)])
def test_it_is_drawn_at_any_size_with_the_map_labels_and_panes(rig, size):
    rig.game.world.choose_visibility(100, 0)
    rig.resize(size)
    fill(rig)
    rig.press("l", "m", "m", "m", "c")
    assert len(rig.frame.viewports) > 1


def test_the_last_of_the_work_repaints_the_panel(rig, monkeypatch):
    rig.game.world.choose_visibility(100, 0)
    rig.press("p")
    fill(rig)
    panel, pictures = rig.game.mode.overlay, []
    for share in 0.997, 1.0:
        monkeypatch.setattr(panel.contact, "share_done", lambda _, share=share: share)
        rig.press("l", "l")
        pictures.append(pygame.image.tobytes(rig.window.surface.subsurface(0, 330, 640, 30), "RGB"))
    assert pictures[0] != pictures[1]


def test_a_small_window_has_room_for_the_map_and_a_stand_in(play, path):
    path.write_text(path.read_text().replace("F-16C_50", "F-14B"))
    rig = play("merge", (640, 480))
    drop(rig, path)
    inspector = next(each for each in rig.frame.panels if each.collidepoint(600, 20))
    assert len(inspector.collidelistall(rig.frame.panels[:5])) == 1
    rig.game.notices.withdraw(rig.game.mode.recording.notes)
    rig.press("m")
    assert rig.frame.map.rect.height > 80


def test_the_timeline_is_shorter_for_one_who_is_soon_shot_down(rig, path):
    path.write_text(path.read_text().replace("-a1\n", "-a2\n") + "#600\n")
    assert drop(rig, path).overlay.span.length_s == pytest.approx(120)


def test_a_bad_file_or_giving_up_loses_nothing(rig, path):
    debrief, time_s = rig.game.mode, rig.game.time_s
    (bad := path.with_name("bad.acmi")).write_text(f"{HEADER}#0\na1,T=1|x|3\n#1\n")
    drop(rig, bad)
    assert "line 4" in rig.window.pages.top.fault
    rig.press("ESCAPE")
    escape = pygame.Event(pygame.KEYDOWN, window=rig.window.native, key=pygame.K_ESCAPE, scancode=0, mod=0)
    rig.loop.frame(0, [pygame.Event(pygame.DROPFILE, file=str(path)), escape])
    rig.send(pygame.DROPFILE, file=str(files_by_id("airframe")["kc135"]))
    assert "can only be used in a level" in rig.game.notices.message
    assert (rig.game.mode, rig.game.time_s, len(rig.window.pages)) == (debrief, time_s, 0)


def test_the_menu_lists_the_example_the_users_and_tacviews(play, path, home, tmp_path, monkeypatch):
    for name in "HOME", "USERPROFILE":
        monkeypatch.setenv(name, str(tmp_path))
    for copy in home / "recordings/mine.acmi", tmp_path / "Documents/Tacview/Tacview-1.zip.ACMI":
        copy.parent.mkdir(parents=True)
        copy.write_bytes(path.read_bytes())
    rig = play("merge", (320, 240))
    rig.press("ESCAPE")
    rig.choose("Debrief a recording")
    assert {"first-fight", "mine", "Tacview-1"} < {item.label for item in rig.window.pages.top.listing.items}
    rig.choose("Tacview-1")
    assert isinstance(loaded(rig), DebriefMode)


@pytest.mark.slow
def test_a_saved_fight_gives_the_command_the_debrief_that_the_window_had(play, home, capsys):
    rig = play("merge", (160, 120))
    fight = start_fight(rig.desktop, rig.window, Merge(seed=3))
    rig.run(0)
    for _ in range(25 * 60):
        rig.game.single_step(1)
    debrief_fight(rig.desktop, fight.recorder.text(), "Your fight")
    loaded(rig)
    rig.resize(rig.view.desktop_px)  # The command assumes full screen.
    real, *yours = fill(rig)
    rig.press("RETURN")
    rig.choose("Save the recording")
    (saved,) = (home / "recordings").iterdir()
    size = "{}x{}".format(*rig.window.surface.size)
    assert main(["debrief", str(saved), "--format=json", "--model=none", "--model=serfoss", "--size", size]) == 0
    (contact,) = json.loads(capsys.readouterr().out)["contacts"]
    assert contact["real_seen_at_m"] == round(real.first_sighting.range_m, 1)
    written = contact["real_stretches"], *(each["stretches"] for each in contact["models"])
    for strip, stretches in zip((real, *yours), written, strict=True):
        runs = groupby(strip.intervals, lambda each: each.state.replace("background cloud", "cloud"))
        shown = [(round(next(run).start_s, 2), state) for state, run in runs]
        assert [(each["from_s"], each["cause"] or each["state"]) for each in stretches] == shown


def test_the_strips_follow_the_surface(rig):
    def contact_after(*keys):
        rig.press("RETURN")
        rig.choose("Weather and ground")
        rig.press("UP", *keys, "ESCAPE", "ESCAPE")
        rig.run(0)
        return rig.game.mode.overlay.contact

    automatic = contact_after()
    assert contact_after("LEFT", "LEFT") is not automatic
    while rig.game.paint_land():
        pass
    assert rig.game.sightlines().scene.scenery.surface == "snow"
    assert contact_after("RIGHT", "RIGHT") is automatic
    assert contact_after("UP", *["RIGHT"] * 4) is not automatic
    traffic = rig.game.sightlines().scene.traffic
    assert traffic.position_m[[ME, BANDIT], 2] == pytest.approx([3000 - 304.8, 3300 - 304.8], abs=1)


@pytest.mark.parametrize(("surface", "words"), [("desert", "over desert"), ("sea", "over the sea")])
def test_a_fights_debrief_keeps_its_surface(play, surface, words):
    rig = play("merge", (320, 240))
    fight = start_fight(rig.desktop, rig.window, Merge(surface=surface))
    rig.run(0)
    rig.run(0.5, 0.25)
    flown = rig.game.world.level.scenery
    debrief_fight(rig.desktop, fight.recorder.text(), "Your fight")
    assert isinstance(loaded(rig), DebriefMode)
    assert rig.game.world.scenery_at(0) == flown
    assert weather_text(rig.game.mode.recording, rig.game.world, 0).endswith(words)
