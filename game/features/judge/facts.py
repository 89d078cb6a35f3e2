"""What the player says that the screenshot is of."""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import NamedTuple

from ...core.errors import InputError
from ...core.folders import files_by_id
from ...core.stepping import cycle_choice, next_stop
from ...core.units import range_unit
from ...visibility.phrases import ASPECT_PHRASES
from ...visibility.target import BACKGROUNDS, POSES, Aspect, BackgroundKind, Range
from ...world.airframes.airframe import Airframe, load_airframe
from ...world.level import DEFAULT_VISIBILITY_M, UNLIMITED_VISIBILITY_M
from ...world.weather import visibility_text
from .measurement import Subject

# In the unit of range.
_RANGES = (0.2, 0.3, 0.5, 0.7, 1, 1.5, 2, 2.5, 3, 3.5, 4, 4.5, 5, 6, 7, 8, 9, 10, 12, 15, 20, 25, 30, 40, 50)
_FIRST_RANGE = 3
_VISIBILITIES = (1, 2, 3, 5, 10, 15, 20, 30, 50, 80, 150)


class Fact(NamedTuple):
    label: str
    value: str
    adjust: Callable[[int], None]  # by a step down or up


def _airframes() -> list[Airframe]:
    airframes = []
    for name in files_by_id("airframe"):
        with suppress(InputError):  # `check` tells of a faulty one
            airframes.append(load_airframe(name))
    return sorted(airframes, key=lambda each: each.id != "f16")


@dataclass
class Facts:
    airframes: list[Airframe] = field(default_factory=_airframes)  # the chosen one first
    aspect: Aspect = "side"
    typed_range: str = ""  # in the unit of range
    visibility_m: float = DEFAULT_VISIBILITY_M
    background: BackgroundKind | None = None  # until the player overrules the guess
    _typing: bool = False

    @property
    def range_m(self) -> float | None:
        try:
            return Range.parse(f"{self.typed_range} {range_unit()[0]}")
        except InputError:
            return None

    def subject(self, guess: BackgroundKind) -> Subject | None:
        if (range_m := self.range_m) is None:
            return None
        return Subject(self.airframes[0], self.aspect, range_m, self.visibility_m, self.background or guess)

    def type(self, character: str) -> None:
        """A digit or a point. It starts a new range unless one is being typed."""
        typed = (self.typed_range if self._typing else "") + character
        if re.fullmatch(r"[0-9]{0,3}(\.[0-9]{0,2})?", typed):
            self.typed_range = typed
            self._typing = True

    def rub_out(self) -> None:
        self.typed_range = self.typed_range[:-1]
        self._typing = True

    def end_typing(self) -> None:
        self._typing = False

    def rows(self, guess: BackgroundKind | None) -> list[Fact]:
        shown_range = f"{self.typed_range} {range_unit()[0]}" if self.typed_range else "type it"
        return [
            Fact("Aircraft", self.airframes[0].name, self._step_airframe),
            Fact("Seen", ASPECT_PHRASES[self.aspect], self._step_aspect),
            Fact("Range", shown_range, self._step_range),
            Fact("Visibility", visibility_text(self.visibility_m), self._step_visibility),
            Fact(
                "Against",
                self.background or (f"{guess} (a guess)" if guess else "not known yet"),
                self._step_background,
            ),
        ]

    def _step_airframe(self, step: int) -> None:
        self.airframes = self.airframes[step:] + self.airframes[:step]

    def _step_aspect(self, step: int) -> None:
        self.aspect = cycle_choice(self.aspect, list(POSES), step)

    def _step_range(self, step: int) -> None:
        now = float(self.typed_range) if self.range_m else None
        self.typed_range = f"{next_stop(_RANGES, now, step) if now else _FIRST_RANGE:g}"

    def _step_visibility(self, step: int) -> None:
        stops_m = [*(each * range_unit()[1] for each in _VISIBILITIES), UNLIMITED_VISIBILITY_M]
        self.visibility_m = next_stop(stops_m, self.visibility_m, step)

    def _step_background(self, step: int) -> None:
        self.background = cycle_choice(self.background, [None, *BACKGROUNDS], step)
