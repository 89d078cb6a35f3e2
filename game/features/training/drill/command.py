"""This module implements `tallysim drill`, which opens a window on the drill's set-up page."""

import argparse

from ....arguments.options import add_choice, add_models, whole_number_type
from ....models.built_in import NONE
from ....shell.desktop import Desktop, Features
from ....shell.window import Window
from ..launch import add_training_options, launch_training
from ..setup_page import SetupOptions
from .mode import DrillMode
from .round import DEFAULT_TRIALS, MAX_TRIALS, TASKS, DrillSettings
from .setup_page import DrillSetupPage


def configure(parser: argparse.ArgumentParser) -> None:
    add_choice(parser, "--task", *TASKS, about="find the aircraft, or tell which way it points")
    add_models(parser, "none; several are mixed blind")
    about = f"the number of trials for each model (default: {DEFAULT_TRIALS})"
    parser.add_argument("--trials", type=whole_number_type(1, MAX_TRIALS), metavar="N", help=about)
    add_training_options(parser, "repeat a round's trials")


def run(args: argparse.Namespace, features: Features) -> None:
    def open_setup_page(desktop: Desktop, window: Window, options: SetupOptions) -> None:
        settings = DrillSettings(args.task, args.trials or DEFAULT_TRIALS, desktop.game.set_sensitivity)
        desktop.game.modes.push(DrillMode(desktop, window, DrillSetupPage(options, settings, desktop.close_all)))

    launch_training(args, features, args.model or [NONE], open_setup_page)
