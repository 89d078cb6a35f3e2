"""This package defines models: the formulas by which a spotting aid enlarges, darkens or marks a distant aircraft.

Start with `model.py`. `model_file.py` reads a model from TOML, and `catalogue.py` finds one by its id. A formula's text
passes through `tokens.py` and `parser.py` to become a `syntax_tree.py` tree, which `evaluator.py` runs on arrays.
"""
