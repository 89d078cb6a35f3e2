"""These tests check the words and stars that the hunt's set-up and results pages put on the screen."""

from itertools import pairwise

import pygame
import pytest
from hunters import begin, take_off
from text_spy import spy_on_text

from game.features.training.hunt.approach import LEAD
from game.features.training.hunt.searching_pilot import PilotScore
from game.features.training.hunt.setup_page import hunt_page
from game.features.training.hunt.stages import find_stage
from game.models.built_in import NONE, SERFOSS
from game.ui import text

NM = 1852


@pytest.fixture
def rig(play):
    return play(size=(1366, 768))


@pytest.fixture
def read_page(rig, monkeypatch):
    """Return a function that draws the top page, and maps each string that shows in the window to its rectangle."""
    written = []

    spy_on_text(monkeypatch, lambda string, surface, rect, colour: written.append((string, rect, colour)))

    def read():
        while rig.window.pages.work():
            pass
        written.clear()
        rig.press("F9")  # No page takes this key, but any event redraws the page.
        return {string: rect for string, rect, colour in written if find_colour(rig, rect, colour, 60).count()}

    return read


def find_colour(rig, rect, colour, within):
    surface = rig.window.surface
    return pygame.mask.from_threshold(surface.subsurface(rect.clip(surface.get_rect())), colour, (within,) * 3)


def count_stars(rig, row, left_px, right_px):
    """Count the amber shapes that are level with the rectangle `row`, between two columns."""
    area = pygame.Rect(left_px, row.top, right_px - left_px, row.height)
    return len(find_colour(rig, area, text.AMBER, 10).connected_components(20))


def finish_sortie(rig, ranges_nm):
    """Fly the first stage. Each model finds all its bandits at its range, and reads their aspects at once."""
    hunt = take_off(rig, "sky", tuple(ranges_nm))
    while not hunt.round.finished:
        each = hunt.round.next_encounter()
        each.found_m[LEAD] = each.ended_m = each.answer_m = ranges_nm[each.model] * NM
        each.answer = each.approach.pointing
        each.pilot = PilotScore(3.5 * NM, 100)
        hunt.round.record(each, rig.window.unzoomed_screen)
    hunt._finish()


def test_the_summary_shows_the_points_the_stars_and_the_range(rig, read_page):
    finish_sortie(rig, {NONE: 3})  # Eight times 60 + 30 points is 720, and the stars take 300, 550 and 800.
    shown = read_page()
    assert {"Clear sky: 720 points", "None", "3.0 nm", "found 8 of 8", "720 points · your best"} <= shown.keys()
    assert {
        "The third star takes 800 points.",
        "Found",
        "Missed",
        "Searching pilot (simulated): 3.5 nm",
    } <= shown.keys()
    assert "A simulated pilot, searching the same encounters, averages 800 points. You are 80 behind." in shown
    assert any(each.startswith("Aspect right 8 of 8 · wrong tallies 0") for each in shown)
    heading = shown["Clear sky: 720 points"]
    assert count_stars(rig, heading, heading.right, rig.window.surface.width) == 2


@pytest.mark.slow
def test_the_summary_says_why_a_score_below_zero_is_shown_as_zero(rig, read_page):
    hunt = take_off(rig, "sky")
    begin(rig)
    for _ in range(3):
        rig.click((5, 500))
        rig.run(0.6, 0.3)
    assert "3 wrong tallies lost him, −90" in read_page()
    hunt._finish()
    shown = read_page()
    assert "Clear sky: 0 points" in shown and any(each.startswith("Your −90 points count as 0.") for each in shown)


def test_a_blind_summary_names_the_models_with_the_better_one_first(rig, read_page):
    finish_sortie(rig, {NONE: 1, SERFOSS: 4})
    shown = read_page()
    assert {"Clear sky: 960 points at best", "Serfoss served you better than None (true size)."} <= shown.keys()
    assert shown["Serfoss (Falcon BMS)"].top < shown["None"].top and shown["4.0 nm"].top < shown["1.00 nm"].top


def test_the_title_shows_the_stages_the_models_and_the_best_so_far(rig, read_page):
    finish_sortie(rig, {NONE: 3})
    rig.press("ESCAPE")
    shown = read_page()
    stages = ["1. Clear sky", "2. Cloud", "3. Sea", "4. Farmland", "5. Haze", "6. Low sun", "7. A pair"]
    stages += ["8. Forest", "9. Desert", "10. Snow", "11. Check six", "12. Propellers"]
    assert {
        "The hunt",
        *stages,
        "A big fighter against the blue.",
        "None",
        "Serfoss",
        "Falcon BMS",
        "720",
    } <= shown.keys()
    assert {"Contrast", "imitation of IL-2 Great Battles"} <= shown.keys()
    assert any(each.startswith("8 encounters, about 4 minutes.") for each in shown)
    text_px = rig.window.pages.top.text_px
    right_px = shown["Models"].left - 3 * text_px // 2  # This is inside the chosen stage's border.
    left_px = right_px - 4 * text_px
    assert [count_stars(rig, shown[each], left_px, right_px) for each in stages] == [2] + [0] * 11


@pytest.mark.parametrize("size", [(640, 480), (1366, 768)])
def test_all_the_stages_have_room_and_the_last_is_chosen_by_a_click(rig, read_page, size):
    rig.resize(size)
    rig.desktop.open_page(rig.window, hunt_page(rig.desktop, rig.window))
    rows = [rect for string, rect in read_page().items() if string.split(". ")[0].isdigit()]
    assert len(rows) == 12
    assert all(lower.top - upper.bottom >= upper.height // 2 for upper, lower in pairwise(rows))
    rig.click(rows[-1].center)
    assert read_page()["A Bf 109, from a Mustang's cockpit."].top >= rows[-1].centery
    rig.press("RETURN")
    rig.run(0)
    rig.run(0)
    assert rig.game.sightlines().scene.traffic.fleet.airframe(LEAD).name.startswith("Bf 109")


def test_the_stages_keep_their_numbers_and_land_is_farmland():
    ids = ["sky", "cloud", "sea", "land", "haze", "sun", "pair", "forest", "desert", "snow", "six", "props"]
    assert [find_stage(str(number)).id for number in range(1, 13)] == ids
    assert find_stage("Land") is find_stage("farmland")
    surfaces = [find_stage(each).level.scenery.surface for each in ("land", "forest", "desert", "snow")]
    assert surfaces == ["farmland", "forest", "desert", "snow"]
