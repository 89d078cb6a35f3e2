"""This module loads and saves settings.toml, which stores the player's monitor, sensitivity and units between runs.

The player may edit the file too. So loading keeps every valid value of a damaged file, and saving keeps the player's
comments and layout. The module also formats a monitor as text.
"""

import os
import re
from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any, ClassVar

import msgspec

from ..core.errors import InputError, prefix_errors
from ..core.folders import user_folder
from ..core.saving import save
from ..core.toml_files import FORMAT, NOT_UTF_8_MESSAGE, NewerFormatError, TomlDocument, convert, parse_toml, read_bytes
from ..core.units import INCH_M, Length, Quantity, UnitSystem, exact_length_text, unambiguous_decimal
from .displays import PX_PER_DEG_LIMITS, Diagonal, split_monitor_count
from .screen import MAX_MONITORS, Monitor, parse_size

# A sensitivity fitted outside these limits means that the drill went wrong, and not that the player's eye is unusual.
SENSITIVITY_LIMITS = (0.1, 10.0)
# This maps each key in the file to a field of Monitor.
_MONITOR_FIELD_BY_KEY = {
    "screen": "diagonal_m",
    "distance": "distance_m",
    "brightness": "sky_cd_m2",
    "sensitivity": "sensitivity",
    "monitors": "across",
    "size": "size_px",
    "pixels_per_degree": "px_per_deg",
}
# This gives the format version that introduced each later key. An older Tally leaves a newer file alone, but treats an
# unknown key as damage. So a file is saved with the lowest version that supports its keys, and each of these keys is
# omitted while it has its default value.
_FORMAT_BY_KEY = {"sensitivity": 2, "units": 3, "monitors": 3, "size": 3, "pixels_per_degree": 3, "sim": 3}
_NEWEST_FORMAT = max(_FORMAT_BY_KEY.values())
_BOM = "\ufeff"
_PLACEHOLDER = "#\uf8f0"  # This comment replaces a line of invalid TOML, so that the rest can be read and edited.
_MAX_DAMAGED_LINES = 200  # A longer damaged file is rejected, because recovery parses the file once for each line.

_last_read: dict[Path, dict[str, Any]] = {}  # This holds each file's last values, to detect later changes.


class EyeDistance(Length):
    """Represents the distance from the player's eye to the monitor, parsed from text such as "55 cm"."""

    example = "55 cm"
    limits = ("10 cm", "20 m")


class Brightness(Quantity):
    """Represents the luminance at which a monitor shows the sky, in cd/m² (nits)."""

    units: ClassVar = {"nits": 1.0}
    example = "100 nits"
    limits = ("5 nits", "5000 nits")


class SettingsFile(TomlDocument, frozen=True):
    """Defines the keys of settings.toml, with their limits and defaults."""

    screen: Diagonal = Diagonal(Monitor.diagonal_m)
    distance: EyeDistance = EyeDistance(Monitor.distance_m)
    brightness: Brightness = Brightness(Monitor.sky_cd_m2)
    sensitivity: Annotated[float, msgspec.Meta(ge=SENSITIVITY_LIMITS[0], le=SENSITIVITY_LIMITS[1])] = (
        Monitor.sensitivity
    )
    units: UnitSystem = "aviation"
    monitors: Annotated[int, msgspec.Meta(ge=1, le=MAX_MONITORS)] = 1
    size: str | None = None
    pixels_per_degree: Annotated[float, msgspec.Meta(ge=PX_PER_DEG_LIMITS[0], le=PX_PER_DEG_LIMITS[1])] | None = None
    sim: Annotated[str, msgspec.Meta(max_length=40)] | None = None


def settings_path() -> Path:
    return user_folder() / "settings.toml"


