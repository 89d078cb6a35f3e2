"""This package reads gamepads, joysticks and head trackers."""
