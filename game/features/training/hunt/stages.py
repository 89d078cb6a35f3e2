"""This module defines the hunt's stages and its scoring. Players choose a stage by number, so a new one goes last."""

from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from ....core.errors import InputError, quoted, suggest_names
from ....core.units import KNOT_MPS, NM_M, Altitude
from ....visibility.backgrounds import scenery_of
from ....world.level import (
    CameraStart,
    Flight,
    Forecast,
    Level,
    LevelFile,
    Scenery,
    Sun,
    Surface,
    VisibilityDistance,
    resolve_level,
)

HEADING_DEG = 25  # This is the heading of the player's aircraft.
RUN_S = 30.0  # A search lasts this long.
END_M = 0.5 * NM_M  # The bandit is at this range when the time runs out.
ENCOUNTERS = 8  # A round has this many encounters for each model.
# These are the points for finding a bandit and for telling its aspect, at the starting range. They fall in proportion
# to the range.
TALLY_POINTS = 100
ASPECT_POINTS = 50
WRONG_TALLY_PENALTY = 30
MAX_WRONG_TALLIES = 3
# Each sun lies dead ahead or astern, so that an encounter and its mirror image are lit alike.
_HIGH_SUN = Sun(HEADING_DEG + 180, 50)
_LOW_SUN = Sun(HEADING_DEG, 9)
_INLAND = Scenery(sun=_HIGH_SUN)
_CLEAR = Forecast(VisibilityDistance(45 * NM_M))


class Speeds(NamedTuple):
    """Holds the speeds of a stage's encounters."""

    closure_mps: float  # The range falls at this rate during the search.
    max_own_mps: float  # This limits the player's speed during the search.
    # These two apply after a tally. They let the player quickly catch even a bandit that flies away.
    chasing_mps: float
    chased_mps: float


def _speeds_in_knots(*knots: float) -> Speeds:
    return Speeds(*(each * KNOT_MPS for each in knots))


_JETS = _speeds_in_knots(540, 420, 540, 230)
# A bandit that comes from behind has to overtake the player, so it closes more slowly.
_JETS_FROM_BEHIND = _speeds_in_knots(300, 270, 540, 230)
_PROPELLERS = _speeds_in_knots(360, 240, 320, 170)


@dataclass(frozen=True)
class HuntStage:
    """Describes one stage of the hunt: its scenery, weather and bandits, and the points that its stars need."""

    id: str
    name: str
    description: str
    elevations_deg: tuple[float, float]  # A bandit starts between these elevations.
    sector_deg: float  # A bandit stays within this angle of the nose.
    star_points: tuple[int, int, int]
    called: bool = True  # If this is True, the briefing gives the bandit's clock position and height.
    aircraft: str = "su27"
    bandits: int = 1
    altitude_m: float = 4000.0
    forecast: Forecast = field(default=_CLEAR)
    scenery: Scenery = field(default=_INLAND)
    own_aircraft: str = "f16"
    speeds: Speeds = _JETS
    min_bearing_deg: float = 0.0  # A bandit stays at least this far from the nose.

    @property
    def start_m(self) -> float:
        """Return the bandit's range when the search begins."""
        return END_M + self.speeds.closure_mps * RUN_S

    @property
    def behind(self) -> bool:
        """Return True if the bandits come from behind the wing line."""
        return self.min_bearing_deg >= 90

    def range_at_m(self, time_s: float) -> float:
        return self.start_m - self.speeds.closure_mps * min(time_s, RUN_S)

    def time_at_s(self, range_m: float) -> float:
        """Return when the bandit is at this range. The time is negative for a range beyond the start."""
        return (self.start_m - range_m) / self.speeds.closure_mps

    def tally_points(self, range_m: float) -> float:
        return TALLY_POINTS * range_m / self.start_m

    def aspect_points(self, range_m: float) -> float:
        return ASPECT_POINTS * range_m / self.start_m

    @cached_property
    def level(self) -> Level:
        """Return a level with the player's aircraft first. Each encounter supplies the motion of all its aircraft."""
        flights = Flight("You", self.own_aircraft), Flight("Bandit", self.aircraft, self.bandits)
        start = CameraStart(view="cockpit", select="You")
        file = LevelFile(title=self.name, camera=start, weather=self.forecast, scenery=self.scenery, flight=flights)
        return resolve_level(file, Path("hunt"))


