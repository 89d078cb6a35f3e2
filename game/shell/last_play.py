"""This module defines play.json, in which `play` keeps its settings from one launch to the next."""

from collections.abc import Callable
from typing import Annotated, Any, Literal

import msgspec
from msgspec import UNSET, Meta, UnsetType

from ..core.errors import InputError
from ..core.folders import files_by_id
from ..core.state_file import StateFile
from ..models.built_in import SERFOSS
from ..models.catalogue import find_model
from ..models.model import Model
from ..optics.haze import HazeMode
from ..optics.screen import DEFAULT_SIZE_PX, MAX_FOV_DEG, MAX_SIDE_PX, MIN_FOV_DEG, Screen

_Side = Annotated[float, Meta(gt=0, le=MAX_SIDE_PX)]


class LastPlay(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """Holds the settings that the game restores at its next launch, such as the model and the window's size."""

    format: Literal[1, 2] = 1
    model: Annotated[str, Meta(pattern=r"^[^\x00]+$")] = SERFOSS.id  # This is a model's id or path.
    fov_deg: Annotated[float, Meta(ge=MIN_FOV_DEG, le=MAX_FOV_DEG)] = Screen.fov_deg
    haze: HazeMode = "rows"
    size_pt: tuple[_Side, _Side] = DEFAULT_SIZE_PX  # This applies when neither maximised nor full screen.
    maximised: bool = False
    full_screen: bool | UnsetType = UNSET  # Only format 2 has this key. UNSET is false, and is not written.


LAST_PLAY_FILE = StateFile("play.json", LastPlay, "Play starts with its defaults.", newest_format=2)


def full_screen_fields(full_screen: bool) -> dict[str, Any]:
    """Return the fields that store this state, in format 1 where possible, so that older releases can read the file."""
    return {"format": 2, "full_screen": True} if full_screen else {"format": 1, "full_screen": UNSET}


def load_last_model(last: LastPlay, say: Callable[[str], None]) -> Model:
    """Return the model that was last used. If it cannot be loaded, report why through `say` and return the default."""
    try:
        return find_model(last.model)
    except InputError as error:
        say(f"{SERFOSS.name} stands in for your last model until that is back, or you pick another: {error}")
        return SERFOSS


def model_name(model: Model) -> str:
    """Return the id or path to store for a model. One in the user's folder uses its id, so that the folder can move."""
    if model.path is None:
        return model.id
    path = model.path.resolve()
    return next((name for name, each in files_by_id("model").items() if each.resolve() == path), str(path))
