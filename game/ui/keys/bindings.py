"""This module holds the one table of key bindings, which input handling, the help page and the hints all read."""

import re
import sys
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache, lru_cache
from typing import NamedTuple

import pygame as pg

from . import keyboard
from .commands import MODEL_COMMANDS, Command, Hold, PageKey

Control = Command | Hold


@dataclass(frozen=True, eq=False)
class Binding:
    """Binds keys to controls, and describes them in one line of the help page.

    A key bound by scancode has the same position on any keyboard. A key bound by key code has the same letter.
    """

    keys: str  # This names the keys. Each that differs between layouts is in braces: see `localise_key_names`.
    does: str
    by_place: Mapping[int, Control] = field(default_factory=dict)
    by_letter: Mapping[int, Control] = field(default_factory=dict)
    repeats: bool = False  # The command repeats while the key is held.
    takes_ctrl: bool = False  # The key also works with Ctrl held, or with Cmd on a Mac.
    over_pages: bool = False  # The key works while a page is open.
    flies: bool = False  # The key moves the free camera, so it does nothing in a cockpit.


class Hint(NamedTuple):
    """Holds one entry of the bar of hints: the name of a key or mouse action, and what it does."""

    keys: str
    does: str
    command: Command | None = None  # A click on the hint gives this command.


_DIGIT_SCANCODES = {pg.KSCAN_1 + number: command for number, command in enumerate(MODEL_COMMANDS)}
_KEYPAD_SCANCODES = {pg.KSCAN_KP_1 + number: command for number, command in enumerate(MODEL_COMMANDS)}

