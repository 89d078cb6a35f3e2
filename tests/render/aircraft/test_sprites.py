"""These tests compare moving pictures, whose large aircraft and shadows come from sprites, with exact ones."""

import math
import random
from dataclasses import replace

import numpy as np
import pygame
import pytest
from msgspec import structs
from scenes import EYE, RENDERER, luminance, render, rgb, sight, still, world_of

from game.optics.camera import Camera
from game.optics.screen import Screen
from game.render.aircraft import draw, silhouettes, sprites, textures
from game.render.renderer import Quality, RenderTarget
from game.world.level import Sun
from game.world.motion.traffic import attitude
from game.world.trails import Trails

SCREEN = Screen(320, 200, 10)
CLEAR_WEATHER = '[weather]\nvisibility = "unlimited"\n'
# The first three overlap, so that the order of aircraft and of shadows shows.
APRON = CLEAR_WEATHER + "".join(
    still(aircraft, east, north, 0, heading)
    for aircraft, east, north, heading in [
        ("f16", -20, 8, 0),
        ("f16", -13, 8, 0),
        ("f15", -5, 10, 40),
        ("su27", 20, -6, 100),
        ("f18", -12, -13, 200),
    ]
)


class Window:
    """Draws moving pictures as a window does, and records how many aircraft the last one had to rasterise."""

    def __init__(self, monkeypatch):
        self.target = RenderTarget(keep_sprites=True)
        self.rasterised = 0
        self._count = 0
        rasterise = draw._rasterise

        def counted(batch, entries, *others):
            self._count = len(entries)
            return rasterise(batch, entries, *others)

        monkeypatch.setattr(draw, "_rasterise", counted)
        monkeypatch.setattr(sprites, "_START_MS", 0)  # Even a lone aircraft gets a sprite.
        monkeypatch.setattr(sprites, "_STOP_MS", 0)

    def panes(self, drawn, draft=True):
        parts = [(each, pygame.Rect((0, 0), each.screen.size_px)) for each in drawn]
        pictures = [rgb(each) for each in RENDERER.draw(parts, Quality(draft=draft), self.target)]
        self.rasterised = self._count
        return pictures

    def show(self, drawn, draft=True):
        return self.panes([drawn], draft)[0]

    def settle(self, *drawn):
        """Show still pictures, and use the spare time that follows them."""
        self.panes(drawn, draft=False)
        while self.target.sprites.aircraft.work():
            pass


@pytest.fixture
def window(monkeypatch):
    return Window(monkeypatch)


@pytest.fixture(scope="module")
def apron(tmp_path_factory):
    return world_of(tmp_path_factory.mktemp("apron"), APRON)


def from_above(world, height_m=450, screen=SCREEN, **options):
    return sight(world, Camera.looking((0, 0, height_m), 0, -90), screen=screen, **options).draw_list


def assert_close(picture, drawn):
    """Check a moving picture against the exact one, by the bounds that docs/rendering.md states."""
    exact = render(drawn).astype(int)
    right, _, up = drawn.environment.camera.axes
    shift_m = (right + up) / 2**0.5 / drawn.placement.px_per_m[:, None] / 3
    shifted = render(replace(drawn, offset_m=drawn.offset_m + shift_m))
    difference = np.abs(picture - exact)
    empty = luminance(render(drawn.without(slice(None))))
    ink = luminance(exact) - empty
    ink_error = abs((luminance(picture) - empty).sum() - ink.sum()) / np.abs(ink).sum()
    around = np.lib.stride_tricks.sliding_window_view(exact, (3, 3), (0, 1))
    inner = picture[1:-1, 1:-1]
    beyond = np.maximum(inner - around.max(axis=(3, 4)), around.min(axis=(3, 4)) - inner).max(axis=2)
    assert difference.sum() < 0.75 * np.abs(shifted - exact).sum()
    assert ink_error < 0.01
    # A pixel stays near the range of the exact ones around it, except where those miss a hairline such as a pitot tube.
    assert np.count_nonzero(beyond > 32) <= 4


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(6))
def test_a_moving_picture_stays_close_to_the_exact_one(apron, window, seed):
    rng = random.Random(seed)
    pitch_deg = rng.uniform(-90, -25) if seed else -90
    heading_deg = rng.uniform(0, 360)
    eye_m = -rng.uniform(330, 600) * Camera.looking(EYE, heading_deg, pitch_deg).axes[1]
    velocity_m = np.array([rng.uniform(-0.08, 0.08) for _ in range(3)])
    rasterised = []
    for frame in range(60):
        gaze_deg = heading_deg + math.sin(frame / 9) + 0.3 * frame * (not seed), pitch_deg + 0.02 * frame
        drawn = sight(apron, Camera.looking(eye_m + frame * velocity_m, *gaze_deg), screen=SCREEN).draw_list
        if not frame:
            window.settle(drawn)
        picture = window.show(drawn)
        rasterised.append(window.rasterised)
        if frame % 12 == 11:
            assert_close(picture, drawn)
    assert np.mean(rasterised) < 1
    assert (window.show(drawn, draft=False) == render(drawn)).all()


