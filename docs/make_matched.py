"""This script measures `matched` against a real pilot on rendered pixels, and rewrites two tables in matched.md.

It takes a few minutes.
"""

import itertools
import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

DOCS = Path(__file__).resolve().parent
sys.path.insert(0, str(DOCS.parent))

from game.cli import set_environment

set_environment()

from game.core.units import INCH_M, NM_M
from game.models.built_in import MATCHED
from game.optics.haze import HazeMode
from game.optics.screen import Monitor, Screen
from game.visibility.ranges import player_ranges, real_ranges
from game.visibility.target import GROUNDS, POSES, Aspect, BackgroundKind, Target
from game.world.airframes.airframe import load_airframe
from game.world.level import UNLIMITED_VISIBILITY_M
from game.world.weather import Weather

TYPICAL = (
    Screen(1366, 768, 60, Monitor(14 * INCH_M, 0.55)),
    Screen(1920, 1080, 60, Monitor(24 * INCH_M, 0.7)),
    Screen(3840, 2160, 60, Monitor(32 * INCH_M, 0.7)),
)
OTHER_SCREENS = (
    Screen(1920, 1200, 60, Monitor(16 * INCH_M, 0.5, 150)),
    Screen(2560, 1440, 60, Monitor(27 * INCH_M, 0.65, 70)),
    Screen(3440, 1440, 60, Monitor(34 * INCH_M, 0.8, 200)),
)
FITTED, HELD_OUT, OTHERS = ("f16", "f15", "mig21"), ("f18", "su27", "p51"), ("c172", "kc135")
ALL = FITTED + HELD_OUT + OTHERS
UNLIMITED_NM = UNLIMITED_VISIBILITY_M / NM_M


class Cases(NamedTuple):
    airframes: tuple[str, ...]
    screens: tuple[Screen, ...]
    fovs_deg: tuple[float, ...]
    visibilities_nm: tuple[float, ...] = (20,)
    off_axis_deg: float = 0
    haze_mode: HazeMode = "rows"
    background: BackgroundKind = "sky"


SKY_ROWS = {
    "Fit | Three fighters, 60° to 120°": Cases(FITTED, TYPICAL, (60, 90, 120)),
    "Fit | `c172` and `kc135`": Cases(OTHERS, TYPICAL, (60, 90, 120)),
    "Fit | Unlimited visibility": Cases(FITTED + OTHERS, TYPICAL, (60, 90), (UNLIMITED_NM,)),
    "Fit | 2 nm visibility, 60°": Cases(FITTED + OTHERS, TYPICAL, (60,), (2,)),
    "Fit | 50° off axis, 110°": Cases(FITTED + OTHERS, TYPICAL, (110,), off_axis_deg=50),
    "Fit | Zoom to 30° and 15°": Cases(FITTED + OTHERS, TYPICAL, (30, 15)),
    "Held out | The other three fighters, 60° to 120°": Cases(HELD_OUT, TYPICAL, (60, 90, 120)),
    "Held out | Six fighters, other screens, 70° and 105°": Cases(FITTED + HELD_OUT, OTHER_SCREENS, (70, 105)),
    "Held out | All, other screens, 4 and 10 nm, 80°": Cases(ALL, OTHER_SCREENS, (80,), (4, 10)),
    "Held out | All, other screens, 35° off axis, 100°": Cases(ALL, OTHER_SCREENS, (100,), off_axis_deg=35),
    "Held out | All, other screens, zoom to 20° and 10°": Cases(ALL, OTHER_SCREENS, (20, 10)),
    "Held out | All, zoom to 5°": Cases(ALL, TYPICAL, (5,)),
    "Held out | All, 2 nm visibility, 120°": Cases(ALL, TYPICAL, (120,), (2,)),
    "Held out | Six fighters, smooth haze, 90°": Cases(FITTED + HELD_OUT, TYPICAL, (90,), haze_mode="smooth"),
}
SCENERY: tuple[BackgroundKind, ...] = ("cloud", *GROUNDS)
SCENERY_FOVS_DEG = (30, 60, 90)


def range_shares(cases: Cases, aspect: Aspect) -> Iterator[tuple[float, float]]:
    for name, visibility_nm in itertools.product(cases.airframes, cases.visibilities_nm):
        target = Target(
            load_airframe(name),
            POSES[aspect],
            Weather(visibility_nm * NM_M),
            cases.haze_mode,
            background=cases.background,
            off_axis_deg=cases.off_axis_deg,
        )
        real = real_ranges(target)
        for screen, fov_deg in itertools.product(cases.screens, cases.fovs_deg):
            yield player_ranges(target, MATCHED, replace(screen, fov_deg=fov_deg)).shares_of(real)


def percent_span(shares: Sequence[float]) -> str:
    return f"{100 * min(shares):.0f}–{100 * max(shares):.0f}"


def sky_row(title: str, cases: Cases) -> str:
    detect, aspect = zip(*range_shares(cases, "side"), *range_shares(cases, "top"), strict=True)
    detect_head_on, aspect_head_on = zip(*range_shares(cases, "front"), strict=True)
    cells = map(percent_span, (detect + detect_head_on, aspect, aspect_head_on))
    return f"| {title} | {' | '.join(cells)} |\n"


def scenery_row(background: BackgroundKind) -> str:
    cells = []
    for fov_deg in SCENERY_FOVS_DEG:
        cases = Cases(("f16", "su27"), TYPICAL, (fov_deg,), background=background)
        shares = [each for aspect in POSES for each in range_shares(cases, aspect)]
        cells.append(" / ".join(map(percent_span, zip(*shares, strict=True))))
    return f"| `{background}` | {' | '.join(cells)} |\n"


def replace_rows(first_cell_pattern: str, rows: Iterable[str]) -> None:
    """Replace the run of table rows in matched.md whose first cells match the pattern, and print the new rows."""
    table = "".join(rows)
    page = DOCS / "science" / "matched.md"
    page.write_text(re.sub(rf"(?m)(^\| ({first_cell_pattern}) \|.*\n)+", table, page.read_text("utf-8")), "utf-8")
    print(table, end="")


if __name__ == "__main__":
    replace_rows("Fit|Held out", itertools.starmap(sky_row, SKY_ROWS.items()))
    replace_rows("|".join(f"`{each}`" for each in SCENERY), map(scenery_row, SCENERY))
