"""This module holds the one table of key bindings, which input handling, the help page and the hints all read."""

import re
import sys
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache, lru_cache
from typing import NamedTuple

import pygame as pg

from . import keyboard
from .commands import MODEL_COMMANDS, Command, HeldControl, PageKey

Control = Command | HeldControl


@dataclass(frozen=True, eq=False)
class Binding:
    """Binds keys to controls, and describes them in one line of the help page.

    A key bound by scancode has the same position on any keyboard. A key bound by key code has the same letter.
    """

    keys: str  # This names the keys. Each that differs between layouts is in braces: see `localise_key_names`.
    description: str
    by_scancode: Mapping[int, Control] = field(default_factory=dict)
    by_keycode: Mapping[int, Control] = field(default_factory=dict)
    repeats: bool = False  # The command repeats while the key is held.
    takes_ctrl: bool = False  # The key also works with Ctrl held, or with Cmd on a Mac.
    works_over_pages: bool = False  # The key works while a page is open.
    moves_free_camera: bool = False  # The key moves the free camera, so it does nothing in a cockpit.


class Hint(NamedTuple):
    """Holds one entry of the bar of hints: the name of a key or mouse action, and what it does."""

    keys: str
    description: str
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
                pg.KSCAN_LEFT: HeldControl.LOOK_LEFT,
                pg.KSCAN_RIGHT: HeldControl.LOOK_RIGHT,
                pg.KSCAN_UP: HeldControl.LOOK_UP,
                pg.KSCAN_DOWN: HeldControl.LOOK_DOWN,
            },
        ),
        Binding("Space", "recentre the view", by_keycode={pg.K_SPACE: Command.RECENTRE, pg.K_HOME: Command.RECENTRE}),
        Binding("Right-click", "hide or show the cursor"),
        Binding(
            "{W} {A} {S} {D}",
            "fly",
            {
                pg.KSCAN_W: HeldControl.FORWARD,
                pg.KSCAN_A: HeldControl.LEFT,
                pg.KSCAN_S: HeldControl.BACK,
                pg.KSCAN_D: HeldControl.RIGHT,
            },
            moves_free_camera=True,
        ),
        Binding(
            "{Q} {E}", "down, up", {pg.KSCAN_Q: HeldControl.DOWN, pg.KSCAN_E: HeldControl.UP}, moves_free_camera=True
        ),
        Binding("Shift", "fly faster", {pg.KSCAN_LSHIFT: HeldControl.FASTER, pg.KSCAN_RSHIFT: HeldControl.FASTER}),
        Binding("Wheel", "camera speed, map zoom"),
        Binding("{Z}, middle", "quick zoom while held", {pg.KSCAN_Z: HeldControl.ZOOM}, {pg.K_z: HeldControl.ZOOM}),
        Binding(
            "{[} {]}",
            "field of view",
            {pg.KSCAN_LEFTBRACKET: Command.NARROWER_FOV, pg.KSCAN_RIGHTBRACKET: Command.WIDER_FOV},
            repeats=True,
        ),
    ),
    "Spot": (
        Binding("Click, Tab", "select, select the next", by_keycode={pg.K_TAB: Command.NEXT_AIRCRAFT}),
        Binding("{F}", "keep it in view", by_keycode={pg.K_f: Command.FOLLOW}),
        Binding("{V}", "its cockpit, free camera", by_keycode={pg.K_v: Command.COCKPIT}),
        Binding(
            "Enter", "take the stick", by_keycode={pg.K_RETURN: Command.MAIN_ACTION, pg.K_KP_ENTER: Command.MAIN_ACTION}
        ),
        Binding("{M}", "map: inset, full, off", by_keycode={pg.K_m: Command.MAP}),
        Binding("{L}", "labels", by_keycode={pg.K_l: Command.LABELS}),
        Binding("{P}", "pause the aircraft", by_keycode={pg.K_p: Command.PAUSE}),
        Binding(
            "9 0",
            "slower, faster (paused: step)",
            {pg.KSCAN_9: Command.SLOW_DOWN_TIME, pg.KSCAN_0: Command.SPEED_UP_TIME},
            repeats=True,
        ),
        Binding(
            "{J} {K}",
            "skip 5 s back, forward",
            by_keycode={pg.K_j: Command.SKIP_BACK, pg.K_k: Command.SKIP_FORWARD},
            repeats=True,
        ),
        Binding("{R}", "restart the level", by_keycode={pg.K_r: Command.RESTART}),
    ),
    "Weather": (
        Binding("{H}", "haze: rows, smooth, off", by_keycode={pg.K_h: Command.HAZE}),
        Binding(
            "{-} {=}",
            "less, more visibility",
            {pg.KSCAN_MINUS: Command.LESS_VISIBILITY, pg.KSCAN_EQUALS: Command.MORE_VISIBILITY},
            {
                pg.K_MINUS: Command.LESS_VISIBILITY,
                pg.K_KP_MINUS: Command.LESS_VISIBILITY,
                pg.K_KP_PLUS: Command.MORE_VISIBILITY,
            },
            repeats=True,
        ),
        Binding("{T}", "textures", by_keycode={pg.K_t: Command.TEXTURES}),
    ),
    "Models": (
        Binding("1–7", "the first seven models", _DIGIT_SCANCODES | _KEYPAD_SCANCODES, takes_ctrl=True),
        Binding(
            "{,} {.}",
            "step through every model",
            # A French keyboard has its full stop on the semicolon key.
            by_keycode={
                pg.K_COMMA: Command.PREVIOUS_MODEL,
                pg.K_PERIOD: Command.NEXT_MODEL,
                pg.K_SEMICOLON: Command.NEXT_MODEL,
            },
            takes_ctrl=True,
        ),
        Binding("{O}", "loupe (Shift: its power)", by_keycode={pg.K_o: Command.LOUPE}),
        Binding("{G}", "chart (Shift: in pixels)", by_keycode={pg.K_g: Command.CHART}),
        Binding("F3", "the formula's figures", by_keycode={pg.K_F3: Command.FIGURES}),
    ),
    "Compare": (
        Binding("{C}", "side by side: next layout", by_keycode={pg.K_c: Command.NEXT_LAYOUT}),
        Binding("{X}", "focus the next pane", by_keycode={pg.K_x: Command.NEXT_PANE}),
        Binding("{B}", "the pane's screen size", by_keycode={pg.K_b: Command.NEXT_SCREEN_SIZE}),
        Binding(
            "{I}, Backspace",
            "add, remove a pane",
            by_keycode={
                pg.K_i: Command.ADD_PANE,
                pg.K_BACKSPACE: Command.REMOVE_PANE,
                pg.K_DELETE: Command.REMOVE_PANE,
            },
        ),
        Binding("Cmd+1–7" if sys.platform == "darwin" else "Ctrl+1–7", "one model in every pane"),
        Binding("{U}", "screens at equal size", by_keycode={pg.K_u: Command.EQUAL_SIZE}),
        Binding("{N}", "another window", by_keycode={pg.K_n: Command.NEW_WINDOW}),
    ),
    "Window": (
        Binding("F1", "this help", by_keycode={pg.K_F1: Command.HELP}),
        Binding("F2", "hide or show the panels", by_keycode={pg.K_F2: Command.PANELS}),
        Binding("F11, Alt+Enter", "full screen", by_keycode={pg.K_F11: Command.FULL_SCREEN}, works_over_pages=True),
        Binding("F12", "screenshot", by_keycode={pg.K_F12: Command.SCREENSHOT}, works_over_pages=True),
        Binding("Esc", "menu: hunt, fight, levels", by_keycode={pg.K_ESCAPE: Command.MENU}),
    ),
}
# The help opens with these. They only describe keys, and the table above binds them.
FIRST_KEYS: dict[str, tuple[Binding, ...]] = {
    "Look": (
        Binding("Drag, arrows", "look around"),
        Binding("{W} {A} {S} {D}", "fly"),
        Binding("{Z}", "zoom while held"),
        Binding("Click, Tab", "select an aircraft"),
        Binding("{L}", "label every aircraft"),
        Binding("{V}", "sit in its cockpit"),
    ),
    "Try": (
        Binding("1", "aircraft at true size"),
        Binding("2–7", "models that enlarge them"),
        Binding("{C}", "compare side by side"),
        Binding("{O}", "magnify the pixels"),
        Binding("{P}", "pause"),
        Binding("Esc", "menu: hunt, fight, levels"),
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
    pg.K_u: PageKey.USE_RESULT,
    pg.K_m: PageKey.MY_SCREEN,
    pg.K_c: PageKey.COPY,
    pg.K_j: PageKey.JUDGE,
    pg.K_l: PageKey.SURFACE,
}
_ALL_BINDINGS = [binding for group in BINDINGS.values() for binding in group]
CONTROL_BY_SCANCODE = {
    scancode: control for binding in _ALL_BINDINGS for scancode, control in binding.by_scancode.items()
}
CONTROL_BY_KEYCODE = {key: control for binding in _ALL_BINDINGS for key, control in binding.by_keycode.items()}
BINDING_BY_CONTROL = {
    control: each for each in _ALL_BINDINGS for control in (*each.by_scancode.values(), *each.by_keycode.values())
}
# In some keyboard layouts, a command's letter is on a key that is already bound by position, such as a movement key.
# The command then gets one of these letters instead.
_SPARE_LETTERS = b"jkywsdeqaz;/'\\`"
# The commands of these letters have the lowest priority: they take the first spare letters that no other needs.
_LOW_PRIORITY_LETTERS = pg.K_j, pg.K_k


def control_of(event: pg.Event) -> Control | None:
    """Return the command or held control that a key event is bound to, or None if the key is not bound."""
    if event.key in (pg.K_RETURN, pg.K_KP_ENTER) and event.mod & pg.KMOD_ALT:
        return Command.FULL_SCREEN
    return CONTROL_BY_SCANCODE.get(event.scancode) or _controls_by_keycode(keyboard.current_layout()).get(
        keyboard.event_keycode(event)
    )


def page_key_of(event: pg.Event) -> PageKey:
    """Return what a key event means to an open page."""
    return PAGE_KEYS.get(keyboard.event_keycode(event), PageKey.OTHER)


def page_key_name(key: PageKey) -> str:
    """Return the name of the key to press for a page key, as it is printed on the player's keyboard."""
    code = next(code for code, each in PAGE_KEYS.items() if each is key)
    if code in keyboard.US_KEYCODES.values():
        return keyboard.key_name_for_letter(code)
    return "Esc" if key is PageKey.ESCAPE else key.name.capitalize()


def localise_key_names(text: str) -> str:
    """Replace each US key name in braces with the name of the player's key that does the same job.

    For example, "{Q} descends" becomes "A descends" on a French keyboard.
    """
    return _localise(text, keyboard.current_layout())


def key_names_for(control: Control) -> str:
    """Return the names of the keys for a control as the help page shows them, or "" if the control has no key."""
    return localise_key_names(BINDING_BY_CONTROL[control].keys) if control in BINDING_BY_CONTROL else ""


def key_hint(command: Command, description: str) -> Hint:
    """Return a hint that names a command's keys, and gives that command when it is clicked."""
    return Hint(key_names_for(command), description, command)


@cache
def _controls_by_keycode(layout: keyboard.KeyboardLayout) -> dict[int, Control]:
    """Return the key code bindings for a layout, with a spare letter for each command that would have no key in it."""
    available = {
        keyboard.latin_keycode(scancode, keycode) for scancode, keycode in layout if scancode not in CONTROL_BY_SCANCODE
    }
    available |= CONTROL_BY_KEYCODE.keys() - keyboard.US_KEYCODES.values()  # Keys such as Tab are on every keyboard.
    fixed = {
        keycode: control for keycode, control in CONTROL_BY_KEYCODE.items() if keycode not in _LOW_PRIORITY_LETTERS
    }
    reachable = {
        *CONTROL_BY_SCANCODE.values(),
        *(control for keycode, control in fixed.items() if keycode in available),
    }
    by_priority = dict.fromkeys((*fixed.values(), *CONTROL_BY_KEYCODE.values()))
    unreachable = [control for control in by_priority if control not in reachable]
    spare = [keycode for keycode in _SPARE_LETTERS if keycode in available and keycode not in fixed]
    return fixed | dict(zip(spare, unreachable, strict=False))


@cache
def _local_key_names(layout: keyboard.KeyboardLayout) -> dict[str, str]:
    """Map the name of each bound key on a US keyboard to the name of the key that does the same job in `layout`."""
    scancodes = {control: scancode for scancode, control in CONTROL_BY_SCANCODE.items()}
    for letter, control in _controls_by_keycode(layout).items():  # A command with several letters shows its first.
        for scancode, keycode in layout:
            if scancode not in CONTROL_BY_SCANCODE and keyboard.latin_keycode(scancode, keycode) == letter:
                scancodes.setdefault(control, scancode)
    us_controls = {
        chr(keycode).upper(): CONTROL_BY_SCANCODE.get(scancode) or CONTROL_BY_KEYCODE.get(keycode)
        for scancode, keycode in keyboard.US_KEYCODES.items()
    }
    return {
        name: keyboard.key_name_at(scancodes[control]) for name, control in us_controls.items() if control in scancodes
    }


@lru_cache(maxsize=64)
def _localise(text: str, layout: keyboard.KeyboardLayout) -> str:
    return re.sub(r"\{(.)\}", lambda match: _local_key_names(layout).get(match[1], match[0]), text)
