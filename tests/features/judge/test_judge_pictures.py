"""These tests judge pictures that can mislead: dull skies, cloud edges, HUD boxes, HDR, crops and moved views.

The pictures in tests/data/screenshots were made for this project. Three are Tally's own, and the rest are drawn.
"""

import json

import numpy as np
import pygame
import pytest
from own_shots import as_jpeg
from xvfb import ROOT

import game as tallysim
from game.cli import main
from game.core.errors import InputError
from game.core.jobs import finish
from game.features.judge.measurement import measure_screenshot
from game.features.judge.screenshot import Screenshot, load_screenshot
from game.features.judge.selection import Selection
from game.optics.screen import Screen

FOLDER = ROOT / "tests/data/screenshots"
SMALL = "--at 300,200 --display 27-1440p"
LARGE = "--at 960,452 --display 24-1080p"


@pytest.fixture
def judge(capsys, monkeypatch):
    monkeypatch.chdir(FOLDER)

    def run(words, *paths, code=0):
        assert main(["judge", "--format=json", *words.split(), *map(str, paths)]) == code
        out, err = capsys.readouterr()
        return err if code else json.loads(out)

    return run


@pytest.mark.slow
def test_an_evening_sky_is_sky_and_the_aircraft_is_harder_to_see_than_in_life(judge):
    data = judge(f"low-sun.png {LARGE} --range 3nm")
    assert (data["background"], data["verdict"]) == ("sky", "harder")
    assert data["margin"] == pytest.approx(2.0, rel=0.05)
    assert data["real_margin_low"] < 5.5 < data["real_margin_high"]  # The inspector gave both figures.


@pytest.mark.slow
def test_a_grey_sky_is_sky(judge):
    data = judge(f"overcast-sky.png {SMALL} --range 4nm")
    assert (data["background"], data["real_margin"]) == ("sky", pytest.approx(4.5, rel=0.1))


@pytest.mark.parametrize("at", ["300,200", "303,197", "297,203"])
@pytest.mark.slow
def test_a_jet_at_the_edge_of_cumulus_is_found_whole(judge, at):
    alone = judge(f"cumulus-near-jet.png --at {at} --display 27-1440p")
    paired = judge(f"cumulus-near-jet.png {SMALL} --without cumulus-empty.png")
    assert alone["rect"] == paired["rect"] == [270, 182, 61, 37]
    assert alone["margin"] == pytest.approx(paired["margin"], rel=0.2)
    assert paired["margin"] > 5  # Anyone finds this jet easy to see.


@pytest.mark.slow
def test_a_hud_box_changes_nothing(judge):
    bare, boxed = judge(f"box-none.jpg box-round-target.jpg {SMALL}")["pictures"]
    assert boxed["rect"] == bare["rect"]
    assert [bare["margin"], boxed["margin"]] == pytest.approx([92, 92], rel=0.03)


def test_hdr_is_refused_with_the_fix(judge):
    assert "HDR screenshots off" in judge(f"hdr.png {LARGE}", code=2)


def test_a_crop_with_the_shape_of_a_screen_is_asked_about(judge, tmp_path):
    pygame.image.save(pygame.image.load(FOLDER / "noon.png").subsurface(0, 0, 1280, 720), path := tmp_path / "crop.png")
    question = judge(LARGE, path, code=2)
    assert "--size 1920x1080" in question and "--size 1280x720" in question
    assert judge(f"{LARGE} --size 1920x1080", path)["margin"] == pytest.approx(4.0, rel=0.03)
    assert judge(f"{LARGE} --size 1280x720", path)["size_px"] == [1280, 720]


@pytest.mark.parametrize("option", ["--without", "--reversed"])
def test_a_view_that_has_moved_is_refused(judge, tmp_path, option):
    moved = pygame.image.load(FOLDER / "noon.png")
    moved.scroll(3, 0)
    pygame.image.save(moved, path := tmp_path / "moved.png")
    assert "the view has moved by about 3 px in moved.png" in judge(f"noon.png {LARGE} {option}", path, code=2)


