"""tallysim drill"""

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
from ..answers import SEEDS
from .mode import DrillMode
from .round import MOST_TRIALS, USUAL_TRIALS
from .title import drill_page
from .trial import TASKS


def configure(parser: argparse.ArgumentParser) -> None:
    add_choice(parser, "--task", *TASKS, about="find the aircraft, or tell which way it points")
    add_models(parser, "none; several are mixed blind")
    about = f"for each model (default: {USUAL_TRIALS})"
    parser.add_argument("--trials", type=whole_number_type(1, MOST_TRIALS), metavar="N", help=about)
    parser.add_argument(
        "--seed", type=whole_number_type(0, SEEDS - 1), metavar="N", help="repeat a round's random draws"
    )
    add_frames(parser)
    add_screen(parser)
    parser.set_defaults(remember=True)


def run(args: argparse.Namespace, features: Features) -> None:
    warnings = StartupWarnings()
    models = args.model or [NONE]
    choices = all_models(warnings.add)
    game = Game(resolve_level(LevelFile(), Path("drill")), monitor_from_options(args, warnings.add))
    doubts = [doubt for model in (*models, *choices) for doubt in model.parse_warnings]

    def begin(desktop: Desktop, window: Window) -> None:
        page = drill_page(
            args.task, models, choices, args.trials, args.seed, game.set_sensitivity, desktop.close_all, False
        )
        game.modes.push(DrillMode(desktop, window, page))

    view = View(NONE, args.fov or Screen.fov_deg)
    launch(game, features, view, args.size, args.frames, warnings + doubts, begin=begin)
