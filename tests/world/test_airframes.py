"""These tests check airframes against published sizes and the rules of a mesh, and users' airframe files."""

import random
import re
import tomllib

import numpy as np
import pytest
from places import ROOT

from game.core import folders
from game.core.errors import InputError
from game.world.airframes.airframe import load_airframe

# These are the published length, span and height of each type, in metres.
PUBLISHED_M = {
    "f16": (15.06, 9.96, 4.88),
    "f15": (19.43, 13.05, 5.63),
    "f18": (17.07, 11.43, 4.66),
    "mig21": (14.5, 7.15, 4.13),
    "su27": (21.94, 14.7, 5.93),
    "p51": (9.83, 11.28, 3.71),
    "bf109": (9.02, 9.92, 2.59),
    "spitfire": (9.12, 11.23, 3.48),
    "c172": (8.28, 10.91, 2.72),
    "kc135": (41.53, 39.88, 12.7),
    "camel": (5.72, 8.53, 2.59),
    "ju88": (14.4, 20.0, 4.85),
    "m2000": (14.36, 9.13, 5.2),
    "l39": (12.13, 9.46, 4.77),
}
FRONT, SIDE, TOP = (0, 1, 0), (1, 0, 0), (0, 0, 1)
SQUARE_FOOT_M2 = 0.09290304
MANUAL = (ROOT / "docs" / "reference" / "airframes.md").read_text(encoding="utf-8")
EXAMPLE = re.search(r"```toml\n(.*?)```", MANUAL, re.DOTALL)[1]
BRICK = """
[[body]]
shape = "box"
sections = [
    { aft_m = 0, width_m = 2, bottom_m = -1, top_m = 2 },
    { aft_m = 5, width_m = 2, bottom_m = -1, top_m = 2 },
]
"""
each_type = pytest.mark.parametrize("name", PUBLISHED_M)


@pytest.fixture
def load_text(tmp_path):
    def load(text):
        (tmp_path / "Mine.toml").write_bytes(text.encode())
        return load_airframe("Mine.toml", beside=tmp_path)

    return load


def presented_m2(mesh, towards, samples=160):
    """Return the silhouette's area, by counting the points of a grid that fall in a face turned to the eye."""
    towards = np.array(towards) / np.linalg.norm(towards)
    right = np.cross((0.3, 0.2, 0.9), towards)  # The grid is skewed, so that no thin wing lies along a row of points.
    right /= np.linalg.norm(right)
    faces = mesh.faces_m[mesh.normals @ towards > 1e-9] @ np.array([right, np.cross(towards, right)]).T
    low, high = faces.min(axis=(0, 1)), faces.max(axis=(0, 1))
    cell_m = (high - low) / samples
    covered = np.zeros((samples + 1, samples + 1), bool)
    for face in (faces - low) / cell_m:
        (x0, y0), (x1, y1) = face.min(axis=0).astype(int), face.max(axis=0).astype(int) + 1
        x, y = np.arange(x0, x1)[:, None] + 0.5, np.arange(y0, y1) + 0.5
        (ax, ay), (bx, by) = face.T[..., None, None], face[[1, 2, 3, 0]].T[..., None, None]
        covered[x0:x1, y0:y1] |= ((bx - ax) * (y - ay) >= (by - ay) * (x - ax)).all(axis=0)
    return covered.sum() * cell_m.prod()


def volume_m3(mesh):
    return (mesh.faces_m.mean(axis=1) * mesh.areas_m2).sum() / 3


