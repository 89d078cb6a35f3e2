"""This module sets up a game at one moment of a recording, so that a single frame of it can be drawn."""

from functools import lru_cache
from pathlib import Path

import numpy as np

from ...arguments import checks
from ...arguments.checks import IdOrPath, parameter
from ...arguments.files import recording_path
from ...core.errors import InputError, prefix_errors
from ...core.folders import parse_user_path
from ...core.jobs import finish
from ...optics.screen import Monitor
from ...shell.game import Game
from ...shell.mode import Mode
from ...world.level import ViewName
from .cameras import place_chase_camera
from .cockpit import cockpit_cover
from .overlay import UnknownsOverlay
from .pairs import Pair, file_ids
from .sampling import samples_at
from .tacview.reader import read_recording
from .tacview.recording import Recording
from .unknowns import unknown_at


def as_recording(source: Recording | IdOrPath) -> Recording:
    """Read the recording that a path or a short name refers to. A Recording is returned as it is."""
    if isinstance(source, Recording):
        return source
    name = checks.id_or_path("level", source, "an id, or the path of a level or of a recording")
    path = recording_path(name) or parse_user_path(name)
    try:
        status = path.stat()
    except (OSError, ValueError):
        return _read_cached(path, None)  # This raises an InputError that gives the cause.
    return _read_cached(path, (status.st_ino, status.st_size, status.st_mtime_ns))


@lru_cache(maxsize=1)
def _read_cached(path: Path, _version: object) -> Recording:
    """Read a recording, and cache it until `_version` changes, because a script may draw many frames of it."""
    return read_recording(path)


def game_in_recording(
    recording: Recording,
    monitor: Monitor,
    time_s: float,
    view: ViewName | None,
    select: str | None,
    own_name: str | None,
) -> tuple[Game, list[str]]:
    """Return a game at a time in the recording, and each aircraft's id in the file.

    The camera is in or behind the aircraft `own_name`, or by default the likeliest aircraft that is present then.
    """
    checks.number("time_s", time_s, (0, recording.duration_s))
    own = recording.player_row
    present = recording.motion.at(time_s).present
    ids = file_ids(recording.fleet)

    def present_row(row: int) -> int:
        """Return the fleet row of the aircraft that has this row's id at `time_s`, since a recording may reuse an id.

        Raise InputError if no such aircraft is present.
        """
        row = next((each for each in present.nonzero()[0].tolist() if ids[each] == ids[row]), row)
        if not present[row]:
            span = "{:.1f} to {:.1f} s".format(*recording.motion.lifetime_s(row))
            raise InputError(
                f"{recording.fleet.names[row]} is not there at {time_s:g} s. Give a ",
                parameter("time_s"),
                f" from {span}.",
            )
        return row

    with prefix_errors(parameter("select")):
        selected = present_row(recording.find(select)) if select else None
    if own_name is not None:
        with prefix_errors(parameter("own")):
            own = present_row(recording.find(own_name))
    elif not present[own] and present.any():
        own = min(present.nonzero()[0].tolist(), key=lambda row: row == selected)
    world = recording.world(own)
    world.focus_on(own, None if selected == own else selected)
    game = Game(world.level, monitor)
    game.show(world, time_s)
    if view not in (None, "cockpit") or not present[own]:
        place_chase_camera(game, recording, own, time_s)
    game.select(selected)
    if selected is not None:
        overlay = UnknownsOverlay()
        overlay.unknown = unknown_at(recording, world, own, selected, time_s)
        if not overlay.unknown and game.camera_control.aboard == own != selected:
            pair = Pair(own, selected, time_s, time_s)
            _, in_doubt = finish(cockpit_cover(recording, pair, samples_at(recording.motion, pair, np.array([time_s]))))
            overlay.unknown = "unknown cockpit" if in_doubt[0] else None
        mode = Mode()
        mode.overlay = overlay
        game.modes.switch(mode)
        game.modes.apply_changes(lambda *_: None)
    return game, ids
