"""One frame with no window, and the figures behind it."""

from ...arguments import quiet_pygame  # noqa: F401

# isort: split
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from os import PathLike
from typing import TYPE_CHECKING, Any, TypedDict, get_args

import pygame
from msgspec import structs

from ...arguments import checks
from ...arguments.checks import Name
from ...arguments.files import as_level, load_model, recording_path
from ...arguments.pictures import Rgb, unpacked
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
from ...ui.hud.viewports import Viewport
from ...ui.view import MOST_PANES, Pane, View, first_view
from ...visibility.phrases import with_cause_keys
from ...visibility.verdict import Verdict, judge
from ...world.level import DEFAULT_LEVEL, Level, ViewName, find_aircraft


class AircraftFigures(TypedDict):
    id: str
    name: str
    position_m: list[float]
    range_m: float
    x_px: float | None
    y_px: float | None
    span_px: float
    scale: float
    haze_row: float


class PaneFigures(TypedDict):
    model: str
    rect: list[int]
    crop: list[int]
    size_px: list[int]
    fov_deg: float
    aircraft: list[AircraftFigures]


def take_shot(game: Game, view: View, size_px: tuple[int, int]) -> tuple[pygame.Surface, HitMap]:
    if game.following:
        _follow_up_to_now(game)
    surface = new_surface(size_px)
    painter = Painter(view)
    moment = game.frame_state(game.sightlines())
    frame = painter.paint(surface, painter.lay_out(size_px, moment, game.activity.overlay))
    while game.predictions.work():  # the frame asked for predictions, and a picture can wait for them
        while game.predictions.work():
            pass
        frame = painter.paint(surface, painter.lay_out(size_px, moment, game.activity.overlay))
    if frame.faults:
        raise frame.faults[0]
    return surface, frame


def _follow_up_to_now(game: Game) -> None:
    """A following camera's bank depends on the last few seconds."""
    now_s = game.time_s
    for steps_ago in range(int(min(now_s, 2 * LEVELLING_S) / STEP_S), -1, -1):
        game.jump_to(now_s - steps_ago * STEP_S)
        game.camera_control.step(CameraInput(), STEP_S)
        game.sightlines()


def verdict_in(projection: Projection, game: Game) -> Verdict | None:
    """Of the selected aircraft, unless the camera is aboard it. The interface has usually asked already."""
    if game.selected is None or not projection.sightlines.others[game.selected]:
        return None
    answer = game.predictions.verdict(projection, game.selected, game.quality)
    if answer and answer.current:
        return answer.value
    return finish(judge(projection, game.selected, game.renderer, game.quality))


def pane_figures(viewport: Viewport, ids: Sequence[str]) -> PaneFigures:
    return {
        "model": viewport.projection.model.id,
        "rect": list(viewport.rect),
        "crop": list(viewport.crop),
        "size_px": list(viewport.projection.screen.size_px),
        "fov_deg": viewport.projection.screen.fov_deg,
        "aircraft": aircraft_figures(viewport.projection, ids),
    }


def aircraft_figures(projection: Projection, ids: Sequence[str] = ()) -> list[AircraftFigures]:
    """`ids` replace the fleet's own."""
    lines = projection.sightlines
    span_px = projection.span_px
    traffic = lines.scene.traffic
    return [
        {
            "id": (ids or traffic.fleet.ids)[index],
            "name": name,
            "position_m": traffic.position_m[index].tolist(),
            "range_m": float(lines.range_m[index]),
            "x_px": float(projection.x_px[index]) if projection.in_front[index] else None,
            "y_px": float(projection.y_px[index]) if projection.in_front[index] else None,
            "span_px": float(span_px[index]) if lines.others[index] else 0.0,
            "scale": float(projection.scale[index]),
            "haze_row": (float if lines.haze_mode == "smooth" else int)(lines.haze_row[index]),
        }
        for index, name in enumerate(traffic.fleet.names)
        if traffic.present[index]
    ]


# isort: split


if TYPE_CHECKING:
    from ..debrief.tacview.recording import Recording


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
        return png_bytes(pygame.image.frombuffer(self.pixels.data, (columns, rows), "RGB"))

    _repr_png_ = png_bytes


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
    time_s = checks.quantity("time_s", time_s, Duration)
    haze = checks.word("haze", haze, get_args(HazeMode))
    view = None if view is None else checks.word("view", view, get_args(ViewName))
    select = None if select is None else checks.text("select", select, "an aircraft's name")
    own = None if own is None else checks.text("own", own, "an aircraft's name or id")
    if verdict and not select:
        raise InputError("`verdict`: there is no aircraft to judge. Name one with `select`.")
    setup = as_setup(screen)
    panes = _panes(model)
    size_px = checks.size("size_px", setup.size_px)  # a headset's may have been worked out

    game, ids = _game(level, setup.monitor, time_s, view, select, own)
    start = structs.replace(game.world.level.start, view=view or game.world.level.start.view)
    life_size = setup.monitor.px_per_deg and (setup.monitor.size_px or not setup.given_size_px)
    fov_deg = setup.fov_deg if life_size else setup.given_fov_deg
    shown = first_view(panes[0].model, start, fov_deg, panes if _is_list(model) else ())
    if shown.comparing or follow or loupe:
        game.select_something()
    game.following = follow
    game.labels = labels
    game.haze_mode = haze
    game.quality = replace(game.quality, textured=textures)
    shown.loupe = loupe
    shown.chart = chart
    shown.equal_size = equal_size
    shown.hud = hud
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
    models = disambiguate(pane.model for pane in panes)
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
    from ..debrief.frame import as_recording, in_recording  # only now, since a level needs none of it

    return in_recording(as_recording(source), monitor, time_s, view, select, own)


def _in_level(level: Level, monitor: Monitor, time_s: float, view: ViewName | None, select: str | None) -> Game:
    aboard = (view or level.start.view) == "cockpit"
    if aboard and not level.names:
        raise InputError(f"`view`: {level.path} has no aircraft to sit in. Add a [[flight]], or use free.")
    game = Game(level, monitor, time_s)
    if not aboard:
        game.leave_cockpit()
    if select:
        with prefix_errors("`select`"):
            game.selected = find_aircraft(select, level.names)
    if aboard and game.camera_control.aboard is None:
        game.board()
    return game