def assert_keeps_the_rules(mesh):
    faces_m, sizes_m2 = mesh.faces_m, np.linalg.norm(mesh.areas_m2, axis=1)
    assert mesh.paint.shape == (len(faces_m), 3)
    assert sizes_m2.min() > 0

    edges_m = np.roll(faces_m, -1, axis=1) - faces_m
    assert np.linalg.norm(edges_m[:, [0, 1, 3]], axis=2).min() > 0, "only the last corner may repeat"
    off_plane_m = np.abs(np.einsum("fcx,fx->fc", edges_m, mesh.normals)).max(axis=1)
    assert (off_plane_m <= 0.005 * np.sqrt(sizes_m2)).all(), "flat"
    turns_m2 = np.einsum("fcx,fx->fc", np.cross(edges_m, np.roll(edges_m, -1, axis=1)), mesh.normals)
    assert turns_m2.min() > -1e-9, "convex"
    assert np.abs(mesh.areas_m2.sum(axis=0)).max() < 1e-4, "closed, and wound one way"

    def painted(faces_m):
        # The offset keeps round numbers off the boundaries of rounding.
        corners = (faces_m + 1e-7 * np.pi).round(5).tolist()
        return {(frozenset(map(tuple, face)), *paint) for face, paint in zip(corners, mesh.paint.tolist(), strict=True)}

    assert painted(faces_m) == painted(faces_m * (-1, 1, 1)), "symmetric"


def test_every_built_in_airframe_has_published_sizes():
    assert set(folders.files_by_id("airframe")) == set(PUBLISHED_M)


@each_type
def test_sizes_are_the_real_ones(name):
    airframe = load_airframe(name)
    sizes_m = (airframe.length_m, airframe.span_m, airframe.height_m)
    assert sizes_m == pytest.approx(PUBLISHED_M[name], rel=0.02)
    corners_m = airframe.parked_mesh.faces_m.reshape(-1, 3)
    assert np.ptp(corners_m, axis=0)[[1, 0, 2]] == pytest.approx(sizes_m)
    assert corners_m.min(axis=0)[1:] == pytest.approx((-airframe.length_m / 2, -airframe.stand_m))


@pytest.mark.parametrize(("towards", "area_ft2"), [(FRONT, 50), (SIDE, 280), (TOP, 540)])
def test_the_hornet_presents_the_areas_in_lincoln_laboratory_atc_151(towards, area_ft2):
    assert presented_m2(load_airframe("f18").mesh, towards) / SQUARE_FOOT_M2 == pytest.approx(area_ft2, rel=0.25)


@pytest.mark.parametrize(("name", "area_m2"), [("bf109", 16.2), ("spitfire", 22.48), ("ju88", 54.5), ("l39", 18.8)])
def test_a_straight_wing_has_its_published_wing_area(name, area_m2):
    wing = tomllib.loads((ROOT / "sprites" / f"{name}.toml").read_text(encoding="utf-8"))["surface"][0]["stations"]
    chords_m, outs_m = [each["back_m"] - each["front_m"] for each in wing], [each["out_m"] for each in wing]
    assert 2 * np.trapezoid(chords_m, outs_m) == pytest.approx(area_m2, rel=0.02)


@each_type
def test_the_canopy_suits_the_type(name):
    kinds = {"f16": "frameless", "mig21": "blown", "spitfire": "blown", "bf109": "framed"}
    kinds |= {"c172": "cabin", "kc135": "cabin", "camel": "frameless", "ju88": "framed"}
    seat = load_airframe(name).seat
    assert seat.canopy == kinds.get(name, "bubble")
    assert (seat.eye_m[0] < 0) == (seat.canopy == "cabin")


@pytest.mark.parametrize(
    ("text", "canopy", "eye_m"),
    [
        (EXAMPLE, "bubble", (0, 5.5 - 3.2, 1.05 - 0.17)),
        (EXAMPLE.replace("glass", "window"), "bubble", (0, 5.5 - 3.2, 1.05 - 0.17)),
        (EXAMPLE.replace("top_m =  0.7 }", "top_m =  1.0 }"), "framed", (0, 5.5 - 3.2, 1.05 - 0.17)),
        (EXAMPLE.replace("width_m = 0.7", "width_m = 1.0"), "cabin", (-0.25, 5.5 - 3.2, 1.05 - 0.17)),
        (BRICK, "bubble", (0, 1, 2.3)),
        ('canopy = " Cabin"\neye = { aft_m = 1, out_m = -0.4, up_m = 1.5 }' + BRICK, "cabin", (-0.4, 1.5, 1.5)),
    ],
    ids=["glass", "dome", "high back", "wide", "no canopy", "given"],
)
def test_the_seat_is_worked_out_from_the_shape_unless_it_is_given(load_text, text, canopy, eye_m):
    seat = load_text(text).seat
    assert (seat.canopy, seat.eye_m) == (canopy, pytest.approx(eye_m))


