"""What the game has to say: a passing message, and problems that stay until they are mended."""

from collections.abc import Hashable


class Notices:
    def __init__(self) -> None:
        self.message = ""
        self.problems: dict[Hashable, str] = {}  # by what they are about
        self._left_s = 0.0

    def say(self, message: str) -> None:
        self.message, self._left_s = message, 2 + len(message) / 14  # long enough to read

    def update(self, elapsed_s: float) -> bool:
        """True if the message has just gone."""
        self._left_s -= elapsed_s
        expired = bool(self.message) and self._left_s <= 0
        if expired:
            self.message = ""
        return expired
