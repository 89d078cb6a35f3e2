"""This package replays a Tacview recording, and finds when each aircraft could be seen from one cockpit.

`tacview/` reads the file, and `pair_visibility.py` works out when the pilot could see one other aircraft. `mode.py`
shows that analysis in a window, and `command.py` writes it as a report. In this package, a "pair" is the pilot's
aircraft and one other, and a "contact" is that other aircraft, with its analysis.
"""
