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
from .approach import Approach, fair_approach
from .searching_pilot import PilotScore
from .stages import ENCOUNTERS, END_M, MAX_WRONG_TALLIES, WRONG_TALLY_PENALTY, HuntStage

TYPICAL_ENCOUNTER_S = 30.0  # This includes the briefing and the page with the score.
# A click may miss by this fraction of the screen's width, so that the arrow keys can aim well enough.
_AIM_TOLERANCE = 0.04
_MAX_ORIGIN_M = 40_000.0  # An encounter starts up to this far east and north, so that the ground varies.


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
    pilot: PilotScore | None = None  # This is None until the searching pilot has been simulated.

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
        stage = self.approach.stage
        return round(stage.tally_points(sum(self.found_m.values()) / stage.bandits))

    @property
    def aspect_points(self) -> int:
        if self.answer != self.approach.pointing:
            return 0
        return round(self.approach.stage.aspect_points(self.answer_m or 0))

    @property
    def points(self) -> int:
        return self.tally_points + self.aspect_points - WRONG_TALLY_PENALTY * self.wrong_clicks


class HuntRound(Round[HuntAnswer]):
    """Runs a round of the hunt. Every model gets the same radio calls.

    The rest of each encounter is drawn afresh, so that no encounter is a clue to another.
    """

    def __init__(self, stage: HuntStage, models: Sequence[Model], seed: int | None = None) -> None:
        super().__init__(models, ENCOUNTERS, seed, salt=stage.id)
        self.stage = stage
        # A match is a set of like encounters, one for each model. This maps each match to its radio call.
        self._calls: dict[int, str] = {}

    @property
    def points(self) -> int:
        return sum(each.points for each in self.answers)

    def next_encounter(self) -> HuntEncounter:
        """Create the next encounter at random. Call this once before each call of `record`."""
        rng = self._random
        match, model_index = self.turn
        pointing: Pointing = rng.choice(get_args(Pointing))
        approach = fair_approach(rng, self.stage, pointing, self._calls.get(match))
        self._calls.setdefault(match, approach.call)
        approach = replace(approach, origin_m=(rng.uniform(0, _MAX_ORIGIN_M), rng.uniform(0, _MAX_ORIGIN_M)))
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
            pilot_m=encounter.pilot.range_m if encounter.pilot else None,
            pilot_points=encounter.pilot.points if encounter.pilot else None,
        )
        self.answers.append(answer)
        return answer
