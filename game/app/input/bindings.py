"""The one table of controls. Input, the help and the hints all read it."""

import re
import sys
from dataclasses import dataclass, field
from functools import cache

import pygame as pg

from . import keyboard


@dataclass(frozen=True, eq=False)
class Binding:
    """A line of the help. Keys bound by place keep their shape on any keyboard; keys bound by letter, their name."""

    keys: str  # with braces round each that differs between layouts: see `named`
    does: str
    by_place: dict[int, str] = field(default_factory=dict)  # scancode to action
    by_letter: dict[int, str] = field(default_factory=dict)  # key code to action


_DIGIT_PLACES = {pg.KSCAN_1 + number: f"model {number + 1}" for number in range(7)}
_KEYPAD_PLACES = {pg.KSCAN_KP_1 + number: f"model {number + 1}" for number in range(7)}

BINDINGS: dict[str, tuple[Binding, ...]] = {
    "Fly": (
        Binding(
            "Drag, arrows",
            "look around",
            {
                pg.KSCAN_LEFT: "look left",
                pg.KSCAN_RIGHT: "look right",
                pg.KSCAN_UP: "look up",
                pg.KSCAN_DOWN: "look down",
            },
        ),
        Binding("Right-click", "hide or show the cursor"),
        Binding(
            "{W} {A} {S} {D}",
            "fly",
            {pg.KSCAN_W: "forward", pg.KSCAN_A: "left", pg.KSCAN_S: "back", pg.KSCAN_D: "right"},
        ),
        Binding("{Q} {E}", "down, up", {pg.KSCAN_Q: "down", pg.KSCAN_E: "up"}),
        Binding("Shift", "fly faster", {pg.KSCAN_LSHIFT: "faster", pg.KSCAN_RSHIFT: "faster"}),
        Binding("Wheel", "camera speed, map zoom"),
        Binding("{Z}, middle", "quick zoom while held", {pg.KSCAN_Z: "zoom"}, {pg.K_z: "zoom"}),
        Binding("{[} {]}", "field of view", {pg.KSCAN_LEFTBRACKET: "narrower", pg.KSCAN_RIGHTBRACKET: "wider"}),
    ),
    "Spot": (
        Binding("Click, Tab", "select, select the next", by_letter={pg.K_TAB: "next aircraft"}),
        Binding("{F}", "keep it in view", by_letter={pg.K_f: "follow"}),
        Binding("{V}", "its cockpit, free camera", by_letter={pg.K_v: "cockpit"}),
        Binding("{M}", "map: inset, full, off", by_letter={pg.K_m: "map"}),
        Binding("{L}", "labels", by_letter={pg.K_l: "labels"}),
        Binding("{P}", "pause the aircraft", by_letter={pg.K_p: "pause"}),
        Binding("{R}", "restart the level", by_letter={pg.K_r: "restart"}),
    ),
    "Weather": (
        Binding("{H}", "haze: rows, smooth, off", by_letter={pg.K_h: "haze"}),
        Binding(
            "{-} {=}",
            "less, more visibility",
            {pg.KSCAN_MINUS: "murkier", pg.KSCAN_EQUALS: "clearer"},
            {pg.K_MINUS: "murkier", pg.K_KP_MINUS: "murkier", pg.K_KP_PLUS: "clearer"},
        ),
        Binding("{T}", "textures", by_letter={pg.K_t: "textures"}),
    ),
    "Models": (
        Binding("1–6, 7", "the formulas, matched", _DIGIT_PLACES | _KEYPAD_PLACES),
        Binding(
            "{,} {.}",
            "step through every model",
            # A French keyboard has its full stop on the semicolon key.
            by_letter={pg.K_COMMA: "previous model", pg.K_PERIOD: "next model", pg.K_SEMICOLON: "next model"},
        ),
        Binding("{O}", "loupe (Shift: its power)", by_letter={pg.K_o: "loupe"}),
        Binding("{G}", "chart (Shift: in pixels)", by_letter={pg.K_g: "chart"}),
    ),
    "Compare": (
        Binding("{C}", "side by side: next layout", by_letter={pg.K_c: "compare"}),
        Binding("{X}", "focus the next pane", by_letter={pg.K_x: "next pane"}),
        Binding("{B}", "the pane's screen size", by_letter={pg.K_b: "next size"}),
        Binding(
            "{I}, Backspace",
            "add, remove a pane",
            by_letter={pg.K_i: "add pane", pg.K_BACKSPACE: "remove pane", pg.K_DELETE: "remove pane"},
        ),
        Binding("Cmd+1–7" if sys.platform == "darwin" else "Ctrl+1–7", "one model in every pane"),
        Binding("{U}", "screens at equal size", by_letter={pg.K_u: "equal size"}),
        Binding("{N}", "another window", by_letter={pg.K_n: "new window"}),
    ),
    "Window": (
        Binding("F1", "this help", by_letter={pg.K_F1: "help"}),
        Binding("F11, Alt+Enter", "full screen", by_letter={pg.K_F11: "full screen"}),
        Binding("F12", "screenshot", by_letter={pg.K_F12: "screenshot"}),
        Binding("Esc", "menu: levels, drill, quit", by_letter={pg.K_ESCAPE: "menu"}),
    ),
}
_ALL = [binding for group in BINDINGS.values() for binding in group]
BY_PLACE = {place: action for binding in _ALL for place, action in binding.by_place.items()}
BY_LETTER = {key: action for binding in _ALL for key, action in binding.by_letter.items()}
_SPARE_LETTERS = b"jkywsdeqaz;/'\\`"  # for commands whose own letter lies under the hand that flies


