"""These tests check the draw list, and that the renderer's caches never change a picture."""

import random
from dataclasses import replace

import numpy as np
import pygame
import pytest
from scenes import RENDERER, luminance, middle, render, rgb, sight, still, world_of

from game.optics.screen import Screen
from game.render.aircraft import scanline
from game.render.aircraft.patch_cache import PatchCache
from game.render.aircraft.patches import PatchTree
from game.render.renderer import Quality, Renderer
from game.world.haze_table import BUILT_IN_TABLE

SKY = np.array([0.4, 0.5, 0.8])


def flock(folder, count, seed=1, nearest_m=60):
    rng = random.Random(seed)
    ranges_m = [nearest_m * (6000 / nearest_m) ** rng.random() for _ in range(count)]
    kinds = "f16", "c172", "su27", "p51"
    return world_of(
        folder,
        "".join(
            still(
                rng.choice(kinds), rng.uniform(-0.4, 0.4) * m, m, 3000 + rng.uniform(-0.2, 0.2) * m, rng.randrange(360)
            )
            for m in ranges_m
        ),
    )


def test_what_is_derived_from_a_draw_list_follows_its_fields(tmp_path):
    drawn = sight(world_of(tmp_path, still(north=1000))).draw_list
    assert drawn.placement.radius_px[0] > 0
    nearer = replace(drawn, offset_m=drawn.offset_m / 2)
    assert (render(nearer) == render(sight(world_of(tmp_path, still(north=500))))).all()


@pytest.mark.parametrize("model", ["none", "fading-dot", "aliased"])
def test_aircraft_drawn_apart_are_as_each_would_be_alone(tmp_path, model):
    drawn = sight(flock(tmp_path, 24), model=model).draw_list
    corners_px = np.array([drawn.placement.x_px, drawn.placement.y_px]).T.astype(int) - 30
    tiles = np.full((24, 60, 60), 0xA0C0E0, np.uint32)
    RENDERER.draw_on_tiles(tiles, corners_px, drawn, SKY)
    for index, (tile, corner_px) in enumerate(zip(tiles, corners_px.tolist(), strict=True)):
        alone = np.full((60, 60), 0xA0C0E0, np.uint32)
        RENDERER.draw_aircraft(alone, corner_px, drawn.select([index]), SKY)
        assert (tile == alone).all()
    assert (tiles != 0xA0C0E0).any(axis=(1, 2)).sum() > 20


def test_two_renderers_keep_their_own_land(tmp_path):
    (one, first), (other, second) = (
        (Renderer(), sight(world_of(tmp_path, f"[scenery]\nseed = {seed}"))) for seed in (4, 5)
    )
    before = render(first, renderer=one)
    assert (render(second, renderer=other) != before).any()
    assert (render(first, renderer=one) == before).all()


@pytest.mark.slow
def test_a_full_patch_cache_gives_the_same_pictures(tmp_path, monkeypatch):
    cramped, patch_cache = Renderer(), PatchCache(BUILT_IN_TABLE, slots=(30, 12))
    monkeypatch.setattr(cramped, "patch_cache", lambda _: patch_cache)
    for seed in (1, 2, 3, 1):
        projection = sight(flock(tmp_path, 7, seed, nearest_m=1000))
        assert (render(projection, renderer=cramped) == render(projection)).all()
    assert patch_cache.capacity == 42


@pytest.fixture
def measurements(monkeypatch):
    """Return a list that gains an entry each time that the patch cache computes a view."""
    made, seen_from = [], PatchTree.measure
    monkeypatch.setattr(PatchTree, "measure", lambda *given: made.append(given) or seen_from(*given))
    return made


@pytest.mark.slow
def test_the_patch_cache_keeps_its_views_as_it_grows_and_shrinks_with_new_airframes(
    tmp_path, monkeypatch, measurements
):
    cramped, patch_cache = Renderer(), PatchCache(BUILT_IN_TABLE, slots=(8, 4))
    monkeypatch.setattr(cramped, "patch_cache", lambda _: patch_cache)
    lone = sight(world_of(tmp_path, still(north=3000))).draw_list
    crowd = sight(flock(tmp_path, 30, nearest_m=400)).draw_list
    lone_picture, crowd_picture = render(lone), render(crowd)
    measurements.clear()
    for count in (3, 10, 30):
        render(crowd.without(slice(count, None)), renderer=cramped)
    assert len(set(measurements)) == len(measurements) > 50
    assert not cramped.prepare([crowd])  # This is the first draw list that it prepares.
    assert (render(crowd, renderer=cramped) == crowd_picture).all()
    render(lone, renderer=cramped)  # A prediction would render like this between frames.
    assert not cramped.prepare([crowd]) and patch_cache.capacity > 50

    measurements.clear()
    assert not cramped.prepare([lone]) and patch_cache.capacity == 12
    assert (render(lone, renderer=cramped) == lone_picture).all() and not measurements


@pytest.mark.slow
def test_spare_time_prepares_the_moving_shapes_of_every_pane(tmp_path, measurements):
    def flying(heading):
        return world_of(tmp_path, still(north=9000, heading=heading).replace("0 kt", "300 kt") + still("c172", up=0))

    def prepared(*models):
        shown = [sight(flying(0), model=model).draw_list for model in models]
        measurements.clear()
        assert not all(renderer.prepare(shown) for _ in range(1000))
        return len(measurements)

    renderer, directions = Renderer(), 19 * 19
    assert [prepared("none"), prepared("none", "lod-dot"), prepared("lod-dot")] == [directions, directions, 0]
    for heading in (20, 135, 260):
        render(sight(flying(heading), model="lod-dot").draw_list.without(1), renderer=renderer)
    assert not measurements


