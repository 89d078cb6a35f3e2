"""The player's monitor, remembered between runs."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import ClassVar

from ..errors import InputError
from ..folders import home
from ..saving import save, unused
from ..world.files import FORMAT, Document, NewerFormatError, load
from ..world.units import INCH_M, Length, Quantity
from .screen import Monitor


class Diagonal(Length):
    example = "14 in"
    limits = ("5 in", "300 in")

    @classmethod
    def _to_si(cls, text: object) -> float:
        return super()._to_si(re.sub(r'\s*("|″|-?inch(es)?)\s*$', " in", str(text).lower()))  # as monitors are sold


class EyeDistance(Length):
    example = "55 cm"
    limits = ("10 cm", "20 m")


class Brightness(Quantity):
    """Candelas a square metre."""

    units: ClassVar = {"nits": 1.0, "nit": 1.0}
    example = "100 nits"
    limits = ("5 nits", "5000 nits")


class _SettingsFile(Document, frozen=True):
    screen: Diagonal = Diagonal(Monitor.diagonal_m)
    distance: EyeDistance = EyeDistance(Monitor.distance_m)
    brightness: Brightness = Brightness(Monitor.sky_cd_m2)


def settings_path() -> Path:
    return home() / "settings.toml"


def monitor_words(monitor: Monitor) -> dict[str, str]:
    """The monitor as the file and the options spell it."""
    return {
        "screen": f"{monitor.diagonal_m / INCH_M:g} in",
        "distance": f"{monitor.distance_m * 100:g} cm",
        "brightness": f"{monitor.sky_cd_m2:g} nits",
    }


def monitor_text(monitor: Monitor) -> str:
    return "{screen} at {distance}, {brightness}".format(**monitor_words(monitor))


def _read(tell: Callable[[str], None]) -> Monitor:
    path = settings_path()
    try:
        if not path.exists():
            return Monitor()
        file = load(path, _SettingsFile)
    except NewerFormatError:
        raise
    except (InputError, OSError) as error:
        aside = unused(path.with_name("settings-damaged.toml"))
        try:
            path.rename(aside)
        except OSError:
            raise InputError(str(error)) from None
        tell(f"{error} It is kept as {aside.name}, and the default screen is in use.")
        return Monitor()
    return Monitor(float(file.screen), float(file.distance), float(file.brightness))


def load_monitor(tell: Callable[[str], None]) -> Monitor:
    """The remembered monitor, or the default. A damaged file is set aside, and `tell` is told."""
    try:
        return _read(tell)
    except InputError as error:
        tell(f"{error} The default screen is in use.")
        return Monitor()


def save_monitor(monitor: Monitor, tell: Callable[[str], None]) -> None:
    """Raises InputError, and changes nothing, if the file cannot be written or is a later release's."""
    _read(tell)
    lines = [f"format = {FORMAT}", *(f'{key} = "{value}"' for key, value in monitor_words(monitor).items())]
    save(settings_path(), "\n".join([*lines, ""]).encode())


def remember_monitor(monitor: Monitor, tell: Callable[[str], None]) -> None:
    """Saves it if it can, and says so if it cannot: that is no reason to stop."""
    try:
        save_monitor(monitor, tell)
    except InputError as error:
        tell(f"Your screen is not remembered. {error}")
