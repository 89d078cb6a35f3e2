"""This module holds what one window shows of the flight: its panes, its map and which panels are switched on.

The ordinary single view is the case of one pane that is the size of the window.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

import numpy as np
import pygame
from msgspec import structs

from ..core.arrays import Floats, clamp
from ..core.errors import InputError, prefix_errors, quoted
from ..core.stepping import cycle_choice
from ..core.units import NM_M
from ..models.built_in import NONE, SCALING_MODELS, SERFOSS
from ..models.catalogue import disambiguate, find_model
from ..models.model import Model
from ..models.sims import SIMS
from ..optics.screen import MIN_FOV_DEG, Monitor, Screen, parse_fov, parse_size
from ..world.level import CameraStart
from .chart import Measure

MAX_PANES = 6
COMMON_SIZES_PX = ((1280, 720), (1366, 768), (1920, 1080), (2560, 1440), (3840, 2160))
_COMPARED_FOVS_DEG = (20, 40, 60, 80, 100, 120)
_QUICK_ZOOM_FACTOR = 4.0  # Holding the zoom key divides the field of view by this.
_MAP_MARGIN = 1.2  # A fitted map is this much larger than it needs to be, to leave space for labels and movement.

MapMode = Literal["off", "inset", "full"]


@dataclass(frozen=True)
class Pane:
    """Holds the settings of one picture in a window: its model, and its virtual screen's size and field of view."""

    model: Model
    size_px: tuple[int, int] | None = None  # None means the size of the window.
    fov_deg: float | None = None  # This is None only until a view fills in its own field of view.


def _zoomed_fov_deg(fov_deg: float) -> float:
    return max(fov_deg / _QUICK_ZOOM_FACTOR, MIN_FOV_DEG)


def zoomed_screen(screen: Screen) -> Screen:
    """Return this screen as it is while the zoom key is held."""
    return replace(screen, fov_deg=_zoomed_fov_deg(screen.fov_deg))


def parse_panes(text: str) -> tuple[Pane, ...]:
    """Parse a comma-separated list of panes, each written as model[@WIDTHxHEIGHT[@FOV]]."""
    items = text.split(",")
    if len(items) > MAX_PANES:
        raise InputError(f"{len(items)} panes are too many. List 1 to {MAX_PANES}.")
    panes = []
    for number, item in enumerate(items, 1):
        model, *rest = (part.strip() for part in item.split("@"))
        with prefix_errors(f"pane {number}"):
            if not model or len(rest) > 2:
                raise InputError(
                    f"{quoted(item)} is not a pane. Write model[@WIDTHxHEIGHT[@FOV]], as in none@1366x768."
                )
            size, fov = (*rest, None, None)[:2]
            size_px = None if size is None else parse_size(size)
            panes.append(Pane(find_model(model), size_px, None if fov is None else parse_fov(fov)))
    models = disambiguate(pane.model for pane in panes)
    return tuple(replace(pane, model=model) for pane, model in zip(panes, models, strict=True))


def _beside_true_size(pane: Pane) -> list[Pane]:
    """Return a true-size pane and `pane`. If `pane` is already true size, the second pane shows Serfoss's model."""
    return [replace(pane, model=NONE), replace(pane, model=SERFOSS) if pane.model == NONE else pane]


# These are the built-in side-by-side layouts. Each makes its panes from the pane of the player's single view.
PANE_LAYOUTS: dict[str, Callable[[Pane], list[Pane]]] = {
    "Beside true size": _beside_true_size,
    "The six formulas": lambda pane: [replace(pane, model=model) for model in SCALING_MODELS],
    "Five screens": lambda pane: [replace(pane, size_px=size_px) for size_px in COMMON_SIZES_PX],
    "Six fields of view": lambda pane: [replace(pane, fov_deg=fov_deg) for fov_deg in _COMPARED_FOVS_DEG],
    "The sims": lambda pane: [replace(pane, model=sim.model) for sim in SIMS.values()],
}


