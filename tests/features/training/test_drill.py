"""These tests check the drill's pages, with no window."""

import errno
import itertools
import tempfile
from dataclasses import replace

import msgspec
import numpy as np
import pygame
import pytest
from drill_seat import MODELS, SMALL, Seat, said

from game.features.training.answers import answers_path, read_answers
from game.features.training.drill.results import DrillResult
from game.features.training.drill.results_page import DrillResultsPage
from game.features.training.drill.round import DIRECTIONS, TASKS, Trial
from game.features.training.drill.setup_page import DrillSetupPage
from game.features.training.drill.trial_layout import TrialLayout
from game.features.training.drill.trial_page import TrialPage
from game.models import fingerprint
from game.models.built_in import NONE, SERFOSS
from game.models.catalogue import BUILT_IN, find_model
from game.models.formula import make_formula
from game.models.model import Model
from game.optics.screen import Monitor, Screen
from game.ui import page


def saved():
    return DrillResult.from_answers(read_answers(pytest.fail))


def fix_trial(monkeypatch, **changes):
    """Make every trial the same, with these changes from a default trial."""
    trial = replace(Trial("detect", NONE, 2000, "up", 90, (0.3, -2.6)), **changes)
    monkeypatch.setattr(Trial, "at_random", lambda *_: trial)


@pytest.mark.parametrize("screen", [SMALL, Screen(1365, 767)])
def test_with_the_aircraft_removed_the_patches_cannot_be_told_apart(monkeypatch, screen):
    places = TrialLayout("detect", screen.size_px).answers
    frames = {}
    for target in DIRECTIONS:
        fix_trial(monkeypatch, target=target)
        frames[target] = Seat(screen=screen).start().pixels()
    monkeypatch.setattr("game.render.renderer.Renderer.draw_aircraft", lambda *_: None)
    empty = []
    for target in DIRECTIONS:
        fix_trial(monkeypatch, target=target)
        empty.append(Seat(screen=screen).start().pixels())
    assert all(np.array_equal(frame, empty[0]) for frame in empty)

    def around(frame, direction):
        rect = places[direction].inflate(16, 16)  # This includes the corner marks.
        return frame[rect.left : rect.right, rect.top : rect.bottom]

    for direction in DIRECTIONS:
        assert np.array_equal(around(empty[0], direction), around(empty[0], "up"))
        assert np.array_equal(around(frames[direction], direction), around(frames["up"], "up"))
        changed = np.argwhere(frames[direction] != empty[0]).tolist()
        assert changed and all(places[direction].collidepoint(each) for each in changed)


def test_timing_is_the_same_whatever_the_answer():
    def phases(key):
        seat = Seat().start()
        seat.press(key)
        seen = []
        while seat.pages.update(0.05):
            seat.draw()
            seen.append(seat.page.phase)
        return seen

    first, *others = map(phases, DIRECTIONS)
    assert first.count("reveal") > 10 and first.count("shutter") > 4
    assert all(each == first for each in others)


def test_a_blind_reveal_is_the_same_whatever_the_model(monkeypatch, written):
    frames = []
    for model in (NONE, SERFOSS, BUILT_IN["lod-dot"]):
        fix_trial(monkeypatch, model=model, range_m=7408)
        seat = Seat([NONE, SERFOSS]).start()
        seat.press("up")
        frames.append(seat.pixels())
        assert "4.0 nm" in said(written) and model.name not in said(written)
    assert all(np.array_equal(frame, frames[0]) for frame in frames)


def test_practice_is_not_recorded_and_is_offered_once():
    seat = Seat()
    seat.press("enter")
    for _ in range(4):
        seat.wait()
        seat.show(replace(seat.screen, width_px=seat.screen.width_px + 1))
        seat.wait()
        seat.press("left")
    seat.wait()
    assert (seat.page.phase, saved()) == ("briefing", [])
    seat.press("enter")
    seat.wait()
    seat.play()
    assert [len(result.answers) for result in saved()] == [3]
    assert not Seat().page.practice and Seat(task="aspect").page.practice


def test_keys_alone_choose_play_and_leave():
    seat = Seat()
    seat.press("space", "enter")
    assert isinstance(seat.page, DrillSetupPage)
    seat.press("right", "down", "space", "down", "space", "enter", "enter")
    seat.wait()
    seat.play(trials=4).press("esc")
    assert isinstance(seat.page, DrillResultsPage)
    assert {(each.first.task, each.first.model, each.finished) for each in saved()} == {
        ("aspect", model.id, False) for model in MODELS[1:3]
    }
    seat.press("esc")
    assert seat.pages
    seat.press("esc")
    assert not seat.pages


