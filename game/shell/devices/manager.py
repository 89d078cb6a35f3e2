"""This module applies the player's joysticks and head tracker to the flight on each frame."""

from typing import TYPE_CHECKING, Any

import pygame
from msgspec import structs

from ...core.errors import InputError
from ...optics.camera import HeadPose
from ..game import Game
from .joysticks import Joysticks
from .roles import CONTROLLER_SETTINGS_FILE, ControllerSettings

if TYPE_CHECKING:
    from .opentrack import HeadTracker


class Devices:
    """Owns the joysticks, the head tracker and the player's stored settings for both."""

    def __init__(self, game: Game) -> None:
        self._game = game
        self.settings = ControllerSettings()
        self.joysticks = Joysticks(game.notices.say)
        self.tracker: HeadTracker | None = None

    def start(self) -> None:
        """Look for devices and load the stored settings. This can be slow, so call it after the first frame."""
        pygame.joystick.init()
        self._use_settings(CONTROLLER_SETTINGS_FILE.load(self._game.notices.warn))

    def change(self, **changes: Any) -> None:
        """Change fields of `ControllerSettings` now, and store them for later runs."""
        CONTROLLER_SETTINGS_FILE.update(changes, self._game.notices.warn)
        self._use_settings(structs.replace(self.settings, **changes))

    def apply(self, elapsed_s: float) -> None:
        """Pass the stick's deflection and the tracked head pose to the game. Call this on every frame."""
        self.joysticks.update(elapsed_s)
        self._game.stick_filter.joystick = self.joysticks.deflection("pitch"), self.joysticks.deflection("roll")
        self._game.camera_control.tracked = self.tracker.head(elapsed_s) if self.tracker else HeadPose()

    def close(self) -> None:
        self._stop_tracking()
        pygame.joystick.quit()

    def _use_settings(self, settings: ControllerSettings) -> None:
        self.settings = settings
        self.joysticks.assigned = settings.roles
        self.joysticks.reset()
        self._stop_tracking()
        if settings.head_tracking:
            from .opentrack import HeadTracker  # This is imported late to keep the launch short.

            try:
                self.tracker = HeadTracker(settings.head_port)
            except InputError as error:
                self._game.notices.say(str(error))

    def _stop_tracking(self) -> None:
        if self.tracker:
            self.tracker.close()
        self.tracker = None
