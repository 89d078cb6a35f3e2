"""The options of the commands that draw frames: play, drill, shot and bench."""

import argparse

from ..documents.output import tell
from ..models.built_in import SERFOSS
from ..models.catalogue import BUILT_IN
from ..ui.view import parse_panes
from .options import add_screen, checked, parse_model, whole_number


def add_view(parser: argparse.ArgumentParser) -> None:
    """`args.model` is None unless given."""
    about = f"an id or a .toml file (default: {SERFOSS.id}). Built in: {', '.join(BUILT_IN)}"
    parser.add_argument("--model", type=checked(parse_model), metavar="M", help=about)
    about = "up to six of model[@WIDTHxHEIGHT[@FOV]], such as none,serfoss@3840x2160@90"
    parser.add_argument("--compare", type=checked(parse_panes), default=(), metavar="PANES", help=about)
    add_screen(parser)


def tell_of_unused_model(args: argparse.Namespace) -> None:
    """For a command that never leaves its panes, and whose `--model` is None unless given."""
    if args.model and args.compare:
        tell(f"--model {args.model.id} is not used, since each pane of --compare names its own.")


def add_frames(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--frames", type=whole_number(1, 10**9), metavar="N", help="quit after this many")


class StartupWarnings(list[str]):
    """Each is told on the terminal as it comes, and kept for the window, which is not open yet."""

    def add(self, message: str) -> None:
        tell(message)
        self.append(message)
