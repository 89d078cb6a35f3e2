"""These tests check that no part of the HUD hides another."""

import itertools

import pygame
import pytest


@pytest.mark.slow
@pytest.mark.parametrize("size", [(640, 480), (1366, 768), (1920, 1080)])
def test_with_everything_on_no_panel_or_label_overlaps_another(play, size):
    rig = play(size=size)
    rig.press("TAB", "l", "o", "g", "m", "h")
    for _ in range(5):
        rig.run(0.5, 0.1)
        rects = [rect for rect in rig.frame.panels if rect] + [rect for _, rect in rig.frame.labels]
        assert len(rects) > 7
        assert not any(one.colliderect(other) for one, other in itertools.combinations(rects, 2))


@pytest.mark.parametrize("keys", ["", "g", "gom"])
def test_the_inspector_never_covers_its_aircraft_or_another_panel(play, keys):
    rig = play(size=(640, 480))
    rig.press("TAB", "f", "p", *keys)
    rig.run(0.1)
    rig.game.following = False
    rig.game.camera_control.look(-20, -10)
    rig.press("t")
    assert not any(panel.collidepoint(rig.place_of(rig.game.selected)) for panel in rig.frame.panels)
    assert not any(one.colliderect(other) for one, other in itertools.combinations(rig.frame.panels, 2))


@pytest.mark.slow
@pytest.mark.parametrize("size", [(640, 480), (1366, 768), (1920, 1080)])
@pytest.mark.parametrize("keys", ["", "m", "o", "gom"])
def test_the_inspector_dodges_to_the_far_side_and_not_into_the_middle(play, size, keys):
    rig = play(size=size)
    rig.press("TAB", "f", "p", *keys)
    rig.run(0.1)
    home = max(rig.frame.panels, key=lambda panel: (panel.top < 30, panel.right))
    rig.game.following = False
    rig.game.camera_control.look(-24, -10)
    rig.press("t")
    assert home.collidepoint(rig.place_of(rig.game.selected))
    (moved,) = (panel for panel in rig.frame.panels if panel.size == home.size)
    assert moved.right < size[0] / 2
    assert not any(one.colliderect(other) for one, other in itertools.combinations(rig.frame.panels, 2))


@pytest.mark.slow
def test_the_inspector_leaves_most_of_a_small_replay_clear(play):
    rig = play("merge", (640, 480))
    rig.send(pygame.DROPFILE, file=str(rig.game.world.level.path.with_name("first-fight.acmi")))
    while rig.window.pages:
        rig.run(0)
    rig.run(0)
    plan = rig.window.painter.lay_out((640, 480), rig.game.frame_state(rig.game.sightlines()), rig.game.mode.overlay)
    inspector = plan.placement.inspector
    picture = plan.hit_map.viewports[0].rect
    assert 0 < inspector.width * inspector.height < picture.width * picture.height / 8
