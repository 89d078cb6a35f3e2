"""What a visibility model is: a scale, a contrast gain and an optional dot, each a curve of the same inputs."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

import numpy as np

from ..core.arrays import Floats
from ..core.errors import InputError
from ..core.units import FOOT_M, range_text
from ..optics.screen import Screen
from ..world.level import UNLIMITED_M

LARGEST_VALUE = 1e6  # of any curve; far past any use, and short of overflowing the renderer
LARGEST_DOT_PX = 16
USUAL_SPAN_M = 9.96  # an F-16's


@dataclass(frozen=True, eq=False)
class Inputs:
    """What a model may know, with one array entry for each aircraft."""

    range_m: Floats  # slant range from the eye
    depth_m: Floats  # along the view axis
    span_m: Floats
    screen: Screen
    visibility_m: float = UNLIMITED_M
    guarded: bool = True  # False for the published value

    @classmethod
    def ahead(cls, range_m: Floats, screen: Screen, span_m: float = USUAL_SPAN_M) -> "Inputs":
        """For aircraft on the view axis."""
        return cls(range_m, range_m, np.full(len(range_m), span_m), screen)

    @property
    def range_kft(self) -> Floats:
        return self.range_m / (1000 * FOOT_M)

    @property
    def arcmin_per_px(self) -> float:
        """The mean across the screen, as the formulas' authors define it."""
        return 60 * self.screen.fov_deg / self.screen.width_px

    @property
    def serfoss(self) -> Floats:
        """Gary Serfoss's 2003 curve, on which the other formulas build."""
        range_kft = self.range_kft
        factor = 1 + range_kft * (0.09226 - 0.00148 * range_kft)
        return np.maximum(factor, 1) if self.guarded else factor


Curve = Callable[[Inputs], Floats | float]


def one(_: Inputs) -> float:
    return 1.0


@dataclass(frozen=True)
class Dot:
    """A dark mark. It supplies the ink that the shape lacks, so it gives way to the shape with no dip."""

    size_px: Curve
    opacity: Curve
    soft: bool = False  # a blur at the true position, not a square on whole pixels


@dataclass(frozen=True, eq=False)
class Treatment:
    """What a model does to each aircraft."""

    scale: Floats
    contrast: Floats
    dot_px: Floats
    dot_opacity: Floats


@dataclass(frozen=True)
class Model:
    id: str
    name: str
    summary: str  # one plain line on what it does
    scale: Curve = one
    contrast: Curve = one
    dot: Dot | None = None
    coarse_beyond_m: float = np.inf  # past this, the airframe's coarse shape is drawn
    aliased: bool = False  # one sample at each pixel's centre, in place of area coverage
    path: Path | None = None  # of a user's own
    untagged: "Model | None" = field(default=None, compare=False)  # as it was before `told_apart` renamed it

    @cached_property
    def fingerprint(self) -> str:
        """The same for any two models that draw the same, however they are named or written."""
        from .fingerprint import fingerprint_of  # only now, to keep the launch short

        return fingerprint_of(self)

    def published(self, inputs: Inputs) -> Floats:
        """The scale as the formula is written, with no guard."""
        return self._evaluate("scale", self.scale, replace(inputs, guarded=False))

    def apply(self, inputs: Inputs, strict: bool = True) -> Treatment:
        """What gets drawn. Where a curve has no usable value it raises InputError, or gives NaN if not `strict`."""
        dot_px = dot_opacity = np.zeros(len(inputs.range_m))
        if self.dot:
            dot_px = self._evaluate("dot.size_px", self.dot.size_px, inputs, strict).clip(0, LARGEST_DOT_PX)
            dot_opacity = self._evaluate("dot.opacity", self.dot.opacity, inputs, strict).clip(0, 1)
        return Treatment(
            scale=np.maximum(self._evaluate("scale", self.scale, inputs, strict), 1),
            contrast=np.maximum(self._evaluate("contrast", self.contrast, inputs, strict), 0),
            dot_px=dot_px,
            dot_opacity=dot_opacity,
        )

    def _evaluate(self, key: str, curve: Curve, inputs: Inputs, strict: bool = True) -> Floats:
        values = np.full(len(inputs.range_m), curve(inputs), float)
        # A published value is only ever printed, so it may be as large as it likes.
        usable = np.isfinite(values) & (values <= (LARGEST_VALUE if inputs.guarded else np.inf))
        if not usable.all():
            if not strict:
                return np.where(usable, values, np.nan)
            first = usable.argmin()
            raise InputError(
                f"{self.path or self.id}: {key}: gives {values[first]:g} at {range_text(inputs.range_m[first])} "
                f"on {inputs.screen}. Keep it finite and under {LARGEST_VALUE:,.0f}, with min, max or clamp."
            )
        return values
