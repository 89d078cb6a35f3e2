"""This package judges screenshots: it measures how visible an aircraft is in a picture from any simulator.

Start with `measurement.py`, which gets the aircraft's pixels from `segmentation.py`, and then `real_pilot.py`. The page
in `page.py` uses both through `analysis.py`, as does `judging.py` for the command and the API.
"""
