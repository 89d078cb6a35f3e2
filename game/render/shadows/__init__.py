"""This package draws the shadows of aircraft on the ground. Start with `draw.py`."""
