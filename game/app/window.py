"""One real window on the flight."""

from functools import cache

import pygame

from ..errors import InputError, printable
from ..render.text import AMBER, NAVY, text_size_px
from ..vision.screen import DEFAULT_SIZE_PX, Screen
from ..vision.sightings import Sightlines
from . import hud
from .game import Game
from .overlay import Overlay
from .painter import Painter
from .view import View


class Window:
    def __init__(self, game: Game, view: View, size_px: tuple[int, int] | None) -> None:
        self.game, self.view = game, view
        self.painter = Painter(game, view)
        self.overlay: Overlay | None = None
        self.minimised = False
        self._full_screen = False
        self._title = ""
        try:
            self.native = pygame.Window("Tally", size_px or _usual_size(), resizable=True, allow_high_dpi=True)
            if size_px and self.density != 1:  # a size is asked for in physical pixels
                self.native.size = max(round(size_px[0] / self.density), 1), max(round(size_px[1] / self.density), 1)
        except pygame.error as error:
            raise InputError(f"the window would not open: {error}. Try a smaller --size.") from None
        self.native.set_icon(_icon())
        self.drawn_px = (0, 0)

    @property
    def surface(self) -> pygame.Surface:
        """Never keep this: a resize replaces it."""
        return self.native.get_surface()

    @property
    def density(self) -> float:
        """Physical pixels to each of the desktop's own units, in which the mouse is reported."""
        return self.surface.width / max(self.native.size[0], 1)

    @property
    def screen(self) -> Screen:
        """The window itself, whatever panes it holds."""
        width_px, height_px = self.surface.size
        return Screen(width_px, height_px, self.view.fov_deg(self.view.solo), self.game.monitor, self.view.desktop_px)

    def toggle_full_screen(self) -> None:
        self._full_screen = not self._full_screen
        if self._full_screen:
            self.native.set_fullscreen(desktop=True)
        else:
            self.native.set_windowed()

    def draw(self, lines: Sightlines) -> None:
        surface = self.surface
        if surface.size != self.drawn_px:
            width, height = pygame.display.get_desktop_sizes()[0]
            self.view.desktop_px = round(width * self.density), round(height * self.density)
            self.drawn_px = surface.size
        if self.overlay is None or not self.overlay.covers:
            self._paint(surface, lines)
        if self.overlay:
            self.overlay.draw(surface, self.screen)
            size_px = text_size_px(surface.size)
            notices = hud.notices(self.game, surface.width, size_px)
            surface.blit(notices, notices.get_rect(midbottom=surface.get_rect().midbottom))
        self._name()
        self.native.flip()

    def _paint(self, surface: pygame.Surface, lines: Sightlines) -> None:
        faults = self.painter.paint(surface, lines, self.overlay is None).faults
        self.game.notices.problems.pop(self, None)
        if faults:
            self.game.notices.problems[self] = f"{faults[0]} Where it has no value, true size is shown."

    def _name(self) -> None:
        view, count = self.view, len(self.view.panes)
        title = f"Tally · {view.pane.model.name} · {view.screen(view.pane, self.drawn_px, self.game.monitor)}"
        title += f" · pane {view.focus + 1} of {count}" if count > 1 else ""
        if self.overlay and self.overlay.covers:  # the model's name would spoil a blind drill
            title = f"Tally · Drill · {self.screen}"
        if title != self._title:
            self._title, self.native.title = title, printable(title)


def _usual_size() -> tuple[int, int]:
    """Leaves room for a title bar and a task bar on a small desktop."""
    width, height = pygame.display.get_desktop_sizes()[0]
    shrink = min(1, 0.88 * height / DEFAULT_SIZE_PX[1], 0.96 * width / DEFAULT_SIZE_PX[0])
    return round(DEFAULT_SIZE_PX[0] * shrink), round(DEFAULT_SIZE_PX[1] * shrink)


@cache
def _icon() -> pygame.Surface:
    icon = pygame.Surface((64, 64), pygame.SRCALPHA)
    pygame.draw.rect(icon, NAVY, icon.get_rect(), border_radius=14)
    right_half = [(32, 6), (36, 26), (55, 42), (55, 46), (36, 43), (44, 57), (32, 55)]
    pygame.draw.polygon(icon, AMBER, right_half + [(64 - x, y) for x, y in reversed(right_half)])
    return icon
