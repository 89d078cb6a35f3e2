"""tallysim play"""

import argparse
from typing import Any

from msgspec import structs

from ...arguments.files import as_level, recording_path
from ...arguments.options import add_source, monitor_from
from ...arguments.view_options import StartupWarnings, add_frames, add_view
from ...documents.output import tell
from ...shell.game import Game
from ...shell.last_play import model_name, recall, recall_model, remember
from ...shell.launch import launch
from ...ui.view import first_view
from ...world.level import DEFAULT_LEVEL, load_level


def configure(parser: argparse.ArgumentParser) -> None:
    add_source(parser)
    add_frames(parser)
    add_view(parser)
    parser.set_defaults(remember=True)
    parser.epilog = "Unless you give them, the model, the field of view and the size are as you last left them."


def run(args: argparse.Namespace) -> None:
    begin = None
    warnings = StartupWarnings()
    if path := recording_path(args.level):
        from ..debrief.opening import debrief_to_begin  # only now, to keep the launch short

        level = load_level(DEFAULT_LEVEL)
        begin = debrief_to_begin(path, args)
    else:
        level = as_level(args.level, args.own)
    last = recall(warnings.add)
    if args.model is None:
        args.model = recall_model(last, warnings.add)
        last = structs.replace(last, model=model_name(args.model))  # so that a stand-in is not taken for a choice
    game = Game(level, monitor_from(args, warnings.add))
    game.haze_mode = last.haze
    view = first_view(args.model, level.start, args.fov, args.compare, last.fov_deg)
    game.stage(view)
    game.introduce()

    def keep(changes: dict[str, Any]) -> None:
        if not (args.frames or args.compare):  # a script's run or one comparison is not a habit
            remember(changes, tell)

    launch(game, view, args.size, args.frames, warnings, begin=begin, last=last, keep=keep)
