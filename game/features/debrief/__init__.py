"""This package replays a Tacview recording, and finds when each aircraft could be seen from one cockpit.

`tacview/` reads the file, and `pair_visibility.py` holds the analysis of one pair of aircraft. `mode.py` shows that analysis in
a window, and `command.py` writes it as a report.
"""
