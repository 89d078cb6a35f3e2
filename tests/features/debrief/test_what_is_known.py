"""These tests run `debrief` on recordings that tempt it to guess, and check the right value or that none is given."""

import csv
import io
import json
import math
from types import SimpleNamespace

import pytest
from places import ROOT
from recorded import HEADER, JET, flights, near_equator, zipped

from game.cli import main
from game.features.debrief.attention import Attention
from game.features.debrief.losses import Loss
from game.features.debrief.summary import loss_length_text
from game.models.sims import SIMS, remember_sim

NM = 1852
FOLDER = ROOT / "tests" / "data" / "recordings"


@pytest.fixture
def run(capsys):
    def debrief(name, *options):
        path = FOLDER / f"{name}.acmi" if isinstance(name, str) else name
        assert main(["debrief", str(path), *options]) == 0
        return capsys.readouterr().out

    return debrief


@pytest.fixture
def contacts(run):
    return lambda name, *options: json.loads(run(name, "--model=none", "--format=json", *options))["contacts"]


@pytest.fixture
def text(run):
    return lambda name, *options: " ".join(run(name, "--model=none", *options).split())


def edited(folder, name, change):
    """Write a copy of a recording, with its list of lines passed through `change`."""
    (path := folder / "edited.acmi").write_text("\n".join(change((FOLDER / f"{name}.acmi").read_text().split("\n"))))
    return path


def stretches(contact, state):
    return [each for each in contact["real_stretches"] if each["state"] == state]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "options", "span_m", "seen_nm"),
    [
        ("control", [], 7.15, (3.9, 4.4)),
        ("type-a380", [], 79.8, (10.75, 11)),
        ("type-sopwithcamel", [], 8.5, (3, 3.7)),
        ("type-fe2b", [], 14.5, (4.4, 6)),
        ("pacific", ["--sun=60,180"], 9.96, (4.1, 4.7)),
    ],
)
def test_each_type_has_its_span_and_its_range_over_the_sea(contacts, name, options, span_m, seen_nm):
    (contact,) = contacts(name, *options)
    assert contact["span_m"] == pytest.approx(span_m, rel=0.02)
    assert seen_nm[0] < contact["real_seen_at_m"] / NM < seen_nm[1]
    assert (contact["surface"], contact["ground_m"], contact["not_judged"], contact["in_view"]) == (
        "sea",
        0,
        None,
        None,
    )


@pytest.mark.slow
def test_a_low_pass_over_a_plateau_is_as_hard_to_see_as_one_at_sea_level(contacts):
    (low,), (high,) = contacts("low-pass"), contacts("low-pass-plateau")
    assert high["real_seen_at_m"] == pytest.approx(low["real_seen_at_m"], rel=0.05)
    assert 1.2 * NM < low["real_seen_at_m"] < 2.1 * NM
    assert (low["ground_m"], high["ground_m"]) == pytest.approx((0, 2000), abs=5)


@pytest.mark.slow
def test_the_surface_and_the_ground_can_be_given(contacts):
    (over_sea,) = contacts("pacific", "--sun=60,180")
    (over_land,) = contacts("pacific", "--sun=60,180", "--surface=Land", "--ground=30m")
    assert (over_land["surface"], over_land["ground_m"]) == ("farmland", 30)
    assert over_land["nearest_m"] == over_sea["nearest_m"]
    assert (over_land["real_seen_at_m"] or 0) < 0.7 * over_sea["real_seen_at_m"]


@pytest.mark.slow
def test_a_hovering_jet_stays_in_the_air(contacts):
    assert contacts("hover")[0]["nearest_m"] == pytest.approx(719, abs=3)


@pytest.mark.parametrize("name", ["missile-as-aircraft", "invisible"])
def test_a_missile_or_an_invisible_aircraft_is_left_out(contacts, name):
    assert contacts(name) == []


@pytest.mark.parametrize("name", ["destroyed-not-removed", "disabled"])
def test_the_dead_are_gone(contacts, name):
    (contact,) = contacts(name)
    assert (contact["real_seen_at_m"], contact["real_stretches"][-1]["to_s"]) == (None, 10)
    assert contact["nearest_m"] > 8 * NM