def shifted(picture, down, across):
    return Screenshot("other.png", np.roll(picture.pixels, (down, across), (0, 1)))


@pytest.mark.parametrize("form", [lambda picture: picture, as_jpeg], ids=["png", "jpeg"])
@pytest.mark.parametrize("shift_px", [(0, 1), (-2, 3), (20, 0), (0, 150)])
def test_an_empty_view_that_has_moved_any_way_is_refused(shift_px, form):
    jet, empty = (load_screenshot(FOLDER / f"cumulus-{name}.png") for name in ("near-jet", "empty"))
    with pytest.raises(InputError, match="fix the camera"):
        finish(measure_screenshot(form(jet), Selection(300, 200), Screen(), form(shifted(empty, *shift_px))))


@pytest.mark.parametrize("name", ["overcast-sky.png", pytest.param("box-none.jpg", marks=pytest.mark.slow)])
@pytest.mark.parametrize("shift_px", [(0, 0), (0, 1), (3, 0), (-2, 3)])
def test_on_a_plain_sky_an_aircraft_that_has_only_moved_is_still_there(name, shift_px):
    picture = load_screenshot(FOLDER / name)
    with pytest.raises(InputError, match=r"aircraft is still in other\.png"):
        finish(measure_screenshot(picture, Selection(300, 200), Screen(), shifted(picture, *shift_px)))


@pytest.mark.slow
def test_aspect_is_read_from_a_jet_that_is_turned_round_and_not_from_a_dot(judge, tmp_path):
    for name, source in (("jet", "box-none.jpg"), ("dot", "overcast-sky.png")):
        picture = pygame.image.load(FOLDER / source).subsurface(0, 0, 599 + (name == "jet"), 400)
        pygame.image.save(picture, tmp_path / f"{name}.png")
        pygame.image.save(pygame.transform.flip(picture, True, False), tmp_path / f"{name}-turned.png")
    jet, dot = (
        judge(f"{SMALL} --range 1nm", tmp_path / f"{name}.png", "--reversed", tmp_path / f"{name}-turned.png")
        for name in ("jet", "dot")
    )
    assert 5 < jet["aspect_margin"] < jet["margin"]
    assert 1 < jet["real_aspect_margin"] < jet["real_margin"]
    assert dot["aspect_margin"] < 0.1
    assert "aspect_margin" not in judge(f"box-none.jpg {SMALL}")


def test_a_jpeg_of_a_speck_cannot_show_aspect():
    picture = as_jpeg(load_screenshot(FOLDER / "overcast-sky.png"))
    with pytest.raises(InputError, match="as PNGs"):
        finish(measure_screenshot(picture, Selection(300, 200), Screen(), turned=picture))


@pytest.mark.slow
def test_any_loose_box_finds_the_jet_and_no_cloud():
    picture = load_screenshot(FOLDER / "cumulus-near-jet.png")
    for left, top, right, bottom in np.random.default_rng(0).integers(0, 70, (12, 4)).tolist():
        box = Selection(270 - left, 182 - top, (61 + left + right, 37 + top + bottom))
        assert finish(measure_screenshot(picture, box, Screen())).outline == (270, 182, 61, 37), box


@pytest.mark.slow
def test_finding_nothing_among_clouds_is_no_verdict_until_the_empty_view_is_given(judge, capsys):
    words = f"cumulus-near-jet.png cumulus-empty.png {SMALL} --range 0.3nm --background sky"
    unsure = judge(words)["pictures"][1]
    assert [unsure[key] for key in ("rect", "verdict", "margin_high", "needs_without")] == [None, None, None, True]
    assert main(["judge", *words.split()]) == 0
    text = capsys.readouterr().out
    assert "--without" in text and not any(each in text for each in ("shows only", "harder", "shows nothing"))
    sure = judge(f"{words} --without cumulus-empty.png")["pictures"][1]
    assert [sure[key] for key in ("verdict", "margin_high", "needs_without")] == ["harder", 0, False]


