"""This module lists the preset displays, parses a player's description of a display, and builds screens to fit one."""

import math
import re
from dataclasses import replace
from typing import Any, NamedTuple

from ..core.arrays import clamp
from ..core.errors import InputError, quoted, suggest_names
from ..core.units import INCH_M, Length
from .screen import MAX_FOV_DEG, MAX_MONITORS, MIN_FOV_DEG, Monitor, Screen

PX_PER_DEG_LIMITS = (5.0, 200.0)
HEADSET_NOTE = "A headset is for predictions only: Tally draws nothing in it, and its window is judged as your monitor."
BANK_CARD_M = (0.0856, 0.05398)  # This is the size of a bank card, from ISO/IEC 7810.


class Diagonal(Length):
    """Represents the diagonal of a monitor, parsed from text such as "14 in"."""

    example = "14 in"
    limits = ("5 in", "300 in")


class Display(NamedTuple):
    """Describes a preset display: a monitor, a row of monitors or a headset."""

    name: str
    size_px: tuple[int, int]  # This is the resolution of the whole row, or of one eye of a headset.
    diagonal_in: float = 0.0
    distance_cm: float = 0.0
    across: int = 1
    px_per_deg: float | None = None

    @property
    def monitor_fields(self) -> dict[str, Any]:
        """Return the Monitor fields that this preset sets. A headset leaves the desk monitor's measurements alone."""
        desk = {"diagonal_m": self.diagonal_in * INCH_M, "distance_m": self.distance_cm / 100, "across": self.across}
        return {"size_px": self.size_px, "px_per_deg": self.px_per_deg, **({} if self.px_per_deg else desk)}


# The viewing distances are our own estimates. A headset's figures are those of the engine's render target at
# the centre of the lens, because that is coarser than the panel. Each is one owner's setting, from the database
# github.com/risa2000/hmdgdb.
DISPLAYS = {
    "laptop-14": Display("14 in laptop", (1366, 768), 14, 55),
    "laptop-14-1080p": Display("14 in laptop, Full HD", (1920, 1080), 14, 55),
    "laptop-15": Display("15.6 in laptop", (1920, 1080), 15.6, 55),
    "laptop-16": Display("16 in laptop", (2560, 1600), 16, 55),
    "24-1080p": Display("24 in monitor", (1920, 1080), 24, 70),
    "27-1080p": Display("27 in monitor, Full HD", (1920, 1080), 27, 70),
    "27-1440p": Display("27 in monitor", (2560, 1440), 27, 70),
    "27-4k": Display("27 in monitor, 4K", (3840, 2160), 27, 70),
    "32-4k": Display("32 in monitor", (3840, 2160), 32, 80),
    "ultrawide": Display("34 in ultrawide", (3440, 1440), 34, 70),
    "super-ultrawide": Display("49 in ultrawide", (5120, 1440), 49, 80),
    "triple-24": Display("Three 24 in monitors", (5760, 1080), 24, 70, 3),
    "triple-27": Display("Three 27 in monitors", (7680, 1440), 27, 70, 3),
    "handheld": Display("7 in handheld", (1280, 800), 7, 35),
    "tv": Display("55 in television", (3840, 2160), 55, 200),
    "quest-2": Display("Quest 2 headset", (2352, 2368), px_per_deg=18.0),
    "quest-3": Display("Quest 3 headset", (2064, 2240), px_per_deg=16.3),
    "crystal": Display("Pimax Crystal headset", (4312, 5100), px_per_deg=34.9),
}


def parse_display(text: str) -> Display:
    """Return the preset with this id, or raise InputError with a suggestion."""
    name = re.sub(r"[\s_]+", "-", text.strip().lower())
    if name not in DISPLAYS:
        raise InputError(f"there is no display {quoted(text)}. {suggest_names(name, DISPLAYS)}")
    return DISPLAYS[name]


