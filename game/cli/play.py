"""tallysim play"""

import argparse
from typing import Any

from msgspec import structs

from ..api.loading import as_level
from ..app.files.any_file import recording_path
from ..app.game import Game
from ..app.launch import launch
from ..app.windows.last_play import model_name, recall, recall_model, remember
from ..ui.first_view import first_view
from ..world.level import DEFAULT_LEVEL, load_level
from .shared.flight_options import StartupWarnings, add_frames, add_view
from .shared.flight_source import add_source
from .shared.options import monitor_from
from .shared.output import tell


def configure(parser: argparse.ArgumentParser) -> None:
    add_source(parser)
    add_frames(parser)
    add_view(parser)
    parser.set_defaults(remember=True)
    parser.epilog = "Unless you give them, the model, the field of view and the size are as you last left them."


def run(args: argparse.Namespace) -> None:
    begin, warnings = None, StartupWarnings()
    if path := recording_path(args.level):
        from .shared.recorded_flight import debrief_to_begin  # only now, to keep the launch short

        level, begin = load_level(DEFAULT_LEVEL), debrief_to_begin(path, args)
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
