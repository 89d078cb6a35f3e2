"""These tests check the reading of PNG and JPEG screenshots, and the errors for bad ones."""

import io
import struct
import zlib

import numpy as np
import pygame
import pytest

from game.core.errors import InputError
from game.features.judge.screenshot import Screenshot, load_screenshot

RGB = np.random.default_rng(0).integers(0, 256, (6, 8, 3), np.uint8)
JUNK = np.random.default_rng(1).choice(np.array([0, 7, 255], np.uint8), (6, 8, 1))
GREY, INDEX = RGB[..., :1], np.arange(48, dtype=np.uint8).reshape(6, 8, 1)


def chunk(kind, body):
    return struct.pack(">I", len(body)) + kind + body + struct.pack(">I", zlib.crc32(kind + body))


def png(samples, colour_type, bits=8, more=b"", size=(8, 6)):
    """Encode a PNG by its specification, with no image library."""
    rows = (samples.astype(np.uint16) * 257).astype(">u2") if bits == 16 else samples
    header = chunk(b"IHDR", struct.pack(">IIBBBBB", *size, bits, colour_type, 0, 0, 0))
    pixels = chunk(b"IDAT", zlib.compress(b"".join(b"\0" + row.tobytes() for row in rows)))
    return b"\x89PNG\r\n\x1a\n" + header + more + pixels + chunk(b"IEND", b"")


def jpeg():
    surface, file = pygame.Surface((64, 48)), io.BytesIO()
    surface.fill((100, 150, 200))
    pygame.image.save(surface, file, "a.jpg")
    return file.getvalue()


def with_jpeg_frame(height, width, channels=3):
    start = jpeg().index(b"\xff\xc0") + 5
    return jpeg()[:start] + struct.pack(">HHB", height, width, channels) + jpeg()[start + 5 :]


def colours(tmp_path, data):
    (path := tmp_path / "a.PNG").write_bytes(data)
    return np.dstack([load_screenshot(path).pixels >> shift & 0xFF for shift in (16, 8, 0)])


@pytest.mark.parametrize("bits", [8, 16])
@pytest.mark.parametrize(
    ("colour_type", "samples", "right"),
    [(2, RGB, RGB), (6, np.dstack([RGB, JUNK]), RGB), (0, GREY, GREY), (4, np.dstack([GREY, JUNK]), GREY)],
)
def test_every_kind_of_png_gives_its_colours_whatever_its_alpha(tmp_path, bits, colour_type, samples, right):
    assert (colours(tmp_path, png(samples, colour_type, bits)) == right).all()


def test_a_palette_with_clear_entries_and_a_faulty_profile_is_read_in_silence(tmp_path, capfd):
    more = chunk(b"iCCP", b"x\0\0junk") + chunk(b"PLTE", RGB.tobytes()) + chunk(b"tRNS", JUNK.tobytes())
    assert (colours(tmp_path, png(INDEX, 3, more=more) + b"trailing") == RGB).all()
    assert capfd.readouterr() == ("", "")


def test_a_jpeg_is_known_by_its_contents_and_not_by_its_thumbnail(tmp_path):
    thumbnail = with_jpeg_frame(60_000, 60_000)
    data = jpeg()[:2] + b"\xff\xe1" + struct.pack(">H", len(thumbnail) + 2) + thumbnail + jpeg()[2:]
    assert np.abs(colours(tmp_path, data).astype(int) - (100, 150, 200)).max() <= 2


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "is empty"),
        (b"BM" + bytes(99), "not a PNG or a JPEG"),
        (png(RGB, 2, size=(30_000, 30_000))[:33], "too large, at 30000×30000"),
        (with_jpeg_frame(9000, 8000), "too large, at 8000×9000"),
        (with_jpeg_frame(48, 64, 4), "CMYK"),
        (png(RGB, 2, size=(0, 6)), "no pixels"),
        (png(RGB, 2)[:60] + b"?" + png(RGB, 2)[61:], "checksum"),
        (png(RGB[:2], 2), "cannot be unpacked"),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_a_bad_picture_is_refused_with_its_cause(tmp_path, data, cause):
    with pytest.raises(InputError, match=f"a.PNG: .*{cause}"):
        colours(tmp_path, data)


@pytest.mark.parametrize("data", [png(RGB, 2), jpeg()], ids=["png", "jpeg"])
def test_a_file_cut_anywhere_is_refused(tmp_path, data):
    for length in range(8, len(data), 3):
        with pytest.raises(InputError, match="cut short"):
            colours(tmp_path, data[:length])


def profile(signature, body):
    """Return an ICC profile with one tag."""
    return bytes(128) + struct.pack(">I4sII", 1, signature, 144, len(body)) + body


def with_profile(kind, icc):
    if kind == "png":
        return png(RGB, 2, more=chunk(b"iCCP", b"display\0\0" + zlib.compress(icc)))
    halves = (b"ICC_PROFILE\0" + bytes([number, 2]) + half for number, half in ((1, icc[:140]), (2, icc[140:])))
    return jpeg()[:2] + b"".join(b"\xff\xe2" + struct.pack(">H", len(each) + 2) + each for each in halves) + jpeg()[2:]


@pytest.mark.parametrize("kind", ["png", "jpeg"])
def test_hdr_is_known_by_its_profile(tmp_path, kind):
    names = [profile(b"desc", name.encode("utf-16-be")) for name in ("Rec. ITU-R BT.2100 PQ", "Display P3 HLG")]
    for icc in (*names, profile(b"cicp", b"cicp" + bytes([0, 0, 0, 0, 9, 16, 0, 1]))):
        with pytest.raises(InputError, match="HDR screenshots off"):
            colours(tmp_path, with_profile(kind, icc))
    for icc in (profile(b"desc", b"sRGB IEC61966-2.1"), profile(b"cicp", b"cicp" + bytes([0, 0, 0, 0, 1, 13, 0, 1]))):
        assert colours(tmp_path, with_profile(kind, icc)).any()


def test_hdr_is_known_by_its_code_points_or_its_format(tmp_path):
    for data in (*(png(RGB, 2, 16, chunk(b"cICP", bytes([9, code, 0, 1]))) for code in (16, 18)), b"II\xbc\x01"):
        with pytest.raises(InputError, match="HDR screenshots off"):
            colours(tmp_path, data)
    assert (colours(tmp_path, png(RGB, 2, 16, chunk(b"cICP", bytes([1, 13, 0, 1])))) == RGB).all()


def test_a_crop_is_what_no_screen_could_be():
    def looks_cropped(width, height):
        return Screenshot("a", np.zeros((height, width), np.uint32)).looks_cropped

    screens = (640, 480), (1366, 768), (1360, 768), (1280, 1024), (2560, 1080), (3440, 1440), (5760, 1080), (5120, 1440)
    assert not any(looks_cropped(*size) for size in screens)
    assert all(looks_cropped(*size) for size in [(320, 180), (400, 300), (900, 900), (1920, 1017), (1203, 644)])
