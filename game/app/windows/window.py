"""One real window on the flight."""

from functools import cache

import pygame

from ...core.errors import InputError, printable
from ...optics.screen import DEFAULT_SIZE_PX, Screen
from ...ui import sdl
from ...ui.hud.moment import Moment
from ...ui.hud.painter import Painter
from ...ui.lettering.size import at_scale
from ...ui.page import PageStack
from ...ui.text import AMBER, NAVY
from ...ui.view import View
from ..game import Game

_BARS_PT = 92  # room for a title bar and a task bar
_SETTLING_FRAMES = 30  # Wayland tells a new window its monitor only after it has been drawn


class Window:
    def __init__(
        self, game: Game, view: View, size_px: tuple[int, int] | None, size_pt: tuple[float, float] = DEFAULT_SIZE_PX
    ) -> None:
        """Exactly `size_px`, or else `size_pt` at the desktop's scale, made to fit the monitor."""
        self.game, self.view = game, view
        self.painter = Painter(view)
        self.pages = PageStack()
        self.minimised = self.maximised = False
        self.full_screen = False  # This can still be read after the native window is destroyed.
        self.resized_pt: tuple[float, float] | None = None  # the size that the player gave it, if any
        self.drawn_px = (0, 0)
        self._asked_px, self._asked_pt = size_px, size_pt
        self._title = ""
        self._settling_frames = _SETTLING_FRAMES
        try:
            self._given_size = self._size_for(0, 1)
            self.native = pygame.Window("Tally", self._given_size, resizable=True, allow_high_dpi=True)
            if self.density != 1:
                self.native.flip()  # Wayland places it now, at its largest, so that it never grows onto another monitor
            self._settle()
        except pygame.error as error:
            raise InputError(f"the window would not open: {error}. Try a smaller --size.") from None
        self.native.set_icon(_icon())

    def _size_for(self, monitor: int, density: float) -> tuple[int, int]:
        """In the desktop's own units."""
        if self._asked_px:
            (width, height), factor = self._asked_px, 1 / density
            return max(round(width * factor), 1), max(round(height * factor), 1)
        (width_pt, height_pt), factor = self._asked_pt, sdl.units_per_pt(monitor)
        room = pygame.display.get_desktop_sizes()[monitor]
        factor = min(factor, 0.96 * room[0] / width_pt, (room[1] - _BARS_PT * factor) / height_pt)
        return max(round(width_pt * factor), 1), max(round(height_pt * factor), 1)

    def _settle(self) -> bool:
        """Gives it the size that was asked for on the monitor where it has turned up. True if it had to."""
        size = self._size_for(sdl.monitor_of(self.native), round(self.density, 2))
        if size != self._given_size == self.native.size and not self.full_screen:
            self.native.size = self._given_size = size
            return True
        return False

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
        return self.view.screen(self.view.solo, self.surface.size, self.game.monitor)

    @property
    def scale(self) -> float:
        """Physical pixels to a point, on the monitor that holds the window."""
        return self.density * sdl.units_per_pt(sdl.monitor_of(self.native))

    @property
    def covered(self) -> bool:
        """A page hides the whole flight."""
        return bool(self.pages.top and self.pages.top.covers)

    def toggle_full_screen(self) -> None:
        if sdl.is_full_screen(self.native):
            self.full_screen = False
            self.native.set_windowed()
            if self.maximised:
                self.native.maximize()
        else:
            self.enter_full_screen(from_maximised=sdl.is_maximised(self.native))

    def enter_full_screen(self, from_maximised: bool) -> None:
        """Fill the monitor. If `from_maximised` is True, leaving full screen will maximise the window."""
        self.full_screen = True
        self.maximised = from_maximised
        self.native.set_fullscreen(desktop=True)

    def draw(self, moment: Moment) -> None:
        self._measure()
        surface = self.surface
        with at_scale(self.scale):
            if not self.covered:
                self._paint(surface, moment)
            if self.pages:
                self.pages.draw(surface, self.screen, moment.messages)
        self._name()
        self.native.flip()

    def _measure(self) -> None:
        """On every frame, since a window can change monitor and keep its size."""
        if self._settling_frames:  # one change at most: a new size can reach another monitor, and so on for ever
            self._settling_frames = 0 if self._settle() else self._settling_frames - 1
        monitor, size = sdl.monitor_of(self.native), self.native.size
        width, height = pygame.display.get_desktop_sizes()[monitor]
        self.view.desktop_px = round(width * self.density), round(height * self.density)
        self.drawn_px = self.surface.size
        if not sdl.is_full_screen(self.native):
            self.maximised = sdl.is_maximised(self.native)
            if not self.maximised and (self._asked_px or self.resized_pt or size != self._given_size):
                factor = sdl.units_per_pt(monitor)
                self.resized_pt = round(size[0] / factor, 2), round(size[1] / factor, 2)

    def _paint(self, surface: pygame.Surface, moment: Moment) -> None:
        faults = self.painter.paint(surface, moment, hints=not self.pages).faults
        self.game.notices.problems.pop(self, None)
        if faults:
            self.game.notices.problems[self] = f"{faults[0]} Where it has no value, true size is shown."

    def _name(self) -> None:
        view, count = self.view, len(self.view.panes)
        title = f"Tally · {view.pane.model.name} · {view.screen(view.pane, self.drawn_px, self.game.monitor)}"
        title += f" · pane {view.focus + 1} of {count}" if count > 1 else ""
        if own := (self.pages.top and self.pages.top.window_title) or self.game.activity.overlay.title:
            title = f"Tally · {own} · {self.screen}"
        if title != self._title:
            self._title, self.native.title = title, printable(title)


@cache
def _icon() -> pygame.Surface:
    icon = pygame.Surface((64, 64), pygame.SRCALPHA)
    pygame.draw.rect(icon, NAVY, icon.get_rect(), border_radius=14)
    right_half = [(32, 6), (36, 26), (55, 42), (55, 46), (36, 43), (44, 57), (32, 55)]
    pygame.draw.polygon(icon, AMBER, right_half + [(64 - x, y) for x, y in reversed(right_half)])
    return icon