@pytest.mark.slow
def test_who_is_there_and_on_which_side(contacts):
    assert contacts("declared-first")[0]["real_stretches"][0]["from_s"] == 20
    assert contacts("side-flips")[0]["side"] == "Red"
    assert contacts("bms-teams")[0]["type"].startswith("MiG-21")
    assert contacts("object-by-object")[0]["real_seen_at_m"] > 4 * NM


def test_night_gives_no_range(contacts, text, run):
    (contact,) = contacts("night")
    assert (contact["not_judged"], contact["real_seen_at_m"], contact["models"][0]["seen_at_m"]) == (
        "night",
        None,
        None,
    )
    assert [(each["state"], each["cause"]) for each in contact["real_stretches"]] == [("unknown", "night")]
    assert "because it is night" in text("night") and "could have seen" not in text("night")
    (row,) = csv.DictReader(io.StringIO(run("night", "--model=none", "--format=csv")))
    assert (row["not_judged"], row["seen_at_m"], float(row["unknown_night_s"])) == ("night", "", 60)


@pytest.mark.slow
def test_a_chosen_sun_lights_the_night(contacts):
    assert contacts("night", "--sun=noon")[0]["real_seen_at_m"] == pytest.approx(4.1 * NM, rel=0.07)


def test_no_altitude_gives_no_range_and_the_cause(contacts, text):
    (contact,) = contacts("no-altitude")
    assert (contact["not_judged"], contact["real_seen_at_m"], contact["nearest_m"]) == ("no altitude", None, None)
    assert "because the recording gives no altitude" in text("no-altitude")


def test_an_unknown_type_gives_no_range_and_says_how_to_give_its_size(contacts, text, tmp_path):
    path = edited(tmp_path, "control", lambda lines: [line.replace("MiG-21Bis", "Zorblax") for line in lines])
    (contact,) = contacts(path)
    assert (contact["not_judged"], contact["span_m"], contact["real_seen_at_m"]) == ("unknown type", None, None)
    assert '--type-size "Zorblax=SPAN,LENGTH"' in text(path)


@pytest.mark.parametrize(("name", "from_s"), [("dropout", 4), ("data-stops", 10)])
def test_nothing_is_claimed_where_there_is_no_data(contacts, text, name, from_s):
    (contact,) = contacts(name)
    (gap,) = stretches(contact, "unknown")
    assert (gap["cause"], gap["from_s"]) == ("no data", pytest.approx(from_s, abs=1))
    assert contact["real_seen_at_m"] is None
    assert contact["nearest_m"] > 9 * NM and not gap["from_s"] < contact["nearest_s"] < gap["to_s"]
    assert "Nearest while there is data" in text(name)


@pytest.mark.slow
def test_a_sighting_straight_after_a_gap_is_not_called_the_first(contacts, text, tmp_path):
    def bandit(time_s):
        return None if 5 < time_s < 95 else near_equator(0, 50_000 - 250 * time_s, 3500, 0, 0, 180)

    body = flights([lambda time_s: near_equator(0, 250 * time_s, 3000, 0, 0, 0), bandit], range(99))
    (path := tmp_path / "gap.acmi").write_text(HEADER + body)
    (contact,) = contacts(path)
    assert (contact["real_seen_at_m"], contact["real_seen_by_s"]) == (None, pytest.approx(95, abs=0.1))
    assert contact["real_seen_by_m"] == pytest.approx(math.hypot(2500, 500), rel=0.02)
    assert "could have seen him by 1.4 nm, and perhaps sooner" in text(path)


@pytest.mark.slow
def test_a_low_aircraft_among_mountains_is_unknown(contacts, tmp_path):
    """The two fly toward each other at 2,500 m across the Bernese Alps, whose peaks are over 4,000 m."""
    paths = [lambda t: (8.0, 46.45 + 0.002 * t, 2500, 0, 0, 0), lambda t: (8.001, 46.6 - 0.002 * t, 2550, 0, 0, 180)]
    (path := tmp_path / "alps.acmi").write_text(HEADER + flights(paths, range(30)))
    (contact,) = contacts(path)
    assert {each["cause"] for each in stretches(contact, "unknown")} == {"terrain"}
    assert contact["real_seen_at_m"] is None


