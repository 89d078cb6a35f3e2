"""This module defines a round of the hunt, its encounters, and the points that each encounter earns."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import get_args

import numpy as np

from ....models.model import Model
from ....optics.screen import Screen
from ....render.projection import Projection
from ....visibility.occlusion import hidden_by
from ..answers import HUNT_FORMAT, HuntAnswer, Pointing
from ..round import Round
from .approach import ENCOUNTERS, END_M, START_M, Approach, fair_approach
from .stages import HuntStage

# The first two are the points for finding a bandit and for telling its aspect, at the starting range. They fall in
# proportion to the range.
TALLY_POINTS = 100
ASPECT_POINTS = 50
WRONG_TALLY_PENALTY = 30
MAX_WRONG_TALLIES = 3
TYPICAL_ENCOUNTER_S = 30.0  # This includes the briefing and the page with the score.
_AIM_TOLERANCE = (
    0.04  # A click may miss by this fraction of the screen's width, so that the arrow keys can aim well enough.
)
_MAX_ORIGIN_M = 40_000.0  # An encounter starts up to this far east and north, so that the ground varies.


def points_text(points: int) -> str:
    return f"{points} points".replace("-", "−")


@dataclass(eq=False)
class HuntEncounter:
    """Holds the player's progress in one encounter: the search, and then the answer about the bandit's aspect."""

    approach: Approach
    model: Model
    match: int
    number: int  # This is the encounter's place in the round, from 1.
    found_m: dict[int, float] = field(default_factory=dict)  # This maps each bandit found to its range then.
    wrong_clicks: int = 0
    zoomed: bool = False  # This says whether the view was zoomed at the last tally.
    ended_m: float = END_M  # This is the range when the search ended.
    answer: Pointing | None = None
    answer_m: float | None = None

    @property
    def all_found(self) -> bool:
        return len(self.found_m) == self.approach.stage.bandits

    @property
    def search_over(self) -> bool:
        """Return True if the search has ended early, with every bandit found or too many wrong tallies."""
        return self.all_found or self.wrong_clicks >= MAX_WRONG_TALLIES

    def tally(self, projection: Projection, at_px: tuple[int, int]) -> None:
        """Judge the player's claim that a bandit is at a point of the picture. Repeating a find costs nothing."""
        bandits = np.array(self.approach.bandits)
        distance_px = np.hypot(projection.x_px - at_px[0], projection.y_px - at_px[1])
        tolerance_px = _AIM_TOLERANCE * min(projection.screen.width_px, 2 * projection.screen.height_px)
        near = bandits[(projection.on_screen & (distance_px <= tolerance_px + projection.radius_px))[bandits]]
        near = near[distance_px[near].argsort()]
        seen = [
            each for each, occluder in zip(near.tolist(), hidden_by(projection, near), strict=True) if occluder is None
        ]
        range_m = round(float(projection.sightlines.range_m[bandits[0]]), 1)
        if seen:
            self.found_m.setdefault(seen[0], range_m)
        else:
            self.wrong_clicks += 1
        if self.search_over:
            self.ended_m = range_m

    @property
    def tally_points(self) -> int:
        return round(TALLY_POINTS * sum(self.found_m.values()) / self.approach.stage.bandits / START_M)

    @property
    def aspect_points(self) -> int:
        if self.answer != self.approach.pointing:
            return 0
        return round(ASPECT_POINTS * (self.answer_m or 0) / START_M)

    @property
    def points(self) -> int:
        return self.tally_points + self.aspect_points - WRONG_TALLY_PENALTY * self.wrong_clicks


class HuntRound(Round[HuntAnswer]):
    """Runs a round of the hunt. Every model gets the same approaches, mirrored each time and over different ground."""

    def __init__(self, stage: HuntStage, models: Sequence[Model], seed: int | None = None) -> None:
        super().__init__(models, ENCOUNTERS, seed, salt=stage.id)
        self.stage = stage
        # A match is a set of like encounters, one for each model. This maps each match to the approach last flown in
        # it.
        self._last_approaches: dict[int, Approach] = {}

    @property
    def points(self) -> int:
        return sum(each.points for each in self.answers)

    def next_encounter(self) -> HuntEncounter:
        """Create the next encounter at random. Call this once before each call of `record`."""
        rng = self._random
        match, model_index = self.turn
        # Every encounter gets a new random aspect, so that the answer under one model is no clue to that under another.
        pointing: Pointing = rng.choice(get_args(Pointing))
        last = self._last_approaches.get(match) or fair_approach(rng, self.stage, pointing)
        self._last_approaches[match] = last.mirrored()
        origin_m = rng.uniform(0, _MAX_ORIGIN_M), rng.uniform(0, _MAX_ORIGIN_M)
        approach = replace(self._last_approaches[match], pointing=pointing, origin_m=origin_m)
        return HuntEncounter(approach, self.models[model_index], match + 1, len(self.answers) + 1)

    def record(self, encounter: HuntEncounter, screen: Screen) -> HuntAnswer:
        """Add and return the answer for an encounter that has ended. `screen` is the player's, without the zoom."""
        approach = encounter.approach
        answer = HuntAnswer(
            **self._shared_fields(encounter.model, screen),
            format=HUNT_FORMAT,
            task="hunt",
            stage=self.stage.id,
            models=len(self.models),
            match=encounter.match,
            aircraft=self.stage.aircraft,
            visibility_m=float(self.stage.forecast.visibility),
            bearing_deg=round(approach.bearing_deg, 2),
            elevation_deg=round(approach.elevation_deg, 2),
            range_m=encounter.ended_m if encounter.all_found else None,
            ended_m=encounter.ended_m,
            found=len(encounter.found_m),
            zoomed=encounter.zoomed,
            wrong_clicks=encounter.wrong_clicks,
            target=approach.pointing,
            answer=encounter.answer,
            answer_m=encounter.answer_m,
            points=encounter.points,
        )
        self.answers.append(answer)
        return answer
