"""This module holds what is known of each simulator's own settings: its spotting options and its zoom limits.

docs/reference/advice.md gives the sources.
"""

from dataclasses import replace
from typing import NamedTuple

from ...models.built_in import NONE, SERFOSS
from ...models.catalogue import BUILT_IN
from ...models.formula import Formula
from ...models.model import Model
from ...models.sims import SIMS


class SpottingOption(NamedTuple):
    """Describes one value of a simulator's spotting setting."""

    label: str
    note: str
    # If it is not known how the option draws, these are the extreme possibilities, and the last gives the most help.
    bounding_models: tuple[Model, ...]

    @property
    def model(self) -> Model:
        """Return the model that gives the most help that this option might give."""
        return self.bounding_models[-1]


class SimSettings(NamedTuple):
    """Holds the choices that a simulator gives its player."""

    options: tuple[SpottingOption, ...]
    # These are the narrowest and widest views that may be advised. None means that no source gives the limits.
    fov_limits_deg: tuple[float, float] | None
    caveat: str = ""  # This says how far the figures can be trusted.


# No source says whether BMS's curve jumps to its full value at the threshold, or starts there.
_JUMP_AT_A_MILE = replace(SERFOSS, id="serfoss-jump", scale=Formula("serfoss if range_nm > 1 else 1"))
_START_AT_A_MILE = replace(
    SERFOSS, id="serfoss-shifted", scale=Formula(SERFOSS.scale.text, (("R", "max(range_m - 1852, 0) / 304.8"),))
)
BMS_FROM_ZERO = SpottingOption("Smart Scaling on", "threshold 0.0", (SERFOSS,))
BMS_FROM_A_MILE = SpottingOption("Smart Scaling on", "threshold 1.0, the default", (_START_AT_A_MILE, _JUMP_AT_A_MILE))
BMS_OFF = SpottingOption("Smart Scaling off", "true size", (NONE,))
BMS_DEFAULT_MAX_FOV_DEG = 80

# DCS's dot has an unpublished colour, opacity and fade, so it lies between no dot and a black one.
DCS_OFF = SpottingOption("Spotting dot Off", "true size", (NONE,))
DCS_1_PIXEL = SpottingOption("1 pixel", "from no dot to black", (NONE, BUILT_IN["dot"]))
DCS_2_PIXELS = SpottingOption("2 pixels", "from no dot to black", (NONE, BUILT_IN["dot-2"]))

_TRUE_SIZE = SpottingOption("You, with no aid", "true size", (NONE,))


def _imitation_settings(sim_id: str, aid: str, fov_limits_deg: tuple[float, float] | None, caveat: str) -> SimSettings:
    """Return the settings of a simulator whose aid has no known switch. True size is listed only for comparison."""
    option = SpottingOption(f"You, with {aid}", "an imitation", (SIMS[sim_id].model,))
    return SimSettings((option, _TRUE_SIZE), fov_limits_deg, caveat)


_NO_FORMULA = "No formula is published, so the imitation's figures are Tally's own, and may be far from the sim's."
SIM_SETTINGS = {
    "bms": SimSettings(
        (BMS_FROM_ZERO, BMS_FROM_A_MILE, BMS_OFF),
        (20, 110),  # The first is the stock "Look Closer". The widest view is a line in the player's config file.
        "No source says whether the curve jumps at the threshold or starts there, so the default's figures span both.",
    ),
    "dcs": SimSettings(
        (DCS_OFF, DCS_1_PIXEL, DCS_2_PIXELS),
        (20, 140),
        "DCS does not publish how its dot fades, so the figures run from no dot to a black one, which is an upper "
        "bound. Tally takes 2 pixels for a 2×2 square, and does not model TAA, DLAA or upscaling.",
    ),
    "il2": _imitation_settings("il2", "its enlargement", None, _NO_FORMULA),
    "il2-1946": _imitation_settings(
        "il2-1946",
        "its dot",
        (30, 90),
        "The imitation has the strength of the game's dot against the sky. Its coarse distant shape is Tally's own.",
    ),
    "war-thunder": _imitation_settings("war-thunder", "its mark", None, _NO_FORMULA),
    "none": SimSettings((_TRUE_SIZE,), (10, 150)),
}
