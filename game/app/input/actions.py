"""What each key or button does."""

from dataclasses import replace
from typing import get_args

from ...core.units import NM_M
from ...optics.haze import HazeMode
from ...optics.screen import NARROWEST_FOV_DEG, WIDEST_FOV_DEG
from ...ui.screens.help import Help
from ...ui.screens.menu import Menu
from ...world.level import UNLIMITED_M
from ...world.weather import visibility_text
from ..windows.desktop import MOST_WINDOWS, Desktop
from ..windows.panes import COMMON_SIZES_PX, MOST_PANES, after
from ..windows.view import MapMode, View
from ..windows.window import Window
from .menus import KEYED_MODELS, Pages, step_along

_FOVS_DEG = (NARROWEST_FOV_DEG, 7, 10, *range(15, 120, 5), 120, 130, 140, WIDEST_FOV_DEG)
_VISIBILITIES_M = (*(nm * NM_M for nm in (0.5, 1, 2, 3, 5, 7, 10, 15, 20, 30, 50, 75, 100, 150)), UNLIMITED_M)
_HAZE_NEWS = {"rows": "Haze in 16 rows.", "smooth": "Smooth haze: the same law with no steps.", "off": "Haze off."}


def act(action: str, desktop: Desktop, window: Window, shift: bool = False, ctrl: bool = False) -> None:
    """Shift steps backward through anything that cycles."""
    step = -1 if shift else 1
    _on_flight(action, desktop, window.view, step)
    _on_panes(action, desktop, window.view, step, ctrl)
    _on_instruments(action, desktop, window.view, step)
    _on_window(action, desktop, window)


def _on_flight(action: str, desktop: Desktop, view: View, step: int) -> None:
    game = desktop.game
    match action:
        case "next aircraft":
            game.select_next(step)
            if view.map.mode != "full":
                game.stage(view)
        case "follow":
            game.following = not game.following and game.select_something()
        case "cockpit" if game.camera.aboard is None:
            game.board()
            view.map.close_full()
        case "cockpit":
            game.leave_cockpit()
        case "pause":
            game.paused = not game.paused
        case "restart":
            game.start(game.world.level)
            game.stage(view)
            game.introduce()
        case "labels":
            game.labels = not game.labels
        case "haze":
            game.haze_mode = after(game.haze_mode, get_args(HazeMode), step)
            game.notices.say(_HAZE_NEWS[game.haze_mode])
        case "murkier" | "clearer":
            now_m = game.world.weather_at(game.time_s).visibility_m
            chosen_m = step_along(_VISIBILITIES_M, now_m, 1 if action == "clearer" else -1)
            game.world.choose_visibility(chosen_m, game.time_s)
            off = " Haze is off: press {H} to see it." if game.haze_mode == "off" else ""
            game.notices.say(f"Visibility {visibility_text(chosen_m)}.{off}")
        case "textures":
            game.quality = replace(game.quality, textured=not game.quality.textured)
            flat = "Textures off: each polygon takes one haze row, and water counts as at most 5 km away."
            game.notices.say("Textures on." if game.quality.textured else flat)


def _on_panes(action: str, desktop: Desktop, view: View, step: int, everywhere: bool) -> None:
    game, was_comparing = desktop.game, view.comparing
    match action.split():
        case ["model", number] if number.isdigit():
            view.set_model(KEYED_MODELS[int(number) - 1], everywhere)
        case ["next" | "previous" as way, "model"]:
            view.set_model(after(view.pane.model, desktop.files.models(), 1 if way == "next" else -1), everywhere)
        case ["narrower" | "wider"] if view.map.mode == "full":
            view.map.zoom(1 if action == "narrower" else -1)
        case ["narrower" | "wider"]:
            fov_deg = step_along(_FOVS_DEG, view.pane.fov_deg or 0, 1 if action == "wider" else -1)
            view.change(replace(view.pane, fov_deg=fov_deg))
        case ["compare"]:
            view.next_layout(step)
        case ["next", "pane"]:
            view.focus = (view.focus + step) % len(view.panes)
        case ["next", "size"]:
            view.change(replace(view.pane, size_px=after(view.pane.size_px, (None, *COMMON_SIZES_PX), step)))
        case ["add", "pane"] if not view.add_pane():
            game.notices.say(f"A window holds {MOST_PANES} panes. {{N}} opens another window.")
        case ["remove", "pane"]:
            view.remove_pane()
        case ["equal", "size"] if len({pane.size_px for pane in view.panes}) == 1 and not view.equal_size:
            game.notices.say("Equal size needs panes of different sizes. {B} changes one; {C} has a layout of five.")
        case ["equal", "size"]:
            view.equal_size = not view.equal_size
    if not was_comparing or action == "compare":
        game.stage(view)


def _on_instruments(action: str, desktop: Desktop, view: View, step: int) -> None:
    match action, step:
        case "map", _:
            view.map.show(after(view.map.mode, get_args(MapMode), step))
        case ("loupe power", _) | ("loupe", -1):
            view.loupe, view.loupe_factor = True, after(view.loupe_factor, (2, 4, 6, 10, 16))
        case "loupe", _:
            view.loupe = not view.loupe
            if view.loupe:
                desktop.game.select_something()
        case ("chart measure", _) | ("chart", -1):
            view.chart, view.measure = True, "pixels" if view.measure == "scale" else "scale"
        case "chart", _:
            view.chart = not view.chart


def _on_window(action: str, desktop: Desktop, window: Window) -> None:
    pages, notices = Pages(desktop, window), desktop.game.notices
    menus = {"menu": pages.main, "model menu": pages.models, "size menu": pages.sizes, "fov menu": pages.fovs}
    if action in menus or action == "help":
        desktop.aim(None)
        notices.say("")
        window.overlay = Menu(menus[action]) if action in menus else Help()
    match action:
        case "cursor":
            desktop.aim(None if window.view.aiming else window)
        case "full screen":
            window.toggle_full_screen()
        case "new window" if len(desktop.windows) == MOST_WINDOWS:
            notices.say(f"Tally opens at most {MOST_WINDOWS} windows.")
        case "new window":
            desktop.aim(None)
            pane = window.view.pane
            desktop.open(View(pane.model, pane.fov_deg or window.screen.fov_deg), (800, 600))
        case "screenshot":
            pages.screenshot()
