"""These tests check the reading of level files as people and editors save them, and of files that exceed the limits."""

import random
import re
import time

import numpy as np
import pytest
from msgspec import inspect
from places import ROOT

from game.core.errors import InputError
from game.world.level import LevelFile, load_level
from game.world.world import World

MANUAL = (ROOT / "docs" / "reference" / "levels.md").read_text(encoding="utf-8")
EXAMPLE = re.search(r"```toml\n(.*?)```", MANUAL, re.DOTALL)[1]
FLIGHT = "[[flight]]\n"


@pytest.fixture
def load_text(tmp_path):
    def load(text, encoding="utf-8"):
        (tmp_path / "mine.toml").write_bytes(text.encode(encoding))
        return load_level(str(tmp_path / "mine.toml"))

    return load


def contents(level):
    return (
        level.start,
        level.forecast,
        level.scenery,
        level.flights[0].orbit,
        World(level).at(9).traffic.position_m.tolist(),
    )


def test_the_example_in_the_manual(load_text):
    level = load_text(EXAMPLE)
    assert level.names == ("Viper 1", "Viper 2", "Bandit", "Texaco")
    assert level.selected == 2
    assert World(level).at(0).traffic.position_m[2] == pytest.approx([1852, 5556, 2743.2])
    assert World(level).weather_at(150).visibility_m == pytest.approx(12.5 * 1852)


def test_the_manual_lists_every_key():
    def keys(shape):
        for field in getattr(shape, "fields", ()):
            yield field.name
            yield from keys(field.type)
        for inner in getattr(shape, "types", ()) or filter(None, [getattr(shape, "item_type", None)]):
            yield from keys(inner)

    assert [key for key in keys(inspect.type_info(LevelFile)) if f"`{key}`" not in MANUAL] == []


@pytest.mark.parametrize(
    "vary",
    [
        lambda text: "\ufeff" + text.replace("\n", "\r\n"),
        lambda text: text.replace(" ", "\u00a0"),
        lambda text: text.replace(" = ", "\t=\t").replace("\n", "  \n\n  ").rstrip(),
        lambda text: text.replace('"', "'"),
        lambda text: text.upper().replace("BANDIT", "Bandit", 1),
        lambda text: text.replace("000 ft", ",000ft"),
        lambda text: text.replace("format = 1", ""),
    ],
    ids=["notepad", "web page", "spacing", "single quotes", "capitals", "thousands", "no format"],
)
def test_a_variant_reads_as_the_clean_file(load_text, vary):
    assert vary(EXAMPLE) != EXAMPLE
    assert contents(load_text(vary(EXAMPLE))) == contents(load_text(EXAMPLE))


@pytest.mark.parametrize("title", ["Patrouille aérienne", "Воздушный бой", "空中戦 ✈"])
def test_titles_in_other_scripts(load_text, title):
    assert load_text(f'title = "{title}"').title == title


def test_another_encoding_is_refused_by_name(load_text):
    with pytest.raises(InputError, match="Save it again with the encoding UTF-8"):
        load_text(EXAMPLE, "utf-16")


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("format = 2\nwind = 3", "format: 2 is newer"),
        ('format = "1"', "no quotes"),
        ('titel = "x"', 'Did you mean "title"'),
        (FLIGHT * 2 + "orbit = { center = [] }", r'flight\[2\].orbit: unknown key "center". Did you mean "centre"'),
        (FLIGHT + 'aircraft = "f-16"', r'flight\[1\].aircraft: .*Did you mean "f16"'),
        (FLIGHT + 'formation = "echlon"', 'Did you mean "echelon"'),
        (FLIGHT + "altitude = 9000", r"flight\[1\].altitude: .* no unit"),
        (FLIGHT + "heading = nan", "heading: nan is not a finite number"),
        (FLIGHT + "count = 0", "count: expected a whole number of at least 1"),
        (FLIGHT + "orbit = {}\nheading = 0", "an orbit sets the position and heading"),
        ((FLIGHT + "count = 10001\n") * 2, "20,002 aircraft are over the limit of 20,000"),
        ("[flight]", r"\[\[flight\]\]"),
        ("[camera]\npitch = -inf", "camera.pitch: -inf is not a finite"),
        ("[camera]\nfov = 1\nFOV = 2", "given twice"),
        ('[camera]\nselect = "Viper"', "camera.select: no aircraft"),
        ('[[weather.change]]\nat = "1 s"\ncloud_cover = 1', "no cloud layer to change"),
        (FLIGHT + "heading = 090", 'line 2.*"heading = 090".*no 0 in front'),
        ("[weather]\ncloud_cover = 0,3", "with a point"),
        ("title = “Mine”", "straight quotes"),
        ('[weather]\npalette = "C:\\Users\\day.pal"', "backslash"),
        ("```toml\nformat = 1\n```", "Remove it"),
        ("format = 1\rabout = ''\r", "line endings"),
        ("#" * 2_000_001, "limit of 2 MB"),
        (" " * 1_000_000 + "title", "not valid TOML"),
        ("title = " + "[" * 100_000, "nested too deeply"),
        ("a." * 100_000 + "b = 1", "nested too deeply"),
        ("title = {" + "a." * 100_000 + "b = 1}", "nested too deeply"),
        (FLIGHT + "altitude = " + ("{" + "a." * 30 + "b = ") * 100 + "1" + "}" * 100, "nested too deeply"),
        (FLIGHT + "altitude = 0x" + "f" * 5000, "too large a number"),
        (FLIGHT + 'aircraft = "~a\\u0000"', "null character"),
    ],
    ids=lambda text: ascii(text[:30]),
)
def test_a_refusal_is_quick_and_names_the_file_and_the_fix(load_text, text, words):
    started = time.process_time()
    with pytest.raises(InputError, match=f"mine.toml: .*{words}"):
        load_text(text)
    assert time.process_time() - started < 2


def test_a_level_in_the_users_folder_is_found_in_any_letter_case(home):
    (home / "levels").mkdir(parents=True)
    (home / "levels" / "Dawn.TOML").write_text(FLIGHT)
    assert load_level("DAWN").title == "Dawn"


@pytest.mark.slow
def test_no_edit_to_a_level_crashes_it(load_text):
    chance = random.Random(4)
    values = ["0", "-1", "1e308", "nan", "true", '""', '"0 m"', '"0 s"', '"2000 nm"', "[]", "[1, 2]", "{}", "[{}]"]
    values += ["1979-05-27", '"."', '"~x/y"', '"unlimited"', '["2000 nm", "-2000 nm"]', "360", "9" * 30]
    accepted = 0
    for _ in range(500):
        lines = EXAMPLE.splitlines()
        row = chance.randrange(len(lines))
        line, column = lines[row], chance.randint(0, len(lines[row]))
        lines[row] = chance.choice(
            [
                f"{line.partition('=')[0]}= {chance.choice(values)}",
                line[:column] + chance.choice("[]{}\"'=.,\\\n\0é9-") + line[column + 1 :],
                chance.choice(lines),
            ]
        )
        try:
            level = load_text("\n".join(lines))
        except InputError:
            continue
        accepted += 1
        assert np.isfinite(World(level).at(100).traffic.axes).all()
    assert accepted > 50