# Each group of bindings is a section of the help page.
BINDINGS: dict[str, tuple[Binding, ...]] = {
    "Fly": (
        Binding(
            "Drag, arrows",
            "look around",
            {
                pg.KSCAN_LEFT: Hold.LOOK_LEFT,
                pg.KSCAN_RIGHT: Hold.LOOK_RIGHT,
                pg.KSCAN_UP: Hold.LOOK_UP,
                pg.KSCAN_DOWN: Hold.LOOK_DOWN,
            },
        ),
        Binding("Space", "recentre the view", by_letter={pg.K_SPACE: Command.RECENTRE, pg.K_HOME: Command.RECENTRE}),
        Binding("Right-click", "hide or show the cursor"),
        Binding(
            "{W} {A} {S} {D}",
            "fly",
            {pg.KSCAN_W: Hold.FORWARD, pg.KSCAN_A: Hold.LEFT, pg.KSCAN_S: Hold.BACK, pg.KSCAN_D: Hold.RIGHT},
            flies=True,
        ),
        Binding("{Q} {E}", "down, up", {pg.KSCAN_Q: Hold.DOWN, pg.KSCAN_E: Hold.UP}, flies=True),
        Binding("Shift", "fly faster", {pg.KSCAN_LSHIFT: Hold.FASTER, pg.KSCAN_RSHIFT: Hold.FASTER}),
        Binding("Wheel", "camera speed, map zoom"),
        Binding("{Z}, middle", "quick zoom while held", {pg.KSCAN_Z: Hold.ZOOM}, {pg.K_z: Hold.ZOOM}),
        Binding(
            "{[} {]}",
            "field of view",
            {pg.KSCAN_LEFTBRACKET: Command.NARROWER, pg.KSCAN_RIGHTBRACKET: Command.WIDER},
            repeats=True,
        ),
    ),
    "Spot": (
        Binding("Click, Tab", "select, select the next", by_letter={pg.K_TAB: Command.NEXT_AIRCRAFT}),
        Binding("{F}", "keep it in view", by_letter={pg.K_f: Command.FOLLOW}),
        Binding("{V}", "its cockpit, free camera", by_letter={pg.K_v: Command.COCKPIT}),
        Binding("Enter", "take the stick", by_letter={pg.K_RETURN: Command.ACT, pg.K_KP_ENTER: Command.ACT}),
        Binding("{M}", "map: inset, full, off", by_letter={pg.K_m: Command.MAP}),
        Binding("{L}", "labels", by_letter={pg.K_l: Command.LABELS}),
        Binding("{P}", "pause the aircraft", by_letter={pg.K_p: Command.PAUSE}),
        Binding(
            "9 0",
            "slower, faster (paused: step)",
            {pg.KSCAN_9: Command.SLOWER, pg.KSCAN_0: Command.QUICKER},
            repeats=True,
        ),
        Binding("{J} {K}", "5 s back, on", by_letter={pg.K_j: Command.EARLIER, pg.K_k: Command.LATER}, repeats=True),
        Binding("{R}", "restart the level", by_letter={pg.K_r: Command.RESTART}),
    ),
    "Weather": (
        Binding("{H}", "haze: rows, smooth, off", by_letter={pg.K_h: Command.HAZE}),
        Binding(
            "{-} {=}",
            "less, more visibility",
            {pg.KSCAN_MINUS: Command.MURKIER, pg.KSCAN_EQUALS: Command.CLEARER},
            {pg.K_MINUS: Command.MURKIER, pg.K_KP_MINUS: Command.MURKIER, pg.K_KP_PLUS: Command.CLEARER},
            repeats=True,
        ),
        Binding("{T}", "textures", by_letter={pg.K_t: Command.TEXTURES}),
    ),
    "Models": (
        Binding("1–6, 7", "the formulas, matched", _DIGIT_SCANCODES | _KEYPAD_SCANCODES, takes_ctrl=True),
        Binding(
            "{,} {.}",
            "step through every model",
            # A French keyboard has its full stop on the semicolon key.
            by_letter={
                pg.K_COMMA: Command.PREVIOUS_MODEL,
                pg.K_PERIOD: Command.NEXT_MODEL,
                pg.K_SEMICOLON: Command.NEXT_MODEL,
            },
            takes_ctrl=True,
        ),
        Binding("{O}", "loupe (Shift: its power)", by_letter={pg.K_o: Command.LOUPE}),
        Binding("{G}", "chart (Shift: in pixels)", by_letter={pg.K_g: Command.CHART}),
    ),
    "Compare": (
        Binding("{C}", "side by side: next layout", by_letter={pg.K_c: Command.NEXT_LAYOUT}),
        Binding("{X}", "focus the next pane", by_letter={pg.K_x: Command.NEXT_PANE}),
        Binding("{B}", "the pane's screen size", by_letter={pg.K_b: Command.NEXT_SIZE}),
        Binding(
            "{I}, Backspace",
            "add, remove a pane",
            by_letter={pg.K_i: Command.ADD_PANE, pg.K_BACKSPACE: Command.REMOVE_PANE, pg.K_DELETE: Command.REMOVE_PANE},
        ),
        Binding("Cmd+1–7" if sys.platform == "darwin" else "Ctrl+1–7", "one model in every pane"),
        Binding("{U}", "screens at equal size", by_letter={pg.K_u: Command.EQUAL_SIZE}),
        Binding("{N}", "another window", by_letter={pg.K_n: Command.NEW_WINDOW}),
    ),
    "Window": (
        Binding("F1", "this help", by_letter={pg.K_F1: Command.HELP}),
        Binding("F2", "hide or show the panels", by_letter={pg.K_F2: Command.PANELS}),
        Binding("F11, Alt+Enter", "full screen", by_letter={pg.K_F11: Command.FULL_SCREEN}, over_pages=True),
        Binding("F12", "screenshot", by_letter={pg.K_F12: Command.SCREENSHOT}, over_pages=True),
        Binding("Esc", "menu: hunt, fight, levels", by_letter={pg.K_ESCAPE: Command.MENU}),
    ),
}
PAGE_KEYS = {  # These replace the bindings above while a page is open.
    pg.K_UP: PageKey.UP,
    pg.K_DOWN: PageKey.DOWN,
    pg.K_LEFT: PageKey.LEFT,
    pg.K_RIGHT: PageKey.RIGHT,
    pg.K_RETURN: PageKey.ENTER,
    pg.K_KP_ENTER: PageKey.ENTER,
    pg.K_SPACE: PageKey.SPACE,
    pg.K_TAB: PageKey.TAB,
    pg.K_ESCAPE: PageKey.ESCAPE,
    pg.K_BACKSPACE: PageKey.BACKSPACE,
    pg.K_p: PageKey.PRACTICE,
    pg.K_u: PageKey.USE,
    pg.K_m: PageKey.SCREEN,
}
_ALL_BINDINGS = [binding for group in BINDINGS.values() for binding in group]
BY_PLACE = {scancode: control for binding in _ALL_BINDINGS for scancode, control in binding.by_place.items()}
BY_LETTER = {key: control for binding in _ALL_BINDINGS for key, control in binding.by_letter.items()}
BINDING_OF = {
    control: each for each in _ALL_BINDINGS for control in (*each.by_place.values(), *each.by_letter.values())
}
# These letters are given to commands whose own letter, in some layout, is at a position that is bound by scancode.
_SPARE_LETTERS = b"jkywsdeqaz;/'\\`"
# The commands of these letters have the lowest priority: they take the first spare letters that no other needs.
_LOW_PRIORITY_LETTERS = pg.K_j, pg.K_k


