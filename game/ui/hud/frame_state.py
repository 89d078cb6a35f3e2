"""All that the HUD is told of the running game."""

from dataclasses import dataclass

from ...core.arrays import Floats
from ...optics.screen import Monitor
from ...optics.sightlines import Sightlines
from ...render.renderer import Quality, Renderer
from ...visibility.prediction_queue import PredictionQueue
from ...world.motion.traffic import Motion
from ..notice_board import Messages
from .overlay import Overlay


@dataclass(frozen=True, eq=False)
class FrameState:
    """One frame's worth. Every window is given the same one."""

    sightlines: Sightlines
    motion: Motion  # for the map's tracks
    eye_velocity_mps: Floats
    monitor: Monitor
    renderer: Renderer
    quality: Quality
    selected: int | None
    following: bool
    paused: bool
    labels: bool
    messages: Messages
    predictions: PredictionQueue  # asked while drawing, and worked on between frames
    overlay: Overlay
    pace: float  # of the world's time, against the real

    @property
    def aboard(self) -> int | None:
        return self.sightlines.camera.aboard
