"""These tests check that the manual's recipes for an engine turn a picture with no model into the renderer's own."""

from dataclasses import replace

import numpy as np
import pytest
from scenes import luminance, middle, render, sight, still, world_of

import game
from game.features.export.command import model_file_path
from game.models.built_in import MATCHED


@pytest.mark.parametrize(("range_m", "contrast", "dot_opacity"), [(900, 0.5, 0), (2500, 1.8, 0), (5000, 1.3, 0.7)])
def test_contrast_and_a_dot(tmp_path, range_m, contrast, dot_opacity):
    plain = sight(world_of(tmp_path, still(north=range_m, up=3000 + range_m / 200))).draw_list
    drawn = replace(plain, gain=np.array([contrast]), dot_px=np.array([2.0]), dot_opacity=np.array([dot_opacity * 1.0]))
    left, top, side, _ = crop = middle(plain.screen, 40)
    background, natural, rendered = (luminance(render(each, crop)) for each in (plain.without(0), plain, drawn))

    pixel = background + contrast * (natural - background)
    dot_cover = np.zeros((side, side))
    x, y = (round(at[0] - 1) for at in (plain.placement.x_px - left, plain.placement.y_px - top))
    dot_cover[y : y + 2, x : x + 2] = 1
    depth = background[y, x]  # With no haze, a black dot is fully black.
    lacking = max(4 * dot_opacity - abs((background - pixel).sum()) / depth, 0)
    assert (0 < lacking < 0.9 * 4 * dot_opacity) == bool(dot_opacity)
    pixel *= 1 - dot_cover * min(lacking / (dot_cover * np.clip(pixel / depth, 0, 1)).sum(), 1)
    assert pixel == pytest.approx(rendered, abs=0.02)
    assert (background - pixel).sum() == pytest.approx((background - rendered).sum(), rel=0.03)


@pytest.mark.slow
def test_the_calibration_recipe_makes_up_for_a_tone_curve(tmp_path):
    def margin_ratio(engine_contrast):
        """Return the real pilot's margin over the player's, in an engine with Reinhard's tone curve."""
        text = model_file_path(MATCHED).read_text(encoding="utf-8")
        path = tmp_path / "mine.toml"
        path.write_text(text.replace("engine_contrast = 1", f"engine_contrast = {engine_contrast}"), encoding="utf-8")
        ratios = []
        for range_m in (9260, 11_112, 12_964):
            light = 2.1 * (game.render_aircraft(path, range_m, "24-1080p") / 255) ** 2.2
            picture = np.rint(255 * (light / (1 + light)) ** (1 / 2.2)).astype(np.uint8)
            empty = np.full_like(picture, picture[0, 0])
            seen = game.judge(picture, (80, 80), "24-1080p", without=empty, range_m=range_m, background="sky")
            ratios.append(seen.real_margin / seen.margin)
        return np.mean(ratios)

    engine_contrast = 1.0
    for _ in range(4):
        engine_contrast *= margin_ratio(engine_contrast) ** 0.5
    # At the sky's brightness, the curve x / (1 + x) leaves about half of a small contrast.
    assert engine_contrast == pytest.approx(2, rel=0.2)
    assert margin_ratio(engine_contrast) == pytest.approx(1, abs=0.1)
