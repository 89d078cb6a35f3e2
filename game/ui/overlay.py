"""What a window shows in front of the flight, and gives its input to: a menu, the help or the drill."""

from abc import ABC, abstractmethod

import pygame

from ..optics.screen import Screen


class Overlay(ABC):
    covers = False  # True if it fills the window, so that the flight need not be drawn
    closed = False  # set to True to hand the window back

    @abstractmethod
    def handle(self, event: pygame.Event) -> None:
        """Gets the window's key, mouse and focus events. Mouse positions are in the surface's pixels."""

    @abstractmethod
    def draw(self, surface: pygame.Surface, screen: Screen) -> None:
        """`screen` is the window as it is now. The surface is the window's own: take no array view of it."""

    def update(self, elapsed_s: float) -> bool:
        """Called on every pass of the loop. True asks for a redraw; an event always brings one."""
        return False
