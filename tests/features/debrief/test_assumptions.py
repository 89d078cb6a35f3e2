"""These tests check that a debrief does not invent the pilot's cockpit, whose cockpit it is, or the sun."""

import json
import math

import pygame
import pytest
from recorded import HEADER, JET, flights, near_equator, read
from text_spy import spy_on_text

from game.cli import main
from game.features.debrief.gaze import gaze_of
from game.features.debrief.losses import find_losses
from game.features.debrief.visibility_timeline import StateInterval
from game.optics.displays import DISPLAYS
from game.optics.screen import Screen

UNKNOWN = "Type=Air+FixedWing,Name=Zork 9"
MIDNIGHT = "0,ReferenceTime=2024-03-20T00:00:00Z\n"
REAL_PLACE = "0,ReferenceLongitude=-30\n0,ReferenceLatitude=30\n"


def formation(bearing_deg=0, elevation_deg=3, range_m=2000, own=f"{JET},Pilot=Me", header=""):
    """Return 3 s in which the pilot flies north, and a jet holds station in one direction."""
    bearing, elevation = math.radians(bearing_deg), math.radians(elevation_deg)
    east_m, north_m = (range_m * math.cos(elevation) * each(bearing) for each in (math.sin, math.cos))
    paths = [
        lambda t: near_equator(0, 200 * t, 5000, 0, 0, 0),
        lambda t: near_equator(east_m, north_m + 200 * t, 5000 + range_m * math.sin(elevation), 0, 0, 0),
    ]
    return header + flights(paths, range(4), [own, JET])


@pytest.fixture
def debrief(tmp_path, capsys):
    def run(body, *options, form="json"):
        (path := tmp_path / "flight.acmi").write_text(HEADER + body)
        ground = "--surface=sea", "--ground=0m"
        assert main(["debrief", str(path), "--model=none", f"--format={form}", *ground, *options]) == 0
        written = capsys.readouterr().out
        return json.loads(written) if form == "json" else written

    return run


def causes(report):
    return {(each["state"], each["cause"]) for each in report["contacts"][0]["real_stretches"]}


@pytest.mark.parametrize(
    ("elevation_deg", "range_m", "expected"),
    [
        (3, 2000, ("aspect readable", None)),  # Every pilot can see ahead.
        (-80, 2000, ("lost", "cockpit")),  # No pilot can see through the floor.
        (70, 2000, ("unknown", "no data")),  # A fighter has glass overhead, and an airliner has a roof.
        (-9, 500, ("unknown", "no data")),  # A jet's nose is below this, and a Spitfire's is not.
        (70, 30_000, ("lost", "too small")),
    ],
)
def test_an_unknown_cockpit_leaves_in_doubt_only_what_depends_on_it(debrief, elevation_deg, range_m, expected):
    report = debrief(formation(0, elevation_deg, range_m, f"{UNKNOWN},Pilot=Me"))
    assert causes(report) == {expected} and not report["cockpit_known"]
    if_clear_m = pytest.approx(range_m, rel=0.01) if expected[0] == "unknown" else None
    assert report["contacts"][0]["real_seen_if_clear_m"] == if_clear_m


@pytest.mark.slow
@pytest.mark.parametrize("size", ["", ",Width=10,Length=15"])
def test_a_size_in_the_file_gives_no_cockpit_but_the_players_shape_does(debrief, size):
    body = formation(0, 70, own=f"{UNKNOWN},Pilot=Me{size}")
    assert "Unless your cockpit hid him, he could be seen from 1.1 nm" in " ".join(debrief(body, form="text").split())
    assert causes(debrief(body, "--type-size=Zork 9=11,8,c172")) == {("lost", "cockpit")}
    assert causes(debrief(body, "--type-size=Zork 9=10,15,f16")) == {("aspect readable", None)}


def test_looking_away_is_a_loss_whatever_the_cockpit():
    recording = read(formation().replace("#1.000\n", "#1.000\na1,PilotHeadYaw=90\n") + "#0\na1,PilotHeadYaw=0\n")
    intervals = [StateInterval(0, 1, "a speck"), StateInterval(1, 3, "unknown cockpit")]
    (loss,) = find_losses(recording, 0, 1, intervals, gaze_of(recording, 0, Screen()))
    assert (loss.cause, loss.end_s) == ("looked away", pytest.approx(3, abs=0.1))
    assert not find_losses(recording, 0, 1, intervals, None)


@pytest.mark.slow
@pytest.mark.parametrize(("own", "judged"), [(JET, True), (UNKNOWN, False)])
def test_a_shot_gives_no_verdict_that_depends_on_an_unknown_cockpit(tmp_path, own, judged):
    (path := tmp_path / "flight.acmi").write_text(HEADER + formation(0, 70, own=f"{own},Pilot=Me"))
    files = "--out", str(tmp_path / "a.png"), "--json", str(tmp_path / "a.json")
    assert main(["shot", str(path), "--select=a2", "--follow", "--time=1", *files]) == 0
    assert bool(json.loads((tmp_path / "a.json").read_text()).get("verdict")) == judged


