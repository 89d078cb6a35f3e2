"""tallysim drill"""

import argparse

from ..app import launch
from ..app.drill.overlay import Drill
from ..study.round import MOST_TRIALS, SEEDS, USUAL_TRIALS
from ..study.trial import TASKS
from ..vision.formulas import NONE
from ..vision.models import all_models
from ..vision.screen import Screen
from .options import add_choice, add_models, add_screen, monitor_from, tell, whole_number


def configure(parser: argparse.ArgumentParser) -> None:
    add_choice(parser, "--task", *TASKS, about="find the aircraft, or tell which way it points")
    add_models(parser, "none; several are mixed blind")
    about = f"for each model (default: {USUAL_TRIALS})"
    parser.add_argument("--trials", type=whole_number(1, MOST_TRIALS), metavar="N", help=about)
    parser.add_argument("--seed", type=whole_number(0, SEEDS - 1), metavar="N", help="repeat a round's random draws")
    parser.add_argument("--frames", type=whole_number(1, 10**9), metavar="N", help="quit after this many")
    add_screen(parser)
    parser.set_defaults(remember=True)


def run(args: argparse.Namespace) -> None:
    models, choices = args.model or [NONE], all_models(tell)
    launch.drill(
        lambda: Drill(args.task, models, choices, args.trials, args.seed),
        args.size,
        args.fov or Screen.fov_deg,
        monitor_from(args),
        args.frames,
    )
