"""This package decides which material covers each point of the ground, before light and haze are applied.

Start with `lookup.py`, which returns a palette index for each ray. `countryside.py`, `sea.py` and `airfield.py` each
paint one kind of ground, and `terrain.py` arranges the countryside's tiles over the world.

To add a kind of ground, such as forest, desert or snow, first give its colours to `palette.py`. If it comes in tiles,
paint them in `countryside.py` and place them in `terrain.py`. If it needs its own texture, give it a module like
`sea.py` and call that from `lookup.py`.
"""
