"""This package is the command `check`, which validates a user's own files. All of it is in `command.py`."""
