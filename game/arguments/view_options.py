"""This module adds the options of the commands that draw whole frames, such as play, shot and bench."""

import argparse

from ..documents.output import print_message
from ..models.built_in import SERFOSS
from ..models.sims import built_in_ids_text
from ..ui.view import parse_panes
from .options import ABOUT_MODEL, add_screen, option_type, parse_model, whole_number_type


def add_view(parser: argparse.ArgumentParser) -> None:
    """Add `--model`, which is None unless it is given, `--compare`, and the options that describe the screen."""
    about = f"{ABOUT_MODEL} (default: {SERFOSS.id}). Built in: {built_in_ids_text()}"
    parser.add_argument("--model", type=option_type(parse_model), metavar="M", help=about)
    about = "panes side by side: up to six of model[@WIDTHxHEIGHT[@FOV]], such as none,serfoss@3840x2160@90"
    parser.add_argument("--compare", type=option_type(parse_panes), default=(), metavar="PANES", help=about)
    add_screen(parser)


def warn_of_unused_model(args: argparse.Namespace) -> None:
    """Warn if `--compare` overrides `--model`. This is for commands that never switch back to a single pane."""
    if args.model and args.compare:
        print_message(f"--model {args.model.id} is not used, since each pane of --compare names its own.")


def add_frames(parser: argparse.ArgumentParser) -> None:
    """Add `--frames`, which closes the window after a number of frames."""
    parser.add_argument("--frames", type=whole_number_type(1, 10**9), metavar="N", help="quit after this many frames")


class StartupWarnings(list[str]):
    """Prints each warning as it is added, and keeps it so that the window can show it once that is open."""

    def add(self, message: str) -> None:
        print_message(message)
        self.append(message)
