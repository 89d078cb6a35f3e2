"""This module specifies what an exported function must compute, in any language.

It gives the function's parameters, definitions, results and test values, and checks whether 32-bit floats are enough.
"""

from ..model import RESULT_LIMITS, Model
from ..tree import Node, names_in
from ..variables import PER_AIRCRAFT, PER_SCREEN, derived_variable_tree

PARAMETERS = (*PER_AIRCRAFT, *PER_SCREEN)
# These results leave the aircraft unchanged.
NEUTRAL_RESULTS = dict(zip(RESULT_LIMITS, (1.0, 1.0, 0.0, 0.0), strict=True))


def result_trees(model: Model) -> dict[str, Node]:
    """Return the syntax tree of each of the four results, by name, before clamping."""
    return {
        **NEUTRAL_RESULTS,
        **{name: formula.tree for name, formula in zip(RESULT_LIMITS, model.formulas, strict=False)},
    }


def ordered_definitions(model: Model) -> dict[str, Node]:
    """Return the `where` definitions and derived variables that the results need, as syntax trees by name.

    They keep the file's order, except that each follows those that it uses. A `where` name may shadow a parameter.
    """
    where_trees = {name: tree for formula in model.formulas for name, tree in formula.legend}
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
