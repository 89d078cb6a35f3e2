"""This package is the one-against-one fight. `duel.py` has the rules, and `mode.py` plays them in a window."""
