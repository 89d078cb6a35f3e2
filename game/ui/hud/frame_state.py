"""This module defines what the game gives the HUD for each frame: a snapshot of its state, and the mode's overlay."""

from dataclasses import dataclass

from ...core.arrays import Floats
from ...optics.screen import Monitor
from ...optics.sightlines import Sightlines
from ...render.renderer import Quality, Renderer
from ...visibility.prediction_queue import PredictionQueue
from ...world.motion.traffic import Motion
from ..notice_board import Messages


@dataclass(frozen=True, eq=False)
class FrameState:
    """Holds everything that the HUD needs to know about the game for one frame. All windows share one instance."""

    sightlines: Sightlines
    motion: Motion  # The map draws its tracks from this.
    eye_velocity_mps: Floats
    monitor: Monitor
    renderer: Renderer
    quality: Quality
    selected: int | None  # This is the index of the selected aircraft.
    following: bool  # The camera turns to keep the selected aircraft in view.
    paused: bool
    labels: bool  # Aircraft are drawn with labels.
    messages: Messages
    predictions: PredictionQueue  # Drawing requests results from this queue, which computes them between frames.
    pace: float  # This is the number of simulated seconds that pass in one real second.

    @property
    def aboard(self) -> int | None:
        """Return the index of the aircraft that the camera is in, or None for the free camera."""
        return self.sightlines.camera.aboard
