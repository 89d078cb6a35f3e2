"""These tests fail if any page, or any mode's overlay, goes blank or changes its state while it is painted.

A tour launches the game from the command line and plays it through the real loop, by keys and clicks. At each stop it
names the words and pictures that the window must show. To cover a new page, add a stop to a tour.
"""

from collections import deque
from dataclasses import replace
from functools import cache, cached_property
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import numpy as np
import pygame
import pytest
from recorded import HEADER, JET, flights, near_equator
from rig import Rig, TickingClock
from screens import pages_and_overlays
from virtual_stick import FLIGHT_STICK, VirtualStick

from game.cli import main
from game.shell.desktop import Desktop
from game.shell.game import Game
from game.shell.loop import Loop
from game.shell.scheduler import Scheduler
from game.shell.window import Window
from game.ui import text
from game.ui.page import PageStack, bar_px
from game.ui.text import AMBER, GREEN, MUTED, SLATE

SKY = (164, 194, 228)
AIRCRAFT_GREY = (120, 126, 134)
PREDICTION_BLUE = (96, 190, 255)
TEXT_TOLERANCE = 32  # A pixel that a letter almost covers is this close to the text's colour in each channel.
BANDIT = 1  # This is the bandit's index among the aircraft of a hunt.


class Picture(NamedTuple):
    """Describes a picture or chart by a colour that it has, and the least area of that colour outside any text."""

    name: str
    colour: tuple[int, int, int]
    min_area_px: int
    tolerance: int = 8


ATTITUDE_INDICATOR = Picture("attitude indicator", (128, 96, 58), 200, tolerance=0)


