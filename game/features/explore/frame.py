"""This module draws one frame of a level or a recording with no window, for the API and the command `shot`."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from os import PathLike
from typing import TYPE_CHECKING, get_args

import pygame
from msgspec import structs

from ...arguments import checks
from ...arguments.checks import IdOrPath, parameter
from ...arguments.files import as_level, load_model, recording_path
from ...arguments.pictures import Rgb, unpack_rgb
from ...arguments.screens import ScreenSetup, as_setup
from ...core.errors import InputError, prefix_errors
from ...core.jobs import finish
from ...core.units import Duration
from ...models.catalogue import disambiguate
from ...models.model import Model
from ...optics.haze import HazeMode
from ...optics.screen import Monitor
from ...render.pixels import new_surface, pixels_of, png_bytes
from ...render.projection import Projection
from ...shell.camera_control import LEVELLING_S, CameraInput
from ...shell.clock import STEP_S
from ...shell.game import Game
from ...ui.hud.hit_map import HitMap
from ...ui.hud.painter import Painter
from ...ui.view import MAX_PANES, Pane, View, initial_view
from ...visibility.phrases import with_cause_keys
from ...visibility.verdict import Verdict, judge_aircraft
from ...world.level import DEFAULT_LEVEL, Level, ViewName, find_aircraft
from .figures import AircraftFigures, PaneFigures, aircraft_figures, pane_figures

if TYPE_CHECKING:
    from ..debrief.tacview.recording import Recording


@dataclass(frozen=True, eq=False)
class Frame:
    """Holds the picture and the figures that `render_frame` returns. A notebook shows it as a picture."""

    pixels: Rgb = field(repr=False)  # These are (rows, columns, 3) bytes of sRGB.
    fov_deg: float
    aircraft: list[AircraftFigures] = field(repr=False)  # These are for the first pane, with the keys of `shot --json`.
    panes: list[PaneFigures] = field(repr=False)  # This is empty if one model was given, and not a list.
    verdict: Verdict | None  # This is None unless a verdict was requested and the camera is outside that aircraft.

    def png(self) -> bytes:
        """Return the contents of a PNG file."""
        rows, columns, _ = self.pixels.shape
        return png_bytes(pygame.image.frombuffer(self.pixels.data, (columns, rows), "RGB"))

    _repr_png_ = png


def render_frame(
    model: Model | IdOrPath | Sequence[Model | IdOrPath | Pane],
    level: "IdOrPath | Recording" = DEFAULT_LEVEL,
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
    """Draw one frame as the game does, and return it with the position of each aircraft in it.

    model     one model, or a list of up to six to draw side by side
    level     an id, or the path of a .toml file or of a Tacview recording
    screen    the player's screen. The level's field of view is used, unless the screen has its own or is a headset
    time_s    the time since the level began, or since the recording's first frame
    view      the camera's view, which is the level's unless given
    select    an aircraft's name, or a recorded aircraft's id. `follow` turns to it, and `verdict` judges it
    own       the aircraft of a recording that you flew; by default the likeliest
    hud       False draws nothing over the picture

    The other switches are those of the command `shot`.
    """
    checks.booleans(verdict=verdict, follow=follow, hud=hud, textures=textures, labels=labels)
    checks.booleans(loupe=loupe, chart=chart, inset=inset, equal_size=equal_size)
    time_s = checks.quantity("time_s", time_s, Duration)
    haze = checks.choice("haze", haze, get_args(HazeMode))
    view = None if view is None else checks.choice("view", view, get_args(ViewName))
    select = None if select is None else checks.text("select", select, "an aircraft's name")
    own = None if own is None else checks.text("own", own, "an aircraft's name or id")
    if verdict and not select:
        raise InputError(
            parameter("verdict"), ": there is no aircraft to judge. Name one with ", parameter("select"), "."
        )
    setup = as_setup(screen)
    side_by_side = isinstance(model, Sequence) and not isinstance(model, str | bytes)
    panes = _as_panes(model if side_by_side else [model])
    size_px = checks.size("size_px", setup.size_px)  # A headset's size may be computed, and so be too large.

    game, ids = _load_game(level, setup.monitor, time_s, view, select, own)
    start = structs.replace(game.world.level.start, view=view or game.world.level.start.view)
    life_size = setup.monitor.px_per_deg and (setup.monitor.size_px or not setup.given_size_px)
    fov_deg = setup.fov_deg if life_size else setup.given_fov_deg
    shown = initial_view(panes[0].model, start, fov_deg, panes if side_by_side else ())
    if shown.comparing or follow or loupe:
        game.select_something()
    game.set_following(follow)
    game.set_labels(labels)
    game.set_haze_mode(haze)
    game.set_textures(textures)
    shown.show_loupe = loupe
    shown.show_chart = chart
    shown.show_figures = True
    shown.equal_size = equal_size
    shown.show_hud = hud
    if inset and start.view != "map":
        shown.map.show("inset")

    surface, hit_map = take_shot(game, shown, size_px)
    first = hit_map.viewports[0].projection
    return Frame(
        unpack_rgb(pixels_of(surface)),
        first.screen.fov_deg,
        aircraft_figures(first, ids),
        [pane_figures(viewport, ids) for viewport in hit_map.viewports if side_by_side],
        with_cause_keys(_selected_verdict(first, game)) if verdict else None,
    )


def take_shot(game: Game, view: View, size_px: tuple[int, int]) -> tuple[pygame.Surface, HitMap]:
    """Paint the game with all its predictions finished, and return the picture and its hit map."""
    if game.following:
        _replay_following_camera(game)
    surface = new_surface(size_px)
    painter = Painter(view)
    state = game.frame_state(game.sightlines())
    hit_map = painter.paint(surface, painter.lay_out(size_px, state, game.mode.overlay))
    while game.predictions.work():  # Painting requested predictions, and a still picture can wait for them.
        while game.predictions.work():
            pass
        hit_map = painter.paint(surface, painter.lay_out(size_px, state, game.mode.overlay))
    if hit_map.formula_errors:
        raise hit_map.formula_errors[0]
    return surface, hit_map


def _replay_following_camera(game: Game) -> None:
    """Simulate the last few seconds, because the bank angle of a following camera depends on them."""
    now_s = game.time_s
    for steps_ago in range(int(min(now_s, 2 * LEVELLING_S) / STEP_S), -1, -1):
        game.jump_to(now_s - steps_ago * STEP_S)
        game.camera_control.step(CameraInput(), STEP_S)
        game.sightlines()


def _selected_verdict(projection: Projection, game: Game) -> Verdict | None:
    """Return the verdict on the selected aircraft, or None if there is none or the camera is aboard it.

    It is also None where a recording gives no range, as at night. Painting the HUD has usually computed this verdict
    already.
    """
    if game.selected is None or not projection.sightlines.others[game.selected]:
        return None
    if game.mode.overlay.not_judged(game.selected):
        return None
    answer = game.predictions.verdict(projection, game.selected, game.quality)
    if answer and answer.current:
        return answer.value
    return finish(judge_aircraft(projection, game.selected, game.renderer, game.quality))


def _as_panes(models: object) -> list[Pane]:
    """Check the API's list of models, and return a pane for each."""
    items = checks.sequence("model", models, "models")
    if not 1 <= len(items) <= MAX_PANES:
        raise checks.bad_value("model", models, f"1 to {MAX_PANES} models")
    panes = [each if isinstance(each, Pane) else Pane(load_model(each)) for each in items]
    renamed = disambiguate(pane.model for pane in panes)
    return [replace(pane, model=model) for pane, model in zip(panes, renamed, strict=True)]


def _load_game(
    source: "IdOrPath | Recording",
    monitor: Monitor,
    time_s: float,
    view: ViewName | None,
    select: str | None,
    own: str | None,
) -> tuple[Game, list[str]]:
    """Return a game at the requested time, and each aircraft's id in the recording. A level gives an empty list."""
    if isinstance(source, str | PathLike) and not recording_path(name := checks.id_or_path("level", source)):
        return _game_in_level(as_level(name, own), monitor, time_s, view, select), []
    from ..debrief.frame import as_recording, game_in_recording  # This import is deferred, as a level does not need it.

    return game_in_recording(as_recording(source), monitor, time_s, view, select, own)


def _game_in_level(level: Level, monitor: Monitor, time_s: float, view: ViewName | None, select: str | None) -> Game:
    aboard = (view or level.start.view) == "cockpit"
    if aboard and not level.names:
        raise InputError(parameter("view"), f": {level.path} has no aircraft to sit in. Add a [[flight]], or use free.")
    game = Game(level, monitor, time_s)
    if not aboard:
        game.leave_cockpit()
    if select:
        with prefix_errors(parameter("select")):
            game.select(find_aircraft(select, level.names))
    if aboard and game.camera_control.aboard is None:
        game.board()
    return game
