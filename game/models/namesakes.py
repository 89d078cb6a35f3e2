"""This module disambiguates models that share an id or a name, using the shortest unique end of each file's path."""

import os
from collections.abc import Collection, Iterable

LabelAndFile = tuple[str, str | None]  # The label is a model's id or name. The file is None for a built-in model.


def file_tags(labelled: Collection[LabelAndFile], reserved: Iterable[str]) -> dict[LabelAndFile, str]:
    """Return the shortest unique path suffix for each (label, file) pair whose label clashes.

    A label clashes if it is in `reserved` or also belongs to another file, ignoring letter case.
    """
    owners: dict[str, set[str | None]] = {label.casefold(): {None} for label in reserved}
    for label, file in labelled:
        owners.setdefault(label.casefold(), set()).add(file)
    clashing = {(label, file) for label, file in labelled if file and len(owners[label.casefold()]) > 1}
    parts = {file: _path_parts(file) for _, file in clashing}

    def unique_suffix(file: str) -> str:
        own_parts, others = parts[file], [each for other, each in parts.items() if other != file]
        unique_lengths = (n for n in range(1, len(own_parts)) if all(each[-n:] != own_parts[-n:] for each in others))
        return "/".join(own_parts[-next(unique_lengths, len(own_parts)) :])

    return {(label, file): unique_suffix(file) for label, file in clashing}


def _path_parts(file: str) -> list[str]:
    """Split a path at either kind of slash, because a stored path may come from another operating system.

    The user's home folder becomes ~, because people post their reports in public.
    """
    file, home = (each.replace("\\", "/").rstrip("/") for each in (file, os.path.realpath(os.path.expanduser("~"))))  # noqa: PTH111 (never raises)
    return (f"~{file.removeprefix(home)}" if file.startswith(f"{home}/") else file).split("/")
