"""This module finds built-in and user models by id, and disambiguates models that share an id or a name."""

import os
from collections.abc import Callable, Collection, Iterable
from dataclasses import replace

from ..core.errors import InputError
from ..core.folders import files_by_id, locate_file
from .built_in import MATCHED, MATCHED_ONLINE, SCALING_MODELS, TECHNIQUE_MODELS
from .model import Model
from .model_file import load_model_file

LabelAndFile = tuple[str, str | None]  # The label is a model's id or name. The file is None for a built-in model.


def disambiguating_suffixes(labelled: Collection[LabelAndFile], reserved: Iterable[str]) -> dict[LabelAndFile, str]:
    """Return the shortest unique path suffix for each (label, file) pair whose label clashes.

    A label clashes if it is in `reserved` or also belongs to another file, ignoring letter case.
    """
    owners: dict[str, set[str | None]] = {label.casefold(): {None} for label in reserved}
    for label, file in labelled:
        owners.setdefault(label.casefold(), set()).add(file)
    clashing = {(label, file) for label, file in labelled if file and len(owners[label.casefold()]) > 1}
    parts = {file: _path_parts(file) for _, file in clashing}

    def unique_suffix(file: str) -> str:
        own_parts = parts[file]
        others = [each for other, each in parts.items() if other != file]
        unique_lengths = (n for n in range(1, len(own_parts)) if all(each[-n:] != own_parts[-n:] for each in others))
        return "/".join(own_parts[-next(unique_lengths, len(own_parts)) :])

    return {(label, file): unique_suffix(file) for label, file in clashing}


def _path_parts(file: str) -> list[str]:
    """Split a path at either kind of slash, because a stored path may come from another operating system.

    The user's home folder becomes ~, because people post their reports in public.
    """
    home = os.path.realpath(os.path.expanduser("~"))  # noqa: PTH111 (never raises)
    file, home = (each.replace("\\", "/").rstrip("/") for each in (file, home))
    return (f"~{file.removeprefix(home)}" if file.startswith(f"{home}/") else file).split("/")


BUILT_IN: dict[str, Model] = {
    model.id: model for model in (*SCALING_MODELS, MATCHED, *TECHNIQUE_MODELS, MATCHED_ONLINE)
}
# A longer name may be truncated on screen, so the part of its path that disambiguates it goes in front.
_MAX_SHORT_NAME_LENGTH = 16


def all_models(warn: Callable[[str], None]) -> list[Model]:
    """Return the built-in models, then those in the user's folder. An unusable file is skipped, with a warning."""
    models = list(BUILT_IN.values())
    for name, path in files_by_id("model").items():
        try:
            if name in BUILT_IN:
                raise InputError(f"{path}: has the id of a built-in model. Rename the file.")
            models.append(load_model_file(path))
        except InputError as error:
            warn(f"{error} This model is left out.")
    return disambiguate(models)


def find_model(name: str) -> Model:
    """Return the model with this id, in any letter case, or at this path. A file that has changed is read again."""
    model = BUILT_IN.get(name.strip().lower()) or load_model_file(locate_file("model", name, other_ids=BUILT_IN))
    return disambiguate([model])[0]


def disambiguate(models: Iterable[Model]) -> list[Model]:
    """Return the models, with a part of the file's path added to a user's model wherever its id or name clashes.

    A clash is with another of these models, or with any built-in model.
    """
    originals = [model.original or model for model in models]
    files = [str(model.path) if model.path else None for model in originals]
    pairs = list(zip(originals, files, strict=True))
    id_tags = disambiguating_suffixes([(model.id, file) for model, file in pairs], BUILT_IN)
    name_tags = disambiguating_suffixes(
        [(model.name, file) for model, file in pairs], (model.name for model in BUILT_IN.values())
    )
    return [
        _with_tags(model, id_tags.get((model.id, file)), name_tags.get((model.name, file))) for model, file in pairs
    ]


def _with_tags(model: Model, id_tag: str | None, name_tag: str | None) -> Model:
    if not (id_tag or name_tag):
        return model
    name = model.name
    if name_tag:
        name = f"{name} ({name_tag})" if len(name) <= _MAX_SHORT_NAME_LENGTH else f"({name_tag}) {name}"
    return replace(model, id=id_tag or model.id, name=name, original=model)
