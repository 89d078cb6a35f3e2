"""This package draws the background: the sky, clouds, land and sea.

Start with `backdrop.py`, which casts one ray (`rays.py`) for each block of pixels and draws the layers in order:
`sky.py`, `ground.py`, `cloud_layer.py` and then the sun's glare (`sun/`). `land_cover/` decides which material lies
where on the ground, so a new kind of ground, such as desert or snow, belongs there.
"""