def test_clicks_alone_choose_play_and_leave(written):
    seat = Seat(trials=4)

    def click(words):
        seat.click(next(rect.center for string, _, rect in written if string.startswith(words)))
        seat.wait()

    for words in ("Aspect", "None", "Serfoss", "Practice first", "Start"):
        click(words)
    for place in TrialLayout("aspect", SMALL.size_px).answers.values():
        seat.click((5, 200))
        seat.click(place.center)
        seat.wait()
    (result,) = saved()
    assert (result.first.task, result.first.model) == ("aspect", "serfoss")
    assert tuple(answer.answer for answer in result.answers) == DIRECTIONS
    click("Change the drill")
    click("Leave")
    assert not seat.pages


def test_keys_pressed_ahead_answer_nothing():
    seat = Seat().start()
    for _ in range(5):
        seat.page.handle(pygame.Event(pygame.KEYDOWN, key=pygame.K_UP))
    seat.press("up", "up", "up")
    assert len(seat.page.round.answers) == 1


@pytest.mark.slow
@pytest.mark.parametrize(
    "change", [{"width_px": 700}, {"fov_deg": 90}, {"monitor": Monitor(distance_m=1)}, {"desktop_px": (3840, 2160)}]
)
def test_a_changed_screen_pauses_the_round(change, written):
    seat = Seat(trials=5).start().play(trials=2)
    seat.show(other := replace(SMALL, **change))
    seat.press("up")
    assert "The screen has changed" in said(written)
    seat.show(SMALL)
    seat.wait()
    seat.play(trials=1).show(other)
    seat.press("enter")
    seat.wait()
    seat.play()
    assert [(each.first.screen, len(each.answers)) for each in saved()] == [(SMALL, 3), (other, 5)]


def test_models_see_the_windows_screen():
    screens = set()

    class Spy(Model):
        def apply(self, inputs, strict=True):
            screens.add(inputs.screen)
            return NONE.apply(inputs)

    spy = Spy("spy", "Spy", "")
    screen = Screen(800, 500, 75, Monitor(0.6, 0.7), (1920, 1080))
    Seat([spy], screen=screen).start().play()
    assert screens - {probe.screen for probe in fingerprint._probes()} == {screen}


@pytest.mark.slow
@pytest.mark.parametrize("task", TASKS)
def test_every_model_is_played_and_predicted(task):
    seat = Seat(MODELS, task, trials=1).start().play()
    assert [0 < row.predicted_m < 40_000 for row in seat.page.chart_rows()] == [True] * len(MODELS)


@pytest.mark.slow
def test_bests_are_beaten_but_never_by_a_guess(written):
    seat = Seat(trials=24).start().play(3000)
    assert "Your best so far" in said(written)
    for sight_m, words in ((0, "only guesses"), (9000, "New best, was")):
        seat.press("enter")
        seat.wait()
        assert "Best " in said(written)
        seat.play(sight_m)
        assert words in said(written)
    assert len({result.first.seed for result in saved()}) == 3


@pytest.mark.slow
def test_an_edited_formula_has_its_own_best(written, tmp_path):
    def open_drill(contents):
        (tmp_path / "m.toml").write_text(contents)
        return Seat([find_model(str(tmp_path / "m.toml"))], trials=24, choices=[])

    open_drill("scale = 2").start().play(9000)
    seat = open_drill("scale = 3")
    assert saved()[0].range_label not in said(written).partition("Models")[2]
    seat.start().play(3000)
    assert "Your best so far" in said(written)
    open_drill('name = "Renamed"\nscale = "1 + 1"  # as at first')
    assert saved()[0].range_label in said(written).partition("Models")[2]


@pytest.mark.slow
def test_a_long_history_holds_nothing_up(written, monkeypatch):
    for sight_m in (3000, 9000):
        Seat(trials=24).start().play(sight_m)
    near, far = saved()
    copies = [msgspec.structs.replace(answer, round=str(n)) for n in range(400) for answer in near.answers]
    copies[5000:5000] = far.answers
    answers_path().write_bytes(msgspec.json.Encoder().encode_lines(copies))
    decoded = itertools.count()
    decode = msgspec.json.decode
    monkeypatch.setattr(msgspec.json, "decode", lambda *args, **options: (next(decoded), decode(*args, **options))[1])

    seat = Seat(trials=24)
    assert "Reading your bests" in said(written) and not seat.page.practice
    assert next(decoded) < len(copies) / 2
    with monkeypatch.context() as patch:
        patch.setattr("game.features.training.history.History.work", lambda _: False)
        seat.start().play(5000)
    assert isinstance(seat.page, DrillResultsPage) and "est" not in seat.page.chart_rows()[0].detail
    for _ in range(1000):
        seat.pages.work()
    assert seat.page.chart_rows()[0].detail == f"Best {far.range_label}"


