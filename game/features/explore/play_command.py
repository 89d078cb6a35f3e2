"""This module is the `play` command, which opens a level, a recording or a screenshot in a window."""

import argparse
from collections.abc import Callable
from functools import partial
from typing import Any

from msgspec import structs

from ...arguments.files import as_level, is_picture, recording_path
from ...arguments.options import add_level_argument, gives_monitor, monitor_from_options
from ...arguments.view_options import StartupWarnings, add_frames, add_view
from ...core.folders import parse_user_path
from ...documents.output import print_message
from ...models.built_in import SERFOSS
from ...shell.desktop import Desktop, Features
from ...shell.game import Game
from ...shell.last_play import LAST_PLAY_FILE, load_last_model, model_name
from ...shell.launch import launch
from ...shell.window import Window
from ...ui.view import initial_view
from ...world.level import DEFAULT_LEVEL, load_level
from .mode import ExploreMode
from .welcome import INTRODUCTION, WelcomeOverlay


def configure(parser: argparse.ArgumentParser) -> None:
    add_level_argument(parser)
    add_frames(parser)
    add_view(parser)
    parser.set_defaults(remember=True)
    parser.epilog = "Unless you give them, the model, the field of view and the size are as you last left them."


def run(args: argparse.Namespace, features: Features) -> None:
    begin: Callable[[Desktop, Window], None] | None
    warnings = StartupWarnings()
    if is_picture(args.level):  # Windows passes the name of a file that is dropped on the program.
        level = load_level(DEFAULT_LEVEL)
        begin = partial(Desktop.drop_file, path=str(parse_user_path(args.level)))
    elif path := recording_path(args.level):
        from ..debrief.opening import debrief_at_launch  # This is imported late to keep the launch short.

        level = load_level(DEFAULT_LEVEL)
        begin = debrief_at_launch(path, args)
    else:
        level = as_level(args.level, args.own)
        begin = None if args.compare else _welcome
    last = LAST_PLAY_FILE.load(warnings.add)
    if args.model is None:
        args.model = load_last_model(last, warnings.add)
        # If the model used last time is missing, its replacement must not be stored as though the player had chosen it.
        last = structs.replace(last, model=model_name(args.model))
    game = Game(level, monitor_from_options(args, warnings.add))
    game.set_haze_mode(last.haze)
    view = initial_view(args.model, level.start, args.fov, args.compare, last.fov_deg)
    game.aim_panes(view)
    if (args.level, args.model, view.comparing) == (DEFAULT_LEVEL, SERFOSS, False):
        game.notices.say(INTRODUCTION)
    else:
        game.announce_level()

    def save_changes(changes: dict[str, Any]) -> None:
        if not (args.frames or args.compare):  # A script's run, or a single comparison, should not change the defaults.
            LAST_PLAY_FILE.update(changes, print_message)

    launch(
        game,
        features,
        view,
        args.size,
        args.frames,
        warnings,
        begin=begin,
        last=last,
        save_changes=save_changes,
        monitor_given=gives_monitor(args),
    )


def _welcome(desktop: Desktop, _: Window) -> None:
    desktop.game.modes.switch(ExploreMode(desktop, None, WelcomeOverlay()))
