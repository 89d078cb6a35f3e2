"""This module implements `tallysim drill`, which opens a window on the drill's set-up page."""

import argparse
from pathlib import Path

from ....arguments.options import add_choice, add_models, add_screen, monitor_from_options, whole_number_type
from ....arguments.view_options import StartupWarnings, add_frames
from ....models.built_in import NONE
from ....models.catalogue import all_models
from ....optics.screen import Screen
from ....shell.desktop import Desktop, Features
from ....shell.game import Game
from ....shell.launch import launch
from ....shell.window import Window
from ....ui.view import View
from ....world.level import LevelFile, resolve_level
from ..round import SEED_COUNT
from ..setup_page import SetupOptions
from .mode import DrillMode
from .round import DEFAULT_TRIALS, MAX_TRIALS, TASKS, DrillSettings
from .setup_page import DrillSetupPage


def configure(parser: argparse.ArgumentParser) -> None:
    add_choice(parser, "--task", *TASKS, about="find the aircraft, or tell which way it points")
    add_models(parser, "none; several are mixed blind")
    about = f"for each model (default: {DEFAULT_TRIALS})"
    parser.add_argument("--trials", type=whole_number_type(1, MAX_TRIALS), metavar="N", help=about)
    parser.add_argument(
        "--seed", type=whole_number_type(0, SEED_COUNT - 1), metavar="N", help="repeat a round's random draws"
    )
    add_frames(parser)
    add_screen(parser)
    parser.set_defaults(remember=True)


def run(args: argparse.Namespace, features: Features) -> None:
    warnings = StartupWarnings()
    models = args.model or [NONE]
    choices = all_models(warnings.add)
    game = Game(resolve_level(LevelFile(), Path("drill")), monitor_from_options(args, warnings.add))
    parse_warnings = [warning for model in (*models, *choices) for warning in model.parse_warnings]

    def begin(desktop: Desktop, window: Window) -> None:
        options = SetupOptions(models, choices, args.seed, in_game=False)
        settings = DrillSettings(args.task, args.trials or DEFAULT_TRIALS, game.set_sensitivity)
        page = DrillSetupPage(options, settings, desktop.close_all)
        game.modes.push(DrillMode(desktop, window, page))

    view = View(NONE, args.fov or Screen.fov_deg)
    launch(game, features, view, args.size, args.frames, warnings + parse_warnings, begin=begin)
