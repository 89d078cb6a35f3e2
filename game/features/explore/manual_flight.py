"""This module lets the player fly the aircraft whose cockpit they sit in, while the rest of the level goes on."""

from ...shell.clock import STEP_S
from ...shell.game import Game
from ...ui.hud.gauges import STICK_KEYS, Banner, FlyingOverlay, ground_warning, read_gauges, stick_hints
from ...ui.keys.bindings import Binding, Hint, key_hint, localise_key_names
from ...ui.keys.commands import Command
from ...ui.text import RED
from ...world.motion.flight_model import PointMass, Stick
from ...world.motion.piloted import PilotedAircraft, PilotedMotion


class _Overlay(FlyingOverlay):
    keys = (*STICK_KEYS, Binding("Enter", "hand back the stick"))

    def hints(self) -> tuple[Hint, ...]:
        return (
            *stick_hints(),
            Hint(localise_key_names("{Q}{E}"), "throttle"),
            key_hint(Command.MAIN_ACTION, "hand back"),
        )


class ManualFlight:
    """Takes one aircraft of a level off its route, and moves it by the player's stick."""

    def __init__(self, game: Game, aboard: int) -> None:
        self._game = game
        self._aboard = aboard
        self._world = game.world
        self._routes = game.world.motion
        self._id = game.world.fleet.ids[aboard]
        self.aircraft: PilotedAircraft | None = None  # The first step creates it, so that its steps match the game's.
        self.overlay = _Overlay()

    def start(self) -> None:
        """Set the throttle to hold the aircraft's present speed, and fill in the gauges."""
        aircraft = PilotedAircraft.from_motion(self._routes, self._aboard, self._game.time_s)
        throttle = self._game.stick_filter.throttle = aircraft.model.holding_throttle(aircraft.state)
        self.overlay.gauges = read_gauges(aircraft, throttle)

    def step(self, time_s: float, stick: Stick) -> None:
        """Fly the aircraft for the fixed step that ends at `time_s`."""
        if self.aircraft is None:
            self.aircraft = PilotedAircraft.from_motion(self._routes, self._aboard, time_s - STEP_S)
            self._world.motion = PilotedMotion(self._routes, {self._aboard: self.aircraft})
        aircraft = self.aircraft
        if not aircraft.crashed:
            aircraft.fly(stick)
            if aircraft.crashed:
                self._game.notices.say("Enter puts the aircraft back on its route, and {R} restarts the level.")
        self.overlay.gauges = read_gauges(aircraft, stick.throttle)
        self.overlay.banner = Banner("You hit the ground", RED) if aircraft.crashed else ground_warning(aircraft)

    def follow_world(self) -> bool:
        """Carry the flight over if the level was reloaded. Return False if the camera has left this aircraft."""
        world = self._game.world
        aboard = self._game.camera_control.aboard
        if aboard is None or world.fleet.ids[aboard] != self._id:
            return False
        if world is not self._world:
            self._world = world
            self._routes = world.motion
            self._aboard = aboard
            if self.aircraft:
                self.aircraft.model = PointMass(world.fleet.airframe(aboard).performance)
                world.motion = PilotedMotion(self._routes, {aboard: self.aircraft})
        return True

    def end(self) -> None:
        """Put the aircraft back on its route."""
        self._world.motion = self._routes
