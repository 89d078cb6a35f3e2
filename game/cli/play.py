"""tallysim play"""

import argparse

from ..app.game import Game
from ..app.launch import play
from .flight_options import add_level, add_view, level_from, view_from
from .options import monitor_from, tell, whole_number


def configure(parser: argparse.ArgumentParser) -> None:
    add_level(parser)
    parser.add_argument("--frames", type=whole_number(1, 10**9), metavar="N", help="quit after this many")
    add_view(parser)
    parser.set_defaults(remember=True)


def run(args: argparse.Namespace) -> None:
    level, messages = level_from(args), list[str]()
    game, view = Game(level, monitor_from(args, messages.append)), view_from(args, level.start.fov)
    view.map.show("full" if level.start.view == "map" else "off")
    game.stage(view)
    game.introduce()
    for message in messages:  # on the screen too, since a player may have no terminal in sight
        tell(message)
        game.notices.say(message)
    play(game, view, args.size, args.frames)
