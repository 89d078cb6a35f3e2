"""This package turns the arguments of the API and the command line into values that the features can trust.

Start with `checks.py`, which checks the API's arguments and lets an error name either a parameter or its option.
`files.py`, `recordings.py`, `screens.py` and `pictures.py` each handle one kind of argument. For the command line,
`parser.py` sets up argparse, the `options.py` files add the shared options, and `numbers.py` parses typed numbers.
"""
