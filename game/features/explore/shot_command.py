"""This module is the command `shot`, which saves one frame as a PNG, and its figures as JSON, with no window."""

import argparse
from dataclasses import replace
from pathlib import Path
from typing import get_args

from ...arguments.files import recording_path
from ...arguments.numbers import parse_seconds
from ...arguments.options import add_choice, add_level_argument, option_type, setup_from_options
from ...arguments.output_options import add_picture_out, output_path
from ...arguments.view_options import add_view, warn_of_unused_model
from ...core.errors import InputError
from ...core.saving import save_output
from ...documents.output import as_json, print_message, show_progress
from ...models.built_in import SERFOSS
from ...optics.haze import HazeMode
from ...optics.screen import DEFAULT_SIZE_PX
from ...world.level import ViewName
from .frame import Frame, render_frame

_SWITCHES = {
    "--follow": "turn the camera to the selected aircraft",
    "--labels": "name the aircraft",
    "--loupe": "enlarge the pixels around the selected aircraft",
    "--chart": "plot scale against range",
    "--inset": "add the small map",
    "--equal-size": "enlarge the panes of --compare, as if each screen filled one monitor",
    "--no-textures": "draw the ground as flat polygons",
    "--no-hud": "draw nothing over the picture",
}
_SAME_AS_IN_THE_API = "view", "haze", "select", "own", "follow", "labels", "loupe", "chart", "inset", "equal_size"


def _json_path(text: str) -> Path | str:
    """Return the path, or "-" for standard output. The text is compared, since Path("./-") is Path("-")."""
    return text if text == "-" else output_path(text)


def configure(parser: argparse.ArgumentParser) -> None:
    add_level_argument(parser)
    add_picture_out(parser)
    about = "also write each aircraft's figures; - prints them"
    parser.add_argument("--json", type=option_type(_json_path), metavar="FILE", help=about)
    about = "since the level began, or the recording's first frame"
    parser.add_argument("--time", type=option_type(parse_seconds), default=0.0, metavar="SECONDS", help=about)
    add_choice(parser, "--view", *get_args(ViewName), about="the camera (default: the level's)", default=False)
    add_choice(parser, "--haze", *get_args(HazeMode), about="in 16 steps, without steps, or none")
    parser.add_argument("--select", metavar="NAME", help='an aircraft, such as "Viper 1", or a recorded one\'s id')
    for switch, about in _SWITCHES.items():
        parser.add_argument(switch, action="store_true", help=about)
    add_view(parser)


def run(args: argparse.Namespace) -> str | None:
    json_path = args.json if isinstance(args.json, Path) else None
    if json_path and json_path.resolve() == args.out.resolve():
        raise InputError("--json: this is the picture's file too. Give each its own name.")
    source = args.level
    time_s = args.time
    if path := recording_path(args.level):
        from ..debrief.reading import read_and_print_notes  # This import is deferred to keep the launch quick.

        source = read_and_print_notes(path, args.own)
        if time_s > source.duration_s:
            time_s = source.duration_s
            print_message(f"The recording ends at {time_s:g} s, so this is its last frame.")
    warn_of_unused_model(args)
    setup = setup_from_options(args)
    with_verdict = bool(args.json and args.select)
    if not (args.size or setup.monitor.size_px):
        setup = replace(setup, given_size_px=DEFAULT_SIZE_PX)
    with show_progress("Drawing the picture"):
        frame = render_frame(
            args.compare or args.model or SERFOSS,
            source,
            setup,
            time_s=time_s,
            verdict=with_verdict,
            hud=not args.no_hud,
            textures=not args.no_textures,
            **{name: getattr(args, name) for name in _SAME_AS_IN_THE_API},
        )
        save_output(args.out, frame.png())
    if json_path:
        save_output(json_path, _figures_json(frame, with_verdict).encode())
    return _figures_json(frame, with_verdict) if args.json and not json_path else None


def _figures_json(frame: Frame, with_verdict: bool) -> str:
    record: dict[str, object] = {"aircraft": frame.aircraft}
    if frame.panes:
        record["panes"] = frame.panes
    if with_verdict:
        verdict = frame.verdict
        record["verdict"] = verdict and {
            **verdict._asdict(),
            "real": verdict.real._asdict(),
            "you": verdict.you._asdict(),
        }
    return as_json(record)
