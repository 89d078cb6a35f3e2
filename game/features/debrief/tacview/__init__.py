"""This package reads and writes Tacview (ACMI) recordings.

The manual's page on recordings says how they are interpreted.
Start with `reader.py`, which runs the steps in order: `source.py` gives the text, `parser.py` parses it into the
objects of `tracks.py`, `type_mapping.py` chooses airframes, `presence.py` says when each aircraft is there, and
`trajectories.py` builds smooth motion on the map of `flat_world.py`. Then `survey.py` gathers evidence about the
ground, which `terrain.py` joins to the maps of `earth.py`, and `ground.py` puts under the aircraft. The result is the
`Recording` of `recording.py`. `writer.py` writes a recording.
"""
