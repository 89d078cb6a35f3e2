"""This module defines a round of training, each model's result in a round, and how a personal best is chosen."""

import secrets
from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from datetime import datetime
from itertools import groupby
from random import Random
from typing import Any, ClassVar, Generic, NamedTuple, Self, TypeVar

from ... import __version__
from ...models.built_in import NONE
from ...models.model import Model
from ...optics.screen import Screen
from .answers import AnyAnswer, ModelKey, source_of, valid_unicode

SEED_COUNT = 2**32

AnswerT = TypeVar("AnswerT", bound=AnyAnswer)
# A separate personal best is kept for each exercise (drill task or hunt stage), model and screen.
BestKey = tuple[str, ModelKey, Screen]


class Turn(NamedTuple):
    """Identifies one trial of a round."""

    repeat: int  # This counts each model's trials, from 0.
    model_index: int


class Round(Generic[AnswerT]):
    """Holds a round as it is played: the same number of trials for each model, in an order shuffled from a seed."""

    # A lap has one trial of each model. If this is True, each lap is shuffled separately, which spreads learning and
    # fatigue evenly over the models. Otherwise all the trials are shuffled together.
    shuffles_each_lap: ClassVar[bool] = False

    def __init__(self, models: Sequence[Model], trials_per_model: int, seed: int | None, salt: str = "") -> None:
        """Choose a seed if it is None. Rounds with the same seed and different salts draw different random numbers."""
        self.models = models
        self.trials_per_model = trials_per_model
        self.id = secrets.token_hex(6)
        self.seed = secrets.randbelow(SEED_COUNT) if seed is None else seed
        self.answers: list[AnswerT] = []
        self._random = Random(f"{salt} {self.seed}" if salt else self.seed)
        laps = [[Turn(repeat, index) for index in range(len(models))] for repeat in range(trials_per_model)]
        if self.shuffles_each_lap:
            self._order = [turn for lap in laps for turn in self._random.sample(lap, len(lap))]
        else:
            self._order = [turn for lap in laps for turn in lap]
            self._random.shuffle(self._order)

    @property
    def length(self) -> int:
        """Return the number of trials in the whole round."""
        return len(self._order)

    @property
    def finished(self) -> bool:
        return len(self.answers) == self.length

    @property
    def blind(self) -> bool:
        """Return True if several models are mixed, so that the player must not learn which model a trial uses."""
        return len(self.models) > 1

    @property
    def turn(self) -> Turn:
        """Return the first trial that has no answer yet."""
        return self._order[len(self.answers)]

    def _shared_fields(self, model: Model, screen: Screen) -> dict[str, Any]:
        """Return the fields of the next `StoredAnswer` that describe the round, the time, the model and the screen."""
        model_id, model_file = source_of(model)
        return {
            "round": self.id,
            "trial": len(self.answers) + 1,
            "seed": self.seed,
            "planned": self.trials_per_model,
            "at": datetime.now().astimezone().replace(microsecond=0),
            "version": __version__,
            "model": model_id,
            "model_name": valid_unicode(model.name),
            "model_file": model_file,
            "model_fingerprint": model.fingerprint,
            "size_px": screen.size_px,
            "desktop_px": screen.desktop_px,
            "fov_deg": screen.fov_deg,
            "diagonal_m": screen.monitor.diagonal_m,
            "distance_m": screen.monitor.distance_m,
            "sky_cd_m2": screen.monitor.sky_cd_m2,
        }


class Result(ABC, Generic[AnswerT]):
    """Holds one model's answers in one round on one screen. A subclass adds the statistics."""

    answer_type: ClassVar[type[AnyAnswer]]
    needs_new_seed: ClassVar[bool] = False  # If this is True, a seed that was played before cannot earn a best.

    def __init__(self, answers: Sequence[AnswerT]) -> None:
        self.answers = answers
        self.best_key: BestKey = self.first.exercise, self.first.model_key, self.first.screen

    @classmethod
    def from_answers(cls, answers: Iterable[AnyAnswer]) -> list[Self]:
        """Group the answers of this class's `answer_type` into results. A change of screen starts a new result."""
        groups: dict[object, list[Any]] = {}
        for each in answers:
            if isinstance(each, cls.answer_type):
                conditions = each.round, each.exercise, each.model_key, each.screen, each.aircraft, each.visibility_m
                groups.setdefault(conditions, []).append(each)
        return [cls(group) for group in groups.values()]

    @property
    def first(self) -> AnswerT:
        """Return the first answer, which has the same round, model and screen as the others."""
        return self.answers[0]

    @property
    def finished(self) -> bool:
        return len(self.answers) >= self.first.planned

    @property
    def model_phrase(self) -> str:
        """Return the model's name for a sentence. "None served you worse" would say the opposite of what is meant."""
        first = self.first
        return f"{first.model_name} (true size)" if first.source == source_of(NONE) else first.model_name

    @property
    def right_count(self) -> int:
        return sum(answer.right for answer in self.answers)

    @property
    @abstractmethod
    def score_key(self) -> tuple[float, ...] | None:
        """Return a sort key that is greater for a better result, or None if this result cannot be a personal best."""

    @property
    @abstractmethod
    def range_label(self) -> str:
        """Return the player's range as text, or a few words on why there is none."""


ResultT = TypeVar("ResultT", bound=Result[Any])


def personal_bests(results: Sequence[ResultT]) -> dict[BestKey, ResultT]:
    """Return the result with the highest `score_key` for each exercise, model and screen."""
    replayed = replayed_rounds(results)
    eligible = [each for each in results if each.score_key and each.first.round not in replayed]
    return {each.best_key: each for each in sorted(eligible, key=lambda each: each.score_key or ())}


def replayed_rounds(results: Iterable[Result[Any]]) -> set[str]:
    """Return the ids of the rounds that cannot be personal bests, because they repeat an earlier exercise and seed."""
    first_rounds: dict[tuple[str, int], str] = {}
    by_time = sorted((each.first for each in results if each.needs_new_seed), key=lambda each: each.at)
    return {
        each.round for each in by_time if first_rounds.setdefault((each.exercise, each.seed), each.round) != each.round
    }


def streaks(answers: Iterable[AnyAnswer]) -> list[int]:
    """Return the length of each run of right answers within a round, and a 0 for each run of wrong answers."""
    runs = groupby(sorted(answers, key=lambda each: each.round), lambda each: (each.round, each.right))
    return [len(list(run)) if right else 0 for (_, right), run in runs]