@pytest.mark.parametrize(
    ("good_calls", "final_page"), [(0, DrillSetupPage), (2, DrillResultsPage), (4, DrillResultsPage)]
)
def test_a_failing_model_ends_the_round_with_its_message(good_calls, final_page, written):
    """The model fails before the first trial, midway through the round, or in the prediction."""
    calls = itertools.count()

    class Failing(Model):
        def apply(self, inputs, strict=True):
            good = inputs.screen != SMALL or next(calls) < good_calls
            return replace(NONE, id=self.id, scale=make_formula(1 if good else "0 / 0")).apply(inputs, strict)

    seat = Seat([Failing("mine", "Mine", "")]).start()
    while isinstance(seat.page, TrialPage):
        seat.play(trials=1)
    assert isinstance(seat.page, final_page) and "mine: scale: gives nan" in said(written)


def test_an_unwritable_folder_is_reported_first_and_stops_nothing(home, written):
    home.write_text("a file in the folder's place")
    seat = Seat()
    for step in (seat.draw, seat.start, seat.play):
        step()
        assert "not being saved" in said(written)
    assert isinstance(seat.page, DrillResultsPage)


def test_a_full_disk_is_reported_first(monkeypatch, written):
    def full(**_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(tempfile, "TemporaryFile", full)
    Seat()
    assert "No space left" in said(written)


def every_screen(screen, task, models, warning=""):
    seat = Seat(models, task, 2, screen, warning=warning)
    yield seat
    seat.press("enter")
    for _ in range(4):
        seat.wait()
        yield seat
        seat.press("up")
        yield seat
    seat.wait()
    yield seat
    seat.press("enter")
    seat.wait()
    seat.press("up")
    yield seat
    seat.show(replace(screen, fov_deg=61))
    yield seat
    seat.show(screen)
    seat.wait()
    yield seat.play()


@pytest.mark.slow
@pytest.mark.parametrize("size_px", [(1, 1), (2, 900), (900, 3), (97, 61), (320, 240), (7680, 1080)])
def test_any_size_draws(size_px):
    for task, models in (("detect", [NONE]), ("aspect", [NONE, SERFOSS]))[: 1 if size_px[0] > 999 else 2]:
        *_, seat = every_screen(Screen(*size_px), task, models)
        assert isinstance(seat.page, DrillResultsPage)


@pytest.mark.slow
@pytest.mark.parametrize("size_px", [(640, 480), (1366, 768), (1920, 1080)])
@pytest.mark.parametrize("crowded", [False, True])
def test_no_text_is_clipped_or_overlaps(size_px, crowded, written, home):
    models = [NONE]
    if crowded:
        home.write_text("so that there is a warning too")
        models = [replace(NONE, id=f"m{n}", name="A very long name " * 3, summary="Words. " * 40) for n in range(9)]
    for seat in every_screen(Screen(*size_px), TASKS[crowded], models):
        for string, surface, rect in written:
            assert surface.get_rect().contains(rect), string
            assert crowded or "…" not in string
        rects = [rect for string, surface, rect in written if surface is seat.surface and string]
        assert not any(first.colliderect(second) for first, second in itertools.combinations(rects, 2))


@pytest.mark.slow
@pytest.mark.parametrize("task", TASKS)
@pytest.mark.parametrize("sentences", [1, 4])
def test_a_warning_covers_no_words_and_no_answer_in_the_smallest_window(task, sentences, written, monkeypatch):
    warning = 'settings.toml: brightnes: is not a setting. Did you mean "brightness"? ' * sentences
    board = pygame.Surface((0, 0))

    def plain_board(*args, original=page.render_notice_board):
        nonlocal board
        board = pygame.Surface(original(*args).size)
        board.fill("magenta")
        return board

    monkeypatch.setattr(page, "render_notice_board", plain_board)
    for seat in every_screen(SMALL, task, [NONE], warning):
        (covered,) = pygame.mask.from_threshold(seat.surface, "magenta", (1, 1, 1)).get_bounding_rects()
        assert covered.size == board.size
        assert [string for string, on, rect in written if on is seat.surface and rect.colliderect(covered)] == []
        if isinstance(seat.page, TrialPage):
            assert covered.collidelist(list(TrialLayout(task, SMALL.size_px).answers.values())) < 0
