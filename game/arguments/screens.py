"""A screen as its owner describes it."""

from dataclasses import dataclass
from typing import Any

from ..core.errors import InputError, prefix_errors
from ..core.units import INCH_M
from ..optics.displays import DISPLAYS, PX_PER_DEG_LIMITS, Diagonal, parse_display, screen_filling
from ..optics.screen import MAX_FOV_DEG, MAX_MONITORS, MIN_FOV_DEG, Monitor, Screen
from ..optics.settings import SENSITIVITY_LIMITS, Brightness, EyeDistance, monitor_text, update_monitor
from . import checks

DISPLAY_IDS = tuple(DISPLAYS)


@dataclass(frozen=True, eq=False, repr=False)
class ScreenSetup:
    """From `describe_screen`. A level may supply a field of view that was not given, and a picture a size."""

    monitor: Monitor
    given_size_px: tuple[int, int] | None = None
    given_fov_deg: float | None = None

    @property
    def projection(self) -> Screen:
        return screen_filling(self.monitor, self.given_size_px, self.given_fov_deg)

    @property
    def size_px(self) -> tuple[int, int]:
        """Width and height."""
        return self.projection.size_px

    @property
    def fov_deg(self) -> float:
        """Horizontal."""
        return self.projection.fov_deg

    @property
    def pixel_arcmin(self) -> float:
        """The angle of one pixel at the player's eye."""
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
    """The player's screen. With no arguments it is a 14 in laptop at 0.55 m, 1366×768 and 60° across.

    display       one of DISPLAY_IDS, which the other arguments adjust
    size_px       the width and height, of a whole row or of one eye of a headset
    fov_deg       horizontal
    diagonal_m    of one monitor, of which `across` stand side by side
    distance_m    from the eye
    px_per_deg    a headset's, in place of those three
    sky_cd_m2     how bright it shows the sky; 100 unless given
    sensitivity   a factor on the usual eye, as the drill measures it
    """
    changes = monitor_changes(display, diagonal_m, distance_m, across, px_per_deg, sky_cd_m2)
    usual = Monitor(sensitivity=checks.number("sensitivity", sensitivity, *SENSITIVITY_LIMITS), assumed=True)
    setup = ScreenSetup(
        update_monitor(usual, changes),
        None if size_px is None else checks.size("size_px", size_px),
        None if fov_deg is None else checks.number("fov_deg", fov_deg, MIN_FOV_DEG, MAX_FOV_DEG),
    )
    refuse_a_hidden_row(setup, setup.projection)
    return setup


def monitor_changes(
    display: str | None,
    diagonal_m: float | None,
    distance_m: float | None,
    across: int | None,
    px_per_deg: float | None,
    sky_cd_m2: float | None,
) -> dict[str, Any]:
    """To a Monitor's fields. Another display does not inherit the resolution of the one that they change."""
    given: dict[str, Any] = {}
    if display is not None:
        display = checks.text("display", display, 'an id such as "24-1080p"')
        with prefix_errors("`display`"):
            given = parse_display(display).monitor_fields
    if px_per_deg is not None:
        given = {"size_px": None} | given | {"px_per_deg": checks.number("px_per_deg", px_per_deg, *PX_PER_DEG_LIMITS)}
    if given.get("px_per_deg") and any(each is not None for each in (diagonal_m, distance_m, across)):
        raise InputError(
            "a headset has no `diagonal_m` or `distance_m`: its pixels per degree replace both. Give one or the other."
        )
    if diagonal_m is not None:
        diagonal_m = checks.quantity("diagonal_m", diagonal_m, Diagonal)
        given = {"size_px": None, "across": 1} | given | {"diagonal_m": diagonal_m, "px_per_deg": None}
    if across is not None:
        given["across"] = checks.whole("across", across, 1, MAX_MONITORS)
    if distance_m is not None:
        given |= {"distance_m": checks.quantity("distance_m", distance_m, EyeDistance), "px_per_deg": None}
    if sky_cd_m2 is not None:
        given["sky_cd_m2"] = checks.quantity("sky_cd_m2", sky_cd_m2, Brightness)
    return given


def as_setup(screen: ScreenSetup | str | None) -> ScreenSetup:
    if not isinstance(screen, ScreenSetup | str | None):
        raise checks.wrong("screen", screen, "what describe_screen returns, or a display's id")
    return screen if isinstance(screen, ScreenSetup) else describe_screen(screen)


def refuse_a_hidden_row(setup: ScreenSetup, screen: Screen) -> None:
    if (across := screen.monitor.across) != setup.monitor.across:
        inches = f"{setup.monitor.diagonal_m / INCH_M:g}"
        raise InputError(
            f"`diagonal_m`: {inches} in can only be one monitor of a row that is "
            f"{screen.size_text}. Give the row, as in `across={across}, diagonal_m={inches} * {INCH_M}`."
        )
