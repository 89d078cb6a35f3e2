"""This package exports a model as a function in another programming language, or as a TOML file to edit.

Start with `command.py`. `specification.py` says what the function must compute, `lowering.py` rewrites that for one of
the languages in `languages.py`, and `printer.py` prints it.
"""
