"""How one window shows the flight. A single view is the case of one pane, the size of the window."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

import numpy as np
import pygame
from msgspec import structs

from ..core.arrays import Floats
from ..core.errors import InputError, prefix_errors, quoted
from ..core.stepping import cycle_choice
from ..core.units import NM_M
from ..models.built_in import NONE, SCALING_MODELS, SERFOSS
from ..models.catalogue import disambiguate, find_model
from ..models.model import Model
from ..optics.screen import MIN_FOV_DEG, Monitor, Screen, parse_fov, parse_size
from ..world.level import CameraStart
from .chart import Measure

MOST_PANES = 6
COMMON_SIZES_PX = ((1280, 720), (1366, 768), (1920, 1080), (2560, 1440), (3840, 2160))
_COMPARED_FOVS_DEG = (20, 40, 60, 80, 100, 120)


@dataclass(frozen=True)
class Pane:
    model: Model
    size_px: tuple[int, int] | None = None  # of its virtual screen; None is the window's own
    fov_deg: float | None = None  # None only until a view gives it its own


def parse_panes(text: str) -> tuple[Pane, ...]:
    items = text.split(",")
    if len(items) > MOST_PANES:
        raise InputError(f"{len(items)} panes are too many. List 1 to {MOST_PANES}.")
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


def _beside_none(pane: Pane) -> list[Pane]:
    return [replace(pane, model=NONE), replace(pane, model=SERFOSS) if pane.model == NONE else pane]


# Each is made from the pane that the player last had alone.
LAYOUTS: dict[str, Callable[[Pane], list[Pane]]] = {
    "Beside true size": _beside_none,
    "The six formulas": lambda pane: [replace(pane, model=model) for model in SCALING_MODELS],
    "Five screens": lambda pane: [replace(pane, size_px=size_px) for size_px in COMMON_SIZES_PX],
    "Six fields of view": lambda pane: [replace(pane, fov_deg=fov_deg) for fov_deg in _COMPARED_FOVS_DEG],
}


MapMode = Literal["off", "inset", "full"]
QUICK_ZOOM = 4.0
_MAP_MARGIN = 1.2  # room for labels, and to fly on


@dataclass
class MapSettings:
    mode: MapMode = "off"
    reach_m: float = 8 * NM_M  # from the middle to the nearest edge
    fitted: bool = False  # to the flights, which happens each time that it opens
    shift_m: tuple[float, float] = (0.0, 0.0)  # east and north of the camera

    def show(self, mode: MapMode) -> None:
        self.mode = mode
        self.shift_m = (0.0, 0.0)
        self.fitted = False

    def fit(self, offsets_m: Floats, sheet: pygame.Rect, rooms: Sequence[pygame.Rect]) -> None:
        """To hold the camera and some places east and north of it, in the room that shows them largest."""
        low_m = offsets_m.min(axis=0, initial=0)
        high_m = offsets_m.max(axis=0, initial=0)

        def m_per_px(room: pygame.Rect) -> float:
            return float(((high_m - low_m) / room.size).max())

        room = min(rooms or [sheet], key=lambda room: (m_per_px(room), -room.width * room.height))
        self.reach_m = _MAP_MARGIN * m_per_px(room) * min(sheet.size) / 2 or MapSettings.reach_m
        self.zoom(0)
        aside_px = np.array([room.centerx - sheet.centerx, sheet.centery - room.centery])
        self.shift_m = tuple(((low_m + high_m) / 2 - aside_px * 2 * self.reach_m / min(sheet.size)).tolist())
        self.fitted = True

    def close_full(self) -> None:
        if self.mode == "full":
            self.show("off")

    def zoom(self, notches: float) -> None:
        self.reach_m = min(max(self.reach_m / 1.25 ** min(max(notches, -50), 50), 0.1 * NM_M), 400 * NM_M)


class Arrangement(NamedTuple):
    """A stop in the cycle of layouts."""

    layout: str | None  # one of LAYOUTS, or None for the single view
    edited: bool = False  # the panes that the player made from it

    @property
    def name(self) -> str:
        if self.edited:
            return f"{self.layout}, edited" if self.layout else "Your panes"
        return self.layout or "Single view"


class View:
    def __init__(self, model: Model, fov_deg: float) -> None:
        self.solo = Pane(model, None, fov_deg)  # what the layouts are made from, and what is left after them
        self.own_fov_deg = fov_deg  # the player's, which a level with its own neither takes nor changes
        self.fov_is_levels = False
        self.panes = [self.solo]
        self.focus = 0
        self.layout: str | None = None  # the ready layout that the panes started as
        self.edited = False
        self._edits: dict[str | None, tuple[list[Pane], int]] = {}  # panes and focus, by the layout that they were
        self.zoomed = False
        self.equal_size = False
        self.loupe = False
        self.loupe_factor = 6
        self.chart = False
        self.measure: Measure = "scale"
        self.map = MapSettings()
        self.hud = True  # without it, nothing at all is drawn over the picture
        self.panels = True  # without them, only marks and notices are
        self.aiming = False  # the cursor is hidden, and the crosshair selects
        self.desktop_px: tuple[int, int] | None = None

    @property
    def comparing(self) -> bool:
        return len(self.panes) > 1 or self.panes[0].size_px is not None

    @property
    def pane(self) -> Pane:
        return self.panes[self.focus]

    def fov_deg(self, pane: Pane) -> float:
        """As it is now, quick zoom included."""
        return max((pane.fov_deg or Screen.fov_deg) / (QUICK_ZOOM if self.zoomed else 1), MIN_FOV_DEG)

    def screen(self, pane: Pane, window_px: tuple[int, int], monitor: Monitor) -> Screen:
        """A real window is on one monitor of the desk, whatever headset the player has."""
        size_px = pane.size_px or window_px
        fov_deg = self.fov_deg(pane)
        if self.desktop_px and monitor.px_per_deg:
            monitor = replace(monitor, px_per_deg=None)
        if pane.size_px or not self.desktop_px:
            return Screen(*size_px, fov_deg, monitor.for_resolution(size_px))
        one_px = monitor.for_resolution(self.desktop_px).single_monitor_px(self.desktop_px)
        return Screen(*size_px, fov_deg, replace(monitor, across=1) if monitor.across > 1 else monitor, one_px)

    def open_level(self, start: CameraStart) -> None:
        self.solo = replace(self.solo, fov_deg=start.fov or self.own_fov_deg)
        self.fov_is_levels = bool(start.fov)
        if not self.arrangement.edited:  # panes that the player has arranged are left as they are
            self.show_layout(self.layout)
        self.map.show("full" if start.view == "map" else "off")

    def change(self, pane: Pane) -> None:
        """Replaces the pane in focus."""
        if not self.comparing:
            if pane.fov_deg != self.solo.fov_deg and not self.fov_is_levels:
                self.own_fov_deg = pane.fov_deg or self.own_fov_deg
            self.solo = replace(pane, size_px=None)
        elif pane.model != self.pane.model:
            self.solo = replace(self.solo, model=pane.model)
        self.panes[self.focus] = pane
        self.edited = True

    def set_model(self, model: Model, everywhere: bool = False) -> None:
        self.change(replace(self.pane, model=model))
        if everywhere:
            self.panes = [replace(pane, model=model) for pane in self.panes]

    def swap_model(self, old: Model, new: Model) -> None:
        self.solo, *self.panes = (
            replace(pane, model=new) if pane.model == old else pane for pane in (self.solo, *self.panes)
        )
        for panes, _ in self._edits.values():
            panes[:] = (replace(pane, model=new) if pane.model == old else pane for pane in panes)

    @property
    def arrangement(self) -> Arrangement:
        return Arrangement(self.layout, self.edited and self.comparing)

    def arrangements(self) -> list[Arrangement]:
        """Each ready layout, followed by the player's latest edit of it. The single view is last."""
        stops = [Arrangement(layout, edited) for layout in LAYOUTS for edited in (False, True)]
        stops += [Arrangement(None, True), Arrangement(None)]
        return [each for each in stops if not each.edited or each.layout in self._edits or each == self.arrangement]

    def show_layout(self, name: str | None, edited: bool = False) -> None:
        """The fields of an Arrangement."""
        if self.arrangement.edited:
            self._edits[self.layout] = self.panes, self.focus
        self.layout = name
        self.edited = edited
        if edited:
            panes, self.focus = self._edits[name]
            self.panes = list(panes)
        else:
            self.panes = LAYOUTS[name](self.solo) if name else [self.solo]
            self.focus = self.panes.index(self.solo) if self.solo in self.panes else 0

    def next_layout(self, step: int) -> None:
        self.show_layout(*cycle_choice(self.arrangement, self.arrangements(), step))

    def add_pane(self) -> bool:
        if len(self.panes) == MOST_PANES:
            return False
        self.panes.insert(self.focus, self.pane)
        self.focus = self.focus + 1
        self.edited = True
        return True

    def remove_pane(self) -> None:
        if len(self.panes) > 1:
            del self.panes[self.focus]
            self.focus = min(self.focus, len(self.panes) - 1)
            self.edited = True
        else:
            self.panes = [replace(self.pane, size_px=None)]
        if not self.comparing:
            self.solo = self.pane
            self.layout = None


def first_view(
    model: Model,
    start: CameraStart,
    fov_deg: float | None,
    panes: Sequence[Pane] = (),
    own_fov_deg: float = Screen.fov_deg,
) -> View:
    """A field of view that is asked for beats the level's, which beats the player's own."""
    view = View(model, fov_deg or own_fov_deg)
    view.open_level(structs.replace(start, fov=None) if fov_deg else start)
    if panes:
        view.panes = [replace(pane, fov_deg=pane.fov_deg or view.solo.fov_deg) for pane in panes]
        view.edited = True
    return view