def test_a_zip_with_two_recordings_says_so(text, tmp_path):
    night = (FOLDER / "night.acmi").read_text()
    (path := tmp_path / "two.zip.acmi").write_bytes(zipped({"first.acmi": night, "second.acmi": night}))
    assert "second.acmi" in text(path)


def test_one_aircraft_with_no_name_gets_plain_sentences(text, tmp_path):
    body = flights([lambda time_s: near_equator(0, 200 * time_s, 3000)], range(5), ["Type=Air+FixedWing"])
    (path := tmp_path / "alone.acmi").write_text(HEADER + body)
    assert "No other aircraft was there" in text(path)
    assert "None" not in text(path) and "Nobody" not in text(path)


@pytest.mark.slow
def test_an_aircraft_that_is_both_faint_and_behind_the_panel_has_one_cause(contacts, tmp_path):
    paths = [
        lambda t: near_equator(0, 200 * t, 9000, 0, 0, 0),
        lambda t: near_equator(0, 12_000 + 200 * t, 500, 0, 0, 0),
    ]
    (path := tmp_path / "low.acmi").write_text(HEADER + flights(paths, range(5)))
    files = "--out", str(tmp_path / "a.png"), "--json", str(tmp_path / "a.json")
    assert main(["shot", str(path), "--from=a1", "--select=a2", "--follow", "--time=2", *files]) == 0
    (contact,) = contacts(path, "--from=a1")
    assert json.loads((tmp_path / "a.json").read_text())["verdict"]["real"]["lost_to"] == "cockpit"
    assert [each["cause"] for each in contact["real_stretches"]] == ["cockpit"]


@pytest.mark.slow
def test_a_contrail_is_seen_far_beyond_its_aircraft(contacts, tmp_path):
    paths = [
        lambda t: near_equator(0, 200 * t, 8000, 0, 0, 0),
        lambda t: near_equator(250 * t, 60_000, 11_000, 0, 0, 90),
    ]
    (path := tmp_path / "high.acmi").write_text(HEADER + flights(paths, range(20)))
    seen_m = [
        contacts(path, "--from=a1", "--visibility=100nm", f"--contrails-above={height}")[0]["real_seen_at_m"]
        for height in ("10000m", "12000m")
    ]
    assert seen_m[0] > 55_000 and seen_m[1] is None


def test_the_model_is_that_of_the_option_or_the_recording_or_the_player(run, tmp_path):
    def models(path, *options):
        return [each["model"] for each in json.loads(run(path, "--format=json", *options))["contacts"][0]["models"]]

    from_dcs = edited(tmp_path, "night", lambda lines: [*lines[:2], "0,DataSource=DCS 2.9", *lines[2:]])
    assert models("night") == ["none", "serfoss", "matched"]
    remember_sim(SIMS["il2"], print)
    assert models("night") == ["none", "contrast", "matched"]
    assert models(from_dcs) == ["none", "dot", "matched"]
    assert models(from_dcs, "--sim=bms") == ["none", "serfoss", "matched"]


def crowd(folder, near_count, far_count):
    """Write 20 s in which each near aircraft closes head-on from 12 km, a little higher than the last."""
    paths = [lambda t: near_equator(0, 250 * t, 3000, 0, 0, 0)]
    paths += [
        lambda t, n=n: near_equator(50 * n, 12_000 - 250 * t, 3400 + 40 * n, 0, 0, 180) for n in range(near_count)
    ]
    paths += [lambda t, n=n: near_equator(90_000 + 5000 * n, 250 * t, 5000, 0, 0, 0) for n in range(far_count)]
    about = [f"{JET},Pilot=P{row}" for row in range(len(paths))]
    (path := folder / "crowd.acmi").write_text(f"{HEADER}0,Author=P0\n{flights(paths, range(21), about)}")
    return path


