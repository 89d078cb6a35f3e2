"""This module evaluates formulas over arrays of aircraft.

Common subexpressions are computed once. Those that do not depend on the aircraft are cached for each screen.
"""

from collections.abc import Callable, Hashable, Sequence
from functools import lru_cache
from operator import attrgetter
from typing import Any

import numpy as np

from .formula import PER_AIRCRAFT, PER_SCREEN, Formula, derived_variable_tree
from .syntax_tree import COMPARISONS, OPERATIONS, Comparison, Node, Operation, Value

Slot = int  # This is an index into the list of values.
# A step holds a function, its operands' slots, its result's slot, and the slots that no later step reads.
_Step = tuple[Callable[..., Any], tuple[Slot, ...], Slot, list[Slot]]


class Evaluator:
    """Compiles formulas into one flat list of numpy operations, and runs that list when called.

    The formulas are compiled together, so that they share common subexpressions. If `guarded` is true, the variable
    `serfoss` is never less than 1.
    """

    def __init__(self, formulas: Sequence[Formula], guarded: bool) -> None:
        self._guarded = guarded
        self._slots: dict[Hashable, Slot] = {}  # A key is a number, an input's name, or a function with its operands.
        self._per_aircraft_slots: set[Slot] = set()  # These slots differ from one aircraft to the next.
        self._screen_steps: list[_Step] = []
        self._aircraft_steps: list[_Step] = []
        self._result_slots = [self._add_formula(formula) for formula in formulas]
        self._constants = [np.float64(key) if isinstance(key, float) else None for key in self._slots]
        self._array_inputs = [(self._slots[name], name) for name in PER_AIRCRAFT if name in self._slots]
        self._setting_getters = {
            self._slots[name]: attrgetter(attribute) for name, attribute in PER_SCREEN.items() if name in self._slots
        }
        self._cached_screen_values = lru_cache(maxsize=32)(self._screen_values)

        # Free each array after its last use, so that the next array reuses its memory while that is in the CPU's cache.
        dead_slots_at_last_read = {
            slot: dead_slots for _, operands, _, dead_slots in self._aircraft_steps for slot in operands
        }
        for slot in self._per_aircraft_slots.difference(self._result_slots).intersection(dead_slots_at_last_read):
            dead_slots_at_last_read[slot].append(slot)
        # These slots hold scalars that are combined with arrays.
        self._scalar_operands = dead_slots_at_last_read.keys() - self._per_aircraft_slots

    def __call__(self, inputs: object) -> list[Value]:
        """Return each formula's value for a model's `ModelInputs`, as a scalar if it is the same for all aircraft.

        An undefined result is NaN or infinity, and raises no error.
        """
        values = self._cached_screen_values(*[read(inputs) for read in self._setting_getters.values()]).copy()
        for slot, name in self._array_inputs:
            values[slot] = np.asarray(getattr(inputs, name), float)
        if self._aircraft_steps:
            _run_steps(self._aircraft_steps, values)
        return [values[slot] for slot in self._result_slots]

    def _screen_values(self, *settings: float) -> list[Any]:
        """Return the list of values, with every slot that depends only on the screen's settings filled in."""
        values: list[Any] = self._constants.copy()
        for slot, setting in zip(self._setting_getters, settings, strict=True):
            values[slot] = np.float64(setting)
        _run_steps(self._screen_steps, values)
        for slot in self._scalar_operands:
            values[slot] = np.asarray(values[slot])  # Otherwise numpy would convert the scalar again in every frame.
        return values

    def _add_formula(self, formula: Formula) -> Slot:
        definitions: dict[str, Slot] = {}
        for name, tree in formula.definitions:
            definitions[name] = self._add_node(tree, definitions)
        return self._add_node(formula.tree, definitions)

    def _add_node(self, node: Node, definitions: dict[str, Slot]) -> Slot:
        """Add the steps that compute a node, and return the slot of its result."""
        match node:
            case Operation(name, operands):
                return self._add_step(OPERATIONS[name], *[self._add_node(each, definitions) for each in operands])
            case Comparison(signs, operands):
                terms = [self._add_node(each, definitions) for each in operands]
                links = [self._add_step(COMPARISONS[sign], *terms[i : i + 2]) for i, sign in enumerate(signs)]
                return self._add_step(OPERATIONS["and"], *links)
            case str() if node in definitions:
                return definitions[node]
            case str() if node not in PER_AIRCRAFT and node not in PER_SCREEN:
                return self._add_node(derived_variable_tree(node, self._guarded), {})
        slot = self._slots.setdefault(node, len(self._slots))
        if node in PER_AIRCRAFT:
            self._per_aircraft_slots.add(slot)
        return slot

    def _add_step(self, function: Callable[..., Any], *operands: Slot) -> Slot:
        if (key := (function, operands)) not in self._slots:
            slot = self._slots[key] = len(self._slots)
            if self._per_aircraft_slots.isdisjoint(operands):
                self._screen_steps.append((function, operands, slot, []))
            else:
                self._per_aircraft_slots.add(slot)
                self._aircraft_steps.append((function, operands, slot, []))
        return self._slots[key]


@np.errstate(all="ignore")
def _run_steps(steps: list[_Step], values: list[Any]) -> None:
    for function, operands, result, dead_slots in steps:
        if len(operands) == 2:  # Most steps have two operands, and this call is quicker than unpacking a list.
            values[result] = function(values[operands[0]], values[operands[1]])
        else:
            values[result] = function(*[values[slot] for slot in operands])
        for slot in dead_slots:
            values[slot] = None