class PixelSearch:
    """Searches the pixels of part of a window for lines of text and areas of colour."""

    def __init__(self, surface):
        self._pixels = pygame.surfarray.array3d(surface)
        self._masks = {}

    def mask(self, colour, tolerance):
        """Return an array of shape (width, height) that is True where a pixel is close to the colour."""
        if (colour, tolerance) not in self._masks:
            close = np.abs(self._pixels - np.array(colour, np.int16)) <= tolerance
            self._masks[colour, tolerance] = close[..., 0] & close[..., 1] & close[..., 2]
        return self._masks[colour, tolerance]

    def find(self, image, colour):
        """Return a rectangle for each place that shows a rendered line of text, by template matching."""
        if not image.get_bounding_rect():
            return []
        alpha = pygame.surfarray.array_alpha(image.subsurface(image.get_bounding_rect()))
        mask = self.mask(colour, TEXT_TOLERANCE)
        width_px, height_px = alpha.shape
        letters = np.argwhere(alpha >= 255 - TEXT_TOLERANCE)
        if not len(letters) or width_px > mask.shape[0] or height_px > mask.shape[1]:
            return []
        # Narrow down the possible top left corners with a few of the letters' pixels, then test each corner in full.
        corners = np.ones((mask.shape[0] - width_px + 1, mask.shape[1] - height_px + 1), bool)
        gaps = np.argwhere(alpha == 0)
        for points, expected in (letters, True), (gaps, False):
            for x_px, y_px in points[:: len(points) // 8 + 1]:
                corners &= mask[x_px : x_px + corners.shape[0], y_px : y_px + corners.shape[1]] == expected
        return [
            pygame.Rect(corner.tolist(), alpha.shape)
            for corner in np.argwhere(corners)
            if mask[tuple((letters + corner).T)].all()
        ]


def state_of(value, seen):
    """Return a comparable copy of a value and of the game's objects that it holds, without the shell's own."""
    if isinstance(value, pygame.Surface):
        return value.size, hash(pygame.image.tobytes(value, "RGB"))
    if isinstance(value, np.ndarray):
        return value.shape, hash(value.tobytes())
    if isinstance(value, dict):
        return [(repr(key), state_of(each, seen)) for key, each in value.items()]
    if isinstance(value, list | tuple | set | deque | pygame.Rect):
        return [state_of(each, seen) for each in value]
    if isinstance(value, str | int | float | None):
        return repr(value)
    if id(value) in seen or not type(value).__module__.startswith(("game.features", "game.ui", "game.shell")):
        return id(value)
    if isinstance(value, Desktop | Game | Window | PageStack):
        return id(value)
    seen.add(id(value))
    return {
        name: state_of(each, seen)
        for name, each in getattr(value, "__dict__", {}).items()
        if not isinstance(getattr(type(value), name, None), cached_property)
    }


class Tour:
    """Plays the game, and records the classes that it has checked and the faults that it has found."""

    def __init__(self, monkeypatch, folder):
        self.folder = folder
        self.checked = set()
        self.missing = []
        self.side_effects = []
        self._lines = {}  # This maps the string, size, colour and weight of each line of text to its picture.
        render_line = text._render_line

        def spy(*line):
            self._lines[line] = render_line(*line)
            return self._lines[line]

        monkeypatch.setattr(text, "_render_line", spy)

    def expect_page(self, rig, *phrases, pictures=()):
        """Check that the top page shows the phrases and pictures between its header and its footer."""
        page = rig.window.pages.top
        assert page, f"No page is open to show {phrases}."
        surface = rig.window.surface
        body = surface.get_rect().inflate(0, -2 * bar_px(page.text_px))
        self._expect(page, surface.subsurface(body), phrases, pictures)
        self._paint_again(page, surface, rig.window.screen)

    def _paint_again(self, page, surface, screen):
        """Paint a page twice, and then in a wider window, which reveals any layout that painting stores."""
        before = state_of(page, set())
        first = surface.copy()
        second = surface.copy()
        wider = replace(screen, width_px=2 * screen.width_px)
        for target, target_screen in (first, screen), (second, screen), (pygame.Surface(wider.size_px), wider):
            buttons = page._buttons
            page.paint(target, target_screen)
            page._buttons = buttons
            after = state_of(page, set())
            if changed := [name for name in before | after if before.get(name) != after.get(name)]:
                self.side_effects.append(f"Painting {type(page).__name__} changed {changed}.")
        if pygame.image.tobytes(first, "RGB") != pygame.image.tobytes(second, "RGB"):
            self.side_effects.append(f"Painting {type(page).__name__} again gave other pixels.")

    def expect_overlay(self, rig, *phrases, pictures=()):
        """Check that the lowest third of the window, where overlays have their strip, shows phrases and pictures."""
        assert not rig.window.pages, f"A page hides the overlay that shows {phrases}."
        surface = rig.window.surface
        area = surface.get_rect(height=surface.height // 3, bottom=surface.height)
        self._expect(rig.game.mode.overlay, surface.subsurface(area), phrases, pictures)

    def _expect(self, shown_by, surface, phrases, pictures):
        self.checked.add(type(shown_by))
        search = PixelSearch(surface)
        for phrase in phrases:
            lines = ((image, colour) for (string, _, colour, _), image in self._lines.items() if phrase in string)
            if not any(search.find(image, colour) for image, colour in lines):
                self.missing.append(f"{type(shown_by).__name__} does not show {phrase!r}.")
        for picture in pictures:
            mask = search.mask(picture.colour, picture.tolerance).copy()
            for (_, _, colour, _), image in self._lines.items():
                if colour == picture.colour:
                    for rect in search.find(image, colour):
                        mask[rect.left : rect.right, rect.top : rect.bottom] = False
            if mask.sum() < picture.min_area_px:
                self.missing.append(f"{type(shown_by).__name__} shows only {mask.sum()} pixels of {picture}.")


def finish_work(rig):
    """Do all the background work of the top page and the mode, and draw the result."""
    while rig.window.pages.work() or rig.game.mode.work():
        pass
    rig.send(pygame.WINDOWEXPOSED)


def run_until(rig, condition, frame_s=0.1):
    for _ in range(1000):
        if condition():
            return
        rig.run(frame_s, frame_s)
    pytest.fail("The game never reached the next stop of the tour.")


def answer_trials(rig, count):
    for _ in range(count):
        rig.run(0.4, 0.4)
        rig.press("UP", "SPACE")


def tour_menus(rig, tour):
    tour.expect_overlay(rig, "Hunt", "Fight", "Find my settings", pictures=[Picture("buttons", AMBER, 1500)])
    rig.press("p", "F1")
    tour.expect_page(rig, "true size", "lists every key")
    rig.press("TAB")
    tour.expect_page(rig, "field of view", "full screen")
    rig.press("ESCAPE", "ESCAPE")
    tour.expect_page(
        rig, "Judge a screenshot", "Find the bandit", "Your sim", pictures=[Picture("highlight", AMBER, 4000)]
    )
    rig.choose("My screen")
    rig.press("RETURN", "RETURN")
    tour.expect_page(rig, "Hold a bank card", "Then this is a", pictures=[Picture("outline", AMBER, 800)])
    while rig.window.pages:
        rig.press("ESCAPE")
    stick = VirtualStick(FLIGHT_STICK, lambda: rig.loop.frame(0, pygame.event.get()))
    try:
        rig.press("ESCAPE")
        rig.choose("Options")
        rig.press("DOWN", "RETURN", "DOWN", "RETURN")
        tour.expect_page(rig, "to choose it", pictures=[Picture("bar", SLATE, 2000), Picture("knob", AMBER, 150)])
    finally:
        stick.unplug()


def tour_advice(rig, tour):
    rig.press("p", "ESCAPE")
    rig.choose("Find my settings")
    rig.press("DOWN", "RETURN", "UP", "RETURN")
    finish_work(rig)
    close_ups = Picture("close-ups", SKY, 5000, tolerance=24)
    tour.expect_page(rig, "At true size", "Search at", "The figures")
    rig.press("DOWN")
    tour.expect_page(rig, "A real pilot", "against the sky", "Aspect", "Sit at", "What to set", pictures=[close_ups])


def tour_judge(rig, tour):
    aircraft = (200, 40, 160)  # Nothing else on the page has this colour.
    picture = pygame.Surface((640, 360))
    picture.fill(SKY)
    picture.fill(aircraft, (316, 178, 8, 4))
    pygame.image.save(picture, path := tour.folder / "shot.png")
    rig.press("p", "ESCAPE")
    rig.choose("Judge a screenshot")
    tour.expect_page(rig, "Drop a screenshot here", "PNG is best")
    rig.send(pygame.DROPFILE, file=str(path))
    screenshot = Picture("screenshot", SKY, 60_000)
    tour.expect_page(rig, "Click the aircraft", "needs a click", "Visibility", "F-16", pictures=[screenshot])
    rig.click(np.argwhere(PixelSearch(rig.window.surface).mask(aircraft, 60))[0].tolist())
    rig.send(pygame.WINDOWLEAVE)
    finish_work(rig)
    tour.expect_page(rig, "easy to see", "needs the range", pictures=[screenshot, Picture("close-up", aircraft, 300)])
    rig.send(pygame.DROPFILE, file=str(path))
    tour.expect_page(rig, "What is shot.png?", "The same view without the aircraft")


def tour_manual_flight(rig, tour):
    rig.press("RETURN")
    rig.run(0.1, 0.1)
    tour.expect_overlay(rig, "Load", " g", pictures=[ATTITUDE_INDICATOR])


def tour_fight_and_debrief(rig, tour):
    rig.run(0.1, 0.1)
    tour.expect_overlay(rig, "Speed", "Auto", pictures=[ATTITUDE_INDICATOR, Picture("view buttons", SLATE, 6000, 0)])
    rig.resize((64, 48))  # The fight is drawn much faster in a small window.
    run_until(rig, lambda: rig.window.pages)
    rig.resize((640, 480))
    tracks = Picture("tracks", (130, 184, 255), 25, tolerance=24)
    tour.expect_page(rig, "You lost", "He held your rear quarter", "Fight again", pictures=[tracks])
    rig.press("DOWN")
    rig.key(pygame.KEYDOWN, "RETURN")
    tour.expect_page(rig, "Opening Your fight", "%", pictures=[Picture("meter", SLATE, 100)])
    rig.key(pygame.KEYUP, "RETURN")
    run_until(rig, lambda: not rig.window.pages, frame_s=0.001)
    rig.press("p")
    finish_work(rig)
    timeline = Picture("timeline", (112, 54, 78), 500, tolerance=0)
    tour.expect_overlay(rig, "You had him in view", "Range, nm", pictures=[timeline])
    (path := tour.folder / "bad.acmi").write_text("This is no recording.")
    rig.send(pygame.DROPFILE, file=str(path))
    tour.expect_page(rig, "Could not open bad.acmi", "Tacview")


def tour_file_browser_and_type_size(rig, tour):
    paths = [lambda t, row=row: near_equator(100 * row, 200 * t, 3000) for row in range(2)]
    text = HEADER + flights(paths, range(3), [f"{JET},Pilot=Ash", "Type=Air+FixedWing,Name=Mystery"])
    (tour.folder / "odd-type.acmi").write_text(text, encoding="utf-8")
    rig.press("p", "ESCAPE")
    rig.choose("Debrief a recording", "Browse for a file")
    rig.send(pygame.TEXTINPUT, text=str(tour.folder))
    tour.expect_page(rig, "Press Enter to open this path")
    rig.press("RETURN")
    finish_work(rig)
    tour.expect_page(rig, "odd-type.acmi", "Type to filter", pictures=[Picture("highlight", AMBER, 4000)])
    rig.press("RETURN")
    run_until(rig, lambda: not rig.window.pages, frame_s=0.001)
    rig.press("p", "RETURN")
    rig.choose("Aircraft sizes")
    tour.expect_page(rig, "Wingspan", "Sopwith Camel", pictures=[Picture("silhouettes", MUTED, 2000)])
    for digits in "20", "14":
        rig.send(pygame.TEXTINPUT, text=digits)
        rig.press("RETURN")
    rig.run(0.1, 0.1)
    assert rig.game.world.fleet.known_span_m(1) == 20


def tour_drill(rig, tour):
    tour.expect_page(rig, "Which of four boxes", "Serfoss", pictures=[Picture("task pictures", SKY, 4000)])
    rig.press("RETURN")
    field = Picture("field", SKY, 150_000)
    rig.run(0.4, 0.4)
    tour.expect_page(rig, pictures=[field, Picture("aircraft", AIRCRAFT_GREY, 60, tolerance=16)])
    rig.press("UP")
    tour.expect_page(rig, "close up", pictures=[field, Picture("close-ups", AIRCRAFT_GREY, 200, tolerance=16)])
    rig.press("SPACE")
    answer_trials(rig, 3)
    tour.expect_page(rig, "Now it counts", "The aircraft moves out")
    rig.press("RETURN")
    answer_trials(rig, 3)
    finish_work(rig)
    chart = Picture("chart", GREEN, 20)
    tour.expect_page(rig, "Predicted for this screen", "Both predictions are for the usual eye", pictures=[chart])


def tour_hunt(rig, tour):
    dial = Picture("dial", AMBER, 800)
    tour.expect_page(rig, "encounter 1 of 8", "Bandit, one", "Farther scores more", pictures=[dial])
    rig.press("RETURN")
    rig.run(0.5, 0.1)
    tour.expect_overlay(rig, "Bandit, one", "30 s", "0 points", pictures=[Picture("dial", AMBER, 15)])
    rig.press("ESCAPE")
    tour.expect_page(rig, "Paused · ", "scan the sky", pictures=[dial])
    rig.press("RETURN")
    rig.click(rig.place_of(BANDIT))
    tour.expect_page(rig, "Tally at", "You turn toward him")
    rig.run(1.3, 1.3)
    rig.run(0.4, 0.4)
    tour.expect_page(rig, "Which way is he pointing now?", "Cold", pictures=[Picture("arrows", AMBER, 400)])
    rig.press("DOWN")
    finish_work(rig)
    bars = Picture("predicted range", PREDICTION_BLUE, 200), Picture("pilot's range", GREEN, 200)
    tour.expect_page(rig, "Visible without zoom from", "Searching pilot (simulated)", pictures=bars)
    rig.run(0.4, 0.4)
    rig.press("RETURN")
    while rig.game.mode.phase == "call":
        rig.window.pages.update(0.1)
    rig.game.camera_control.look(180, 0)
    rig.run(0.1)
    rig.game.jump_to(30)
    rig.run(0.1)
    finish_work(rig)
    tour.expect_page(
        rig, "No joy", "He was never in your view", "In view: never", pictures=[Picture("call", AMBER, 50)]
    )
    rig.press("ESCAPE", "BACKSPACE")
    finish_work(rig)
    chart = Picture("charts", GREEN, 40)
    tour.expect_page(rig, "You, nearest to farthest", "Encounter", "An unfinished sortie", pictures=[chart])
    rig.press("ESCAPE")
    tour.expect_page(rig, "A big fighter against the blue", "Serfoss", pictures=[Picture("chosen stage", SLATE, 4000)])


# Each tour starts from this command line.
TOURS = {
    tour_menus: "play ladder",
    tour_advice: "play ladder",
    tour_judge: "play ladder",
    tour_manual_flight: "play merge",
    tour_fight_and_debrief: "fight --seed 1 --start defensive --skill ace --cloud none",
    tour_file_browser_and_type_size: "play ladder",
    tour_drill: "drill --seed 1 --trials 3",
    tour_hunt: "hunt sky --seed 1 --fov 100",
}
each_tour = pytest.mark.parametrize("script", TOURS, ids=lambda script: script.__name__)


@cache
def take_tour(script):
    """Run a tour in a new user's folder, and return its findings. The tests share one run of each tour."""
    with pytest.MonkeyPatch.context() as monkeypatch, TemporaryDirectory() as folder:
        tour = Tour(monkeypatch, Path(folder))

        def run(loop, *_, **__):
            loop.scheduler = Scheduler(TickingClock())
            script(Rig.around(loop), tour)

        monkeypatch.setenv("TALLYSIM_HOME", folder)
        monkeypatch.setattr(Loop, "run", run)
        assert main([*TOURS[script].split(), "--size=640x480"]) == 0
    return tour


@each_tour
def test_each_page_and_overlay_shows_its_own_words_and_pictures(script):
    tour = take_tour(script)
    assert tour.checked
    assert tour.missing == []


@each_tour
def test_painting_a_page_changes_nothing_and_gives_the_same_pixels_again(script):
    assert take_tour(script).side_effects == []


def test_every_page_and_overlay_in_the_game_is_a_stop_on_a_tour():
    assert pages_and_overlays() - {each for script in TOURS for each in take_tour(script).checked} == set()
