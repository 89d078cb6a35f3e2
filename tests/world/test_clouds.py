"""These tests check how much the cloud layer hides."""

import numpy as np
import pytest

from game.world.clouds import cloud_transmittance
from game.world.weather import Weather


@pytest.mark.parametrize("cover", [0.2, 0.6])
def test_the_layer_hides_its_cover_whether_sightlines_are_asked_for_singly_or_together(cover):
    rng = np.random.default_rng(0)
    weather = Weather(cloud_base_m=2000.0, cloud_cover=cover)
    eyes_m = rng.uniform((-1e5, -1e5, 0), (1e5, 1e5, 4000), (1500, 3))
    targets_m = eyes_m + rng.normal(0, 3000, eyes_m.shape)
    together = cloud_transmittance(weather, 5, eyes_m, targets_m)
    singly = [
        cloud_transmittance(weather, 5, eye, target[None])[0] for eye, target in zip(eyes_m, targets_m, strict=True)
    ]
    assert singly == pytest.approx(together, abs=1e-5)
    crosses = (eyes_m[:, 2] > 2000) != (targets_m[:, 2] > 2000)
    assert (together[~crosses] == 1).all()
    assert (together[crosses] < 0.5).mean() == pytest.approx(cover, abs=0.06)
