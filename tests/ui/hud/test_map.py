"""These tests check the top-down map."""

from copy import deepcopy

import numpy as np
import pygame
import pytest
from scenes import NM, still, write_level

from game.ui.hud.frame_state import Overlay


@pytest.mark.parametrize("presses", [1, 2], ids=["inset", "full"])
def test_aircraft_can_be_selected_on_the_map(play, tmp_path, presses):
    rig = play(write_level(tmp_path, still(north=3 * NM) + still(east=-4 * NM, north=-2 * NM)))
    rig.press(*"m" * presses)
    x_px, y_px = rig.frame.map.to_px(0, 0)
    px_per_nm = NM / rig.frame.map.m_per_px
    rig.click((x_px - 4 * px_per_nm, y_px + 2 * px_per_nm))
    assert rig.game.selected == 1


@pytest.mark.parametrize("level", ["patrol", "parked", "coast", "ladder"])
@pytest.mark.parametrize("size", [(640, 480), (1366, 768)])
def test_the_map_opens_fitted_to_the_aircraft(play, level, size):
    rig = play(level, size)
    rig.press("m", "m")
    sheet, sightlines = rig.frame.map, rig.projection.sightlines
    places_px = sheet.to_px(*np.vstack([sightlines.scene.traffic.position_m, sightlines.camera.position_m]).T[:2]).T
    assert all(sheet.rect.inflate(-40, -60).collidepoint(each) for each in places_px.tolist())
    assert (np.ptp(places_px, axis=0) / size).max() > 0.5


@pytest.mark.slow
@pytest.mark.parametrize("level", ["patrol", "parked", "coast", "ladder", "merge", "closing-in"])
@pytest.mark.parametrize("keys", ["l TAB m m", "l m m TAB"])
def test_no_panel_hides_an_aircraft_or_the_camera(play, level, keys):
    rig = play(level, (640, 480))
    rig.game.announce_level()
    rig.press(*keys.split())
    sightlines = rig.projection.sightlines
    places_px = rig.frame.map.to_px(
        *np.vstack([sightlines.scene.traffic.position_m, sightlines.camera.position_m]).T[:2]
    ).T
    assert not any(panel.collidepoint(each) for each in places_px.tolist() for panel in rig.frame.panels)
    assert rig.game.selected in dict(rig.frame.labels)


def test_a_tight_formation_has_one_label(play):
    rig = play("patrol", (640, 480))
    rig.press("l", "TAB", "m", "m")
    flights = [rig.game.world.fleet.names[index].split()[0] for index, _ in rig.frame.labels]
    assert sorted(flights) == ["Cobra", "Eagle", "Falcon", "Fishbed", "Flanker", "Hornet", "Texaco", "Viper"]


def test_a_map_that_the_player_has_moved_stays_put(play):
    rig = play("patrol", (640, 480))
    rig.press("m", "m", "]")
    before = rig.frame.map
    rig.game.announce_level()
    rig.press("TAB")
    assert rig.frame.map == before


@pytest.mark.parametrize("mode", ["inset", "full"])
def test_the_map_is_fitted_by_layout_and_painting_leaves_the_view_alone(play, mode):
    rig = play("patrol")
    painter = rig.window.painter
    surface = rig.window.surface
    rig.view.map.show(mode)
    plan = painter.lay_out(surface.size, rig.game.frame_state(rig.game.sightlines()), Overlay())
    assert rig.view.map.fitted

    rig.view.map.show(mode)  # If painting fitted the map, it would do so now.
    before = deepcopy(rig.view.map), dict(vars(rig.view))
    surface.fill("magenta")
    hit_map = painter.paint(surface, plan)
    assert (rig.view.map, vars(rig.view)) == before
    assert surface.get_at(hit_map.map.rect.center) != pygame.Color("magenta")
