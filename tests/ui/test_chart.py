"""These tests check the chart's curves, markers and text, on rendered pixels."""

import itertools
import math
import random

import numpy as np
import pygame
import pytest

from game.core.errors import InputError
from game.models.built_in import NONE, SCALING_MODELS, SERFOSS
from game.models.formula import make_formula
from game.models.model import Model
from game.optics.screen import Screen
from game.ui import chart as chart_module
from game.ui import layout, plotting, text
from game.ui.chart import ChartSeries, ModelChart
from game.ui.plotting import GRID, PlotAxis, SeriesStyle, draw_marker
from game.ui.text import NAVY, SLATE

NM_M = 1852
SIX = tuple(ChartSeries(model, Screen(), model.name) for model in SCALING_MODELS)


def chart_of(*models, measure="scale", screen=None):
    series = tuple(ChartSeries(model, screen or Screen(), model.name) for model in models)
    return ModelChart((800, 500), series, measure, 10.0, 13)


def ink(surface):
    """Return a mask, indexed (x, y), of the pixels that are not panel, grid or axis."""
    colours = pygame.surfarray.array3d(surface)
    return ~np.any([(colours == colour).all(axis=2) for colour in (NAVY, GRID, SLATE)], axis=0)


def pixel_at(chart, range_nm, value):
    """Return the pixel for a range and a value, worked out from the ends of the axes alone."""
    grid, y = chart.plot.grid, chart.plot.y
    share = math.log(value / y.low, y.high / y.low) if y.log else value / y.high
    return round(grid.left + range_nm / 15 * (grid.width - 1)), round(grid.bottom - 1 - share * (grid.height - 1))


@pytest.mark.parametrize(
    ("model", "measure", "range_nm", "value"),
    [
        (SERFOSS, "scale", 31_169 / 6076.12, 2.438),
        (SERFOSS, "scale", 20_000 / 6076.12, 2.253),
        (SERFOSS, "scale", 13.3, 1),
        (NONE, "pixels", 2, 3.194),  # This is 10 m × 1183 px / 3704 m.
        (SERFOSS, "pixels", 20_000 / 6076.12, 4.373),
    ],
)
def test_a_curve_passes_through_a_known_value(model, measure, range_nm, value):
    chart = chart_of(model, measure=measure)
    x_px, y_px = pixel_at(chart, range_nm, value)
    grid = chart.plot.grid
    (rows,) = ink(chart.surface)[x_px, grid.top : grid.bottom].nonzero()
    assert grid.top + rows.mean() == pytest.approx(y_px, abs=1)


def test_dashes_lie_only_where_a_guard_applies():
    # Serfoss is back at 1 at 62,338 ft, and reaches 0 at 71,754 ft.
    chart = chart_of(SERFOSS)
    (left_px, top_px), (right_px, bottom_px) = (
        pixel_at(chart, 62_338 / 6076.12, 1),
        pixel_at(chart, 71_754 / 6076.12, 0),
    )
    under_one = ink(chart.surface)[chart.plot.grid.left :, top_px + 8 : bottom_px]
    columns = chart.plot.grid.left + under_one.any(axis=1).nonzero()[0]
    assert left_px <= columns.min() < columns.max() <= right_px + 1
    assert 0.3 < under_one.any(axis=0).mean() < 0.8
    assert chart.plot.y.low == 0


@pytest.fixture
def written(monkeypatch):
    """Collect each string drawn, with the bounding box of its pixels."""
    pieces = []

    def write(surface, string, *args, **options):
        blank = pygame.Surface(surface.size, pygame.SRCALPHA)
        rect = text.draw_text(blank, string, *args, **options)
        assert surface.get_rect().contains(rect), string
        pieces.append((string, blank.get_bounding_rect()))
        return rect

    monkeypatch.setattr(chart_module, "draw_text", write)
    monkeypatch.setattr(plotting, "draw_text", write)
    monkeypatch.setattr(layout, "draw_text", write)
    return pieces


@pytest.mark.parametrize(("model", "keyed"), [(NONE, False), (SERFOSS, True)])
def test_the_key_to_the_dashes_comes_with_them(written, model, keyed):
    chart_of(model)
    assert any("published" in string for string, _ in written) == keyed


