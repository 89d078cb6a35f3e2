"""These tests check the fight in a window: padlock, controls, gauges and the end page."""

import json

import numpy as np
import pygame
import pytest
from rig import Rig, key_codes
from staged_fights import begin, choose, watch, win

from game.cli import main
from game.core.units import set_unit_system
from game.features.debrief.tacview.reader import read_recording
from game.features.fight.duel import BANDIT, PLAYER
from game.features.fight.end_page import FightEndPage
from game.features.fight.merges import MatchUp, Merge
from game.features.fight.mode import FightMode, fight_page, start_fight
from game.features.fight.summary import sight_text
from game.models.sims import SIMS, remember_sim
from game.optics.camera import head_toward
from game.shell.loop import Loop
from game.ui.hud import gauges

SMALL = "--size=160x120"


def look_at_bandit(rig, fight):
    head = head_toward(
        rig.game.world.at(rig.game.time_s).traffic, PLAYER, np.array(fight.duel.aircraft[1].state.position_m)
    )
    rig.game.camera_control.look(head.yaw_deg, head.pitch_deg)


@pytest.mark.slow
def test_the_padlock_follows_what_is_seen_and_breaks_a_moment_after_the_floor_hides_him(play):
    rig, fight = begin(play, (640, 480))
    watch(rig, fight, 0.8, 100, 25)
    rig.press("f")
    watch(rig, fight, 0.3, 30, 200)
    assert fight.padlock.holds and rig.place_of(BANDIT) == pytest.approx((320, 240), abs=2)
    watch(rig, fight, 1, 30, -200)
    assert fight.padlock.holds and fight.padlock.lost_to == "cockpit"
    watch(rig, fight, 0.8, 30, -200)
    assert not fight.padlock.holds and "Lost sight" in rig.game.notices.message


@pytest.mark.parametrize(
    ("ahead_m", "above_m", "turned"), [(30, 200, False), (9000, 900, False), (30, -200, True)], ids=str
)
def test_the_padlock_cannot_find_one_who_is_off_the_screen_too_small_or_hidden(play, ahead_m, above_m, turned):
    rig, fight = begin(play)
    watch(rig, fight, 0.2, ahead_m, above_m)
    if turned:
        look_at_bandit(rig, fight)
    rig.press("f")
    watch(rig, fight, 1, ahead_m, above_m)
    assert not fight.padlock.holds and rig.game.notices.message.startswith("No tally")


def test_the_padlock_cannot_find_one_who_is_under_the_gauges(play):
    rig, fight = begin(play, (640, 480))
    rig.game.camera_control.look(0, 31)
    watch(rig, fight, 1, 500, 90)
    assert 430 < rig.place_of(BANDIT)[1] < 470 and fight.padlock.lost_to == "elsewhere"


def test_no_key_or_click_gives_him_away(play):
    rig, _ = begin(play, opening="offensive")
    rig.game.notices.say("")
    rig.press("p")
    rig.run(0.5, 0.1)
    before = pygame.image.tobytes(rig.window.surface, "RGB")
    rig.press("TAB", "c", "o", "g", "v", "n", "h", "t", "=", "x", "F3")
    rig.press("m", "m", "l", "i", "SPACE")  # These keys are the fight's own, and open no map, labels or pane.
    rig.click(rig.place_of(BANDIT))
    rig.game.notices.say("")
    rig.send(pygame.WINDOWEXPOSED)
    after = pygame.image.tobytes(rig.window.surface, "RGB")
    assert after == before and len(rig.desktop.windows) == 1


@pytest.mark.slow
def test_the_same_keys_give_the_same_fight_at_any_frame_rate(play):
    rig, ends = play("merge", (64, 48)), []
    for frames in (1, 3, 14):  # This is the number of frames in each tenth of a second.
        fight = start_fight(rig.desktop, rig.window, Merge(skill="ace", opening="defensive", seed=4))
        rig.run(0)
        rig.loop.frame(0 if ends else 1 / 120, [])  # This keeps keys off the boundary of a step.
        for key in "ddddsssssassseeewwqq":
            code, place = key_codes(key)
            fields = {"window": rig.window.native, "key": code, "scancode": place, "mod": 0}
            for frame in range(frames):
                rig.loop.frame(0.1 / frames, [pygame.Event(pygame.KEYDOWN, **fields)] * (frame == 0))
            rig.loop.controls.handle_events([pygame.Event(pygame.KEYUP, **fields)])
        ends.append([(aircraft.steps, aircraft.state) for aircraft in fight.duel.aircraft])
    assert ends[0] == ends[1] == ends[2] and ends[0][0][0] == 120


