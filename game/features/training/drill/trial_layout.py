"""This module draws a trial of the drill: the boxes of sky that may hold the aircraft, the keys and the answer."""

from functools import lru_cache

import pygame

from ....core.arrays import Ints
from ....core.units import fine_range_text
from ....models.built_in import NONE
from ....render.pixels import as_surface
from ....ui.layout import draw_card, draw_label
from ....ui.page import bar_px, page_text_px
from ....ui.text import GREEN, MUTED, NAVY, RED, WHITE, Colour, line_height
from ....visibility.target import SKY_PIXEL
from ..answers import Direction, Task
from ..icons import draw_badge
from .round import DIRECTIONS, Trial, enlarge_pixels

SKY: Colour = (SKY_PIXEL >> 16, SKY_PIXEL >> 8 & 0xFF, SKY_PIXEL & 0xFF)
_MARK: Colour = (84, 112, 152)  # The boxes' corner marks have low contrast, so that the eye stays adapted to the sky.
_UNIT_STEPS: dict[Direction, tuple[int, int]] = {"up": (0, -1), "right": (1, 0), "down": (0, 1), "left": (-1, 0)}
_SHUTTER: Colour = (146, 177, 214)
_SPACING = 1.6  # This is the distance from the window's middle to each answer's box, as a multiple of a box's side.
_MIN_SIDE_PX = 16


@lru_cache(maxsize=12)
def example_picture(task: Task, direction: Direction, side_px: int) -> pygame.Surface:
    """Return a close-up of the task's aircraft, pointing in a direction."""
    return as_surface(Trial(task, NONE, 0, direction, 90 * DIRECTIONS.index(direction), (0, 0)).portrait(side_px))


def _draw_corner_marks(surface: pygame.Surface, rect: pygame.Rect, colour: Colour, thick_px: int) -> None:
    """Draw four corner marks just outside the rectangle."""
    outer = rect.inflate(2 * thick_px, 2 * thick_px)
    long_px = rect.width // 5 + thick_px
    for corner in ("topleft", "topright", "bottomleft", "bottomright"):
        for size_px in ((long_px, thick_px), (thick_px, long_px)):
            arm = pygame.Rect((0, 0), size_px)
            setattr(arm, corner, getattr(outer, corner))
            pygame.draw.rect(surface, colour, arm)


