"""This module is the `fight` command, which opens a window straight into a fight."""

import argparse
import os
from pathlib import Path
from random import randrange

from ...arguments.options import (
    add_choice,
    add_screen,
    add_sim,
    gives_monitor,
    monitor_from_options,
    option_type,
    parse_model,
    sim_from_options,
    whole_number_type,
)
from ...arguments.view_options import StartupWarnings, add_frames
from ...core.errors import InputError
from ...core.folders import parse_user_path
from ...core.saving import check_writable, save_numbered, unused_path
from ...documents.output import print_message
from ...models.built_in import SERFOSS
from ...optics.screen import Screen
from ...shell.desktop import Desktop, Features
from ...shell.game import Game
from ...shell.launch import launch
from ...shell.window import Window
from ...ui.view import View
from ...visibility.target import GROUNDS
from .computer_pilot import SKILLS
from .merges import MATCH_UPS, OPENINGS, SEED_COUNT, SKIES, Merge, default_match_up
from .mode import start_fight


def _recording_path(text: str) -> Path:
    """Return the path of `--record`. It is checked with the options, so that a bad path is found before the fight."""
    path = parse_user_path(text)
    check_writable(path if os.path.isdir(path) else unused_path(path))  # noqa: PTH112 (never raises, unlike Path's)
    return path


def configure(parser: argparse.ArgumentParser) -> None:
    add_sim(parser)
    about = f"an id or a .toml file (default: the sim's, or else {SERFOSS.id})"
    parser.add_argument("--model", type=option_type(parse_model), metavar="M", help=about)
    parser.add_argument("--practice", action="store_true", help="give aids to find him, which fade as you improve")
    add_choice(parser, "--skill", *SKILLS, about="of the bandit")
    about = f"yours: an id or a .toml file (default: the sim's fighter, or else {MATCH_UPS[0].player})"
    parser.add_argument("--aircraft", metavar="A", help=about)
    parser.add_argument("--bandit", metavar="A", help="his (default: a match for yours)")
    add_choice(parser, "--start", *OPENINGS, about="how you meet")
    add_choice(parser, "--cloud", *SKIES, about="how much there is")
    add_choice(parser, "--surface", *GROUNDS, about="what you fight over")
    parser.add_argument("--seed", type=whole_number_type(0, 2**32), metavar="N", help="repeat a fight's random draws")
    about = "save the fight for Tacview, such as out.acmi; a name that is taken gets a number"
    parser.add_argument("--record", type=option_type(_recording_path), metavar="FILE", help=about)
    add_frames(parser)
    add_screen(parser)
    parser.set_defaults(remember=True)


class _RecordOption:
    """Saves each fight to the path of `--record`, or to a numbered file if that is taken, and says which."""

    def __init__(self, path: Path, game: Game) -> None:
        self._path = path
        self._game = game
        self.failure: InputError | None = None

    def save(self, recording: str) -> None:
        try:
            path = save_numbered(self._path, recording.encode())
        except InputError as error:  # The end page can still save the fight elsewhere.
            self._game.notices.warn(str(error))
            self.failure = error
        else:
            # Unlike an ordinary message, a warning is not replaced by the next fight's opening message.
            self._game.notices.warn(f"Saved {path}")
            print_message(f"Saved {path}.")


def run(args: argparse.Namespace, features: Features) -> None:
    warnings = StartupWarnings()
    sim = sim_from_options(args)
    model = args.model or (sim.model if sim else SERFOSS)
    match_up = default_match_up(sim, args.aircraft)
    match_up = match_up._replace(bandit=args.bandit or match_up.bandit)
    seed = randrange(SEED_COUNT) if args.seed is None else args.seed
    merge = Merge(match_up, args.skill, args.start, args.cloud, seed, args.surface, args.practice)
    game = Game(merge.level(), monitor_from_options(args, warnings.add))
    record = _RecordOption(args.record, game) if args.record else None

    def begin(desktop: Desktop, window: Window) -> None:
        start_fight(desktop, window, merge, record.save if record else None)

    view = View(model, args.fov or Screen.fov_deg)
    launch(game, features, view, args.size, args.frames, warnings, begin=begin, monitor_given=gives_monitor(args))
    if record and record.failure:
        raise record.failure
