"""These tests check the text of the inspector, the labels, the captions and the rings, through the real loop."""

from itertools import combinations, groupby

import pygame
import pytest
from scenes import NM, still, write_level

from game.ui import text
from game.ui.hud import bars, captions, inspector, labels, painter
from game.ui.hud import map as map_module
from game.ui.hud.frame_state import Overlay
from game.world.level import Sun

CAMERA = '[camera]\naltitude = "3000 m"\n'
TARGET = 'name = "Target"'
COCKPIT = '[camera]\nview = "cockpit"\nselect = "Me"\nfov = 90\n'
PANEL = COCKPIT + still(north=0, heading=0, more='name = "Me"') + still(north=906, up=2577, more=TARGET)
TANKER = (
    CAMERA + "pitch = 5\n" + still("kc135", east=1, north=149.4, up=3013.1) + still(north=4981, up=3435.8, more=TARGET)
)


class DrawnStrings(list):
    """Holds every string that the last frame drew, in order."""

    @property
    def yours(self):
        return self.after("You" if "You" in self else "You, if you turn")

    def after(self, label):
        return self[self.index(label) + 1]

    def starting(self, *starts):
        return [each for each in self if each.startswith(starts)]


@pytest.fixture
def words(monkeypatch):
    written = DrawnStrings()

    def write(surface, string, *args, **options):
        written.append(string)
        return text.draw_text(surface, string, *args, **options)

    def tag(string, *args, original=labels._render_label):
        written.append(string)
        return original(string, *args)

    def paint(*args, original=painter.Painter.paint, **options):
        written.clear()
        return original(*args, **options)

    for module in (inspector, bars, captions, map_module):
        monkeypatch.setattr(module, "draw_text", write)
    monkeypatch.setattr(labels, "_render_label", tag)
    monkeypatch.setattr(painter.Painter, "paint", paint)
    return written


def work(rig, frames=1, slices=3):
    """Run frames, each after `slices` calls for spare time. The rig's fake clock makes the amount of work fixed."""
    for _ in range(frames):
        for _ in range(slices):
            rig.loop.use_spare_time(0)
        rig.loop.frame(1 / 60, [])


def settle(rig):
    rig.run(0.4, 0.1)
    while rig.game.predictions.busy:
        work(rig, slices=200)


def select(rig, name="Target"):
    rig.game.selected = rig.game.world.fleet.names.index(name)
    rig.press("l")


def flying(knots, **place):
    return still(**place).replace('"0 kt"', f'"{knots} kt"')


@pytest.mark.parametrize(
    ("heading", "east", "north", "up", "call"),
    [
        (0, 0, 5000, 3000, "12 o’clock level"),
        (0, 4330, 2500, 4000, "2 o’clock high"),
        (0, -5000, 0, 2000, "9 o’clock low"),
        (0, -1200, 5000, 3100, "12 o’clock level"),
        (0, -1500, 5000, 3000, "11 o’clock level"),
        (90, 0, 5000, 3000, "9 o’clock level"),
        (330, 2500, -4330, 3500, "6 o’clock high"),
        (0, 10, 10, 6000, "Overhead"),
        (0, 0, 0, 500, "Right below"),
    ],
)
def test_the_clock_is_from_the_cameras_heading(play, tmp_path, words, heading, east, north, up, call):
    select(
        play(write_level(tmp_path, f"{CAMERA}heading = {heading}\n" + still("f16", east, north, up, 0, TARGET))),
    )
    assert words.after("F-16C") == call


def test_in_a_cockpit_the_clock_is_from_the_nose_and_closure_counts_both_aircraft(play, tmp_path, words):
    me = flying(400, north=0, heading=90, more='name = "Me"')
    rig = play(write_level(tmp_path, COCKPIT + me + flying(300, east=2500, north=-4330, heading=330, more=TARGET)))
    rig.game.camera_control.look(-120, 20)
    select(rig)
    # The target is 60° off our nose and points at us, so the closure is 400 cos 60° + 300.
    assert words[words.index("F-16C") + 1 :][:6] == [
        *("2 o’clock level", "2.7 nm"),
        *("Hot", "closing at 500 kt"),
        *("9,840 ft", "speed 300 kt"),
    ]


