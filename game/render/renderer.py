"""The passes that make a picture: scenery, aircraft, cockpit."""

from collections.abc import Sequence

import pygame

from ..core.arrays import Ints
from .aircraft.air import Air
from .aircraft.batch import Target
from .aircraft.draw import draw_on_targets, reach_px
from .cockpit import draw_cockpit
from .pixels import holds_packed_pixels, new_surface, pixels_of
from .projection import Projection
from .scenery.backdrop import Backdrop, Blocks, SceneryQuality


class Renderer:
    """Draws its pictures one below another on a canvas that it keeps between frames."""

    def __init__(self) -> None:
        self._canvas = new_surface((0, 0))
        self._backdrops: list[Backdrop] = []

    def draw(
        self,
        crops: Sequence[tuple[Projection, pygame.Rect]],
        quality: SceneryQuality,
        onto: pygame.Surface | None = None,
    ) -> list[pygame.Surface]:
        """Parts of some screens, each pixel for pixel what its whole would show there. Valid until the next call.

        A surface that the caller is about to fill anyway serves as the canvas if it can, which saves a copy.
        """
        every_blocks, targets, rows = [], [], 0
        for projection, crop in crops:
            margin_px, screen = 2 * reach_px(projection), projection.screen
            padded = crop.inflate(margin_px, margin_px).clip((0, 0), screen.size_px)
            every_blocks.append(Blocks.covering(padded, screen, quality))
            targets.append(Target(projection, (padded.left, padded.top, padded.width, padded.height), rows))
            rows += padded.height
        size_px = max(target.box[2] for target in targets), rows
        if onto is None or onto.width != size_px[0] or onto.height < rows or not holds_packed_pixels(onto):
            onto = self._canvas = self._canvas if self._canvas.size == size_px else new_surface(size_px)
        else:
            self._canvas = new_surface((0, 0))
        self._paint(pixels_of(onto), targets, every_blocks, quality)
        pictures = []
        for (projection, crop), (_, box, first_row) in zip(crops, targets, strict=True):
            pictures.append(onto.subsurface(crop.move(-box[0], first_row - box[1])))
            if (aboard := projection.lines.camera.aboard) is not None:
                draw_cockpit(pictures[-1], crop.topleft, projection, aboard)
        return pictures

    def _paint(self, canvas: Ints, targets: list[Target], every_blocks: list[Blocks], quality: SceneryQuality) -> None:
        lines = targets[0].projection.lines
        self._backdrops = [*self._backdrops, *(Backdrop() for _ in targets[len(self._backdrops) :])][: len(targets)]
        for (_, box, first_row), blocks in zip(targets, every_blocks, strict=True):
            band = canvas[first_row : first_row + box[3]]
            # Panes that differ only in their model share the first one's scenery.
            self._backdrops[every_blocks.index(blocks)].draw(band, box, lines, blocks, quality.textured)
        draw_on_targets(canvas, targets, Air.of(lines, quality.textured))
