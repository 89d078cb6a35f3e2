"""This module shades trails with the aircraft's own rule for haze and glare, and draws them over the scenery."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...core.arrays import Floats, Ints
from ...core.colour import luminance
from ...optics.environment import Environment
from ...optics.haze import haze_layer_share, haze_rows_at, row_length_m
from ...optics.screen import Box, Screen
from ...world.clouds import cloud_transmittance
from ..aircraft.air import AerialPerspective
from ..draw_list import DrawList
from ..scenery.land_cover.terrain import Terrain
from .layer import COVER
from .pieces import THIN_TO_PX, WIDE_FROM_PX, WIDTH_ROW, Pieces, cut_into_pieces, pane_slices
from .thin import ThinLayer, thin_layers
from .wide import WideLayer

# A trail scatters sunlight forwards as the air does, so a white one is at least this many times as bright as the sky
# behind it, even towards a low sun. The value is our own choice.
_MIN_WHITE_OVER_SKY = 1.7
_PROFILE_OVERLAP = 0.75  # This is the mean of the wide cross-section under the thin one, as a share of its peak.


class UniformAir(NamedTuple):
    """Holds one haze row and one linear RGB airlight to use for a whole trail, in place of the environment's."""

    haze_row: float
    airlight: Floats


class _PiecesInAir(NamedTuple):
    """Implements `ObjectsInAir` for pieces of trail."""

    environment: Environment
    offset_m: Floats
    haze_row: Floats
    clear: Floats
    span_m: Floats


class TrailLayers(NamedTuple):
    """Holds the rasterised trails in one box of a screen, which can be drawn and then looked up by range."""

    layers: list[ThinLayer | WideLayer]
    nearest_m: float  # This is the range of the nearest piece.

    def draw(self, pixels: Ints) -> None:
        """Blend the trails onto the contiguous pixels of the box."""
        for layer in self.layers:
            layer.draw(pixels)

    def in_front_of(self, range_m: Floats | float, x_px: Ints, y_px: Ints) -> Floats:
        """Return the (4, count) premultiplied RGBA of the trails nearer than a range, at pixels of the box."""
        overlay, *above = (layer.nearer_than(range_m, x_px, y_px) for layer in self.layers)
        for over in above:
            overlay = over + overlay * (1 - over[COVER])
        return overlay


def rasterise_trails(
    boxes: Sequence[tuple[Screen, Box]],
    draw_list: DrawList,
    draft: bool = False,
    flat_terrain: Terrain | None = None,
    uniform_air: UniformAir | None = None,
) -> list[TrailLayers | None]:
    """Rasterise a draw list's trails in a box of each screen, as one batch. A box that no trail touches gets None.

    Pass `flat_terrain` when the ground is drawn without textures.
    """
    camera = draw_list.environment.camera
    pieces = cut_into_pieces(draw_list.trails, camera, boxes, draft) if draw_list.trails else None
    if pieces is None:
        return [None] * len(boxes)
    light = _shade(pieces, draw_list, flat_terrain, uniform_air)
    rectangles = [box for _, box in boxes]
    wide_by_box, thin_share = _wide_layers(pieces, light, rectangles)
    (thin,) = (light[COVER] * thin_share > 0).nonzero()
    thin_light = (light * thin_share).take(thin, axis=1)
    thin_by_box = thin_layers(pieces.strokes_px.take(thin, axis=1), thin_light, pieces.pane.take(thin), rectangles)
    return [
        TrailLayers(list(filter(None, layers)), float(pieces.range_m[part].min())) if any(layers) else None
        for part, *layers in zip(pane_slices(pieces.pane, len(boxes)), wide_by_box, thin_by_box, strict=True)
    ]


def _wide_layers(pieces: Pieces, light: Floats, boxes: Sequence[Box]) -> tuple[list[WideLayer | None], Floats]:
    """Rasterise the wide pieces. Return a layer or None for each box, and the share of each piece left to draw thin."""
    layers: list[WideLayer | None] = [None] * len(boxes)
    strokes_px = pieces.strokes_px
    thin_share = np.ones(len(pieces.pane), np.float32)
    (wide,) = ((strokes_px[WIDTH_ROW] > WIDE_FROM_PX) & (light[COVER] > 0)).nonzero()
    if not len(wide):
        return layers, thin_share
    wide_share = np.minimum((strokes_px[WIDTH_ROW].take(wide) - WIDE_FROM_PX) / (THIN_TO_PX - WIDE_FROM_PX), 1)
    wide_light = light.take(wide, axis=1) * wide_share
    # The thin part of a cross-faded piece is blended over its wide part, and must make up for what it covers.
    covered = _PROFILE_OVERLAP * wide_light[COVER] * pieces.opacity.take(wide) / pieces.area_px.take(wide)
    thin_share[wide] = (1 - wide_share) / (1 - covered)
    parts = zip(
        boxes, pane_slices(pieces.pane, len(boxes)), pane_slices(pieces.pane.take(wide), len(boxes)), strict=True
    )
    for pane, (box, part, wide_part) in enumerate(parts):
        if wide_part.stop > wide_part.start:
            layers[pane] = layer = WideLayer(strokes_px.take(wide[wide_part], axis=1), wide_light[:, wide_part], box)
            # A wide trail hides the thin ones well behind it, but not its own thin part.
            x_px, y_px = np.floor(strokes_px[:2, part]).astype(np.intp)
            thin_share[part] *= 1 - layer.nearer_than(pieces.range_m[part] / 2, x_px - box[0], y_px - box[1])[COVER]
    return layers, thin_share


def _shade(pieces: Pieces, draw_list: DrawList, flat_terrain: Terrain | None, uniform_air: UniformAir | None) -> Floats:
    """Light and haze the pieces of trail, and return what each adds to the picture, summed over its pixels.

    The result is (5, pieces) float32: RGB × coverage, coverage, and coverage / range.
    """
    environment = draw_list.environment
    weather = environment.weather
    eye_m = environment.camera.position_m
    offset_m = pieces.offset_m.T
    clear = cloud_transmittance(weather, environment.scenery.seed, eye_m, eye_m + offset_m)
    if uniform_air:
        rows = np.full(len(clear), uniform_air.haze_row)
        objects = _PiecesInAir(environment, offset_m, rows, clear, pieces.width_m)
        air = AerialPerspective.from_airlight(objects, uniform_air.airlight)
    else:
        share = haze_layer_share(weather, eye_m[2], eye_m[2] + pieces.offset_m[2])
        rows = haze_rows_at(pieces.range_m / row_length_m(weather), share, environment.haze_mode)
        air = AerialPerspective.from_sky(_PiecesInAir(environment, offset_m, rows, clear, pieces.width_m), flat_terrain)
    # Sunlight passes through a trail, so it has the tint of sunlit paint from every side.
    tint = environment.light_colours.on_paint[:, None]
    sky = np.maximum(luminance(air.airlight), 1e-6)
    daylight = tint + air.airlight * np.maximum(_MIN_WHITE_OVER_SKY - luminance(tint) / sky, 0)
    by_material = np.array([(*each.colour, *each.emission) for each in draw_list.trails], np.float32)
    reflectance, emission = by_material.T.take(pieces.material, axis=1).reshape(2, 3, -1)
    colours = reflectance * daylight + emission
    hazed = colours * air.transmission + air.inscatter(np.minimum(colours, 1), np.arange(len(clear)))
    cover_px = pieces.area_px * air.visible_share.astype(np.float32)
    return np.concatenate([hazed * cover_px, [cover_px, cover_px / pieces.range_m]], dtype=np.float32)