def monitor_labels(monitor: Monitor) -> dict[str, str]:
    """Return the monitor's diagonal, distance and brightness as text for display, keyed as in the file."""
    count = f"{monitor.across} × " if monitor.across > 1 else ""
    return {
        "screen": f"{count}{monitor.diagonal_m / INCH_M:g} in",
        "distance": f"{monitor.distance_m * 100:g} cm",
        "brightness": f"{monitor.sky_cd_m2:g} nits",
    }


def monitor_text(monitor: Monitor) -> str:
    """Return a description such as "14 in at 55 cm, 100 nits"."""
    return f"{size_and_distance_text(monitor)}, {monitor_labels(monitor)['brightness']}"


def size_and_distance_text(monitor: Monitor) -> str:
    """Return a description such as "14 in at 55 cm", or the pixels per degree of a headset."""
    if monitor.px_per_deg:
        return f"a headset of {monitor.px_per_deg:.3g} px a degree"
    return "{screen} at {distance}".format(**monitor_labels(monitor))


def assumption_text(monitor: Monitor, in_game: bool = False) -> str:
    """Return a warning that figures for the player assume a default monitor, or "" if they have described theirs."""
    fix = "Set yours under Esc, My screen." if in_game else "Give yours with --display, or --screen and --distance."
    return f"This assumes a screen of {size_and_distance_text(monitor)}. {fix}" if monitor.assumed else ""


def update_monitor(monitor: Monitor, changes: Mapping[str, Any]) -> Monitor:
    """Return a copy of the monitor with the fields that the player gave.

    Giving a diagonal or px_per_deg clears `assumed`, the flag that says that the monitor's size is only a default.
    """
    sized = "diagonal_m" in changes or changes.get("px_per_deg")
    return replace(monitor, **changes, assumed=monitor.assumed and not sized)


def sensitivity_text(sensitivity: float) -> str:
    """Return a description of a contrast sensitivity, such as "1.2× the usual eye"."""
    return "the usual eye" if sensitivity == 1 else f"{sensitivity:g}× the usual eye"


def monitor_options(monitor: Monitor) -> dict[str, str]:
    """Return the command-line options that reproduce the monitor, keyed by their names without the dashes."""
    texts = _exact_texts(monitor, gap="")
    if monitor.px_per_deg:
        return {"pixels-per-degree": f"{monitor.px_per_deg:g}", "brightness": texts["brightness"]}
    count = f"{monitor.across}x" if monitor.across > 1 else ""
    return texts | {"screen": count + texts["screen"]}


def _exact_texts(monitor: Monitor, gap: str = " ") -> dict[str, str]:
    """Return the diagonal, distance and brightness as text that parses back exactly, keyed as in the file."""
    return {
        "screen": exact_length_text(monitor.diagonal_m, ("in", "cm"), gap),
        "distance": exact_length_text(monitor.distance_m, ("cm", "in", "m", "ft"), gap),
        "brightness": unambiguous_decimal(repr(float(monitor.sky_cd_m2)).removesuffix(".0")) + f"{gap}nits",
    }


def _read_text(path: Path) -> str:
    text = read_bytes(path).decode(errors="surrogateescape")  # A comment in another encoding is harmless.
    if "\0" in text:
        raise InputError(NOT_UTF_8_MESSAGE)
    return text


def _split_lines(text: str) -> list[str]:
    return re.split(r"\r?\n", text.removeprefix(_BOM))


def _mask_invalid_lines(lines: list[str]) -> tuple[str, list[str]]:
    """Return valid TOML in which a numbered placeholder replaces each invalid line, and an error for each such line."""
    try:
        parse_toml(whole := "\n".join([*lines, ""]), _NEWEST_FORMAT)
    except InputError as error:
        if isinstance(error, NewerFormatError) or len(lines) > _MAX_DAMAGED_LINES:
            raise
    else:
        return whole, []
    kept = ""
    faults = []
    for number, line in enumerate(lines):
        try:
            parse_toml(f"{kept}{line}\n", _NEWEST_FORMAT)
        except NewerFormatError:
            raise
        except InputError as error:
            faults.append(str(error))
            line = f"{_PLACEHOLDER}{number}"
        kept += f"{line}\n"
    return kept, faults


