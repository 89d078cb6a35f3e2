"""These tests check that the player can give the size of an unknown type, and that Tally remembers it."""

import argparse
import json
import re
import shlex
from pathlib import Path

import pygame
import pytest
from recorded import HEADER, JET, flights, near_equator, read

from game.cli import main
from game.core.errors import InputError
from game.features.debrief.mode import DebriefMode
from game.features.debrief.tacview.given_sizes import given_sizes_path
from game.features.debrief.type_size_option import add_type_size, apply_type_sizes, unknown_type_advice
from game.features.debrief.type_size_page import type_sizes_item

SAMPLE = (Path(__file__).parents[2] / "data/format-1/aircraft-sizes.toml").read_text(encoding="utf-8")


def recording_with(name="Mystery Jet", kind="FixedWing"):
    paths = [lambda t, row=row: near_equator(100 * row, 200 * t, 3000) for row in range(2)]
    return read(flights(paths, range(3), [JET, f"Type=Air+{kind},Name={name}"]))


def give(recording, *arguments):
    parser = argparse.ArgumentParser(exit_on_error=False)
    add_type_size(parser)
    apply_type_sizes(parser.parse_args(arguments), recording)


def store(text):
    given_sizes_path().parent.mkdir(parents=True, exist_ok=True)
    given_sizes_path().write_bytes(text.encode())


def size_of(fleet):
    return fleet.known_span_m(1), fleet.airframe(1).length_m, fleet.airframe(1).id


def test_the_option_sizes_the_aircraft_without_moving_it_and_is_remembered():
    recording = recording_with()
    position_m = recording.motion.at(1).position_m
    give(recording, "--type-size", "mystery_jet = 100ft, 20, CAMEL")
    assert size_of(recording.fleet) == size_of(recording_with().fleet) == (30.48, 20, "camel")
    assert (recording.motion.at(1).position_m == position_m).all()
    assert recording_with("Mystery Jet II").fleet.known_span_m(1) is None


@pytest.mark.parametrize("name", ['Odd "$(jet)" \\ 100%=x', "-Полёт 😀", "R&D's"])
def test_the_advice_can_be_pasted_whatever_the_name(name):
    option = re.search(r"Add (.*), in metres", unknown_type_advice(name)[1])[1]
    give(recording_with(name), *shlex.split(option.replace("SPAN,LENGTH", "40,41.5")))
    assert size_of(recording_with(name).fleet) == (40, 41.5, "kc135")


@pytest.mark.parametrize(
    "value", ["9,14", "X=9", "X=9,5,14", "X=9,5,14,2", "X=0,14", "X=nan,1", "X=9,2km", "X=9,9,ufo"]
)
def test_a_bad_size_is_refused(value):
    with pytest.raises(argparse.ArgumentError):
        give(recording_with("X"), "--type-size", value)


def test_a_type_that_is_not_in_the_recording_is_refused():
    with pytest.raises(InputError, match="Mystery Jet"):
        give(recording_with(), "--type-size", "Mistery=9,14")
    assert not given_sizes_path().exists()


def test_a_helicopter_stays_one_and_an_aircraft_with_no_name_is_not_remembered():
    give(nameless := recording_with("", "Rotorcraft"), "--type-size", "Unknown type=16,12")
    assert size_of(nameless.fleet)[1:] == (12, "helicopter") and nameless.fleet.size_known[1]
    assert not given_sizes_path().exists()


@pytest.mark.parametrize("text", [SAMPLE, "\ufeff" + SAMPLE.replace("\n", "\r\n"), SAMPLE.upper()])
def test_the_stored_sample_opens_and_keeps_its_entry_when_another_is_added(text):
    store(text)
    give(recording_with("Other"), "--type-size", "Other=9,9")
    assert size_of(recording_with().fleet) == (12.5, 17, "m2000")