def test_spare_time_finishes_a_draft_picture(tmp_path):
    drawn, renderer = sight(flock(tmp_path, 12, nearest_m=800)).draw_list, Renderer()
    parts = [(drawn, pygame.Rect((0, 0), drawn.screen.size_px))]
    renderer.draw(parts, Quality(draft=True))
    assert renderer.prepare([drawn]) and not all(renderer.prepare([drawn]) for _ in range(200))
    assert (rgb(renderer.draw(parts, Quality(draft=True))[0]) == render(drawn)).all()


def test_an_aircraft_with_more_spans_than_the_index_bits_allow_is_scanned_in_parts(tmp_path, monkeypatch):
    drawn = sight(world_of(tmp_path, still(north=20, up=3005, heading=140)), screen=Screen(400, 300)).draw_list
    whole = render(drawn)
    monkeypatch.setattr(scanline, "_SPAN_BITS", 10)
    monkeypatch.setattr(scanline, "_SPANS_AT_ONCE", 1000)
    assert (render(drawn) == whole).all()


@pytest.mark.slow
@pytest.mark.parametrize("width_px", [3, 30, 46.5, 47.9])
@pytest.mark.parametrize("aliased", [False, True])
def test_a_crop_that_cuts_the_largest_dot_or_its_shape_matches_the_whole(tmp_path, width_px, aliased):
    pair = still(up=2700, heading=20) + still(east=100, up=2700)
    drawn = sight(world_of(tmp_path, pair), screen=Screen(300, 300)).draw_list
    scale = width_px / (2 * drawn.placement.radius_px)
    drawn = replace(
        drawn, scale=scale, dot_px=np.full(2, 16.0), dot_opacity=np.ones(2), soft_dots=True, aliased=aliased
    )
    whole, top_px = render(drawn), int(drawn.placement.y_px[0]) - 2
    for left_px in range(120, 206):
        assert (render(drawn, (left_px, top_px, 1, 5)) == whole[top_px : top_px + 5, left_px : left_px + 1]).all()


@pytest.mark.slow
def test_a_draft_picture_has_the_same_ink_and_settles_to_the_same_pixels(tmp_path):
    drawn, renderer = sight(flock(tmp_path, 12, nearest_m=800)).draw_list, Renderer()

    def draft_picture():
        return rgb(renderer.draw([(drawn, pygame.Rect((0, 0), drawn.screen.size_px))], Quality(draft=True))[0])

    first, patient, empty = draft_picture(), render(drawn), luminance(render(drawn.without(slice(None))))
    assert (first != patient).any()
    ink = luminance(patient) - empty
    assert (luminance(first) - empty).sum() == pytest.approx(ink.sum(), abs=0.03 * np.abs(ink).sum())
    assert any((draft_picture() == patient).all() for _ in range(60))


@pytest.mark.slow
@pytest.mark.parametrize(("aircraft", "heading"), [("f16", 130), ("p51", 90), ("su27", 200), ("c172", 45)])
def test_no_change_of_path_shows_as_an_aircraft_grows(tmp_path, aircraft, heading):
    """No step of 0.5% in size changes the picture half as much as a shift of a third of a pixel, or its ink by 3%."""
    drawn = sight(world_of(tmp_path, still(aircraft, north=1000, up=3150, heading=heading))).draw_list

    def picture(width_px, shift_px=0):
        scale = width_px / (2 * drawn.placement.radius_px)
        moved_m = drawn.offset_m + np.array([1, 0, 1]) * shift_px / drawn.placement.px_per_m[0] / 2**0.5
        side_px = 2 * int(widths_px[-1] // 2) + 8
        crop = int(drawn.placement.x_px[0] - side_px / 2), int(drawn.placement.y_px[0] - side_px / 2), side_px, side_px
        return render(replace(drawn, scale=scale, offset_m=moved_m), crop).astype(int)

    for widths_px in (np.geomspace(20, 52, 192), np.geomspace(198, 202, 21)):
        pictures, empty = np.array([picture(each) for each in widths_px]), luminance(picture(1e-3))
        shifted = np.abs(picture(widths_px[-1], 1 / 3) - pictures[-1]).sum() / widths_px[-1]
        steps = np.abs(np.diff(pictures, axis=0)).sum(axis=(1, 2, 3)) / widths_px[1:]
        ink = np.abs(luminance(pictures) - empty).sum(axis=(1, 2)) / widths_px**2
        assert steps.max() < shifted / 2
        assert np.abs(np.diff(ink) / ink[1:]).max() < 0.03


def test_a_huge_aircraft_hides_what_is_behind_it_and_nothing_in_front(tmp_path):
    tanker, side_px = still("kc135", north=150), 6
    for north_m, hidden in ((100, False), (900, True), (9000, True)):
        drawn = sight(world_of(tmp_path, tanker + still("c172", north=north_m))).draw_list
        with_it, without = (render(each, middle(Screen(), side_px)) for each in (drawn, drawn.without(1)))
        assert (with_it == without).all() == hidden
