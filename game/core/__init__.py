"""This package holds the utilities that the rest of Tally shares. It imports no other part of Tally.

Start with `errors.py` (errors that users see), `units.py` (quantities with units) and `toml_files.py` (reading files).
"""
