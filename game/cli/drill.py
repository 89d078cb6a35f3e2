"""tallysim drill"""

import argparse
from pathlib import Path

from ..app.game import Game
from ..app.launch import opened
from ..app.loop import Loop
from ..app.windows.view import View
from ..models.built_in import NONE
from ..models.catalogue import all_models
from ..models.own_model import doubts_about
from ..optics.screen import Screen
from ..training.round import MOST_TRIALS, SEEDS, USUAL_TRIALS
from ..training.trial import TASKS
from ..ui.screens.drill.overlay import Drill
from ..world.level import LevelFile, resolve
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
    messages = list[str]()
    models, choices = args.model or [NONE], all_models(messages.append)
    game = Game(resolve(LevelFile(), Path("drill")), monitor_from(args, messages.append))
    for message in messages:
        tell(message)
    for message in (*messages, *(doubt for model in (*models, *choices) for doubt in doubts_about(model))):
        game.notices.warn(message)  # a player may have no terminal in sight
    with opened(game) as desktop:
        window = desktop.open(View(NONE, args.fov or Screen.fov_deg), args.size)
        window.overlay = Drill(args.task, models, choices, args.trials, args.seed)
        Loop(desktop).run(args.frames, quit_with_overlay=True)
