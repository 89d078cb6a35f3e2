"""These tests check what a new player meets: the welcome buttons, the grouped menu, the help and the inspector."""

import pygame
import pytest

from game.features.explore.mode import ExploreMode
from game.features.explore.welcome import WelcomeOverlay
from game.ui.keys.bindings import BINDINGS, FIRST_KEYS
from game.ui.keys.commands import Command


@pytest.fixture
def welcomed(play):
    rig = play(size=(640, 480))
    rig.game.modes.switch(ExploreMode(rig.desktop, None, WelcomeOverlay()))
    rig.run(0.05)
    return rig


def offered(rig):
    return {click.command for _, click in rig.frame.buttons}


@pytest.mark.parametrize(
    ("command", "label"), [(Command.HUNT, "Hunt"), (Command.FIGHT, "Fight"), (Command.ADVICE, "Find my settings")]
)
def test_a_welcome_button_opens_the_same_page_as_the_menu(welcomed, command, label):
    def shown():
        page = welcomed.window.pages.top
        return type(page), getattr(getattr(page, "listing", None), "title", "")

    welcomed.click_button(command)
    by_button = shown()
    welcomed.press("ESCAPE")
    assert not welcomed.window.pages
    welcomed.press("ESCAPE")
    welcomed.choose(label)
    assert shown() == by_button


def test_the_welcome_buttons_go_after_a_minute_of_flight(welcomed):
    welcomed.game.jump_to(59.5)
    welcomed.run(0.2)
    assert Command.HUNT in offered(welcomed)
    welcomed.run(0.5)
    assert Command.HUNT not in offered(welcomed)


def test_left_and_right_move_between_the_menus_columns(play):
    rig = play(size=(640, 480))
    rig.press("ESCAPE", "DOWN", "RIGHT")
    assert rig.window.pages.top.highlighted.label == "Compare"
    rig.press("DOWN", "DOWN", "LEFT")  # The heading "Your sim" is level with this row, so the next item is taken.
    assert rig.window.pages.top.highlighted.label in ("Spotting drill", "Find my settings")


def test_right_does_not_jump_down_a_menu_that_has_room_for_only_one_column(play):
    rig = play(size=(360, 640))
    rig.press("ESCAPE")
    rig.run(0.05)
    rig.press("RIGHT")
    assert rig.window.pages.top.highlighted.label == "Hunt"


@pytest.mark.parametrize("size", [(640, 480), (360, 640)])
def test_the_mouse_reaches_every_item_of_the_main_menu(play, size):
    rig = play(size=size)
    rig.press("ESCAPE")
    menu = rig.window.pages.top
    reached = set()
    for x_px in (size[0] // 3, 2 * size[0] // 3):
        for y_px in range(0, size[1], 8):
            menu.handle(pygame.Event(pygame.MOUSEMOTION, pos=(x_px, y_px)))
            reached.add(menu.highlighted.label)
    assert reached == {item.label for item in menu.listing.items}


def test_the_helps_first_dozen_keys_are_all_bound():
    first = [binding.keys for group in FIRST_KEYS.values() for binding in group]
    bound = " ".join(binding.keys for group in BINDINGS.values() for binding in group)
    assert len(first) == 12
    assert [keys for keys in first if keys not in bound] == ["2–7"]  # The full table has "1–7".


def test_the_inspector_unfolds_its_figures_only_when_asked(play):
    rig = play()

    def height_px():
        return next(rect for rect, click in rig.frame.buttons if click.command is Command.FIGURES).height

    rig.press("p", "TAB")
    folded_px = height_px()
    rig.click_button(Command.FIGURES)
    assert height_px() > folded_px + 6 * 12  # Six more lines are shown, and text is at least 12 px high.
    rig.press("F3")
    assert height_px() == folded_px
