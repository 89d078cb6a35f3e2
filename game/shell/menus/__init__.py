"""This package holds the menus that every mode shares. The main menu, which names the features, is in `game/app.py`."""
