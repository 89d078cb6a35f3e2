"""This module loads and checks a PNG or JPEG screenshot, and guesses whether it shows a whole screen or a crop."""

import io
import re
import struct
import zlib
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import pygame

from ...core.arrays import Ints
from ...core.errors import InputError, prefix_errors
from ...core.toml_files import read_bytes
from ...optics.screen import MAX_PIXELS, MAX_SIDE_PX
from ...render.pixels import new_surface, pixels_of

_MAX_FILE_BYTES = 200_000_000
_PNG_SIGNATURE = b"\x89PNG\r\n\x1a\n"
_JPEG_SIGNATURE = b"\xff\xd8\xff"
_PIXEL_CHUNKS = (b"IHDR", b"PLTE", b"IDAT", b"IEND")
_JPEG_MARKER = re.compile(rb"\xff[^\x00\xff]")
_START_OF_FRAME_MARKERS = set(range(0xC0, 0xD0)) - {0xC4, 0xC8, 0xCC}
_PROFILE_SEGMENT = b"ICC_PROFILE\0"
_START_OF_SCAN = 0xDA
_END_OF_IMAGE = b"\xff\xd9"
_TRUNCATED_MESSAGE = "is damaged: the file is cut short. Copy or save it again."

# HDR values would give far too little contrast if they were read as sRGB. They are refused and not converted, because
# the light that they showed depends on the monitor's own tone mapping.
_HDR_MESSAGE = (
    "is an HDR picture. Turn HDR off in the sim, or HDR screenshots off in your capture tool, and take it again."
)
_HDR_TRANSFERS = (8, 16, 18)  # ITU-T H.273 gives these codes to linear light, PQ and HLG.
_HDR_SIGNATURES = (b"II\xbc", b"\x76\x2f\x31\x01", b"#?RADIANCE")  # These begin JPEG XR, OpenEXR and Radiance files.
_HDR_NAME = re.compile(rb"(?<![a-z])(pq|hlg)(?![a-z])|(st|smpte)\W?2084|(bt|rec)\W{0,2}2100|hdr10", re.IGNORECASE)
_MAX_PROFILE_BYTES = 4_000_000
_TAG_TABLE_START = 132  # In an ICC profile, the table follows a header and a count. Each entry has 12 bytes.

_MIN_SCREEN_PX = (640, 360)
_MIN_FULL_SCREEN_ROWS = 720
# These are screens' ratios of width to height. The unusual ones are those of 1360×768, 4096×2160 and three ultrawides.
_SCREEN_RATIOS = (5 / 4, 4 / 3, 3 / 2, 16 / 10, 5 / 3, 85 / 48, 16 / 9, 256 / 135, 64 / 27, 43 / 18, 12 / 5)


@dataclass(frozen=True, eq=False)
class Screenshot:
    """Holds a screenshot's pixels, and the name by which messages refer to it."""

    name: str
    pixels: Ints  # These are opaque packed pixels, shaped (rows, columns).
    lossy: bool = False  # This is True for a JPEG.

    @classmethod
    def from_surface(cls, name: str, surface: pygame.Surface, lossy: bool = False) -> "Screenshot":
        packed = new_surface(surface.size)
        packed.blit(surface)
        return cls(name, pixels_of(packed) | 0xFF000000, lossy)

    @cached_property
    def surface(self) -> pygame.Surface:
        """Return a surface that shares the memory of `pixels`.

        The array owns the memory, because an array view of a surface would lock it for as long as a job ran.
        """
        return pygame.image.frombuffer(self.pixels.data, (self.pixels.shape[1], self.pixels.shape[0]), "BGRA")

    @property
    def size_text(self) -> str:
        return "{}×{}".format(*self.surface.size)

    @property
    def looks_cropped(self) -> bool:
        """Return whether the picture is smaller than any screen, or is not shaped like a row of one to three."""
        width_px, height_px = self.surface.size
        shaped = any(
            abs(width_px / height_px / (shape * row) - 1) < 0.002 for shape in _SCREEN_RATIOS for row in (1, 2, 3)
        )
        return not shaped or width_px < _MIN_SCREEN_PX[0] or height_px < _MIN_SCREEN_PX[1]

    def is_crop_of(self, display_px: tuple[int, int]) -> bool:
        """Return whether the picture is probably a crop from a display of this size.

        A simulator may fill a display at a lower resolution, but hardly ever with fewer than 720 rows.
        """
        return self.fits(display_px) and (self.looks_cropped or self.surface.height < _MIN_FULL_SCREEN_ROWS)

    def is_ambiguous_on(self, display_px: tuple[int, int]) -> bool:
        """Return whether the picture could be either a crop from this display or all of it at a lower resolution."""
        return self.fits(display_px) and self.surface.size != display_px and not self.is_crop_of(display_px)

    def fits(self, size_px: tuple[int, int]) -> bool:
        return self.surface.width <= size_px[0] and self.surface.height <= size_px[1]


