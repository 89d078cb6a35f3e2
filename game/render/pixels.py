"""This module converts between pygame surfaces, arrays of packed 0xAARRGGBB pixels and linear RGB."""

import io

import numpy as np
import pygame

from ..core.arrays import Floats, Ints
from ..core.colour import SRGB_TO_LINEAR, to_srgb

_MASKS = (0xFF0000, 0xFF00, 0xFF)


def new_surface(size_px: tuple[int, int]) -> pygame.Surface:
    """Return a black 32-bit surface whose memory `pixels_of` can share."""
    return pygame.Surface(size_px, 0, 32, (*_MASKS, 0))


def holds_packed_pixels(surface: pygame.Surface) -> bool:
    """Return whether the surface stores 0x00RRGGBB pixels with no padding between its rows."""
    return surface.get_masks() == (*_MASKS, 0) and surface.get_pitch() == 4 * surface.width


def pixels_of(surface: pygame.Surface) -> Ints:
    """Return a (rows, columns) array that shares its memory with a surface of packed pixels.

    The surface is locked while the array exists. Never keep the array after the call that draws with it: using it after
    the window has been resized would crash the process.
    """
    return pygame.surfarray.pixels2d(surface).T


def blend_onto(pixels: Ints, layer: Ints) -> None:
    """Alpha-blend a layer onto pixels, in place. Both are contiguous (rows, columns) arrays of packed pixels.

    SDL blends sRGB bytes instead of linear light, so use this only for scenery.
    """
    size_px = pixels.shape[1], pixels.shape[0]
    # Only the place of the alpha matters to the blend, so red and blue may swap names.
    target = pygame.image.frombuffer(pixels.data, size_px, "RGBX")
    target.blit(pygame.image.frombuffer(layer.data, size_px, "RGBA"))


def pack(srgb: Ints) -> Ints:
    """Pack a (3, ...) array of red, green and blue bytes into 0xRRGGBB pixels."""
    red, green, blue = srgb.astype(np.uint32)
    return np.asarray(red << 16 | green << 8 | blue)


def encode(linear: Floats) -> Ints:
    """Convert a (3, ...) array of linear RGB to packed sRGB pixels."""
    return pack(to_srgb(linear))


def decode(pixels: Ints) -> Floats:
    """Convert a flat array of packed sRGB pixels to a (3, count) array of linear RGB."""
    blue_to_alpha = np.ascontiguousarray(pixels, "<u4").view(np.uint8).reshape(-1, 4).T
    return SRGB_TO_LINEAR.take(blue_to_alpha[2::-1].astype(np.intp, order="C"), mode="wrap")


def png_bytes(surface: pygame.Surface) -> bytes:
    """Return the contents of a PNG file of the surface."""
    file = io.BytesIO()
    pygame.image.save(surface, file, "picture.png")
    return file.getvalue()


def as_surface(pixels: Ints) -> pygame.Surface:
    """Copy a (rows, columns) array of packed pixels into a new surface."""
    surface = new_surface((pixels.shape[1], pixels.shape[0]))
    pixels_of(surface)[:] = pixels
    return surface
