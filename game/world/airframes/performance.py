"""This module defines the optional [performance] table of an airframe file, which sets how the aircraft flies."""

from typing import Annotated, Literal

from msgspec import Meta

from ...core.errors import InputError
from ...core.toml_files import TomlTable
from ...core.units import KNOT_MPS, Speed


class Airspeed(Speed):
    """Holds a speed in metres per second, within the limits that an airframe file allows."""

    limits = ("20 kt", "3000 kt")


class Performance(TomlTable, frozen=True, kw_only=True):
    """Holds an aircraft's performance at sea level and full power. The defaults suit an average jet fighter."""

    engine: Literal["jet", "propeller"] = "jet"
    most_g: Annotated[float, Meta(ge=2, le=15)] = 7.5
    sustained_g: Annotated[float, Meta(ge=1.2, le=15)] = 5.5  # A turn at this load just holds the corner speed.
    corner_speed: Airspeed = Airspeed(330 * KNOT_MPS)  # This is the lowest speed at which the wing can give `most_g`.
    top_speed: Airspeed = Airspeed(680 * KNOT_MPS)
    thrust_to_weight: Annotated[float, Meta(ge=0.02, le=3)] = 0.9  # This applies at the corner speed.
    roll_deg_s: Annotated[float, Meta(ge=5, le=360)] = 150

    def __post_init__(self) -> None:
        if self.top_speed <= self.corner_speed:
            raise InputError("top_speed must be above corner_speed. Give both")