@dataclass
class MapSettings:
    """Holds whether a window's map is shown, and its zoom and pan."""

    mode: MapMode = "off"
    half_extent_m: float = 8 * NM_M  # This is the distance from the map's centre to its nearest edge.
    fitted: bool = False  # The map has been fitted to the aircraft since it was last opened.
    pan_m: tuple[float, float] = (0.0, 0.0)  # The map's centre is this far east and north of the camera.

    def show(self, mode: MapMode) -> None:
        """Switch the map to `mode`, and have it fitted to the aircraft when the next frame is laid out."""
        self.mode = mode
        self.pan_m = (0.0, 0.0)
        self.fitted = False

    def fit(self, offsets_m: Floats, map_rect: pygame.Rect, free_rects: Sequence[pygame.Rect]) -> None:
        """Zoom and pan so that the camera and some points all lie in whichever of `free_rects` shows them largest.

        `offsets_m` has shape (n, 2), and gives each point's distance east and north of the camera.
        """
        low_m = offsets_m.min(axis=0, initial=0)
        high_m = offsets_m.max(axis=0, initial=0)

        def m_per_px(rect: pygame.Rect) -> float:
            return float(((high_m - low_m) / rect.size).max())

        rect = min(free_rects or [map_rect], key=lambda rect: (m_per_px(rect), -rect.width * rect.height))
        self.half_extent_m = _MAP_MARGIN * m_per_px(rect) * min(map_rect.size) / 2 or MapSettings.half_extent_m
        self.zoom(0)  # This clamps the zoom to its limits.
        off_centre_px = np.array([rect.centerx - map_rect.centerx, map_rect.centery - rect.centery])
        self.pan_m = tuple(
            ((low_m + high_m) / 2 - off_centre_px * 2 * self.half_extent_m / min(map_rect.size)).tolist()
        )
        self.fitted = True

    def close_if_full(self) -> None:
        """Close the map if it fills the window. An inset map stays open."""
        if self.mode == "full":
            self.show("off")

    def zoom(self, notches: float) -> None:
        """Zoom the map in by a number of notches of the mouse wheel, or out if that is negative."""
        self.half_extent_m = clamp(self.half_extent_m / 1.25 ** clamp(notches, -50, 50), 0.1 * NM_M, 400 * NM_M)


class LayoutChoice(NamedTuple):
    """Identifies a choice of pane layout: a built-in layout, the single view, or the player's edit of either."""

    layout: str | None  # This is a key of PANE_LAYOUTS, or None for the single view.
    edited: bool = False  # True means the player's edited version of that layout.

    @property
    def name(self) -> str:
        if self.edited:
            return f"{self.layout}, edited" if self.layout else "Your panes"
        return self.layout or "Single view"