def test_those_that_never_came_near_take_one_line_unless_asked_for(text, contacts, tmp_path, capsys):
    path = crowd(tmp_path, 0, 5)
    assert "5 aircraft came no nearer than 48.6 nm, and could not be seen in assumed daylight." in text(path)
    assert "P3" not in text(path) and "P3" in text(path, "--contact=p3", "--contact=P2")
    assert [each["name"] for each in contacts(path, "--contact=p3", "--contact=a3", "--contact=P3")] == ["P3", "P2"]
    for name, words in ("P0", "is your own aircraft"), ("nobody", "no aircraft has the name"):
        assert main(["debrief", str(path), "--contact", name]) == 2
        assert words in capsys.readouterr().err


@pytest.mark.slow
def test_a_crowd_that_shares_judgements_gets_the_same_first_sightings(contacts, text, tmp_path):
    path = crowd(tmp_path, 12, 0)
    together = {each["name"]: each for each in contacts(path)}
    assert len(together) == 12 and all(each["models"][0]["seen_at_m"] for each in together.values())
    for alone in contacts(path, "--contact=P1", "--contact=P7", "--contact=P12"):
        shared = together[alone["name"]]
        assert shared["real_seen_at_m"] == pytest.approx(alone["real_seen_at_m"], rel=0.03)
        assert shared["models"][0]["seen_at_m"] == pytest.approx(alone["models"][0]["seen_at_m"], rel=0.05)
    assert "So many aircraft came near" in text(path)


def formation(folder, joins_s=0, own=JET):
    """Write 12 s of a wingman who is 500 m ahead and above, and who is in the file from `joins_s` on."""
    paths = [
        lambda t: near_equator(0, 200 * t, 3000, 0, 0, 0),
        lambda t: near_equator(0, 500 + 200 * t, 3100, 0, 0, 0) if t >= joins_s else None,
    ]
    (path := folder / "formation.acmi").write_text(HEADER + flights(paths, range(13), [f"{own},Pilot=Me", JET]))
    return path


@pytest.mark.slow
@pytest.mark.parametrize(("joins_s", "phrase"), [(0, "from the start"), (8, "as soon as you were both there")])
def test_an_aircraft_that_joins_later_is_not_seen_from_the_start(text, tmp_path, joins_s, phrase):
    assert f"he was in sight {phrase}, at " in text(formation(tmp_path, joins_s))


@pytest.mark.slow
@pytest.mark.parametrize(("own", "warned"), [(JET, False), ("Type=Air+FixedWing,Name=Zork 9", True)])
def test_a_pilot_of_an_unknown_type_is_told_so(text, tmp_path, own, warned):
    assert ("does not know your own type" in text(formation(tmp_path, own=own))) == warned


@pytest.mark.slow
def test_the_note_on_night_holds_when_another_hour_is_chosen(text):
    report = text("night", "--sun=noon")
    assert "could have seen him from" in report and "no ranges unless you choose another hour" in report


@pytest.mark.parametrize(("back_s", "expected"), [(14.0, "for 4 s"), (None, "for 4 s or more")])
def test_a_loss_whose_end_is_not_in_the_file_has_only_a_least_length(back_s, expected):
    assert loss_length_text(Loss(10.0, back_s, "cockpit", 14.0, None, narrator=None)) == expected


@pytest.mark.parametrize(("losses", "percent"), [([], "100%"), (["one loss"], "99%")])
def test_a_pilot_who_lost_him_did_not_have_sight_all_the_time(losses, percent):
    assert f"him {percent} of" in Attention.text.fget(SimpleNamespace(share_in_sight=0.998, losses=losses))


def test_distant_aircraft_of_unknown_size_are_not_said_to_be_unseen(text, tmp_path):
    path = crowd(tmp_path, 0, 5)
    path.write_text(path.read_text().replace("F-16C_50", "Zork 9"))
    assert "and no sighting is known. For 5 of them, some or all of the time cannot be judged." in text(path)


def test_an_aircraft_with_no_name_is_called_by_its_id(text, tmp_path):
    (path := tmp_path / "alone.acmi").write_text(f"{HEADER}#0\n1,T=40|42|3000,Type=Air+FixedWing\n#1\n1,T=|42.002|\n")
    assert text(path).startswith("What aircraft 1 could see")
