"""This package has one folder for each feature, which holds its logic, pages, output and command.

The engine imports none of them. `game/cli.py` lists their commands, and `game/app.py` puts them in the main menu.
"""
