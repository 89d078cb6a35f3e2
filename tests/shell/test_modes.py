"""These tests check that modes change at one point in the loop, and their buttons, drags and work end with them."""

import ast

import pygame
import pytest
from places import ROOT
from rig import key_codes

from game.optics.screen import Monitor
from game.shell.game import Game
from game.shell.mode import Mode
from game.ui.page import Page
from game.world.level import load_level


def key(name, kind=pygame.KEYDOWN):
    code, scancode = key_codes(name)
    return kind, {"key": code, "scancode": scancode, "mod": 0, "unicode": ""}


def click(at_px):
    return [(kind, {"pos": at_px, "button": 1}) for kind in (pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP)]


def drop(name):
    return pygame.DROPFILE, {"file": str(ROOT / name)}


class Logged(Mode):
    """Records every call that the loop makes to this mode."""

    def __init__(self, name, log):
        self.name = name
        self.log = log

    def enter(self):
        self.log.append(f"enter {self.name}")

    def exit(self):
        self.log.append(f"exit {self.name}")

    def work(self):
        self.log.append(f"work {self.name}")
        return False

    def start_drag(self, hit_map, at_px):
        return self.log.append


def test_a_mode_enters_in_the_next_frame_and_only_the_top_one_works(play):
    rig, log = play(size=(320, 240)), []
    modes = rig.game.modes
    requests = [
        lambda: modes.switch(Logged("a", log)),
        lambda: modes.push(Logged("b", log)),
        modes.pop,
        lambda: modes.push(Logged("c", log)),
        lambda: modes.switch(Logged("d", log)),
    ]
    for request in requests:
        before = rig.game.mode, len(log)
        request()
        assert (rig.game.mode, len(log)) == before
        rig.run(0)
        rig.loop.use_spare_time(0)
    assert ", ".join(log) == (
        "enter a, work a, enter b, work b, exit b, work a, enter c, work c, exit c, exit a, enter d, work d"
    )


def test_a_drag_ends_with_its_mode(play):
    rig, log = play(), []
    rig.game.modes.switch(Logged("a", log))
    rig.run(0)
    rig.send(pygame.MOUSEBUTTONDOWN, pos=(10, 10), button=pygame.BUTTON_LEFT)
    rig.send(pygame.MOUSEMOTION, pos=(20, 10), rel=(10, 0))
    rig.game.modes.switch(Mode())
    rig.batch((pygame.MOUSEMOTION, {"pos": (30, 10), "rel": (10, 0)}))
    assert log == ["enter a", (10, 10), (20, 10), "exit a"]


@pytest.mark.slow
def test_a_click_that_was_aimed_at_the_last_level_is_dropped(play):
    rig = play(size=(1366, 768))
    rig.batch(drop("levels/parked.toml"))
    own_selection = rig.game.selected
    in_new_level = next(rig.place_of(index) for index in range(len(rig.game.world.fleet)) if index != own_selection)
    rig.click(in_new_level)
    assert rig.game.selected not in (None, own_selection)
    for at_px in ((560, 306), in_new_level):
        rig.batch(drop("levels/patrol.toml"))
        rig.batch(drop("levels/parked.toml"), *click(at_px))
        assert (rig.game.world.level.path.name, rig.game.selected) == ("parked.toml", own_selection)


def test_keys_and_their_releases_survive_a_change_of_mode(play):
    rig = play(size=(320, 240))
    rig.batch(key("z"))
    assert rig.view.quick_zoom
    rig.batch(drop("levels/merge.toml"), key("z", pygame.KEYUP), key("p"))
    assert (rig.game.world.level.path.name, rig.view.quick_zoom, rig.game.paused) == ("merge.toml", False, True)


def test_a_click_behind_a_key_meets_the_picture_that_the_key_made(play):
    rig = play(size=(1366, 768))
    rig.press("c", "c")
    last_pane_px = rig.frame.viewports[-1].rect.center
    rig.batch(*[key("BACKSPACE")] * 4, *click(last_pane_px))
    assert len(rig.view.panes) == 2
    assert rig.frame.viewports[rig.view.focus].cell.collidepoint(last_pane_px)


def test_a_click_that_was_aimed_at_the_flight_does_not_reach_a_new_page(play):
    rig = play()
    rig.batch(key("ESCAPE"), *click((1, 1)))
    assert rig.window.pages
    rig.click((1, 1))
    assert not rig.window.pages


def test_a_page_works_only_while_it_is_on_top(play):
    class Busy(Page):
        slices = 0

        def keys(self):
            return {}

        def paint(self, surface, screen):
            surface.fill("black")

        def work(self):
            self.slices += 1
            return True

    rig, under, over = play(size=(320, 240)), Busy(), Busy()
    rig.window.pages.push(under)
    rig.window.pages.push(over)
    rig.run(0)
    rig.window.pages.close()
    slices = over.slices
    rig.run(0)
    assert slices > 0 and (under.slices, over.slices) == (0, slices)


@pytest.mark.slow
@pytest.mark.parametrize("leave", ["ESCAPE", "close"])
def test_the_drill_gives_the_flight_back_as_it_was(play, leave):
    rig = play(size=(640, 480))
    rig.press("TAB", "f", "n")
    rig.run(0.5)
    before = rig.game.mode, rig.game.world, rig.game.selected, rig.game.following
    rig.press("ESCAPE")
    rig.choose("Spotting drill")
    assert rig.game.mode.name == "the drill" and rig.window.covered
    if leave == "close":
        rig.send(pygame.WINDOWCLOSE)
    else:
        rig.press(leave)
    assert (rig.game.mode, rig.game.world, rig.game.selected, rig.game.following) == before
    assert not any(window.pages for window in rig.desktop.windows)


def test_nothing_ends_the_drill_or_moves_the_flight_under_it_by_accident(play):
    rig = play(size=(640, 480))
    rig.press("n", "ESCAPE")
    rig.choose("Spotting drill")
    page, time_s = rig.window.pages.top, rig.game.time_s
    rig.batch(drop("levels/parked.toml"))
    assert rig.window.pages.top is page and "Leave the drill first" in rig.game.notices.message
    rig.send(pygame.WINDOWMINIMIZED)
    rig.run(0.5)
    assert rig.game.time_s == pytest.approx(time_s, abs=1 / 60)


def test_only_the_game_assigns_its_own_fields():
    fields = set(vars(Game(load_level("merge"), Monitor())))
    assigned = [
        f"{path.name}:{node.lineno}"
        for path in (ROOT / "game").rglob("*.py")
        for node in ast.walk(ast.parse(path.read_bytes()))
        if isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store) and node.attr in fields
        if ast.unparse(node.value).endswith("game")
    ]
    assert "selected" in fields and not assigned
