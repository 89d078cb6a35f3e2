"""This script prints the observer's error against measurements on people: python tests/eye/against_people.py

modelfest.csv: the ModelFest group's mean of 16 people (Carney et al. 1999), as distributed with stimupy.
blackwell.csv: Blackwell 1946, as interpolated in pydeepskylog.
The figures below are credited where they stand. Errors are above 0 where the observer does better than people.
"""

import csv
import math
import sys
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

HERE = Path(__file__).resolve().parent
sys.path.insert(0, str(HERE.parents[1]))

from game.cli import set_environment

set_environment()

import numpy as np

from game import eye
from game.eye.sensitivity import CONES
from game.visibility.ranges import real_ranges
from game.visibility.target import POSES, Target
from game.world.airframes.airframe import load_airframe
from game.world.weather import Weather

GLIMPSE, LONG_LOOK = eye.Eye(eye.GLIMPSE_LOOK), eye.Eye(eye.FORCED_CHOICE_LOOK)
GREY = np.ones((3, 1, 1, 1))
NM_M, FT_M = 1852, 0.3048

# These are from Virsu and Rovamo 1979, as gathered for castleCSF (gfxdisp/castleCSF, MIT). The layout is {cpd: {degrees
# off gaze: sensitivity}}.
OFF_GAZE = {
    1: {0: 260.5, 10: 109.8, 20: 35.06, 30: 12.01},
    2: {0: 334.4, 10: 114.2, 20: 19.12, 30: 2.981},
    4: {0: 334.4, 5: 145.8, 10: 63.78, 20: 2.091},
    8: {0: 246.2, 5: 58.03, 10: 12.01},
    16: {0: 74.0, 5: 9.119},
}
# These are from ColorFest (Wuerger, Watson and Ahumada 2002), in the same collection, for Gabors of σ 0.5° on 40 cd/m².
# The layout is {direction in L, M and S contrast: {cpd: 1 / RMS cone contrast}}.
COLOUR_GREY = (0.01385, 0.01409, 0.03127), {1.2: 46.83, 2.8: 101.2, 8: 51.99}
COLOURS = {
    (0.001879, -0.003492, -0.000669): {1.2: 430.7, 2.8: 248.9, 8: 137.1},
    (0.000730, 0.000976, 0.039577): {1.2: 43.75, 2.8: 18.19, 8: 8.032},
}
# These are for a Gabor of 1.2 cpd and σ 0.8° in noise that is flat to 12 cpd, as digitised in
# caiyancheng/VFM_HVS_CVPR2025. The layout is {RMS contrast of the noise: factor by which the threshold rises}.
MASKING = {0.032: 1.38, 0.125: 3.74, 0.38: 10.8}
# These are from Andrews's flight trials (MIT Lincoln Laboratory ATC-151). By his formula, half of pilots have seen an
# aircraft by these ranges, if it closes at 360 kt in 20 nm visibility. The layout is {(ft², alerted): nm}.
ANDREWS_PER_SR_S, ANDREWS_FALL, VISIBILITY_M = 17_000, 2.996, 20 * NM_M
HALF_SEEN_NM = {(280, False): 1.13, (280, True): 3.89, (50, False): 0.28, (50, True): 1.33}
# People identified an aircraft's aspect at these ranges in a simulator (Kennedy et al. 1988). Some reached farther.
KENNEDY_NM = 1.3, 3.5
AIRCRAFT_CONTRAST, DAYLIGHT_CD_M2 = -0.25, 3000  # We assume these for a light aircraft, since the formula has neither.


def places_deg(side_px, pixel_arcmin):
    return (np.arange(side_px) - (side_px - 1) / 2) * pixel_arcmin / 60


def gabor(cpd, sigma_deg, side_px=256, pixel_arcmin=0.5):
    x = places_deg(side_px, pixel_arcmin)
    return np.exp(-(x**2 + x[:, None] ** 2) / (2 * sigma_deg**2)) * np.cos(2 * math.pi * cpd * x[:, None])


def disc(diameter_px, side_px):
    """Return the share of each pixel that a disc covers."""
    x = places_deg(8 * side_px, 60 / 8)
    cover = (np.hypot(x, x[:, None]) < diameter_px / 2).reshape(side_px, 8, side_px, 8).mean(axis=(1, 3))
    return cover * (math.pi / 4 * diameter_px**2 / cover.sum())


def on_grey(contrast, pixel_arcmin, cd_m2, colour=(1, 1, 1)):
    return eye.Stimulus(GREY + np.reshape(colour, GREY.shape) * contrast, GREY, pixel_arcmin, cd_m2)


def noise(rng, count, side_px, pixel_arcmin, finest_cpd):
    """Return images of band-limited noise with an RMS of 1."""
    cpd = np.fft.fftfreq(side_px, pixel_arcmin / 60)
    white = np.fft.fft2(rng.normal(size=(count, side_px, side_px)))
    pictures = np.fft.ifft2(white * (np.hypot(cpd, cpd[:, None]) <= finest_cpd)).real
    return pictures / pictures.std()


def db(ratios):
    return 20 * np.log10(np.ravel(ratios))


def rows_of(name):
    with (HERE / name).open(encoding="utf-8") as file:
        return list(csv.DictReader(file))


def modelfest():
    margins = []
    for row in rows_of("modelfest.csv"):
        size_deg = float(row["sigma_or_radius_deg"])
        shape = disc(240 * size_deg, 256) if row["shape"] == "disc" else gabor(float(row["cycles_per_deg"]), size_deg)
        margins.append(eye.detect(on_grey(shape / 10 ** float(row["log10_sensitivity"]), 0.5, 30), GLIMPSE).margin)
    return db(margins)


