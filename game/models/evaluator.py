"""Runs formulas over arrays. Shared parts are worked out once, and what all aircraft share once for each screen."""

from collections.abc import Callable, Hashable, Sequence
from functools import lru_cache
from operator import attrgetter
from typing import Any

import numpy as np

from .formula import Formula
from .tree import OPERATIONS, SIGNS, Comparison, Node, Operation, Value
from .variables import PER_AIRCRAFT, PER_SCREEN, derivation

Slot = int  # a place in the list of values
# A function, the slots of its operands, the slot of its result, and the slots that no later step reads.
_Step = tuple[Callable[..., Any], tuple[Slot, ...], Slot, list[Slot]]


class Evaluator:
    """The trees flattened into steps. Its formulas are evaluated together, so that they too share their parts."""

    def __init__(self, formulas: Sequence[Formula], guarded: bool) -> None:
        self._guarded = guarded
        self._slots: dict[Hashable, Slot] = {}  # by number, by input's name, or by function and operands
        self._varying: set[Slot] = set()  # from one aircraft to the next
        self._screen_steps: list[_Step] = []
        self._aircraft_steps: list[_Step] = []
        self._results = [self._add_formula(formula) for formula in formulas]
        self._numbers = [np.float64(key) if isinstance(key, float) else None for key in self._slots]
        self._arrays = [(self._slots[name], name) for name in PER_AIRCRAFT if name in self._slots]
        self._settings = {self._slots[name]: attrgetter(at) for name, at in PER_SCREEN.items() if name in self._slots}
        self._for_screen = lru_cache(maxsize=32)(self._fold)

        # An array is let go after its last use, so that the next takes its memory while that is still in the cache.
        last_read = {slot: spent for _, operands, _, spent in self._aircraft_steps for slot in operands}
        for slot in self._varying.difference(self._results).intersection(last_read):
            last_read[slot].append(slot)
        self._mixed_in = last_read.keys() - self._varying  # the single numbers that meet an array

    def __call__(self, inputs: object) -> list[Value]:
        """Each formula's value for a model's Inputs: one number if all aircraft share it. No answer is NaN or inf."""
        values = self._for_screen(*[read(inputs) for read in self._settings.values()]).copy()
        for slot, name in self._arrays:
            values[slot] = np.asarray(getattr(inputs, name), float)
        if self._aircraft_steps:
            _run(self._aircraft_steps, values)
        return [values[slot] for slot in self._results]

    def _fold(self, *settings: float) -> list[Any]:
        values: list[Any] = self._numbers.copy()
        for slot, setting in zip(self._settings, settings, strict=True):
            values[slot] = np.float64(setting)
        _run(self._screen_steps, values)
        for slot in self._mixed_in:
            values[slot] = np.asarray(values[slot])  # or numpy would convert it again in every frame
        return values

    def _add_formula(self, formula: Formula) -> Slot:
        legend: dict[str, Slot] = {}
        for name, tree in formula.legend:
            legend[name] = self._add(tree, legend)
        return self._add(formula.tree, legend)

    def _add(self, node: Node, legend: dict[str, Slot]) -> Slot:
        match node:
            case Operation(name, operands):
                return self._add_step(OPERATIONS[name], *[self._add(each, legend) for each in operands])
            case Comparison(signs, operands):
                terms = [self._add(each, legend) for each in operands]
                links = [self._add_step(SIGNS[sign], *terms[i : i + 2]) for i, sign in enumerate(signs)]
                return self._add_step(OPERATIONS["and"], *links)
            case str() if node in legend:
                return legend[node]
            case str() if node not in PER_AIRCRAFT and node not in PER_SCREEN:
                return self._add(derivation(node, self._guarded), {})
        slot = self._slots.setdefault(node, len(self._slots))
        if node in PER_AIRCRAFT:
            self._varying.add(slot)
        return slot

    def _add_step(self, function: Callable[..., Any], *operands: Slot) -> Slot:
        if (key := (function, operands)) not in self._slots:
            slot = self._slots[key] = len(self._slots)
            if self._varying.isdisjoint(operands):
                self._screen_steps.append((function, operands, slot, []))
            else:
                self._varying.add(slot)
                self._aircraft_steps.append((function, operands, slot, []))
        return self._slots[key]


@np.errstate(all="ignore")
def _run(steps: list[_Step], values: list[Any]) -> None:
    for function, operands, result, spent in steps:
        if len(operands) == 2:  # most are, and this is the quicker call
            values[result] = function(values[operands[0]], values[operands[1]])
        else:
            values[result] = function(*[values[slot] for slot in operands])
        for slot in spent:
            values[slot] = None
