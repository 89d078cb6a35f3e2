"""These tests check the daylight model against published figures."""

import math

import numpy as np
import pytest

from game.optics.daylight import eye_veil_cd_m2, sky_cd_m2, sun_lux, zenith_cd_m2


def test_the_cie_clear_sky_opposite_the_sun():
    """The point is 45° from the zenith, opposite a sun that is 30° from the zenith."""
    sky = sky_cd_m2(60, np.sin(np.radians(45)), np.cos(np.radians(75)))
    assert sky / zenith_cd_m2(60) == pytest.approx(0.4544524, abs=1e-6)


@pytest.mark.parametrize(("elevation", "kcd_m2"), [(60, 10.41), (30, 5.14)])
def test_preethams_zenith(elevation, kcd_m2):
    assert zenith_cd_m2(elevation) / 1000 == pytest.approx(kcd_m2, abs=0.005)


def test_the_zenith_only_brightens_as_the_sun_climbs_and_has_no_step():
    steps = np.diff(np.log([zenith_cd_m2(each) for each in np.arange(-600, 9001, 5) / 100]))
    assert 0 < steps.min() < steps.max() < 0.21


@pytest.mark.parametrize(("elevation", "least", "most"), [(-0.83, 410, 585), (-6, 2, 3.5)])
def test_twilight_lights_the_ground_as_the_glossary_of_meteorology_says(elevation, least, most):
    sines, bearings, sun = (np.arange(200) + 0.5) / 200, np.linspace(0, np.pi, 200)[:, None], math.radians(elevation)
    cosines = np.sqrt(1 - sines**2) * np.cos(bearings) * math.cos(sun) + sines * math.sin(sun)
    assert least < 2 * np.pi * (sky_cd_m2(elevation, sines, cosines) * sines).mean() < most


def test_the_suns_illuminance():
    assert sun_lux(30) == pytest.approx(127_500 * math.exp(-0.21 * 2), rel=0.005)
    assert sun_lux(-1) == 0


def test_stiles_and_holladays_veil():
    assert eye_veil_cd_m2(1000, np.array([1.0, 5, 20, 31])).tolist() == pytest.approx([10_000, 400, 25, 0])
