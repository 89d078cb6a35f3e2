"""This module reads a TOML file into a msgspec schema. Every error message names the file, the key and the fix."""

import math
import re
import tomllib
import warnings
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

import msgspec
from msgspec import inspect

from .errors import InputError, ParseWarning, parse_choice, prefix_errors, quoted, suggest_names
from .units import Quantity

FORMAT = 1
MAX_FILE_BYTES = 2_000_000
_MAX_DEPTH = 32  # This limits the nesting of tables and lists.
_KEY_PART = r"""[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+\."""
_DEEP_KEY = re.compile(rf"(?:^|[\[{{,])(?:{_KEY_PART}){{{_MAX_DEPTH}}}", re.MULTILINE)
_TOO_DEEP = "is nested too deeply. Check its brackets and dots."
NOT_UTF_8_MESSAGE = "is not UTF-8 text. Save it again with the encoding UTF-8."
# This matches tomllib's messages about a duplicate key.
_DUPLICATE_KEY = re.compile(r"Cannot (overwrite|declare|redefine|mutate)|Duplicate inline table key (.*) \(at")
_LINE_KEY = re.compile(r"""^[ \t]*+(?:\[++([\w. -]++)\]|([\w.\"' -]++)=)""", re.MULTILINE)
# Each pattern matches a common mistake in a line of TOML, and maps to the advice for it.
_COMMON_MISTAKES = {
    r"^```": "Remove it: it only marks where a forum post's code starts or ends.",
    r"\r": "Save the file again with Windows or Unix line endings.",
    r"[“”„‘’]": 'Use straight quotes, as in "text".',
    r'"[^"]*\\': "In a path, write / for each backslash.",
    r"=\s*-?[0-9]+,[0-9]+\s*(#|$)": "Write decimals with a point, and thousands with no comma.",
    r"=\s*0[0-9]+\s*(#|$)": "Write the number with no 0 in front.",
}
_TYPE_DESCRIPTIONS = {
    "str": "text in quotes",
    "int": "a whole number",
    "float": "a number",
    "bool": "true or false",
    "array": "a list",
    "object": "a table",
}


class NewerFormatError(InputError):
    """Reports a file from a later release of Tally. The file is not damaged, so it must not be replaced."""


class TomlTable(msgspec.Struct, frozen=True, kw_only=True):
    """Is the base class for the schema of a table in one of Tally's TOML files."""


class TomlDocument(TomlTable, frozen=True, kw_only=True):
    """Is the base class for the schema of a whole TOML file, which has a format version."""

    format: int = FORMAT


Schema = TypeVar("Schema", bound=TomlDocument)


def read_bytes(path: Path, max_bytes: int = MAX_FILE_BYTES) -> bytes:
    """Return a file's contents, or raise InputError if it is unreadable or too large.

    The error does not name the file, so call this inside `prefix_errors(path)`.
    """
    try:
        if not path.is_file():
            raise InputError("there is no such file. Check the path.")
        with path.open("rb") as file:
            data = file.read(max_bytes + 1)
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror}.") from None
    if len(data) > max_bytes:
        raise InputError(f"is over the limit of {max_bytes // 1_000_000} MB. Check that it is the right file.")
    return data


def read_toml(path: Path) -> dict[str, Any]:
    """Return a file's tables, without checking them against a schema. Call this inside `prefix_errors(path)`."""
    try:
        return parse_toml(read_bytes(path).decode("utf-8-sig"))
    except UnicodeDecodeError:
        raise InputError(NOT_UTF_8_MESSAGE) from None


def parse_toml(text: str, newest_format: int = FORMAT) -> dict[str, Any]:
    """Parse TOML text, or raise InputError. `newest_format` is the latest version that this kind of file may have."""
    text = text.replace("\N{NO-BREAK SPACE}", " ")  # Text pasted from web pages often has these.
    try:
        if _DEEP_KEY.search(text):  # Reject this early, because tomllib's time is quadratic in a key's depth.
            raise RecursionError
        tables = tomllib.loads(text)
    except RecursionError:
        raise InputError(_TOO_DEEP) from None
    except ValueError as error:
        raise InputError(_syntax_error_message(text, str(error))) from None
    _check_values(tables, "", _MAX_DEPTH)
    _check_format(tables, newest_format)
    return tables


def _check_values(value: object, key: str, depth_left: int) -> None:
    """Reject values that TOML allows but Python cannot print or use as a path, and nesting that is too deep."""
    if depth_left < 0:
        raise InputError(_TOO_DEEP)
    match value:
        case dict():
            for name, item in value.items():
                _check_values(item, name, depth_left - 1)
        case list():
            for item in value:
                _check_values(item, key, depth_left - 1)
        case int() if value.bit_length() > 64:
            raise InputError(f"{quoted(key)} has too large a number. Write an ordinary one.")
        case str() if "\0" in value:
            raise InputError(f"{quoted(key)} has a null character. Remove it.")


def _check_format(tables: dict[str, Any], newest_format: int) -> None:
    version = next((value for key, value in tables.items() if key.lower() == "format"), FORMAT)
    if isinstance(version, int) and version > newest_format:
        raise NewerFormatError(f"format: {version} is newer than this Tally reads ({newest_format}). Upgrade Tally.")
    if version not in range(1, newest_format + 1):
        raise InputError(f"format: is not a version number. Write format = {FORMAT}, with no quotes.")


