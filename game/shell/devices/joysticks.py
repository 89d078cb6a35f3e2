"""This module tracks the gamepads and joysticks that are plugged in, and turns their events into a value per role."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field

import pygame

from ...ui import sdl
from .centring import CentringDetector, Confidence
from .roles import HAT_WAYS, Kind, Source, usual_sources

EVENTS = (
    *(pygame.JOYDEVICEADDED, pygame.JOYDEVICEREMOVED),
    *(pygame.JOYAXISMOTION, pygame.JOYBUTTONDOWN, pygame.JOYBUTTONUP, pygame.JOYHATMOTION),
)
_STICK_ROLES = ("roll", "pitch")
# These are distances along an axis that runs from -1 to 1.
_DEAD_ZONE = 0.04
_GAMEPAD_DEAD_ZONE = 0.15  # A thumbstick rests farther off centre than a joystick does.
_TAKEOVER_DEFLECTION = 0.3  # A device must be deflected this far to take the default stick.
_THROTTLE_JITTER = 0.1  # A lever must move farther than this to take the throttle back from the keys.


@dataclass(eq=False)
class Device:
    """Holds the state of one gamepad or joystick that is plugged in."""

    native: pygame.joystick.JoystickType
    name: str
    guid: str
    gamepad: bool
    usual: dict[str, Source]  # This maps each role to its default source.
    dead_zone: float
    centring: CentringDetector
    readings: dict[tuple[Kind, int], float] = field(default_factory=dict)  # These are the latest events' values.
    parked_throttle: float | None = None  # This is where its lever was when something else took the throttle.
    was_explained: bool = False  # This is True once the player has been told why the device does not fly.

    def value(self, source: Source | None) -> float:
        """Return the latest value of an axis, button or hat direction, or 0 if `source` is None."""
        if source is None:
            return 0.0
        value = self.readings.get((source.kind, source.number), 0.0)
        return -value if source.inverted else value

    def deflection(self, source: Source | None) -> float:
        """Return `value` with the dead zone removed, on a curve that is gentle near the centre."""
        value = self.value(source)
        share = max(abs(value) - self.dead_zone, 0) / (1 - self.dead_zone)
        return math.copysign(share * (1 + share) / 2, value)


class Joysticks:
    """Combines all the devices into one value for each role. Only one device at a time has the default stick."""

    def __init__(self, say: Callable[[str], None]) -> None:
        self.chosen: dict[str, Source | None] = {}
        self.plugged: dict[int, Device] = {}  # The key is SDL's instance id.
        self._say = say
        self._claimant: Device | None = None  # This device took the default stick by being deflected.

    def value(self, role: str) -> float:
        """Return a role's value, from -1 to 1. If several devices have the role, the farthest from 0 counts."""
        return max((each.value(self.sources(each).get(role)) for each in self.plugged.values()), key=abs, default=0.0)

    def deflection(self, role: str) -> float:
        """Return the same as `value`, but with each device's dead zone and response curve applied."""
        deflections = (each.deflection(self.sources(each).get(role)) for each in self.plugged.values())
        return max(deflections, key=abs, default=0.0)

    def sources(self, device: Device) -> dict[str, Source]:
        """Return the device's source for each role that it has. A player's choice holds while its device is there."""
        sources = self._free_defaults(device)
        if not (device.gamepad or device.centring.confidence or device is self._stick_device()):
            sources = {}
        elif device is not self._stick_device():
            sources = {role: each for role, each in sources.items() if role not in _STICK_ROLES}
        return sources | self._chosen_on(device)

    def update(self, elapsed_s: float) -> None:
        """Decide which device has the default stick. Call this on every frame, after the frame's events."""
        for device in self.plugged.values():
            device.centring.update(elapsed_s)
        for device in self.plugged.values():
            if not self._is_deflected(device):
                continue
            if self._may_take_stick(device):
                self._claimant = device
            elif self._stick_device() is None and not device.was_explained:
                device.was_explained = True
                self._say(f"If {device.name} is your stick, push it into a corner and let go. It will then fly.")

    def park_throttles(self) -> None:
        """Ignore each throttle lever until it is moved on purpose, because something else has set the throttle."""
        for device in self.plugged.values():
            source = self._chosen_on(device).get("throttle")
            is_lever = source and source.kind == "axis" and source.number < device.native.get_numaxes()
            if source and is_lever and device.parked_throttle is None:
                device.parked_throttle = device.native.get_axis(source.number)

    def let_go(self) -> None:
        """Return every role to 0 until its source next moves, and free the default stick."""
        self._claimant = None
        for device in self.plugged.values():
            device.readings.clear()
            device.parked_throttle = None

    def handle_event(
        self, event: pygame.Event, takes: Callable[[Source, float], bool] | None = None
    ) -> dict[str, tuple[float, float]]:
        """Handle one of `EVENTS`, and return the value before and after it for each role that it moves.

        `takes` sees each movement first, and returns True to leave that movement out of the result.
        """
        if event.type == pygame.JOYDEVICEADDED:
            self._plug_in(event.device_index)
            return {}
        if (device := self.plugged.get(event.instance_id)) is None:
            return {}
        if event.type == pygame.JOYDEVICEREMOVED:
            del self.plugged[event.instance_id]
            if device is self._claimant:
                self._claimant = None
            self._say(f"{device.name} is unplugged. The keys still fly.")
            return {}
        changes: dict[str, tuple[float, float]] = {}
        for kind, number, value in _movements(event):
            if kind == "axis":
                device.centring.record_event(number, value)
            taken = takes and takes(Source(kind, number, False, device.guid), value)
            moved = {role: each for role, each in self.sources(device).items() if each.part == (kind, number)}
            before = {role: device.value(source) for role, source in moved.items()}
            device.readings[kind, number] = value
            if "throttle" in moved and not self._take_throttle(device, value):
                del moved["throttle"]
            if not taken:
                changes |= {role: (before[role], device.value(source)) for role, source in moved.items()}
        return changes

    def _chosen_on(self, device: Device) -> dict[str, Source]:
        return {role: each for role, each in self.chosen.items() if each and each.device == device.guid}

    def _free_defaults(self, device: Device) -> dict[str, Source]:
        """Return the device's default sources, less any role or source that the player's choices have taken."""
        guids = {each.guid for each in self.plugged.values()}
        roles = {role for role, each in self.chosen.items() if each is None or each.device in guids}
        parts = {each.part for each in self._chosen_on(device).values()}
        return {role: each for role, each in device.usual.items() if role not in roles and each.part not in parts}

    def _stick_device(self) -> Device | None:
        """Return the device with the default stick. Choosing roll or pitch on a device gives it the other too."""
        devices = self.plugged.values()
        picked = [each for each in devices if self._chosen_on(each).keys() & _STICK_ROLES]
        candidates = [each for each in (self._claimant, *devices) if each and each.centring.confidence]
        return next(iter(picked + candidates), None)

    def _is_deflected(self, device: Device) -> bool:
        defaults = self._free_defaults(device)
        return any(abs(device.value(defaults.get(role))) > _TAKEOVER_DEFLECTION for role in _STICK_ROLES)

    def _may_take_stick(self, device: Device) -> bool:
        if self._claimant is None or not self._claimant.centring.confidence:
            return device.centring.confidence > Confidence.NONE
        in_use = self._claimant.centring.confidence is Confidence.CERTAIN and self._is_deflected(self._claimant)
        return device.centring.confidence is Confidence.CERTAIN and not in_use

    def _take_throttle(self, device: Device, value: float) -> bool:
        """Give the throttle to the device's lever and return True, unless that lever is parked and only jitters."""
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
        defaults = usual_sources(guid, parts)
        dead_zone = _GAMEPAD_DEAD_ZONE if gamepad else _DEAD_ZONE
        axes = [each.number for role, each in defaults.items() if role in _STICK_ROLES and each.kind == "axis"]
        centring = CentringDetector(native, axes, gamepad, tolerance=1.5 * dead_zone)
        name = native.get_name() or "A controller"
        self.plugged[native.get_instance_id()] = Device(native, name, guid, gamepad, defaults, dead_zone, centring)


def _movements(event: pygame.Event) -> list[tuple[Kind, int, float]]:
    """Return the kind, number and new value of each source in an event. A hat counts as four buttons."""
    if event.type == pygame.JOYAXISMOTION:
        return [("axis", event.axis, min(max(event.value, -1), 1))]
    if event.type != pygame.JOYHATMOTION:
        return [("button", event.button, float(event.type == pygame.JOYBUTTONDOWN))]
    right, up = event.value
    directions = zip(HAT_WAYS, (up, right, -up, -right), strict=True)
    return [("hat", bit, float(amount > 0)) for bit, amount in directions if event.hat == 0]
