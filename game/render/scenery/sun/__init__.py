"""This package draws the effects that depend on the direction of the sun.

Start with `bearings.py`, whose colour tables the sky, the ground and the clouds all use. `glare.py` draws the sun's
disc and its veiling glare, and `water_reflections.py` draws the reflections of the sun and the horizon.
"""
