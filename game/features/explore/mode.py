"""Pausing at a head-on merge calls the sighting. This says how good the call was."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from ...core.units import range_text
from ...models.built_in import NONE
from ...optics.settings import assumption_text
from ...render.projection import Projection
from ...visibility.prediction_queue import PredictionQueue

_HEAD_ON_DEG = 30  # off each one's nose
_BELIEVABLE = 1.5  # times the predicted range, which is beyond nearly everyone's eye


@dataclass(frozen=True)
class SightingCall:
    projection: Projection
    index: int

    @classmethod
    def of(cls, projection: Projection) -> Self | None:
        """The nearest aircraft that is meeting the cockpit head-on, if any is."""
        lines = projection.sightlines
        if (aboard := lines.camera.aboard) is None:
            return None
        traffic = lines.scene.traffic
        ahead = lines.offset_m @ traffic.axes[aboard, 1] > lines.range_m * np.cos(np.radians(_HEAD_ON_DEG))
        meeting = lines.others & ahead & (lines.aspect_deg < _HEAD_ON_DEG) & traffic.velocity_mps.any(axis=1)
        return cls(projection, int(np.where(meeting, lines.range_m, np.inf).argmin())) if meeting.any() else None

    def news(self, predictions: PredictionQueue) -> str | None:
        """Ask on every frame, until the prediction is ready."""
        answer = predictions.ranges(self.projection, self.index)
        if not (answer and answer.current):
            return None
        lines = self.projection.sightlines
        model = self.projection.model
        drawn = "at true size" if model == NONE else f"under {model.name}"
        name = lines.scene.traffic.fleet.names[self.index]
        range_m = float(lines.range_m[self.index])
        real_m, yours_m = (each.detect_m for each in answer.value)
        if range_m > _BELIEVABLE * yours_m or lines.hidden_by(self.index):
            call = f"Too early: {name} is still {range_text(range_m)} away."
        else:
            call = f"Tally {name} at {range_text(range_m)}, {range_m / max(real_m, 1):.0%} of a real pilot's range."
        return (
            f"{call} Knowing where to look, a real pilot sees it from {range_text(real_m)}, "
            f"and {drawn} you should from {range_text(yours_m)}. {{R}} tries again. "
            f"{assumption_text(self.projection.screen.monitor, in_game=True)}"
        ).strip()
