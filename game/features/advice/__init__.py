"""This package holds the `report` command and the "Find my settings" page.

The `report_*` modules rank the spotting models for one screen: start with `report_document.py`, and add a column in
`report_columns.py`. The `sim_*` modules advise the player of one simulator (`report --sim`): start with
`sim_advice.py`. `command.py`, `page.py` and `api.py` are the ways in from the terminal, the game and Python.
"""
