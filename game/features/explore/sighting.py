"""This module scores how early the player sees an oncoming aircraft. The player pauses the game on seeing it."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from ...core.units import range_text
from ...models.built_in import NONE
from ...optics.settings import assumption_text
from ...render.projection import Projection
from ...visibility.prediction_queue import PredictionQueue

_HEAD_ON_DEG = 30  # Two aircraft meet head-on if each is within this angle of the other's nose.
# Almost nobody sees beyond this many times the predicted range, so a claim from farther off is "Too early".
_MAX_BELIEVABLE_RATIO = 1.5


@dataclass(frozen=True)
class SightingCall:
    """Records the player's claim to see an aircraft: the picture when they paused, and that aircraft's index."""

    projection: Projection
    index: int

    @classmethod
    def of_head_on_aircraft(cls, projection: Projection) -> Self | None:
        """Return a claim to see the nearest aircraft that is meeting the player head-on, or None if there is none."""
        sightlines = projection.sightlines
        if (aboard := sightlines.camera.aboard) is None:
            return None
        traffic = sightlines.scene.traffic
        ahead = sightlines.offset_m @ traffic.axes[aboard, 1] > sightlines.range_m * np.cos(np.radians(_HEAD_ON_DEG))
        meeting = sightlines.others & ahead & (sightlines.aspect_deg < _HEAD_ON_DEG) & traffic.velocity_mps.any(axis=1)
        return cls(projection, int(np.where(meeting, sightlines.range_m, np.inf).argmin())) if meeting.any() else None

    def score_text(self, predictions: PredictionQueue) -> str | None:
        """Return a message that says how far away the player saw the aircraft, beside the predicted detection ranges.

        Return None while those ranges are still being computed.
        """
        answer = predictions.ranges(self.projection, self.index)
        if not (answer and answer.current):
            return None
        sightlines = self.projection.sightlines
        model = self.projection.model
        drawn = "at true size" if model == NONE else f"under {model.name}"
        name = sightlines.scene.traffic.fleet.names[self.index]
        range_m = float(sightlines.range_m[self.index])
        real_m, yours_m = (each.detect_m for each in answer.value)
        if range_m > _MAX_BELIEVABLE_RATIO * yours_m or sightlines.hidden_by(self.index):
            call = f"Too early: {name} is still {range_text(range_m)} away."
        else:
            call = f"Tally {name} at {range_text(range_m)}, {range_m / max(real_m, 1):.0%} of a real pilot's range."
        return (
            f"{call} Knowing where to look, a real pilot sees it from {range_text(real_m)}, "
            f"and {drawn} you should from {range_text(yours_m)}. {{R}} tries again. "
            f"{assumption_text(self.projection.screen.monitor, in_game=True)}"
        ).strip()
