"""This module turns real time into fixed simulation steps."""

from ..world.motion.flight_model import STEP_S as STEP_S

FRAME_S = 1 / 60  # The loop aims to draw one frame in this time.
SKIP_S = 5.0  # The skip keys move time by this much.
# A longer stall counts as this long, so that the world neither jumps nor falls ever further behind.
_MAX_ELAPSED_S = 0.1


class StepClock:
    """Accumulates real time for a fixed-timestep loop."""

    def __init__(self) -> None:
        self._remainder_s = 0.0

    def steps_after(self, elapsed_s: float, pace: float = 1.0) -> int:
        """Add elapsed time, multiplied by `pace`, and return the number of whole steps that are now due."""
        steps, self._remainder_s = divmod(self._remainder_s + min(elapsed_s, _MAX_ELAPSED_S) * pace, STEP_S)
        return int(steps)

    @property
    def blend(self) -> float:
        """Return how far real time has gone from the last step toward the next, from 0 to 1."""
        return self._remainder_s / STEP_S