class View:
    """Holds how one window shows the flight: its panes, the pane in focus, the map and the HUD's switches."""

    def __init__(self, model: Model, fov_deg: float) -> None:
        self.single_pane = Pane(model, None, fov_deg)  # This is the pane of the single view. Layouts are made from it.
        # This is the player's own field of view. A level that sets another does not change it.
        self.player_fov_deg = fov_deg
        self.fov_from_level = False  # The level has set the field of view.
        self.panes = [self.single_pane]
        self.focus = 0  # This is the index of the pane that commands act on.
        self.layout: str | None = None  # This names the built-in layout that the panes started from.
        self.edited = False  # The player has changed the panes since that layout was shown.
        # This holds the panes and the focus of the player's latest edit of each layout.
        self._edits: dict[str | None, tuple[list[Pane], int]] = {}
        self.quick_zoom = False  # The quick zoom is being held.
        self.recorded_fov_deg: float | None = None  # A replay sets this to override the single view's field of view.
        self.equal_size = False  # Smaller virtual screens are enlarged to match the widest.
        self.show_loupe = False
        self.loupe_factor = 6
        self.show_figures = False  # The inspector shows the formula's figures too.
        self.show_chart = False
        self.chart_measure: Measure = "scale"  # The chart plots this quantity.
        self.map = MapSettings()
        self.show_hud = True  # If this is False, nothing at all is drawn over the picture.
        self.show_panels = True  # If this is False, only marks and notices are drawn over the picture.
        self.mouse_captured = False  # The cursor is hidden, and a click selects the aircraft at the crosshair.
        self.desktop_px: tuple[int, int] | None = None  # This is the size of the window's monitor, if it has one.

    @property
    def comparing(self) -> bool:
        """Return True if the window shows panes with captions: several, or one that has its own screen size."""
        return len(self.panes) > 1 or self.panes[0].size_px is not None

    @property
    def focused_pane(self) -> Pane:
        return self.panes[self.focus]

    def fov_deg(self, pane: Pane) -> float:
        """Return a pane's current field of view, including any quick zoom."""
        fov_deg = (None if self.comparing else self.recorded_fov_deg) or pane.fov_deg or Screen.fov_deg
        return _zoomed_fov_deg(fov_deg) if self.quick_zoom else max(fov_deg, MIN_FOV_DEG)

    def screen(self, pane: Pane, window_px: tuple[int, int], monitor: Monitor) -> Screen:
        """Return the virtual screen on which a pane is drawn.

        A real window is treated as lying on one monitor of the desktop, even if the player's settings name a headset.
        """
        size_px = pane.size_px or window_px
        fov_deg = self.fov_deg(pane)
        if self.desktop_px and monitor.px_per_deg:
            monitor = replace(monitor, px_per_deg=None)
        if pane.size_px or not self.desktop_px:
            return Screen(*size_px, fov_deg, monitor.for_resolution(size_px))
        single_monitor_px = monitor.for_resolution(self.desktop_px).single_monitor_px(self.desktop_px)
        return Screen(
            *size_px, fov_deg, replace(monitor, across=1) if monitor.across > 1 else monitor, single_monitor_px
        )

    def open_level(self, start: CameraStart) -> None:
        """Take the field of view and the map mode from a level's starting camera."""
        self.single_pane = replace(self.single_pane, fov_deg=start.fov or self.player_fov_deg)
        self.fov_from_level = bool(start.fov)
        if not self.layout_choice.edited:  # Panes that the player has arranged are left as they are.
            self.show_layout(self.layout)
        self.map.show("full" if start.view == "map" else "off")

    def replace_focused_pane(self, pane: Pane) -> None:
        """Replace the pane in focus.

        If panes are side by side, a new model also carries over to the single view. Otherwise the pane becomes the
        single view.
        """
        if not self.comparing:
            if pane.fov_deg != self.single_pane.fov_deg and not self.fov_from_level:
                self.player_fov_deg = pane.fov_deg or self.player_fov_deg
            self.single_pane = replace(pane, size_px=None)
        elif pane.model != self.focused_pane.model:
            self.single_pane = replace(self.single_pane, model=pane.model)
        self.panes[self.focus] = pane
        self.edited = True

    def set_model(self, model: Model, everywhere: bool = False) -> None:
        """Set the model of the pane in focus, or of every pane if `everywhere` is True."""
        self.replace_focused_pane(replace(self.focused_pane, model=model))
        if everywhere:
            self.panes = [replace(pane, model=model) for pane in self.panes]

    def swap_model(self, old: Model, new: Model) -> None:
        """Replace one model with another in every pane, including those of edited layouts that are not on show."""
        self.single_pane, *self.panes = (
            replace(pane, model=new) if pane.model == old else pane for pane in (self.single_pane, *self.panes)
        )
        for panes, _ in self._edits.values():
            panes[:] = (replace(pane, model=new) if pane.model == old else pane for pane in panes)

    @property
    def layout_choice(self) -> LayoutChoice:
        return LayoutChoice(self.layout, self.edited and self.comparing)

    def layout_choices(self) -> list[LayoutChoice]:
        """Return the layouts to cycle through: each built-in layout, then any edit of it, and last the single view."""
        candidates = [LayoutChoice(layout, edited) for layout in PANE_LAYOUTS for edited in (False, True)]
        candidates += [LayoutChoice(None, True), LayoutChoice(None)]
        return [
            each for each in candidates if not each.edited or each.layout in self._edits or each == self.layout_choice
        ]

    def show_layout(self, name: str | None, edited: bool = False) -> None:
        """Show a built-in layout, or the single view if `name` is None. With `edited`, show the player's edit of it."""
        if self.layout_choice.edited:
            self._edits[self.layout] = self.panes, self.focus
        self.layout = name
        self.edited = edited
        if edited:
            panes, self.focus = self._edits[name]
            self.panes = list(panes)
        else:
            self.panes = PANE_LAYOUTS[name](self.single_pane) if name else [self.single_pane]
            self.focus = self.panes.index(self.single_pane) if self.single_pane in self.panes else 0

    def next_layout(self, step: int) -> None:
        """Show the layout that is `step` places further on in `layout_choices`."""
        self.show_layout(*cycle_choice(self.layout_choice, self.layout_choices(), step))

    def add_pane(self) -> bool:
        """Duplicate the pane in focus, and focus the copy. Return False if there are already too many panes."""
        if len(self.panes) == MAX_PANES:
            return False
        self.panes.insert(self.focus, self.focused_pane)
        self.focus += 1
        self.edited = True
        return True

    def remove_pane(self) -> None:
        """Remove the pane in focus. The last pane is not removed, but becomes the single view."""
        if len(self.panes) > 1:
            del self.panes[self.focus]
            self.focus = min(self.focus, len(self.panes) - 1)
            self.edited = True
        else:
            self.panes = [replace(self.focused_pane, size_px=None)]
        if not self.comparing:
            self.single_pane = self.focused_pane
            self.layout = None


def initial_view(
    model: Model,
    start: CameraStart,
    fov_deg: float | None,
    panes: Sequence[Pane] = (),
    own_fov_deg: float = Screen.fov_deg,
) -> View:
    """Return the view that a window starts with.

    The field of view is `fov_deg` if that is given, or else the level's, or else the player's own.
    """
    view = View(model, fov_deg or own_fov_deg)
    view.open_level(structs.replace(start, fov=None) if fov_deg else start)
    if panes:
        view.panes = [replace(pane, fov_deg=pane.fov_deg or view.single_pane.fov_deg) for pane in panes]
        view.edited = True
    return view
