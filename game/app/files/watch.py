"""Notices when files have been saved."""

from collections.abc import Callable, Hashable, Iterable
from pathlib import Path

_Stamp = tuple[int, int, int] | None


def _stamp(path: Path) -> _Stamp:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size, status.st_mode


class Watcher:
    """Watches single files, and one group whose members may come and go."""

    GROUP = object()  # stands for the group among the files that were saved

    def __init__(self) -> None:
        self._find_group: Callable[[], set[Path]] = set
        self._stamps: dict[Hashable, object] = {}
        self._changed: set[Hashable] = set()

    def watch_group(self, find: Callable[[], set[Path]]) -> None:
        self._find_group = find
        self._stamps[self.GROUP] = self._group_stamps()
        self._changed.discard(self.GROUP)

    def saved(self, paths: Iterable[Path]) -> set[Hashable]:
        """An editor may empty a file before it fills it, so a change counts only after one call with no more."""
        stamps: dict[Hashable, object] = {path: _stamp(path) for path in paths}
        stamps[self.GROUP] = self._group_stamps()
        changing = {path for path, stamp in stamps.items() if self._stamps.get(path, stamp) != stamp}
        settled, self._changed, self._stamps = self._changed - changing, changing, stamps
        return settled

    def _group_stamps(self) -> dict[Path, _Stamp]:
        return {path: _stamp(path) for path in self._find_group()}