def matching_preset(monitor: Monitor) -> Display | None:
    """Return the preset that matches a monitor in everything but viewing distance, or None if no preset does."""
    for display in DISPLAYS.values():
        changed = replace(replace(monitor, **display.monitor_fields), distance_m=monitor.distance_m)
        if changed == monitor and display.size_px == monitor.size_px:
            return display
    return None


def split_monitor_count(text: str) -> tuple[int, str]:
    """Split text such as "3x27in" into the number of monitors and the remaining text.

    >>> split_monitor_count("3 × 27 in"), split_monitor_count("27in")
    ((3, '27 in'), (1, '27in'))
    """
    if not (match := re.fullmatch(r"\s*([0-9]{1,9})\s*[xX×*]\s*(.*)", text)):
        return 1, text
    if not 1 <= int(match[1]) <= MAX_MONITORS:
        raise InputError(f'{quoted(text)} is not a row of 1 to {MAX_MONITORS} monitors. Write it like "3x27in".')
    return int(match[1]), match[2]


def parse_monitor_row(text: str) -> tuple[int, float]:
    """Return the number of monitors and the diagonal of each in metres, from text such as "3x27in"."""
    across, diagonal = split_monitor_count(text)
    return across, float(Diagonal.parse(diagonal))


def parse_px_per_deg(text: str) -> float:
    """Return the pixels per degree in text such as "25" or "25 ppd", or raise InputError."""
    match = re.fullmatch(r"\s*([0-9]{1,3}(?:\.[0-9]{1,20})?)\s*(?:ppd)?\s*", text, re.IGNORECASE)
    if not match or not PX_PER_DEG_LIMITS[0] <= float(match[1]) <= PX_PER_DEG_LIMITS[1]:
        raise InputError(
            "{} will not do. Give a number from {:g} to {:g}, such as 25.".format(quoted(text), *PX_PER_DEG_LIMITS)
        )
    return float(match[1])


def screen_filling(monitor: Monitor, size_px: tuple[int, int] | None = None, fov_deg: float | None = None) -> Screen:
    """Return a screen that fills the monitor, by default at the monitor's own resolution.

    A headset shows the world at life size, so a missing size or field of view is computed from the other. A monitor
    with pixels per degree but no resolution may be on a desk, so if `size_px` is given it keeps the default view.
    """
    if monitor.px_per_deg and monitor.size_px:
        fov_deg = fov_deg or life_size_fov_deg((size_px or monitor.size_px)[0], monitor.px_per_deg)
    elif monitor.px_per_deg and not size_px:
        focal_px = math.degrees(monitor.px_per_deg)
        size_px = (round(2 * focal_px * math.tan(math.radians(fov_deg or Screen.fov_deg) / 2)),) * 2
    size_px = size_px or monitor.size_px or Screen().size_px
    return Screen(*size_px, fov_deg or Screen.fov_deg, monitor.for_resolution(size_px))


def life_size_fov_deg(width_px: int, px_per_deg: float) -> float:
    """Return the field of view that shows the world at life size, clamped to the allowed range."""
    fov_deg = round(2 * math.degrees(math.atan(width_px / 2 / math.degrees(px_per_deg))), 1)
    return clamp(fov_deg, MIN_FOV_DEG, MAX_FOV_DEG)


def scale_resolution(screen: Screen, factor: float) -> Screen:
    """Return the same physical screen with `factor` times as many pixels along each side."""
    width_px, height_px = (max(int(side_px * factor + 1e-6), 1) for side_px in screen.size_px)
    monitor = screen.monitor
    if monitor.px_per_deg:
        monitor = replace(monitor, px_per_deg=monitor.px_per_deg * width_px / screen.width_px)
    return replace(screen, width_px=width_px, height_px=height_px, monitor=monitor)


def row_fov_deg(fov_deg: float, screen: Screen) -> float:
    """Return the field of view across a whole row of monitors that gives `fov_deg` on the middle monitor."""
    across = screen.width_px / screen.monitor.single_monitor_px(screen.size_px)[0]
    return min(round(2 * math.degrees(math.atan(across * math.tan(math.radians(fov_deg) / 2))), 1), MAX_FOV_DEG)
