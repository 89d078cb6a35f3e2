"""This module describes who is looking: a player at a screen, or a real pilot.

A real pilot is modelled as a viewer whose screen has pixels too small to matter.
"""

import math
from dataclasses import dataclass, replace

import numpy as np

from ..core.arrays import Floats
from ..core.colour import luminance
from ..eye import (
    BETWEEN_PEOPLE_DB,
    REAL_PIXEL_ARCMIN,
    TYPICAL_EYE,
    Eye,
    positions_per_side,
    search_rate_per_s,
    surround_px,
)
from ..models.built_in import NONE
from ..models.model import Model
from ..optics.screen import ARCMIN_PER_RAD, Screen
from ..render.aircraft.air import AerialPerspective
from ..render.draw_list import DrawList
from ..render.scenery.sky import PLAIN_SKY

DAYLIGHT_CD_M2 = 3000.0  # This is the luminance of the plain sky in the standard light.
MAX_AIRCRAFT_PX = 250  # A wider aircraft is drawn with larger pixels. For a real pilot, this is a width of 2°.
# These are the sensitivities of a less sensitive, a typical and a more sensitive person, relative to the typical one.
SENSITIVITY_FACTORS = 10 ** (np.array([-1, 0, 1]) * BETWEEN_PEOPLE_DB / 20)
# The renderer draws a small aircraft from patches about a pixel wide, which change its aspect margin by up to 25%.
# A player sees those patches. A real pilot does not, so their aspect is judged from a picture this many times finer.
SUPERSAMPLING = 4
_MAX_POSITIONS_PER_SIDE = 6
_MAX_SURROUND_PX = 64  # This bounds the work where pixels are finer than an eye can use.
_MAX_GRID_EFFECT_WIDTH_PX = 40  # The pixel grid does not affect the aspect of an aircraft that is wider than this.
_MIN_SKY_LUMINANCE = 1e-3  # This is a fraction of white. A level's own palette may have a black sky.


@dataclass(frozen=True)
class Viewer:
    """Describes a person and the screen on which they see aircraft. Use `player` or `real_pilot` to make one."""

    model: Model
    screen: Screen
    eye: Eye
    pixel_arcmin: float  # This is the angle that one pixel subtends at the eye.
    sky_cd_m2: float  # This is the luminance at which the viewer sees the plain sky's colour.
    real: bool = False  # True means a real pilot.

    def adapted_to(self, drawn: DrawList, index: int) -> "Viewer":
        """Return this viewer with their eye adapted to the light in the direction of one aircraft.

        A real pilot gets the luminance of the real sky there, plus the sun's veiling glare. A player is unchanged.
        """
        if not (self.real and drawn.environment.sunlit):
            return self
        air = AerialPerspective.from_sky(drawn.select(np.array([index])))
        real_cd_m2 = np.sum(drawn.environment.sky_and_veil_cd_m2(air.directions)).item()
        drawn_luminance = max(luminance(air.airlight).item(), _MIN_SKY_LUMINANCE)
        return replace(self, sky_cd_m2=real_cd_m2 * float(luminance(PLAIN_SKY)) / drawn_luminance)

    def positions_per_side(self, width_px: float) -> int:
        """Return the side of the grid of sub-pixel positions at which an aircraft of this width is drawn for aspect."""
        if width_px > _MAX_GRID_EFFECT_WIDTH_PX:
            return 1
        return min(positions_per_side(self.pixel_arcmin), _MAX_POSITIONS_PER_SIDE)

    def supersampled(self) -> "Viewer":
        """Return this viewer with pixels that are SUPERSAMPLING times smaller."""
        screen = screen_with_focal_length(self.screen.focal_px * SUPERSAMPLING)
        return replace(self, screen=screen, pixel_arcmin=self.pixel_arcmin / SUPERSAMPLING)

    def surround_px(self, downsampling: int) -> int:
        """Return how many pixels of background the observer needs on each side of an aircraft, after downsampling."""
        return min(surround_px(self.pixel_arcmin * downsampling), _MAX_SURROUND_PX)

    def search_rate_per_s(self, lobe_deg: Floats) -> Floats:
        """Return the rate of finding an aircraft with this detection lobe, when told roughly where to look."""
        if self.real:
            return search_rate_per_s(lobe_deg, alerted=True)
        focal_px = self.screen.focal_px
        across, down = (math.sin(math.atan(side_px / 2 / focal_px)) for side_px in self.screen.size_px)
        return search_rate_per_s(
            lobe_deg,
            alerted=True,
            magnification=self.pixel_arcmin * focal_px / ARCMIN_PER_RAD,
            shown_deg2=4 * math.asin(across * down) * math.degrees(1) ** 2,
        )


def player(model: Model, screen: Screen, eye: Eye = TYPICAL_EYE) -> Viewer:
    """Return a player at this screen. `eye` is a typical person's, and is scaled by the monitor's `sensitivity`."""
    monitor = screen.monitor
    return Viewer(model, screen, Eye(eye.look * monitor.sensitivity), screen.pixel_arcmin, monitor.sky_cd_m2)


def real_pilot(eye: Eye = TYPICAL_EYE) -> Viewer:
    """Return a pilot who sees the real aircraft in daylight, with no spotting aid."""
    return Viewer(
        NONE,
        screen_with_focal_length(ARCMIN_PER_RAD / REAL_PIXEL_ARCMIN),
        eye,
        REAL_PIXEL_ARCMIN,
        DAYLIGHT_CD_M2,
        real=True,
    )


def screen_with_focal_length(focal_px: float, half_width_px: int = 512) -> Screen:
    """Return a screen with this focal length, and with room for the widest aircraft and its surround."""
    return Screen(2 * half_width_px, 1024, 2 * math.degrees(math.atan(half_width_px / focal_px)))


def aircraft_widths_px(drawn: DrawList) -> Floats:
    """Return the diameter of each drawn aircraft's bounding circle. It is capped for one very near the eye."""
    placement = drawn.placement
    stretch = np.maximum(placement.range_m * placement.px_per_m / drawn.screen.focal_px, 1)  # It is 1 at range 0.
    return np.asarray(2 * np.minimum(placement.radius_px, 2 * placement.radius_m * placement.px_per_m * stretch))


def downsampling_for(width_px: float) -> int:
    """Return the power of two by which pixels must grow for an aircraft of this width to fit in MAX_AIRCRAFT_PX."""
    return int(2 ** math.ceil(math.log2(max(width_px / MAX_AIRCRAFT_PX, 1))))