def save_rendered(path, model, range_m, **options):
    """Save an aircraft in the middle of 300×300 px of sky on a 24 in monitor, and return the words that judge it."""
    picture = tallysim.render_aircraft(model, range_m, "24-1080p", side_px=300, **options)
    pygame.image.save(pygame.surfarray.make_surface(picture.swapaxes(0, 1)), path)
    return ["judge", str(path), "--display=24-1080p"]


@pytest.mark.slow
def test_a_box_is_asked_for_only_if_pieces_stand_apart(capsys, tmp_path):
    tanker = save_rendered(tmp_path / "tanker.png", "aliased", 1500, aircraft="kc135", aspect="front")
    jet = ["judge", str(FOLDER / "cumulus-near-jet.png"), "--display=27-1440p"]
    for words, where, asks in (
        (tanker, "--at=150,150", True),
        (tanker, "--box=120,135,60,30", False),
        (jet, "--at=300,200", False),
    ):
        assert main([*words, where]) == 0
        assert ("give --box" in capsys.readouterr().out) == asks


@pytest.mark.slow
@pytest.mark.parametrize("range_m", [300, 400, 500])
def test_the_faint_wings_of_a_head_on_aircraft_in_a_jpeg_are_part_of_it(judge, tmp_path, range_m):
    for name in ("a.png", "a.jpg"):
        save_rendered(tmp_path / name, "none", range_m, aircraft="c172", aspect="front")
    exact, lossy = judge("--at 150,150 --display 24-1080p", tmp_path / "a.png", tmp_path / "a.jpg")["pictures"]
    assert lossy["margin"] == pytest.approx(exact["margin"], rel=0.1)
    assert lossy["rect"][2] == pytest.approx(
        11 * 1663 / range_m, rel=0.15
    )  # This is its span, at a focal length in px.


@pytest.mark.slow
@pytest.mark.parametrize(
    ("model", "aircraft", "drawn_m", "typed_m", "asks"),
    [
        ("none", "f16", 2000, 2000, False),
        ("serfoss", "f16", 5000, 5000, False),
        ("matched", "f16", 2000, 2000, False),
        ("dot-2", "f16", 30_000, 30_000, False),
        ("none", "kc135", 2000, 2000, True),
        ("none", "f16", 6000, 600, True),
    ],
)
def test_a_size_that_rules_out_the_default_aircraft_gets_a_question(
    capsys, tmp_path, model, aircraft, drawn_m, typed_m, asks
):
    path = tmp_path / "a.png"
    words = [*save_rendered(path, model, drawn_m, aircraft=aircraft), "--at=150,150", f"--range={typed_m}m"]
    assert main(words) == 0
    text = capsys.readouterr().out
    assert ("Which aircraft is it?" in text, "A real pilot  " in text) == (asks, not asks)
    if asks:
        judged = tallysim.judge(path, (150, 150), "24-1080p", range_m=typed_m)
        assert (judged.needs_aircraft, judged.verdict) == (True, None)
        assert (
            judged.real_margin
            == tallysim.judge(path, (150, 150), "24-1080p", range_m=typed_m, aircraft="f16").real_margin
        )
        assert main([*words, f"--aircraft={aircraft}", "--format=json"]) == 0
        data = json.loads(capsys.readouterr().out)
        assert data["real_margin"] > 1 and not data["needs_aircraft"]


@pytest.mark.slow
def test_the_verdict_names_the_conditions_that_were_assumed(capsys):
    assert main(["judge", str(FOLDER / "low-sun.png"), *LARGE.split(), "--range=3nm"]) == 0
    assert "harder to see than in life, for the F-16C from the side in 20 nm visibility." in capsys.readouterr().out