def _key_spellings(tables: Mapping[str, Any]) -> dict[str, str]:
    """Map each key, in lower case, to its first spelling in the file."""
    return {spelling.strip().lower(): spelling for spelling in reversed(list(tables))}


def read_settings(path: Path) -> tuple[Monitor, list[str]]:
    """Return a monitor built from a file's valid values, and a message for each invalid value.

    Raise InputError if the file cannot be read at all.
    """
    values, faults = _read_values(path)
    return Monitor(**_monitor_fields(values)), faults


def _monitor_fields(values: Mapping[str, Any]) -> dict[str, Any]:
    """Convert the file's values to keyword arguments for Monitor."""
    fields = {field: values[key] for key, field in _MONITOR_FIELD_BY_KEY.items() if key in values}
    return fields | ({"size_px": parse_size(values["size"])} if "size" in values else {})


def stored_settings() -> SettingsFile:
    """Return the saved settings, silently using defaults for missing or invalid values, unlike `load_monitor`."""
    try:
        return SettingsFile(**_read_values(settings_path())[0])
    except InputError:
        return SettingsFile()


def _read_values(path: Path) -> tuple[dict[str, Any], list[str]]:
    """Return the file's valid values by key, and a message for each problem."""
    with prefix_errors(path):
        text, faults = _mask_invalid_lines(_split_lines(_read_text(path)))
    if not text.strip():  # An editor's failed save can leave the file empty.
        faults.append("is empty, so the default screen is in use. Set yours again, or delete the file.")
    tables = parse_toml(text, _NEWEST_FORMAT)
    values = dict[str, Any]()
    spellings = _key_spellings(tables)
    for spelling, value in tables.items():
        key = spelling.strip().lower()
        try:
            if spelling != spellings[key]:
                raise InputError(f"{key}: is given twice, in different letter case. Keep one.")
            with prefix_errors(key):
                across, value = split_monitor_count(value) if key == "screen" and isinstance(value, str) else (1, value)
                if key == "size":
                    parse_size(str(value))
            file, parse_warnings = convert({spelling: value}, SettingsFile)
        except InputError as error:
            faults.append(str(error))
        else:
            faults += parse_warnings
            values |= {key: getattr(file, key)} | ({"monitors": across} if across > 1 else {})
    return values, [f"{path}: {fault}" for fault in faults]


def load_monitor(warn: Callable[[str], None]) -> Monitor:
    """Return the saved monitor, with defaults for missing or invalid values. Call `warn` once for each problem."""
    if not os.path.exists(settings_path()):  # noqa: PTH110 (never raises)
        return Monitor(assumed=True)
    try:
        values, faults = _read_values(settings_path())
    except InputError as error:
        values = {}
        faults = [f"{error} None of it is in use."]
    for fault in faults:
        warn(fault)
    _last_read[settings_path()] = values
    return update_monitor(Monitor(assumed=True), _monitor_fields(values))


def reload_monitor(monitor: Monitor) -> Monitor:
    """Return the monitor updated with each valid value that has changed in the file since the file was last read.

    The other fields are left alone, because they may have come from command-line options.
    """
    path = settings_path()
    try:
        values = _read_values(path)[0]
    except InputError:
        return monitor
    before = _last_read.get(path, {})
    _last_read[path] = values
    return update_monitor(monitor, _monitor_fields(dict(values.items() - before.items())))


