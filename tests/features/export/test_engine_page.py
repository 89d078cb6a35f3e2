"""These tests check that the recipes in docs/export.md turn a picture with no model into the renderer's own picture."""

from dataclasses import replace

import numpy as np
import pytest
from scenes import luminance, middle, render, sight, still, world_of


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
