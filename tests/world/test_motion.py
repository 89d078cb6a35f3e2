"""These tests check the contract of every source of motion, and that the game copes with aircraft that come and go."""

from dataclasses import replace

import numpy as np
import pytest
from scenes import render, sight, still, world_of, write_level

from game.core.folders import files_by_id
from game.features.explore.figures import aircraft_figures
from game.world.level import load_level
from game.world.world import World


class Visitor:
    """Wraps a level's flights, so that the second exists only from 1 s to 2 s."""

    def __init__(self, routes):
        self._routes, self.fleet, self.tracks_m = routes, routes.fleet, []

    def at(self, time_s):
        present = np.ones(len(self.fleet), bool)
        present[1] = 1 <= time_s < 2
        return replace(self._routes.at(time_s), present=present)


@pytest.mark.parametrize("level", ["patrol", "coast", "merge", "parked"])
def test_velocity_is_the_rate_of_change_of_position(level):
    motion = World(load_level(str(files_by_id("level")[level]))).motion
    before, now, after = (motion.at(time_s) for time_s in (16.999, 17, 17.001))
    assert now.velocity_mps == pytest.approx((after.position_m - before.position_m) / 0.002, abs=1e-3)


def test_ids_differ_even_where_names_do_not(tmp_path):
    fleet = world_of(tmp_path, still(more='name = "Viper"\ncount = 2') + still(more='name = "Viper 1"')).fleet
    assert fleet.names[0] == fleet.names[2]
    assert len(set(fleet.ids)) == 3


def test_an_absent_aircraft_is_not_drawn(tmp_path):
    alone, both = (world_of(tmp_path, text) for text in (still(), still() + still(east=100)))
    world = World(both.level, Visitor(both.motion))
    for time_s, like in ((0, alone), (1.5, both), (2, alone)):
        assert (render(sight(world, time_s=time_s)) == render(sight(like))).all()


def test_an_absent_aircraft_is_not_selected_listed_or_mapped(play, tmp_path):
    rig = play(write_level(tmp_path, still() + still(east=100) + still(east=200)))
    rig.game.world = World(rig.game.world.level, Visitor(rig.game.world.motion))
    rig.game.selected = 0
    rig.press("TAB", "m")
    assert rig.game.selected == 2
    assert len(aircraft_figures(rig.frame.viewports[0].projection)) == 2
    assert rig.frame.positions_on_map(rig.frame.map).indices.tolist() == [0, 2]