class TrialLayout:
    """Lays out and draws a trial's four possible answers, as boxes above, below, left and right of the window's middle.

    In the detect task, the aircraft appears in one of the four boxes. In the aspect task, it appears in a fifth box in
    the middle, and the four show the ways in which it may point.
    """

    def __init__(self, task: Task, size_px: tuple[int, int]) -> None:
        self.task = task
        self.text_px = page_text_px(size_px)
        room_px = min(size_px[0], size_px[1] - 2 * bar_px(self.text_px)) - 2 * self.text_px
        self.side_px = max(int(room_px / (2 * _SPACING + 1)) // 2 * 2, _MIN_SIDE_PX)
        self.middle = pygame.Rect(0, 0, self.side_px, self.side_px)
        self.middle.center = size_px[0] // 2, size_px[1] // 2
        spacing_px = round(_SPACING * self.side_px)
        self.answers = {
            direction: self.middle.move(x * spacing_px, y * spacing_px) for direction, (x, y) in _UNIT_STEPS.items()
        }
        self.aircraft_boxes = list(self.answers.values()) if task == "detect" else [self.middle]
        self._thick_px = max(self.text_px // 8, 2)
        self._key_px = min(2 * self.text_px, self.side_px // 3)

    def key_rect(self, direction: Direction) -> pygame.Rect:
        """Return the rectangle in which an answer's arrow key is shown."""
        reach_px = self._key_px * 1.1 if self.task == "detect" else self.side_px * 0.88
        key_rect = pygame.Rect(0, 0, self._key_px, self._key_px)
        key_rect.center = self.middle.center
        return key_rect.move(_UNIT_STEPS[direction][0] * round(reach_px), _UNIT_STEPS[direction][1] * round(reach_px))

    def draw_empty(self, surface: pygame.Surface) -> None:
        """Draw the sky, mark the boxes that may hold the aircraft, and in the aspect task illustrate each answer."""
        surface.fill(SKY)
        for box in self.aircraft_boxes:
            _draw_corner_marks(surface, box, _MARK, self._thick_px)
        if self.task == "aspect":
            for direction, answer in self.answers.items():
                example = example_picture("aspect", direction, self.side_px * 3 // 4)
                surface.blit(example, example.get_rect(center=answer.center))

    def draw_keys(self, surface: pygame.Surface) -> None:
        for direction in DIRECTIONS:
            draw_badge(surface, direction, self.key_rect(direction).center, self._key_px, _SHUTTER, _MARK)

    def draw_shutters(self, surface: pygame.Surface) -> None:
        """Cover each box that may hold the aircraft.

        They are all uncovered at once, because an aircraft that appeared alone would catch the eye.
        """
        for box in self.aircraft_boxes:
            pygame.draw.rect(surface, _SHUTTER, box)

    def draw_question(self, surface: pygame.Surface, trial: Trial, picture: Ints) -> None:
        surface.blit(as_surface(picture), self.answers[trial.target] if self.task == "detect" else self.middle)

    def reveal_card(self, trial: Trial, picture: Ints | None, right: bool) -> pygame.Surface:
        """Return the card that is shown after an answer. `right` says whether the answer was correct.

        It has a close-up of the aircraft, its range and, if `picture` is given, the trial's pixels enlarged.
        """
        text_px = self.text_px
        pad_px = text_px // 2
        large_px = max(self.side_px // 6, text_px)
        card = pygame.Surface((round(self.side_px * (2 * _SPACING - 1.16)), round(self.side_px * 1.9)), pygame.SRCALPHA)
        room = draw_card(card, card.get_rect(), NAVY, text_px * 2 // 3, padding_px=(2 * pad_px, 2 * (pad_px * 3 // 4)))
        top = room.cut_top(line_height(large_px), gap_px=pad_px // 2)
        bottom = room.cut_bottom(line_height(large_px), gap_px=pad_px - pad_px // 2)
        verdict = "Tally!" if right else "No joy"
        draw_label(card, verdict, top, large_px, GREEN if right else RED, bold=True, anchor="center")
        draw_label(card, fine_range_text(trial.range_m), bottom, large_px, bold=True, anchor="center")
        if picture is None:
            draw_card(card, room, SKY, text_px // 3)
            # Side-on, the aircraft is far longer than it is tall, so its square close-up may be taller than the card.
            side_px = max(room.width - 2 * pad_px if self.task == "detect" else room.height, 1)
            portrait = as_surface(trial.portrait(side_px))
            card.set_clip(room)
            card.blit(portrait, portrait.get_rect(center=room.center))
            return card
        side_px = max(min((room.width - pad_px) // 2, room.height - line_height(text_px)), 1)
        pixels, factor = enlarge_pixels(picture, trial, side_px)
        tiles = {f"pixels ×{factor}": pixels, "close up": trial.portrait(side_px)}
        gap_px = 2 * (pad_px // 2)
        pair = room.place(2 * side_px + gap_px, side_px + line_height(text_px)).move(0, pad_px // 2)
        for (label, tile), cell in zip(tiles.items(), pair.columns(2, gap_px), strict=True):
            card.blit(as_surface(tile), cell.cut_top(side_px))
            draw_label(card, label, cell, text_px, MUTED, anchor="midtop", shorten=True)
        return card

    def draw_reveal(self, surface: pygame.Surface, card: pygame.Surface, correct: Direction, given: Direction) -> None:
        """Mark the correct answer and any wrong answer given, and draw the card in the middle."""
        marks = {given: ("cross", (176, 48, 40)), correct: ("tick", (16, 122, 66))}
        for direction, (glyph, colour) in marks.items():
            _draw_corner_marks(surface, self.answers[direction], colour, 2 * self._thick_px)
            aside_px = self.side_px // 2 + self._key_px
            beside = self.answers[direction].move((aside_px, 0) if direction in ("up", "down") else (0, -aside_px))
            draw_badge(surface, glyph, beside.center, self._key_px, colour, WHITE)
        surface.blit(card, card.get_rect(center=self.middle.center))
