"""Tells apart models that share an id or a name, by as little of their files' paths as will do."""

import os
from collections.abc import Collection, Iterable

Named = tuple[str, str | None]  # an id or a name, and the file of a user's own model


def file_tags(named: Collection[Named], reserved: Iterable[str]) -> dict[Named, str]:
    """The end of the path, for each file whose word is reserved or is another's too, in any letter case."""
    owners: dict[str, set[str | None]] = {word.casefold(): {None} for word in reserved}
    for word, file in named:
        owners.setdefault(word.casefold(), set()).add(file)
    clashing = {(word, file) for word, file in named if file and len(owners[word.casefold()]) > 1}
    parts = {file: _parts(file) for _, file in clashing}

    def tag(file: str) -> str:
        mine, others = parts[file], [each for other, each in parts.items() if other != file]
        unique = (count for count in range(1, len(mine)) if all(each[-count:] != mine[-count:] for each in others))
        return "/".join(mine[-next(unique, len(mine)) :])

    return {(word, file): tag(file) for word, file in clashing}


def _parts(file: str) -> list[str]:
    """Reports get posted, so the user's home is written ~. A stored path may come from another system."""
    file, home = (each.replace("\\", "/").rstrip("/") for each in (file, os.path.realpath(os.path.expanduser("~"))))  # noqa: PTH111 (never raises)
    return (f"~{file.removeprefix(home)}" if file.startswith(f"{home}/") else file).split("/")
