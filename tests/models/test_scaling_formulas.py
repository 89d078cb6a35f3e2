"""These tests check the built-in scaling formulas against reference values."""

import csv
import random

import numpy as np
import pytest
from places import DATA

from game.models.built_in import SCALING_MODELS
from game.models.catalogue import find_model
from game.models.model import ModelInputs
from game.optics.screen import Screen

with (DATA / "scaling.csv").open() as file:
    REFERENCE = list(csv.DictReader(file))


def values(model, range_ft, fov_deg=60.0, width_px=1920):
    inputs = ModelInputs.on_axis(np.array([range_ft * 0.3048]), Screen(width_px, 1080, fov_deg))
    return find_model(model).unclamped_scale(inputs)[0], find_model(model).apply(inputs).scale[0]


@pytest.mark.parametrize("row", REFERENCE, ids=lambda row: "-".join(list(row.values())[:4]))
def test_reference_values(row):
    found = values(row["model"], float(row["range_ft"]), float(row["fov_deg"]), int(row["width_px"]))
    assert found == pytest.approx((float(row["published"]), float(row["applied"])), abs=1e-5)


def test_serfoss_peaks_and_returns_to_one():
    assert values("serfoss", 31_169)[0] == pytest.approx(2.438, abs=1e-3)
    assert values("serfoss", 62_338)[0] == pytest.approx(1, abs=1e-3)


def test_two_negatives_multiply_only_as_published():
    assert values("sanpat1", 80_000, 15) == pytest.approx((2.11, 1), abs=0.005)


def test_no_formula_shrinks_an_aircraft_and_none_never_scales():
    rng = random.Random(1)
    for _ in range(300):
        inputs = rng.uniform(0, 500_000), rng.uniform(5, 150), rng.randint(1, 16_384)
        assert values("none", *inputs) == (1, 1)
        assert all(values(model.id, *inputs)[1] >= 1 for model in SCALING_MODELS)
