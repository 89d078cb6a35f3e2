"""This module adds the command-line options that several commands share: choices, models, the screen and the level."""

import argparse
from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar, get_args

from ..core.errors import InputError, parse_choice, quoted
from ..documents.output import print_message
from ..models.catalogue import disambiguate
from ..models.model import Model
from ..models.sims import SIMS, Sim, built_in_ids_text, find_sim, stored_sim
from ..optics.displays import DISPLAYS, HEADSET_NOTE, parse_display, parse_monitor_row, parse_px_per_deg
from ..optics.haze import HazeMode
from ..optics.screen import MAX_FOV_DEG, MIN_FOV_DEG, Monitor, Screen, parse_fov, parse_size
from ..optics.settings import Brightness, EyeDistance, load_monitor, remember_monitor, update_monitor
from ..world.level import DEFAULT_LEVEL
from .checks import require_whole_number
from .files import load_model
from .screens import ScreenSetup, monitor_changes

Value = TypeVar("Value")
ABOUT_MODEL = "how distant aircraft are drawn: a model's id or a .toml file"


def option_type(parse: Callable[[str], Value]) -> Callable[[str], Value]:
    """Wrap a parsing function as an argparse `type`, so that argparse reports its InputError's own message."""

    def convert(text: str) -> Value:
        try:
            return parse(text)
        except InputError as error:
            raise argparse.ArgumentTypeError(error.command_line_message) from None

    return convert


def whole_number_type(low: int, high: int) -> Callable[[str], int]:
    """Return an argparse `type` that accepts a whole number from `low` to `high`, inclusive."""

    def parse(text: str) -> int:
        digits = text.strip()
        value = int(digits) if digits.isdecimal() and len(digits) < 20 else None
        return require_whole_number(value, (low, high), quoted(text))

    return option_type(parse)


def choice_type(choices: Sequence[str]) -> Callable[[str], str]:
    """Return an argparse `type` that accepts one of the choices, in any letter case."""
    return option_type(lambda text: parse_choice(text, choices))


def add_choice(parser: argparse.ArgumentParser, option: str, *choices: str, about: str, default: bool = True) -> None:
    """Add an option that takes one of the choices. The default is the first, or None if `default` is false."""
    parser.add_argument(
        option,
        type=choice_type(choices),
        default=choices[0] if default else None,
        metavar="|".join(choices),
        help=f"{about} (default: {choices[0]})" if default else about,
    )


def parse_model(text: str) -> Model:
    """Load the one model that an id or a path names. A list with commas is refused with advice."""
    if "," in text and not text.lower().endswith(".toml"):
        raise InputError(f"{quoted(text)} is a list. Repeat the option for each model, or use --compare for panes.")
    return load_model(text)


def add_models(parser: argparse.ArgumentParser, default: str) -> None:
    """Add a repeatable `--model`. `args.model` is then a list of models, or None. `default` is only for the help."""
    about = f"{ABOUT_MODEL}; repeat for more (default: {default}). Built in: {built_in_ids_text()}"
    parser.add_argument("--model", type=option_type(parse_model), action="append", metavar="M", help=about)


def add_sim(parser: argparse.ArgumentParser, default: str = "the one that you chose in the game") -> None:
    """Add `--sim`. `args.sim` is then a Sim, or None. `default` is only for the help."""
    about = f"draw aircraft as one of {', '.join(SIMS)} does, unless --model is given (default: {default})"
    parser.add_argument("--sim", type=option_type(find_sim), metavar="SIM", help=about)


def sim_from_options(args: argparse.Namespace, recorded: Sim | None = None) -> Sim | None:
    """Return the simulator that `--sim` names, or else a recording's own, or else the stored one, or else None."""
    given: Sim | None = args.sim
    return given or recorded or stored_sim(print_message)


def distinct_models(models: Iterable[Model]) -> list[Model]:
    """Return the models without repeats, including a file that was named both by its id and by its path."""
    return list({(model.id, model.path): model for model in disambiguate(models)}.values())


def add_haze(parser: argparse.ArgumentParser) -> None:
    add_choice(parser, "--haze", *get_args(HazeMode), about="as the game draws it; the real pilot's is always smooth")


