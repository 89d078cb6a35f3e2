"""Turns real time into fixed steps."""

from ..world.motion.flight_model import STEP_S as STEP_S

SKIP_S = 5.0  # how far a key moves time, back or on
_MOST_OWED_S = 0.1  # a longer stall is forgiven, so that the world neither jumps nor falls ever further behind


class StepClock:
    def __init__(self) -> None:
        self._owed_s = 0.0

    def steps_after(self, elapsed_s: float, pace: float = 1.0) -> int:
        steps, self._owed_s = divmod(self._owed_s + min(elapsed_s, _MOST_OWED_S) * pace, STEP_S)
        return int(steps)

    @property
    def blend(self) -> float:
        """How far real time has gone from the last step toward the next, from 0 to 1."""
        return self._owed_s / STEP_S
