"""The following camera, the map as it opens, edited panes and the detail of a still picture."""

import json
import math
import warnings

import numpy as np
import pygame
import pytest
from scenes import render, sight, still, world_of, write_level

from game.cli.main import main
from game.optics.camera import Camera
from game.optics.screen import Screen


def overhead(aside_m, up_m=3150, view="free"):
    """Lead passes at 1 s, with Wing 40 m east of it."""
    text = f'[camera]\naltitude = "3000 m"\nview = "{view}"\nselect = "{"Me" if view == "cockpit" else "Lead"}"\n'
    for name, east_m in (("Lead", aside_m), ("Wing", aside_m + 40)):
        text += f'[[flight]]\nname = "{name}"\nposition = ["{east_m} m", "200 m"]\naltitude = "{up_m} m"\n'
        text += 'heading = 180\nspeed = "200 m/s"\n'
    return text + still(north=0, heading=0, more='name = "Me"') * (view == "cockpit")


@pytest.mark.parametrize("view", ["free", "cockpit"])
@pytest.mark.parametrize(("aside_m", "up_m"), [(0, 3150), (5, 3150), (-5, 2850), (0, 2850)])
def test_a_pass_overhead_or_below_turns_the_picture_smoothly_and_leaves_it_upright(play, tmp_path, view, aside_m, up_m):
    rig = play(write_level(tmp_path, overhead(aside_m, up_m, view)), (64, 48))
    rig.game.selected, rig.game.following, axes = 0, True, []
    for _ in range(240):
        rig.run(1 / 60, 1 / 60)
        axes.append(rig.projection.lines.camera.axes)
        assert (rig.projection.x_px[0], rig.projection.y_px[0]) == pytest.approx((32, 24), abs=0.01)
    cosines = (np.einsum("fij,fij->f", axes[1:], axes[:-1]) - 1) / 2  # of the whole rotation from frame to frame
    assert np.degrees(np.arccos(cosines.clip(-1, 1))).max() < 2.5  # the sight line alone swings 1.3° a frame
    assert axes[-1][0, 2] == 0
    assert axes[-1][2, 2] > 0


def test_a_level_pass_never_banks_the_picture(play, tmp_path):
    rig = play(write_level(tmp_path, overhead(5, 3000)), (64, 48))
    rig.game.following = True
    for _ in range(40):
        rig.run(0.05)
        assert rig.projection.lines.camera.axes[0, 2] == 0


@pytest.mark.parametrize("aside_m", [0, 5])
def test_shots_either_side_of_the_pass_are_alike(tmp_path, aside_m):
    def wing_bearing_deg(time_s):
        files = ["--out", str(tmp_path / "a.png"), "--json", str(tmp_path / "a.json")]
        assert main(["shot", write_level(tmp_path, overhead(aside_m)), "--follow", "--time", time_s, *files]) == 0
        lead, wing = json.loads((tmp_path / "a.json").read_text())["aircraft"]
        return math.degrees(math.atan2(wing["y_px"] - lead["y_px"], wing["x_px"] - lead["x_px"]))

    assert abs(wing_bearing_deg("0.992") - wing_bearing_deg("1.008")) < 3


@pytest.mark.parametrize("level", ["patrol", "parked", "coast", "ladder"])
@pytest.mark.parametrize("size", [(640, 480), (1366, 768)])
def test_the_map_opens_fitted_to_the_aircraft(play, level, size):
    rig = play(level, size)
    rig.press("m", "m")
    sheet, lines = rig.frame.map, rig.projection.lines
    places_px = sheet.to_px(*np.vstack([lines.scene.traffic.position_m, lines.camera.position_m]).T[:2]).T
    assert all(sheet.rect.inflate(-40, -60).collidepoint(each) for each in places_px.tolist())
    assert (np.ptp(places_px, axis=0) / size).max() > 0.7


def test_edited_panes_stay_among_the_layouts(play):
    rig = play()
    rig.press("c", "i", "7", "b")
    edited = list(rig.view.panes)
    rig.press("c")
    assert len(rig.view.panes) == 6
    rig.press("c", mod=pygame.KMOD_LSHIFT)
    assert rig.view.panes == edited
    rig.press("c", mod=pygame.KMOD_LSHIFT)
    assert len(rig.view.panes) == 2
    rig.press(*"c" * 7)  # once round, and on to them again
    assert rig.view.panes == edited


def test_a_slow_machine_draws_a_still_picture_in_full_detail(play):
    rig = play()
    rig.press("p")
    rig.run(1)
    fine = pygame.image.tobytes(rig.window.surface.subsurface(0, 300, 800, 150), "RGB")
    rig.loop.governor.coarseness = 3
    for turn_deg in (8, -8):
        rig.game.camera.look(turn_deg, 0)
        rig.press("SPACE")  # any input brings a frame
    assert pygame.image.tobytes(rig.window.surface.subsurface(0, 300, 800, 150), "RGB") != fine
    rig.run(0.5)
    assert pygame.image.tobytes(rig.window.surface.subsurface(0, 300, 800, 150), "RGB") == fine


@pytest.mark.parametrize("size", [(2, 900), (1, 16_384), (16_384, 1)])
def test_rays_that_graze_the_ground_on_a_sliver_of_a_screen_overflow_nothing(tmp_path, size):
    world = world_of(tmp_path, '[weather]\ncloud_base = "900 m"\n[scenery]\ncoast = "1 km"\nairfield = {}')
    with warnings.catch_warnings(action="error"):
        for up_m, pitch_deg, bank_deg in ((30_000, -90, 0), (30_000, -40, 30), (3000, -89, 0), (2, -90, 0)):
            camera = Camera.looking((0, 0, up_m), 20, pitch_deg, bank_deg)
            assert render(sight(world, camera, screen=Screen(*size, 150))).any(axis=2).all()
