"""This module finds built-in and user models by id, and disambiguates models that share an id or a name."""

from collections.abc import Callable, Iterable
from dataclasses import replace

from ..core.errors import InputError
from ..core.folders import catalogue, locate
from .built_in import FORMULAS, MATCHED, MATCHED_ONLINE, TECHNIQUES
from .model import Model
from .namesakes import file_tags
from .own_model import load_model

BUILT_IN: dict[str, Model] = {model.id: model for model in (*FORMULAS, MATCHED, *TECHNIQUES, MATCHED_ONLINE)}
_MAX_SHORT_NAME_LENGTH = 16  # A longer name may be truncated on screen, so its tag goes in front.


def all_models(warn: Callable[[str], None]) -> list[Model]:
    """Return the built-in models, then those in the user's folder. An unusable file is skipped, with a warning."""
    models = list(BUILT_IN.values())
    for name, path in catalogue("model").items():
        try:
            if name in BUILT_IN:
                raise InputError(f"{path}: has the id of a built-in model. Rename the file.")
            models.append(load_model(path))
        except InputError as error:
            warn(f"{error} This model is left out.")
    return told_apart(models)


def find_model(name: str) -> Model:
    """Return the model with this id, in any letter case, or at this path. A file that has changed is read again."""
    model = BUILT_IN.get(name.strip().lower()) or load_model(locate("model", name, other_ids=BUILT_IN))
    return told_apart([model])[0]


def told_apart(models: Iterable[Model]) -> list[Model]:
    """Return the models, with a part of the file's path added to a user's model wherever its id or name clashes.

    A clash is with another of these models, or with any built-in model.
    """
    originals = [model.untagged or model for model in models]
    files = [str(model.path) if model.path else None for model in originals]
    pairs = list(zip(originals, files, strict=True))
    id_tags = file_tags([(model.id, file) for model, file in pairs], BUILT_IN)
    name_tags = file_tags([(model.name, file) for model, file in pairs], (model.name for model in BUILT_IN.values()))
    return [
        _with_tags(model, id_tags.get((model.id, file)), name_tags.get((model.name, file))) for model, file in pairs
    ]


def _with_tags(model: Model, id_tag: str | None, name_tag: str | None) -> Model:
    if not (id_tag or name_tag):
        return model
    name = model.name
    if name_tag:
        name = f"{name} ({name_tag})" if len(name) <= _MAX_SHORT_NAME_LENGTH else f"({name_tag}) {name}"
    return replace(model, id=id_tag or model.id, name=name, untagged=model)
