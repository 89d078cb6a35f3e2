"""This module draws the shadows of aircraft on the ground, by projective texture mapping of their silhouettes."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ...core.arrays import Bools, Floats, Ints, clip
from ...optics.screen import NEAR_PLANE_M, Screen
from ...world.noise import FRACTION_BITS, sample_bilinear
from ..draw_list import DrawList, mesh_of
from ..pixels import decode, encode
from ..scenery.rays import MIN_PLANE_DISTANCE_M
from .batch import Crop
from .shadow_casting import Shadows, cast_shadows
from .silhouettes import (
    MAGNIFICATION,
    SILHOUETTE_CACHE,
    TO_SPRITE,
    ShadowSprites,
    Silhouette,
    SilhouetteKey,
    direction_steps,
    render_silhouette,
)
from .textures import SpriteTexture, sample_textures

# A shadow with a larger bounding rectangle is drawn at the scenery's lower resolution, to save time.
_MAX_FINE_AREA_PX = 4000
_MIN_COVER = 0x400  # Full coverage is 0xFF00. Less than this would not change a byte.
_PIXELS_AT_ONCE = 1 << 15  # This many pixels fit in the processor's cache.
_CORNERS = np.array([(0, 0), (1, 0), (1, 1), (0, 1)])
_MAX_SPRITE_ERROR_PX = 0.25  # A sprite is mapped without perspective along each row, which may shift it by this much.


class _Placements(NamedTuple):
    """Holds where each shadow lies on its screen and on the canvas. Points have shape (shadows, 2)."""

    to_texels: Floats  # These (shadows, 3, 3) homographies map a pixel's (x, y, 1) to the silhouette's (u·w, v·w, w).
    low_px: Ints  # The bounding rectangle is clipped to the crop.
    high_px: Ints
    step_px: Ints  # The shadow is drawn in square blocks of this side.
    to_canvas_px: Ints  # This is added to a point on the screen to get its column and row on the canvas.
    corner_px: Ints  # This is the column and row of the crop's top left corner on the canvas.

    @property
    def blocks(self) -> tuple[Ints, Ints]:
        """Return each shadow's bounding rectangle in squares of `step_px`: its first (x, y), and one past its last."""
        step_px = self.step_px[:, None]
        return self.low_px // step_px, (self.high_px - 1) // step_px + 1


def draw_shadows(
    canvas: Ints, crops: Sequence[Crop], blocks_px: Sequence[int], sprites: ShadowSprites | None = None
) -> None:
    """Draw the aircraft's shadows onto a canvas that holds the scenery of the crops.

    Large shadows are drawn in square blocks to save time, and `blocks_px` gives the side of those for each crop.
    """
    if sprites:
        sprites.cache.start_frame()
    if (shadows := cast_shadows(crops)) is None:
        return
    draw_list = crops[0].draw_list
    to_sun = draw_list.axes.take(shadows.aircraft, axis=0) @ draw_list.environment.scenery.sun.direction
    keys = _silhouette_keys(draw_list, shadows, to_sun)
    if sprites:
        keys = sprites.defer_new_silhouettes(keys, to_sun)
    with SILHOUETTE_CACHE.frame():
        silhouettes = [render_silhouette(*key) for key in keys]
    places = _place(crops, blocks_px, shadows, silhouettes)
    visible = ((places.high_px - places.low_px).min(axis=1) > 0).nonzero()[0]
    textures = {}
    if sprites:
        suitable = visible[_suits_a_sprite(places).take(visible)].tolist()
        textures = {number: texture for number in suitable if (texture := sprites.texture(keys[number]))}
    # All the shadows read the ground before any is drawn, and a pixel keeps the darkest, so overlaps are no darker.
    from_sprites = list(_shade_from_sprites(canvas, shadows, places, textures)) if textures else []
    if others := [number for number in visible.tolist() if number not in textures]:
        _draw_exactly(canvas, shadows, places, silhouettes, others)
    for pixel, colour in from_sprites:
        np.minimum.at(canvas.reshape(-1), pixel, colour)


