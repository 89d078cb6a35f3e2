"""This module writes Tacview recordings (ACMI 2.2), and handles the level settings that Tally embeds in its own.

The embedded settings are the weather, sun and scenery, which the format has no place for.
"""

import math

import msgspec
import numpy as np
from msgspec import structs

from .... import __version__
from ....core import toml_files
from ....core.arrays import Floats
from ....core.errors import InputError, one_line, prefix_errors, quoted
from ....core.jobs import Job
from ....core.units import Altitude, Duration, Quantity
from ....world.level import DEFAULT_SURFACE, LevelFile, VisibilityDistance
from ....world.motion.traffic import Fleet, Traffic
from ....world.world import World
from .flat_world import MapProjection, geocentric_directions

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
        visibility=VisibilityDistance(weather.visibility_m),
        cloud_base=None if weather.cloud_base_m is None else Altitude(weather.cloud_base_m),
        cloud_cover=weather.cloud_cover,
        change=tuple(later),
    )
    scenery = structs.asdict(world.scenery_at(start_s))
    if world.surface == DEFAULT_SURFACE:
        del scenery["surface"]  # Release 0.3.0 refuses this key, and can open the recording without it.
    tables = {"weather": forecast, "scenery": scenery}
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
    with prefix_errors("TallyLevel"):
        try:
            tables = msgspec.json.decode(properties.get("tallylevel", "{}"), type=dict[str, object])
        except (msgspec.DecodeError, RecursionError):
            raise InputError("is damaged. Delete its line to play the recording in the usual weather.") from None
        return toml_files.convert({key: tables[key] for key in ("weather", "scenery") if key in tables}, LevelFile)[0]


STEP_S = 0.1
_REFERENCE_LONGITUDE_DEG, _REFERENCE_LATITUDE_DEG = (
    -40,
    30,
)  # This place is open sea, so Tacview's ground is as flat there as Tally's.
_FIRST_ID = 0x101


def write_recording(world: World, start_s: float, end_s: float, player: int | None, title: str = "") -> Job[str]:
    """Return the ACMI text of a world between two times. `player` is the row of the player's aircraft, if any."""
    projection = MapProjection.centred_on(_REFERENCE_LONGITUDE_DEG, _REFERENCE_LATITUDE_DEG)
    properties = {
        "ReferenceTime": "2025-06-21T16:00:00Z",
        "ReferenceLongitude": _REFERENCE_LONGITUDE_DEG,
        "ReferenceLatitude": _REFERENCE_LATITUDE_DEG,
        "DataSource": f"Tally {__version__}",
        "Title": _escape(title or world.level.title),
        "TallyFormat": EMBEDDED_FORMAT,
        "TallyLevel": encode_embedded_level(world, start_s).replace(",", "\\,"),
        **({} if player is None else {"TallyPlayer": f"{_FIRST_ID + player:x}"}),
    }
    lines = ["FileType=text/acmi/tacview", "FileVersion=2.2", *(f"0,{key}={each}" for key, each in properties.items())]
    length_s = math.floor(max(end_s - start_s, 0) * 1000 + 1e-6) / 1000
    previous_rows: set[int] = set()
    for step in range(math.ceil(length_s / STEP_S - 1e-6) + 1):
        time_s = min(step * STEP_S, length_s)
        traffic = world.motion.at(start_s + time_s)
        rows = traffic.present.nonzero()[0].tolist()
        lines.append(f"#{round(time_s, 3)}")
        lines += [f"-{_FIRST_ID + row:x}" for row in sorted(previous_rows.difference(rows))]
        for row, numbers in zip(rows, _transforms(traffic, projection).T.tolist(), strict=True):
            line = "{:x},T={:.7f}|{:.7f}|{:.2f}|{:.2f}|{:.2f}|{:.2f}".format(_FIRST_ID + row, *numbers)
            lines.append(line if row in previous_rows else f"{line},{_initial_properties(world.fleet, row, player)}")
        previous_rows = set(rows)
        yield
    return "\n".join(lines) + "\n"


def _escape(text: str) -> str:
    """Escape text for an ACMI value. A backslash becomes a slash, since it could join lines and has no escape."""
    return one_line(text).replace("\\", "/").replace(",", "\\,")


def _initial_properties(fleet: Fleet, row: int, player: int | None) -> str:
    """Return the ACMI properties that are written when an aircraft first appears."""
    airframe = fleet.airframe(row)
    side = fleet.sides[row] or ("Blue" if row == player else "Red")
    text = (
        f"Type=Air+FixedWing,Name={_escape(fleet.type_names[row])},CallSign={_escape(fleet.names[row])},Color={side},"
        f"Length={airframe.length_m:.2f},Width={airframe.span_m:.2f}"
    )
    return text if fleet.stand_in[row] else f"{text},TallyAirframe={_escape(airframe.id)}"


def _transforms(traffic: Traffic, projection: MapProjection) -> Floats:
    """Return the longitude and latitude offsets, altitude, roll, pitch and yaw, with shape (6, aircraft present)."""
    east_m, north_m, up_m = traffic.position_m[traffic.present].T
    right, forward, up = traffic.axes[traffic.present].transpose(1, 2, 0)
    longitude, latitude = projection.unproject_deg(east_m, north_m)
    heading = np.arctan2(forward[0], forward[1])
    pitch = np.arctan2(forward[2], np.hypot(forward[0], forward[1]))
    # Roll is measured from the level wing of that heading. The two then agree even in vertical flight, where the
    # heading is arbitrary.
    level_wing = np.array([np.cos(heading), -np.sin(heading)])
    roll = np.arctan2((up[:2] * level_wing).sum(axis=0), (right[:2] * level_wing).sum(axis=0))
    yaw = (heading - projection.north_rad(geocentric_directions(longitude, latitude))) % math.tau
    return np.array(
        [
            longitude - _REFERENCE_LONGITUDE_DEG,
            latitude - _REFERENCE_LATITUDE_DEG,
            up_m,
            *np.degrees([roll, pitch, yaw]),
        ]
    )
