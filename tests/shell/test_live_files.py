"""These tests check that levels and models reload when their files are saved or dropped on the window."""

import tomllib
from pathlib import Path

import pygame
import pytest
from places import DATA
from scenes import NM, rgb, still, write_level

from game.core.folders import locate_file
from game.core.saving import save

pytestmark = pytest.mark.filterwarnings("ignore::game.core.errors.ParseWarning")
DOUBTFUL = '[camera]\naltitude = "3.048 m"\n'
CAMERA = '[camera]\naltitude = "3000 m"\n'


def drop(rig, path):
    rig.send(pygame.DROPFILE, file=str(path))
    rig.run(0.3)


def test_a_saved_level_reloads_within_a_second_and_keeps_the_camera_and_the_selection(play, tmp_path):
    path = write_level(tmp_path, CAMERA + still(more='name = "Old"'))
    rig = play(path)
    rig.press("TAB")
    rig.game.camera_control.look(33, 0)
    write_level(tmp_path, "[camera]\nheading = 200\n" + still("kc135") + still(more='name = "Old"'))
    rig.run(0.8)
    assert len(rig.game.world.fleet) == 2
    assert rig.game.selected == 1
    assert rig.projection.sightlines.camera.heading_deg == pytest.approx(33)


@pytest.mark.parametrize(
    ("left", "aboard", "followed"), [("A", 0, None), ("B", 0, None), ("CA", 1, 0), ("", None, None)]
)
def test_a_reload_never_leaves_you_following_yourself_or_nothing(play, tmp_path, left, aboard, followed):
    def level(names):
        flights = (still(north=1000 * (1 + "ABC".index(name)), more=f'name = "{name}"') for name in names)
        return write_level(tmp_path, CAMERA + "".join(flights))

    rig = play(level("AB"))
    rig.game.selected = 0
    rig.press("v", "f")
    assert (rig.game.camera_control.aboard, rig.game.selected, rig.game.following) == (0, 1, True)
    level(left)
    rig.run(0.8)
    assert (rig.game.camera_control.aboard, rig.game.selected) == (aboard, followed)
    assert rig.game.following == (followed is not None)


def test_a_new_level_leaves_the_map_of_another_window_open(play, tmp_path):
    rig = play()
    rig.press("n", "m", "m")
    rig.window = rig.desktop.windows[1]
    rig.press("m")
    drop(rig, write_level(tmp_path, CAMERA + still()))
    assert [window.view.map.mode for window in rig.desktop.windows] == ["full", "off"]


def test_a_broken_save_shows_its_error_until_it_is_mended(play, tmp_path):
    rig = play(write_level(tmp_path, CAMERA + still()))
    clean = rgb(rig.window.surface)
    write_level(tmp_path, CAMERA + still("own.toml"))
    rig.run(0.8)
    assert "own.toml" in rig.game.notices.problems["level"]
    assert rig.game.world.fleet.airframes[0].id == "f16"
    assert (rgb(rig.window.surface) != clean).any()
    (tmp_path / "own.toml").write_bytes(locate_file("airframe", "p51").read_bytes())
    rig.run(1)
    assert not rig.game.notices.problems
    assert rig.game.world.fleet.airframes[0].id == "own"


@pytest.mark.slow
def test_a_dropped_model_goes_on_show_and_follows_its_file(play, tmp_path):
    rig, path = play(), tmp_path / "mine.toml"
    for text, scale, broken in (('scale = "3"', 3, False), ('scale = "3 +"', 3, True), ('scale = "4.5"', 4.5, False)):
        first = not path.exists()
        path.write_text(text)
        drop(rig, path) if first else rig.run(0.8)
        assert rig.projection.scale[0] == scale
        assert bool(rig.game.notices.problems) == broken
    rig.press(".", ",")
    assert rig.projection.scale[0] == 4.5


def test_a_formula_that_fails_in_flight_gives_way_to_true_size(play, tmp_path):
    rig, path = play(), tmp_path / "mine.toml"
    path.write_text('scale = "1 + 1 / (width_px - 777)"')
    drop(rig, path)
    rig.resize((777, 500))
    assert rig.projection.model.id == "none"
    assert "mine.toml: scale" in rig.game.notices.problems[rig.window]
    path.write_text('scale = "2.5"')
    rig.run(0.8)
    assert (rig.projection.scale[0], rig.game.notices.problems) == (2.5, {})


def test_the_error_of_a_model_goes_when_the_model_does(play, tmp_path):
    rig, path = play(), tmp_path / "mine.toml"
    path.write_text('scale = "2"')
    drop(rig, path)
    path.unlink()
    rig.run(0.8)
    assert rig.game.notices.problems
    rig.press("1")
    rig.run(0.3)
    assert not rig.game.notices.problems


