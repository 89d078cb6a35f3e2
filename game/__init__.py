"""This package is Tally, an aircraft-visibility simulator.

    screen = tallysim.describe_screen("24-1080p", fov_deg=75)
    tallysim.predict("matched", screen).you.detect_m

load_model        a way of drawing distant aircraft, by its id or from a file
describe_screen   a ready-made display, a monitor, a row of them or a headset
tabulate          a model's scale, contrast and dot at some ranges
predict           how far a real pilot sees an aircraft, and how far the player does
render_frame      one frame of a level or a recording
render_aircraft   one aircraft at a range
judge             how visible an aircraft is in any picture

Lengths are in metres, times in seconds and angles in degrees. Any bad argument or file raises InputError.
The names in __all__ are the API. The subpackages are internal, and may change without notice.
"""

import os
from importlib import import_module
from types import ModuleType
from typing import TYPE_CHECKING

__version__ = "0.6.0"
__all__ = [
    "DISPLAY_IDS",
    "MODEL_IDS",
    "Frame",
    "InputError",
    "Judgement",
    "Model",
    "Prediction",
    "Ranges",
    "ScreenSetup",
    "Verdict",
    "describe_screen",
    "judge",
    "load_model",
    "predict",
    "render_aircraft",
    "render_frame",
    "tabulate",
]

# This maps each name to its module. A name is imported on first use, because every command's launch runs this file.
_MODULES = {
    "DISPLAY_IDS": "arguments.screens",
    "MODEL_IDS": "arguments.files",
    "Frame": "features.explore.frame",
    "InputError": "core.errors",
    "Judgement": "features.judge.api",
    "Model": "models.model",
    "Prediction": "features.advice.api",
    "Ranges": "visibility.ranges",
    "ScreenSetup": "arguments.screens",
    "Verdict": "visibility.verdict",
    "describe_screen": "arguments.screens",
    "judge": "features.judge.api",
    "load_model": "arguments.files",
    "predict": "features.advice.api",
    "render_aircraft": "features.advice.api",
    "render_frame": "features.explore.frame",
    "tabulate": "features.explore.table",
}


def _import_quietly(module: str) -> ModuleType:
    """Import one of our modules. If that loads pygame, it prints no greeting and leaves the environment as it was."""
    unset = {"PYGAME_HIDE_SUPPORT_PROMPT", "SDL_VIDEO_X11_WMCLASS"}.difference(os.environ)
    os.environ.update(dict.fromkeys(unset, "1"))
    try:
        return import_module(f".{module}", __name__)
    finally:
        for variable in unset:
            os.environ.pop(variable, None)


if TYPE_CHECKING:
    from .arguments.files import MODEL_IDS, load_model
    from .arguments.screens import DISPLAY_IDS, ScreenSetup, describe_screen
    from .core.errors import InputError
    from .features.advice.api import Prediction, predict, render_aircraft
    from .features.explore.frame import Frame, render_frame
    from .features.explore.table import tabulate
    from .features.judge.api import Judgement, judge
    from .models.model import Model
    from .visibility.ranges import Ranges
    from .visibility.verdict import Verdict
else:

    def __getattr__(name):
        if name not in _MODULES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        module = _import_quietly(_MODULES[name])
        exports = {each: getattr(module, each) for each in _MODULES if _MODULES[each] == _MODULES[name]}
        if _MODULES[name].startswith("features."):
            for value in exports.values():
                value.__module__ = __name__  # A process that unpickles the value then imports it quietly too.
        globals().update(exports)
        return exports[name]

    def __dir__():
        return [*__all__, *(name for name in globals() if name.startswith("__"))]
