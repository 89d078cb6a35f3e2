"""The top-down map."""

import numpy as np
import pytest
from scenes import NM, still, write_level


@pytest.mark.parametrize("presses", [1, 2], ids=["inset", "full"])
def test_aircraft_can_be_selected_on_the_map(play, tmp_path, presses):
    rig = play(write_level(tmp_path, still(north=3 * NM) + still(east=-4 * NM, north=-2 * NM)))
    rig.press(*"m" * presses)
    rect = rig.frame.map.rect
    px_per_nm = NM / rig.frame.map.m_per_px  # the map's middle lies between the two
    rig.click((rect.centerx - 2 * px_per_nm, rect.centery + 2.5 * px_per_nm))
    assert rig.game.selected == 1


@pytest.mark.parametrize("level", ["patrol", "parked", "coast", "ladder"])
@pytest.mark.parametrize("size", [(640, 480), (1366, 768)])
def test_the_map_opens_fitted_to_the_aircraft(play, level, size):
    rig = play(level, size)
    rig.press("m", "m")
    sheet, lines = rig.frame.map, rig.projection.lines
    places_px = sheet.to_px(*np.vstack([lines.scene.traffic.position_m, lines.camera.position_m]).T[:2]).T
    assert all(sheet.rect.inflate(-40, -60).collidepoint(each) for each in places_px.tolist())
    assert (np.ptp(places_px, axis=0) / size).max() > 0.7