def parse_display_id(text: str) -> str:
    """Return a preset display's id in its standard spelling, or raise InputError."""
    display = parse_display(text)
    return next(name for name, each in DISPLAYS.items() if each is display)


def add_screen(
    parser: argparse.ArgumentParser,
    about_size: str = "in pixels (default: your display's, or 1366x768; a window is made to fit a smaller desktop)",
) -> None:
    """Add `--size`, `--fov` and the options that describe the monitor. Each value is None unless it is given."""
    parser.add_argument("--size", type=option_type(parse_size), metavar="WxH", help=about_size)
    about = f"the horizontal field of view, {MIN_FOV_DEG:g} to {MAX_FOV_DEG:g} (default: {Screen.fov_deg:g})"
    parser.add_argument("--fov", type=option_type(parse_fov), metavar="DEG", help=about)
    group = parser.add_argument_group("your screen", "The default is the one remembered, at first a 14 in laptop.")
    about = f"a ready-made display, which the other options adjust: {', '.join(DISPLAYS)}"
    group.add_argument("--display", type=option_type(parse_display_id), metavar="D", help=about)
    group.add_argument(
        "--screen",
        type=option_type(parse_monitor_row),
        metavar="14in",
        help="a monitor's diagonal; 3x27in is a row of three",
    )
    group.add_argument(
        "--distance", type=option_type(EyeDistance.parse), metavar="55cm", help="from your eye to the screen"
    )
    about = "a headset's, in place of --screen and --distance; for predictions only"
    group.add_argument("--pixels-per-degree", type=option_type(parse_px_per_deg), metavar="N", help=about)
    group.add_argument(
        "--brightness", type=option_type(Brightness.parse), metavar="100nits", help="of the sky on the screen"
    )
    group.add_argument(
        "--remember", action="store_true", help="keep these for later runs; play, hunt, fight and drill always do"
    )


def monitor_from_options(
    args: argparse.Namespace, warn: Callable[[str], None] = print_message, note_headset: bool = True
) -> Monitor:
    """Return the stored monitor with the options applied, and store them too if `--remember` is given.

    If `note_headset` is true and the options describe a headset, warn that it is only used for predictions.
    """
    across, diagonal_m = args.screen or (None, None)
    display = DISPLAYS[args.display] if args.display else None
    changes = monitor_changes(display, diagonal_m, args.distance, across, args.pixels_per_degree, args.brightness)
    if changes and args.remember:
        remember_monitor(changes, warn)  # This comes before loading, because it may replace a bad stored value.
    if changes.get("px_per_deg") and note_headset:
        warn(HEADSET_NOTE)
    return update_monitor(load_monitor(warn), changes)


def gives_monitor(args: argparse.Namespace) -> bool:
    """Return whether the options say how large the monitor is."""
    return bool(args.screen or args.display)


def setup_from_options(args: argparse.Namespace, note_headset: bool = True) -> ScreenSetup:
    """Return the screen that the options describe. Unlike `describe_screen`, this starts from the stored monitor."""
    return ScreenSetup(monitor_from_options(args, note_headset=note_headset), args.size, args.fov)


def screen_from_options(args: argparse.Namespace) -> Screen:
    """Return the virtual screen that fills the monitor that the options describe."""
    return setup_from_options(args).projection


def add_level_argument(parser: argparse.ArgumentParser) -> None:
    """Add the argument LEVEL, which names a level or a recording, and the option `--from`."""
    about = f"a level's id, a .toml file or a Tacview recording (default: {DEFAULT_LEVEL})"
    parser.add_argument("level", nargs="?", default=DEFAULT_LEVEL, metavar="LEVEL", help=about)
    add_own_aircraft(parser)


def add_own_aircraft(parser: argparse.ArgumentParser) -> None:
    """Add `--from`, which names the player's aircraft in a recording. Its value is `args.own`."""
    about = "the aircraft of a recording that you flew (default: the likeliest)"
    parser.add_argument("--from", dest="own", metavar="NAME_OR_ID", help=about)
