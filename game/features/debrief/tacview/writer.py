"""This module writes Tacview recordings (ACMI 2.2), and handles the level settings that Tally embeds in its own.

The embedded settings are the weather, sun and scenery, which the format has no place for.
"""

import math
from bisect import bisect_left
from collections.abc import Sequence
from typing import NamedTuple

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
STEP_S = 0.1
# This place is open sea, so Tacview's ground is as flat there as Tally's.
_REFERENCE_LONGITUDE_DEG = -40
_REFERENCE_LATITUDE_DEG = 30
_FIRST_ID = 0x101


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
        contrails_above=None if weather.contrails_above_m is None else Altitude(weather.contrails_above_m),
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


class PilotView(NamedTuple):
    """Holds what one frame showed from the player's cockpit: the direction of the head, and the field of view."""

    time_s: float
    head_axes: Floats  # The rows are the head's right, forward and up vectors, in the aircraft's own axes.
    horizontal_deg: float
    vertical_deg: float
    below_deg: float  # The gauges hide the picture from this angle below its centre.


def write_recording(
    world: World, start_s: float, end_s: float, player: int | None, title: str = "", views: Sequence[PilotView] = ()
) -> Job[str]:
    """Return the ACMI text of a world between two times.

    `player` is the row of the player's aircraft, if any. `views` are the frames that the player saw from its cockpit,
    in order of time. They must cover the whole recording, since the format cannot say that a value is no longer known.
    """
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
    previous_field = ""
    for step in range(math.ceil(length_s / STEP_S - 1e-6) + 1):
        time_s = min(step * STEP_S, length_s)
        traffic = world.motion.at(start_s + time_s)
        rows = traffic.present.nonzero()[0].tolist()
        lines.append(f"#{round(time_s, 3)}")
        lines += [f"-{_FIRST_ID + row:x}" for row in sorted(previous_rows.difference(rows))]
        for row, numbers in zip(rows, _transforms(traffic, projection).T.tolist(), strict=True):
            line = "{:x},T={:.7f}|{:.7f}|{:.2f}|{:.2f}|{:.2f}|{:.2f}".format(_FIRST_ID + row, *numbers)
            if row not in previous_rows:
                line += f",{_initial_properties(world.fleet, row, player)}"
            if row == player and views:
                view = _nearest_view(views, start_s + time_s)
                line += f",{_head_properties(view)}"
                if (field := _field_properties(view)) != previous_field:
                    line += f",{field}"
                    previous_field = field
            lines.append(line)
        previous_rows = set(rows)
        yield
    return "\n".join(lines) + "\n"


def _nearest_view(views: Sequence[PilotView], time_s: float) -> PilotView:
    after = bisect_left(views, time_s, key=lambda view: view.time_s)
    return min(views[max(after - 1, 0) : after + 1], key=lambda view: abs(view.time_s - time_s))


def _head_properties(view: PilotView) -> str:
    """Return the head's angles from the nose: yaw to the right, pitch up, and roll with the right ear down."""
    roll, pitch, yaw = np.degrees(_euler_angles_rad(view.head_axes)).round(1) + 0  # Adding 0 removes the sign of -0.
    return f"PilotHeadYaw={yaw:g},PilotHeadPitch={pitch:g},PilotHeadRoll={roll:g}"


def _field_properties(view: PilotView) -> str:
    return f"TallyFieldOfView={view.horizontal_deg:.1f}|{view.vertical_deg:.1f},TallyViewBelow={view.below_deg:.1f}"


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
    longitude, latitude = projection.unproject_deg(east_m, north_m)
    roll, pitch, heading = _euler_angles_rad(traffic.axes[traffic.present].transpose(1, 2, 0))
    yaw = (heading - projection.north_rad(geocentric_directions(longitude, latitude))) % math.tau
    return np.array(
        [
            longitude - _REFERENCE_LONGITUDE_DEG,
            latitude - _REFERENCE_LATITUDE_DEG,
            up_m,
            *np.degrees([roll, pitch, yaw]),
        ]
    )


def _euler_angles_rad(axes: Floats) -> Floats:
    """Return the roll, pitch and heading of right, forward and up vectors, which have the shape (3, 3, ...)."""
    right, forward, up = axes
    heading = np.arctan2(forward[0], forward[1])
    pitch = np.arctan2(forward[2], np.hypot(forward[0], forward[1]))
    # Roll is measured from the level wing of that heading. The two then agree even in vertical flight, where the
    # heading is arbitrary.
    level_wing = np.array([np.cos(heading), -np.sin(heading)])
    roll = np.arctan2((up[:2] * level_wing).sum(axis=0), (right[:2] * level_wing).sum(axis=0))
    return np.array([roll, pitch, heading])
