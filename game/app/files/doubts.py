"""Warns of whatever has two readings in the files in use, once each."""

from collections.abc import Iterable

from ...models.model import Model
from ...world.level import Level
from ..notices import Notices

_MOST_DOUBTS = 3  # shown for one level


class DoubtTeller:
    def __init__(self, notices: Notices) -> None:
        self._notices = notices
        self._told: list[str] = []

    def tell(self, level: Level, models: Iterable[Model]) -> bool:
        """Tells the new ones, and withdraws those that are gone. True if that changes anything."""
        doubts = list(level.doubts)
        if len(doubts) > _MOST_DOUBTS:
            more = len(doubts) - _MOST_DOUBTS
            doubts[_MOST_DOUBTS:] = [
                f"{level.path.name} has {more:,} more like that. The check command lists them all."
            ]
        doubts += [doubt for model in models for doubt in model.doubts]
        told, self._told = self._told, doubts
        self._notices.withdraw(set(told) - set(doubts))
        for doubt in doubts:
            if doubt not in told:
                self._notices.warn(doubt)
        return told != doubts

    def forget(self) -> None:
        """A file that is opened or saved again has its doubts told again."""
        self._notices.withdraw(self._told)
        self._told = []
