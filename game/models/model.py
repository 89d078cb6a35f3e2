"""This module defines a model: formulas for an aircraft's scale, its contrast gain and an optional dot."""

from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from pathlib import Path

import numpy as np

from ..core.arrays import Floats, clamp, clip
from ..core.errors import InputError
from ..core.units import range_text
from ..optics.screen import Screen
from ..world.level import UNLIMITED_VISIBILITY_M
from .evaluator import Evaluator
from .formula import Formula
from .syntax_tree import Value

MAX_RESULT = 1e6  # No formula may give more. This is far beyond any real use, but does not overflow the renderer.
MAX_DOT_PX = 16
# Each result is clamped to these (low, high) limits.
RESULT_LIMITS = {"scale": (1, np.inf), "contrast": (0, np.inf), "dot_px": (0, MAX_DOT_PX), "dot_opacity": (0, 1)}
DEFAULT_SPAN_M = 9.96  # This is the wingspan of an F-16.
ONE = Formula("1")


@dataclass(frozen=True, eq=False)
class ModelInputs:
    """Holds the values that a model's formulas can read. Each array has one entry for each aircraft."""

    range_m: Floats  # This is the slant range from the eye.
    depth_m: Floats  # This is the distance along the view axis.
    span_m: Floats
    screen: Screen
    visibility_m: float = UNLIMITED_VISIBILITY_M

    @classmethod
    def on_axis(cls, range_m: Floats, screen: Screen, span_m: float = DEFAULT_SPAN_M) -> "ModelInputs":
        """Return the inputs for aircraft on the view axis, where depth equals range."""
        return cls(range_m, range_m, np.full(len(range_m), span_m), screen)


@dataclass(frozen=True)
class Dot:
    """Describes a dark dot that a model draws at an aircraft's position.

    The dot adds only the ink that the aircraft's shape lacks, so visibility does not dip as the shape takes over.
    """

    size_px: Formula
    opacity: Formula
    soft: bool = False  # True draws a blur at the exact position, and False draws a square on whole pixels.


@dataclass(frozen=True, eq=False)
class ModelOutputs:
    """Holds a model's results after clamping. Each array has one entry for each aircraft."""

    scale: Floats
    contrast: Floats
    dot_px: Floats
    dot_opacity: Floats


@dataclass(frozen=True)
class Model:
    """Describes a spotting aid: the formulas that set each aircraft's scale, contrast gain and optional dot."""

    id: str
    name: str
    summary: str  # This says what the model does, in one line.
    scale: Formula = ONE
    contrast: Formula = ONE
    dot: Dot | None = None
    coarse_beyond_m: float = np.inf  # Beyond this range, the airframe's coarse shape is drawn.
    aliased: bool = False  # True takes one sample at each pixel's centre, in place of area coverage.
    path: Path | None = None  # This is the file of a user's model, or None for a built-in model.
    parse_warnings: tuple[str, ...] = ()  # These describe ambiguous numbers and misplaced keys in the file.
    # This is the model before `disambiguate` changed its id or name, or None if neither was changed.
    original: "Model | None" = field(default=None, compare=False)

    def __hash__(self) -> int:
        return hash((self.id, self.scale, self.contrast))  # This is quick, because a Formula caches its hash.

    @cached_property
    def fingerprint(self) -> str:
        """Return a short hash that is equal for models that draw the same, however they are named or written."""
        from .fingerprint import Probe, compute_fingerprint  # This import is deferred to keep the launch quick.

        def evaluate(probe: Probe) -> tuple[Floats, ...]:
            outputs = self.apply(ModelInputs(*probe), strict=False)
            return outputs.scale, outputs.contrast, outputs.dot_px, outputs.dot_opacity

        return compute_fingerprint(evaluate, self.coarse_beyond_m, self.aliased, bool(self.dot and self.dot.soft))

    @property
    def formulas(self) -> tuple[Formula, ...]:
        """Return the formulas for scale and contrast, then those for the dot's size and opacity if there is a dot."""
        return (self.scale, self.contrast, *((self.dot.size_px, self.dot.opacity) if self.dot else ()))

    def unclamped_scale(self, inputs: ModelInputs) -> Floats:
        """Return each aircraft's scale exactly as the formula gives it, without clamping."""
        scale = np.full(len(inputs.range_m), _evaluator(False, self.scale)(inputs)[0])
        if np.isfinite(scale).all():
            return scale
        # Unclamped, Serfoss's curve is negative at long range, where a valid formula such as serfoss^0.8 is undefined.
        # Use the clamped curve there.
        scale = np.where(np.isfinite(scale), scale, _evaluator(True, self.scale)(inputs)[0])
        # This value is only displayed, so it may be huge.
        return self._validate_result("scale", scale, inputs, max_value=np.inf)

    def apply(self, inputs: ModelInputs, strict: bool = True) -> ModelOutputs:
        """Evaluate the formulas for each aircraft, and return the clamped results that the renderer draws.

        A result that is not finite or is too large raises InputError, or becomes NaN if `strict` is false.
        """
        scale, contrast, *dot_values = _evaluator(True, *self.formulas)(inputs)
        if dot_values:
            dot_px = self._clamp_result("dot.size_px", dot_values[0], RESULT_LIMITS["dot_px"], inputs, strict)
            dot_opacity = self._clamp_result("dot.opacity", dot_values[1], RESULT_LIMITS["dot_opacity"], inputs, strict)
        else:
            dot_px = dot_opacity = np.zeros(len(inputs.range_m))
        return ModelOutputs(
            self._clamp_result("scale", scale, RESULT_LIMITS["scale"], inputs, strict),
            self._clamp_result("contrast", contrast, RESULT_LIMITS["contrast"], inputs, strict),
            dot_px,
            dot_opacity,
        )

    def _clamp_result(
        self, key: str, value: Value, limits: tuple[float, float], inputs: ModelInputs, strict: bool
    ) -> Floats:
        """Validate a formula's value and clamp it to `limits`, returning a new array with one entry per aircraft."""
        values = np.asarray(value)
        low, high = limits
        if not values.ndim:
            values = np.empty(len(inputs.range_m))
            number = float(value)
            if abs(number) <= MAX_RESULT:
                values.fill(clamp(number, low, high))
                return values
            values.fill(number)
        # This is the quickest way to check a small array. It also catches NaN, because argmax returns the first NaN.
        if len(values) and not abs(values[np.abs(values).argmax()]) <= MAX_RESULT:
            values = self._validate_result(key, values, inputs, strict)
        return np.maximum(values, low) if high == np.inf else clip(values, low, high)

    def _validate_result(
        self, key: str, values: Floats, inputs: ModelInputs, strict: bool = True, max_value: float = MAX_RESULT
    ) -> Floats:
        """Replace values that are not finite or are over `max_value` with NaN, or raise InputError if `strict`."""
        usable = np.isfinite(values) & (values <= max_value)
        if strict and not usable.all():
            first = usable.argmin()
            raise InputError(
                f"{self.path or self.id}: {key}: gives {values[first]:g} at {range_text(inputs.range_m[first])} "
                f"on {inputs.screen}. Keep it finite and under {MAX_RESULT:,.0f}, with min, max or clamp."
            )
        return np.where(usable, values, np.nan)


@lru_cache(maxsize=256)
def _evaluator(guarded: bool, *formulas: Formula) -> Evaluator:
    """Return a cached evaluator. It is stored outside Model, which stays plain data that can be copied or pickled."""
    return Evaluator(formulas, guarded)
