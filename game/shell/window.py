"""This module opens, sizes and draws one desktop window."""

import math
from dataclasses import replace

import pygame

from ..core.errors import InputError, printable
from ..optics.screen import DEFAULT_SIZE_PX, Monitor, Screen
from ..ui import sdl
from ..ui.hud.frame_state import FrameState
from ..ui.hud.hit_map import HitMap
from ..ui.hud.painter import Painter
from ..ui.icon import draw_icon
from ..ui.page import PageStack
from ..ui.text import using_display_scale
from ..ui.view import View
from .game import Game

_BARS_PT = 92  # This leaves room for a title bar and a task bar.
# A new window's monitor is checked for this many frames, because Wayland reports it only after some drawing.
_SETTLING_FRAMES = 30


class Window:
    """Shows one view of the flight, and any pages over that view, in a desktop window."""

    def __init__(
        self, game: Game, view: View, size_px: tuple[int, int] | None, size_pt: tuple[float, float] = DEFAULT_SIZE_PX
    ) -> None:
        """Open at exactly `size_px`, or else at `size_pt` times the desktop's scale, shrunk to fit the monitor."""
        self.game = game
        self.view = view
        self.painter = Painter(view)
        self.pages = PageStack()
        self.minimised = False
        self.maximised = False
        self.full_screen = False  # This can still be read after the native window is destroyed.
        self.resized_pt: tuple[float, float] | None = None  # This is the size that the player chose, if any.
        self.drawn_px = (0, 0)
        # This is the monitor that the player has described in this run, if any, and the diagonal that they gave.
        self.confirmed: tuple[sdl.DesktopMonitor, float] | None = None
        self._requested_px = size_px
        self._requested_pt = size_pt
        self._title = ""
        self._settling_frames = _SETTLING_FRAMES
        try:
            self._applied_size = self._size_for(0, 1)
            self.native = pygame.Window("Tally", self._applied_size, resizable=True, allow_high_dpi=True)
            if self.density != 1:
                # Wayland places the window now, at its largest, so that it never grows onto another monitor.
                self.native.flip()
            self._fit_to_monitor()
        except pygame.error as error:
            raise InputError(f"the window would not open: {error}. Try a smaller --size.") from None
        self.native.set_icon(draw_icon(64))
        self._find_monitor()

    def _size_for(self, monitor: int, density: float) -> tuple[int, int]:
        """Return the size that the window should have on a monitor, in the desktop's own units."""
        if self._requested_px:
            width, height = self._requested_px
            factor = 1 / density
            return max(round(width * factor), 1), max(round(height * factor), 1)
        width_pt, height_pt = self._requested_pt
        factor = sdl.units_per_pt(monitor)
        desktop_size = pygame.display.get_desktop_sizes()[monitor]
        factor = min(factor, 0.96 * desktop_size[0] / width_pt, (desktop_size[1] - _BARS_PT * factor) / height_pt)
        return max(round(width_pt * factor), 1), max(round(height_pt * factor), 1)

    def _fit_to_monitor(self) -> bool:
        """Give the window its requested size on the monitor where it opened. Return True if the size changed."""
        size = self._size_for(sdl.monitor_of(self.native), round(self.density, 2))
        if size != self._applied_size == self.native.size and not self.full_screen:
            self.native.size = self._applied_size = size
            return True
        return False

    @property
    def surface(self) -> pygame.Surface:
        """Return the surface to draw on. Never keep it, because a resize replaces it."""
        return self.native.get_surface()

    @property
    def density(self) -> float:
        """Return the physical pixels per desktop unit. The mouse's position is reported in desktop units."""
        return self.surface.width / max(self.native.size[0], 1)

    @property
    def monitor(self) -> Monitor:
        """Return the player's monitor, marked as assumed if this window may be on another one."""
        described = self.game.monitor
        if described.assumed or self._is_on(described):
            return described
        return replace(described, px_per_deg=None, assumed=True)

    @property
    def on_another_monitor(self) -> bool:
        """Return True if the player has described a monitor, and not a headset, but this window may be on another."""
        described = self.game.monitor
        return not (described.assumed or described.px_per_deg or self._is_on(described))

    def confirm_monitor(self) -> None:
        """Record that the player has just described the monitor that holds this window, unless they gave a headset."""
        if not self.game.monitor.px_per_deg:
            self.confirmed = self._own_monitor, self.game.monitor.diagonal_m

    def _is_on(self, described: Monitor) -> bool:
        """Return whether the window is known to be on the monitor that the settings describe.

        The settings do not name a monitor, so one is recognised by its resolution, if no different monitor shares that.
        """
        own = self._own_monitor
        if self.confirmed and self.confirmed[1] == described.diagonal_m:
            return self.confirmed[0] == own or (described.across > 1 and self.confirmed[0].size == own.size)
        candidates = set(self._monitors)
        if described.px_per_deg:  # The resolution is the headset's, and the diagonal may never have been given.
            if described.diagonal_m == Monitor().diagonal_m:
                return False
        elif described.size_px:
            wanted_px = described.single_monitor_px(described.size_px)
            # A scaled desktop's size in pixels is known only to within rounding.
            if math.dist(wanted_px, described.single_monitor_px(self._own_monitor_px)) > 0.01 * wanted_px[0]:
                return False
            candidates = {each for each in candidates if each.size == own.size}
        return len(candidates) <= described.across

    def _find_monitor(self) -> None:
        """Record the desktop's monitors, and the one that holds the window."""
        self._monitors = sdl.desktop_monitors()
        index = sdl.monitor_of(self.native)
        self._own_monitor = self._monitors[index]
        self._units_per_pt = sdl.units_per_pt(index)
        width, height = self._own_monitor.size
        density = self.density
        self._own_monitor_px = round(width * density), round(height * density)

    @property
    def screen(self) -> Screen:
        """Return the size and field of view of the whole window, ignoring any panes."""
        return self.view.screen(self.view.single_pane, self.surface.size, self.monitor)

    @property
    def unzoomed_screen(self) -> Screen:
        """Return the window's screen at the player's own field of view, ignoring the level's and any zoom."""
        return replace(self.screen, fov_deg=self.view.player_fov_deg)

    @property
    def scale(self) -> float:
        """Return the physical pixels per point, on the monitor that holds the window."""
        return self.density * self._units_per_pt

    @property
    def hit_map(self) -> HitMap:
        """Return where the flight's aircraft and buttons were last drawn, for handling the player's input."""
        return self.painter.hit_map

    def forget_click_targets(self) -> None:
        """Empty the hit map, so that nothing of the last mode can be clicked."""
        self.painter.hit_map = HitMap()

    @property
    def covered(self) -> bool:
        """Return True if a page hides the whole flight."""
        return bool(self.pages.top and self.pages.top.fills_window)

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

    def draw(self, state: FrameState) -> HitMap | None:
        """Draw and show the flight and the top page. Return the hit map, or None if a page hides the flight."""
        self._measure()
        surface = self.surface
        covered = self.covered
        with using_display_scale(self.scale):
            if not covered:
                monitor = self.monitor
                self._paint(surface, state if monitor is state.monitor else replace(state, monitor=monitor))
            if self.pages:
                self.pages.draw(surface, self.screen, state.messages)
        self._update_title()
        self.native.flip()
        return None if covered else self.hit_map

    def _measure(self) -> None:
        """Record the sizes of the window and its monitor.

        Call this on every frame, because moving to another monitor sends no resize event.
        """
        # Resize at most once, because each new size could put the window on another monitor, without end.
        if self._settling_frames:
            self._settling_frames = 0 if self._fit_to_monitor() else self._settling_frames - 1
        self._find_monitor()
        size = self.native.size
        self.view.desktop_px = self._own_monitor_px
        self.drawn_px = self.surface.size
        if not sdl.is_full_screen(self.native):
            self.maximised = sdl.is_maximised(self.native)
            if not self.maximised and (self._requested_px or self.resized_pt or size != self._applied_size):
                self.resized_pt = round(size[0] / self._units_per_pt, 2), round(size[1] / self._units_per_pt, 2)

    def _paint(self, surface: pygame.Surface, state: FrameState) -> None:
        """Paint the flight, and report any model whose formula had no value in this frame."""
        plan = self.painter.lay_out(surface.size, state, self.game.mode.overlay, hints=not self.pages)
        faults = self.painter.paint(surface, plan).formula_errors
        self.game.notices.clear_problem(self)
        if faults:
            self.game.notices.set_problem(self, f"{faults[0]} Where it has no value, true size is shown.")

    def _update_title(self) -> None:
        view = self.view
        count = len(view.panes)
        pane = view.focused_pane
        title = f"Tally · {pane.model.name} · {view.screen(pane, self.drawn_px, self.game.monitor)}"
        if count > 1:
            title += f" · pane {view.focus + 1} of {count}"
        if own_title := (self.pages.top and self.pages.top.window_title) or self.game.mode.overlay.title:
            title = f"Tally · {own_title} · {self.screen}"
        if title != self._title:
            self._title = title
            self.native.title = printable(title)