def control_of(event: pg.Event) -> Control | None:
    """Return the command or held control that a key event is bound to, or None if the key is not bound."""
    if event.key in (pg.K_RETURN, pg.K_KP_ENTER) and event.mod & pg.KMOD_ALT:
        return Command.FULL_SCREEN
    return BY_PLACE.get(event.scancode) or _controls_by_keycode(keyboard.layout()).get(keyboard.letter_of(event))


def page_key_of(event: pg.Event) -> PageKey:
    """Return what a key event means to an open page."""
    return PAGE_KEYS.get(keyboard.letter_of(event), PageKey.OTHER)


def page_key_name(key: PageKey) -> str:
    """Return the name of the key to press for a page key, as it is printed on the player's keyboard."""
    code = next(code for code, each in PAGE_KEYS.items() if each is key)
    if code in keyboard.US.values():
        return keyboard.name_of(code)
    return "Esc" if key is PageKey.ESCAPE else key.name.capitalize()


def named(text: str) -> str:
    """Replace each US key name in braces with the name of the player's key that does the same job.

    For example, "{Q} descends" becomes "A descends" on a French keyboard.
    """
    return _localise(text, keyboard.layout())


def keys_for(control: Control) -> str:
    """Return the names of the keys for a control as the help page shows them, or "" if the control has no key."""
    return named(BINDING_OF[control].keys) if control in BINDING_OF else ""


def key_hint(command: Command, description: str) -> Hint:
    """Return a hint that names a command's keys, and gives that command when it is clicked."""
    return Hint(keys_for(command), description, command)


@cache
def _controls_by_keycode(layout: keyboard.Layout) -> dict[int, Control]:
    """Return the key code bindings for a layout, with a spare letter for each command that would have no key in it."""
    available = {keyboard.latin(scancode, keycode) for scancode, keycode in layout if scancode not in BY_PLACE}
    available |= BY_LETTER.keys() - keyboard.US.values()  # Keys such as Tab are on every keyboard.
    fixed = {keycode: control for keycode, control in BY_LETTER.items() if keycode not in _LOW_PRIORITY_LETTERS}
    reachable = {*BY_PLACE.values(), *(control for keycode, control in fixed.items() if keycode in available)}
    by_priority = dict.fromkeys((*fixed.values(), *BY_LETTER.values()))
    unreachable = [control for control in by_priority if control not in reachable]
    spare = [keycode for keycode in _SPARE_LETTERS if keycode in available and keycode not in fixed]
    return fixed | dict(zip(spare, unreachable, strict=False))


@cache
def _local_key_names(layout: keyboard.Layout) -> dict[str, str]:
    """Map the name of each bound key on a US keyboard to the name of the key that does the same job in `layout`."""
    scancodes = {control: scancode for scancode, control in BY_PLACE.items()}
    for letter, control in _controls_by_keycode(layout).items():  # A command with several letters shows its first.
        for scancode, keycode in layout:
            if scancode not in BY_PLACE and keyboard.latin(scancode, keycode) == letter:
                scancodes.setdefault(control, scancode)
    us_controls = {
        chr(keycode).upper(): BY_PLACE.get(scancode) or BY_LETTER.get(keycode)
        for scancode, keycode in keyboard.US.items()
    }
    return {name: keyboard.name_at(scancodes[control]) for name, control in us_controls.items() if control in scancodes}


@lru_cache(maxsize=64)
def _localise(text: str, layout: keyboard.Layout) -> str:
    return re.sub(r"\{(.)\}", lambda match: _local_key_names(layout).get(match[1], match[0]), text)