def blackwell():
    margins = []
    for row in rows_of("blackwell.csv"):
        contrast = disc(float(row["diameter_arcmin"]) / 0.2, 96) * 10 ** float(row["log10_threshold"])
        margins.append(eye.detect(on_grey(contrast, 0.2, float(row["cd_m2"])), LONG_LOOK).margin)
    return db(margins)


def eccentricity():
    """Return the errors in how sensitivity falls away from the line of gaze."""
    ratios = []
    for cpd, people in OFF_GAZE.items():
        pixel_arcmin = 6 / cpd
        seen = eye.detect(on_grey(0.1 * gabor(cpd, 2.5 / cpd**0.5, 128, pixel_arcmin), pixel_arcmin, 10))
        shares = seen.margins_off_gaze(np.array(list(people)))[0] / list(people.values())
        ratios.extend(shares[1:] / shares[0])
    return db(ratios)


def colour():
    """Return the errors for coloured Gabors, after fitting one gain for the laboratory to its grey Gabors."""

    def errors(direction, people):
        unit = np.linalg.solve(CONES, direction / np.sqrt(np.mean(np.square(direction))) * CONES.sum(axis=1))
        stimuli = (on_grey(gabor(cpd, 0.5) / sensitivity, 0.5, 40, unit) for cpd, sensitivity in people.items())
        return db([eye.detect(stimulus, GLIMPSE).margin for stimulus in stimuli])

    return np.concatenate([errors(*each) for each in COLOURS.items()]) - errors(*COLOUR_GREY).mean()


def masking():
    target, pattern = 0.01 * gabor(1.2, 0.8, 160, 2), noise(np.random.default_rng(1), 16, 160, 2, 12)
    plain = eye.detect(on_grey(target, 2, 30)).margin
    ratios = []
    for contrast, people in MASKING.items():
        without = GREY + contrast * pattern
        ratios.append(people * eye.detect(eye.Stimulus(without + target, without, 2, 30)).margin.mean() / plain)
    return db(ratios)


def search_rates(area_ft2, ranges_m, alerted):
    """Return the observer's search rates for a disc of this area, in Andrews's haze."""
    lobes_deg = []
    for range_m in ranges_m:
        diameter_arcmin = 60 * math.degrees(2 * math.sqrt(area_ft2 / math.pi) * FT_M / range_m)
        contrast = AIRCRAFT_CONTRAST * math.exp(-ANDREWS_FALL * range_m / VISIBILITY_M) * disc(14, 16)
        lobes_deg.append(eye.detect(on_grey(contrast, diameter_arcmin / 14, DAYLIGHT_CD_M2)).lobe_deg[0])
    return eye.search_rate_per_s(np.array(lobes_deg), alerted=alerted)


def andrews_rates():
    """Return the errors in unalerted search rate for 100 ft², at the ranges where it is a disc of 3′ to 13′."""
    ranges_m = 2 * math.sqrt(100 / math.pi) * FT_M / np.radians(np.geomspace(3, 13, 6) / 60)
    people = ANDREWS_PER_SR_S * 100 * FT_M**2 / ranges_m**2 * np.exp(-ANDREWS_FALL * ranges_m / VISIBILITY_M)
    return db(search_rates(100, ranges_m, alerted=False) / people)


def andrews_ranges():
    ranges_m = np.geomspace(0.05, 15, 24) * NM_M
    return db(
        [
            eye.search_range_m(ranges_m, search_rates(area_ft2, ranges_m, alerted)) / (people_nm * NM_M)
            for (area_ft2, alerted), people_nm in HALF_SEEN_NM.items()
        ]
    )


def kennedy():
    """Return the errors in aspect range for an F-16 that the game draws from three sides against the sky. Only shading
    distinguishes head-on from tail-on.
    """
    specimens = (Target(load_airframe("f16"), pose, Weather(VISIBILITY_M)) for pose in POSES.values())
    ranges_nm = np.array([real_ranges(each).aspect_m / NM_M for each in specimens])
    return db(ranges_nm / ranges_nm.clip(*KENNEDY_NM))


class Check(NamedTuple):
    name: str
    kind: str  # This is "fit" or "test", followed by the parameters that were fitted to these data.
    errors_db: Callable[[], np.ndarray]
    limit_db: float  # The RMS of the errors must stay within this limit.


CHECKS = [
    Check(
        "ModelFest thresholds", "fit: the published constants, and one of ours shared with Blackwell", modelfest, 1.5
    ),
    Check("Blackwell's discs", "fit: the long look, and three constants for luminance", blackwell, 1.5),
    Check("Fall with eccentricity", "fit: the published slopes, on a larger set that holds these", eccentricity, 4.0),
    Check("Colour", "fit: six constants, on a larger set that holds these", colour, 4.5),
    Check("Masking by noise", "fit: the masking gain", masking, 0.5),
    Check("Andrews's search rates", "fit: the field; the trend with size is a test", andrews_rates, 2.0),
    Check("Andrews's half-seen ranges", "test, though of the same trials, with that field", andrews_ranges, 2.5),
    Check("Kennedy's aspect range", "test, though a loose one: the error is how far outside their band", kennedy, 2.0),
]


def rms(errors_db):
    return float(np.sqrt(np.mean(errors_db**2)))


def main():
    print(f"{'Data':28}{'Points':>6}{'RMS dB':>8}{'Mean':>7}{'Worst':>7}  Fit or test")
    for check in CHECKS:
        errors = check.errors_db()
        worst = max(errors, key=abs)
        print(f"{check.name:28}{len(errors):6}{rms(errors):8.2f}{errors.mean():+7.1f}{worst:+7.1f}  {check.kind}")


if __name__ == "__main__":
    main()
