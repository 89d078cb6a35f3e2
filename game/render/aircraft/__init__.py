"""This package draws aircraft and their shadows.

The plainest definition of which face a pixel shows is the ray caster in `tests/render/test_picture.py`, against which
`scanline.py` is tested. `draw.py` chooses one of three faster rasterisers by an aircraft's width on the screen. Read
them in this order:

1. `scanline.py` and `spans.py` draw aircraft over 200 px wide, by exact scanline hidden-surface removal.
2. `supersampling.py` draws aircraft from 45 to 200 px wide, with a supersampled depth buffer.
3. `splat.py` draws aircraft up to 48 px wide by splatting patches, which `patches.py` builds and `patch_cache.py`
   stores.

The first two take projected faces from `faces.py`. All three read a `Batch` (`batch.py`), and share the lighting of
`shading.py` and the haze of `air.py`. The last two produce fragments, which `composite.py` blends onto the scenery
together with `dots.py` and `glints.py`. `shadows.py` is a separate pass that runs before the aircraft are drawn.

While a window's picture moves, `sprites.py` and the sprites of `silhouettes.py` stand in for most of that work.
`textures.py` maps both kinds onto the screen.
"""
