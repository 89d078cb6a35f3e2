"""This package judges screenshots: it measures how visible an aircraft is in a picture from any simulator.

Start with `measurement.py`. The page in `page.py`, the command in `command.py` and the API in `api.py` all use it.
"""
