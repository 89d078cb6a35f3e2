"""This script prints the observer's error against measurements on people: python tests/eye/against_people.py

modelfest.csv: the ModelFest group's mean of 16 people (Carney et al. 1999), as distributed with stimupy.
blackwell.csv: Blackwell 1946, as interpolated in pydeepskylog.
The figures below are credited where they stand. Errors are above 0 where the observer does better than people.
"""

import csv
import math
import sys
from collections.abc import Callable
from functools import partial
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
# These are from Wright and Johnston 1983, as gathered for castleCSF. The layout is that of OFF_GAZE.
OFF_GAZE_VERTICALLY = {
    2: {0: 203.2, 4.04: 72.15, 8.04: 48.46, 11.96: 23.30},
    6: {0: 147.5, 4.04: 26.57, 8.04: 10.95, 11.96: 2.587},
    9: {0: 93.17, 3.81: 14.06, 7.78: 3.594},
}
# These are for a grey disc of radius 4° (Hansen et al. 2009, as gathered for castleCSF).
# The layout is {degrees off gaze: sensitivity}.
DISC_OFF_GAZE = {10: 56.50, 20: 41.03, 30: 46.22, 40: 37.34, 50: 25.31}
# These are the finest grey square waves that people saw (Ashraf et al. 2025; gfxdisp/resolution_limit, MIT).
# The layout is {degrees off gaze: cpd}.
FINEST_CPD = {10: 20.4, 20: 10.4}
# These are four people's margin for a 6 cpd target in white noise, where 1 means d′ = 1.41, and its fall as
# {degrees off gaze: dB} (Zhang and Geisler 2024; anqi-j/supraoptimal-covert-search, MIT).
WHITE_NOISE_MARGIN = 2.0
WHITE_NOISE_FALL_DB = {0: 0.0, 4: -1.9, 7: -4.9, 8: -6.5}
# These are for a Gabor of 1.2 cpd and σ 0.8° in noise that is flat to 12 cpd, as digitised in
# caiyancheng/VFM_HVS_CVPR2025. The layout is {RMS contrast of the noise: threshold contrast}.
IN_NOISE = {0.0079: 0.0137, 0.032: 0.0187, 0.063: 0.0284, 0.125: 0.0506, 0.25: 0.0883, 0.38: 0.146, 0.51: 0.191}
# These are Foley's data, from the same repository, for a Gabor of 2 cpd and σ 0.5° in phase with a grating. The
# faintest gratings, which help, are left out. The layout is {contrast of the grating: threshold contrast}.
ON_GRATING = {0.0201: 0.0206, 0.0501: 0.0335, 0.129: 0.0831, 0.326: 0.164}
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
    """Return noise that is flat up to `finest_cpd`, with an RMS of 1."""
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


def fall_errors_db(seen, people):
    shares = seen.margins_off_gaze(np.array(list(people)))[0] / list(people.values())
    return db(shares[1:] / shares[0])


def eccentricity(data=OFF_GAZE):
    """Return the errors in the fall from the line of gaze."""
    errors = []
    for cpd, people in data.items():
        pixel_arcmin = 6 / cpd
        seen = eye.detect(on_grey(0.1 * gabor(cpd, 2.5 / cpd**0.5, 128, pixel_arcmin), pixel_arcmin, 10))
        errors.extend(fall_errors_db(seen, people))
    return np.array(errors)


def large_disc():
    return fall_errors_db(eye.detect(on_grey(0.1 * disc(48, 50), 10, 100)), DISC_OFF_GAZE)


def finest_gratings():
    """Return the errors in frequency. We assume a glimpse of a Gabor of σ 0.4° at full contrast, on 100 cd/m²."""
    cpds = np.geomspace(5, 30, 12)
    seen = (eye.detect(on_grey(gabor(cpd, 0.4), 0.5, 100), GLIMPSE) for cpd in cpds)
    margins_db = np.array([db(each.margins_off_gaze(np.array(list(FINEST_CPD)))) for each in seen])
    return db([np.interp(0, -each, cpds) / cpd for each, cpd in zip(margins_db.T, FINEST_CPD.values(), strict=True)])


def colour():
    """Return the errors for coloured Gabors, after fitting one gain for the laboratory to its grey Gabors."""

    def errors(direction, people):
        unit = np.linalg.solve(CONES, direction / np.sqrt(np.mean(np.square(direction))) * CONES.sum(axis=1))
        stimuli = (on_grey(gabor(cpd, 0.5) / sensitivity, 0.5, 40, unit) for cpd, sensitivity in people.items())
        return db([eye.detect(stimulus, GLIMPSE).margin for stimulus in stimuli])

    return np.concatenate([errors(*each) for each in COLOURS.items()]) - errors(*COLOUR_GREY).mean()


def on_pattern(target, pattern, pixel_arcmin, cd_m2, observer=GLIMPSE):
    return eye.detect(eye.Stimulus(GREY + pattern + target, GREY + pattern, pixel_arcmin, cd_m2), observer)


def white_noise():
    """The target is a sine under a raised cosine 0.5° wide, with a norm of 3.8 at 60 px/deg. Both are in 2′ blocks."""
    x = places_deg(45, 2)
    target = np.cos(np.pi * np.minimum(np.hypot(x, x[:, None]) / 0.5, 0.5)) ** 2 * np.sin(2 * np.pi * 6 * x)
    target *= 3.8 / 2 / np.linalg.norm(target)
    seen = on_pattern(target.round(9), np.random.default_rng(1).normal(0, 0.2, (64, 45, 45)), 2, 46)
    margins = seen.margins_off_gaze(np.array(list(WHITE_NOISE_FALL_DB))).mean(axis=0)
    return db(margins / WHITE_NOISE_MARGIN) - list(WHITE_NOISE_FALL_DB.values())


def thresholds_in_noise():
    target = gabor(1.2, 0.8, 160, 2)
    pattern = noise(np.random.default_rng(1), 16, 160, 2, 12)
    return db([on_pattern(people * target, each * pattern, 2, 37).margin.mean() for each, people in IN_NOISE.items()])


def thresholds_on_grating():
    target = gabor(2, 0.5, 128, 2)
    grating = gabor(2, math.inf, 128, 2)
    return db([on_pattern(people * target, each * grating, 2, 32).margin for each, people in ON_GRATING.items()])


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
    Check("Fall off gaze, Virsu", "fit: three constants, shared with the next two", eccentricity, 5.7),
    Check("Fall off gaze, Wright", "fit: the same", partial(eccentricity, OFF_GAZE_VERTICALLY), 6.4),
    Check("Finest grating off gaze", "fit: the same; the error is in frequency", finest_gratings, 1.5),
    Check("Large disc off gaze", "test", large_disc, 3.5),
    Check("Colour", "fit: six constants, on a larger set that holds these", colour, 4.5),
    Check("White noise, 0° to 8°", "fit: the masking gain, and its growth off gaze", white_noise, 1.0),
    Check(
        "Large Gabor in noise", "fit: the power for size; the trend with contrast is a test", thresholds_in_noise, 2.0
    ),
    Check(
        "Gabor on a grating", "fit: the share for straight patterns; the trend is a test", thresholds_on_grating, 1.5
    ),
    Check("Andrews's search rates", "fit: the field; the trend with size is a test", andrews_rates, 2.0),
    Check("Andrews's half-seen ranges", "fit: the same field", andrews_ranges, 2.0),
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
