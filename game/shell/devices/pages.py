"""This module builds the Controls menu, and the page on which the player chooses the axis or button for a control."""

from functools import partial

import pygame
from msgspec import structs

from ...core.arrays import clamp
from ...optics.screen import Screen
from ...ui.keys.commands import PageKey
from ...ui.layout import Flow, draw_card
from ...ui.menu import MenuItem, MenuListing
from ...ui.page import Action, Page
from ...ui.text import AMBER, MUTED, NAVY, SLATE
from .manager import Devices
from .roles import ROLES, DeviceInput

# An axis runs from -1 to 1. A smaller movement than this may be a knock, or crosstalk from another axis.
_MIN_PICK_TRAVEL = 0.5


def controls_listing(devices: Devices) -> MenuListing:
    """Return the Controls menu: head tracking, then a row for each assignable control if a device is plugged in."""
    settings = devices.settings
    tracker = devices.tracker
    if not settings.head_tracking:
        state = "off"
    elif not tracker:
        state = "no port"
    else:
        state = "on" if tracker.is_receiving else "waiting"
    note = f"In opentrack, set the output to “UDP over network”, 127.0.0.1, port {settings.head_port}."

    def switch(_: int) -> None:
        devices.change(head_tracking=not settings.head_tracking)

    def change_port(step: int) -> None:
        devices.change(head_port=clamp(settings.head_port + step, 1024, 65535))

    items = [MenuItem("Head tracking", None, f"{note} It moves your head in any cockpit.", state, switch)]
    if settings.head_tracking:
        items.append(MenuItem("UDP port", None, note, str(settings.head_port), change_port))
    if not (names := ", ".join(each.name for each in devices.joysticks.plugged.values())):
        items.append(MenuItem("Gamepad or joystick", None, "Plug one in at any time, and it is listed here.", "none"))
        return MenuListing("Controls", items)
    for key, role in ROLES.items():
        value = str(_input_for(devices, key) or "none")
        items.append(
            MenuItem(role.label, None, f"Plugged in: {names}.", value, opens=partial(AssignControlPage, devices, key))
        )
    if settings.roles:
        items.append(
            MenuItem("Reset them all", partial(devices.change, roles={}), "Back to the usual axes and buttons.")
        )
    return MenuListing("Controls", items)


def _input_for(devices: Devices, role: str) -> DeviceInput | None:
    joysticks = devices.joysticks
    return next((found for each in joysticks.plugged.values() if (found := joysticks.inputs(each).get(role))), None)


class AssignControlPage(Page):
    """Assigns a role, such as roll or zoom, to the first axis or button that the player moves.

    An axis that is moved in the negative direction is inverted.
    """

    fills_window = True
    window_title = "Controls"

    def __init__(self, devices: Devices, role: str) -> None:
        self._devices = devices
        self._key = role
        self._role = ROLES[role]
        self._first_values: dict[DeviceInput, float] = {}
        self._picked = False

    def keys(self) -> dict[PageKey, Action]:
        keys: dict[PageKey, Action] = {PageKey.ESCAPE: self.stack.pop, PageKey.ENTER: self.stack.pop}
        if device_input := _input_for(self._devices, self._key):
            keys[PageKey.BACKSPACE] = partial(self._assign, None)
            if device_input.kind == "axis":
                keys[PageKey.SPACE] = partial(
                    self._assign, structs.replace(device_input, inverted=not device_input.inverted)
                )
        return keys

    def on_movement(self, device_input: DeviceInput, value: float) -> bool:
        """Assign this axis or button if it has moved far enough.

        Return True to stop the movement from acting in the game.
        """
        if self._picked:
            return False
        if device_input.kind == "axis":
            moved = value - self._first_values.setdefault(device_input, value)
            if abs(moved) > _MIN_PICK_TRAVEL:
                self._pick(structs.replace(device_input, inverted=moved < 0))
        elif value and self._role.control:
            self._pick(device_input)
        return self._picked or bool(self._role.control)

    def _pick(self, device_input: DeviceInput) -> None:
        self._picked = True
        self._assign(device_input)

    def _assign(self, device_input: DeviceInput | None) -> None:
        def is_same_input(other: DeviceInput | None) -> bool:
            return bool(
                device_input and other and structs.replace(other, inverted=device_input.inverted) == device_input
            )

        others = {role: each for role, each in self._devices.settings.roles.items() if not is_same_input(each)}
        self._devices.change(roles=others | {self._key: device_input})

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
        flow.line(str(_input_for(self._devices, self._key) or "none").capitalize(), MUTED)
        labels = {PageKey.ESCAPE: "Back", PageKey.ENTER: "Done", PageKey.SPACE: "Invert", PageKey.BACKSPACE: "None"}
        self.draw_footer(surface, {key: label for key, label in labels.items() if key in self.keys()})