def _deduplicate_key(key: str, lines: list[str]) -> list[str]:
    """Return the lines with a key's invalid and repeated lines commented out, so a later repair cannot undo a save."""
    masked = _mask_invalid_lines(lines)[0].split("\n")
    top = next((number for number, line in enumerate(masked) if line.lstrip().startswith("[")), len(lines))
    key_lines = [
        number for number in range(top) if re.match(rf"\s*[\"'“‘]?{key}(?![\w.-])", lines[number], re.IGNORECASE)
    ]
    kept = [number for number in key_lines if not masked[number].startswith(_PLACEHOLDER)][:1]
    lines = list(lines)
    for number in set(key_lines).difference(kept):
        lines[number] = f"# was: {lines[number]}"
    if key_lines and not kept:
        lines.insert(key_lines[0] + 1, f"{key} = 1")  # The caller replaces this placeholder value.
    return lines


def _file_values(changes: Mapping[str, Any]) -> dict[str, Any]:
    """Convert some fields of Monitor to the keys and values that the file stores."""
    texts = _exact_texts(replace(Monitor(), **changes))
    if size_px := changes.get("size_px"):
        texts["size"] = "{}x{}".format(*size_px)
    return {key: texts.get(key, changes[field]) for key, field in _MONITOR_FIELD_BY_KEY.items() if field in changes}


def save_settings(values: Mapping[str, Any]) -> None:
    """Set some keys in the file and keep the rest of its current text, or raise InputError and change nothing."""
    import tomlkit  # This import is deferred to keep the launch fast.

    path = settings_path()
    defaults = SettingsFile()
    stored = stored_settings()
    if "monitors" in values and "screen" not in values:  # The file's "screen" may include a count, as in "3x27in".
        values = {"screen": _exact_texts(Monitor(stored.screen))["screen"], **values}
    elif "screen" in values:
        values = {"monitors": stored.monitors, **values}
    versioned = any(
        getattr(defaults, key) != each
        for key in _FORMAT_BY_KEY
        if key in values
        for each in (values[key], getattr(stored, key))
    )
    with prefix_errors(path):
        before = _read_text(path) if os.path.exists(path) else ""  # noqa: PTH110
        lines = _split_lines(before.removesuffix("\n").removesuffix("\r") or f"format = {FORMAT}")
        for key in [*values, "format"] if versioned else values:
            lines = _deduplicate_key(key, lines)
        try:
            document = tomlkit.parse(_mask_invalid_lines(lines)[0].replace("\N{NO-BREAK SPACE}", " "))
        except tomlkit.exceptions.TOMLKitError as error:
            raise InputError(f"cannot be edited: {error}. Mend it by hand.") from None
        spellings = _key_spellings(document)
        for key, value in values.items():
            spelling = spellings.get(key, key)
            if isinstance(document.get(spelling), dict | list):
                fix = f"Write {key} = {tomlkit.item(value or 1).as_string()} in its place."
                raise InputError(f"{key}: holds more than one value. {fix}")
            if key in _FORMAT_BY_KEY and value == getattr(defaults, key):
                document.pop(spelling, None)
            else:
                document[spelling] = value
        if versioned:
            document[spellings.get("format", "format")] = max(
                _FORMAT_BY_KEY.get(key, FORMAT) for key in ("", *_key_spellings(document))
            )
    after = re.sub(f"{_PLACEHOLDER}([0-9]+)", lambda mask: lines[int(mask[1])], document.as_string())
    bom = _BOM if before.startswith(_BOM) else ""
    after = bom + after.replace("\n", "\r\n" if "\r\n" in before else "\n")
    save(path, after.encode(errors="surrogateescape"))


def remember_monitor(changes: Mapping[str, Any], warn: Callable[[str], None]) -> None:
    """Save some fields of Monitor, and call `warn` if that fails."""
    remember_settings(_file_values(changes), warn, "Your screen")


def remember_settings(values: Mapping[str, Any], warn: Callable[[str], None], subject: str = "That") -> None:
    """Save some settings. If that fails, call `warn` with a message that starts with `subject`, and do not raise."""
    try:
        save_settings(values)
    except InputError as error:
        warn(f"{subject} is not remembered. {error}")
