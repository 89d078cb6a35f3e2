"""This package is the command `check`, which validates a user's own files. Start with `command.py`."""
