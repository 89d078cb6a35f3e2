"""This module holds the text that the game shows over the picture: messages, warnings and problems."""

from collections.abc import Collection, Hashable, Iterable
from dataclasses import dataclass

from ..models.model import Model
from ..optics.settings import settings_path
from ..ui.notice_board import Messages
from ..world.level import Level

_MAX_PARSE_WARNINGS = 3  # No more than this many are shown for one level.


@dataclass
class _Notice:
    text: str
    is_warning: bool
    shown_s: float = 0.0


class Notices:
    """Holds a passing message, a queue of warnings that are each shown in turn, and problems that stay until fixed."""

    def __init__(self) -> None:
        self.problems: dict[Hashable, str] = {}  # Each key is the thing that has the problem, such as a file's path.
        self._queue: list[_Notice] = []  # The first one is being shown.

    @property
    def message(self) -> str:
        return self._queue[0].text if self._queue else ""

    @property
    def messages(self) -> Messages:
        return Messages(tuple(self.problems.values()), self.message)

    def say(self, message: str) -> None:
        """Show a passing message in place of the last one, or clear it with "". A warning resumes after it."""
        self._queue = self._warnings()
        if message:
            self._queue.insert(0, _Notice(message, False))

    def warn(self, message: str) -> None:
        """Queue a warning, which is shown after earlier warnings and before any passing message."""
        text = message.replace(str(settings_path()), settings_path().name)  # A short path leaves room for the advice.
        if all(each.text != text for each in self._queue):
            passing = [each for each in self._queue if not each.is_warning]
            self._queue = [*self._warnings(), _Notice(text, True), *passing]

    def set_problem(self, subject: Hashable, text: str) -> None:
        """Show a problem until it is cleared, in place of any earlier problem of the same subject."""
        self.problems[subject] = text

    def clear_problem(self, subject: Hashable) -> None:
        self.problems.pop(subject, None)

    def withdraw(self, messages: Collection[str]) -> None:
        """Remove these messages or warnings, whether or not they have been shown yet."""
        self._queue = [each for each in self._queue if each.text not in messages]

    def update(self, elapsed_s: float) -> bool:
        """Count down the notice that is being shown. Return True if it has just expired."""
        if not self._queue:
            return False
        notice = self._queue[0]
        notice.shown_s += elapsed_s
        expired = notice.shown_s >= 2 + len(notice.text) / 14  # This allows for reading 14 characters a second.
        if expired:
            del self._queue[0]
        return expired

    def _warnings(self) -> list[_Notice]:
        return [each for each in self._queue if each.is_warning]


class ParseWarnings:
    """Shows each warning about an ambiguous value in the level and the models in use, once."""

    def __init__(self, notices: Notices) -> None:
        self._notices = notices
        self._shown: list[str] = []

    def update(self, level: Level, models: Iterable[Model]) -> bool:
        """Queue the new warnings, and withdraw those that no longer apply. Return True if anything changed."""
        warnings = list(level.parse_warnings[:_MAX_PARSE_WARNINGS])
        if more := len(level.parse_warnings) - len(warnings):
            warnings.append(f"{level.path.name} has {more:,} more like that. The check command lists them all.")
        warnings += [warning for model in models for warning in model.parse_warnings]
        before = self._shown
        self._shown = warnings
        self._notices.withdraw(set(before) - set(warnings))
        for warning in warnings:
            if warning not in before:
                self._notices.warn(warning)
        return before != warnings

    def reset(self) -> None:
        """Forget which warnings were shown, so that those of a file that is opened or saved again are repeated."""
        self._notices.withdraw(self._shown)
        self._shown = []
