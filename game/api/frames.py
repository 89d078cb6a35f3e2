"""One frame of a level or a recording, with no window."""

from . import quiet_pygame  # noqa: F401

# isort: split
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from os import PathLike
from typing import TYPE_CHECKING, Any, get_args

import pygame
from msgspec import structs

from ..app.files.any_file import recording_path
from ..app.game import Game
from ..app.shot import AircraftFigures, PaneFigures, aircraft_figures, pane_figures, take_shot, verdict_in
from ..core.errors import InputError, naming
from ..core.units import Duration
from ..models.catalogue import told_apart
from ..models.model import Model
from ..optics.haze import HazeMode
from ..optics.screen import Monitor
from ..render.pixels import pixels_of, png
from ..study.verdict import Verdict
from ..study.words import with_cause_keys
from ..ui.first_view import first_view
from ..ui.panes import MOST_PANES, Pane
from ..world.level import DEFAULT_LEVEL, Level, ViewName, find_aircraft
from . import checks
from .arrays import Rgb, unpacked
from .checks import Name
from .loading import as_level, load_model
from .screens import ScreenSetup, as_setup

if TYPE_CHECKING:
    from ..world.recordings.recording import Recording


@dataclass(frozen=True, eq=False)
class Frame:
    """From `render_frame`. A notebook shows it as a picture."""

    pixels: Rgb = field(repr=False)  # (rows, columns, 3) bytes of sRGB
    fov_deg: float
    aircraft: list[AircraftFigures] = field(repr=False)  # of the first pane, with the keys of `shot --json`
    panes: list[PaneFigures] = field(repr=False)  # empty for a single model
    verdict: Verdict | None  # if one was asked for, and the camera is not aboard that aircraft

    def png(self) -> bytes:
        """The contents of a PNG file."""
        rows, columns, _ = self.pixels.shape
        return png(pygame.image.frombuffer(self.pixels.data, (columns, rows), "RGB"))

    _repr_png_ = png


def render_frame(
    model: Model | Name | Sequence[Model | Name | Pane],
    level: "Name | Recording" = DEFAULT_LEVEL,
    screen: ScreenSetup | str | None = None,
    *,
    time_s: float = 0.0,
    view: ViewName | None = None,
    haze: HazeMode = "rows",
    select: str | None = None,
    own: str | None = None,
    verdict: bool = False,
    follow: bool = False,
    hud: bool = True,
    textures: bool = True,
    labels: bool = False,
    loupe: bool = False,
    chart: bool = False,
    inset: bool = False,
    equal_size: bool = False,
) -> Frame:
    """One frame as the game draws it, and where each aircraft is in it.

    model     one, or a list of up to six to draw side by side
    level     an id, or the path of a .toml file or of a Tacview recording
    screen    the level's own field of view is used, unless this was given one or is a headset
    time_s    since the level began, or since the recording's first frame
    view      the level's unless given
    select    an aircraft's name, or a recorded one's id. `follow` turns to it, and `verdict` judges it
    own       the aircraft of a recording that you flew; by default the likeliest
    hud       False draws nothing over the picture

    The other switches are those of the command `shot`.
    """
    checks.switches(verdict=verdict, follow=follow, hud=hud, textures=textures, labels=labels)
    checks.switches(loupe=loupe, chart=chart, inset=inset, equal_size=equal_size)
    time_s, haze = checks.quantity("time_s", time_s, Duration), checks.word("haze", haze, get_args(HazeMode))
    view = None if view is None else checks.word("view", view, get_args(ViewName))
    select = None if select is None else checks.text("select", select, "an aircraft's name")
    own = None if own is None else checks.text("own", own, "an aircraft's name or id")
    if verdict and not select:
        raise InputError("`verdict`: there is no aircraft to judge. Name one with `select`.")
    setup, panes = as_setup(screen), _panes(model)
    size_px = checks.size("size_px", setup.size_px)  # a headset's may have been worked out

    game, ids = _game(level, setup.monitor, time_s, view, select, own)
    start = structs.replace(game.world.level.start, view=view or game.world.level.start.view)
    life_size = setup.monitor.px_per_deg and (setup.monitor.size_px or not setup.given_size_px)
    fov_deg = setup.fov_deg if life_size else setup.given_fov_deg
    shown = first_view(panes[0].model, start, fov_deg, panes if _is_list(model) else ())
    if shown.comparing or follow or loupe:
        game.select_something()
    game.following, game.labels, game.haze_mode = follow, labels, haze
    game.quality = replace(game.quality, textured=textures)
    shown.loupe, shown.chart, shown.equal_size, shown.hud = loupe, chart, equal_size, hud
    if inset and start.view != "map":
        shown.map.show("inset")

    surface, painted = take_shot(game, shown, size_px)
    first = painted.viewports[0].projection
    return Frame(
        unpacked(pixels_of(surface)),
        first.screen.fov_deg,
        aircraft_figures(first, ids),
        [pane_figures(viewport, ids) for viewport in painted.viewports if _is_list(model)],
        with_cause_keys(verdict_in(first, game)) if verdict else None,
    )


def _is_list(model: object) -> bool:
    return isinstance(model, Sequence) and not isinstance(model, str | bytes)


def _panes(model: Model | Name | Sequence[Model | Name | Pane]) -> list[Pane]:
    listed: list[Any] = checks.several("model", model, "models") if _is_list(model) else [model]
    if not 1 <= len(listed) <= MOST_PANES:
        raise checks.wrong("model", model, f"1 to {MOST_PANES} models")
    panes = [each if isinstance(each, Pane) else Pane(load_model(each)) for each in listed]
    models = told_apart(pane.model for pane in panes)
    return [replace(pane, model=model) for pane, model in zip(panes, models, strict=True)]


def _game(
    source: "Name | Recording",
    monitor: Monitor,
    time_s: float,
    view: ViewName | None,
    select: str | None,
    own: str | None,
) -> tuple[Game, list[str]]:
    """With the ids of a recording's aircraft."""
    if isinstance(source, str | PathLike) and not recording_path(name := checks.name("level", source)):
        return _in_level(as_level(name, own), monitor, time_s, view, select), []
    from .recorded import as_recording, in_recording  # only now, since a level needs none of it

    return in_recording(as_recording(source), monitor, time_s, view, select, own)


def _in_level(level: Level, monitor: Monitor, time_s: float, view: ViewName | None, select: str | None) -> Game:
    aboard = (view or level.start.view) == "cockpit"
    if aboard and not level.names:
        raise InputError(f"`view`: {level.path} has no aircraft to sit in. Add a [[flight]], or use free.")
    game = Game(level, monitor, time_s)
    if not aboard:
        game.leave_cockpit()
    if select:
        with naming("`select`"):
            game.selected = find_aircraft(select, level.names)
    if aboard and game.camera_control.aboard is None:
        game.board()
    return game
