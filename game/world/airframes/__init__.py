"""This package reads aircraft types (airframes) from their files and builds their meshes.

Start with `airframe.py`, which holds the file's schema and the `Airframe` class. `loft.py` turns the parts into a mesh.
"""
