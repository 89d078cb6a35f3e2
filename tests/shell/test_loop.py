"""These tests check when the loop draws a frame, and in what detail."""

from unittest.mock import Mock

import pygame
import pytest

from game.optics.camera import HeadPose


def test_nothing_is_drawn_while_paused_and_still_or_minimised(play):
    rig = play()
    assert rig.run(0.2)
    rig.send(pygame.WINDOWMINIMIZED)
    assert not rig.run(0.2)
    rig.send(pygame.WINDOWRESTORED)
    rig.press("p")
    rig.run(0.5)
    assert not rig.run(1)


def test_a_level_in_which_nothing_moves_is_drawn_only_when_the_view_changes(play):
    rig = play("parked")
    rig.run(0.5)
    assert not rig.run(1)
    rig.game.camera_control.look(1, 0)
    assert rig.run(0.05)


def test_a_slow_machine_draws_a_still_picture_in_full_detail(play):
    rig = play()
    rig.press("p")
    rig.run(1)
    fine = pygame.image.tobytes(rig.window.surface.subsurface(0, 300, 800, 150), "RGB")
    rig.loop.governor.coarseness = 3
    for turn_deg in (8, -8):
        rig.game.camera_control.look(turn_deg, 0)
        rig.press("F9")  # Any input causes a redraw.
    assert pygame.image.tobytes(rig.window.surface.subsurface(0, 300, 800, 150), "RGB") != fine
    rig.run(0.5)
    assert pygame.image.tobytes(rig.window.surface.subsurface(0, 300, 800, 150), "RGB") == fine


def test_a_tracked_lean_is_drawn_during_a_pause(play):
    rig = play("merge", (320, 240))
    rig.press("p")
    rig.run(0.5)
    upright = rig.projection.sightlines.camera.head_m
    rig.desktop.devices.tracker = Mock(head=lambda elapsed_s: HeadPose(0.1))
    assert rig.run(0.05) and rig.projection.sightlines.camera.head_m[0] == pytest.approx(upright[0] + 0.1)