def test_windows_in_the_fuselage_leave_its_nose_and_tail_to_be_seen(load_text):
    rows = [f"{{ aft_m = {aft_m}, width_m = 0.8, bottom_m = 0, top_m = 1 }}" for aft_m in (0, 2, 4, 10)]
    rows[1] = rows[1].replace("}", ', colour = "glass" }')
    airframe = load_text(f'[colours]\nglass = "#000000"\n[[body]]\nshape = "box"\nsections = [{", ".join(rows)}]')
    assert volume_m3(airframe.unglazed_mesh) == pytest.approx(0.8 * 8)


def test_types_are_kept_as_spelt_without_their_spaces(load_text):
    assert load_text('types = [" L-39C ", ""]' + BRICK).types == ("L-39C",)


def test_a_resized_airframe_is_stretched_whole(load_text):
    big = load_text(EXAMPLE).resized(span_m=28.2, length_m=22)
    assert np.ptp(big.parked_mesh.faces_m.reshape(-1, 3), axis=0) == pytest.approx((28.2, 22, 8))
    assert (big.height_m, big.stand_m, *big.seat.eye_m) == pytest.approx((8, 2.8, 0, 4.6, 1.76))
    assert np.ptp(big.unglazed_mesh.faces_m[..., 1]) == pytest.approx(22)


@each_type
def test_meshes_keep_the_rules(name):
    airframe = load_airframe(name)
    for mesh in (airframe.mesh, airframe.parked_mesh, airframe.coarse_mesh):
        assert_keeps_the_rules(mesh)
        assert volume_m3(mesh) > 0
    assert len(airframe.mesh.faces_m) < 400


@each_type
def test_no_two_faces_fight_over_one_plane(name):
    mesh = load_airframe(name).parked_mesh
    middles_m = mesh.faces_m.mean(axis=1)
    above_m = np.einsum("fx,fgx->fg", mesh.normals, middles_m - middles_m[:, None])
    same_plane = (mesh.normals @ mesh.normals.T > 1 - 1e-7) & (np.abs(above_m) < 1e-4)
    np.fill_diagonal(same_plane, False)
    for face, other in np.argwhere(same_plane):
        corners_m = mesh.faces_m[face]
        sides = np.cross(np.roll(corners_m, -1, axis=0) - corners_m, middles_m[other] - corners_m) @ mesh.normals[face]
        assert sides.min() < 0


@each_type
def test_the_coarse_mesh_is_cheaper_and_looks_no_bigger(name):
    airframe = load_airframe(name)
    assert len(airframe.coarse_mesh.faces_m) < 0.4 * len(airframe.mesh.faces_m)
    # It must not present much less either, or a model that uses it would hide aircraft by accident.
    for towards, least in ((FRONT, 0.6), (SIDE, 0.75), (TOP, 0.8), ((2, 2, 1), 0.85)):
        assert least < presented_m2(airframe.coarse_mesh, towards) / presented_m2(airframe.mesh, towards) <= 1


@pytest.mark.parametrize("name", sorted(set(PUBLISHED_M) - {"c172"}))
def test_military_paint_is_darker_than_the_sky(name):
    mesh = load_airframe(name).mesh
    luminance = np.average(mesh.paint @ (0.2126, 0.7152, 0.0722), weights=np.linalg.norm(mesh.areas_m2, axis=1))
    assert 0.18 < luminance < 0.32