def load_screenshot(path: Path) -> Screenshot:
    """Load a PNG or a JPEG, or raise InputError with advice.

    Alpha is dropped, because the monitor never showed it and simulators leave arbitrary values in it.
    """
    with prefix_errors(path):
        data = read_bytes(path, _MAX_FILE_BYTES)
        if data.startswith(_PNG_SIGNATURE):
            data = _checked_png(data)
        elif data.startswith(_JPEG_SIGNATURE):
            _check_jpeg(data)
        elif data.startswith(_HDR_SIGNATURES):  # The Windows Game Bar saves HDR captures as JPEG XR.
            raise InputError(_HDR_MESSAGE)
        else:
            raise InputError(f"is {'not a PNG or a JPEG' if data else 'empty'}. Save the screenshot as a PNG.")
        try:
            loaded = pygame.image.load(io.BytesIO(data))
        except pygame.error as error:
            raise InputError(f"is damaged: its pixels cannot be unpacked ({error}). Save it again.") from None
    loaded.set_alpha(None)
    return Screenshot.from_surface(path.name, loaded, lossy=data.startswith(_JPEG_SIGNATURE))


def _check_size(width_px: int, height_px: int) -> None:
    if not width_px * height_px:
        raise InputError("is damaged: its header gives it no pixels. Save it again.")
    if width_px * height_px > MAX_PIXELS or max(width_px, height_px) > MAX_SIDE_PX:
        raise InputError(
            f"is too large, at {width_px}×{height_px}. The limit is {MAX_SIDE_PX} pixels a side and "
            f"{MAX_PIXELS // 1_000_000} million in all. Crop it round the aircraft."
        )


def _checked_png(data: bytes) -> bytes:
    """Check a PNG's size and checksums, and return only its pixel chunks. The decoder prints warnings about others."""
    if data[12:16] == b"IHDR" and len(data) >= 24:
        _check_size(*struct.unpack_from(">II", data, 16))
    kept = [memoryview(_PNG_SIGNATURE)]
    view = memoryview(data)
    start = len(_PNG_SIGNATURE)
    kind = b""
    while kind != b"IEND":
        kind = data[start + 4 : start + 8]
        end = start + 12 + int.from_bytes(data[start : start + 4])
        if end > len(data):
            raise InputError(_TRUNCATED_MESSAGE)
        if (kind == b"IHDR") != (start == len(_PNG_SIGNATURE)):
            raise InputError("is damaged: its header is missing or out of place. Copy or save it again.")
        if _is_hdr_png_chunk(kind, view[start + 8 : end - 4]):
            raise InputError(_HDR_MESSAGE)
        if kind in _PIXEL_CHUNKS:
            if zlib.crc32(view[start + 4 : end - 4]) != int.from_bytes(data[end - 4 : end]):
                raise InputError("is damaged: a checksum is wrong, so some bytes have changed. Copy or save it again.")
            kept.append(view[start:end])
        start = end
    return b"".join(kept)


def _check_jpeg(data: bytes) -> None:
    """Check a JPEG's size, colours and completeness. The decoder would silently fill a truncated file with grey."""
    start = 2
    profile = b""
    while (marker := _JPEG_MARKER.search(data, start)) and (start := marker.end()) + 8 <= len(data):
        if marker[0][1] == _START_OF_SCAN and data.find(_END_OF_IMAGE, start) > 0:
            if _is_hdr_profile(profile):
                raise InputError(_HDR_MESSAGE)
            return
        if data.startswith(_PROFILE_SEGMENT, start + 2):  # A long profile is split over several segments.
            profile += data[start : start + int.from_bytes(data[start : start + 2])][len(_PROFILE_SEGMENT) + 4 :]
        if marker[0][1] in _START_OF_FRAME_MARKERS:
            height_px, width_px, channels = struct.unpack_from(">HHB", data, start + 3)
            _check_size(width_px, height_px)
            if channels == 4:
                raise InputError("is in a printer's colours (CMYK). Save it as RGB.")
        start += int.from_bytes(data[start : start + 2])
    raise InputError(_TRUNCATED_MESSAGE)


def _is_hdr_png_chunk(kind: bytes, body: memoryview) -> bool:
    """Return whether one chunk of a PNG declares HDR values, by code points or by a colour profile."""
    if kind == b"cICP":
        return len(body) > 1 and body[1] in _HDR_TRANSFERS
    if kind != b"iCCP":
        return False
    name, _, packed = bytes(body).partition(b"\0")
    try:
        profile = zlib.decompressobj().decompress(packed[1:], _MAX_PROFILE_BYTES)
    except zlib.error:
        profile = b""
    return bool(_HDR_NAME.search(name)) or _is_hdr_profile(profile)


def _is_hdr_profile(profile: bytes) -> bool:
    """Return whether an ICC profile is for HDR, by its `cicp` tag or else by its description."""
    count = int.from_bytes(profile[_TAG_TABLE_START - 4 : _TAG_TABLE_START])
    tags = {}
    for entry in range(_TAG_TABLE_START, min(_TAG_TABLE_START + 12 * count, len(profile)), 12):
        start, size = (int.from_bytes(profile[entry + offset : entry + offset + 4]) for offset in (4, 8))
        if (signature := profile[entry : entry + 4]) in (b"cicp", b"desc"):
            tags[signature] = memoryview(profile)[start : start + size]
    if len(code_points := tags.get(b"cicp", b"")) > 9:
        return code_points[9] in _HDR_TRANSFERS
    return bool(_HDR_NAME.search(bytes(tags.get(b"desc", b"")).replace(b"\0", b"")))  # The text may be UTF-16.
