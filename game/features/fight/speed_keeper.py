"""This module keeps a player who flies with keys near the corner speed, by the throttle and by easing a held pull."""

from ...core.arrays import clamp
from ...shell.camera_control import StickFilter
from ...ui.hud.gauges import Gauges, ground_warning, read_gauges
from ...world.motion.piloted import PilotedAircraft

_KEPT_FRACTION = 0.92  # A held pull settles at this fraction of the corner speed.
_SETTLING_S = 2.5  # A held pull may lose the speed above that with this time constant.
_MIN_LIFT_FRACTION = 0.6  # However slow the aircraft is, a held pull gives this much of the g that is available.


class SpeedKeeper:
    """Works the throttle until the player moves it, and limits how hard the pull key pulls."""

    def __init__(self, aircraft: PilotedAircraft, stick_filter: StickFilter) -> None:
        self._aircraft = aircraft
        self._stick_filter = stick_filter
        self._automatic_throttle: float | None = None  # This is the last setting, or None once the player takes over.

    def start(self) -> Gauges:
        """Centre the stick and take the throttle. Return the first readings of the gauges."""
        self._stick_filter.centre()
        self._automatic_throttle = self._stick_filter.throttle
        return self.step()

    def step(self) -> Gauges:
        """Set the throttle and the limit on the pull for the next time step, and return the readings of the gauges."""
        aircraft = self._aircraft
        model = aircraft.model
        state = aircraft.state
        stick_filter = self._stick_filter
        corner_mps = model.corner_mps(state.position_m[2])
        automatic = stick_filter.throttle == self._automatic_throttle
        if automatic:  # The setting is never 0 or 1, so that either key can change it.
            stick_filter.throttle = clamp(8 * (1.15 - state.speed_mps / corner_mps), 0.001, 0.999)
        self._automatic_throttle = stick_filter.throttle if automatic else None
        limit_g = model.g_for_deceleration(state, (state.speed_mps - _KEPT_FRACTION * corner_mps) / _SETTLING_S)
        limit_g = max(limit_g, _MIN_LIFT_FRACTION * model.available_g(state))
        stick_filter.max_key_pull = 1.0 if ground_warning(aircraft) else max(model.pull_for(state, limit_g), 0.0)
        return read_gauges(aircraft, stick_filter.throttle, automatic)

    def end(self) -> None:
        self._stick_filter.max_key_pull = 1.0