@pytest.mark.slow
@pytest.mark.parametrize("span_px", [18, 40, 100])
@pytest.mark.parametrize(("heading", "up"), [(180, 3000), (90, 3000), (130, 3500)], ids=["front", "side", "oblique"])
def test_ink_and_position_are_steady_while_the_camera_pans_and_closes(tmp_path, window, heading, up, span_px):
    world = world_of(tmp_path, CLEAR_WEATHER + still(heading=heading, up=up + 200))
    offset_m = np.array([0, 1000, up + 200 - EYE[2]])
    screen = Screen(200, 120, 2 * math.degrees(math.atan(100 / span_px * 10 / np.linalg.norm(offset_m))))
    pitch_deg = math.degrees(math.atan2(offset_m[2], 1000))
    inks, errors_px = [], []
    for step in range(14):
        pan_deg = math.degrees(step / 10 / screen.focal_px)
        camera = Camera.looking(EYE + offset_m * step / 500, pan_deg, pitch_deg + pan_deg)
        drawn = sight(world, camera, screen=screen).draw_list
        if not step:
            window.settle(drawn)
        empty = luminance(render(drawn.without(0)))
        moving, exact = (1 - luminance(each) / empty for each in (window.show(drawn), render(drawn)))
        assert window.rasterised == 0
        inks.append((moving.sum() * (1 - step / 500) ** 2, moving.sum() / exact.sum()))
        centres_px = [(np.indices(each.shape) * each).sum(axis=(1, 2)) / each.sum() for each in (moving, exact)]
        errors_px.append(np.abs(centres_px[0] - centres_px[1]).max())
    by_area, of_exact = np.array(inks).T
    assert by_area.max() / by_area.min() < 1.05
    assert of_exact == pytest.approx(1, abs=0.05)
    assert max(errors_px) < 0.4


@pytest.mark.slow
@pytest.mark.parametrize("span_px", [20, 45])
def test_the_ink_of_wings_seen_edge_on_stays_true_as_the_camera_sinks(tmp_path, window, span_px):
    world = world_of(tmp_path, CLEAR_WEATHER + still(heading=180))
    screen = Screen(120, 80, 2 * math.degrees(math.atan(60 / span_px * 10 / 1000)))
    rasterised = []
    for step in range(80):
        camera = Camera.looking(np.add(EYE, (0, 0, -0.07 * step)), 0, math.degrees(7e-5 * step))
        drawn = sight(world, camera, screen=screen).draw_list
        picture = window.show(drawn)
        rasterised.append(window.rasterised)
        empty = luminance(render(drawn.without(0)))
        moving, exact = (np.abs(luminance(each) - empty).sum() for each in (picture, render(drawn)))
        assert moving == pytest.approx(exact, rel=0.05)
    assert np.mean(rasterised) < 0.3


def with_environment(drawn, **fields):
    return replace(drawn, environment=replace(drawn.environment, **fields))