@pytest.mark.parametrize("text", ["[", SAMPLE.replace("format = 1", "format = 2"), SAMPLE.replace("m2000", "ufo")])
def test_a_faulty_file_is_reported_and_left_alone(text, capsys):
    store(text)
    recording = recording_with()
    assert "aircraft-sizes.toml" in " ".join(recording.notes) and not recording.fleet.size_known[1]
    give(recording, "--type-size", "Mystery Jet=9,14")
    assert recording.fleet.known_span_m(1) == 9 and given_sizes_path().read_text() == text
    assert "not remembered" in capsys.readouterr().err


def test_check_reads_the_file_under_any_name(tmp_path, capsys):
    (tmp_path / "copy.toml").write_text(SAMPLE)
    store(SAMPLE.replace("12.5", "1250"))
    assert main(["check", str(tmp_path / "copy.toml"), str(given_sizes_path())]) == 2
    out, err = capsys.readouterr()
    assert "gave to 1 aircraft type" in out and "size[1].span_m" in err


@pytest.mark.slow
def test_the_command_gives_no_range_until_it_has_the_size_and_then_that_of_the_real_type(tmp_path, capsys):
    def contact(name, *options):
        paths = [lambda t: near_equator(0, 200 * t, 3000), lambda t: near_equator(400, 20_000 - 200 * t, 3200)]
        about = [f"{JET},Pilot=Ash,Color=Blue", f"Type=Air+FixedWing,Name={name},Color=Red"]
        (path := tmp_path / "pass.acmi").write_text(HEADER + flights(paths, range(45), about))
        assert main(["debrief", str(path), "--model", "none", "--format", "json", *options]) == 0
        found = json.loads(capsys.readouterr().out)["contacts"][0]
        return {key: value for key, value in found.items() if key not in ("name", "type")}

    unknown = contact("Mystery")
    assert (unknown["span_m"], unknown["not_judged"]) == (None, "unknown type")
    given = contact("Mystery", "--type-size", "Mystery=14.5,9.8,camel")
    assert (given["span_m"], given["not_judged"]) == (14.5, None)
    assert contact("Mystery") == contact("F.E.2b")


def test_the_page_saves_only_once_it_has_both_dimensions(play):
    rig = play()
    recording = recording_with()
    debrief = DebriefMode(rig.desktop, recording, keep_model=False)
    assert type_sizes_item(recording_with("MiG-29"), 0, print) is None
    rig.desktop.open_page(rig.window, type_sizes_item(recording, 0, debrief.give_size).opens())
    rig.press("RETURN")
    rig.send(pygame.TEXTINPUT, text="19,9")
    rig.press("RIGHT", "RETURN")
    assert not recording.fleet.size_known[1]
    rig.send(pygame.TEXTINPUT, text="14 m")
    rig.press("RETURN")
    assert size_of(recording.fleet) == size_of(recording_with().fleet) == (20, 14, "ju88")
    assert type_sizes_item(recording, 0, print).value == ""


@pytest.mark.slow
@pytest.mark.parametrize(
    # The A380 is already visible when the recording starts, 10.8 nm away. A monoplane of the Camel's size gives 3.3 nm,
    # and its second wing adds a little. The MiG-21 in the same pass gives 4.1 nm.
    ("name", "span_m", "min_nm", "max_nm"),
    [("a380", 79.75, 10.75, 11), ("sopwithcamel", 8.53, 3.2, 3.8), ("fe2b", 14.55, 4.1, 6.5)],
)
def test_a_head_on_pass_gives_the_range_of_the_types_own_size(name, span_m, min_nm, max_nm, capsys):
    path = Path(__file__).parents[2] / f"data/recordings/type-{name}.acmi"
    assert main(["debrief", str(path), "--model", "none", "--format", "json"]) == 0
    contact = json.loads(capsys.readouterr().out)["contacts"][0]
    assert contact["span_m"] == pytest.approx(span_m, abs=0.06)
    assert min_nm < contact["real_seen_by_m"] / 1852 < max_nm
