"""The passes that make a picture: scenery, aircraft, cockpit."""

from collections.abc import Sequence

import pygame

from ..vision.sightings import Sightings
from .aircraft import draw_on_targets, reach_px
from .backdrop import Backdrop, Blocks, Look
from .batch import Target
from .cockpit import draw_cockpit
from .pixels import new_surface, pixels_of


class Renderer:
    """Draws its pictures one below another on a canvas that it keeps between frames."""

    def __init__(self) -> None:
        self._canvas = new_surface((0, 0))
        self._backdrops: list[Backdrop] = []

    def draw(self, crops: Sequence[tuple[Sightings, pygame.Rect]], look: Look) -> list[pygame.Surface]:
        """Parts of some screens, each pixel for pixel what its whole would show there. Valid until the next call."""
        every_blocks, targets, rows = [], [], 0
        for sightings, crop in crops:
            margin_px, screen = 2 * reach_px(sightings), sightings.screen
            every_blocks.append(
                Blocks.covering(crop.inflate(margin_px, margin_px).clip((0, 0), screen.size_px), screen, look)
            )
            targets.append(Target(sightings, every_blocks[-1].box, rows))
            rows += every_blocks[-1].box[3]
        size_px = max(target.box[2] for target in targets), rows
        if self._canvas.size != size_px:
            self._canvas = new_surface(size_px)
        self._paint(targets, every_blocks, look)
        return [
            self._canvas.subsurface(crop.move(-box[0], first_row - box[1]))
            for (_, crop), (_, box, first_row) in zip(crops, targets, strict=True)
        ]

    def _paint(self, targets: list[Target], every_blocks: list[Blocks], look: Look) -> None:
        canvas, lines = pixels_of(self._canvas), targets[0].sightings.lines
        bands = [canvas[first_row : first_row + box[3]] for _, box, first_row in targets]
        self._backdrops = [*self._backdrops, *(Backdrop() for _ in targets[len(self._backdrops) :])][: len(targets)]
        for band, blocks in zip(bands, every_blocks, strict=True):
            # Panes that differ only in their model share the first one's scenery.
            self._backdrops[every_blocks.index(blocks)].draw(band, lines, blocks, look.textured)
        draw_on_targets(canvas, targets)
        if lines.camera.aboard is not None:
            for band, (sightings, box, _) in zip(bands, targets, strict=True):
                draw_cockpit(band, box[:2], sightings, lines.camera.aboard)
