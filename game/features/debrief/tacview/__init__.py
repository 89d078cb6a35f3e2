"""This package reads and writes Tacview (ACMI) recordings. docs/recordings.md describes how they are interpreted.

Start with `reader.py`, which runs the steps in order: `source.py` gives the text, `parser.py` parses it,
`type_mapping.py` chooses airframes, and `trajectories.py` builds smooth motion over the ground of `flat_world.py`.
The result is the `Recording` of `recording.py`. `writer.py` writes a recording.
"""
