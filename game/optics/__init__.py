"""This package models how the world reaches the eye: the camera, the screen and monitor, daylight and haze.

It draws nothing. Start with `camera.py` and `screen.py` for the geometry, and then `sightlines.py`, which gives the
range and the haze of each aircraft. `settings.py` stores the player's description of their monitor.
"""
