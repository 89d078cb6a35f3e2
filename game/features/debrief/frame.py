"""A game that stands at one moment of a recording."""

from functools import lru_cache
from pathlib import Path

from ...arguments import checks
from ...arguments.checks import Name
from ...arguments.files import recording_path
from ...core.errors import InputError, prefix_errors
from ...core.folders import parse_user_path
from ...core.jobs import finish
from ...optics.screen import Monitor
from ...shell.game import Game
from ...world.level import ViewName
from .cameras import stand_behind
from .geometry import file_ids
from .tacview.reader import RecordingLoader
from .tacview.recording import Recording


def as_recording(source: Recording | Name) -> Recording:
    if isinstance(source, Recording):
        return source
    name = checks.name("level", source, "an id, or the path of a level or of a recording")
    path = recording_path(name) or parse_user_path(name)
    try:
        status = path.stat()
    except (OSError, ValueError):
        return _read(path, None)  # which says what is wrong
    return _read(path, (status.st_ino, status.st_size, status.st_mtime_ns))


@lru_cache(maxsize=1)
def _read(path: Path, _version: object) -> Recording:
    """Kept until the file changes, since a script asks for many frames of one recording."""
    return finish(RecordingLoader(path).job)


def in_recording(
    recording: Recording, monitor: Monitor, time_s: float, view: ViewName | None, select: str | None, flown: str | None
) -> tuple[Game, list[str]]:
    """In the cockpit of an aircraft that is present then. With it, each aircraft's id in the file."""
    checks.number("time_s", time_s, 0, recording.duration_s)
    own = recording.player_row
    present = recording.motion.at(time_s).present
    ids = file_ids(recording.fleet)

    def need(row: int) -> int:
        """Or whichever has its id by then."""
        row = next((each for each in present.nonzero()[0].tolist() if ids[each] == ids[row]), row)
        if not present[row]:
            span = "{:.1f} to {:.1f} s".format(*recording.lifetime_s(row))
            raise InputError(f"{recording.fleet.names[row]} is not there at {time_s:g} s. Give a `time_s` from {span}.")
        return row

    with prefix_errors("`select`"):
        selected = need(recording.find(select)) if select else None
    if flown is not None:
        with prefix_errors("`own`"):
            own = need(recording.find(flown))
    elif not present[own] and present.any():
        own = min(present.nonzero()[0].tolist(), key=lambda row: row == selected)
    world = recording.world(own)
    game = Game(world.level, monitor)
    game.show(world, time_s)
    if view not in (None, "cockpit") or not present[own]:
        first_s, last_s = recording.lifetime_s(own)
        stand_behind(game, own, min(max(time_s, first_s), last_s))
    game.selected = selected
    return game, ids
