"""Imports pygame without its greeting, and without the window class that it would leave in the environment."""

import os
from importlib import import_module

_unset = {"PYGAME_HIDE_SUPPORT_PROMPT", "SDL_VIDEO_X11_WMCLASS"}.difference(os.environ)
os.environ.update(dict.fromkeys(_unset, "1"))
try:
    import_module("pygame")
finally:
    for _name in _unset:
        del os.environ[_name]
