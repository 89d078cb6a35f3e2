"""Tally, an aircraft-visibility simulator.

    screen = tallysim.describe_screen("24-1080p", fov_deg=75)
    tallysim.predict("matched", screen).you.detect_m

load_model        a visibility model, by its id or from a file
describe_screen   a ready-made display, a monitor, a row of them or a headset
tabulate          a model's scale, contrast and dot at some ranges
predict           how far a real pilot sees an aircraft, and how far the player does
render_frame      one frame of a level or a recording
render_aircraft   one aircraft at a range
judge             how visible an aircraft is in any picture

Lengths are in metres, times in seconds and angles in degrees. Any bad argument or file raises InputError.
The names in __all__ are the API. The subpackages are Tally's insides, and change without notice.
"""

from importlib import import_module
from typing import TYPE_CHECKING

__version__ = "0.3.0"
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
        """Each name is imported on first use, since every command's launch passes through this file."""
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        lightest_first = "arguments.screens", "arguments.files", "features.explore.table", "features.advice.api"
        names = *lightest_first, "features.judge.api", "features.explore.frame"
        modules = (import_module(f".{each}", __name__) for each in names)
        return next(getattr(module, name) for module in modules if hasattr(module, name))

    def __dir__():
        return [*__all__, *(name for name in globals() if name.startswith("__"))]