@pytest.mark.parametrize(
    ("heading", "up", "call", "closure"),
    [
        (180, 3000, "Hot", "closing at 400 kt"),
        (180, 7000, "Hot", "closing at 240 kt"),  # This is a 3-4-5 triangle.
        (120, 3000, "Flanking", "closing at 200 kt"),
        (270, 3000, "Beaming", "no closure"),
        (300, 3000, "Cold", "opening at 200 kt"),
    ],
)
def test_hot_or_cold_and_closure(play, tmp_path, words, heading, up, call, closure):
    select(play(write_level(tmp_path, CAMERA + flying(400, north=3000, up=up, heading=heading, more=TARGET))))
    assert words.after(call) == closure


def test_a_flying_camera_closes_too(play, tmp_path, words):
    rig = play(write_level(tmp_path, CAMERA + still(north=5 * NM, more=TARGET)))
    select(rig)
    rig.key(pygame.KEYDOWN, "w")
    rig.run(0.2)
    assert "closing at 500 kt" in words


@pytest.mark.parametrize(
    ("level", "cause", "real"),
    [
        (PANEL, "masked by cockpit", "masked by cockpit"),
        (TANKER, "masked by aircraft", "masked by aircraft"),
        (
            CAMERA + '[weather]\nvisibility = "1 nm"\n' + still(north=3 * NM, more=TARGET),
            "lost in haze",
            "lost in haze",
        ),
    ],
    ids=["panel", "tanker", "haze"],
)
def test_what_hides_it_is_named_in_the_label_and_the_inspector(play, tmp_path, words, level, cause, real):
    rig = play(write_level(tmp_path, level))
    target = rig.game.world.fleet.names.index("Target")
    rig.click(rig.place_of(target))
    assert rig.game.selected != target
    rig.press("l")
    assert words.starting("Target ·")[0].endswith(cause)
    rig.click(rig.place_of(target))
    assert rig.game.selected == target
    assert words.after("You") == cause
    settle(rig)
    assert (words.after("Who sees it"), words.after("You")) == ("now", cause)
    assert words.starting("Target ·")[0].endswith(cause)
    assert words.after("A real pilot") == real


@pytest.mark.slow
def test_fishbed_4_is_lost_in_the_clutter(play, words):
    rig = play(size=(1366, 768))
    rig.press("p")
    select(rig, "Fishbed 4")
    assert (words.after("Who sees it"), words.after("You")) == ("working it out…", "…")
    settle(rig)
    assert (words.after("Who sees it"), words.after("You")) == ("now", "lost in ground clutter")


def test_the_verdict_is_for_the_ground_that_is_drawn(play, tmp_path, words):
    level = CAMERA + "pitch = -20\n" + still(east=-1200, north=5600, up=1000, more=TARGET)
    rig = play(write_level(tmp_path, level), (1366, 768))
    select(rig)
    settle(rig)
    assert words.after("You").startswith(("lost", "too small"))
    rig.press("t")
    assert (words.after("Who sees it"), words.after("You")) == ("working it out…", "…")
    settle(rig)
    assert words.after("You").startswith("can ")


def test_an_aircraft_that_perspective_enlarges_is_judged_by_its_pixels(play, tmp_path, words):
    def seen(heading):
        level = f"{CAMERA}fov = 110\nheading = {heading}\n" + still(north=1.7 * NM, up=3400, more=TARGET)
        rig = play(write_level(tmp_path, level), (1366, 768))
        select(rig)
        rig.press("1")
        settle(rig)
        return rig.game.predictions.verdict(rig.projection, 0, rig.game.quality).value.you.margin

    assert seen(50) > 1.5 * seen(0)  # It covers 1 / cos³ 50° = 3.8 times the pixels.


