"""This module defines a formula and the names that it may use.

Those are the language's own variables, and the definitions in the `where` table of the model's file.
"""

from functools import cache, cached_property, lru_cache
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

from msgspec import Struct

from ..core.errors import InputError, prefix_errors
from ..core.toml_files import read_toml
from .parser import check_definition_name, parse
from .syntax_tree import Node, Operation, names_in, substitute

PER_AIRCRAFT = ("range_m", "depth_m", "span_m")  # These are arrays in a model's `ModelInputs`.
PER_SCREEN = {  # These are scalars, each with its attribute path in `ModelInputs`.
    "fov_deg": "screen.fov_deg",
    "width_px": "screen.width_px",
    "height_px": "screen.height_px",
    "pixel_arcmin": "screen.pixel_arcmin",
    "sky_cd_m2": "screen.monitor.sky_cd_m2",
    "visibility_m": "visibility_m",
}
_DERIVED = {
    "range_ft": "range_m / 0.3048",
    "range_nm": "range_m / 1852",
    "focal_px": "width_px / 2 / tan(radians(fov_deg) / 2)",
}
VARIABLES = (*PER_AIRCRAFT, *PER_SCREEN, *_DERIVED, "serfoss")
# File format 1 let `where` define these names, so it still may. Add any new variable here, so that old files open.
REDEFINABLE_VARIABLES = ("pixel_arcmin", "sky_cd_m2", "visibility_m", "focal_px")
_SERFOSS_FILE = Path(__file__).parent / "built_in" / "serfoss.toml"  # Its scale defines the variable `serfoss`.


@cache
def derived_variable_tree(name: str, guarded: bool) -> Node:
    """Return the syntax tree of a derived variable, in terms of inputs that a `where` table cannot redefine.

    If `guarded` is true, the variable `serfoss` is never less than 1.
    """
    if name in _DERIVED:
        return parse(_DERIVED[name], VARIABLES)
    # The file is read here and not as a model, because models are built from formulas.
    tables = read_toml(_SERFOSS_FILE)
    serfoss = make_formula(tables["scale"], **tables["where"])
    curve = substitute(serfoss.tree, dict(serfoss.definitions))
    return Operation("max", (curve, 1.0)) if guarded else curve


Where = tuple[tuple[str, str], ...]  # These are the `where` table's names, each with its formula's text.
Definitions = tuple[tuple[str, Node], ...]  # These are the same names with parsed formulas, in dependency order.


class Formula(Struct, frozen=True, cache_hash=True, dict=True):
    """Holds one formula's text, with the `where` definitions that it may refer to.

    The text is parsed on first use, so that the built-in models add little to launch time. Bad text raises InputError.
    """

    text: str
    where: Where = ()

    @cached_property
    def tree(self) -> Node:
        return parse(self.text, _available_variables(self.where), dict(self.where))

    @cached_property
    def definitions(self) -> Definitions:
        """Return the definitions that the formula needs, in dependency order. A definition may shadow a variable."""
        definitions = parse_definitions(self.where)
        needed = names_in(self.tree)
        for name, tree in reversed(definitions):
            if name in needed:
                needed |= names_in(tree)
        return tuple((name, tree) for name, tree in definitions if name in needed)


def make_formula(text: str | float, /, **where: str | float) -> Formula:
    """Build a Formula with its definitions as keyword arguments, as in `make_formula("1 + R / 10", R="range_nm")`."""
    return Formula(str(text), tuple((name, str(definition)) for name, definition in where.items()))


@lru_cache(maxsize=16)  # All the formulas of a model share one `where` table.
def parse_definitions(where: Where) -> Definitions:
    """Parse a `where` table and sort it topologically. Raise InputError for a bad name, a bad formula or a cycle."""
    texts = dict(where)
    variables = _available_variables(where)
    with prefix_errors("where"):
        for name in texts:
            check_definition_name(name, variables)
    trees = {}
    for name, text in where:
        with prefix_errors(f"where.{name}"):
            trees[name] = parse(text, variables, texts)
    try:
        order = TopologicalSorter({name: sorted(names_in(tree) & trees.keys()) for name, tree in trees.items()})
        return tuple((name, trees[name]) for name in order.static_order())
    except CycleError as error:
        cycle = " needs ".join(reversed(error.args[1]))
        raise InputError(f"where: {cycle}, which goes round in a circle. Define one without the others.") from None


def _available_variables(where: Where) -> list[str]:
    """Return the built-in variables, except for any that the `where` table is allowed to redefine and does."""
    replaced = {name.lower() for name, _ in where}.intersection(REDEFINABLE_VARIABLES)
    return [name for name in VARIABLES if name not in replaced]
