"""This package decides which material covers each point of the ground, before light and haze are applied.

Start with `lookup.py`, which returns a palette index for each ray. `countryside.py`, `forest.py`, `desert.py`,
`snow.py`, `sea.py` and `airfield.py` each paint one kind of ground, and `terrain.py` arranges the land's tiles over the
world.

To add a surface, name it in `game.world.level.Surface`, write a module like `desert.py` that gives its palette and
paints one tile, and list that in `terrain.py`.
"""
