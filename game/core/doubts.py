"""The warning about a file, apart from the reader so that a command can hear it before that is imported."""


class DoubtWarning(UserWarning):
    """A file opens, but may not mean what its author meant."""
