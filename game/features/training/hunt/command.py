"""tallysim hunt"""

import argparse
from pathlib import Path

from ....arguments.options import add_models, add_screen, monitor_from_options, option_type, whole_number_type
from ....arguments.view_options import StartupWarnings, add_frames
from ....models.built_in import NONE, SERFOSS
from ....optics.screen import Screen
from ....shell.desktop import Desktop, Features
from ....shell.game import Game
from ....shell.launch import launch
from ....shell.window import Window
from ....ui.view import View
from ....world.level import LevelFile, resolve_level
from ..answers import SEEDS
from .mode import Airbase
from .stages import STAGES, find_stage


def configure(parser: argparse.ArgumentParser) -> None:
    about = f"{', '.join(STAGES)}, or its number (default: choose from the list)"
    parser.add_argument("stage", nargs="?", type=option_type(find_stage), metavar="STAGE", help=about)
    add_models(parser, f"{SERFOSS.id}; several are mixed blind")
    parser.add_argument(
        "--seed", type=whole_number_type(0, SEEDS - 1), metavar="N", help="repeat a sortie's encounters"
    )
    add_frames(parser)
    add_screen(parser)
    parser.set_defaults(remember=True)


def run(args: argparse.Namespace, features: Features) -> None:
    warnings = StartupWarnings()
    models = args.model or [SERFOSS]
    game = Game(resolve_level(LevelFile(), Path("hunt")), monitor_from_options(args, warnings.add))

    def begin(desktop: Desktop, window: Window) -> None:
        base = Airbase(desktop, window, models, args.stage, args.seed, desktop.close_all)
        window.pages.push(base.page())
        if args.stage:
            base.take_off()

    doubts = [doubt for model in models for doubt in model.parse_warnings]
    view = View(NONE, args.fov or Screen.fov_deg)
    launch(game, features, view, args.size, args.frames, warnings + doubts, begin=begin)
