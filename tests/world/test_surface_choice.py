"""These tests check how a surface is named in a level, chosen by the player and carried by a recording."""

import json
from pathlib import Path

import pytest

from game.core.errors import InputError
from game.features.debrief.tacview.writer import decode_embedded_level, encode_embedded_level
from game.world.level import load_level, read_level
from game.world.world import World


def level_with(folder: Path, scenery: str) -> Path:
    path = folder / "level.toml"
    path.write_text(f"format = 1\n[scenery]\n{scenery}\n")
    return path


@pytest.mark.parametrize(
    ("line", "surface"), [("", "farmland"), ('surface = "snow"', "snow"), ('Surface = "DESERT"', "desert")]
)
def test_a_level_names_its_surface_in_any_letter_case(tmp_path: Path, line: str, surface: str) -> None:
    assert World(read_level(level_with(tmp_path, line))).at(0).scenery.surface == surface


@pytest.mark.parametrize("value", ['"tundra"', '"sea"', "3"])
def test_an_unknown_surface_is_refused_with_the_choices(tmp_path: Path, value: str) -> None:
    with pytest.raises(InputError, match=r"scenery\.surface: .*forest"):
        read_level(level_with(tmp_path, f"surface = {value}"))


def test_the_chosen_surface_outlives_a_reload_and_can_be_undone() -> None:
    first = World(load_level("patrol"))
    first.chosen_surface = "forest"
    second = World(load_level("patrol"))
    second.copy_choices(first, 0)
    assert second.at(5).scenery.surface == "forest"
    second.chosen_surface = None
    assert second.at(5).scenery.surface == "farmland"


def test_a_recording_carries_the_surface_and_leaves_farmland_unsaid() -> None:
    world = World(load_level("patrol"))
    assert "surface" not in json.loads(encode_embedded_level(world, 0))["scenery"]
    world.chosen_surface = "desert"
    file = decode_embedded_level({"tallyformat": "1", "tallylevel": encode_embedded_level(world, 0)})
    assert file is not None
    assert file.scenery.surface == "desert"
