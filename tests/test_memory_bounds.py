"""These tests count the bytes that long play leaves in the game's caches. `soak.py` measures the whole process."""

import gc
import tracemalloc
import weakref

import numpy as np
import pygame
import pytest

from game.eye import background, spectrum
from game.eye.sensitivity import CHANNELS
from game.render.aircraft.patch_cache import PatchCache, nearest_views
from game.render.aircraft.patches import TIERS, PatchTree
from game.ui import text, widgets
from game.visibility import occlusion
from game.world.airframes.airframe import load_airframe
from game.world.haze_table import BUILT_IN_TABLE
from game.world.level import load_level


def bytes_left_by(action):
    """Return how many of the bytes that Python and numpy allocate during an action are still held after it."""
    tracemalloc.start()
    try:
        action()
        return tracemalloc.get_traced_memory()[0]
    finally:
        tracemalloc.stop()


def test_the_filters_for_many_sizes_of_crop_take_under_3_6_mb():
    def make_filters():
        for side_px in range(150, 170):
            spectrum.csf_filter_for(CHANNELS[0], (side_px, side_px), 0.02)
            background._inverse_basis(2 * side_px)

    assert 1e6 < bytes_left_by(make_filters) < 3.6e6


def test_the_band_filters_for_many_sizes_of_background_take_under_1_6_mb():
    def make_filters():
        for terms in range(90, 100):
            background._band_filters((terms / 60, terms / 60), (terms, terms))

    assert 3e5 < bytes_left_by(make_filters) < 1.6e6


def test_the_pictures_of_text_and_panels_take_under_2_mb_together():
    pictures = weakref.WeakSet()
    for number in range(60):
        pictures.add(text._render_line(f"{number} " * 30, 24, text.WHITE, False))
        pictures.add(widgets._render_panel((400 + number, 100), 4, 205))
        pictures.add(widgets._render_chip(f"Key {number}", 24, text.SLATE, text.WHITE))
        assert sum(4 * each.width * each.height for each in pictures) < 2e6
    assert len(pictures) > 10


def test_the_cockpit_edges_for_many_positions_of_the_head_are_bounded():
    airframe = load_airframe("f16")
    occlusion._cockpit_edge_planes(airframe, (0, 0, 0))
    for edges_for, count, max_bytes in (
        (occlusion._reused_edge_planes, 220, 3.1e6),
        (occlusion._recent_edge_planes, 20, 1e5),
    ):
        arrays = [weakref.ref(edges_for(airframe, (step / 2000, 0, 0))) for step in range(count)]
        assert 0 < sum(each().nbytes for each in arrays if each() is not None) < max_bytes


def test_a_prediction_that_is_no_longer_wanted_frees_its_scene(play):
    rig = play("merge", (64, 48))
    queue = rig.game.predictions
    queue.ranges(rig.projection, 1)
    queue.work()
    projection = weakref.ref(rig.projection)
    for _ in range(4):
        rig.send(pygame.WINDOWEXPOSED)
    gc.collect()
    assert projection() is None


@pytest.fixture
def measured_trees(monkeypatch):
    """Return a list that gains a weak reference to the patch tree each time that a view is measured."""
    trees = []
    measure = PatchTree.measure
    monkeypatch.setattr(PatchTree, "measure", lambda *given: trees.append(weakref.ref(given[0])) or measure(*given))
    return trees


def test_the_patch_cache_frees_other_airframes_and_keeps_the_rest_unchanged(measured_trees):
    cache = PatchCache(BUILT_IN_TABLE)
    dropped, kept = airframes = load_airframe("c172"), load_airframe("f16")
    lod = TIERS[0].lods[-1]

    def contents(airframe):
        tree = cache.shape_ids((airframe,))[:1] * len(TIERS)
        slots, _ = cache.look_up(nearest_views(tree, np.array([[0.6], [0.7], [0.4]], np.float32))[0], draft=False)
        parts = cache.measurements(lod, slots.T), cache.unit_m2[lod, slots], cache.moments[lod][tree]
        return [each.tolist() for each in (*parts, cache.hues[lod][tree], cache.paint[:, slots])]

    before = {each: contents(each) for each in airframes}
    old_pages = weakref.ref(cache.moments[lod])
    cache.keep_only((kept,))
    assert old_pages() is None and [each() is None for each in measured_trees] == 4 * [True] + 4 * [False]
    assert contents(kept) == before[kept] and len(measured_trees) == 8
    assert contents(dropped) == before[dropped] and len(measured_trees) == 12


@pytest.mark.slow
def test_opening_a_level_frees_the_patches_of_airframes_that_it_lacks(play, measured_trees):
    rig = play("patrol", (64, 48))
    rig.press("p", "F12")
    trees = {id(each()): each for each in measured_trees}
    rig.desktop.open_level(load_level("merge"), rig.view)
    rig.run(0)
    assert any(each() is None for each in trees.values())
