"""Tally, an aircraft-visibility simulator."""

import os

__version__ = "0.2.0"

# These are read on import, so they are set before any module of ours loads pygame or numpy.
os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")  # standard output is for data
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # our matrices are tiny; more threads only spin
os.environ.setdefault("SDL_VIDEO_X11_WMCLASS", "tallysim")  # the name by which the desktop groups our windows
os.environ.setdefault("SDL_VIDEO_WAYLAND_WMCLASS", "tallysim")
