"""The player's keyboard layout: what each place on it types, and what to call the key there."""

from functools import cache

import pygame as pg

from .. import sdl

Layout = tuple[tuple[int, int], ...]  # scancode and key code

_LATIN = {pg.KSCAN_A + number: pg.K_a + number for number in range(26)} | {
    pg.KSCAN_COMMA: pg.K_COMMA,
    pg.KSCAN_PERIOD: pg.K_PERIOD,
}
US = _LATIN | {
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
def layout() -> Layout:
    """Clear the cache when the player changes it. A picture with no window shows the US keys."""
    return tuple((place, sdl.key_at(place) if pg.display.get_init() else key) for place, key in US.items())


def latin(place: int, key: int) -> int:
    """A letter of another alphabet stands for the one that a US keyboard has in its place."""
    return key if 0 < key < 128 else _LATIN.get(place, key)


def letter_of(event: pg.Event) -> int:
    return latin(getattr(event, "scancode", 0), event.key)


def name_at(place: int) -> str:
    key = dict(layout())[place]
    if not 32 < key < 0xD800:  # X11 and Wayland do not say which accent a dead key holds
        return "Accent"
    return chr(key).upper() if len(chr(key).upper()) == 1 else chr(key)  # ß is not SS


def name_of(letter: int) -> str:
    """Of the key that stands for a Latin letter."""
    return next((name_at(place) for place, key in layout() if latin(place, key) == letter), chr(letter).upper())
