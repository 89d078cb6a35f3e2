"""This module implements `tallysim hunt`, which opens the hunt's set-up page or starts a stage at once."""

import argparse

from ....arguments.options import add_models, add_sim, option_type, sim_from_options
from ....models.built_in import SERFOSS
from ....shell.desktop import Desktop, Features
from ....shell.window import Window
from ..launch import add_training_options, launch_training
from ..setup_page import SetupOptions
from .setup_page import HuntSetupPage
from .stages import STAGES, find_stage


def configure(parser: argparse.ArgumentParser) -> None:
    about = f"{', '.join(STAGES)}, or its number (default: choose from the list)"
    parser.add_argument("stage", nargs="?", type=option_type(find_stage), metavar="STAGE", help=about)
    add_models(parser, f"your sim's, or else {SERFOSS.id}; several are mixed blind")
    add_sim(parser)
    add_training_options(parser, "repeat a sortie's encounters")


def run(args: argparse.Namespace, features: Features) -> None:
    def open_setup_page(desktop: Desktop, window: Window, options: SetupOptions) -> None:
        page = HuntSetupPage(desktop, window, options, args.stage)
        window.pages.push(page)
        if args.stage:
            page.start_round()

    sim = sim_from_options(args)
    launch_training(args, features, args.model or [sim.model if sim else SERFOSS], open_setup_page)
