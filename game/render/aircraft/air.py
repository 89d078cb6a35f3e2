"""The air between the eye and each aircraft: `aircraft = kept × paint + (1 − kept) × airlight`."""

from typing import NamedTuple, Self

import numpy as np

from ...core.arrays import Floats, Ints
from ...optics.sightlines import Sightlines
from ...world.haze_table import HazeTable
from ..scenery.ground import flat_rows_behind
from ..scenery.sky import airlight_along


class Air(NamedTuple):
    """One entry for each aircraft."""

    table: HazeTable
    row: Floats
    kept: Floats  # the share of its own light that the row leaves
    airlight: Floats  # (3, aircraft): what endless haze would look like along its sight line
    presence: Floats  # the share of it that shows at all; the rest is whatever lies behind

    @classmethod
    def of(cls, lines: Sightlines, textured: bool = True, airlight: Floats | None = None) -> Self:
        """Before the level's own scenery, or else before a plain background that has the given airlight."""
        table, row = lines.scene.haze_table, lines.haze_row
        if not textured:
            # Flat water is hazed less than its distance asks. A paler aircraft before it would be revealed by haze.
            row = np.minimum(row, flat_rows_behind(lines))
        kept = table.keep(row)
        airlight = airlight_along(lines) if airlight is None else airlight.reshape(3, 1).repeat(len(row), axis=1)
        return cls(table, row, kept, airlight, lines.transmission / np.maximum(kept, 1e-9))

    def veil(self, colours: Floats, which: Ints) -> Floats:
        """(3, count): the light that haze adds to each of as many colours, on the aircraft that wears it."""
        kept, tinge = self.kept.take(which), self.table.tinge(colours.T, self.row.take(which))
        return np.asarray((1 - kept) * self.airlight.take(which, axis=1) + np.transpose(tinge), np.float32)
