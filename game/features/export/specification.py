"""This module specifies what an exported function must compute, in any language.

It gives the function's parameters, definitions, results and test values, and checks whether 32-bit floats are enough.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from ...core.units import NM_M, range_text
from ...models.formula import PER_AIRCRAFT, PER_SCREEN, derived_variable_tree
from ...models.model import RESULT_LIMITS, Model, ModelInputs
from ...models.syntax_tree import COMPARISONS, OPERATIONS, Comparison, Node, names_in
from ...optics.screen import Monitor, Screen

PARAMETERS = (*PER_AIRCRAFT, *PER_SCREEN)
# With these values of scale, contrast, dot size and dot opacity, an aircraft is drawn unchanged.
NEUTRAL_RESULTS = dict(zip(RESULT_LIMITS, (1.0, 1.0, 0.0, 0.0), strict=True))


def result_trees(model: Model) -> dict[str, Node]:
    """Return the syntax trees of a model's scale, contrast, dot size and dot opacity, by name, before clamping."""
    return {
        **NEUTRAL_RESULTS,
        **{name: formula.tree for name, formula in zip(RESULT_LIMITS, model.formulas, strict=False)},
    }


def ordered_definitions(model: Model) -> dict[str, Node]:
    """Return the `where` definitions and derived variables that the results need, as syntax trees by name.

    They keep the file's order, except that each follows those that it uses. A `where` name may shadow a parameter.
    """
    where_trees = {name: tree for formula in model.formulas for name, tree in formula.definitions}
    ordered: dict[str, Node] = {}

    def define(name: str) -> None:
        if name not in ordered and (name in where_trees or name not in PARAMETERS):
            tree = where_trees[name] if name in where_trees else derived_variable_tree(name, guarded=True)
            for other in sorted(names_in(tree)):
                define(other)
            ordered[name] = tree

    for formula in model.formulas:
        for name in [name for name, _ in formula.where if name in where_trees] + sorted(names_in(formula.tree)):
            define(name)
    return ordered


# Each row follows the order of PARAMETERS. No range is a round number, because formulas have steps at round numbers.
TEST_ARGUMENTS = (
    (470, 470, 9.96, 60, 1366, 768, 1.5, 100, 37040),
    (1630, 1410, 9.96, 90, 1920, 1080, 2, 200, 37040),
    (5270, 5270, 13.05, 30, 3840, 2160, 0.75, 300, 18520),
    (9130, 7460, 7.15, 110, 2560, 1440, 1.2, 60, 74080),
    (17900, 17900, 39.9, 75, 1280, 720, 3, 100, 514990),
    (41300, 40100, 9.96, 15, 1920, 1080, 1, 150, 514990),
)


def reference_results(model: Model, arguments: Sequence[float]) -> list[float]:
    """Return the scale, contrast, dot size and dot opacity that Tally itself computes for these arguments.

    A result that Tally rejects is NaN.
    """
    range_m, depth_m, span_m, fov_deg, width_px, height_px, pixel_arcmin, sky_cd_m2, visibility_m = arguments
    monitor = Monitor(sky_cd_m2=sky_cd_m2, px_per_deg=60 / pixel_arcmin)
    screen = Screen(int(width_px), int(height_px), fov_deg, monitor)
    inputs = ModelInputs(np.array([range_m]), np.array([depth_m]), np.array([span_m]), screen, visibility_m)
    outputs = model.apply(inputs, strict=False)
    return [float(getattr(outputs, name)[0]) + 0.0 for name in RESULT_LIMITS]  # Adding 0.0 turns -0.0 into 0.0.


_MIN_FLOAT32 = 1.2e-38
_MAX_FLOAT32 = 3.4e38
_TEST_RANGES_M = np.geomspace(1, 100 * NM_M, 300)


def limit_to_float32(number: float) -> float:
    """Limit a constant to the range of a 32-bit float. Constants in a syntax tree are never negative."""
    return 0.0 if number < _MIN_FLOAT32 else min(number, _MAX_FLOAT32)


def overflow_warning(model: Model) -> str | None:
    """Return a warning if an intermediate value leaves the range of 32-bit floats and so changes a result."""

    def simulate_float32_range(values: Any) -> Any:
        return np.where(abs(values) < _MIN_FLOAT32, 0, np.where(abs(values) > _MAX_FLOAT32, values * np.inf, values))

    inputs = dict(zip(PARAMETERS, np.array(TEST_ARGUMENTS, float).T[:, :, None], strict=True))
    inputs["range_m"] = inputs["depth_m"] = _TEST_RANGES_M[None]
    as_float64 = evaluate_with_rounding(model, inputs)
    as_float32 = evaluate_with_rounding(model, inputs, simulate_float32_range, limit_to_float32)
    differs = (np.isfinite(as_float64) & ~np.isclose(as_float32, as_float64, rtol=1e-3, atol=1e-3)).any(axis=(0, 1))
    if not differs.any():
        return None
    first_range_m = _TEST_RANGES_M[differs.argmax()]
    return (
        f"Warning: at {range_text(first_range_m)} a part of this model leaves the range of a shader's "
        "floats, 1e-38 to 3e38, and the result is not Tally's. Hold that part with min or max, or use another language."
    )


@np.errstate(all="ignore")
def evaluate_with_rounding(
    model: Model,
    inputs: Mapping[str, Any],
    round_result: Callable[[Any], Any] = np.asarray,
    round_constant: Callable[[float], Any] = float,
) -> Any:
    """Evaluate the model's four clamped results, stacked along the first axis, with simulated arithmetic.

    `round_result` is applied to the value of each operation, and `round_constant` to each constant.
    """
    known = dict(inputs)

    def evaluate(node: Node) -> Any:
        if isinstance(node, float | str):
            return known[node] if isinstance(node, str) else np.float64(round_constant(node))
        operands = [evaluate(each) for each in node.operands]
        if isinstance(node, Comparison):
            return OPERATIONS["and"](*(COMPARISONS[sign](*operands[i : i + 2]) for i, sign in enumerate(node.signs)))
        return round_result(OPERATIONS[node.name](*operands))

    for name, tree in ordered_definitions(model).items():
        known[name] = evaluate(tree)
    clamped = [np.clip(evaluate(tree), *RESULT_LIMITS[name]) for name, tree in result_trees(model).items()]
    return np.array(np.broadcast_arrays(*clamped, *inputs.values())[: len(clamped)])
