"""These tests check the key bindings, on the US layout and on others."""

import itertools
import re

import pygame
import pytest
from places import ROOT
from xvfb import wait_for

from game.features.training.drill.round import DrillSettings
from game.features.training.drill.setup_page import DrillSetupPage
from game.features.training.setup_page import SetupOptions
from game.models.built_in import NONE
from game.ui import sdl
from game.ui.keys import keyboard
from game.ui.keys.bindings import (
    BINDINGS,
    CONTROL_BY_KEYCODE,
    CONTROL_BY_SCANCODE,
    control_of,
    key_names_for,
    localise_key_names,
    page_key_name,
)
from game.ui.keys.commands import Command, HeldControl, PageKey
from game.ui.page import PageStack

_ROWS = "Q W E R T Y U I O P LEFTBRACKET RIGHTBRACKET A S D F G H J K L SEMICOLON APOSTROPHE"
PLACES = [getattr(pygame, f"KSCAN_{name}") for name in f"{_ROWS} Z X C V B N M COMMA PERIOD SLASH MINUS EQUALS".split()]
LAYOUTS = {  # These are the characters printed on the keys.
    "us": "qwertyuiop[] asdfghjkl;' zxcvbnm,./ -=",
    "dvorak": "',.pyfgcrl/= aoeuidhtns- ;qjkxbmwvz []",
    "colemak": "qwfpgjluy;[] arstdhneio' zxcvbkm,./ -=",
    "russian": "йцукенгшщзхъ фывапролджэ ячсмитьбю. -=",
    "french": "azertyuiop^$ qsdfghjklmù wxcvbn,;:! )=",
    "german": "qwertzuiopü+ asdfghjklöä yxcvbnm,.- ß´",
    "bepo": "bépoè^vdljzw auie,ctsrnm àyx.k'qghf =%",
}


@pytest.fixture
def switch(play, monkeypatch):
    """Return a function that switches to a layout, and returns the rig and a key event for each key's label."""

    def to(name):
        rig, keys = play("coast"), dict(zip(PLACES, LAYOUTS[name].replace(" ", ""), strict=True))
        monkeypatch.setattr(sdl, "key_at", lambda place: ord(keys.get(place, "#")))
        rig.loop.frame(0, [pygame.Event(pygame.KEYMAPCHANGED)])
        return rig, {
            key: pygame.Event(pygame.KEYDOWN, key=ord(key), scancode=place, mod=0) for place, key in keys.items()
        }

    yield to
    keyboard.current_layout.cache_clear()


@pytest.mark.parametrize("name", LAYOUTS)
def test_every_command_works_by_the_key_that_is_shown_for_it(switch, name):
    _, presses = switch(name)
    for place, us_key in zip(PLACES, LAYOUTS["us"].replace(" ", ""), strict=True):
        if action := CONTROL_BY_SCANCODE.get(place) or CONTROL_BY_KEYCODE.get(ord(us_key)):
            assert control_of(presses[localise_key_names(f"{{{us_key.upper()}}}").lower()]) == action


@pytest.mark.parametrize("name", LAYOUTS)
def test_the_drill_takes_the_practice_key_that_it_shows(switch, name):
    _, presses = switch(name)
    drill = DrillSetupPage(SetupOptions([NONE], [NONE]), DrillSettings())
    PageStack().push(drill)
    before = drill.practice
    drill.handle(presses[page_key_name(PageKey.PRACTICE).lower()])
    assert drill.practice != before


@pytest.mark.parametrize(
    ("name", "keys"),
    [
        ("us", "WASD QE , . O F R Z"),
        ("dvorak", ",AOE '. J K Y F R ;"),
        ("colemak", "WARS QF , . O J K Z"),
        ("russian", "ЦФЫВ ЙУ Б Ю Щ А К Я"),
        ("french", "ZQSD AE , ; O F R W"),
        ("german", "WASD QE , . O F R Y"),
    ],
)
def test_the_keys_are_those_of_the_manual(switch, name, keys):
    switch(name)
    assert localise_key_names("{W}{A}{S}{D} {Q}{E} {,} {.} {O} {F} {R} {Z}") == keys


def test_messages_name_the_players_key_and_leave_other_braces(switch):
    rig, _ = switch("russian")
    rig.press("r")
    assert "Й takes you down" in localise_key_names(rig.game.notices.message)
    assert (key_names_for(Command.HAZE), localise_key_names("{x} {Y} {}")) == ("Р", "{x} {Y} {}")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("layout", "x11_code"), [(("us", "dvorak"), 55), (("ru",), 60)], ids=["dvorak K", "russian full stop's place"]
)
def test_a_real_layout_steps_to_the_next_model(display, layout, x11_code):
    display.keys("shift")  # X gives xdotool's keyboard a layout of its own on first use.
    display.run("setxkbmap", *layout)
    _, window = display.launch("--size", "640x480")
    display.keys(x11_code)
    wait_for(lambda: "Serfoss" not in display.xdotool("getwindowname", window))


@pytest.mark.parametrize(
    ("letter", "place", "action"),
    [
        ("z", "W", HeldControl.FORWARD),  # French
        ("q", "A", HeldControl.LEFT),
        ("w", "Z", HeldControl.ZOOM),
        ("m", "SEMICOLON", Command.MAP),
        (",", "M", Command.PREVIOUS_MODEL),
        (";", "COMMA", Command.NEXT_MODEL),
        ("-", "6", Command.MODEL_6),
        ("^", "LEFTBRACKET", Command.NARROWER_FOV),
        ("z", "Y", HeldControl.ZOOM),  # German
        ("ü", "LEFTBRACKET", Command.NARROWER_FOV),
        ("ß", "MINUS", Command.LESS_VISIBILITY),
        ("-", "SLASH", Command.LESS_VISIBILITY),
        ("д", "L", Command.LABELS),  # Russian
    ],
)
def test_other_keyboards(letter, place, action):
    assert (
        control_of(pygame.Event(pygame.KEYDOWN, key=ord(letter), scancode=getattr(pygame, f"KSCAN_{place}"))) == action
    )


def test_the_manual_lists_every_control():
    manual = (ROOT / "docs" / "reference" / "controls.md").read_text(encoding="utf-8")
    documented = set(re.findall(r"`([^`]+)`", manual))
    for binding in itertools.chain(*BINDINGS.values()):
        if binding.by_keycode or binding.by_scancode:
            assert documented & set(re.split(r",? |–", localise_key_names(binding.keys))), binding.keys
