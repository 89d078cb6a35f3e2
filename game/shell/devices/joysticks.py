"""This module tracks the gamepads and joysticks that are plugged in, and turns their events into control values.

Each value belongs to a role, which is something that an axis or button does, such as roll or zoom.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass, field

import pygame

from ...ui import sdl
from .centring import CentringDetector, Confidence
from .roles import HAT_DIRECTIONS, DeviceInput, InputKind, default_inputs

JOYSTICK_EVENTS = (
    *(pygame.JOYDEVICEADDED, pygame.JOYDEVICEREMOVED),
    *(pygame.JOYAXISMOTION, pygame.JOYBUTTONDOWN, pygame.JOYBUTTONUP, pygame.JOYHATMOTION),
)
_STICK_ROLES = ("roll", "pitch")
# These are distances along an axis that runs from -1 to 1.
_DEAD_ZONE = 0.04
_GAMEPAD_DEAD_ZONE = 0.15  # A thumbstick rests farther off centre than a joystick does.
_TAKEOVER_DEFLECTION = 0.3  # A device must be deflected this far to take over roll and pitch.
_THROTTLE_JITTER = 0.1  # A lever must move farther than this to take the throttle back from the keys.


@dataclass(eq=False)
class Device:
    """Holds the state of one gamepad or joystick that is plugged in."""

    native: pygame.joystick.JoystickType
    name: str
    guid: str
    gamepad: bool
    defaults: dict[str, DeviceInput]  # This maps each role, such as roll, to its default axis or button.
    dead_zone: float
    centring: CentringDetector
    readings: dict[tuple[InputKind, int], float] = field(default_factory=dict)  # These are the latest events' values.
    # This is the throttle lever's position when the keys or another device took over the throttle, or else None.
    parked_throttle: float | None = None
    was_explained: bool = False  # This is True once the player has been told why moving the device has no effect.

    def value(self, device_input: DeviceInput | None) -> float:
        """Return the latest value of an axis, button or hat direction, or 0 if `device_input` is None."""
        if device_input is None:
            return 0.0
        value = self.readings.get((device_input.kind, device_input.number), 0.0)
        return -value if device_input.inverted else value

    def deflection(self, device_input: DeviceInput | None) -> float:
        """Return `value` with the dead zone removed, on a curve that is gentle near the centre."""
        value = self.value(device_input)
        share = max(abs(value) - self.dead_zone, 0) / (1 - self.dead_zone)
        return math.copysign(share * (1 + share) / 2, value)


class Joysticks:
    """Combines all the devices into one value for each role, such as roll or zoom.

    Unless the player has assigned them, roll and pitch come from only one device at a time.
    """

    def __init__(self, say: Callable[[str], None]) -> None:
        self.assigned: dict[str, DeviceInput | None] = {}
        self.plugged: dict[int, Device] = {}  # The key is SDL's instance id.
        self._say = say
        self._deflected_stick: Device | None = None  # This device took over roll and pitch by being deflected.

    def value(self, role: str) -> float:
        """Return the value, from -1 to 1, of a role such as "roll".

        If several devices have the role, the value farthest from 0 counts.
        """
        return max((each.value(self.inputs(each).get(role)) for each in self.plugged.values()), key=abs, default=0.0)

    def deflection(self, role: str) -> float:
        """Return the same as `value`, but with each device's dead zone and response curve applied."""
        deflections = (each.deflection(self.inputs(each).get(role)) for each in self.plugged.values())
        return max(deflections, key=abs, default=0.0)

    def inputs(self, device: Device) -> dict[str, DeviceInput]:
        """Return the axis or button of this device for each role, such as roll, that it controls.

        The player's assignment of a role replaces the defaults while the assigned device is plugged in.
        """
        inputs = self._free_defaults(device)
        if not (device.gamepad or device.centring.confidence or device is self._stick_device()):
            inputs = {}
        elif device is not self._stick_device():
            inputs = {role: each for role, each in inputs.items() if role not in _STICK_ROLES}
        return inputs | self._assigned_on(device)

    def update(self, elapsed_s: float) -> None:
        """Decide which device controls roll and pitch by default.

        Call this on every frame, after the frame's events.
        """
        for device in self.plugged.values():
            device.centring.update(elapsed_s)
        for device in self.plugged.values():
            if not self._is_deflected(device):
                continue
            if self._may_take_stick(device):
                self._deflected_stick = device
            elif self._stick_device() is None and not device.was_explained:
                device.was_explained = True
                self._say(f"If {device.name} is your stick, push it into a corner and let go. It will then fly.")

    def park_throttles(self) -> None:
        """Ignore each throttle lever until it is moved on purpose, because something else has set the throttle."""
        for device in self.plugged.values():
            device_input = self._assigned_on(device).get("throttle")
            is_lever = (
                device_input and device_input.kind == "axis" and device_input.number < device.native.get_numaxes()
            )
            if device_input and is_lever and device.parked_throttle is None:
                device.parked_throttle = device.native.get_axis(device_input.number)

    def reset(self) -> None:
        """Treat every axis and button as 0 until it next moves, and let any device take over roll and pitch."""
        self._deflected_stick = None
        for device in self.plugged.values():
            device.readings.clear()
            device.parked_throttle = None

    def handle_event(
        self, event: pygame.Event, intercept: Callable[[DeviceInput, float], bool] | None = None
    ) -> dict[str, tuple[float, float]]:
        """Handle a joystick event. Return the old and the new value of each role, such as roll, that it changes.

        `intercept` sees each movement first, and returns True to leave that movement out of the result.
        """
        if event.type == pygame.JOYDEVICEADDED:
            self._plug_in(event.device_index)
            return {}
        if (device := self.plugged.get(event.instance_id)) is None:
            return {}
        if event.type == pygame.JOYDEVICEREMOVED:
            del self.plugged[event.instance_id]
            if device is self._deflected_stick:
                self._deflected_stick = None
            self._say(f"{device.name} is unplugged. The keys still fly.")
            return {}
        changes: dict[str, tuple[float, float]] = {}
        for kind, number, value in _movements(event):
            if kind == "axis":
                device.centring.record_event(number, value)
            taken = intercept and intercept(DeviceInput(kind, number, False, device.guid), value)
            moved = {role: each for role, each in self.inputs(device).items() if each.part == (kind, number)}
            before = {role: device.value(device_input) for role, device_input in moved.items()}
            device.readings[kind, number] = value
            if "throttle" in moved and not self._take_throttle(device, value):
                del moved["throttle"]
            if not taken:
                changes |= {role: (before[role], device.value(device_input)) for role, device_input in moved.items()}
        return changes

    def _assigned_on(self, device: Device) -> dict[str, DeviceInput]:
        return {role: each for role, each in self.assigned.items() if each and each.device == device.guid}

    def _free_defaults(self, device: Device) -> dict[str, DeviceInput]:
        """Return the device's default axis or button for each role, without those that the player has reassigned."""
        guids = {each.guid for each in self.plugged.values()}
        roles = {role for role, each in self.assigned.items() if each is None or each.device in guids}
        parts = {each.part for each in self._assigned_on(device).values()}
        return {role: each for role, each in device.defaults.items() if role not in roles and each.part not in parts}

    def _stick_device(self) -> Device | None:
        """Return the device that controls roll and pitch, if any.

        Assigning either to a device gives it the other too.
        """
        devices = self.plugged.values()
        picked = [each for each in devices if self._assigned_on(each).keys() & _STICK_ROLES]
        candidates = [each for each in (self._deflected_stick, *devices) if each and each.centring.confidence]
        return next(iter(picked + candidates), None)

    def _is_deflected(self, device: Device) -> bool:
        defaults = self._free_defaults(device)
        return any(abs(device.value(defaults.get(role))) > _TAKEOVER_DEFLECTION for role in _STICK_ROLES)

    def _may_take_stick(self, device: Device) -> bool:
        if self._deflected_stick is None or not self._deflected_stick.centring.confidence:
            return device.centring.confidence > Confidence.NONE
        in_use = self._deflected_stick.centring.confidence is Confidence.CERTAIN and self._is_deflected(
            self._deflected_stick
        )
        return device.centring.confidence is Confidence.CERTAIN and not in_use

    def _take_throttle(self, device: Device, value: float) -> bool:
        """Let the device's lever control the throttle, and return True.

        Return False if something else has taken over the throttle, and the lever has barely moved since.
        """
        if device.parked_throttle is not None and abs(value - device.parked_throttle) <= _THROTTLE_JITTER:
            return False
        self.park_throttles()
        device.parked_throttle = None
        return True

    def _plug_in(self, index: int) -> None:
        try:
            native = pygame.Joystick(index)
        except pygame.error:  # The device has already been unplugged again.
            return
        parts = sdl.gamepad_mapping(index)
        gamepad = bool(parts)
        guid = native.get_guid()
        defaults = default_inputs(guid, parts)
        dead_zone = _GAMEPAD_DEAD_ZONE if gamepad else _DEAD_ZONE
        axes = [each.number for role, each in defaults.items() if role in _STICK_ROLES and each.kind == "axis"]
        centring = CentringDetector(native, axes, gamepad, tolerance=1.5 * dead_zone)
        name = native.get_name() or "A controller"
        self.plugged[native.get_instance_id()] = Device(native, name, guid, gamepad, defaults, dead_zone, centring)


def _movements(event: pygame.Event) -> list[tuple[InputKind, int, float]]:
    """Return the kind, number and new value of each axis or button in an event. A hat counts as four buttons."""
    if event.type == pygame.JOYAXISMOTION:
        return [("axis", event.axis, min(max(event.value, -1), 1))]
    if event.type != pygame.JOYHATMOTION:
        return [("button", event.button, float(event.type == pygame.JOYBUTTONDOWN))]
    right, up = event.value
    directions = zip(HAT_DIRECTIONS, (up, right, -up, -right), strict=True)
    return [("hat", bit, float(amount > 0)) for bit, amount in directions if event.hat == 0]
