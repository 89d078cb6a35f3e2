"""These tests check Flight Simulator .pal and .haz pairs, which they build from the format's description."""

import numpy as np
import pytest
from scenes import render

from game.core.errors import InputError
from game.models.catalogue import BUILT_IN
from game.optics.camera import Camera
from game.optics.screen import Screen
from game.optics.sightlines import Sightlines
from game.render.projection import Projection
from game.world.haze_table import load_haze_table
from game.world.level import load_level
from game.world.world import World

# The palette is 255 greys and a red for the haze. Each row halves the distance to mid grey, and the last is all red.
RED = (200, 40, 40)
PAL = bytes([grey for grey in range(255) for _ in range(3)]) + bytes(RED)
HAZ = bytes(128 + (min(index, 254) - 128) // 2**row for row in range(15) for index in range(256)) + bytes([255] * 256)


@pytest.fixture
def write(tmp_path):
    def write_pair(pal_name="day.pal", haz_name="day.haz", pal=PAL, haz=HAZ):
        for name, data in ((pal_name, pal), (haz_name, haz)):
            (tmp_path / name).parent.mkdir(exist_ok=True)
            (tmp_path / name).write_bytes(data)

    return write_pair


@pytest.fixture
def picture(tmp_path, write):
    """Render pixels of shape (x, y, 3) from 100 m up in 16 km visibility, so that a haze row is 1,001 m."""

    def draw(pitch_deg, flights="", eye_m=100):
        (tmp_path / "level.toml").write_text(f'[weather]\nvisibility = "16 km"\npalette = "Day.Pal"\n{flights}')
        scene = World(load_level(str(tmp_path / "level.toml"))).at(0)
        sightlines = Sightlines(scene, Camera.looking((0, 0, eye_m), 0, pitch_deg))
        return render(Projection(sightlines, Screen(96, 64, 10), BUILT_IN["dot"])).transpose(1, 0, 2)

    write()
    return draw


@pytest.mark.parametrize("typed", ["fs/day.pal", "FS/DAY.PAL", "Fs\\Day.haz"])
def test_names_in_any_letter_case(tmp_path, write, typed):
    write("Fs/DAY.PAL", "Fs/day.Haz")
    assert [path.read_bytes() for path in load_haze_table(typed, tmp_path).files] == [PAL, HAZ]


def test_only_changed_files_give_a_new_table(tmp_path, write):
    write()
    table = load_haze_table("day.pal", tmp_path)
    write()
    assert load_haze_table("DAY.HAZ", tmp_path) is table
    write(pal=PAL[:-3] + bytes([0, 0, 255]))
    assert load_haze_table("day.pal", tmp_path).haze_colour.tolist() == [0, 0, 1]
    write(haz=HAZ[:-256] + bytes(256))
    assert load_haze_table("day.pal", tmp_path).haze_colour.tolist() == [0, 0, 0]


def test_near_ground_takes_the_nearest_palette_entries(picture):
    ground = picture(-90)
    assert (np.ptp(ground, axis=2) == 0).all()


@pytest.mark.parametrize(("eye_m", "darkest", "lightest"), [(3500, 112, 143), (9500, 127, 128)])
def test_ground_goes_through_its_row(picture, eye_m, darkest, lightest):
    ground = picture(-90, eye_m=eye_m)
    assert darkest <= ground.min() <= ground.max() <= lightest


def test_the_last_row_is_the_haze_colour(picture):
    assert (picture(-90, eye_m=20_000) == RED).all()


def test_an_aircraft_fades_with_the_row_and_is_gone_at_the_last(picture):
    def change(range_km):
        flight = f'[[flight]]\nposition = ["0 m", "{range_km} km"]\naltitude = "1000 m"'
        return np.abs(picture(0, flight, 1000).astype(int) - picture(0, eye_m=1000)).max()

    assert change(1.5) > change(3.5) > change(15.5) == 0


@pytest.mark.parametrize(
    ("files", "words"),
    [
        ({"pal": b"RIFF" + PAL}, "day.pal: has 772 bytes. It must have 768"),
        ({"haz": HAZ[:-1]}, "day.haz: has 4,095 bytes. It must have 4,096"),
        ({"haz_name": "night.haz"}, "day.haz: there is no such file"),
        ({"haz": bytes(4096)}, "row 0 makes every colour the same"),
    ],
)
def test_refusals(tmp_path, write, files, words):
    write(**files)
    with pytest.raises(InputError, match=words):
        load_haze_table("day.pal", tmp_path)
