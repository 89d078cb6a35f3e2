"""This module lists the flight simulators that players ask about, and the models of their spotting aids."""

import re
from typing import NamedTuple

from ..core.errors import InputError, quoted, suggest_names
from .catalogue import BUILT_IN
from .model import Model


class Sim(NamedTuple):
    """Describes a flight simulator and its spotting aids."""

    id: str
    name: str
    aids: dict[str, Model]  # Each key is the phrase shown for that aid. The simulator's own aid comes before any mod.
    other_names: tuple[str, ...] = ()
    # True means that the aid's formula and the name of its setting are known. Otherwise our model is an imitation.
    formula_is_published: bool = False


SIMS = {
    sim.id: sim
    for sim in (
        Sim("bms", "Falcon BMS", {"Smart Scaling": BUILT_IN["serfoss"]}, ("falcon",), formula_is_published=True),
        Sim(
            "dcs", "DCS", {"its dot": BUILT_IN["dot"], "the Improved Dots mod": BUILT_IN["fading-dot"]}, ("dcs world",)
        ),
        Sim("il2", "IL-2 Great Battles", {"its enlargement": BUILT_IN["contrast"]}, ("il2 gb", "great battles")),
        Sim("il2-1946", "IL-2 1946", {"its dot": BUILT_IN["lod-dot"]}, ("1946",)),
        Sim("war-thunder", "War Thunder", {"its mark": BUILT_IN["contact"]}, ("wt",)),
        Sim("none", "No sim", {}),
    )
}
_OTHER_ORIGINS = {BUILT_IN["freefalcon"]: "FreeFalcon", BUILT_IN["fading-dot"]: "imitation of a DCS mod"}


def find_sim(text: str) -> Sim:
    """Return the simulator with this id or name, ignoring letter case and punctuation, or raise InputError."""

    def normalise(name: str) -> str:
        return re.sub(r"[\W_]", "", name.lower())

    for sim in SIMS.values():
        if normalise(text) in map(normalise, (sim.id, sim.name, *sim.other_names)):
            return sim
    raise InputError(f"there is no sim {quoted(text)}. {suggest_names(text.strip().lower(), SIMS)}")


def origin_text(model: Model) -> str:
    """Return a phrase naming the simulator that a model comes from or imitates, or "" if there is none.

    >>> [origin_text(BUILT_IN[each]) for each in ("serfoss", "lod-dot", "matched")]
    ['Falcon BMS', 'imitation of IL-2 1946', '']
    """
    sims = (sim for sim in SIMS.values() if model in sim.aids.values())
    phrases = (sim.name if sim.formula_is_published else f"imitation of {sim.name}" for sim in sims)
    return _OTHER_ORIGINS.get(model) or next(phrases, "")


def is_imitation(model: Model) -> bool:
    return origin_text(model).startswith("imitation")


def full_name(model: Model) -> str:
    """Return the model's name, marked if it is an imitation. Use this wherever the model's summary is not shown.

    >>> [full_name(BUILT_IN[each]) for each in ("serfoss", "lod-dot")]
    ['Serfoss', 'LOD dot (imitation)']
    """
    return f"{model.name} (imitation)" if is_imitation(model) else model.name
