"""The one error that users see."""

import difflib
from collections.abc import Iterable


class InputError(ValueError):
    """A mistake that the user can mend. The message names the cause and the fix."""


def quoted(value: object) -> str:
    """A user's value, short and printable enough to repeat in a message."""
    text = "".join(char if char.isprintable() else " " for char in str(value)[:61])
    return f'"{text[:57]}..."' if len(text) > 60 else f'"{text}"'


def suggest(wrong: str, names: Iterable[str]) -> str:
    """The fix for a name that does not exist: the nearest one, then all of them."""
    choices = list(names)
    nearest = difflib.get_close_matches(wrong[:100].lower(), choices, n=1)
    guess = f'Did you mean "{nearest[0]}"? ' if nearest else ""
    return f"{guess}Choose from: {', '.join(choices)}."
