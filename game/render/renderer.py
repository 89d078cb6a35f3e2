"""This module renders draw lists to surfaces in passes: scenery, shadows, trails, aircraft and cockpit."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple
from weakref import WeakSet

import numpy as np
import pygame

from ..core.arrays import Floats, Ints
from ..core.jobs import Job, finish
from ..core.memory import expect_temporaries
from ..optics.environment import Environment
from ..world.airframes.airframe import Airframe
from ..world.haze_table import HazeTable
from ..world.level import Scenery, Surface
from .aircraft.air import AerialPerspective
from .aircraft.batch import Batch, CanvasBounds, Crop
from .aircraft.draw import crop_padding_px, draw_aircraft
from .aircraft.patch_cache import PatchCache
from .aircraft.shadows import draw_shadows
from .aircraft.silhouettes import ShadowSprites
from .aircraft.sprites import AircraftSprites
from .cockpit.draw import draw_cockpit
from .draw_list import DrawList
from .pixels import holds_packed_pixels, new_surface, pixels_of
from .scenery.backdrop import Backdrop, BlockLayout
from .scenery.ground import draw_ground_map
from .scenery.land_cover.terrain import Terrain
from .trails.draw import rasterise_trails


@dataclass(frozen=True)
class Quality:
    """Holds the settings that trade picture quality for speed."""

    textured: bool = True
    coarseness: int = 0  # This many pixels are added to the side of a scenery block when the machine cannot keep up.
    # In draft mode, a small aircraft whose patches are not cached yet may be rasterised face by face instead, the
    # cockpit is not antialiased, and a sky full of trails has them shortened sooner. A target that keeps
    # sprites also draws large aircraft and shadows from those.
    draft: bool = False


class SpriteCaches(NamedTuple):
    """Holds the sprites that the panes of one window share."""

    aircraft: AircraftSprites
    shadows: ShadowSprites


class RenderTarget:
    """Holds the canvas, the scenery buffers and any sprites that one window reuses from frame to frame.

    Keep sprites only for pictures that are shown in motion. A picture that is measured must not depend on earlier ones.
    """

    def __init__(self, keep_sprites: bool = False) -> None:
        self.sprites = SpriteCaches(AircraftSprites(), ShadowSprites()) if keep_sprites else None
        self.canvas = new_surface((0, 0))
        self.backdrop = Backdrop()

    def free_buffers(self) -> None:
        """Free the canvas and the scenery buffers, but keep the sprites. The next draw allocates them again."""
        self.canvas = new_surface((0, 0))
        self.backdrop = Backdrop()


class Renderer:
    """Renders draw lists, and caches the level's data that is slow to compute: the terrain and the airframes' patches.

    Except in draft mode, a picture never depends on the state of the caches. One renderer can serve every window.
    """

    def __init__(self) -> None:
        # Range predictions draw other surfaces between frames, so every surface of the present seed is kept.
        self._terrains: dict[Surface, Terrain] = {}
        self._patch_cache: PatchCache | None = None
        self._max_canvas_bytes = 0  # A frame's temporary arrays take about as much as its canvas.
        self._sprites = WeakSet[AircraftSprites]()  # These belong to the targets that have been drawn to.
        self._shown_airframes: tuple[Airframe, ...] = ()
        # These are the moving shapes of each draw list at the last time that `prepare` found nothing to do.
        self._prepared_shapes: list[bytes] = []

    def paint_terrain(self, scenery: Scenery) -> Job[Terrain]:
        """Return the scenery's land, painting it in slices if it is new. Otherwise its first frame would stall."""
        if any(each.seed != scenery.seed for each in self._terrains.values()):
            self._terrains.clear()  # Free the old seed's land first, so that two seeds are never in memory at once.
        if scenery.surface not in self._terrains:
            self._terrains[scenery.surface] = Terrain(scenery.seed, scenery.surface)
        terrain = self._terrains[scenery.surface]
        yield from terrain.paint()
        return terrain

    def _terrain_for(self, environment: Environment) -> Terrain:
        return finish(self.paint_terrain(environment.scenery))

    def patch_cache(self, table: HazeTable) -> PatchCache:
        """Return the patch cache for a haze table. Changing the table starts an empty cache."""
        if self._patch_cache is None or self._patch_cache.table is not table:
            self._patch_cache = PatchCache(table)
            self._prepared_shapes = []
        return self._patch_cache

    def draw(
        self,
        parts: Sequence[tuple[DrawList, pygame.Rect]],
        quality: Quality,
        target: RenderTarget | None = None,
        onto: pygame.Surface | None = None,
    ) -> list[pygame.Surface]:
        """Render each (draw list, rectangle of its screen) pair, and return a surface for each.

        A rectangle gets exactly the pixels that a render of the whole screen would have there, except in a draft
        with sprites. The draw lists may differ only in their screens and in the fields that a model sets. The surfaces
        share memory with `target` and each other, so they are valid only until the next draw to that target.

        `onto` is a surface that the caller is about to overwrite anyway. If its size and format fit, it is used as the
        canvas, which saves a copy.
        """
        target = target or RenderTarget()
        crops = list[Crop]()
        crop_of_part = []
        rows = 0
        for draw_list, crop in parts:
            # Padding changes only a few bytes along the edge, and would add a quarter to the area of a small pane.
            margin_px = 0 if quality.draft and target.sprites else 2 * crop_padding_px(draw_list)
            padded = crop.inflate(margin_px, margin_px).clip((0, 0), draw_list.screen.size_px)
            box = padded.left, padded.top, padded.width, padded.height
            identical = next((each for each in crops if each.box == box and each.draw_list.looks_like(draw_list)), None)
            if not identical:
                crops.append(Crop(draw_list, box, rows))
                rows += padded.height
            crop_of_part.append(identical or crops[-1])
        size_px = max(each.box[2] for each in crops), rows
        if onto is None or onto.width != size_px[0] or onto.height < rows or not holds_packed_pixels(onto):
            if target.canvas.size != size_px:
                target.canvas = new_surface((0, 0))  # Freeing the old canvas first lets the new one reuse its memory.
                target.canvas = new_surface(size_px)
            onto = target.canvas
        else:
            target.canvas = new_surface((0, 0))
        if (canvas_bytes := 4 * size_px[0] * rows) > self._max_canvas_bytes:
            self._max_canvas_bytes = canvas_bytes
            expect_temporaries(canvas_bytes)
        self._paint(pixels_of(onto), crops, quality, target)
        for draw_list, box, first_row, _ in crops:
            draw_cockpit(onto.subsurface(0, first_row, onto.width, box[3]), box, draw_list, quality.draft)
        return [
            onto.subsurface(crop.move(-left_px, first_row - top_px))
            for (_, crop), (_, (left_px, top_px, _, _), first_row, _) in zip(parts, crop_of_part, strict=True)
        ]

    def _paint(self, canvas: Ints, crops: list[Crop], quality: Quality, target: RenderTarget) -> None:
        """Draw the scenery, shadows, trails and aircraft of every crop."""
        first = crops[0].draw_list
        environment = first.environment
        terrain = self._terrain_for(environment)
        blocks_by_crop = [
            BlockLayout.covering(box, draw_list.screen, quality.coarseness) for draw_list, box, *_ in crops
        ]
        # Panes that differ only in their model share scenery. They share shadows too, if the models scale alike.
        shadow_sources = _shadow_sources(crops)
        shadowed = sorted(set(shadow_sources))
        areas = [canvas[crop.first_row :][: crop.box[3]] for crop in crops]
        panes = [(areas[number], blocks_by_crop[number]) for number in shadowed]
        target.backdrop.draw(panes, environment, terrain, quality.textured)
        draw_shadows(
            canvas,
            [crops[number] for number in shadowed],
            [blocks_by_crop[number].side_px for number in shadowed],
            target.sprites.shadows if target.sprites and quality.draft else None,
        )
        for number, source in enumerate(shadow_sources):
            if source != number:
                areas[number][:] = areas[source]
        flat_terrain = None if quality.textured else terrain
        with_trails = []
        boxes = list(dict.fromkeys((crop.draw_list.screen, crop.box) for crop in crops))  # No model changes the trails.
        shared = dict(zip(boxes, rasterise_trails(boxes, first, quality.draft, flat_terrain), strict=True))
        for crop, pixels in zip(crops, areas, strict=True):
            if trails := shared[crop.draw_list.screen, crop.box]:
                trails.draw(pixels)
            with_trails.append(crop._replace(trails=trails) if trails else crop)
        air = AerialPerspective.from_sky(first, flat_terrain)
        sprites = target.sprites.aircraft if target.sprites else None
        if sprites:
            self._sprites.add(sprites)
        draw_aircraft(canvas, Batch(with_trails, air), self.patch_cache(environment.haze_table), quality.draft, sprites)

    def draw_aircraft(self, pixels: Ints, origin_px: tuple[int, int], draw_list: DrawList, airlight: Floats) -> None:
        """Draw only the aircraft, over the existing contents of `pixels`.

        `pixels` is the part of the screen whose top left is at `origin_px`. `airlight` is the linear RGB of the haze.
        """
        crop = Crop(draw_list, (*origin_px, pixels.shape[1], pixels.shape[0]))
        draw_aircraft(
            pixels,
            Batch([crop], AerialPerspective.from_airlight(draw_list, airlight)),
            self.patch_cache(draw_list.environment.haze_table),
        )

    def draw_on_tiles(self, tiles: Ints, corners_px: Ints, draw_list: DrawList, airlight: Floats) -> None:
        """Draw each aircraft alone on its own tile of a contiguous (aircraft, rows, columns) array of pixels.

        `corners_px` has shape (aircraft, 2), and gives the screen position of each tile's top left corner.
        """
        count, rows, columns = tiles.shape
        left_px, top_px = corners_px.T
        bounds = CanvasBounds(left_px, top_px, np.full(count, columns), np.full(count, rows), rows * np.arange(count))
        batch = Batch(
            [Crop(draw_list, (0, 0, *draw_list.screen.size_px))],
            AerialPerspective.from_airlight(draw_list, airlight),
            bounds,
        )
        draw_aircraft(tiles.reshape(-1, columns), batch, self.patch_cache(draw_list.environment.haze_table))

    def draw_plan(
        self, environment: Environment, centre_m: tuple[float, float], m_per_px: float, size_px: tuple[int, int]
    ) -> pygame.Surface:
        """Draw the ground from above as a map, with one pixel for each block of scenery."""
        return draw_ground_map(environment, self._terrain_for(environment), centre_m, m_per_px, size_px)

    def prepare(self, shown: Sequence[DrawList]) -> bool:
        """Spend a few milliseconds filling the caches. Return False if there was nothing left to do.

        `shown` holds the draw lists on display, which are all of one scene. Requested sprites are made first, then
        the patch measurements that a draft picture skipped, and then those that the aircraft will need as they turn.
        """
        if not shown:
            return False
        first = shown[0]
        cache = self.patch_cache(first.environment.haze_table)
        # Only displayed airframes count here. Range predictions draw other airframes between frames.
        if first.airframes != self._shown_airframes:
            self._shown_airframes = first.airframes
            self._prepared_shapes = []
            cache.shrink()
        if any(each.work() for each in self._sprites) or cache.work_on_pending():
            return True
        # A stationary aircraft is skipped, because it shows another side only if the camera moves.
        moving = first.velocity_mps.any(axis=1)
        shapes = [draw_list.shape[moving] for draw_list in shown]
        if (key := [each.tobytes() for each in shapes]) == self._prepared_shapes:
            return False
        # Shapes are added one draw list at a time, so the first lists are served even if the cache cannot hold all.
        shape_ids = cache.shape_ids(first.airframes)
        wanted_shapes = set[int]()
        for each in shapes:
            wanted_shapes.update(each.tolist())
            if wanted_shapes and cache.prefetch(shape_ids.take(sorted(wanted_shapes))):
                return True
        self._prepared_shapes = key
        return False


def _shadow_sources(crops: Sequence[Crop]) -> list[int]:
    """Return, for each crop, the index of the first crop that has the same scenery and shadows. It may be its own."""

    def alike(one: Crop, other: Crop) -> bool:
        return one.box == other.box and one.draw_list.casts_same_shadows(other.draw_list)

    return [next((n for n in range(own) if alike(crops[n], crop)), own) for own, crop in enumerate(crops)]
