"""This package builds and draws the pilot's own aircraft: the inside of the cockpit, and the airframe round it.

`interior.py` models each cockpit with `mesh_builder.py`, `surroundings.py` joins it to the airframe, and `draw.py`
rasterises the result.
"""
