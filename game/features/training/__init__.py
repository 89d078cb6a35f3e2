"""This package holds the two kinds of training: the drill, which measures the player's range, and the hunt, a game.

Start with round.py, which defines a round and its results. answers.py stores the answers, and history.py reads them
back. setup_page.py and results_page.py are the pages before and after a round. drill/ and hunt/ extend these.
"""
