"""The options that several commands share."""

import argparse
import json
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from pathlib import Path
from typing import TypeVar, get_args

from ..core.errors import InputError, quoted, suggest_names
from ..core.folders import parse_user_path
from ..core.saving import check_output, save_output
from ..documents.output import escape_controls, tell
from ..models.catalogue import BUILT_IN, disambiguate
from ..models.model import Model
from ..optics.displays import DISPLAYS, HEADSET_NOTE, parse_display, parse_monitor_row, parse_px_per_deg
from ..optics.haze import HazeMode
from ..optics.screen import Monitor, Screen, parse_fov, parse_size
from ..optics.settings import Brightness, EyeDistance, load_monitor, remember_monitor, update_monitor
from ..world.level import DEFAULT_LEVEL
from .files import load_model
from .screens import ScreenSetup, monitor_changes

Value = TypeVar("Value")


def as_json(data: object) -> str:
    return json.dumps(data, indent=1, allow_nan=False) + "\n"


def checked(parse: Callable[[str], Value]) -> Callable[[str], Value]:
    """An argparse type that keeps our message."""

    def convert(text: str) -> Value:
        try:
            return parse(text)
        except InputError as error:
            raise argparse.ArgumentTypeError(str(error)) from None

    return convert


def whole_number(least: int, most: int) -> Callable[[str], int]:
    def parse(text: str) -> int:
        digits = text.strip()
        if not (digits.isdecimal() and len(digits) < 20 and least <= int(digits) <= most):
            raise InputError(f"{quoted(text)} will not do. Give a whole number from {least} to {most}.")
        return int(digits)

    return checked(parse)


def one_of(choices: Sequence[str]) -> Callable[[str], str]:
    """In any letter case."""

    def parse(text: str) -> str:
        if (word := text.strip().lower()) not in choices:
            raise InputError(f"{quoted(text)} is not known. {suggest_names(word, choices)}")
        return word

    return checked(parse)


def add_choice(parser: argparse.ArgumentParser, option: str, *choices: str, about: str, default: bool = True) -> None:
    """One of some words. The first is the default, unless there is to be none."""
    parser.add_argument(
        option,
        type=one_of(choices),
        default=choices[0] if default else None,
        metavar="|".join(choices),
        help=f"{about} (default: {choices[0]})" if default else about,
    )


def output_path(text: str) -> Path:
    """Return the path of an output option. It is checked as the options are read, so that a refusal costs no work."""
    check_output(path := parse_user_path(text))
    return path


def add_export(parser: argparse.ArgumentParser, *formats: str) -> None:
    """Add `--format` and `--out`, which `export` reads."""
    add_choice(parser, "--format", *formats, about="(default: by the ending of --out, or else text)", default=False)
    about = "write it here, in place of standard output"
    parser.add_argument("--out", type=checked(output_path), metavar="FILE", help=about)


def export_format(args: argparse.Namespace, formats: Collection[str]) -> str:
    """Return the format that the options ask for, or raise InputError if the ending of `--out` would mislead."""
    ending = args.out.suffix[1:].lower() if args.out else ""
    form = args.format or {"htm": "html"}.get(ending, ending)
    unopenable = form not in formats and form in ("html", "pdf", "png", "docx", "xlsx")  # text, under such a name
    if unopenable or ending in ("toml", "acmi"):  # Tally would take such a file for a model or a recording.
        endings = ", ".join(f".{each}" for each in formats).replace("text", "txt")
        raise InputError(f"--out: this command cannot write .{ending} files. Use {endings}.")
    return form if form in formats else "text"


def export(args: argparse.Namespace, writers: Mapping[str, Callable[[], str]]) -> str | None:
    """Return the output in the chosen format, or save it to `--out` and return None."""
    output = writers[export_format(args, writers)]()
    if args.out is None:
        return output
    save_output(args.out, escape_controls(output).encode(errors="replace"))
    tell(f"Saved {args.out}.")
    return None


def add_picture_out(parser: argparse.ArgumentParser) -> None:
    def parse(text: str) -> Path:
        if not text.lower().endswith(".png"):
            raise InputError(f"{quoted(text)} is not a PNG's name. End it with .png.")
        return output_path(text)

    parser.add_argument("--out", type=checked(parse), required=True, metavar="FILE.png", help="the picture to write")