@cache
def _letters(layout: keyboard.Layout) -> dict[int, str]:
    """BY_LETTER, and a spare letter for each command that this layout would leave with no key."""
    free = {keyboard.latin(place, key) for place, key in layout if place not in BY_PLACE}
    free |= BY_LETTER.keys() - keyboard.US.values()  # Tab and the like are on every keyboard
    served = {*BY_PLACE.values(), *(action for key, action in BY_LETTER.items() if key in free)}
    stranded = [action for action in dict.fromkeys(BY_LETTER.values()) if action not in served]
    spare = [key for key in _SPARE_LETTERS if key in free and key not in BY_LETTER]
    return BY_LETTER | dict(zip(spare, stranded, strict=False))


@cache
def _names(layout: keyboard.Layout) -> dict[str, str]:
    """From the name of each bound key of a US keyboard to that of the key that does its job in this layout."""
    places = {job: place for place, job in BY_PLACE.items()}
    for letter, job in _letters(layout).items():  # a command's first letter is the one to show
        for place, key in layout:
            if place not in BY_PLACE and keyboard.latin(place, key) == letter:
                places.setdefault(job, place)
    jobs = {chr(key).upper(): BY_PLACE.get(place) or BY_LETTER.get(key) for place, key in keyboard.US.items()}
    return {name: keyboard.name_at(places[job]) for name, job in jobs.items() if job in places}


def action_of(event: pg.Event) -> str | None:
    if event.key in (pg.K_RETURN, pg.K_KP_ENTER) and event.mod & pg.KMOD_ALT:
        return "full screen"
    return BY_PLACE.get(event.scancode) or _letters(keyboard.layout()).get(keyboard.letter_of(event))


def named(text: str) -> str:
    """With the player's own key for each US one in braces: "{Q} descends" is "A descends" on a French keyboard."""
    return re.sub(r"\{(.)\}", lambda found: _names(keyboard.layout()).get(found[1], found[0]), text)


_KEYS_FOR = {action: each.keys for each in _ALL for action in (*each.by_place.values(), *each.by_letter.values())}


def keys_for(action: str) -> str:
    """What to press for an action, as the help has it."""
    return named(_KEYS_FOR[action])
