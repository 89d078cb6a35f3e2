"""What `play` remembers from one launch to the next."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, structs

from ...core.errors import InputError
from ...core.folders import catalogue, home
from ...core.saving import save, unused
from ...models.built_in import SERFOSS
from ...models.catalogue import find_model
from ...models.model import Model
from ...optics.haze import HazeMode
from ...optics.screen import DEFAULT_SIZE_PX, LONGEST_SIDE_PX, NARROWEST_FOV_DEG, WIDEST_FOV_DEG, Screen

_FORMAT = 1
_Side = Annotated[float, Meta(gt=0, le=LONGEST_SIDE_PX)]


class LastPlay(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    format: Literal[1] = 1
    model: Annotated[str, Meta(pattern=r"^[^\x00]+$")] = SERFOSS.id  # an id or a path
    fov_deg: Annotated[float, Meta(ge=NARROWEST_FOV_DEG, le=WIDEST_FOV_DEG)] = Screen.fov_deg
    haze: HazeMode = "rows"
    size_pt: tuple[_Side, _Side] = DEFAULT_SIZE_PX  # when it is neither maximised nor full screen
    maximised: bool = False


class _DamagedError(InputError):
    pass


def _path() -> Path:
    return home() / "play.json"


def _read() -> LastPlay:
    path = _path()
    try:
        fields = json.loads(path.read_bytes())
        newer = isinstance(fields, dict) and isinstance(fields.get("format"), int) and fields["format"] > _FORMAT
        if not newer:
            return msgspec.convert(fields, LastPlay)
    except (FileNotFoundError, NotADirectoryError):
        return LastPlay()
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror}. Play starts with its defaults.") from None
    except (ValueError, RecursionError, msgspec.ValidationError) as error:
        raise _DamagedError(f"{path}: is damaged ({str(error)[:80]}). Play starts with its defaults.") from None
    raise InputError(f"{path}: is from a newer Tally, and is left as it is. Play starts with its defaults.")


def recall(say: Callable[[str], None]) -> LastPlay:
    try:
        return _read()
    except InputError as error:
        say(str(error))
        return LastPlay()


def recall_model(last: LastPlay, say: Callable[[str], None]) -> Model:
    try:
        return find_model(last.model)
    except InputError as error:
        say(f"{SERFOSS.name} stands in for your last model until that is back, or you pick another: {error}")
        return SERFOSS


def model_name(model: Model) -> str:
    """One in the user's folder goes by its id, so that the folder can move."""
    if model.path is None:
        return model.id
    path = model.path.resolve()
    return next((name for name, each in catalogue("model").items() if each.resolve() == path), str(path))


def remember(changes: dict[str, Any], say: Callable[[str], None]) -> None:
    """Only what changed, since another game may have written the rest meanwhile."""
    path = _path()
    try:
        try:
            last = _read()
        except _DamagedError:
            last, copy = LastPlay(), unused(path.with_stem("play-damaged"))
            save(copy, path.read_bytes())
            say(f"The damaged {path.name} is kept as {copy}.")
        else:
            if not changes:
                return
        save(path, json.dumps(structs.asdict(structs.replace(last, **changes)), indent=1).encode() + b"\n")
    except InputError as error:
        if changes:
            say(f"Your choices were not remembered. {error}")
