"""This module holds what the commands `hunt` and `drill` share: their options, and the opening of their window."""

import argparse
from collections.abc import Callable, Sequence
from pathlib import Path

from ...arguments.options import add_screen, gives_monitor, monitor_from_options, whole_number_type
from ...arguments.view_options import StartupWarnings, add_frames
from ...models.built_in import NONE
from ...models.catalogue import all_models
from ...models.model import Model
from ...optics.screen import Screen
from ...shell.desktop import Desktop, Features
from ...shell.game import Game
from ...shell.launch import launch
from ...shell.menus.my_screen import ScreenMenus
from ...shell.window import Window
from ...ui.view import View
from ...world.level import LevelFile, resolve_level
from .round import SEED_COUNT
from .setup_page import SetupOptions


def add_training_options(parser: argparse.ArgumentParser, about_seed: str) -> None:
    """Add `--seed`, `--frames` and the options that describe the screen, which are always remembered."""
    parser.add_argument("--seed", type=whole_number_type(0, SEED_COUNT - 1), metavar="N", help=about_seed)
    add_frames(parser)
    add_screen(parser)
    parser.set_defaults(remember=True)


def launch_training(
    args: argparse.Namespace,
    features: Features,
    ticked: Sequence[Model],
    open_setup_page: Callable[[Desktop, Window, SetupOptions], None],
) -> None:
    """Open a window on an empty level, call `open_setup_page`, and run until the window closes."""
    warnings = StartupWarnings()
    offered = all_models(warnings.add)
    game = Game(resolve_level(LevelFile(), Path("training")), monitor_from_options(args, warnings.add))
    warnings += [warning for model in (*ticked, *offered) for warning in model.parse_warnings]

    def begin(desktop: Desktop, window: Window) -> None:
        options = SetupOptions(ticked, offered, args.seed, in_game=False, my_screen=ScreenMenus(window).my_screen)
        open_setup_page(desktop, window, options)

    view = View(NONE, args.fov or Screen.fov_deg)
    launch(game, features, view, args.size, args.frames, warnings, begin=begin, monitor_given=gives_monitor(args))
