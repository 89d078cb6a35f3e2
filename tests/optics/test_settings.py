"""These tests check settings.toml, which both Tally and the player edit."""

import subprocess
import sys
from dataclasses import replace

import pytest
from places import DATA
from xvfb import ROOT

from game.cli import main
from game.core.saving import save
from game.core.units import altitude_text, range_text, set_unit_system, speed_text
from game.optics.screen import Monitor
from game.optics.settings import load_monitor, remember_monitor
from game.shell.loop import Loop

GOOD = b'# My desk\nscreen = "27 in"\ndistance = "80 cm"\n'
BAD_LINES = {
    b'brightnes = "250 nits"': 'Did you mean "brightness"',
    b'brightness = "250"': 'brightness: "250" has no unit',
    b"brightness = 250 nits": 'The line is "brightness = 250 nits"',
    b'brightness = "250 nits': "line 4",
    b'screen = "32 in"': '"screen" is given twice, the second time on line 4',
    b'SCREEN = "32 in"': "given twice",
    b'format = "1"': "not a version number",
    b'[other]\ndistance = "2 m"': 'unknown key "other"',
}


@pytest.fixture
def path(home):
    return home / "settings.toml"


@pytest.mark.slow
def test_the_menu_changes_one_key_of_the_file_as_it_is_now(play, path):
    rig = play()
    save(path, b'# Desk\nscreen = "27 in"\nbrightness = "250 nits"\n')
    rig.press("ESCAPE")
    rig.choose("My screen")
    rig.press("DOWN", "DOWN", "DOWN", "RIGHT")
    assert path.read_bytes() == b'# Desk\nscreen = "27 in"\nbrightness = "250 nits"\ndistance = "60 cm"\n'


@pytest.mark.parametrize(
    "text",
    [
        b'\xef\xbb\xbf# Desk\r\n\r\n  Distance="80 cm"  # measured\r\nSCREEN = \'27"\'\r\n',
        b'# B\xfcro\n"distance" = "80 cm"\n',
        b'screen = """\n27 in"""\ndistance = "80 cm"\n',
        *(GOOD + line + b"\n" for line in BAD_LINES),
    ],
)
def test_a_save_keeps_every_other_byte(path, text):
    save(path, text)
    assert main(["table", "--distance", "65cm", "--remember"]) == 0
    assert path.read_bytes() == text.replace(b"80 cm", b"65 cm")


def test_a_new_key_goes_above_any_table_and_after_an_unended_line(path):
    for text in (b'screen = "27 in"', b'screen = "27 in"\n[other]\nx = 1', b'screen = "27 in"\nbrightness = 2 m'):
        save(path, text)
        remember_monitor({"distance_m": 0.65}, pytest.fail)
        assert load_monitor(lambda _: None) == Monitor(0.6858, 0.65)
        assert set(text.split(b"\n")) <= set(path.read_bytes().split(b"\n"))


def test_an_empty_file_is_reported_until_something_is_set(path, capsys):
    save(path, b"")
    main(["table"])
    assert "is empty" in capsys.readouterr().err
    main(["table", "--distance", "65cm", "--remember"])
    assert (capsys.readouterr().err, path.read_bytes()) == ("", b'format = 1\ndistance = "65 cm"\n')


def test_a_new_file_has_its_format_and_only_what_was_set(path):
    main(["table", "--screen", "27.1250in", "--remember"])
    assert path.read_bytes() == b'format = 1\nscreen = "27.1250 in"\n'


@pytest.mark.parametrize(("line", "words"), BAD_LINES.items())
def test_good_values_apply_and_a_bad_one_is_named_on_every_run(path, capsys, line, words):
    save(path, GOOD + line)
    for _ in range(2):
        assert main(["table"]) == 0
        out, err = capsys.readouterr()
        assert "27 in at 80 cm, 100 nits" in out
        assert words in err
    assert {each.name: each.read_bytes() for each in path.parent.iterdir()} == {"settings.toml": GOOD + line}


@pytest.mark.parametrize(
    "text", [b"format = 4\n", b"oops\nformat = 4\n", GOOD.decode().encode("utf-16"), b"?\n" * 300, b"[screen]\na = 1\n"]
)
def test_a_file_that_cannot_be_edited_is_left_alone(path, text):
    save(path, text)
    messages = []
    assert load_monitor(messages.append) == Monitor()
    assert len(messages) == 1
    remember_monitor({"diagonal_m": 0.5}, messages.append)
    assert "settings.toml" in messages[1]
    assert path.read_bytes() == text