def parse_model(text: str) -> Model:
    if "," in text and not text.lower().endswith(".toml"):
        raise InputError(f"{quoted(text)} is a list. Repeat the option for each model, or use --compare for panes.")
    return load_model(text)


def add_models(parser: argparse.ArgumentParser, default: str) -> None:
    """`--model` any number of times, as the list `args.model`, which is None if there was none."""
    about = f"an id or a .toml file; repeat for more (default: {default}). Built in: {', '.join(BUILT_IN)}"
    parser.add_argument("--model", type=checked(parse_model), action="append", metavar="M", help=about)


def distinct(models: Iterable[Model]) -> list[Model]:
    """Each once, though it was named twice or by two routes."""
    return list({(model.id, model.path): model for model in disambiguate(models)}.values())


def add_haze(parser: argparse.ArgumentParser) -> None:
    add_choice(parser, "--haze", *get_args(HazeMode), about="as the game draws it; the real eye's is always smooth")


def display_id(text: str) -> str:
    display = parse_display(text)
    return next(name for name, each in DISPLAYS.items() if each is display)


def add_screen(
    parser: argparse.ArgumentParser,
    about_size: str = "in pixels (default: your display's, or 1366x768; a window is made to fit a smaller desktop)",
) -> None:
    """`--size`, `--fov` and the monitor's options. Each is None unless given."""
    parser.add_argument("--size", type=checked(parse_size), metavar="WxH", help=about_size)
    parser.add_argument("--fov", type=checked(parse_fov), metavar="DEG", help="horizontal, 5 to 150 (default: 60)")
    group = parser.add_argument_group("your monitor", "The default is the one remembered, at first a 14 in laptop.")
    about = f"a ready-made one, which the other options adjust: {', '.join(DISPLAYS)}"
    group.add_argument("--display", type=checked(display_id), metavar="D", help=about)
    group.add_argument(
        "--screen", type=checked(parse_monitor_row), metavar="14in", help="its diagonal; 3x27in is a row of three"
    )
    group.add_argument("--distance", type=checked(EyeDistance.parse), metavar="55cm", help="from your eye")
    about = "a headset's, in place of --screen and --distance; for predictions only"
    group.add_argument("--pixels-per-degree", type=checked(parse_px_per_deg), metavar="N", help=about)
    group.add_argument("--brightness", type=checked(Brightness.parse), metavar="100nits", help="of the sky on it")
    group.add_argument(
        "--remember", action="store_true", help="keep these for later runs; play, hunt, fight and drill always do"
    )


def monitor_from(args: argparse.Namespace, say: Callable[[str], None] = tell, noted: bool = False) -> Monitor:
    """`noted` is true if the output itself says what a headset is for."""
    across, diagonal_m = args.screen or (None, None)
    given = monitor_changes(args.display, diagonal_m, args.distance, across, args.pixels_per_degree, args.brightness)
    if given and args.remember:
        remember_monitor(given, say)  # first, since it may mend a bad value
    if given.get("px_per_deg") and not noted:
        say(HEADSET_NOTE)
    return update_monitor(load_monitor(say), given)


def setup_from(args: argparse.Namespace, noted: bool = False) -> ScreenSetup:
    """As `describe_screen`, but starting from the remembered monitor."""
    return ScreenSetup(monitor_from(args, noted=noted), args.size, args.fov)


def screen_from(args: argparse.Namespace) -> Screen:
    """A virtual screen that fills the monitor."""
    return setup_from(args).projection


def add_source(parser: argparse.ArgumentParser) -> None:
    about = f"an id, a .toml file or a Tacview recording (default: {DEFAULT_LEVEL})"
    parser.add_argument("level", nargs="?", default=DEFAULT_LEVEL, metavar="LEVEL", help=about)
    add_from(parser)


def add_from(parser: argparse.ArgumentParser) -> None:
    about = "the aircraft of a recording that you flew (default: the likeliest)"
    parser.add_argument("--from", dest="own", metavar="NAME_OR_ID", help=about)