@pytest.mark.parametrize("measure", ["scale", "pixels"])
@pytest.mark.parametrize(
    ("size_px", "text_px", "count"), [((300, 190), 11, 6), ((470, 290), 13, 6), ((1000, 560), 15, 18)]
)
def test_text_is_whole_and_never_overlaps(written, size_px, text_px, count, measure):
    chart = ModelChart(size_px, (SIX * 3)[:count], measure, 10.0, text_px)
    chart.mark(chart.surface, (0, 0), 3 * NM_M, "Viper 1")
    assert {"Viper 1 · 3.0 nm", "Range (nm)", *(each.label for each in SIX)} <= {string for string, _ in written}
    assert not [(a, b) for (a, first), (b, second) in itertools.combinations(written, 2) if first.colliderect(second)]


def test_a_cramped_legend_keeps_what_differs(written):
    screens = [Screen(1920, 1080, fov_deg) for fov_deg in (20, 30, 40, 60, 90, 120)]
    ModelChart(
        (300, 190), tuple(ChartSeries(SERFOSS, each, f"Serfoss · {each}") for each in screens), "scale", 10.0, 11
    )
    assert {"20°", "120°"} <= {string for string, _ in written}


def test_curves_that_coincide_all_show():
    chart = chart_of(*[NONE] * 8)
    colours = pygame.surfarray.array3d(chart.surface.subsurface(chart.plot.grid)).astype(int)
    assert all((abs(colours - SeriesStyle.nth(index).colour).max(axis=2) < 12).any() for index in range(8))


def test_markers_differ_without_colour():
    shapes = set()
    for style in map(SeriesStyle.nth, range(19)):
        surface = pygame.Surface((21, 21))
        draw_marker(surface, SeriesStyle(text.WHITE, style.shape, style.hollow), (10, 10), 11)
        shapes.add((pygame.surfarray.array_red(surface) > 128).tobytes())
    assert len(shapes) == 19


@pytest.mark.parametrize(("range_nm", "shown_nm"), [(5, 5), (40, 15)])
def test_the_mark_stands_at_the_range_or_the_edge(range_nm, shown_nm):
    chart, target = chart_of(SERFOSS), pygame.Surface((900, 600))
    chart.mark(target, (70, 40), range_nm * NM_M, "Viper")
    marked = pygame.surfarray.array3d(target).any(axis=2)
    x_px, y_px = pixel_at(chart, shown_nm, 2.437)
    assert marked.sum(axis=1).argmax() == 70 + x_px
    assert marked[70 + x_px - 3, 40 + y_px + 1] == (range_nm == shown_nm)


def test_ticks_are_round():
    assert PlotAxis.linear("", 0, 15, 8).ticks == (0, 2, 4, 6, 8, 10, 12, 14)
    assert PlotAxis.logarithmic("", 0.4, 30, 10).ticks == pytest.approx((0.5, 1, 2, 5, 10, 20))
    assert PlotAxis.logarithmic("", 0.4, 3000, 4).ticks == (1, 10, 100, 1000)
    assert PlotAxis.logarithmic("", 0.012, 15, 3).ticks == (0.1, 10)  # A single tick would give no scale.


def test_a_model_with_no_value_is_reported():
    with pytest.raises(InputError, match="broken"):
        chart_of(Model("broken", "Broken", "", make_formula("0 / 0")))


@pytest.mark.slow
def test_any_size_and_any_series_can_be_drawn():
    chance = random.Random(3)
    wild = Model("wild", "戦闘機 " * 40, "", make_formula("-1e300 if range_m > 9000 else 1e6"))
    for size_px in [(1, 1), *((chance.randint(1, 500), chance.randint(1, 300)) for _ in range(120))]:
        screen = Screen(chance.choice([1, 640, 16_384]), 480, chance.uniform(5, 150))
        models = chance.choices([*SCALING_MODELS, wild], k=chance.choice([0, 1, 6, 25]))
        series = tuple(ChartSeries(model, screen, model.name) for model in models)
        chart = ModelChart(size_px, series, chance.choice(["scale", "pixels"]), 10.0, chance.randint(8, 30))
        chart.mark(chart.surface, (0, 0), chance.choice([0, 5000, 1e7]), chance.choice(["", wild.name]))
        assert chart.surface.size == size_px
