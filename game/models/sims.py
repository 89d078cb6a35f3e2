"""This module lists the flight simulators that players ask about, and remembers which of them the player flies."""

import re
from collections.abc import Callable, Iterable
from typing import NamedTuple

from ..core.errors import InputError, quoted, suggest_names
from ..core.formatting import join_phrases
from ..optics.settings import remember_settings, stored_settings
from .catalogue import BUILT_IN
from .model import Model


class Sim(NamedTuple):
    """Describes a flight simulator: its names, and the model and the airframe that Tally uses to represent it."""

    id: str
    name: str
    model: Model  # This model stands for the simulator unless the player chooses another.
    other_names: tuple[str, ...] = ()
    airframe_id: str = "f16"  # This is a fighter that is typical of the simulator.
    # This regular expression matches the start of a DataSource or DataRecorder that the simulator's recordings have.
    recording_pattern: str | None = None


SIMS = {
    sim.id: sim
    for sim in (
        Sim(
            "bms",
            "Falcon BMS",
            BUILT_IN["serfoss"],
            other_names=("falcon",),
            recording_pattern=r"falcon ?bms",  # The DataSource is "Falcon 4.0", which other versions of Falcon share.
        ),
        Sim(
            "dcs",
            "DCS",
            BUILT_IN["dot"],
            other_names=("dcs world",),
            recording_pattern=r"dcs(\b|2acmi)",
        ),
        Sim(
            "il2",
            "IL-2 Great Battles",
            BUILT_IN["contrast"],
            other_names=("il2 gb", "great battles"),
            airframe_id="bf109",
            recording_pattern=r"il-?2\b(?!.*(\b1946\b|cliffs|korea))",
        ),
        Sim(
            "il2-1946",
            "IL-2 1946",
            BUILT_IN["lod-dot"],
            other_names=("1946",),
            airframe_id="bf109",
            recording_pattern=r"il-?2\b.*\b1946\b",
        ),
        Sim(
            "war-thunder",
            "War Thunder",
            BUILT_IN["contact"],
            other_names=("wt",),
            recording_pattern=r"war ?thunder",
        ),
        Sim("none", "No sim", BUILT_IN["none"]),
    )
}
# This says which simulator each built-in model stands for. Only the two Falcons' formulas are known in full.
_ORIGINS = {
    **{sim.model: f"imitation of {sim.name}" for sim in SIMS.values() if sim.id != "none"},
    BUILT_IN["serfoss"]: "Falcon BMS",
    BUILT_IN["freefalcon"]: "FreeFalcon",
    BUILT_IN["dot-2"]: "imitation of DCS",
    BUILT_IN["fading-dot"]: "imitation of an old DCS mod",
}


def find_sim(text: str) -> Sim:
    """Return the simulator with this id or name, ignoring letter case and punctuation, or raise InputError."""

    def normalise(name: str) -> str:
        return re.sub(r"[\W_]", "", name.lower())

    for sim in SIMS.values():
        if normalise(text) in map(normalise, (sim.id, sim.name, *sim.other_names)):
            return sim
    raise InputError(f"there is no sim {quoted(text)}. {suggest_names(text.strip().lower(), SIMS)}")


def stored_sim(warn: Callable[[str], None] | None = None) -> Sim | None:
    """Return the simulator that the player chose, or None. If settings.toml names an unknown one, call `warn`."""
    name = stored_settings().sim
    try:
        return find_sim(name) if name else None
    except InputError as error:
        if warn:
            warn(f"settings.toml: {error}")
        return None


def remember_sim(sim: Sim, warn: Callable[[str], None]) -> None:
    """Store the player's simulator for later runs, and call `warn` if that fails."""
    remember_settings({"sim": sim.id}, warn, "Your sim")


def recording_sim(data_source: str, data_recorder: str) -> Sim | None:
    """Return the simulator that a Tacview recording's two properties name, or None if Tally does not know it."""
    for text in (data_source, data_recorder):
        for sim in SIMS.values():
            if sim.recording_pattern and re.match(sim.recording_pattern, text.strip(), re.IGNORECASE):
                return sim
    return None


def origin_text(model: Model) -> str:
    """Return a phrase naming the simulator that a model comes from or imitates, or "" if there is none.

    >>> [origin_text(BUILT_IN[each]) for each in ("serfoss", "lod-dot", "matched")]
    ['Falcon BMS', 'imitation of IL-2 1946', '']
    """
    return _ORIGINS.get(model, "")


def is_imitation(model: Model) -> bool:
    return origin_text(model).startswith("imitation")


def full_name(model: Model) -> str:
    """Return the model's name with the simulator that it stands for. Use this wherever its summary is not shown.

    >>> [full_name(BUILT_IN[each]) for each in ("serfoss", "lod-dot", "freefalcon", "matched")]
    ['Serfoss (Falcon BMS)', 'LOD dot (imitation of IL-2 1946)', 'FreeFalcon', 'Matched']
    """
    origin = origin_text(model)
    return model.name if origin in ("", model.name) else f"{model.name} ({origin})"


def short_name(model: Model) -> str:
    """Return a label for a narrow space. It starts with the model's simulator, so that truncating keeps that.

    >>> [short_name(BUILT_IN[each]) for each in ("serfoss", "dot-2", "matched")]
    ['Falcon BMS: Serfoss', 'Like DCS: Dot 2 px', 'Matched']
    """
    origin = origin_text(model).replace("imitation of", "Like")
    return model.name if origin in ("", model.name) else f"{origin}: {model.name}"


def origin_notes(models: Iterable[Model]) -> list[str]:
    """Return a list of one sentence that says which simulator each model stands for, or [] if none stands for any.

    >>> origin_notes(BUILT_IN[each] for each in ("serfoss", "matched", "dot"))
    ['Of these, serfoss is from Falcon BMS and dot is an imitation of DCS.']
    """
    clauses = [
        f"{model.id} is {'an' if is_imitation(model) else 'from'} {origin_text(model)}"
        for model in models
        if origin_text(model)
    ]
    return [f"Of these, {join_phrases(clauses)}."] if clauses else []


def built_in_ids_text() -> str:
    """Return the ids of the built-in models for a command's help, each with the simulator that it stands for."""
    origins = {model_id: origin_text(model) for model_id, model in BUILT_IN.items()}
    return ", ".join(f"{model_id} ({origin})" if origin else model_id for model_id, origin in origins.items())
