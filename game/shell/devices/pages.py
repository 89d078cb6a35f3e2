"""This module builds the Controls menu, and the page on which the player assigns an axis or button to a role."""

from functools import partial

import pygame
from msgspec import structs

from ...optics.screen import Screen
from ...ui.keys.commands import PageKey
from ...ui.layout import Flow, draw_card
from ...ui.menu import MenuItem, MenuListing
from ...ui.page import Action, Page
from ...ui.text import AMBER, MUTED, NAVY, SLATE
from .manager import Devices
from .roles import ROLES, Source

# An axis runs from -1 to 1. A smaller movement than this may be a knock, or crosstalk from another axis.
_MIN_PICK_TRAVEL = 0.5


def controls_listing(devices: Devices) -> MenuListing:
    """Return the Controls menu: head tracking, then a row for each role if a device is plugged in."""
    choices = devices.choices
    tracker = devices.tracker
    state = "off" if not choices.head_tracking else "no port" if not tracker else "on" if tracker.heard else "waiting"
    note = f"In opentrack, set the output to “UDP over network”, 127.0.0.1, port {choices.head_port}."

    def switch(_: int) -> None:
        devices.change(head_tracking=not choices.head_tracking)

    def change_port(step: int) -> None:
        devices.change(head_port=min(max(choices.head_port + step, 1024), 65535))

    items = [MenuItem("Head tracking", None, f"{note} It moves your head in any cockpit.", state, switch)]
    if choices.head_tracking:
        items.append(MenuItem("Its port", None, note, str(choices.head_port), change_port))
    if not (names := ", ".join(each.name for each in devices.joysticks.plugged.values())):
        items.append(MenuItem("Gamepad or joystick", None, "Plug one in at any time, and it is listed here.", "none"))
        return MenuListing("Controls", items)
    for key, role in ROLES.items():
        value = str(_source_of(devices, key) or "none")
        items.append(
            MenuItem(role.label, None, f"Plugged in: {names}.", value, opens=partial(AssignControlPage, devices, key))
        )
    if choices.roles:
        items.append(
            MenuItem("Reset them all", partial(devices.change, roles={}), "Back to the usual axes and buttons.")
        )
    return MenuListing("Controls", items)


def _source_of(devices: Devices, role: str) -> Source | None:
    joysticks = devices.joysticks
    return next((found for each in joysticks.plugged.values() if (found := joysticks.sources(each).get(role))), None)


class AssignControlPage(Page):
    """Assigns a role to the first axis or button that the player moves. An axis moved the other way is inverted."""

    fills_window = True
    window_title = "Controls"

    def __init__(self, devices: Devices, role: str) -> None:
        self._devices = devices
        self._key = role
        self._role = ROLES[role]
        self._first_values: dict[Source, float] = {}
        self._picked = False

    def keys(self) -> dict[PageKey, Action]:
        keys: dict[PageKey, Action] = {PageKey.ESCAPE: self.stack.pop, PageKey.ENTER: self.stack.pop}
        if source := _source_of(self._devices, self._key):
            keys[PageKey.BACKSPACE] = partial(self._assign, None)
            if source.kind == "axis":
                keys[PageKey.SPACE] = partial(self._assign, structs.replace(source, inverted=not source.inverted))
        return keys

    def on_movement(self, source: Source, value: float) -> bool:
        """Assign the source if it has moved far enough. Return True to stop the movement from acting in the game."""
        if self._picked:
            return False
        if source.kind == "axis":
            moved = value - self._first_values.setdefault(source, value)
            if abs(moved) > _MIN_PICK_TRAVEL:
                self._pick(structs.replace(source, inverted=moved < 0))
        elif value and self._role.control:
            self._pick(source)
        return self._picked or bool(self._role.control)

    def _pick(self, source: Source) -> None:
        self._picked = True
        self._assign(source)

    def _assign(self, source: Source | None) -> None:
        def is_same_source(other: Source | None) -> bool:
            return bool(source and other and structs.replace(other, inverted=source.inverted) == source)

        others = {role: each for role, each in self._devices.choices.roles.items() if not is_same_source(each)}
        self._devices.change(roles=others | {self._key: source})

    def paint(self, surface: pygame.Surface, screen: Screen) -> None:
        surface.fill(NAVY)
        text_px = self.text_px
        flow = Flow(surface, self.column(surface), text_px, centred=True)
        flow.skip(max(self.content_bottom_px // 2 - 6 * text_px, 0))
        flow.line(self._role.label, AMBER, size_px=2 * text_px, bold=True, gap_px=text_px)
        prompt = "Try it." if self._picked else f"{self._role.gesture} to choose it."
        flow.paragraph(prompt, max_lines=2, gap_px=2 * text_px)
        bar = flow.take(text_px, gap_px=text_px).place(min(24 * text_px, flow.rest.width), text_px)
        draw_card(surface, bar, SLATE, text_px // 2)
        value = self._devices.joysticks.value(self._key)
        fraction = max(value, 0) if self._role.control else (value + 1) / 2
        pygame.draw.aacircle(surface, AMBER, (bar.left + fraction * bar.width, bar.centery), text_px * 3 // 4)
        flow.line(str(_source_of(self._devices, self._key) or "none").capitalize(), MUTED)
        labels = {PageKey.ESCAPE: "Back", PageKey.ENTER: "Done", PageKey.SPACE: "Invert", PageKey.BACKSPACE: "None"}
        self.draw_footer(surface, {key: label for key, label in labels.items() if key in self.keys()})
