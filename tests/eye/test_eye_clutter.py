"""These tests compare masking with signal detection theory and with the known laws of equivalent input noise."""

import numpy as np
import pytest
from against_people import GREY, disc, gabor, on_pattern, places_deg

from game.eye import FORCED_CHOICE_LOOK, GLIMPSE_LOOK, STEADY_LOOK, Eye, Stimulus, aspect_margin, detect, surround_px

THRESHOLD_D_PRIME = 2**0.5  # This gives 84% correct between two intervals, as in ModelFest.
LOOKS = GLIMPSE_LOOK, STEADY_LOOK, FORCED_CHOICE_LOOK, 1e4


def gaussian_noise(side_px, power, rms):
    """Return 16 pictures whose amplitude falls as this power of frequency, and the variance of each Fourier term."""
    frequencies = np.fft.fftfreq(side_px)
    amplitude = np.maximum(np.hypot(frequencies, frequencies[:, None]), 1 / side_px) ** -power
    amplitude *= rms / np.sqrt(np.mean(amplitude**2))
    white = np.random.default_rng(0).normal(size=(16, side_px, side_px))
    return np.fft.ifft2(np.fft.fft2(white) * amplitude).real, amplitude**2


def ideal_margin(target, variances):
    """Return the margin of a prewhitening matched filter, which no observer can beat in Gaussian noise."""
    return np.sqrt(np.mean(np.abs(np.fft.fft2(target)) ** 2 / variances)) / THRESHOLD_D_PRIME


def small_gabor(cpd, side_px=128):
    target = gabor(cpd, 0.56 / cpd, side_px, 1)
    return 0.01 * target * (np.abs(target) > 1e-3)


@pytest.mark.parametrize("pixel_arcmin", [0.5, 1.4, 4, 15])
@pytest.mark.parametrize("power", [0, 1], ids=["white", "1/f"])
def test_no_look_beats_an_ideal_observer_in_still_noise(pixel_arcmin, power):
    side_px = 2 * surround_px(pixel_arcmin) + 41
    pattern, variances = gaussian_noise(side_px, power, 0.15)
    one_pixel = np.pad([[1.0]], side_px // 2)
    stripes = np.pad(gabor(0.25, 4, 25, 60), side_px // 2 - 12)
    for target in (0.1 * one_pixel, 0.1 * disc(4, side_px), 0.1 * disc(20, side_px), 0.1 * stripes):
        margins = [on_pattern(target, pattern, pixel_arcmin, 3000, Eye(look)).margin.mean() for look in LOOKS]
        assert margins == sorted(margins)
        assert margins[-1] < ideal_margin(target, variances)


def test_no_look_reads_aspect_better_than_an_ideal_observer():
    pattern, variances = gaussian_noise(140, 0, 0.15)
    posed = np.pad(-0.2 * np.tri(20), 60)
    reverse = posed[:, ::-1]
    stimulus = Stimulus(GREY + pattern + posed, GREY + pattern, 0.5, 3000)
    margins = aspect_margin(stimulus, GREY + pattern + reverse, 1, Eye(LOOKS[-1]))
    assert 0 < margins.mean() < ideal_margin(posed - reverse, variances)


@pytest.mark.parametrize("power", [0, 1], ids=["white", "1/f"])
def test_the_squared_threshold_is_linear_in_the_power_of_the_noise(power):
    """People follow this law in both kinds of noise (Bradley and Geisler 2012)."""
    pattern, _ = gaussian_noise(128, power, 1)
    contrasts = np.array([0, 0.1, 0.2, 0.3])
    squares = np.array([np.mean(on_pattern(small_gabor(4), each * pattern, 1, 30).margin ** -2) for each in contrasts])
    slopes = np.diff(squares) / np.diff(contrasts**2)
    assert slopes == pytest.approx(slopes.mean(), rel=0.1)


@pytest.mark.parametrize("power", [0, 1], ids=["white", "1/f"])
def test_in_strong_noise_the_share_of_the_ideal_margin_hardly_depends_on_scale(power):
    """Zhang and Geisler's people reach a margin of 2.0 where an ideal observer reaches 6.7."""
    pattern, variances = gaussian_noise(128, power, 0.25)
    for cpd in (2, 4, 8):
        margin = on_pattern(small_gabor(cpd), pattern, 1, 100).margin.mean()
        assert abs(20 * np.log10(margin / ideal_margin(small_gabor(cpd), variances) / (2.0 / 6.7))) < 3


def test_times_gives_what_a_keener_eye_gives():
    pattern, _ = gaussian_noise(128, 1, 0.05)
    usual, keen = (on_pattern(20 * small_gabor(4), pattern, 1, 30, Eye(look)) for look in (1, 3))
    assert usual.times(3).margin == pytest.approx(keen.margin)
    assert usual.times(3).lobe_deg == pytest.approx(keen.lobe_deg)
    assert (usual.margin < keen.margin).all() and (keen.margin < 1.5 * usual.margin).all()


def test_each_lobe_ends_at_its_own_margin():
    seen = on_pattern(50 * small_gabor(4), gaussian_noise(128, 1, 0.05)[0], 1, 30)
    margins = np.array([0.7, 1, 1.5])
    for margin, lobes_deg in zip(margins, seen.lobes_deg(margins), strict=True):
        assert seen.margins_off_gaze(lobes_deg).diagonal() == pytest.approx(margin, rel=0.01)


def test_a_dark_aircraft_on_the_ragged_edge_of_a_bright_cloud_is_easy_to_see():
    x = places_deg(160, 1.2)
    edge_deg = 0.12 * np.sin(7 * x) + 0.06 * np.sin(19 * x)
    without = GREY * np.where(x[:, None] > edge_deg, 0.75, 0.23)
    picture = without.copy()
    picture[..., 77:84, 50:110] = picture[..., 62:99, 88:98] = 0.03
    assert detect(Stimulus(picture, without, 1.2, 100)).margin > 5
