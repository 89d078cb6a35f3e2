"""This module reads the player's keyboard layout, and names keys as they are printed on that keyboard.

A scancode identifies a key's physical position. A key code identifies the character that the key types.
"""

from functools import cache

import pygame as pg

from .. import sdl

KeyboardLayout = tuple[tuple[int, int], ...]  # Each pair is a scancode and the key code that it types.

_US_LETTERS = {pg.KSCAN_A + number: pg.K_a + number for number in range(26)} | {
    pg.KSCAN_COMMA: pg.K_COMMA,
    pg.KSCAN_PERIOD: pg.K_PERIOD,
}
US_KEYCODES = _US_LETTERS | {
    pg.KSCAN_MINUS: pg.K_MINUS,
    pg.KSCAN_EQUALS: pg.K_EQUALS,
    pg.KSCAN_LEFTBRACKET: pg.K_LEFTBRACKET,
    pg.KSCAN_RIGHTBRACKET: pg.K_RIGHTBRACKET,
    pg.KSCAN_BACKSLASH: pg.K_BACKSLASH,
    pg.KSCAN_SEMICOLON: pg.K_SEMICOLON,
    pg.KSCAN_APOSTROPHE: pg.K_QUOTE,
    pg.KSCAN_GRAVE: pg.K_BACKQUOTE,
    pg.KSCAN_SLASH: pg.K_SLASH,
}


@cache
def current_layout() -> KeyboardLayout:
    """Return the (scancode, key code) pairs of the player's keyboard, or those of a US one if there is no display.

    The result is cached, so clear the cache when the player changes layout.
    """
    return tuple(
        (scancode, sdl.key_at(scancode) if pg.display.get_init() else keycode)
        for scancode, keycode in US_KEYCODES.items()
    )


def latin_keycode(scancode: int, keycode: int) -> int:
    """Return an ASCII key code unchanged, and replace any other with the US keyboard's letter at that scancode."""
    return keycode if 0 < keycode < 128 else _US_LETTERS.get(scancode, keycode)


def event_keycode(event: pg.Event) -> int:
    """Return the key code of a key event, with a non-Latin letter replaced by the US letter in the same position."""
    return latin_keycode(getattr(event, "scancode", 0), event.key)


def key_name_at(scancode: int) -> str:
    """Return the name to show for the key at a scancode, in the player's layout."""
    keycode = dict(current_layout())[scancode]
    if not 32 < keycode < 0xD800:  # X11 and Wayland do not report which accent a dead key types.
        return "Accent"
    return chr(keycode).upper() if len(chr(keycode).upper()) == 1 else chr(keycode)  # The key ß must not be named SS.


def key_name_for_letter(letter: int) -> str:
    """Return the name of the player's key that acts as the given Latin letter."""
    return next(
        (key_name_at(scancode) for scancode, keycode in current_layout() if latin_keycode(scancode, keycode) == letter),
        chr(letter).upper(),
    )
