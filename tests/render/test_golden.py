"""These tests compare whole pictures with stored ones. They detect a change, but not whether a picture is right.

After a deliberate change, look at the differences, then store the new ones: pytest -k golden --remake-golden
"""

import shlex

import numpy as np
import pygame
import pytest
from places import DATA
from scenes import rgb

from game.cli import main

GOLDEN = DATA / "golden"
# The pictures have no text, because text differs between releases of the font library.
SHOTS = {
    "patrol": "patrol",
    "matched": "patrol --model matched --fov 30 --select 'Viper 1' --follow --time 5",
    "tanker": "patrol --model sanpat2 --fov 5 --select Texaco --follow --haze smooth",
    "parked": "parked",
    "large": "parked --fov 5 --select 'Texaco 1' --follow",
    "giant": "ladder --fov 5 --select 'Side 1' --follow",
    "coast": "coast --model fading-dot",
    "flat": "coast --model contact --no-textures",
    "haze": "closing-in --time 100 --model contrast --fov 20",
    "ladder": "ladder --model aliased --fov 25",
    "cockpit": "patrol --view cockpit --select 'Viper 4' --fov 85 --time 50",
    "panes": "patrol --select Texaco --follow --compare none,lod-dot@1920x1080,serfoss@3840x2160@40",
}


@pytest.mark.parametrize("name", SHOTS)
def test_golden(name, tmp_path, request):
    stored = GOLDEN / f"{name}.png"
    made = tmp_path / "made.png"
    assert main(["shot", *shlex.split(SHOTS[name]), "--size", "480x270", "--no-hud", "--out", str(made)]) == 0
    if request.config.getoption("remake_golden"):
        stored.write_bytes(made.read_bytes())
    difference = np.abs(rgb(pygame.image.load(made)).astype(int) - rgb(pygame.image.load(stored))).max(axis=2)
    shown = np.minimum(8 * difference, 255).T[..., None].repeat(3, axis=2)
    pygame.image.save(pygame.surfarray.make_surface(shown), tmp_path / "difference.png")
    # Another processor may round a ray into the next texel, or a colour into the next byte.
    assert (difference > 1).sum() <= 16, f"see {tmp_path}"
