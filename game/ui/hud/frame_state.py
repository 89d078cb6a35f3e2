"""This module defines what the game gives the HUD for each frame: a snapshot of its state, and the mode's overlay."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import pygame

from ...core.arrays import Floats
from ...models.model import Model
from ...optics.screen import Monitor, Screen
from ...optics.sightlines import Sightlines
from ...render.renderer import Quality, Renderer
from ...visibility.prediction_queue import PredictionQueue
from ...visibility.verdict import Cause
from ...world.motion.traffic import Motion
from ..keys.bindings import Binding, Hint
from ..notice_board import Messages
from .hit_map import HitMap


class MapTrail(NamedTuple):
    """Holds the recent path of one aircraft, to draw on the map."""

    aircraft: int  # This is its index in the fleet.
    points_m: Floats  # The shape is (points, 2): east and north, newest first. NaN makes a gap.
    prominent: bool  # The trail is drawn more boldly, and the map is fitted to hold it.


@dataclass(frozen=True, eq=False)
class FrameState:
    """Holds everything that the HUD needs to know about the game for one frame. All windows share one instance."""

    sightlines: Sightlines
    motion: Motion  # The map draws its tracks from this.
    eye_velocity_mps: Floats
    monitor: Monitor
    renderer: Renderer
    quality: Quality
    selected: int | None  # This is the index of the selected aircraft.
    following: bool  # The camera turns to keep the selected aircraft in view.
    paused: bool
    show_labels: bool  # Aircraft are drawn with labels.
    messages: Messages
    predictions: PredictionQueue  # Drawing requests results from this queue, which computes them between frames.
    pace: float  # This is the number of simulated seconds that pass in one real second.
    # If Tally cannot tell who sees the selected aircraft, this is a phrase that says why. No range is then predicted.
    not_judged: str = ""
    direction: str = ""  # If this is set, it replaces the inspector's words for the selected aircraft's direction.
    has_range: bool = True  # If this is False, even the range and the altitude of the selected aircraft are unknown.

    @property
    def aboard(self) -> int | None:
        """Return the index of the aircraft that the camera is in, or None for the free camera."""
        return self.sightlines.camera.aboard


class Overlay:
    """Describes a mode's changes to the HUD, which apply in every window. This base class changes nothing."""

    # If this is True, the window shows only one picture and the head-up display: no card, panes, map, labels or marks
    # on aircraft.
    bare = False
    model: Model | None = None  # If `bare` is True, this model is drawn in place of the window's own.
    judged_screen: Screen | None = None  # The inspector's verdict is for this screen in place of the window, if given.
    show_head_up_display = True  # Cockpits show their head-up display.
    centres_picture = False  # If this is True, the view is centred in the space above the strip.
    # If this is True too, the picture slides up or down to keep the selected aircraft from going behind the strip.
    slides_picture = False
    title = ""  # This replaces the model's name in the window's title, and is the heading of `keys` in the help.
    # These come first in the help. With a bare overlay, the help lists only these and the keys of the window.
    keys: tuple[Binding, ...] = ()

    def hints(self) -> tuple[Hint, ...]:
        """Return the hints that come first in the bar of hints. If `bare` is True, they replace the usual hints."""
        return ()

    def not_judged(self, selected: int) -> str:
        """Return a phrase that says why an aircraft's visibility cannot be judged now, or "" if it can.

        For example, a recording may not give the aircraft's size or altitude.
        """
        return ""

    def has_range(self, selected: int) -> bool:
        """Return False if an aircraft is drawn at a position that is not really known."""
        return True

    def agreed_cause(self, selected: int, real: bool, cause: Cause) -> Cause:
        """Return the reason to show for an aircraft being unseen by a real pilot (if `real`) or by the player.

        `cause` is the reason that the HUD found. An overlay that displays a reason of its own returns that instead, so
        that the window never gives two.
        """
        return cause

    def direction_text(self, state: FrameState) -> str:
        """Return the mode's own words for the selected aircraft's direction, or "" to use the inspector's."""
        return ""

    def pointer_label(self, state: FrameState) -> str:
        """Return a label for the arrow that points to a selected aircraft outside the picture, or "" for none."""
        return ""

    def map_trails(self, state: FrameState) -> Sequence[MapTrail]:
        """Return the paths that aircraft have just flown. This is called only while a map is shown."""
        return ()

    def strip_height_px(self, window_px: tuple[int, int], size_px: int) -> int:
        """Return the height of the full-width band to reserve for this overlay, just above the bar of key hints.

        `size_px` is the size of the text.
        """
        return 0

    def draw(self, surface: pygame.Surface, state: FrameState, hit_map: HitMap, strip: pygame.Rect) -> None:
        """Draw the overlay on top of the pictures and panels, but under the notices.

        An override must paint all of `strip`, the rectangle reserved for it. That has no area while panels are hidden.
        """