CHANGES = {
    "scale": lambda drawn: replace(drawn, scale=drawn.scale * 1.1),
    "slight scale": lambda drawn: replace(drawn, scale=drawn.scale * 1.03),
    "gain": lambda drawn: replace(drawn, gain=drawn.gain * 1.5),
    "aliasing": lambda drawn: replace(drawn, aliased=True),
    "coarse mesh": lambda drawn: replace(drawn, shape=drawn.shape + 1),
    "cloud": lambda drawn: replace(drawn, clear=drawn.clear * 0.5),
    "haze": lambda drawn: replace(drawn, haze_row=drawn.haze_row + 1),
    "sun": lambda drawn: with_environment(
        drawn, scenery=structs.replace(drawn.environment.scenery, sun=Sun(bearing=300, elevation=20))
    ),
    "zoom": lambda drawn: replace(drawn, screen=Screen(320, 200, 9)),
    "size": lambda drawn: replace(drawn, screen=Screen(380, 240, 10)),
    "airframes": lambda drawn: replace(drawn, airframes=drawn.airframes[::-1]),
    "heading": lambda drawn: replace(drawn, axes=drawn.axes * [[-1], [-1], [1]]),
}


@pytest.mark.parametrize("change", CHANGES)
def test_no_change_leaves_a_stale_sprite(apron, window, change):
    drawn = from_above(apron)
    window.settle(drawn)
    window.show(drawn)
    assert window.rasterised == 0
    changed = CHANGES[change](drawn)
    assert_close(window.show(changed), changed)


def test_a_new_level_leaves_no_stale_sprite(apron, window, tmp_path):
    window.settle(from_above(apron))
    other = from_above(world_of(tmp_path, APRON.replace('"f16"', '"mig21"').replace('"su27"', '"f15"')))
    assert_close(window.show(other), other)


@pytest.mark.slow
def test_a_slow_change_of_light_is_followed(apron, window):
    drawn = from_above(apron)
    window.settle(drawn)
    for frame in range(50):
        hazier = replace(drawn, haze_row=drawn.haze_row + frame * 0.004)
        picture = window.show(hazier)
    assert_close(picture, hazier)


def test_a_sprite_hides_what_is_behind_it_and_nothing_in_front(tmp_path, window):
    """The others are a speck and an aircraft that is too large for a sprite."""
    for near_m, far_m in ((900, 9000), (9000, 300), (300, 900)):
        others = still("c172", north=near_m) + still("kc135", north=far_m, up=2997)
        drawn = sight(world_of(tmp_path, still("f15", north=500) + others), screen=SCREEN).draw_list
        window.settle(drawn)
        picture = window.show(drawn)
        assert window.rasterised < 3
        assert_close(picture, drawn)


def test_a_trail_stays_in_front_of_a_sprite(tmp_path, window):
    drawn = sight(world_of(tmp_path, CLEAR_WEATHER + still("f15", north=500)), screen=SCREEN).draw_list
    points_m = np.add(EYE, [[(-20, 300, -1), (20, 300, 1)]])
    drawn = replace(drawn, trails=(Trails(points_m, np.array([0]), 1.0, 0.7, (1.0, 1.0, 1.0), (0.0, 0.0, 0.0)),))
    window.settle(drawn)
    picture = window.show(drawn)
    assert window.rasterised == 0
    assert_close(picture, drawn)


@pytest.mark.parametrize("coarseness", [0, 1])
def test_panes_cut_sprites_and_their_shadows_at_their_edges(apron, window, coarseness):
    drawn = from_above(apron, 400)
    window.settle(drawn)
    crops = pygame.Rect(0, 0, 320, 200), pygame.Rect(71, 55, 58, 101), pygame.Rect(239, 121, 81, 79)
    quality = Quality(coarseness=coarseness, draft=True)
    whole, *parts = map(rgb, RENDERER.draw([(drawn, crop) for crop in crops], quality, window.target))
    for part, crop in zip(parts, crops[1:], strict=True):
        assert (part != render(drawn.without(slice(None)), crop, coarseness=coarseness)).any()
        assert np.abs(part - whole[crop.top : crop.bottom, crop.left : crop.right].astype(int)).max() <= 1


