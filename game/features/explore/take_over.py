"""Flying the aircraft whose cockpit the player sits in, while the rest of the level goes on."""

from collections.abc import Callable, Mapping

from ...shell.clock import STEP_S
from ...shell.game import Game
from ...shell.mode import Mode
from ...ui.hud.gauges import STICK_KEYS, Call, FlyingOverlay, gauges_of, ground_warning, stick_hints
from ...ui.keys.bindings import Binding, Hint, key_hint, named
from ...ui.keys.commands import Command
from ...ui.text import RED
from ...world.motion.flight_model import PointMass, Stick
from ...world.motion.piloted import PilotedAircraft, PilotedMotion


def take_over(game: Game) -> None:
    aboard = game.camera_control.aboard
    traffic = game.world.motion.at(game.time_s)
    if aboard is None:
        game.notices.say("Sit in a cockpit first: select an aircraft and press {V}.")
    elif traffic.position_m[aboard, 2] <= traffic.fleet.stand_m[aboard]:
        game.notices.say("This one is on the ground. Take the stick of one that is in the air.")
    else:
        game.engage(TakeOver(game, aboard))
        game.notices.say("You have the stick. {A} and {D} roll, {S} pulls, and Enter hands it back.")


class _Overlay(FlyingOverlay):
    keys = (*STICK_KEYS, Binding("Enter", "hand back the stick"))

    def hints(self) -> tuple[Hint, ...]:
        return *stick_hints(), Hint(named("{Q}{E}"), "throttle"), key_hint(Command.ACT, "hand back")


class TakeOver(Mode):
    flown = True
    rewinds = False
    overlay: _Overlay

    def __init__(self, game: Game, aboard: int) -> None:
        self._game = game
        self._aboard = aboard
        self._world = game.world
        self._routes = game.world.motion
        self._id = game.world.fleet.ids[aboard]
        self.flyer: PilotedAircraft | None = None  # until the next step, from which its own are counted
        self.overlay = _Overlay()
        flyer = PilotedAircraft.from_motion(self._routes, aboard, game.time_s)
        game.stick_filter.throttle = flyer.model.holding_throttle(flyer.state)
        self.overlay.gauges = gauges_of(flyer, game.stick_filter.throttle)

    def commands(self) -> Mapping[Command, Callable[[], None]]:
        return {Command.ACT: self._hand_back}

    def step(self, time_s: float, stick: Stick) -> None:
        if self.flyer is None:
            self.flyer = PilotedAircraft.from_motion(self._routes, self._aboard, time_s - STEP_S)
            self._world.motion = PilotedMotion(self._routes, {self._aboard: self.flyer})
        flyer = self.flyer
        if not flyer.crashed:
            flyer.fly(stick)
            if flyer.crashed:
                self._game.notices.say("Enter puts the aircraft back on its route, and {R} restarts the level.")
        self.overlay.gauges = gauges_of(flyer, stick.throttle)
        self.overlay.call = Call("You hit the ground", RED) if flyer.crashed else ground_warning(flyer)

    def update(self, elapsed_s: float) -> bool:
        world = self._game.world
        aboard = self._game.camera_control.aboard
        if aboard is None or world.fleet.ids[aboard] != self._id:
            self._hand_back()
            return True
        if world is not self._world:  # its file was saved, and the flight goes on in the new one
            self._world = world
            self._routes = world.motion
            self._aboard = aboard
            if self.flyer:
                self.flyer.model = PointMass(world.fleet.airframe(aboard).performance)
                world.motion = PilotedMotion(self._routes, {aboard: self.flyer})
        return False

    def end(self) -> None:
        self._world.motion = self._routes

    def _hand_back(self) -> None:
        self._game.engage(Mode())
        self._game.notices.say("The aircraft is back on its route.")
