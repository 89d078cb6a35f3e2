"""This package shows aircraft under each model: in a window (`mode.py`), or as a shot, sheet or table."""
