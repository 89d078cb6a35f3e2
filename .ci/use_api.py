"""This script uses the API as a sim developer would. CI runs it, and mypy checks it, against the installed package."""

from pathlib import Path
from typing import assert_type

import numpy as np
import tallysim
from numpy.typing import NDArray

screen = tallysim.describe_screen("laptop-14", fov_deg=75)
model = tallysim.load_model("serfoss")
seen = tallysim.predict(model, screen, aspect="top")
assert 0 < assert_type(seen.you.detect_m, float) < 2 * seen.real.detect_m
assert assert_type(tallysim.tabulate(model, np.array([5556.0]), screen)[0]["scale"], float) > 2

frame = tallysim.render_frame([model, "none"], "first-fight", screen, time_s=5)
assert assert_type(frame.pixels, NDArray[np.uint8]).shape == (768, 1366, 3)
assert assert_type(frame.aircraft[1]["range_m"], float) > 0
Path("frame.png").write_bytes(frame.png())
assert tallysim.judge(tallysim.render_aircraft(model, 2000, screen), (80, 80), screen).margin > 1

try:
    tallysim.predict(model, aspect="below")  # type: ignore[arg-type]  # mypy fails if it sees no mistake here
except tallysim.InputError:
    pass
else:
    raise AssertionError("a bad aspect was taken")
