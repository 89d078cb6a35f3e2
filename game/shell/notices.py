"""What the game has to say: a passing message, warnings that each get their turn, and problems that stay."""

from collections.abc import Collection, Hashable, Iterable
from dataclasses import dataclass

from ..models.model import Model
from ..optics.settings import settings_path
from ..ui.notice_board import Messages
from ..world.level import Level


@dataclass
class _Notice:
    text: str
    must_be_read: bool
    shown_s: float = 0.0


class Notices:
    def __init__(self) -> None:
        self.problems: dict[Hashable, str] = {}  # until they are mended, by what they are about
        self._queue: list[_Notice] = []  # the first is on show

    @property
    def message(self) -> str:
        return self._queue[0].text if self._queue else ""

    @property
    def messages(self) -> Messages:
        return Messages(tuple(self.problems.values()), self.message)

    def say(self, message: str) -> None:
        """Replaces the last such message, and only interrupts a warning."""
        self._queue = [_Notice(message, False)] * bool(message) + self._warnings()

    def warn(self, message: str) -> None:
        """Shows it after any other warnings, and before a passing message."""
        text = message.replace(str(settings_path()), settings_path().name)  # leaves room for the fix
        if all(each.text != text for each in self._queue):
            passing = [each for each in self._queue if not each.must_be_read]
            self._queue = [*self._warnings(), _Notice(text, True), *passing]

    def withdraw(self, messages: Collection[str]) -> None:
        self._queue = [each for each in self._queue if each.text not in messages]

    def update(self, elapsed_s: float) -> bool:
        """True if the message has just gone."""
        if not self._queue:
            return False
        notice = self._queue[0]
        notice.shown_s += elapsed_s
        expired = notice.shown_s >= 2 + len(notice.text) / 14  # long enough to read
        if expired:
            del self._queue[0]
        return expired

    def _warnings(self) -> list[_Notice]:
        return [each for each in self._queue if each.must_be_read]


_MOST_DOUBTS = 3  # shown for one level


class ParseWarnings:
    def __init__(self, notices: Notices) -> None:
        self._notices = notices
        self._told: list[str] = []

    def tell(self, level: Level, models: Iterable[Model]) -> bool:
        """Tells the new ones, and withdraws those that are gone. True if that changes anything."""
        doubts = list(level.parse_warnings)
        if len(doubts) > _MOST_DOUBTS:
            more = len(doubts) - _MOST_DOUBTS
            doubts[_MOST_DOUBTS:] = [
                f"{level.path.name} has {more:,} more like that. The check command lists them all."
            ]
        doubts += [doubt for model in models for doubt in model.parse_warnings]
        told = self._told
        self._told = doubts
        self._notices.withdraw(set(told) - set(doubts))
        for doubt in doubts:
            if doubt not in told:
                self._notices.warn(doubt)
        return told != doubts

    def forget(self) -> None:
        """A file that is opened or saved again has its doubts told again."""
        self._notices.withdraw(self._told)
        self._told = []