def _syntax_error_message(text: str, message: str) -> str:
    """Turn tomllib's error into a message that quotes the bad line and suggests a fix."""
    place = re.search(r"line ([0-9]+), column [0-9]+\)$", message)
    lines = text.split("\n")[: int(place[1]) if place else None]
    if (duplicate := _DUPLICATE_KEY.match(message)) and (keys := list(_LINE_KEY.finditer(read := "\n".join(lines)))):
        last = keys[-1]  # tomllib reports the end of the value, which may be several lines below its key.
        key = (duplicate[2] or last[1] or last[2]).strip("\"' ")
        number = read.count("\n", 0, last.start()) + 1
        return f"{quoted(key)} is given twice, the second time on line {number}. Keep one."
    line = lines[-1].strip()
    fixes = (fix for pattern, fix in _COMMON_MISTAKES.items() if re.search(pattern, line[:200]))
    fix = next(fixes, 'Lines look like key = "text" or key = 1.5.')
    return f"is not valid TOML: {message[:200]}. " + (f"The line is {quoted(line)}. {fix}" if line else fix)


def load(path: Path, schema: type[Schema]) -> Schema:
    """Read a TOML file into a schema, or raise InputError."""
    return load_with_warnings(path, schema)[0]


def load_with_warnings(path: Path, schema: type[Schema]) -> tuple[Schema, tuple[str, ...]]:
    """Read a TOML file into a schema, and return it with any warnings about ambiguous values.

    Each is also issued as a ParseWarning, so that it reaches standard error whichever code loaded the file.
    """
    with prefix_errors(path):
        if not (tables := read_toml(path)):  # A failed save can leave a file empty.
            raise InputError(f"is empty. Start it with format = {FORMAT}.")
        file, parse_warnings = convert(tables, schema)
    for warning in parse_warnings:
        warnings.warn(f"{path}: {warning}", ParseWarning, stacklevel=1)
    return file, tuple(f"{path.name}: {warning}" for warning in parse_warnings)


def convert(tables: dict[str, Any], schema: type[Schema]) -> tuple[Schema, list[str]]:
    """Convert parsed TOML to a schema, and return it with any warnings about ambiguous values."""
    parse_warnings: list[str] = []
    normalised = _normalise(tables, _type_info(schema), "", parse_warnings)
    try:
        return msgspec.convert(normalised, schema, dec_hook=lambda _, value: value), parse_warnings
    except msgspec.ValidationError as error:
        raise InputError(_reword_validation_error(str(error))) from None


@cache
def _type_info(schema: type) -> inspect.Type:
    return inspect.type_info(schema)


def _normalise(value: Any, type_info: inspect.Type, key: str, parse_warnings: list[str]) -> Any:
    """Prepare a value for msgspec by normalising letter case, parsing units, and rejecting unknown keys and NaN.

    `key` is the value's dotted path, for messages. Warnings about ambiguous values are appended to `parse_warnings`.
    """
    match type_info:
        case inspect.UnionType():
            for option in type_info.types:
                value = _normalise(value, option, key, parse_warnings)
        case inspect.StructType() if isinstance(value, dict):
            return _normalise_table(
                value, {field.encode_name: field.type for field in type_info.fields}, key, parse_warnings
            )
        case inspect.CollectionType() if isinstance(value, list):
            return [
                _normalise(item, type_info.item_type, f"{key}[{i + 1}]", parse_warnings) for i, item in enumerate(value)
            ]
        case inspect.TupleType() if isinstance(value, list) and len(value) == len(type_info.item_types):
            return [
                _normalise(item, kind, key, parse_warnings)
                for item, kind in zip(value, type_info.item_types, strict=True)
            ]
        case inspect.LiteralType():
            with prefix_errors(key):
                return parse_choice(value, [str(choice) for choice in type_info.values])
        case inspect.CustomType() if issubclass(type_info.cls, Quantity):
            with prefix_errors(key):
                value, warning = type_info.cls.parse_stored(value)
            if warning:
                parse_warnings.append(f"{key}: {warning}")
        case _ if isinstance(value, float) and not math.isfinite(value):
            raise InputError(f"{key}: {value} is not a finite number. Write an ordinary one.")
    return value


def _normalise_table(
    table: dict[str, Any], fields: dict[str, inspect.Type], key: str, parse_warnings: list[str]
) -> dict[str, Any]:
    normalised = {}
    for typed, value in table.items():
        name = typed.strip().lower()
        if name not in fields:
            raise InputError(f"{key + ': ' if key else ''}unknown key {quoted(typed)}. {suggest_names(name, fields)}")
        inner = f"{key}.{name}" if key else name
        if name in normalised:
            raise InputError(f"{inner}: is given twice, in different letter case. Keep one.")
        normalised[name] = _normalise(value, fields[name], inner, parse_warnings)
    return normalised


def _reword_validation_error(message: str) -> str:
    """Rewrite a msgspec validation message in TOML's terms, with list indices counted from 1."""
    problem, _, key = message.partition(" - at `$.")
    key = re.sub(r"\[(\d+)\]", lambda index: f"[{int(index[1]) + 1}]", key.rstrip("`"))
    problem = re.sub(r"Object missing required field `(\w+)`", r'the key "\1" is missing. Add it', problem)
    problem = problem.replace(" | null", "").replace(" | ", "` or `")
    problem = re.sub(r"`(\w+)`", lambda name: _TYPE_DESCRIPTIONS.get(name[1], name[1]), problem)
    if problem.endswith("a list, got a table"):
        problem += f". Head each entry with double brackets, [[{re.sub(r'[^a-z_.]', '', key)}]]"
    problem = problem.replace("Expected", "expected").replace(">=", "of at least").replace("<=", "of at most")
    return f"{key + ': ' if key else ''}{problem.replace('length of', 'length').rstrip('.')}."