def test_the_throttle_is_automatic_until_it_is_touched(play):
    rig, fight = begin(play, (64, 48))
    rig.run(3, 0.1)
    assert fight.overlay.gauges.auto_throttle and rig.game.stick_filter.throttle < 0.6
    rig.key(pygame.KEYDOWN, "e")
    rig.run(2, 0.1)
    rig.key(pygame.KEYUP, "e")
    rig.run(0.5, 0.1)
    assert not fight.overlay.gauges.auto_throttle and rig.game.stick_filter.throttle == 1


@pytest.mark.slow
def test_a_win_is_reported_and_can_be_saved_and_followed_by_a_better_bandit(play, home):
    rig, fight = begin(play, (160, 120))
    page = win(rig, fight)
    assert isinstance(page, FightEndPage) and page.summary.title == "You won"
    assert page.summary.why == "You held his rear quarter inside 3,000 ft for three seconds, after 0:03."
    assert page.summary.sight.startswith("You never had sight of him")  # The observer was given no time.
    choose(rig, "Save the recording")
    rig.press("RETURN", "TAB", "TAB", "TAB", "RETURN")
    (saved,) = (home / "recordings").iterdir()
    assert saved.read_text("utf-8-sig").startswith("FileType=text/acmi/tacview")
    assert rig.game.mode.merge.skill == "veteran" and not rig.window.pages


@pytest.mark.slow
@pytest.mark.parametrize("label", ["Debrief", "Leave"])
def test_the_end_page_leads_out_of_the_fight(play, label):
    rig, fight = begin(play, (160, 120))
    win(rig, fight)
    choose(rig, label)
    rig.run(0.3, 0.1)
    assert not isinstance(rig.game.mode, FightMode) and not isinstance(rig.window.pages.top, FightEndPage)


def test_every_gauge_is_named_in_metric_in_a_small_window(play, monkeypatch):
    written, write = set(), gauges.draw_text
    monkeypatch.setattr(gauges, "draw_text", lambda on, words, *a, **k: written.add(words) or write(on, words, *a, **k))
    set_unit_system("metric")
    begin(play, (640, 480))
    assert written >= {"Speed", "Load", "Auto", "Alt"}


def test_he_is_not_lost_before_he_is_found():
    far, seen, clouded = (each * 60 for each in (["too small"], [None], ["cloud"]))
    assert sight_text(far * 6 + seen * 4) == "You had sight for 40% of the time, first at 0:06."
    assert sight_text(far * 6 + seen * 2 + clouded * 2).endswith("up to 2 s, mostly because he was lost in cloud.")
    assert sight_text(seen + ["cockpit"] * 180) == (
        "You had sight for 25% of the time. You lost him for up to 3 s, mostly because your own aircraft hid him."
    )


def test_backspace_still_debriefs_on_the_end_page(play):
    rig, fight = begin(play, (160, 120))
    win(rig, fight)
    rig.press("BACKSPACE")
    rig.run(0.3, 0.1)
    assert rig.game.mode.name == "the debrief"


def test_a_cancelled_debrief_returns_to_the_end_page(play):
    rig, fight = begin(play, (160, 120))
    page = win(rig, fight)
    fight._debrief()
    rig.window.pages.pop()
    assert rig.window.pages.top is page


def test_the_set_up_page_chooses_the_fight(play):
    rig = play("merge", (160, 120))
    rig.window.pages.push(fight_page(rig.desktop, rig.window))
    rig.press("DOWN", "LEFT", "DOWN", "RIGHT", "UP", "UP", "RETURN")
    assert (rig.game.mode.merge.match_up, rig.game.mode.merge.skill) == (MatchUp("p51", "bf109"), "veteran")


def test_the_command_records_a_fight_that_is_cut_short(tmp_path, capsys):
    path = tmp_path / "new" / "out.acmi"
    assert main(["fight", "--aircraft=Spitfire", "--seed=1", "--frames=12", SMALL, f"--record={path}"]) == 0
    times_s = [float(line[1:]) for line in path.read_text("utf-8-sig").splitlines() if line.startswith("#")]
    assert times_s[-1] - times_s[0] > 0.1 and "109" in path.read_text("utf-8-sig")
    assert [each.name for each in path.parent.iterdir()] == ["out.acmi"]


