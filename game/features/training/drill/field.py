"""The sky in which a trial is asked, and then revealed."""

from functools import lru_cache

import pygame

from ....core.arrays import Ints
from ....core.units import fine_range_text
from ....models.built_in import NONE
from ....render.pixels import as_surface
from ....ui.page import bar_px, page_text_px
from ....ui.text import GREEN, MUTED, NAVY, RED, WHITE, Colour, draw_text, line_height, truncate_text
from ....visibility.target import SKY_PIXEL
from ..answers import Direction, Task
from ..badges import badge
from .trial import DIRECTIONS, Trial, close_up

SKY: Colour = (SKY_PIXEL >> 16, SKY_PIXEL >> 8 & 0xFF, SKY_PIXEL & 0xFF)
MARK: Colour = (84, 112, 152)  # quiet, so that the eye stays adapted to the sky
STEPS: dict[Direction, tuple[int, int]] = {"up": (0, -1), "right": (1, 0), "down": (0, 1), "left": (-1, 0)}


@lru_cache(maxsize=12)
def pose(task: Task, direction: Direction, side_px: int) -> pygame.Surface:
    """The task's aircraft, close up and pointing that way."""
    return as_surface(Trial(task, NONE, 0, direction, 90 * DIRECTIONS.index(direction), (0, 0)).portrait(side_px))


def brackets(surface: pygame.Surface, rect: pygame.Rect, colour: Colour, thick_px: int) -> None:
    """Four corners, just outside the rectangle."""
    outer = rect.inflate(2 * thick_px, 2 * thick_px)
    long_px = rect.width // 5 + thick_px
    for corner in ("topleft", "topright", "bottomleft", "bottomright"):
        for size_px in ((long_px, thick_px), (thick_px, long_px)):
            arm = pygame.Rect((0, 0), size_px)
            setattr(arm, corner, getattr(outer, corner))
            pygame.draw.rect(surface, colour, arm)


_SHUTTER: Colour = (146, 177, 214)
_APART = 1.6  # patch sides, from the middle to each answer
_SMALLEST_SIDE_PX = 16


class TrialField:
    """Four answers around the middle of a window. To detect, they are the patches; for aspect, the middle is."""

    def __init__(self, task: Task, size_px: tuple[int, int]) -> None:
        self.task = task
        self.text_px = page_text_px(size_px)
        room_px = min(size_px[0], size_px[1] - 2 * bar_px(self.text_px)) - 2 * self.text_px
        self.side_px = max(int(room_px / (2 * _APART + 1)) // 2 * 2, _SMALLEST_SIDE_PX)
        self.middle = pygame.Rect(0, 0, self.side_px, self.side_px)
        self.middle.center = size_px[0] // 2, size_px[1] // 2
        apart_px = round(_APART * self.side_px)
        self.answers = {way: self.middle.move(x * apart_px, y * apart_px) for way, (x, y) in STEPS.items()}
        self.patches = list(self.answers.values()) if task == "detect" else [self.middle]
        self._thick_px = max(self.text_px // 8, 2)
        self._key_px = min(2 * self.text_px, self.side_px // 3)

    def key(self, way: Direction) -> pygame.Rect:
        """Where an answer's arrow key is shown."""
        reach_px = self._key_px * 1.1 if self.task == "detect" else self.side_px * 0.88
        key = pygame.Rect(0, 0, self._key_px, self._key_px)
        key.center = self.middle.center
        return key.move(STEPS[way][0] * round(reach_px), STEPS[way][1] * round(reach_px))

    def draw_empty(self, surface: pygame.Surface) -> None:
        surface.fill(SKY)
        for patch in self.patches:
            brackets(surface, patch, MARK, self._thick_px)
        if self.task == "aspect":
            for way, answer in self.answers.items():
                example = pose("aspect", way, self.side_px * 3 // 4)
                surface.blit(example, example.get_rect(center=answer.center))

    def draw_keys(self, surface: pygame.Surface) -> None:
        for way in DIRECTIONS:
            badge(surface, way, self.key(way).center, self._key_px, _SHUTTER, MARK)

    def draw_shutters(self, surface: pygame.Surface) -> None:
        """All patches open at once, or the aircraft would give itself away by appearing."""
        for patch in self.patches:
            pygame.draw.rect(surface, _SHUTTER, patch)

    def draw_question(self, surface: pygame.Surface, trial: Trial, picture: Ints) -> None:
        surface.blit(as_surface(picture), self.answers[trial.target] if self.task == "detect" else self.middle)

    def reveal_card(self, trial: Trial, picture: Ints | None, right: bool) -> pygame.Surface:
        """The aircraft close up and its range, beside the trial's own pixels if they may be shown."""
        text_px = self.text_px
        pad_px = self.text_px // 2
        card = pygame.Surface((round(self.side_px * (2 * _APART - 1.16)), round(self.side_px * 1.9)), pygame.SRCALPHA)
        pygame.draw.rect(card, NAVY, card.get_rect(), border_radius=text_px * 2 // 3)
        large_px = max(self.side_px // 6, text_px)
        middle_px = card.width // 2
        verdict = "Tally!" if right else "No joy"
        top_px = draw_text(
            card, verdict, (middle_px, pad_px * 3 // 4), large_px, GREEN if right else RED, True, "midtop"
        ).bottom
        at_px = middle_px, card.height - pad_px * 3 // 4
        bottom_px = draw_text(card, fine_range_text(trial.range_m), at_px, large_px, bold=True, anchor="midbottom").top
        room = pygame.Rect(pad_px, top_px + pad_px // 2, card.width - 2 * pad_px, bottom_px - top_px - pad_px)
        if picture is None:
            pygame.draw.rect(card, SKY, room, border_radius=text_px // 3)
            # Side-on, the aircraft is far longer than it is tall, so it can overflow the tile's height.
            side_px = max(room.width - 2 * pad_px if self.task == "detect" else room.height, 1)
            portrait = as_surface(trial.portrait(side_px))
            card.set_clip(room)
            card.blit(portrait, portrait.get_rect(center=room.center))
            return card
        side_px = max(min((room.width - pad_px) // 2, room.height - line_height(text_px)), 1)
        pixels, factor = close_up(picture, trial, side_px)
        top_px = room.centery - (side_px + line_height(text_px)) // 2 + pad_px // 2
        tiles = (
            (pixels, f"pixels ×{factor}", -side_px - pad_px // 2),
            (trial.portrait(side_px), "close up", pad_px // 2),
        )
        for tile, label, left_px in tiles:
            rect = card.blit(as_surface(tile), (middle_px + left_px, top_px))
            draw_text(card, truncate_text(label, text_px, side_px), rect.midbottom, text_px, MUTED, anchor="midtop")
        return card

    def draw_reveal(self, surface: pygame.Surface, card: pygame.Surface, correct: Direction, given: Direction) -> None:
        marks = {given: ("cross", (176, 48, 40)), correct: ("tick", (16, 122, 66))}
        for way, (glyph, colour) in marks.items():
            brackets(surface, self.answers[way], colour, 2 * self._thick_px)
            aside_px = self.side_px // 2 + self._key_px
            beside = self.answers[way].move((aside_px, 0) if way in ("up", "down") else (0, -aside_px))
            badge(surface, glyph, beside.center, self._key_px, colour, WHITE)
        surface.blit(card, card.get_rect(center=self.middle.center))