def test_dropped_levels_airframes_and_palettes_open(play, tmp_path):
    rig = play()
    drop(rig, write_level(tmp_path, 'title = "日本語 и кириллица"\n' + still(north=NM)))
    assert rig.game.world.level.title == "日本語 и кириллица"
    drop(rig, locate_file("airframe", "c172"))
    assert rig.game.world.fleet.airframes[0].id == "c172"
    (tmp_path / "GREY.PAL").write_bytes(bytes(value for value in range(256) for _ in range(3)))
    (tmp_path / "grey.haz").write_bytes(
        bytes((value * (15 - row) + 200 * row) // 15 for row in range(16) for value in range(256))
    )
    drop(rig, tmp_path / "grey.haz")
    red, green, blue, _ = rig.window.surface.get_at((400, 420))
    assert red == green == blue


@pytest.mark.parametrize("name", ["missing.toml", "folder", "picture.png"])
def test_a_useless_drop_is_reported_and_changes_nothing(play, tmp_path, name):
    (tmp_path / "folder").mkdir()
    (tmp_path / "picture.png").write_bytes(b"\x89PNG\xff")
    rig = play()
    drop(rig, tmp_path / name)
    assert name in rig.game.notices.message
    assert Path(rig.game.world.level.path).stem == "patrol"


def test_a_save_that_leaves_the_file_empty_keeps_the_level(play, tmp_path):
    rig = play(write_level(tmp_path, CAMERA + still()))
    write_level(tmp_path, "")
    rig.run(0.8)
    assert "is empty" in rig.game.notices.problems["level"]
    assert len(rig.game.world.fleet) == 1


@pytest.mark.parametrize("broken", ["[camera", "[camra]", still("missing.toml")])
def test_a_broken_save_is_parsed_once(play, tmp_path, monkeypatch, broken):
    rig, parsed, loads = play(write_level(tmp_path, CAMERA + still())), [], tomllib.loads
    monkeypatch.setattr(tomllib, "loads", lambda text: parsed.append(text) or loads(text))
    save(tmp_path / "level.toml", broken.encode())
    rig.run(4, 0.25)
    assert parsed == [broken]
    assert "level" in rig.game.notices.problems


@pytest.mark.parametrize(
    ("text", "names"),
    [
        (still("new/own.toml"), ["new/own.toml"]),
        (still("own"), ["home/airframes/Own.toml"]),
        ('[weather]\npalette = "fs/grey.pal"', ["FS/GREY.PAL", "FS/Grey.haz"]),
    ],
)
def test_a_level_is_mended_in_a_file_that_only_it_names(play, tmp_path, text, names):
    rig = play(write_level(tmp_path, CAMERA))
    write_level(tmp_path, text)
    for name in names:
        good = {".toml": "airframe.toml", ".pal": "grey.pal", ".haz": "grey.haz"}[Path(name).suffix.lower()]
        for data in (b"?", (DATA / "format-1" / good).read_bytes()):
            rig.run(1, 0.25)
            assert "level" in rig.game.notices.problems
            save(tmp_path / name, data)
    rig.run(1, 0.25)
    assert not rig.game.notices.problems


@pytest.mark.parametrize("way", ["launch", "drop", "menu", "reload"])
def test_a_number_with_two_readings_is_reported_until_it_is_mended(play, home, way):
    path = home / "levels" / "mine.toml"
    save(path, (CAMERA if way == "reload" else DOUBTFUL).encode())
    rig = play("mine" if way in ("launch", "reload") else "patrol")
    if way == "drop":
        drop(rig, path)
    elif way == "menu":
        rig.press("ESCAPE")
        rig.choose("Look around", "mine")
    elif way == "reload":
        save(path, DOUBTFUL.encode())
    rig.run(1, 0.25)
    assert rig.game.notices.message.startswith('mine.toml: camera.altitude: "3.048 m" could mean 3048 or 3.048')
    save(path, CAMERA.encode())
    rig.run(1, 0.25)
    assert rig.game.notices.message == "Reloaded mine.toml."


def test_a_warning_about_a_model_outlasts_a_passing_message(play, tmp_path):
    rig = play()
    save(tmp_path / "mine.toml", b'coarse_beyond = "1.852 m"')
    drop(rig, tmp_path / "mine.toml")
    rig.press("h")
    assert "haze" in rig.game.notices.message
    rig.game.notices.update(10)
    assert "mine.toml: coarse_beyond" in rig.game.notices.message
