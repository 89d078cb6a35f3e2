"""This module turns a user's description of a screen into a ScreenSetup, for the API and the command line."""

from dataclasses import dataclass
from typing import Any

from ..core.errors import InputError, Parameter, prefix_errors
from ..core.units import INCH_M
from ..optics.displays import DISPLAYS, PX_PER_DEG_LIMITS, Diagonal, Display, parse_display, screen_filling
from ..optics.screen import MAX_FOV_DEG, MAX_MONITORS, MIN_FOV_DEG, Monitor, Screen
from ..optics.settings import SENSITIVITY_LIMITS, Brightness, EyeDistance, monitor_text, update_monitor
from . import checks
from .checks import parameter

DISPLAY_IDS = tuple(DISPLAYS)


@dataclass(frozen=True, eq=False, repr=False)
class ScreenSetup:
    """Describes the player's screen, as `describe_screen` returns it.

    The size and the field of view are None if they were not given, so that a picture or a level can supply them.
    """

    monitor: Monitor
    given_size_px: tuple[int, int] | None = None
    given_fov_deg: float | None = None

    @property
    def projection(self) -> Screen:
        """Return the virtual screen that fills the monitor, with defaults for anything that was not given."""
        return screen_filling(self.monitor, self.given_size_px, self.given_fov_deg)

    @property
    def size_px(self) -> tuple[int, int]:
        """Return the width and the height."""
        return self.projection.size_px

    @property
    def fov_deg(self) -> float:
        """Return the horizontal field of view."""
        return self.projection.fov_deg

    @property
    def pixel_arcmin(self) -> float:
        """Return the angle that one pixel subtends at the player's eye."""
        return self.projection.pixel_arcmin

    def __repr__(self) -> str:
        return f"<ScreenSetup {self.projection}, {monitor_text(self.monitor)}>"


def describe_screen(
    display: str | None = None,
    *,
    size_px: tuple[int, int] | None = None,
    fov_deg: float | None = None,
    diagonal_m: float | None = None,
    distance_m: float | None = None,
    across: int | None = None,
    px_per_deg: float | None = None,
    sky_cd_m2: float | None = None,
    sensitivity: float = 1.0,
) -> ScreenSetup:
    """Describe the player's screen. With no arguments it is a 14 in laptop at 0.55 m, 1366×768 and 60° across.

    display       one of DISPLAY_IDS, which the other arguments adjust
    size_px       the width and height, of a whole row of monitors or of one eye of a headset
    fov_deg       the horizontal field of view
    diagonal_m    the diagonal of one monitor
    distance_m    the distance from the eye to the monitor
    across        the number of monitors that stand side by side
    px_per_deg    a headset's pixels per degree, in place of the three arguments above
    sky_cd_m2     the luminance of the sky on the screen, which is 100 unless given
    sensitivity   the player's contrast sensitivity relative to the usual eye, as the drill measures it
    """
    changes = monitor_changes(
        None if display is None else _as_display(display),
        None if diagonal_m is None else checks.quantity("diagonal_m", diagonal_m, Diagonal),
        None if distance_m is None else checks.quantity("distance_m", distance_m, EyeDistance),
        None if across is None else checks.whole_number("across", across, (1, MAX_MONITORS)),
        None if px_per_deg is None else checks.number("px_per_deg", px_per_deg, PX_PER_DEG_LIMITS),
        None if sky_cd_m2 is None else checks.quantity("sky_cd_m2", sky_cd_m2, Brightness),
    )
    default = Monitor(sensitivity=checks.number("sensitivity", sensitivity, SENSITIVITY_LIMITS), assumed=True)
    setup = ScreenSetup(
        update_monitor(default, changes),
        None if size_px is None else checks.size("size_px", size_px),
        None if fov_deg is None else checks.number("fov_deg", fov_deg, (MIN_FOV_DEG, MAX_FOV_DEG)),
    )
    check_monitor_count(setup, setup.projection)
    return setup


def as_setup(screen: ScreenSetup | str | None) -> ScreenSetup:
    """Convert the API's `screen` argument, which may also be a display's id, or None for the default screen."""
    if not isinstance(screen, ScreenSetup | str | None):
        raise checks.bad_value("screen", screen, "what describe_screen returns, or a display's id")
    return screen if isinstance(screen, ScreenSetup) else describe_screen(screen)


def monitor_changes(
    display: Display | None,
    diagonal_m: float | None,
    distance_m: float | None,
    across: int | None,
    px_per_deg: float | None,
    sky_cd_m2: float | None,
) -> dict[str, Any]:
    """Return the Monitor fields that these values set, or raise InputError if they mix a headset with a monitor.

    Each value must already be in range, or be None if it was not given. A new diagonal or pixel density means another
    display, so it clears the previous display's resolution.
    """
    changes = display.monitor_fields if display else {}
    if px_per_deg is not None:
        changes = {"size_px": None} | changes | {"px_per_deg": px_per_deg}
    if changes.get("px_per_deg") and any(each is not None for each in (diagonal_m, distance_m, across)):
        advice = ": its pixels per degree replace both. Give one or the other."
        raise InputError("a headset has no ", parameter("diagonal_m"), " or ", parameter("distance_m"), advice)
    if diagonal_m is not None:
        changes = {"size_px": None, "across": 1} | changes | {"diagonal_m": diagonal_m, "px_per_deg": None}
    if across is not None:
        changes["across"] = across
    if distance_m is not None:
        changes |= {"distance_m": float(distance_m), "px_per_deg": None}
    if sky_cd_m2 is not None:
        changes["sky_cd_m2"] = float(sky_cd_m2)
    return changes


def check_monitor_count(setup: ScreenSetup, screen: Screen) -> None:
    """Raise InputError if the screen's resolution implies a row of monitors that the user did not describe."""
    if (across := screen.monitor.across) != setup.monitor.across:
        inches = f"{setup.monitor.diagonal_m / INCH_M:g}"
        raise InputError(
            parameter("diagonal_m"),
            f": {inches} in can only be one monitor of a row that is {screen.size_text}. Give the row, as in ",
            Parameter(f"across={across}, diagonal_m={inches} * {INCH_M}", f"--screen {across}x{inches}in"),
            ".",
        )


def _as_display(display: object) -> Display:
    display_id = checks.text("display", display, 'an id such as "24-1080p"')
    with prefix_errors(parameter("display")):
        return parse_display(display_id)
