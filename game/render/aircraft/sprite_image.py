"""This module renders one aircraft's sprite.

The sprite has several texels to a pixel, and each holds the colour of a whole pixel that is centred there. So
nearest-neighbour sampling gives an antialiased picture at any sub-pixel position.
"""

import math

import numpy as np

from ...core.arrays import Floats, Ints, clamp
from ...core.colour import to_srgb
from ...core.jobs import Job
from .faces import MAX_BRIGHTNESS, ProjectedFaces
from .scanline import SUBPIXELS, scan_visible_faces
from .textures import SpriteTexture

OPAQUE = 0xFF000000  # A texel is 0xAARRGGBB, with the colour in sRGB and not premultiplied.
# A sprite has about this many texels, within these limits on their number along the side of a pixel. So a small or
# edge-on aircraft, whose thin parts hold much of its ink, gets the finest.
_USUAL_TEXELS = 30_000
_MIN_TEXELS_PER_PX = 3
_MAX_TEXELS_PER_PX = 10
_TEXELS_PER_SLICE = 40_000  # A larger sprite is coloured one channel at a time.


def draw_sprite(faces: ProjectedFaces) -> Job[tuple[SpriteTexture, int, complex]]:
    """Rasterise one aircraft's faces at a multiple of the screen's resolution, and filter them with a box of one pixel.

    Return the texture, its texels per pixel, and the texel at the screen's origin, as u + iv.
    """
    places_px = faces.vertices[:2] / faces.vertices[2]
    low_px = places_px.min(axis=1)
    size_px = places_px.max(axis=1) - low_px
    per_px = clamp(round(math.sqrt(_USUAL_TEXELS / (size_px + 1).prod())), _MIN_TEXELS_PER_PX, _MAX_TEXELS_PER_PX)
    margin = per_px + 1  # This leaves room for the filter and for a transparent border.
    columns, rows = (np.ceil(size_px * per_px).astype(int) + 2 * margin).tolist()
    to_samples = np.diag([per_px, per_px, 1.0])
    to_samples[:2, 2] = margin - low_px * per_px
    corners = (to_samples @ faces.vertices * [[SUBPIXELS], [1], [1]]).take(faces.corners, axis=1)
    line, x, face = scan_visible_faces(corners, range(rows), columns * SUBPIXELS)
    lengths = np.diff(line * columns + (x + SUBPIXELS // 2 - 1) // SUBPIXELS, prepend=0, append=rows * columns)
    face = np.append(0, face)  # Faces are numbered from 1, and each line ends with no face.
    yield

    def box_sums(by_face: Floats) -> Floats:
        samples = np.append(np.float32(0), by_face.astype(np.float32)).take(face).repeat(lengths)
        return _box_filter(samples.reshape(rows, columns), per_px)

    cover = box_sums(np.ones(len(faces.owner)))
    image: Ints = (cover * (255 / per_px**2) + 0.5).astype(np.uint32)
    (covered,) = image.ravel().nonzero()
    texels = image.take(covered)
    weights = 1 / cover.take(covered)
    for channel in faces.colours.clip(0, MAX_BRIGHTNESS):
        texels <<= 8
        texels |= to_srgb(box_sums(channel).take(covered) * weights)
        if image.size > _TEXELS_PER_SLICE:
            yield
    image.ravel()[covered] = texels
    # A texel lies at the middle of the samples that it sums.
    return SpriteTexture(image), per_px, complex(*to_samples[:2, 2] - (per_px - 1) / 2)


def _box_filter(image: Floats, side: int) -> Floats:
    """Return the sum of the square of the given side that starts at each sample.

    The image's first `side` columns must be zero, since a square that passes the end of one row goes on in the next.
    """
    rows, columns = image.shape
    flat = image.ravel()
    for stride in (1, columns):
        sums = flat.copy()
        for shift in range(stride, side * stride, stride):
            sums[:-shift] += flat[shift:]
        flat = sums
    return flat.reshape(rows, columns)
