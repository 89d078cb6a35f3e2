"""This package holds the hunt: a game of finding an approaching bandit from the cockpit.

On the screen, a round of the hunt is called a sortie. Start with round.py for the rules, and mode.py for the play.
"""