def test_a_brick_is_six_outward_faces(load_text):
    brick = load_text(BRICK)
    assert (brick.id, brick.name, len(brick.mesh.faces_m)) == ("mine", "Mine", 6)
    assert (brick.length_m, brick.span_m, brick.height_m, brick.stand_m) == (5, 2, 3, 1)
    assert volume_m3(brick.mesh) == pytest.approx(30)
    assert [presented_m2(brick.mesh, way) for way in (FRONT, SIDE, TOP)] == pytest.approx([6, 15, 10], rel=0.01)


@pytest.mark.parametrize(
    ("root", "tip", "length_m"),
    [
        ("out_m = 0", "out_m = 4", 8),
        ("up_m = 0", "up_m = 4", 4),
        ("up_m = 0", "up_m = -4", 4),
        ("out_m = 1", "out_m = 4, up_m = 4", 10),
    ],
)
def test_surfaces_face_outward_and_have_their_thickness(load_text, root, tip, length_m):
    stations = f"{{ {root}, front_m = 1, back_m = 3 }}, {{ {tip}, front_m = 1, back_m = 3 }}"
    mesh = load_text(f"{BRICK}[[surface]]\nthickness_percent = 10\nstations = [{stations}]").mesh
    assert volume_m3(mesh) == pytest.approx(30 + length_m * 2 * 0.2 / 2)


def test_undersides_take_their_own_paint(load_text):
    mesh = load_text('[colours]\npaint = "#ff0000"\nunderside = "#0000ff"' + BRICK).mesh
    for normal, paint in zip(mesh.normals, mesh.paint.tolist(), strict=True):
        assert paint == ([0, 0, 1] if normal[2] < 0 else [1, 0, 0])


def test_the_manuals_example_is_the_size_it_says(load_text):
    trainer = load_text(EXAMPLE)
    assert (trainer.length_m, trainer.span_m, trainer.height_m) == pytest.approx((11, 9.4, 4))
    assert_keeps_the_rules(trainer.parked_mesh)


def test_an_airframe_in_the_users_folder_has_an_id(home):
    (home / "airframes").mkdir(parents=True)
    (home / "airframes" / "Trainer.toml").write_text(EXAMPLE, encoding="utf-8")
    assert load_airframe("TRAINER").name == "Jet trainer"


def test_a_file_is_read_again_only_when_it_changes(load_text):
    assert load_text(BRICK) is load_text(BRICK)
    assert load_text(BRICK.replace("aft_m = 5", "aft_m = 6")).length_m == 6


@pytest.mark.parametrize(
    "retype",
    [
        lambda text: "\ufeff" + text,
        lambda text: text.replace("\n", "\r\n"),
        str.upper,
        lambda text: text.replace('"glass"', '" Glass "'),
    ],
    ids=["bom", "crlf", "capitals", "colour name"],
)
def test_other_ways_of_saving_give_the_same_airframe(load_text, retype):
    clean, retyped = load_text(EXAMPLE).parked_mesh, load_text(retype(EXAMPLE)).parked_mesh
    assert np.array_equal(clean.faces_m, retyped.faces_m)
    assert np.array_equal(clean.paint, retyped.paint)


