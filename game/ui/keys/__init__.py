"""This package defines the player's commands and the keys that give them.

`commands.py` lists the commands. `bindings.py` holds the table of keys, and is the place to start reading.
`keyboard.py` adapts that table to the player's keyboard layout.
"""