@pytest.mark.slow
@pytest.mark.parametrize("name", ["Viper 1", "Texaco", "Fishbed 4"])
def test_the_verdict_does_not_flicker_in_a_turn_and_is_current_again_at_rest(play, words, name):
    rig = play(size=(640, 480))
    select(rig, name)
    # Read this before any work, since the answer could be ready by the next frame.
    states = [words.after("Who sees it")]
    for _ in range(150):
        work(rig, slices=6)
        states.append(words.after("Who sees it"))
    assert [state for state, _ in groupby(states) if state != "now"] == ["working it out…", "a moment ago"]
    assert states[-1] == "a moment ago"
    rig.press("p")
    settle(rig)
    assert words.after("Who sees it") == "now"


@pytest.mark.slow
def test_an_old_verdict_does_not_come_back_with_the_selection(play, words):
    rig = play(size=(640, 480))
    select(rig, "Viper 1")
    work(rig, slices=200)
    rig.game.selected = None
    for _ in range(10):
        rig.run(0.2, 0.1)
        work(rig)
    select(rig, "Viper 1")
    assert words.yours == "…"


@pytest.mark.slow
def test_stepping_through_the_layouts_and_back_shows_no_stale_figure_as_current(play, words):
    def figures():
        return words.starting("detect", "working", "you:")

    rig = play(size=(1366, 768))
    rig.press("p", "m", "c")
    assert figures() == ["working it out…"] * 2
    settle(rig)
    before = figures()
    assert len(before) >= 2
    assert not any("…" in each for each in before)
    rig.press("p")
    rig.run(8, 0.1)
    assert all(each.endswith("…") for each in figures())
    for _ in rig.view.layout_choices():
        rig.press("c")
        rig.run(0.5, 0.1)
        work(rig, 3)
    rig.press("p")
    assert rig.view.layout == "Beside true size"
    assert all(each.endswith("…") for each in figures())
    settle(rig)
    assert figures() != before
    assert not any("…" in each for each in figures())


def test_no_line_is_cut_short_in_the_smallest_window(play, tmp_path, words):
    fast = flying(3000, east=-60 * NM, north=100 * NM, up=30_000, heading=105, more=TARGET)
    rig = play(write_level(tmp_path, CAMERA + fast), (640, 480))
    select(rig)
    settle(rig)
    assert not any("…" in each for each in words)
    room_px = 19 * 12 - 18 - 4
    assert all(
        text.text_width("You, if you turn", 12) + text.text_width(each, 12) <= room_px
        for each in labels.CAUSE_PHRASES.values()
    )


def test_it_leaves_the_cockpits_figures_clear_in_the_smallest_window(play, tmp_path):
    rig = play(write_level(tmp_path, PANEL), (640, 480))
    select(rig)
    assert not any(one.colliderect(other) for one, other in combinations(rig.frame.panels, 2))


def test_your_own_aircraft_has_no_call_and_no_verdict(play, tmp_path, words):
    select(play(write_level(tmp_path, PANEL)), "Me")
    assert (words.after("F-16C"), words.after("You")) == ("Your aircraft", "–")


@pytest.mark.slow
@pytest.mark.parametrize("heading", [60, 90, 180])
def test_off_the_screen_it_says_so_and_gives_the_figures_of_the_view_turned_to_it(play, tmp_path, words, heading):
    def look(heading):
        rig = play(
            write_level(tmp_path, f"{CAMERA}heading = {heading}\n" + still(north=3 * NM, more=TARGET)), (640, 480)
        )
        select(rig)
        rig.press("7", "F3")
        settle(rig)
        return rig

    look(0)
    ahead = [words.after(each) for each in ("You", "Applied scale", "Drawn span")]
    assert words.after("Applied scale") != "1.00×"
    rig = look(heading)
    assert [words.after(each) for each in ("You, if you turn", "Scale if you turn", "Span if you turn")] == ahead
    assert (words.after("Who sees it"), words.after("F-16C")) == (
        "off the screen",
        f"{12 - heading // 30} o’clock level",
    )
    rig.press("c")
    rig.game.following = False
    rig.game.camera_control.look(90, 0)
    rig.press("p")
    assert f"{ahead[1]} · {ahead[2].split(' · ')[0]} if you turn" in words