def _draw_exactly(
    canvas: Ints, shadows: Shadows, places: _Placements, silhouettes: list[Silhouette], which: list[int]
) -> None:
    """Draw the shadows with the indices `which`, with exact perspective and bilinear filtering, not from sprites."""
    first, end = places.blocks
    counts = end - first
    low_px = places.low_px + places.to_canvas_px
    high_px = places.high_px + places.to_canvas_px
    # Shadows of about one size are worked out together.
    groups = defaultdict[tuple[int, ...], list[int]](list)
    sizes = np.column_stack([places.step_px, np.frexp(counts)[1]]).tolist()
    for number in which:
        groups[math.isqrt(len(silhouettes[number].cover)), *sizes[number]].append(number)
    darkened = list[tuple[int, Ints]]()
    for (side, step_px, *_), group in groups.items():
        x_px, y_px = ((first[group, axis, None] + np.arange(counts[group, axis].max())) * step_px for axis in (0, 1))
        atlas = np.concatenate([silhouettes[number].cover for number in group], dtype=np.uint32)
        # White darkens nothing, because the result is combined with the ground by taking the minimum.
        colours = np.full((len(group), y_px.shape[1], x_px.shape[1]), 0xFFFFFFFF, np.uint32)
        # All the pixels of a block are equal, so only one is read. It is the first inside the crop.
        columns = np.maximum(x_px + places.to_canvas_px[group, :1], places.corner_px[group, :1])[:, None]
        starts = (
            np.maximum(y_px + places.to_canvas_px[group, 1:], places.corner_px[group, 1:])[..., None] * canvas.shape[1]
        )
        for top in range(0, y_px.shape[1], band := _PIXELS_AT_ONCE // x_px.size + 1):
            rows = np.s_[:, top : top + band]
            cover = _sample_atlas(atlas, side, places.to_texels[group], x_px + step_px / 2, y_px[rows] + step_px / 2)
            shaded = cover > _MIN_COVER
            ground = canvas.take((starts[rows] + columns)[shaded], mode="wrap")
            shadow = np.repeat(group, [np.count_nonzero(own) for own in shaded])
            colours[rows][shaded] = _darkened(ground, cover[shaded].astype(np.float32), shadows, shadow)
        darkened += zip(group, colours, strict=True)
    boxes = np.column_stack([low_px, high_px, places.low_px % places.step_px[:, None], places.step_px]).tolist()
    for number, shadow_pixels in darkened:
        left, top, right, bottom, before, above, step_px = boxes[number]
        if step_px > 1:
            shadow_pixels = (
                np.dstack([shadow_pixels] * step_px)
                .reshape(len(shadow_pixels), -1)
                .repeat(step_px, axis=0)[above:, before:]
            )
        ground = canvas[top:bottom, left:right]
        np.minimum(ground, shadow_pixels[: bottom - top, : right - left], out=ground)


def _suits_a_sprite(places: _Placements) -> Bools:
    """Return which shadows can be drawn from a sprite: those with little perspective, and too small to show texels."""
    half_width_px = (places.high_px[:, 0] - places.low_px[:, 0]) / 2
    middle_px = (places.low_px + places.high_px) / 2
    # The lowest w in the bounding rectangle belongs to its farthest corner.
    gradient = places.to_texels[:, 2, :2]
    w = (gradient * middle_px - np.abs(gradient) * (places.high_px - middle_px)).sum(axis=1) + places.to_texels[:, 2, 2]
    straight = half_width_px**2 * np.abs(gradient[:, 0]) < _MAX_SPRITE_ERROR_PX * w
    texels_per_px = np.hypot(*places.to_texels[:, :2, 0].T) * MAGNIFICATION
    return np.asarray(straight & (texels_per_px * places.step_px > w))


def _shade_from_sprites(
    canvas: Ints, shadows: Shadows, places: _Placements, textures: dict[int, SpriteTexture]
) -> Iterator[tuple[Ints, Ints]]:
    """Yield flat canvas indices and their colours in shadow. `textures` maps a shadow's index to its sprite."""
    steps_px = places.step_px.tolist()
    which = np.array(sorted(textures, key=lambda number: (steps_px[number], id(textures[number]))))
    own = _Placements._make(each.take(which, axis=0) for each in places)
    to_pixels = own.step_px[:, None, None] * np.array([(1, 0, 0.5), (0, 1, 0.5), (0, 0, 0)])
    to_pixels[:, 2, 2] = 1
    to_sprite = TO_SPRITE @ own.to_texels @ to_pixels
    in_order = [textures[number] for number in which.tolist()]
    width_px = canvas.shape[1]
    for texel, run, owner, x_offset, y in sample_textures(in_order, to_sprite, *own.blocks):
        (shaded,) = (texel > _MIN_COVER >> 8).nonzero()
        run = run.take(shaded, mode="wrap")
        cover = texel.take(shaded, mode="wrap").astype(np.float32) * (1 << 8)
        shadow = which.take(owner).take(run, mode="wrap")
        step_px = own.step_px.take(owner)
        to_column, to_row = own.to_canvas_px.take(owner, axis=0).T
        # The runs are sorted by the side of their blocks.
        for side_px in range(step_px[0], step_px[-1] + 1):
            part = slice(*run.searchsorted(step_px.searchsorted([side_px, side_px + 1])))
            if part.start == part.stop:
                continue
            if side_px == 1:
                pixels = [((y + to_row) * width_px + x_offset + to_column).take(run[part]) + shaded[part]]
            else:  # A block that crosses the edge of its rectangle is squeezed into the part that is inside.
                left_px, top_px = own.low_px.take(owner, axis=0).T
                right_px, bottom_px = own.high_px.take(owner, axis=0).T - 1
                inside = np.arange(side_px)[:, None]
                rows = np.minimum(np.maximum(y * side_px + inside, top_px), bottom_px) + to_row
                offset_px, left_px, right_px = np.array([x_offset * side_px, left_px, right_px]).take(run[part], axis=1)
                columns = np.minimum(np.maximum(shaded[part] * side_px + offset_px + inside, left_px), right_px)
                pixels = [
                    start + column for start in (rows * width_px + to_column).take(run[part], 1) for column in columns
                ]
            colour = _darkened(canvas.take(pixels[0]), cover[part], shadows, shadow[part])
            for pixel in pixels:
                yield pixel, colour


def _darkened(ground: Ints, cover: Floats, shadows: Shadows, shadow: Ints) -> Ints:
    """Return the ground's packed pixels in shadow. A shadow removes a share of the ground's light, but not the haze's.

    For each pixel, `cover` is the shadow's coverage, where 0xFF00 is full, and `shadow` is that shadow's index.
    """
    shade = (shadows.darkness / 0xFF00).astype(np.float32).take(shadow, mode="wrap")
    shade *= cover
    light = decode(ground)
    change = np.minimum(shadows.inscatter.T.take(shadow, axis=1, mode="wrap"), light)
    change -= light
    change *= shade
    light += change
    return encode(light)


def _silhouette_keys(draw_list: DrawList, shadows: Shadows, to_sun: Floats) -> list[SilhouetteKey]:
    """Choose each shadow's silhouette. `to_sun` is (shadows, 3) in body axes, and is rounded to allow reuse."""
    toward = np.rint(to_sun * direction_steps(shadows.texels)[:, None]).astype(int)
    meshes = [mesh_of(draw_list.airframes, shape) for shape in shadows.shape.tolist()]
    return list(map(SilhouetteKey, meshes, map(tuple, toward.tolist()), shadows.texels.tolist()))


def _place(
    crops: Sequence[Crop], blocks_px: Sequence[int], shadows: Shadows, silhouettes: list[Silhouette]
) -> _Placements:
    """Project the shadows' silhouettes onto the ground, and from there onto their screens."""
    draw_list = crops[0].draw_list
    axes = draw_list.environment.camera.axes
    by_ray, corners_m = _project_onto_ground(draw_list, shadows, np.array([each.to_texels for each in silhouettes]))
    projections = np.array([each.draw_list.screen.projection_matrix for each in crops])
    by_crop = [(*each.draw_list.screen.size_px, *each.box, 0, each.first_row) for each in crops]
    screen_px, box_px, box_size_px, corner_px = np.array(by_crop).reshape(-1, 4, 2).take(shadows.crop, 0).swapaxes(0, 1)
    corners = corners_m @ (projections @ axes).take(shadows.crop, axis=0).swapaxes(1, 2)
    low_px, high_px = _bounding_rectangles(corners, screen_px)
    return _Placements(
        by_ray
        @ (axes.T @ np.array([_pixels_to_rays(each.draw_list.screen) for each in crops])).take(shadows.crop, axis=0),
        np.maximum(low_px, box_px),
        np.minimum(high_px, box_px + box_size_px),
        np.where((high_px - low_px).prod(axis=1) > _MAX_FINE_AREA_PX, np.array(blocks_px).take(shadows.crop), 1),
        corner_px - box_px,
        corner_px,
    )


def _pixels_to_rays(screen: Screen) -> list[tuple[float, float, float]]:
    """Return the inverse of a screen's projection matrix, which maps (x, y, 1) to a ray's right, ahead and up."""
    per_px = 1 / screen.focal_px
    return [(per_px, 0, -per_px * screen.width_px / 2), (0, 0, 1), (0, -per_px, per_px * screen.height_px / 2)]


def _project_onto_ground(draw_list: DrawList, shadows: Shadows, textures: Floats) -> tuple[Floats, Floats]:
    """Project the silhouette textures onto the ground, given each one's `to_texels`.

    Return (shadows, 3, 3) homographies from a ray's direction to the texture's (u·w, v·w, w), and the (shadows, 4, 3)
    corners of the textures on the ground, relative to the eye.
    """
    camera = draw_list.environment.camera
    sun = draw_list.environment.scenery.sun.direction
    centre_m = shadows.centre_m
    eye_height_m = max(camera.position_m.item(2), MIN_PLANE_DISTANCE_M)
    origin = textures[..., 3]
    ends = textures[..., 4]
    per_m = textures[..., :3] @ draw_list.axes.take(shadows.aircraft, axis=0) / shadows.scale[:, None, None]
    per_m -= (per_m @ sun)[..., None] * sun  # This makes the axes perpendicular to the sun's unrounded direction.
    under_eye = origin - (per_m @ centre_m[..., None])[..., 0] - eye_height_m * per_m[..., 2]
    by_ray = np.zeros((len(textures), 3, 3))
    by_ray[:, :2, :2] = eye_height_m * per_m[..., :2]
    by_ray[:, :2, 2] = -under_eye
    by_ray[:, 2, 2] = -1
    corners_m = np.full((len(textures), 4, 3), -eye_height_m)
    (u_by_east, v_by_east), (u_by_north, v_by_north), _ = per_m.T
    to_ground = np.array([(v_by_north, -u_by_north), (-v_by_east, u_by_east)])
    to_ground /= u_by_east * v_by_north - u_by_north * v_by_east
    corners_m[..., :2] = (_CORNERS * ends[:, None] - under_eye[:, None]) @ to_ground.T
    return by_ray, corners_m


def _bounding_rectangles(corners: Floats, screen_px: Ints) -> tuple[Ints, Ints]:
    """Return the top left and bottom right of each shadow's bounding rectangle on the screen, each as (shadows, 2).

    `corners` has shape (shadows, 4, 3), and holds x·depth, y·depth and depth. Edges are clipped at the near plane.
    """
    ahead = corners[..., 2:] > NEAR_PLANE_M
    if not ahead.all():
        sides = np.roll(corners, 1, axis=1) - corners
        crosses = ahead != np.roll(ahead, 1, axis=1)
        cuts = corners + sides * ((NEAR_PLANE_M - corners[..., 2:]) / np.where(crosses, sides[..., 2:], 1))
        corners = np.hstack([corners, cuts])
        ahead = np.hstack([ahead, crosses])
    places_px = corners[..., :2] / np.where(ahead, corners[..., 2:], 1)
    ends_px = np.where(ahead, places_px, np.inf).min(axis=1), np.where(ahead, places_px, -np.inf).max(axis=1) + 1
    low_px, high_px = np.minimum(np.maximum(ends_px, 0), screen_px).astype(np.intp)
    return low_px, high_px


def _sample_atlas(atlas: Ints, side: int, to_texels: Floats, x_px: Floats, y_px: Floats) -> Ints:
    """Return each shadow's coverage on a grid of screen positions, by bilinear sampling of its silhouette.

    `atlas` holds the square silhouettes end to end. The result is (shadows, rows, columns), and 0xFF00 is full
    coverage.
    """
    by_x, by_y, rest = to_texels.T[..., None] * np.array([1, 1, 0.5**FRACTION_BITS])[:, None, None]
    places = (by_x * x_px).astype(np.float32)[:, :, None] + (by_y * y_px + rest).astype(np.float32)[..., None]
    places[:2] /= clip(places[2], 1e-12, np.inf)  # Clipping w maps sky pixels to points outside the texture.
    whole = places[:2].clip(0, (side - 1 << FRACTION_BITS) - 1).astype(np.int32)
    across, index = whole >> FRACTION_BITS
    index += side * np.arange(len(x_px), dtype=np.int32)[:, None, None]
    index *= side
    index += across
    whole &= (1 << FRACTION_BITS) - 1
    return sample_bilinear(atlas, side, index, whole)
