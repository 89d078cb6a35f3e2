"""This package is the interface toolkit, which knows nothing of any feature.

`text.py` draws text, and the widgets, page layout, menus and plots are built on it. `view.py` holds what each window
shows of the flight, `hud/` draws that, and `keys/` holds the commands and their key bindings. To write a page, start at
`page.py`. To change what is drawn over the flight, start at `hud/__init__.py`.
"""
