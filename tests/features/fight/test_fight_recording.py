"""These tests check that a fight's recording says where the player looked."""

import math
import re

import numpy as np
import pygame
import pytest
from staged_fights import begin

from game.optics.camera import HeadPose


def player_lines(fight):
    """Return the properties on each of the player's lines."""
    lines = [line for line in fight.recorder.text().splitlines() if line.startswith("101,")]
    return [dict(re.findall(r"(\w+)=([^,]*)", line)) for line in lines]


def head_deg(properties):
    return [float(properties[f"PilotHead{angle}"]) for angle in ("Yaw", "Pitch", "Roll")]


@pytest.mark.parametrize("seed", range(3))
def test_the_head_is_recorded_from_the_nose_in_any_attitude(play, monkeypatch, seed):
    yaw_deg, pitch_deg, roll_deg = np.random.default_rng(seed).uniform((-179, -80, -40), (179, 80, 40))
    rig, fight = begin(play, (64, 48), seed=seed)
    monkeypatch.setattr(rig.desktop.devices, "apply", lambda _: None)
    rig.game.camera_control.look(yaw_deg, pitch_deg)
    rig.game.camera_control.tracked = HeadPose(roll_deg=roll_deg)
    rig.game.stick_filter.joystick = 0.5, 0.7
    rig.run(0.5, 0.1)
    lines = player_lines(fight)
    assert head_deg(lines[-1]) == pytest.approx([yaw_deg, pitch_deg, roll_deg], abs=0.06)
    assert head_deg(lines[0]) == [0, 0, 0]
    assert fight.recorder.text().count("PilotHeadYaw") == len(lines)


def test_the_field_of_view_is_recorded_when_it_changes(play):
    rig, fight = begin(play, (320, 240))
    rig.run(0.3, 0.1)
    rig.key(pygame.KEYDOWN, "z")
    rig.run(0.3, 0.1)
    wide, zoomed = (each for each in player_lines(fight) if "TallyFieldOfView" in each)
    assert (wide["TallyFieldOfView"], zoomed["TallyFieldOfView"]) == ("60.0|46.8", "15.0|11.3")
    gauges_px = rig.frame.viewports[0].rect.bottom - 120
    assert math.tan(math.radians(float(wide["TallyViewBelow"]))) == pytest.approx(gauges_px / 277.1, abs=0.002)