def test_panes_and_the_aircraft_of_a_row_share_a_sprite(tmp_path, window):
    row = world_of(tmp_path, CLEAR_WEATHER + "".join(still(east=20 * number, north=0, up=0) for number in (-1, 0, 1)))
    drawn = from_above(row, 6000, Screen(320, 200, 1))
    panes = drawn, replace(drawn, gain=drawn.gain * 1.2), replace(drawn, screen=Screen(324, 200, 1))
    window.settle(*panes)
    for picture, pane in zip(window.panes(panes), panes, strict=True):
        assert np.abs(picture - render(pane).astype(int)).mean() < 0.2
    assert window.rasterised == 0
    assert [len(each.cache.textures) for each in window.target.sprites] == [1, 1]


def test_a_frame_makes_at_most_one_sprite_and_none_for_a_tumbling_aircraft(apron, window):
    cache = window.target.sprites.aircraft.cache
    drawn = from_above(apron)
    window.show(drawn.without(slice(None)))
    counts = []
    for _ in range(20):
        window.show(drawn)
        counts.append(len(cache.textures))
    assert np.diff(counts).max() == 1
    assert window.rasterised == 0
    for frame in range(1, 9):
        window.show(replace(drawn, axes=drawn.axes @ attitude(0, 0, frame / 10)))
    assert len(cache.textures) == counts[-1]


@pytest.mark.slow
def test_sprites_are_seldom_matched_while_none_would_last_and_return_afterwards(apron, window, monkeypatch):
    drawn = from_above(apron)
    matched = []
    poses_of = sprites.SpritePoses.of
    monkeypatch.setattr(sprites.SpritePoses, "of", lambda *given: matched.append(1) or poses_of(*given))
    tumbling = replace(drawn, screen=Screen(160, 100, 10))
    for frame in range(30):
        window.show(replace(tumbling, axes=drawn.axes @ attitude(frame / 10, 0, frame / 10)))
    assert len(matched) < 8
    for _ in range(45):
        picture = window.show(drawn)
    assert window.rasterised == 0
    assert_close(picture, drawn)


def test_a_zoom_renders_one_new_silhouette_in_each_frame(apron, window):
    cache = window.target.sprites.shadows.cache
    window.show(from_above(apron, 900))
    counts = [len(cache.textures)]
    zoomed = from_above(apron, 900, Screen(320, 200, 8))
    for _ in range(6):
        window.show(zoomed)
        counts.append(len(cache.textures))
    assert np.diff(counts).max() == 1
    assert counts[-1] >= counts[0] + 2


@pytest.mark.slow
def test_the_caches_keep_to_their_sizes_and_empty_when_unused(apron, monkeypatch):
    monkeypatch.setattr(sprites, "_MAX_BYTES", 300_000)
    monkeypatch.setattr(silhouettes, "_MAX_SPRITE_BYTES", 100_000)
    monkeypatch.setattr(textures, "_MAX_UNUSED_FRAMES", 10)
    window = Window(monkeypatch)
    for height_m in (600, 450, 330):
        window.settle(drawn := from_above(apron, height_m))
        assert_close(window.show(drawn), drawn)
        for each, limit in zip(window.target.sprites, (300_000, 100_000), strict=True):
            assert 0 < each.cache.size_bytes < limit + max(one.texels.nbytes for one in each.cache.textures.values())
    for _ in range(12):
        window.show(sight(apron, screen=SCREEN).draw_list)
    assert [each.cache.size_bytes for each in window.target.sprites] == [0, 0]


def test_panes_that_look_the_same_are_drawn_once_and_others_are_not(apron):
    drawn = from_above(apron, 3000)
    panes = drawn, replace(drawn, scale=drawn.scale * 2), replace(drawn), replace(drawn, gain=drawn.gain * 2)
    pictures = RENDERER.draw([(each, pygame.Rect(0, 0, 320, 200)) for each in panes], Quality())
    assert [each.get_offset()[1] for each in pictures] == [0, 200, 0, 400]
    assert all((rgb(picture) == render(pane)).all() for picture, pane in zip(pictures, panes, strict=True))


def test_only_a_picture_that_would_be_slow_uses_sprites(apron):
    drawn = from_above(apron)
    for shown, wanted in ((drawn.without(slice(1, None)), False), (drawn, True)):
        target = RenderTarget(keep_sprites=True)
        for _ in range(6):
            RENDERER.draw([(shown, pygame.Rect(0, 0, 320, 200))], Quality(draft=True), target)
        assert bool(target.sprites.aircraft.cache.textures) == wanted
