"""This module darkens the ground by projecting each aircraft's silhouette texture onto it."""

from collections import defaultdict

import numpy as np

from ...core.arrays import Bools, Floats, Ints, clip
from ...optics.screen import NEAREST_M, Box
from ...world.noise import FRACTION_BITS, blended
from ..draw_list import DrawList, mesh_of
from ..pixels import decode, encode
from ..scenery.rays import CLOSEST_M
from .casting import Shadows, cast_shadows
from .silhouettes import BORDER_TEXELS, Silhouette, render_silhouette

_MAX_FINE_AREA_PX = 4000  # A shadow whose bounding rectangle has a larger area is drawn in the scenery's blocks.
_MAX_STEPS_PER_RAD = (
    32  # The sun's direction is rounded to at most this many steps a radian, so silhouettes can be reused.
)
_MIN_COVER = 0x400  # Full coverage is 0xFF00. Less than this would not change a byte.
_PIXELS_AT_ONCE = 1 << 15  # This many pixels fit in the processor's cache.
_CORNERS = np.array([(0, 0), (1, 0), (1, 1), (0, 1)])


def draw_shadows(pixels: Ints, box: Box, draw_list: DrawList, block_px: int) -> None:
    """Draw the aircraft's shadows onto `pixels`, whose top left holds the scenery for the rectangle `box`.

    Large shadows are drawn in square blocks of side `block_px`, to save time.
    """
    if (shadows := cast_shadows(draw_list, box)) is None:
        return
    textures = _silhouettes(draw_list, shadows)
    to_texels, corners_m = _project_onto_ground(
        draw_list, shadows, np.array([texture.to_texels for texture in textures])
    )
    low_px, high_px = _bounding_rectangles(draw_list, corners_m)
    steps_px = np.where((high_px - low_px).prod(axis=1) > _MAX_FINE_AREA_PX, block_px, 1)[:, None]
    low_px, high_px = np.maximum(low_px, box[:2]), np.minimum(high_px, np.add(box[:2], box[2:]))
    first = low_px // steps_px
    counts = (high_px - 1) // steps_px + 1 - first
    # Shadows of about one size are worked out together.
    groups = defaultdict[tuple[int, ...], list[int]](list)
    sizes = np.column_stack([shadows.texels, steps_px, np.frexp(counts)[1]]).tolist()
    for number in np.flatnonzero((high_px > low_px).all(axis=1)).tolist():
        groups[tuple(sizes[number])].append(number)
    darkened = list[tuple[int, Ints]]()
    for (texels, step_px, *_), group in groups.items():
        x_px, y_px = ((first[group, axis, None] + np.arange(counts[group, axis].max())) * step_px for axis in (0, 1))
        atlas = np.concatenate([textures[number].cover for number in group], dtype=np.uint32)
        # White darkens nothing, because the result is combined with the ground by taking the minimum.
        colours = np.full((len(group), y_px.shape[1], x_px.shape[1]), 0xFFFFFFFF, np.uint32)
        # All the pixels of a block are equal, so only one is read. Positions outside the box are clamped to its edge.
        columns = np.minimum(np.maximum(x_px - box[0], 0), box[2] - 1)[:, None]
        starts = np.minimum(np.maximum(y_px - box[1], 0), box[3] - 1)[..., None] * pixels.shape[1]
        for top in range(0, y_px.shape[1], band := _PIXELS_AT_ONCE // x_px.size + 1):
            rows = np.s_[:, top : top + band]
            cover = _sample_atlas(
                atlas, texels + BORDER_TEXELS, to_texels[group], x_px + step_px / 2, y_px[rows] + step_px / 2
            )
            shaded = cover > _MIN_COVER
            ground = pixels.take((starts[rows] + columns)[shaded], mode="wrap")
            colours[rows][shaded] = _darkened(ground, cover, shaded, shadows.darkness[group], shadows.inscatter[group])
        darkened += zip(group, colours, strict=True)
    boxes = np.column_stack([low_px - box[:2], high_px - box[:2], low_px % steps_px, steps_px]).tolist()
    for number, shadow_pixels in darkened:
        left, top, right, bottom, before, above, step_px = boxes[number]
        if step_px > 1:
            shadow_pixels = (
                np.dstack([shadow_pixels] * step_px)
                .reshape(len(shadow_pixels), -1)
                .repeat(step_px, axis=0)[above:, before:]
            )
        ground = pixels[top:bottom, left:right]
        np.minimum(
            ground, shadow_pixels[: bottom - top, : right - left], out=ground
        )  # Overlapping shadows are no darker.


def _darkened(ground: Ints, cover: Ints, shaded: Bools, darkness: Floats, inscatter: Floats) -> Ints:
    """Return the ground's pixels in shadow. A shadow removes a share of the ground's own light, but not the haze's."""
    each = [np.count_nonzero(own) for own in shaded]
    shade = (darkness / 0xFF00).astype(np.float32).repeat(each)
    shade *= cover[shaded].astype(np.float32)
    light = decode(ground)
    light -= clip(light - inscatter.T.repeat(each, axis=1), 0, 1) * shade
    return encode(light)


def _silhouettes(draw_list: DrawList, shadows: Shadows) -> list[Silhouette]:
    """Return each shadow's silhouette. The sun's direction is rounded, so that cached silhouettes can be reused."""
    steps_per_rad = np.clip(shadows.texels // 2, 3, _MAX_STEPS_PER_RAD)[:, None]
    toward = np.rint(draw_list.axes[shadows.aircraft] @ draw_list.vista.scenery.sun.way * steps_per_rad).astype(int)
    each = zip(draw_list.shape[shadows.aircraft].tolist(), toward.tolist(), shadows.texels.tolist(), strict=True)
    return [
        render_silhouette(mesh_of(draw_list.airframes, shape), tuple(direction), texels)
        for shape, direction, texels in each
    ]


def _project_onto_ground(draw_list: DrawList, shadows: Shadows, textures: Floats) -> tuple[Floats, Floats]:
    """Project the silhouette textures onto the ground, given each one's `to_texels`.

    Return (shadows, 3, 3) homographies from a pixel's (x, y, 1) to the texture's (u·w, v·w, w), and the (shadows, 4, 3)
    corners of the textures on the ground, relative to the eye.
    """
    camera, sun, centre_m = draw_list.vista.camera, draw_list.vista.scenery.sun.way, shadows.centre_m
    eye_height_m, origin, ends = max(camera.position_m.item(2), CLOSEST_M), textures[..., 3], textures[..., 4]
    per_m = textures[..., :3] @ draw_list.axes[shadows.aircraft] / draw_list.scale[shadows.aircraft, None, None]
    per_m -= (per_m @ sun)[..., None] * sun  # This makes the axes perpendicular to the sun's unrounded direction.
    under_eye = origin - np.einsum("sij,sj->si", per_m, centre_m) - eye_height_m * per_m[..., 2]
    by_ray = np.zeros((len(textures), 3, 3))
    by_ray[:, :2, :2], by_ray[:, :2, 2], by_ray[:, 2, 2] = eye_height_m * per_m[..., :2], -under_eye, -1
    corners_m = np.full((len(textures), 4, 3), -eye_height_m)
    corners_m[..., :2] = (_CORNERS * ends[:, None] - under_eye[:, None]) @ np.linalg.inv(per_m[..., :2]).swapaxes(1, 2)
    return by_ray @ (camera.axes.T @ np.linalg.inv(draw_list.screen.to_pixels)), corners_m


def _bounding_rectangles(draw_list: DrawList, corners_m: Floats) -> tuple[Ints, Ints]:
    """Return the top left and bottom right of each shadow's bounding rectangle on the screen, each as (shadows, 2).

    Edges are clipped at the near plane.
    """
    corners = corners_m @ (draw_list.screen.to_pixels @ draw_list.vista.camera.axes).T
    ahead = corners[..., 2:] > NEAREST_M
    if not ahead.all():
        sides = np.roll(corners, 1, axis=1) - corners
        crosses = ahead != np.roll(ahead, 1, axis=1)
        cuts = corners + sides * ((NEAREST_M - corners[..., 2:]) / np.where(crosses, sides[..., 2:], 1))
        corners, ahead = np.hstack([corners, cuts]), np.hstack([ahead, crosses])
    places_px = corners[..., :2] / np.where(ahead, corners[..., 2:], 1)
    ends_px = np.where(ahead, places_px, np.inf).min(axis=1), np.where(ahead, places_px, -np.inf).max(axis=1) + 1
    low_px, high_px = np.clip(ends_px, 0, draw_list.screen.size_px).astype(np.intp)
    return low_px, high_px


def _sample_atlas(atlas: Ints, side: int, to_texels: Floats, x_px: Floats, y_px: Floats) -> Ints:
    """Return (shadows, rows, columns) coverage, up to 0xFF00, by bilinear sampling of the concatenated textures."""
    by_x, by_y, rest = to_texels.T[..., None] * np.array([1, 1, 0.5**FRACTION_BITS])[:, None, None]
    places = (by_x * x_px).astype(np.float32)[:, :, None] + (by_y * y_px + rest).astype(np.float32)[..., None]
    places[:2] /= clip(places[2], 1e-12, np.inf)  # Clipping w maps sky pixels to points outside the texture.
    whole = places[:2].clip(0, (side - 1 << FRACTION_BITS) - 1).astype(np.int32)
    across, index = whole >> FRACTION_BITS
    index += side * np.arange(len(x_px), dtype=np.int32)[:, None, None]
    index *= side
    index += across
    whole &= (1 << FRACTION_BITS) - 1
    return blended(atlas, side, index, whole)
