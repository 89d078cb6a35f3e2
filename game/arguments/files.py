"""Opens any of the user's files, telling its kind from its suffix and its keys."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from difflib import SequenceMatcher
from pathlib import Path

from ..core.errors import InputError, prefix_errors
from ..core.folders import files_by_id, parse_user_path
from ..core.toml_files import NewerFormatError, TomlDocument, read_bytes, read_toml
from ..models.catalogue import BUILT_IN, find_model
from ..models.model import Model
from ..models.model_file import ModelFile, load_model_file
from ..optics.settings import SettingsFile, settings_path
from ..world.airframes.airframe import Airframe, AirframeFile, load_airframe
from ..world.haze_table import HazeTable, load_haze_table
from ..world.level import Level, LevelFile, load_level, read_level
from . import checks
from .checks import Name

_SCHEMAS: list[type[TomlDocument]] = [LevelFile, AirframeFile, ModelFile, SettingsFile]
# The keys that only one kind has.
_TELLING_KEYS = {
    schema: set(schema.__struct_fields__).difference(*(each.__struct_fields__ for each in _SCHEMAS if each != schema))
    for schema in _SCHEMAS
}
_USES: dict[type[TomlDocument], str] = {
    LevelFile: "a level. Give it as `level`.",
    ModelFile: "a model. Give it as `model`.",
    AirframeFile: "an airframe. Give it as `aircraft`, or name it in a level's aircraft key.",
    SettingsFile: "a settings file. Tally reads the one called settings.toml in your user folder.",
}
_LEAST_LIKENESS = 0.65  # of a misspelt key to the right one
_KEYS_READ = 30  # more than any kind has


def recording_path(name: str) -> Path | None:
    """The recording that a path or a name means, if it means one."""
    if name.strip().lower() in files_by_id("level") or name.strip().lower().endswith(".toml"):
        return None
    from .recordings import find_recording  # only now, to keep the launch short

    return find_recording(name)


def open_file(path: Path) -> Level | Airframe | Model | HazeTable:
    if path.suffix.lower() in (".pal", ".haz"):
        return load_haze_table(str(path))
    with prefix_errors(path):
        if path.suffix.lower() != ".toml":
            raise InputError("is not a file that Tally opens. Its name should end in .toml, .pal or .haz, or in .acmi.")
        schema = _kind_of(path)
        if schema is SettingsFile:
            raise InputError(f"is {_USES[schema]}")
    if schema is LevelFile:
        return read_level(path)
    return load_airframe(str(path)) if schema is AirframeFile else load_model_file(path)


def is_settings(path: Path) -> bool:
    """By its keys, which show even if it is not valid TOML, or failing those by its name."""
    try:
        top, *tables = re.split(r"(?m)^[ \t]*\[+", read_bytes(path).decode("utf-8-sig", errors="replace"))
        keys = re.findall(r"""(?m)^[^\S\n]*["']?(\w+)""", top) + [re.split(r"\W", each)[0] for each in tables]
        return _likeliest(keys) is SettingsFile
    except InputError:
        return path.name.lower() == settings_path().name


@contextmanager
def mistaken_for(wanted: type[TomlDocument], name: str) -> Iterator[None]:
    """If loading a file fails because it is of another kind, says so in place of the first key's error."""
    try:
        yield
    except InputError as error:
        if Path(name.strip()).suffix.lower() == ".acmi":
            raise InputError(f"{name}: is a recording. Give it to `render_frame`.") from None
        try:
            found = _kind_of(parse_user_path(name))
        except InputError:
            found = wanted
        if found is wanted:
            raise error from None
        raise InputError(f"{name}: is {_USES[found]}") from None


def _kind_of(path: Path) -> type[TomlDocument]:
    try:
        return _likeliest(list(read_toml(path)))
    except NewerFormatError:
        if is_settings(path):  # whose formats go further than the others'
            return SettingsFile
        raise


def _likeliest(keys: list[str]) -> type[TomlDocument]:
    def evidence(schema: type[TomlDocument]) -> float:
        likenesses = (
            max(SequenceMatcher(None, typed[:40].strip().lower(), key).ratio() for key in _TELLING_KEYS[schema])
            for typed in keys[:_KEYS_READ]
        )
        return sum(likeness for likeness in likenesses if likeness >= _LEAST_LIKENESS)

    schema = max(_SCHEMAS, key=evidence)
    if not evidence(schema):
        raise InputError(
            "is not a level, a model or an airframe. "
            'Give a level a [[flight]], a model a scale = "...", or an airframe a [[body]].'
        )
    return schema


MODEL_IDS = tuple(BUILT_IN)


def load_model(model: Model | Name) -> Model:
    """One of MODEL_IDS, the id of a file in your models folder, or the path of a .toml file, which is read afresh.

    Every function that takes a model takes any of these too.
    """
    if isinstance(model, Model):
        return model
    name = checks.name("model", model)
    with mistaken_for(ModelFile, name):
        return find_model(name)


def as_level(name: str, own: str | None = None) -> Level:
    if own is not None:
        raise InputError("`own`: this is for recordings. A level gives its own cockpit, with camera.select.")
    with mistaken_for(LevelFile, name):
        return load_level(name)


def as_airframe(aircraft: Airframe | Name) -> Airframe:
    if isinstance(aircraft, Airframe):
        return aircraft
    name = checks.name("aircraft", aircraft)
    with mistaken_for(AirframeFile, name):
        return load_airframe(name)
