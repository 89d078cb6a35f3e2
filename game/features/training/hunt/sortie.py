"""A sortie as it is played: its encounters in turn, and what each one scores."""

import secrets
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from random import Random
from typing import get_args

import numpy as np

from ....models.model import Model
from ....optics.screen import Screen
from ....render.projection import Projection
from ....visibility.occlusion import hidden_by
from ..answers import HUNT_FORMAT, SEEDS, Pointing, Sighting, setting_now
from .approach import ENCOUNTERS, END_M, START_M, Approach, fair_approach
from .stages import HuntStage

# at the starting range, and in proportion nearer in
TALLY_POINTS = 100
ASPECT_POINTS = 50
WRONG_POINTS = 30
MOST_WRONG = 3
ENCOUNTER_S = 30.0  # about, with its call and its reveal
_SLACK = 0.04  # of the screen's width, so that the arrow keys can put the crosshair near enough
_ROAMING_M = 40_000.0


@dataclass(eq=False)
class HuntEncounter:
    approach: Approach
    model: Model
    match: int
    number: int  # in the sortie, from 1
    found_m: dict[int, float] = field(default_factory=dict)  # by bandit
    wrong_clicks: int = 0
    zoomed: bool = False  # at the last tally
    ended_m: float = END_M  # the range when the search did
    answer: Pointing | None = None
    answer_m: float | None = None

    @property
    def all_found(self) -> bool:
        return len(self.found_m) == self.approach.stage.bandits

    @property
    def over(self) -> bool:
        """The search is, whatever time is left."""
        return self.all_found or self.wrong_clicks >= MOST_WRONG

    def tally(self, shown: Projection, at_px: tuple[int, int]) -> None:
        """A claim that a bandit is there, in the picture that the player had. One already found costs nothing."""
        bandits = np.array(self.approach.bandits)
        apart_px = np.hypot(shown.x_px - at_px[0], shown.y_px - at_px[1])
        slack_px = _SLACK * min(shown.screen.width_px, 2 * shown.screen.height_px)
        near = bandits[(shown.on_screen & (apart_px <= slack_px + shown.radius_px))[bandits]]
        near = near[apart_px[near].argsort()]
        seen = [each for each, hider in zip(near.tolist(), hidden_by(shown, near), strict=True) if hider is None]
        range_m = round(float(shown.sightlines.range_m[bandits[0]]), 1)
        if seen:
            self.found_m.setdefault(seen[0], range_m)
        else:
            self.wrong_clicks += 1
        if self.over:
            self.ended_m = range_m

    @property
    def tally_points(self) -> int:
        return round(TALLY_POINTS * sum(self.found_m.values()) / self.approach.stage.bandits / START_M)

    @property
    def aspect_points(self) -> int:
        return round(ASPECT_POINTS * (self.answer_m or 0) / START_M) * (self.answer == self.approach.pointing)

    @property
    def points(self) -> int:
        return self.tally_points + self.aspect_points - WRONG_POINTS * self.wrong_clicks


class Sortie:
    """Every model meets the same approaches, mirrored in turn and over other ground, and all are shuffled together."""

    def __init__(self, stage: HuntStage, models: Sequence[Model], seed: int | None = None) -> None:
        self.stage = stage
        self.models = models
        self.id = secrets.token_hex(6)
        self.seed = secrets.randbelow(SEEDS) if seed is None else seed
        self.sightings: list[Sighting] = []
        self._chance = chance = Random(f"{stage.id} {self.seed}")
        self._approaches: dict[int, Approach] = {}  # by match, as the last model met it
        self._order = [(match, model) for match in range(ENCOUNTERS) for model in models]
        chance.shuffle(self._order)

    @property
    def length(self) -> int:
        return len(self._order)

    @property
    def finished(self) -> bool:
        return len(self.sightings) == self.length

    @property
    def blind(self) -> bool:
        return len(self.models) > 1

    @property
    def score(self) -> int:
        return sum(each.points for each in self.sightings)

    def next_encounter(self) -> HuntEncounter:
        chance = self._chance
        match, model = self._order[len(self.sightings)]
        # Every encounter draws its own aspect, even within a match, so that no earlier answer is a clue to it.
        pointing: Pointing = chance.choice(get_args(Pointing))
        last = self._approaches.get(match) or fair_approach(chance, self.stage, pointing)
        self._approaches[match] = approach = last.mirrored()
        spot_m = chance.uniform(0, _ROAMING_M), chance.uniform(0, _ROAMING_M)
        return HuntEncounter(
            replace(approach, pointing=pointing, spot_m=spot_m), model, match + 1, len(self.sightings) + 1
        )

    def close(self, encounter: HuntEncounter, screen: Screen) -> Sighting:
        """`screen` is the player's, without the zoom."""
        approach = encounter.approach
        sighting = Sighting(
            **setting_now(encounter.model, screen),
            format=HUNT_FORMAT,
            round=self.id,
            trial=encounter.number,
            seed=self.seed,
            task="hunt",
            stage=self.stage.id,
            planned=ENCOUNTERS,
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
        self.sightings.append(sighting)
        return sighting