@pytest.mark.parametrize("command", ["play", "drill"])
def test_each_fault_gets_its_turn_in_the_window(path, monkeypatch, capsys, command):
    def watch(loop, *_, **__):
        for _ in range(400):
            shown.add(loop.desktop.game.notices.message)
            loop.desktop.game.notices.update(0.1)

    shown = set()
    save(path, b'screen = "huge"\nbrightnes = "250 nits"\n')
    monkeypatch.setattr(Loop, "run", watch)
    assert main([command]) == 0
    err = capsys.readouterr().err
    for words in ("huge", "brightnes"):
        assert words in err
        assert any(words in message for message in shown)


@pytest.mark.parametrize("name", ["desk.toml", "settings.toml.bak"])
def test_check_takes_settings_under_any_name(tmp_path, capsys, name):
    save(tmp_path / name, GOOD)
    assert main(["check", str(tmp_path / name)]) == 0
    assert "OK, the settings for 27 in at 80 cm" in capsys.readouterr().out
    save(tmp_path / name, b'screen = 27 in\nbrightnes = "250 nits"\n')
    assert main(["check", str(tmp_path / name)]) == 2
    first, second = capsys.readouterr().err.splitlines()
    assert "screen = 27 in" in first
    assert 'Did you mean "brightness"' in second


def test_reading_needs_no_tomlkit(path):
    save(path, GOOD)
    script = "import sys; sys.modules['tomlkit'] = None; from game.cli import main; sys.exit(main(['table']))"
    assert subprocess.run([sys.executable, "-c", script], cwd=ROOT, capture_output=True).returncode == 0


@pytest.mark.parametrize(
    ("before", "after"),
    [
        *(
            (f"{line}\n# End\n", f'# was: {line}\ndistance = "60 cm"\n# End\n')
            for line in ("distance = 80 cm", ' Distance="80 cm', "distance: 80 cm", "“distance” = “80 cm”", "distance")
        ),
        ('distance = 80 cm\r\ndistance = "70 cm"\r\n', '# was: distance = 80 cm\r\ndistance = "60 cm"\r\n'),
        ('distance = "80 cm"\ndistance = "70 cm"\n', 'distance = "60 cm"\n# was: distance = "70 cm"\n'),
        ('distance = "80 cm"\nDISTANCE = "70 cm"\n', 'distance = "60 cm"\n# was: DISTANCE = "70 cm"\n'),
    ],
)
def test_a_save_leaves_one_line_for_its_key(path, capsys, before, after):
    save(path, before.encode())
    assert main(["table", "--distance", "60cm", "--remember"]) == 0
    assert (path.read_bytes().decode(), capsys.readouterr().err) == (after, "")


def test_my_screen_picks_up_what_changed_on_disk_and_keeps_the_options(play, path):
    save(path, GOOD + b'brightness = "200 nits"\n')
    rig = play()
    rig.game.monitor = replace(load_monitor(print), distance_m=0.7)  # This acts like an option that was not remembered.
    rig.press("ESCAPE")
    save(path, GOOD.replace(b"27 in", b"32 in") + b"brightness = oops\n")
    rig.choose("My screen")
    assert [item.value for item in rig.window.pages.top.listing.items[2:]] == [
        "32 in",
        "70 cm",
        "1",
        "200 nits",
        "the usual eye",
    ]
    assert rig.game.monitor.diagonal_m == pytest.approx(0.8128)


@pytest.mark.slow
def test_units_are_chosen_in_the_menu_kept_for_commands_and_leave_no_trace_when_put_back(path, play, capsys):
    path.parent.mkdir()
    path.write_bytes(before := b'format = 1\nscreen = "27 in"  # the desk\n')
    rig = play("ladder")
    rig.press("ESCAPE")
    rig.choose("Options")
    rig.press("RIGHT")
    assert path.read_bytes() == (DATA / "format-3/settings.toml").read_bytes()
    assert (range_text(9260), range_text(610), altitude_text(3048), speed_text(250)) == (
        "9.3 km",
        "610 m",
        "3,050 m",
        "900 km/h",
    )
    for words, unit, other in (([], " km", " nm"), (["--units", "Aviation"], " nm", " km")):
        assert main(["report", "--model", "none", *words]) == 0
        text = capsys.readouterr().out
        assert unit in text and other not in text
    set_unit_system("metric")
    rig.press("LEFT")
    assert path.read_bytes() == before
