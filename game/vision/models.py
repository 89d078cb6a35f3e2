"""Every model, by id."""

from ..errors import InputError, quoted, suggest
from .formulas import FORMULAS
from .model import Model

BUILT_IN: dict[str, Model] = {model.id: model for model in FORMULAS}


def all_models() -> list[Model]:
    return list(BUILT_IN.values())


def find_model(name: str) -> Model:
    wanted = name.strip().lower()
    if wanted not in BUILT_IN:
        raise InputError(f"there is no model {quoted(name)}. {suggest(wanted, BUILT_IN)}")
    return BUILT_IN[wanted]
