"""These tests check how pixels become a stimulus, and that debanding matches the same background in floats."""

import numpy as np
import pytest

from game.core.jobs import finish
from game.eye import TYPICAL_EYE, Stimulus, detect
from game.visibility.stimulus import BackgroundPictures, build_stimulus, debanded_light, measure_aspect
from game.visibility.viewer import real_pilot

SKY, SEA, CLOUD = (165, 194, 228), (95, 120, 150), (235, 236, 240)


def linear(srgb):
    return ((srgb / 255 + 0.055) / 1.055) ** 2.4


def margins(colour, texture_bytes, pixel_arcmin, light_of=debanded_light):
    """Return a dark speck's margins over eight curved slopes with texture 8′ across, from bytes and from floats."""
    side_px, random = round(64 / pixel_arcmin), np.random.default_rng(1)
    cycles = np.hypot(*np.meshgrid(*[np.fft.fftfreq(side_px, pixel_arcmin)] * 2))
    grain = np.fft.ifft2(np.fft.fft2(random.normal(size=(8, side_px, side_px))) * np.exp(-((cycles * 8) ** 2))).real
    down = np.linspace(-1, 1, side_px)[:, None]
    srgb = np.reshape(colour, (3, 1, 1, 1)) + random.random((3, 8, 1, 1)) + 2 * down + down**2
    srgb = srgb + texture_bytes * grain / grain.std()
    red, green, blue = np.rint(srgb).astype(np.uint32)
    speck = np.zeros((side_px, side_px))
    speck[side_px // 2, side_px // 2] = 0.05
    return [
        detect(Stimulus(behind - speck, behind, pixel_arcmin, 190 if pixel_arcmin > 1 else 6000)).margin.mean()
        for behind in (light_of(red << 16 | green << 8 | blue), linear(srgb))
    ]


@pytest.mark.parametrize("pixel_arcmin", [0.5, 1.4])
@pytest.mark.parametrize(("colour", "texture_bytes"), [(SKY, 0), (SEA, 0), (SEA, 1), (SEA, 3), (CLOUD, 1), (CLOUD, 3)])
def test_bands_do_not_mask_but_a_faint_texture_does(colour, texture_bytes, pixel_arcmin):
    from_bytes, from_floats = margins(colour, texture_bytes, pixel_arcmin)
    assert from_bytes == pytest.approx(from_floats, rel=0.05)


@pytest.mark.parametrize("shape", [(1, 1), (1, 9), (2, 2), (30, 3)])
@pytest.mark.parametrize("byte", [0, 128, 255])
def test_a_plain_picture_of_any_size_keeps_its_light(shape, byte):
    light = debanded_light(np.full((1, *shape), byte * 0x010101, np.uint32))
    assert light == pytest.approx(linear(byte) * (byte > 0), abs=1e-5)


def test_a_stimulus_is_the_background_light_plus_the_change_in_the_pixels():
    background = BackgroundPictures(np.full((1, 2, 3), 0x808080, np.uint32), np.full((3, 1, 2, 3), 0.25, np.float32))
    with_aircraft = background.pixels.repeat(2, axis=0)
    with_aircraft[1, 0, 2] = 0x4080C0
    stimulus = build_stimulus(real_pilot(), background, with_aircraft, downsampling=4)
    expected = np.full((3, 2, 2, 3), 0.25)
    expected[:, 1, 0, 2] += linear(np.array([0x40, 0x80, 0xC0])) - linear(0x80)
    assert stimulus.with_aircraft == pytest.approx(expected, abs=1e-6)
    assert (stimulus.without == 0.25).all()
    assert stimulus.pixel_arcmin == 2
    sky_luminance = linear(np.array([164, 194, 228])) @ [0.2126, 0.7152, 0.0722]
    assert stimulus.unit_cd_m2 * sky_luminance == pytest.approx(3000, rel=1e-3)


def test_aspect_compares_each_picture_of_the_first_half_with_its_partner_in_the_second():
    sky = BackgroundPictures.uniform(linear(np.array(SKY)))
    wedge, square = np.broadcast_to(sky.pixels, (2, 48, 48)).copy()
    wedge[12:36, 12:36][np.tri(24, dtype=bool)] = 0
    square[12:36, 12:36] = 0
    stimulus = build_stimulus(real_pilot(), sky, np.array([wedge, square, wedge[:, ::-1], square[:, ::-1]]))
    of_wedge, of_square = finish(measure_aspect(stimulus, 1, TYPICAL_EYE))
    assert of_wedge > 1
    assert of_square < 0.01
