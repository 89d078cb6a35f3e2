"""Every model, by id."""

from collections.abc import Callable

from ..errors import InputError
from ..folders import catalogue, locate
from .formulas import FORMULAS
from .matched import MATCHED
from .model import Model
from .own_model import load_model
from .techniques import TECHNIQUES

BUILT_IN: dict[str, Model] = {model.id: model for model in (*FORMULAS, MATCHED, *TECHNIQUES)}


def all_models(tell: Callable[[str], None]) -> list[Model]:
    """Ours, then those in the user's folder. A file that cannot be used is left out, and `tell` is told why."""
    models = list(BUILT_IN.values())
    for name, path in catalogue("model").items():
        try:
            if name in BUILT_IN:
                raise InputError(f"{path}: has the id of a built-in model. Rename the file.")
            models.append(load_model(path))
        except InputError as error:
            tell(f"{error} This model is left out.")
    return models


def find_model(name: str) -> Model:
    """By an id in any letter case, or a path. An edited file is read again."""
    return BUILT_IN.get(name.strip().lower()) or load_model(locate("model", name, other_ids=BUILT_IN))
