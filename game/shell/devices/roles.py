"""This module defines what a controller's axes and buttons can do (their roles), and stores their assignments."""

import re
from typing import Annotated, Literal, NamedTuple

import msgspec

from ...core.errors import quoted
from ...core.state_file import StateFile
from ...ui.keys.bindings import Control
from ...ui.keys.commands import Command, HeldControl, PageKey

InputKind = Literal["axis", "button", "hat"]
HAT_DIRECTIONS = {1: "up", 2: "right", 4: "down", 8: "left"}  # The key is SDL's bit for the direction.
OPENTRACK_PORT = 4242


class DeviceInput(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """Identifies an axis, a button or a hat direction on one device."""

    kind: InputKind
    number: Annotated[int, msgspec.Meta(ge=0, le=1000)]  # This counts from 0, or is a key of HAT_DIRECTIONS.
    inverted: bool = False
    device: str = ""  # This is SDL's GUID for the device.

    @property
    def part(self) -> tuple[InputKind, int]:
        """Return the kind and number, which identify the axis, button or hat direction within its device."""
        return self.kind, self.number

    def __str__(self) -> str:
        name = f"hat {HAT_DIRECTIONS.get(self.number, '')}" if self.kind == "hat" else f"{self.kind} {self.number + 1}"
        return f"{name}, inverted" if self.inverted else name


class Role(NamedTuple):
    """Describes something that an axis or button can do, such as roll or zoom, and which does it by default."""

    label: str
    gesture: str  # This text asks the player for the movement that gives a positive value.
    on_gamepad: str  # This is SDL's name for the gamepad's part, with a minus if it is inverted.
    on_joystick: str  # This is in the notation of SDL's mappings, such as "a0" for the first axis.
    control: Control | None = None  # A press triggers this control. It is None for an axis.
    on_page: PageKey | None = None  # A press acts as this key while a page is open.


_PRESS = "Press a button"
ROLES = {
    "roll": Role("Roll", "Move the stick right", "leftx", "a0"),
    "pitch": Role("Pitch", "Pull the stick back", "lefty", "a1"),
    "throttle": Role("Throttle", "Push the throttle forward", "", ""),
    "turn": Role("Look across", "Move an axis as if to look right", "rightx", ""),
    "tilt": Role("Look up and down", "Move an axis as if to look up", "-righty", ""),
    "act": Role("Tally! or take the stick", _PRESS, "a", "b0", Command.MAIN_ACTION, PageKey.ENTER),
    "padlock": Role("Padlock or follow", _PRESS, "b", "b1", Command.FOLLOW, PageKey.ESCAPE),
    "recentre": Role("Recentre", _PRESS, "y", "b2", Command.RECENTRE, PageKey.SPACE),
    "zoom": Role("Zoom", _PRESS, "x", "b3", HeldControl.ZOOM),
    "menu": Role("Menu", _PRESS, "start", "", Command.MENU, PageKey.ESCAPE),
    "more": Role("More throttle", _PRESS, "rightshoulder", "", HeldControl.UP),
    "less": Role("Less throttle", _PRESS, "leftshoulder", "", HeldControl.DOWN),
    "up": Role("Look up", _PRESS, "dpup", "h0.1", HeldControl.LOOK_UP, PageKey.UP),
    "down": Role("Look down", _PRESS, "dpdown", "h0.4", HeldControl.LOOK_DOWN, PageKey.DOWN),
    "left": Role("Look left", _PRESS, "dpleft", "h0.8", HeldControl.LOOK_LEFT, PageKey.LEFT),
    "right": Role("Look right", _PRESS, "dpright", "h0.2", HeldControl.LOOK_RIGHT, PageKey.RIGHT),
}
_KINDS: dict[str, InputKind] = {"a": "axis", "b": "button", "h0.": "hat"}


class ControllerSettings(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """Holds the player's assignments of axes and buttons, and the head tracking settings, as in controls.json."""

    format: Literal[1] = 1
    # These are the player's own assignments, by role. None switches a role off.
    roles: dict[str, DeviceInput | None] = {}
    head_tracking: bool = False
    head_port: Annotated[int, msgspec.Meta(ge=1024, le=65535)] = OPENTRACK_PORT

    def __post_init__(self) -> None:
        if unknown := self.roles.keys() - ROLES.keys():
            raise ValueError(f"there is no role {quoted(min(unknown))}")


CONTROLLER_SETTINGS_FILE = StateFile("controls.json", ControllerSettings, "The usual controls are in use.")


def default_inputs(guid: str, gamepad_parts: dict[str, str]) -> dict[str, DeviceInput]:
    """Return a device's default axis or button for each role, such as roll or zoom.

    `gamepad_parts` is SDL's mapping, and is empty for a joystick.

    The throttle has no default: it is a different axis on each make, and a twist grip must not be taken for it.
    """
    inputs = {}
    for key, role in ROLES.items():
        notation = gamepad_parts.get(role.on_gamepad.lstrip("-"), "") if gamepad_parts else role.on_joystick
        if found := re.fullmatch(r"(a|b|h0\.)([0-9]+)(~?)", notation):
            inverted = bool(found[3]) != role.on_gamepad.startswith("-")
            inputs[key] = DeviceInput(_KINDS[found[1]], int(found[2]), inverted, guid)
    return inputs
