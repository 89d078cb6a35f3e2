"""This package reads gamepads, joysticks and head trackers. Start with `manager.py`."""
