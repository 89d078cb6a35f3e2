"""This module writes Tacview recordings (ACMI 2.2), and handles the level settings that Tally embeds in its own.

The embedded settings are the weather, sun and scenery, which the format has no place for.
"""

import msgspec
from msgspec import structs

from ...core import toml_files
from ...core.errors import InputError, naming, quoted
from ...core.units import Altitude, Duration, Quantity
from ..level import LevelFile, Visibility
from ..world import World

EMBEDDED_FORMAT = 1


def encode_embedded_level(world: World, start_s: float) -> str:
    """Return, as JSON, the [weather] and [scenery] tables of a level file that would start at `start_s`."""
    forecast = world.level.forecast
    weather = world.weather_at(start_s)
    later = [structs.replace(each, at=Duration(each.at - start_s)) for each in forecast.change if each.at > start_s]
    if world.chosen_visibility_m:
        later = [structs.replace(each, visibility=None) for each in later]
    if world.chosen_cloud:
        later = [structs.replace(each, cloud_base=None, cloud_cover=None) for each in later]
    forecast = structs.replace(
        forecast,
        visibility=Visibility(weather.visibility_m),
        cloud_base=None if weather.cloud_base_m is None else Altitude(weather.cloud_base_m),
        cloud_cover=weather.cloud_cover,
        change=tuple(later),
    )
    tables = {"weather": forecast, "scenery": structs.replace(world.level.scenery, sun=world.sun_at(start_s))}
    return msgspec.json.encode(_drop_none(msgspec.to_builtins(tables, enc_hook=_encode_number))).decode()


def _drop_none(value: object) -> object:
    """Remove the keys whose value is None, recursively, as a level file omits them."""
    if isinstance(value, dict):
        return {key: _drop_none(each) for key, each in value.items() if each is not None}
    return [_drop_none(each) for each in value] if isinstance(value, list | tuple) else value


def _encode_number(value: float) -> str | float:
    """Encode a number for JSON. A quantity becomes text with its SI unit, at full precision."""
    if not isinstance(value, Quantity):
        return float(value)
    unit = next(unit for unit, size in value.units.items() if size == 1)
    return f"{float(value):.16e} {unit}"


def decode_embedded_level(properties: dict[str, str]) -> LevelFile | None:
    """Return the level settings in a recording's global properties, or None if Tally did not write the recording."""
    if (version := properties.get("tallyformat")) is None:
        return None
    if version != str(EMBEDDED_FORMAT):
        raise InputError(
            f"TallyFormat: {quoted(version)} is not the {EMBEDDED_FORMAT} that this Tally reads. Upgrade Tally."
        )
    with naming("TallyLevel"):
        try:
            tables = msgspec.json.decode(properties.get("tallylevel", "{}"), type=dict[str, object])
        except (msgspec.DecodeError, RecursionError):
            raise InputError("is damaged. Delete its line to play the recording in the usual weather.") from None
        return toml_files.convert({key: tables[key] for key in ("weather", "scenery") if key in tables}, LevelFile)[0]
