"""This module checks whether a model overflows or underflows a shader's 32-bit floats."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from ...core.units import NM_M, range_text
from ..model import RESULT_LIMITS, Model
from ..tree import OPERATIONS, SIGNS, Comparison, Node
from .examples import EXAMPLES
from .parts import PARAMETERS, ordered_definitions, result_trees

_MIN_FLOAT32, _MAX_FLOAT32 = 1.2e-38, 3.4e38
_TEST_RANGES_M = np.geomspace(1, 100 * NM_M, 300)


def limit_to_float32(number: float) -> float:
    """Limit a constant to the range of a 32-bit float. Constants in a syntax tree are never negative."""
    return 0.0 if number < _MIN_FLOAT32 else min(number, _MAX_FLOAT32)


def overflow_warning(model: Model) -> str | None:
    """Return a warning if an intermediate value leaves the range of 32-bit floats and so changes a result."""

    def simulate_float32_range(values: Any) -> Any:
        return np.where(abs(values) < _MIN_FLOAT32, 0, np.where(abs(values) > _MAX_FLOAT32, values * np.inf, values))

    inputs = dict(zip(PARAMETERS, np.array(EXAMPLES, float).T[:, :, None], strict=True))
    inputs["range_m"] = inputs["depth_m"] = _TEST_RANGES_M[None]
    as_float64 = worked_out(model, inputs)
    as_float32 = worked_out(model, inputs, simulate_float32_range, limit_to_float32)
    differs = (np.isfinite(as_float64) & ~np.isclose(as_float32, as_float64, rtol=1e-3, atol=1e-3)).any(axis=(0, 1))
    if not differs.any():
        return None
    first_range_m = _TEST_RANGES_M[differs.argmax()]
    return (
        f"Warning: at {range_text(first_range_m)} a part of this model leaves the range of a shader's "
        "floats, 1e-38 to 3e38, and the result is not Tally's. Hold that part with min or max, or use another language."
    )


@np.errstate(all="ignore")
def worked_out(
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
            return OPERATIONS["and"](*(SIGNS[sign](*operands[i : i + 2]) for i, sign in enumerate(node.signs)))
        return round_result(OPERATIONS[node.name](*operands))

    for name, tree in ordered_definitions(model).items():
        known[name] = evaluate(tree)
    clamped = [np.clip(evaluate(tree), *RESULT_LIMITS[name]) for name, tree in result_trees(model).items()]
    return np.array(np.broadcast_arrays(*clamped, *inputs.values())[: len(clamped)])
