"""This package says what is where at a given time: levels, weather, aircraft types and their motion.

It draws nothing. Start with `level.py`, which reads a level file, and then `world.py`, which turns a level and a time
into a `Scene`. Positions are in metres east, north and up.
"""