def test_each_fight_is_recorded_when_it_is_restarted_or_its_window_closes(tmp_path, monkeypatch):
    def play_two(loop, *_, **__):
        rig = Rig.around(loop)
        rig.run(1, 0.1)
        rig.press("r")
        rig.run(0.5, 0.1)
        rig.send(pygame.WINDOWCLOSE)

    monkeypatch.setattr(Loop, "run", play_two)
    assert main(["fight", SMALL, f"--record={tmp_path / 'out.acmi'}"]) == 0
    lengths_s = [read_recording(tmp_path / name).duration_s for name in ("out.acmi", "out-2.acmi")]
    assert lengths_s == pytest.approx([1, 0.5], abs=0.02)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("case", "in_view"), [("fight", 1), ("tracers", 1), ("smoke", 2), ("hunt", 1), ("recording", 100)]
)
def test_bench_times_each_mode_with_its_aircraft_in_view(capsys, case, in_view):
    assert main(["bench", f"--case={case}", "--against=usual", SMALL, "--frames=3", "--format=json"]) == 0
    figures = json.loads(capsys.readouterr().out)
    assert figures["in_view"] == in_view
    assert figures["ratio"] == pytest.approx(figures["median_ms"] / figures["against_ms"], abs=0.001)


def test_a_path_that_cannot_be_written_is_refused_before_flying(tmp_path, capsys):
    assert main(["fight", SMALL, f"--record={tmp_path}"]) == 2  # With no --frames, the flight would never end.
    assert "cannot be written" in capsys.readouterr().err


@pytest.mark.parametrize("surface", ["forest", "desert", "snow", "sea"])
def test_the_surface_changes_nothing_else_about_a_seed(surface):
    usual, other = Merge(seed=7).level(), Merge(seed=7, surface=surface).level()
    assert (other.flights, other.forecast) == (usual.flights, usual.forecast)
    assert (other.scenery.seed, other.scenery.sun) == (usual.scenery.seed, usual.scenery.sun)
    assert other.scenery != usual.scenery


def test_the_surface_is_chosen_in_the_menu(play):
    rig = play("merge", (320, 240))
    rig.desktop.open_page(rig.window, fight_page(rig.desktop, rig.window))
    rig.press("UP", "RIGHT", "DOWN", "RETURN")
    rig.run(0)
    assert rig.game.sightlines().scene.scenery.surface == "forest"


def test_the_command_records_its_surface(tmp_path):
    path = tmp_path / "snow.acmi"
    assert main(["fight", SMALL, "--frames=3", "--surface=snow", f"--record={path}"]) == 0
    assert '"surface":"snow"' in path.read_text()


@pytest.mark.parametrize(
    ("stored", "options", "expected"),
    [
        (None, [], ("serfoss", "f16", "mig21")),
        ("dcs", [], ("dot", "f16", "mig21")),
        ("dcs", ["--sim=il2"], ("contrast", "bf109", "spitfire")),
        ("il2", ["--model=matched", "--aircraft=p51"], ("matched", "p51", "bf109")),
    ],
)
def test_the_command_defaults_to_the_players_sim(monkeypatch, stored, options, expected):
    def note_choices(loop, *_, **__):
        rig = Rig.around(loop)
        chosen.append((rig.projection.model.id, *rig.game.mode.merge.match_up))

    chosen = []
    if stored:
        remember_sim(SIMS[stored], pytest.fail)
    monkeypatch.setattr(Loop, "run", note_choices)
    assert main(["fight", SMALL, *options]) == 0
    assert chosen == [expected]


def test_the_menu_defaults_to_the_players_sim_and_names_it(play):
    remember_sim(SIMS["il2"], pytest.fail)
    rig = play("merge", (64, 48))
    rig.window.pages.push(fight_page(rig.desktop, rig.window))
    assert "IL-2" in next(item.value for item in rig.window.pages.top.listing.items if item.label == "Model")
    rig.press("RETURN")
    assert (rig.projection.model.id, rig.game.mode.merge.match_up.player) == ("contrast", "bf109")


def test_the_menu_chooses_another_model_from_a_list(play):
    rig = play("merge", (64, 48))
    rig.window.pages.push(fight_page(rig.desktop, rig.window))
    rig.choose("Model", "Matched", "Fly")
    assert rig.projection.model.id == "matched" and isinstance(rig.game.mode, FightMode)
