"""These tests check the observer's detection margin against the published model, and its invariances and masking."""

import numpy as np
import pytest
from against_people import GREY, disc, gabor, noise, on_grey, places_deg

from game.eye import GLIMPSE_LOOK, Eye, Stimulus, detect, surround_px
from game.eye.sensitivity import luminance_gain

SKY = np.reshape([0.37, 0.54, 0.78], GREY.shape)
SEEDS = pytest.mark.parametrize("seed", range(6))


def margin(with_aircraft, without, pixel_arcmin):
    return detect(Stimulus(with_aircraft, without, pixel_arcmin, 100)).margin


def blotch(rng, side_px):
    """Return a change of light of a random colour, a few pixels across, in the middle of a picture."""
    change = np.zeros((3, 1, side_px, side_px))
    rows, columns = rng.integers(1, 9, 2)
    change[..., side_px // 2 - 4 :, side_px // 2 - 4 :][..., :rows, :columns] = rng.uniform(
        -0.3, 0.1, (3, 1, rows, columns)
    )
    return change


def land(rng, side_px, contrast=0.15):
    """Return a background of square fields of many colours."""
    fields = rng.uniform(-1, 1, (3, 1, side_px // 6 + 1, side_px // 6 + 1)).repeat(6, 2).repeat(6, 3)
    return SKY * (1 + contrast * fields[..., :side_px, :side_px])


def by_plain_fft(contrast, pixel_arcmin, repeats):
    """Evaluate Watson and Ahumada's model as published, on a wide, fine grid. At 50 cd/m² our curve has its shape."""
    fine = contrast.repeat(repeats, 0).repeat(repeats, 1)
    side, step_deg = 640, pixel_arcmin / repeats / 60
    fine = np.pad(fine, (side - len(fine)) // 2)
    across = np.fft.fftfreq(side, step_deg)
    cpd, slant = np.hypot(across, across[:, None]), np.arctan2(across[:, None], across)
    csf = 373.08 * (1 / np.cosh((cpd / 4.1726) ** 0.7786) - 0.8493 / np.cosh(cpd / 1.3625))
    csf *= 1 - (1 - np.exp(-np.maximum(cpd - 3.48, 0) / 13.57)) * np.sin(2 * slant) ** 2
    x = places_deg(side, step_deg * 60)
    seen = np.fft.ifft2(np.fft.fft2(fine) * csf).real * np.exp(-(x**2 + x[:, None] ** 2) / (2 * 0.6273**2))
    return ((np.abs(seen) ** 2.4081).sum() * step_deg**2) ** (1 / 2.4081)


@pytest.mark.parametrize(
    ("contrast", "pixel_arcmin", "repeats"),
    [
        (np.ones((1, 1)), 0.5, 2),
        (np.ones((1, 1)), 1.4, 6),
        (np.ones((1, 1)), 15, 50),
        (np.eye(8), 3, 10),
        (disc(60, 64), 1, 2),
        (gabor(4, 0.14, 128), 0.5, 2),
    ],
)
def test_it_is_the_published_model(contrast, pixel_arcmin, repeats):
    ours = detect(on_grey(-0.5 * contrast, pixel_arcmin, 50), Eye(GLIMPSE_LOOK)).margin
    gain = luminance_gain(np.zeros(1), np.array(50.0))
    assert ours / gain == pytest.approx(by_plain_fft(0.5 * contrast, pixel_arcmin, repeats), rel=0.02)


@pytest.mark.parametrize(
    "background", [SKY * np.ones((40, 40)), land(np.random.default_rng(0), 40), np.zeros_like(SKY)]
)
def test_identical_pictures_give_exactly_nothing(background):
    seen = detect(Stimulus(background, background, 1.4, 100))
    assert seen.margin == seen.uncluttered_margin == seen.lobe_deg == 0


@SEEDS
def test_margins_are_proportional_to_contrast(seed):
    rng = np.random.default_rng(seed)
    without, change, share = land(rng, 60), blotch(rng, 60), rng.uniform(0.01, 1)
    faint = margin(without - share * change, without, 1.4)
    assert faint == pytest.approx(share * margin(without + change, without, 1.4), 1e-3)


@SEEDS
def test_margins_against_a_plain_background_are_proportional_to_the_look(seed):
    stimulus = Stimulus(SKY + blotch(np.random.default_rng(seed), 60), SKY, 1.4, 100)
    assert detect(stimulus, Eye(3)).margin == pytest.approx(3 * detect(stimulus, Eye(1)).margin)


@SEEDS
def test_moving_the_whole_scene_changes_nothing(seed):
    rng = np.random.default_rng(seed)
    without = land(rng, 90)
    pair, shift = np.array([without + blotch(rng, 90), without]), rng.integers(-15, 16, 2)
    assert margin(*np.roll(pair, shift, (3, 4)), 1.4) == pytest.approx(margin(*pair, 1.4), rel=1e-4)


@SEEDS
def test_a_plain_background_needs_no_surround(seed):
    picture = SKY + blotch(np.random.default_rng(seed), 60)
    wide = margin(picture, SKY * np.ones((60, 60)), 1.4)
    assert margin(picture[..., 26:34, 26:34], SKY, 1.4) == pytest.approx(wide, rel=0.01)


@pytest.mark.parametrize("pixel_arcmin", [0.6, 1.4, 4, 15])
@pytest.mark.parametrize("clutter", [0, 0.15])
def test_cutting_each_pixel_into_nine_changes_nothing(pixel_arcmin, clutter):
    rng = np.random.default_rng(1)
    side_px = 2 * surround_px(pixel_arcmin) + 8
    without = land(rng, side_px, clutter)
    pair = np.array([without + blotch(rng, side_px), without])
    finer = margin(*pair.repeat(3, 3).repeat(3, 4), pixel_arcmin / 3)
    assert finer == pytest.approx(margin(*pair, pixel_arcmin), rel=0.05 if clutter else 0.01)


@SEEDS
def test_a_batch_gives_what_its_pictures_give_alone(seed):
    rng = np.random.default_rng(seed)
    without = np.concatenate([land(rng, 60) for _ in range(5)], axis=1)
    change = np.concatenate([blotch(rng, 60) * (index != 2) for index in range(5)], axis=1)
    for behind in (without, without[:, :1], without[..., :1, :1]):
        pictures, each = behind + change, np.broadcast_to(behind, without.shape)
        alone = [margin(pictures[:, [index]], each[:, [index]], 1.4)[0] for index in range(5)]
        assert margin(pictures, behind, 1.4) == pytest.approx(alone, rel=0.05)


@SEEDS
def test_clutter_never_helps(seed):
    rng = np.random.default_rng(seed)
    change, pattern = blotch(rng, 60), noise(rng, 1, 60, 1.4, 15)
    margins = [margin(SKY * (1 + c * pattern) + change, SKY * (1 + c * pattern), 1.4)[0] for c in (0, 1e-5, 0.01, 0.1)]
    assert margins[1] == pytest.approx(margins[0], rel=1e-3)
    assert margins[1] > margins[2] > 2 * margins[3]


def test_a_smooth_slope_of_light_is_not_clutter():
    x = places_deg(53, 1.4)
    without, change = SKY * (1 + 0.2 * x + 0.3 * x[:, None]), -0.2 * disc(3, 53)
    assert margin(without + change, without, 1.4) == pytest.approx(margin(SKY + change, SKY, 1.4), rel=0.005)


def test_a_horizon_masks_only_what_is_close_to_it():
    def above_it(below_px):
        without = SKY * np.ones((101, 101))
        without[:, :, 50 + below_px :] *= 0.4
        return share_left(-0.5 * without * disc(2, 101), without)

    shares = np.array([above_it(below_px) for below_px in range(2, 30)])
    assert shares[0] < 0.3 < 0.7 < shares[16] < shares[-1] == pytest.approx(1)
    assert np.abs(np.diff(shares[16:])).max() < 0.06  # The horizon leaves the surround over these steps.


@pytest.mark.slow
@pytest.mark.parametrize("clutter", [0, 0.15])
def test_there_is_no_jump_from_a_speck_to_many_degrees(clutter):
    """Growing one picture's pixels from 0.2′ to 15′ in steps of 2% crosses every size of patch and filter."""
    without = land(np.random.default_rng(2), 340, clutter)
    picture = without * (1 - 0.6 * np.pad(disc(24, 26), 157))
    steps = np.diff(np.log([margin(picture, without, arcmin)[0] for arcmin in np.geomspace(0.2, 15, 220)]))
    assert np.abs(steps).max() < 0.05
    assert np.abs(np.diff(steps)).max() < (0.04 if clutter else 0.02)


def test_one_faint_pixel_far_off_changes_nothing():
    picture = SKY * (1 - 0.5 * disc(3, 81))
    alone = margin(picture, SKY, 1.4)
    picture[..., 0, 0] += 1e-5
    assert margin(picture, SKY, 1.4) == pytest.approx(alone, rel=0.01)


@pytest.mark.parametrize("width_deg", [1, 3, 10, 40])
def test_a_near_aircraft_is_never_lost_over_land(width_deg):
    without = land(np.random.default_rng(3), 120, 0.3)
    picture = without.copy()
    picture[..., 57:63, 40:80] = picture[..., 47:73, 62:68] = 0.15
    assert margin(picture, without, width_deg * 60 / 40) > 4


def test_a_ring_is_seen_though_its_middle_is_empty():
    assert margin(SKY * (1 - 0.5 * (disc(60, 64) - disc(56, 64))), SKY, 10) > 20


def test_grey_is_seen_on_green_of_the_same_luminance():
    green = np.reshape([0.1, 0.25, 0.06], GREY.shape)
    grey = 0.2126 * 0.1 + 0.7152 * 0.25 + 0.0722 * 0.06
    assert margin(green + (grey - green) * disc(8, 10), green, 1.4) > 4


def test_a_light_against_black_has_a_finite_margin():
    assert 10 < margin(GREY * disc(2, 4), 0 * GREY, 1.4) < np.inf


@pytest.mark.parametrize(
    "arguments",
    [
        (np.ones((3, 8, 8)), GREY, 1, 100),
        (np.ones((1, 8, 8, 3)), GREY, 1, 100),
        (np.ones((3, 2, 8, 8)), np.ones((3, 2, 9, 8)), 1, 100),
        (np.ones((3, 1, 8, 8), np.uint8), GREY, 1, 100),
        (GREY, GREY, 0, 100),
        (GREY, GREY, 1, np.nan),
    ],
)
def test_a_malformed_stimulus_is_refused(arguments):
    with pytest.raises(ValueError, match=r"must|does not fit"):
        Stimulus(*arguments)


def stripes(angle_deg, cpd=6, side_px=90, pixel_arcmin=1.4):
    x, angle = places_deg(side_px, pixel_arcmin), np.radians(angle_deg)
    return np.cos(2 * np.pi * cpd * (x * np.cos(angle) + x[:, None] * np.sin(angle)))


def share_left(change, without):
    seen = detect(Stimulus(without + change, without, 1.4, 100))
    return (seen.margin / seen.uncluttered_margin)[0]


def patch_of_stripes(angle_deg):
    x = places_deg(90, 1.4)
    envelope = np.exp(-(x**2 + x[:, None] ** 2) / (2 * 0.2**2))
    return 0.01 * stripes(angle_deg) * envelope * (envelope > 0.02)


@pytest.mark.parametrize("angle_deg", [0, 30, 45, 90, 135])
def test_fine_still_stripes_mask_those_along_them_far_more_than_those_across(angle_deg):
    """People show the same effect (Meese and Holmes 2010)."""
    without = GREY * (1 + 0.1 * stripes(angle_deg))
    along, across = (share_left(GREY * patch_of_stripes(angle_deg + turn), without) for turn in (0, 90))
    assert across > 4 * along


def test_stripes_of_colour_mask_alike_at_any_angle():
    """People show the same effect (Medina and Mullen 2009)."""
    red_green = np.reshape([1, -0.2126 / 0.7152, 0], GREY.shape) * GREY  # The two colours have equal luminance.
    without = GREY + 0.2 * red_green * stripes(0)
    along, across = (share_left(red_green * patch_of_stripes(turn), without) for turn in (0, 90))
    assert along == pytest.approx(across, rel=0.1) and along < 0.7


def test_streaks_hide_a_speck_less_than_a_plaid_of_the_same_contrast():
    speck, plaid = -0.3 * GREY * disc(2, 90), (stripes(0) + stripes(90)) / 2**0.5
    assert share_left(speck, GREY * (1 + 0.1 * stripes(90))) > 1.1 * share_left(speck, GREY * (1 + 0.1 * plaid))
