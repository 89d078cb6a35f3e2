"""This package runs the game's windows: the main loop, modes, input, menus and the reloading of edited files.

It imports no feature. Start with `loop.py`, which gives the order of a frame, and then read `mode.py`.
"""
