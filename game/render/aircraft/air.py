"""The air between the eye and each aircraft: `aircraft = kept × paint + (1 − kept) × airlight` (Koschmieder 1924)."""

from typing import NamedTuple, Self

import numpy as np

from ...core.arrays import Floats, Ints
from ...world.clouds import clear_share
from ...world.haze_table import HazeTable
from ..draw_list import DrawList
from ..scenery.flat_haze import flat_rows_behind
from ..scenery.sky import clear_sky, in_glow, murk
from ..scenery.terrain import Terrain

_PAST_ANY_CLOUD_M = 1e7


class Air(NamedTuple):
    """One entry for each aircraft."""

    table: HazeTable
    row: Floats
    kept: Floats  # the share of its own light that the row leaves
    airlight: Floats  # (3, aircraft): what endless haze would look like along its sight line
    presence: Floats  # the share of it that shows at all; the rest is whatever lies behind

    @classmethod
    def plain(cls, drawn: DrawList, airlight: Floats) -> Self:
        """With the airlight given: (3,) for all, or (3, aircraft)."""
        return cls._of(drawn, airlight.reshape(3, -1) * np.ones(len(drawn.scale), np.float32), drawn.haze_row)

    @classmethod
    def outdoors(cls, drawn: DrawList, flat_land: Terrain | None = None) -> Self:
        """Before the vista's own scenery, with the land if that is drawn untextured."""
        vista, row = drawn.vista, drawn.haze_row
        ways = drawn.offset_m / np.sqrt(np.einsum("ij,ij->i", drawn.offset_m, drawn.offset_m) + 1e-18)[:, None]
        if flat_land:  # far water is hazed less than its distance asks, and would show up a paler aircraft
            row = np.minimum(row, flat_rows_behind(vista, flat_land, drawn.offset_m))
        if (glowing := in_glow(vista, ways)).any():
            # The glow changes too fast for one airlight, but where there is no cloud, each pixel is its own.
            eye_m = vista.camera.position_m
            open_sky = clear_share(vista.weather, vista.scenery.seed, eye_m, eye_m + _PAST_ANY_CLOUD_M * ways) > 0.5
            row = row * ~(glowing & open_sky)
        return cls._of(drawn, clear_sky(vista.haze_table, murk(vista), ways[:, 2]), row)

    @classmethod
    def _of(cls, drawn: DrawList, airlight: Floats, row: Floats) -> Self:
        """An aircraft that takes a lower row than its own is faded into its background by the rest."""
        table = drawn.vista.haze_table
        kept = table.keep(row)
        own_kept = kept if row is drawn.haze_row else table.keep(drawn.haze_row)
        return cls(
            table,
            row,
            kept.astype(np.float32),
            airlight.astype(np.float32, copy=False),
            drawn.clear * own_kept / np.maximum(kept, 1e-9),
        )

    def veil(self, colours: Floats, which: Ints) -> Floats:
        """(3, count): the light that haze adds to each of as many colours, on the aircraft that wears it."""
        veil: Floats = (1 - self.kept.take(which)) * self.airlight.take(which, axis=1)
        if self.table.files:
            veil += self.table.tinge(colours.T, self.row.take(which)).T
        return veil