@pytest.mark.parametrize(
    ("right", "wrong", "message"),
    [
        ('"glass"', '"glas"', 'body[2].colour: there is no colour "glas". Did you mean "glass"?'),
        ('"#55595e"', '"#555"', 'body[1].sections[1].colour: "#555" is not a colour'),
        ('"#2b3a48"', "[43, 58, 72]", 'colours.glass: "[43, 58, 72]" is not a colour'),
        ("glass =", 'PAINT = "#000000"\nglass =', "colours.paint: is given twice"),
        ("top_m = 0.70", 'top_m = 0.7, colour = "glass"', "body[2].sections[3].colour: a colour runs from its row"),
        ('"dome"', '"doom"', 'body[2].shape: "doom" is not known. Did you mean "dome"?'),
        ("width_m = 1.2", "width = 1.2", 'body[1].sections[3]: unknown key "width". Did you mean "width_m"?'),
        ("width_m = 1.2", "width_m = nan", "body[1].sections[3].width_m: nan is not a finite number"),
        ("width_m = 1.2", "width_m = 1200", "body[1].sections[3].width_m: expected a number of at most 150"),
        ("width_m = 1.2", "width_m = 1e-9", "body[1].sections[3]: has no width or height"),
        ("width_m = 0.4, bottom_m = -0.3", "width_m = 0, bottom_m = -0.3", "body[3].sections: both have no width"),
        ("aft_m =  5.0", "aft_m = 1.5", "body[1].sections[3]: aft_m is not behind the section before"),
        ("top_m = 1.05", "top_m = 0.1", "body[2].sections[2]: top_m is below bottom_m"),
        ("rake_m = 0.3", "rake_m = 4", "body[3].sections[2]: cuts through the section before"),
        ("back_m = 7.5", "back_m = 6", "surface[1].stations[2]: back_m is ahead of front_m"),
        ("up_m = 2.6", "up_m = 0.3", "surface[3].stations[2]: is no nearer the tip"),
        ("out_m = 4.7", "out_m = 80", "is 11 m long, 160 m wide"),
        ("stand_m = 1.4", "stand_m = 0.2", "stand_m: 0.2 puts the lowest part underground. Use at least 0.600."),
        ("top_m = -0.3\n", "top_m = -1.3\n", "gear[2].top_m: -1.3 is not above the axle"),
        ("[colours]", 'canopy = "buble"\n[colours]', 'canopy: "buble" is not known. Did you mean "bubble"?'),
        ("[colours]", "eye = { aft_m = 3, up_m = 85 }\n[colours]", "eye.up_m: is 82.4 m clear of the airframe"),
        ("[colours]", "eye = { aft_m = 3 }\n[colours]", 'eye: the key "up_m" is missing'),
        ("[colours]", 'types = "L-39C"\n[colours]', "types: expected a list, got text in quotes"),
        ("[[gear]]", BRICK * 11 + "[[gear]]", "body: expected a list of length at most 24"),
        (EXAMPLE, BRICK.replace("aft_m = 5", "aft_m = 0.1"), "at least 0.5 m long"),
        (EXAMPLE, "format = 1", 'the key "body" is missing'),
        (EXAMPLE, "", "is empty"),
    ],
    ids=lambda text: text[:24],
)
def test_a_bad_file_is_refused_by_name(load_text, right, wrong, message):
    with pytest.raises(InputError, match=rf"Mine\.toml: .*{re.escape(message)}"):
        load_text(EXAMPLE.replace(right, wrong))


@pytest.mark.slow
def test_a_mangled_file_is_refused_or_keeps_the_rules(load_text):
    rng = random.Random(1)
    values = ["0", "0", "0.001", "1e-9", "-0.3", "0.3", "1", "2.5", "-4", "149", "1e300", "inf", "true", '"x"', "[]"]
    loaded = 0
    for _ in range(200):
        text = re.sub('"dome"|"box"', lambda _: rng.choice(['"round"', '"box"', '"hex"', '"dome"']), EXAMPLE)
        for _ in range(rng.randint(1, 3)):
            start, end = rng.choice(list(re.finditer(r"(?<== ) *-?[0-9.]+", text))).span()
            text = text[:start] + rng.choice(values) + text[end:]
        if rng.random() < 0.2:
            text = text.replace(rng.choice(text.splitlines()), "", 1)
        try:
            airframe = load_text(text)
        except InputError as error:
            assert "Mine.toml: " in str(error)
            continue
        loaded += 1
        assert_keeps_the_rules(airframe.parked_mesh)
        assert_keeps_the_rules(airframe.coarse_mesh)
        assert_keeps_the_rules(airframe.unglazed_mesh)
        assert np.isfinite(airframe.seat.eye_m).all()
    assert loaded > 25