@pytest.mark.parametrize(("knots", "north", "up"), [(0, 3000, 3000), (400, 100, 6000), (400, 100, 500)])
def test_one_that_stands_still_or_has_no_bearing_is_neither_hot_nor_cold(play, tmp_path, words, knots, north, up):
    select(play(write_level(tmp_path, CAMERA + flying(knots, north=north, up=up, heading=180, more=TARGET))))
    assert "Who sees it" in words
    assert not words.starting("Hot", "Flanking", "Beaming", "Cold")


@pytest.mark.parametrize("size", [(640, 480), (1024, 768), (1366, 768), (1920, 1080)])
@pytest.mark.parametrize("sensitivity", [1, 0.29])
def test_the_captions_key_and_a_drilled_eye_are_always_on_show(play, words, size, sensitivity):
    rig = play("ladder", size)
    rig.game.set_sensitivity(sensitivity)
    rig.press("TAB")
    assert ("0.29× the usual" in words) == (sensitivity != 1)
    rig.press("c", "u", "p")
    (key,) = words.starting("Percentages", "% of")
    assert "a real pilot's" in key
    assert "…" not in key
    assert ("0.29×" in key) == (sensitivity != 1)


@pytest.mark.slow
@pytest.mark.parametrize("keys", ["m", "mm", "mc"])
def test_the_map_names_both_ranges_when_their_rings_are_off_it(play, tmp_path, words, keys):
    rig = play(write_level(tmp_path, CAMERA + still(north=300, more=TARGET)), (640, 480))
    select(rig)
    rig.press(*keys)
    settle(rig)
    assert rig.view.map.half_extent_m < NM / 2
    assert len(words.starting("pilot:", "you:", "on sky, a pilot", "on sky, you")) == 2


def test_the_haze_strip_darkens_at_dusk(play, tmp_path):
    rig = play(write_level(tmp_path, CAMERA + still(north=3000, more=TARGET)), (640, 480))

    rig.press("F3")

    def last_row(elevation):
        rig.game.world.chosen_sun = Sun(90, elevation)
        select(rig)
        panel = next(each for each in rig.frame.panels if each.collidepoint(600, 20))
        return sum(rig.window.surface.get_at((panel.right - 15, panel.bottom - 14))[:3])

    assert last_row(60) > 500 > 2 * last_row(-5)


@pytest.mark.parametrize(("unknown", "phrase"), [("", "lost in the sun"), ("no data", "no data")])
def test_a_label_gives_no_other_cause_than_the_inspector(play, tmp_path, words, unknown, phrase):
    class Strips(Overlay):
        def agreed_cause(self, selected, real, cause):
            return "sun"

        def not_judged(self, selected):
            return unknown

    rig = play(write_level(tmp_path, PANEL))
    rig.game.mode.overlay = Strips()
    select(rig)
    assert words.after("You") == phrase
    assert words.starting("Target ·")[0].endswith("×" if unknown else phrase)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("range_nm", "weather", "phrase"),
    [
        (25, 'contrails_above = "1000 m"', "can see only its trail"),
        (25, "", "too small to see"),
        (3, 'contrails_above = "1000 m"', "can see only a speck"),
    ],
)
def test_a_contrail_is_not_called_a_speck(play, tmp_path, words, range_nm, weather, phrase):
    target = flying(450, north=range_nm * NM, up=3000 + range_nm * 150, heading=90, more=TARGET)
    rig = play(write_level(tmp_path, f'{CAMERA}[weather]\nvisibility = "unlimited"\n{weather}\n{target}'))
    rig.game.set_paused(True)
    select(rig)
    settle(rig)
    assert words.yours == phrase
