"""This package holds the drill: a four-way forced-choice test of how far the player sees an aircraft.

Start with round.py for the trials, staircase.py for the statistics, and mode.py for the way into the drill.
"""