@pytest.mark.parametrize("letters", range(1, 30, 4))
def test_the_option_in_the_advice_is_never_split(debrief, letters):
    name = f"Zork {'q' * letters} 9"
    body = formation().replace(f",{JET}\n", f",Type=Air+FixedWing,Name={name}\n")
    assert f'--type-size "{name}=SPAN,LENGTH"' in debrief(body, form="text")


@pytest.mark.parametrize(
    ("own", "options", "mentioned"), [(JET, [], True), (JET, ["--from=a1"], False), (f"{JET},IAS=200", [], False)]
)
def test_a_tie_for_the_cockpit_is_mentioned_until_it_is_settled(debrief, own, options, mentioned):
    notes = debrief(formation(range_m=90_000, own=own), *options)["notes"]
    assert any("which of 2 aircraft you flew" in note and "--from" in note for note in notes) == mentioned


@pytest.mark.parametrize("header", ["", MIDNIGHT, REAL_PLACE], ids=["neither", "no real place", "no date"])
def test_with_no_date_or_no_real_place_there_are_ranges_for_daylight(debrief, header):
    report = debrief(formation(header=header))
    assert report["contacts"][0]["real_seen_at_m"] == pytest.approx(2000, rel=0.01)
    assert report["light"] == report["contacts"][0]["light"] == "assumed daylight"
    assert any("--sun" in note for note in report["notes"])


def test_a_date_and_a_real_place_still_give_night(debrief):
    assert debrief(formation(header=MIDNIGHT + REAL_PLACE))["contacts"][0]["not_judged"] == "night"


@pytest.mark.slow
@pytest.mark.parametrize("form", ["text", "html"])
def test_the_verdict_names_an_assumed_light(debrief, form):
    assumed, chosen = (" ".join(debrief(formation(), *each, form=form).split()) for each in ([], ["--sun=20,90"]))
    assert "In assumed daylight, he was in sight" in assumed and "--sun sets another light" in assumed
    assert "In assumed daylight" not in chosen and "the sun 20° up on a bearing of 090°" in chosen


@pytest.mark.slow
@pytest.mark.parametrize(
    ("header", "bearing_deg", "elevation_deg"),
    [("", 235, 42), ("0,ReferenceTime=2024-03-20T09:07:00Z\n", 90, 45)],
    ids=["the default sun", "the equinox sun at 0° N, 0° E"],
)
def test_only_a_sun_that_is_known_can_hide_him(debrief, header, bearing_deg, elevation_deg):
    body = formation(bearing_deg, elevation_deg, 4000, header=header)
    assert {state for state, _ in causes(debrief(body))} <= {"a speck", "aspect readable"}
    assert causes(debrief(body, f"--sun={elevation_deg},{bearing_deg}")) == {("lost", "sun")}


@pytest.mark.slow
def test_the_smallest_window_says_what_is_assumed_and_where_to_set_it(play, tmp_path, monkeypatch):
    (path := tmp_path / "flight.acmi").write_text(HEADER + formation(own=UNKNOWN))
    rig = play("merge", (640, 480))
    said = []
    spy_on_text(monkeypatch, lambda text, *_: said.append(text))
    rig.send(pygame.DROPFILE, file=str(path))
    while rig.window.pages:
        rig.run(0)
    rig.run(0)
    while rig.game.mode.work():
        pass
    rig.run(0.1)
    shown = " ".join(said)
    assert "In assumed daylight" in shown and "Enter, Weather." in shown
    assert "Your cockpit is unknown: see Enter, Aircraft sizes." in shown and "which of 2 aircraft" in shown


@pytest.mark.slow
@pytest.mark.parametrize("display", ["27-1440p", "quest-3"])
def test_a_small_window_judges_the_described_screen_as_the_command_does(play, tmp_path, monkeypatch, capsys, display):
    (path := tmp_path / "flight.acmi").write_text(HEADER + formation(bearing_deg=20, range_m=4000))
    assert main(["debrief", str(path), f"--display={display}", "--model=none", "--format=json"]) == 0
    (stretch,) = json.loads(capsys.readouterr().out)["contacts"][0]["models"][0]["stretches"]
    rig = play("merge", (640, 480))
    rig.game.change_monitor(**DISPLAYS[display].monitor_fields)
    said = []
    spy_on_text(monkeypatch, lambda text, *_: said.append(text))
    rig.send(pygame.DROPFILE, file=str(path))
    while rig.window.pages:
        rig.run(0)
    rig.press("p", "1")
    assert "screen, not in this window" in " ".join(said)
    for _ in range(3):
        rig.loop.use_spare_time(math.inf)
        said.clear()
        rig.send(pygame.WINDOWEXPOSED)
    # At 4 km this F-16 spans under 1.5 px in the window, and over 3 px on either display.
    assert stretch["state"] == "a speck"
    assert {"a speck", "can see only a speck"} <= set(said)
    assert not [text for text in said if "too small" in text]
