"""These tests check the drawing of names in writing systems that the bundled font lacks."""

import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pygame
import pytest
from places import ROOT

from game.cli import main
from game.core.folders import FONTS_FOLDER
from game.ui import fonts as typefaces
from game.ui import text
from game.ui.fonts import BUNDLED_FONT, font_path, fonts_for_characters, missing_characters, split_into_runs

NAMES = ["飛燕", "はやぶさ", "참매", "صقر", "נשר", "เหยี่ยว", "तेजस"]


@pytest.fixture
def fonts():
    if (missing := missing_characters("".join(NAMES))) and os.environ.get("CI") != "true":
        pytest.skip(f"no installed font has {missing}")


def ink(string, size_px=40, bold=False):
    """Draw a string, and return its pixels indexed (x, y)."""
    surface = pygame.Surface((text.text_width(string, size_px, bold), 3 * size_px))
    text.draw_text(surface, string, (0, size_px), size_px, (255, 255, 255), bold)
    return pygame.surfarray.array_red(surface)


@pytest.mark.parametrize("string", ["Viper 1 · 2.1 nm · 1.9×", "AVATAR fjord…", "Łódź → Ástor", "Сокол 2", "a\tb"])
@pytest.mark.parametrize("bold", [False, True])
def test_what_our_font_has_is_drawn_in_one_piece(string, bold):
    pygame.font.init()
    font = pygame.Font(FONTS_FOLDER / f"Inter-{'SemiBold' if bold else 'Regular'}.otf", 13)
    whole = font.render(string.replace("\t", " "), True, (255, 255, 255))
    surface = pygame.Surface((whole.width, 39))
    surface.blit(whole, whole.get_rect(midleft=(0, 13 + text.line_height(13) // 2)))
    assert np.array_equal(ink(string, 13, bold), pygame.surfarray.array_red(surface))


@pytest.mark.slow
@pytest.mark.parametrize("command", ["play", "drill"])
def test_launch_does_not_look_through_the_systems_fonts(command):
    script = (
        "import game.cli as cli, pygame.sysfont as fonts; "
        f"assert cli.main(['{command}', '--frames', '3']) == 0 and not fonts.is_init"
    )
    subprocess.run([sys.executable, "-c", script], cwd=ROOT, check=True)


@pytest.mark.parametrize("name", NAMES)
def test_a_name_is_legible_and_the_rest_of_its_label_is_ours(fonts, name):
    assert not missing_characters(name)
    # No letter is drawn as the missing-glyph box.
    assert len({ink(letter).tobytes() for letter in name[0] + name[2 % len(name) - 1] + "\u0378"}) == 3
    rest = " · 2.1 nm · 1.9×"
    assert np.array_equal(ink(name + rest), np.vstack([ink(name), ink(rest)]))


def test_hebrew_starts_at_the_right(fonts):
    rows = ink("לוווו").any(axis=0).nonzero()[0]
    columns = ink("לוווו")[:, rows[0]].nonzero()[0]  # Only lamed rises above the other letters.
    assert columns.min() > text.text_width("לוווו", 40) / 2


def test_arabic_is_joined_and_starts_at_the_right(fonts):
    drawn = ink("لسسس") > 127
    columns = drawn.any(axis=1).nonzero()[0]
    assert np.diff(columns).max() == 1
    assert drawn[:, drawn.any(axis=0).argmax()].nonzero()[0].min() > 0.75 * len(drawn)  # This finds the tall lam.


def test_devanagari_is_shaped(fonts):
    # The letters form one conjunct.
    assert text.text_width("क्ष", 40) < 0.75 * (text.text_width("क", 40) + text.text_width("ष", 40))


@pytest.mark.parametrize(
    ("line", "from_the_left"),
    [
        ("נשר זהב · 2.1 nm", ["זהב", "נשר", "· 2.1 nm"]),
        ("صقر 12 · 3 nm", ["12", "صقر", "· 3 nm"]),
        ("נשר 2.5 זהב", ["זהב", "2.5", "נשר"]),
        ("F-16 נשר 飛燕 참매", ["F-16", "נשר", "飛燕", "참매"]),
        ("נשר · صقر", ["נשר", "·", "صقر"]),
        ("נשר (זהב)", [")", "זהב", "(", "נשר"]),
        ("נשר (a/m.toml)", [")", "a/m.toml", "(", "נשר"]),
        ("صقر 12 1 · 2.1 nm · 1.9×", ["1", "12", "صقر", "· 2.1 nm · 1.9×"]),
        ("נשר F-16 2 · +3", ["F-16 2", "נשר", "· +3"]),
        ("12 נשר", ["נשר", "12"]),
        ("اضغط L لعرض.", [".", "لعرض", "L", "اضغط"]),
        ("Patrol. اضغط L لعرض.", ["Patrol.", ".", "لعرض", "L", "اضغط"]),
        ("נשר. Press L.", ["נשר", ". Press L."]),
        ("Aboard נשר 12 1", ["Aboard", "1", "12", "נשר"]),
        ("נֶשֶׁר…", ["…", "נֶשֶׁר"]),
    ],
)
def test_the_order_of_runs(fonts, line, from_the_left):
    assert [run.text.strip() for run in split_into_runs(line) if run.text.strip()] == from_the_left


def test_fit_and_wrap(fonts):
    line = " ".join(NAMES) + " and Viper 2"
    for width_px in range(70, 400, 23):
        cut, lines = text.truncate_text(line, 14, width_px), text.wrap_text(line, 14, width_px)
        assert all(text.text_width(each, 14) <= width_px for each in (cut, *lines))
        assert line.startswith(cut.removesuffix("…")) and " ".join(lines).replace("\u200e", "") == line


def test_any_installed_font_will_do(fonts, monkeypatch):
    monkeypatch.setattr(typefaces, "_PREFERRED", ())
    monkeypatch.setattr(typefaces, "_font_by_character", {})
    assert not missing_characters("".join(NAMES))


def test_with_only_a_broken_font_installed(monkeypatch, tmp_path):
    (tmp_path / "broken.ttf").write_text("not a font")
    monkeypatch.setattr(typefaces, "_font_by_character", {})
    monkeypatch.setattr(pygame.font, "get_fonts", lambda: ["broken"])
    monkeypatch.setattr(pygame.font, "match_font", lambda *_: str(tmp_path / "broken.ttf"))
    assert missing_characters("飛燕 Сокол\n飛 é") == "飛燕"
    assert fonts_for_characters("é") == [BUNDLED_FONT] and Path(font_path(BUNDLED_FONT)).is_file()


def test_any_text_draws():
    chance = np.random.default_rng(1)
    letters = [*"".join(NAMES), *" ()·…12.%a\0\u0301\u200d\ufe0f\ud800😀✈٣"]
    for _ in range(150):
        string = "".join(letters[n] for n in chance.integers(len(letters), size=chance.integers(8)))
        assert len(ink(string, 12)) == text.text_width(string, 12)


def test_check_names_the_letters_that_no_font_has(monkeypatch, tmp_path, capsys):
    monkeypatch.setattr(typefaces, "_font_by_character", {})
    monkeypatch.setattr(pygame.font, "get_fonts", list)
    (tmp_path / "m.toml").write_text('name = "飛燕 2"\nscale = 2', encoding="utf-8")
    assert main(["check", str(tmp_path / "m.toml"), "merge"]) == 0
    out = capsys.readouterr().out
    assert 'no installed font has "飛燕"' in out and out.count("font") == 1


@pytest.mark.parametrize(
    ("first", "second", "from_the_left"),
    [
        ("נשר זהב נשר זהב", "Tab זהב.", [".", "זהב", "Tab"]),
        ("נשר זהב נשר זהב", "Tab.", [".", "Tab"]),
        ("You are aboard", "נשר for now.", ["נשר", "for now."]),
    ],
)
def test_a_wrapped_line_keeps_its_sentences_direction(fonts, first, second, from_the_left):
    _, line = text.wrap_text(f"{first} {second}", 14, text.text_width(first, 14) + 2)
    assert [run.text.strip() for run in split_into_runs(line) if run.text.strip()] == from_the_left
