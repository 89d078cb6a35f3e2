"""Pieces of sentences."""

from collections.abc import Sequence


def listed(phrases: Sequence[str]) -> str:
    """
    >>> listed(["sky"]), listed(["sky", "land", "sea"])
    ('sky', 'sky, land and sea')
    """
    return " and ".join(filter(None, [", ".join(phrases[:-1]), phrases[-1]]))