def _over_land(id_: str, name: str, description: str, surface: Surface, star_points: tuple[int, int, int]) -> HuntStage:
    """Return a stage in which the bandit is below the horizon, against one kind of land."""
    scenery = scenery_of(surface, _HIGH_SUN)
    return HuntStage(id_, name, description, (-15, -6), 75, star_points, altitude_m=3300, scenery=scenery)


_IN_ORDER = (
    HuntStage("sky", "Clear sky", "A big fighter against the blue.", (2, 18), 75, (300, 550, 800)),
    HuntStage(
        "cloud",
        "Cloud",
        "Below you, over a deck of cloud.",
        (-13, -4),
        75,
        (300, 550, 800),
        forecast=Forecast(_CLEAR.visibility, Altitude(1200), 0.95),
    ),
    HuntStage(
        "sea",
        "Sea",
        "Grey paint on grey water.",
        (-15, -5),
        75,
        (300, 500, 750),
        altitude_m=3300,
        scenery=scenery_of("sea", _HIGH_SUN),
    ),
    _over_land("land", "Farmland", "Over fields and woods: watch for motion.", "farmland", (200, 400, 550)),
    HuntStage(
        "haze",
        "Haze",
        "A small fighter, out of the murk.",
        (-6, 7),
        60,
        (200, 400, 550),
        called=False,
        aircraft="mig21",
        altitude_m=1500,
        forecast=Forecast(VisibilityDistance(7 * NM_M)),
    ),
    HuntStage(
        "sun",
        "Low sun",
        "He comes out of the glare.",
        (1, 14),
        44,
        (250, 500, 700),
        called=False,
        aircraft="mig21",
        forecast=Forecast(VisibilityDistance(8 * NM_M)),
        scenery=Scenery(sun=_LOW_SUN),
    ),
    HuntStage(
        "pair",
        "A pair",
        "High or low. Find them both.",
        (-8, 14),
        60,
        (300, 550, 750),
        called=False,
        aircraft="mig21",
        bandits=2,
    ),
    _over_land("forest", "Forest", "Pale paint over dark trees.", "forest", (250, 450, 650)),
    _over_land("desert", "Desert", "Over sand, rock and scrub.", "desert", (300, 500, 750)),
    _over_land("snow", "Snow", "A dark speck over white.", "snow", (300, 500, 750)),
    HuntStage(
        "six",
        "Check six",
        "Behind your wing, and overtaking.",
        (-10, 24),
        176,
        (300, 550, 800),
        aircraft="mig21",
        speeds=_JETS_FROM_BEHIND,
        min_bearing_deg=105,
    ),
    HuntStage(
        "props",
        "Propellers",
        "A Bf 109, from a Mustang's cockpit.",
        (-9, 14),
        50,
        (300, 500, 750),
        aircraft="bf109",
        altitude_m=3000,
        own_aircraft="p51",
        speeds=_PROPELLERS,
    ),
)
STAGES = {stage.id: stage for stage in _IN_ORDER}


def find_stage(text: str) -> HuntStage:
    """Return the stage with this id, name or number, in any letter case. Raise InputError if there is none."""
    wanted = " ".join(text.casefold().replace("-", " ").split())
    for number, stage in enumerate(_IN_ORDER, 1):
        if wanted in (stage.id, stage.name.casefold(), str(number)):
            return stage
    raise InputError(f"{quoted(text)} is not a stage. {suggest_names(wanted, tuple(STAGES))}")


def points_text(points: int) -> str:
    return f"{points} points".replace("-", "−")
