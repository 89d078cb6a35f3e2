"""The command line. Each command parses its arguments and calls the layers below."""

import argparse
import gc
import io
import math
import os
import re
import sys
import warnings
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple, NoReturn, get_args

from . import __version__
from .core.errors import InputError, ParseWarning, quoted, suggest_names
from .core.folders import files_by_id
from .core.units import UnitSystem, set_unit_system
from .documents.output import Failed, tell, write_out

_OPTIONS = {
    "aircraft": "--aircraft",
    "diagonal_m": "--screen",
    "distance_m": "--distance",
    "fov_deg": "--fov",
    "level": "LEVEL, with no option before it",
    "model": "--model",
    "off_axis_deg": "--off-axis",
    "own": "--from",
    "render_frame": "play, shot, debrief or check",
    "select": "--select",
    "size_px": "--size",
    "size_px=(1920, 1080)": "--size 1920x1080",
    "time_s": "--time",
    "view": "--view",
}


def with_options(message: str) -> str:
    """
    >>> with_options("Give a wider `fov_deg`, and `this` stays.")
    'Give a wider --fov, and `this` stays.'
    """
    message = re.sub(r"`across=(\d+), diagonal_m=(\S+) \* 0.0254`", r"--screen \1x\2in", message)
    return re.sub(r"`([^`]+)`", lambda found: _OPTIONS.get(found[1], found[0]), message)


class Subcommand(NamedTuple):
    """Names the module under `features/` that implements a command, and gives the command's line in `--help`."""

    module: str
    summary: str


COMMANDS = {
    "play": Subcommand("explore.play_command", "fly in a window; this is what runs if no command is given"),
    "hunt": Subcommand("training.hunt.command", "find the bandit: stages, stars and bests"),
    "fight": Subcommand("fight.command", "fly one against one, and keep sight"),
    "debrief": Subcommand(
        "debrief.command", "tell when each aircraft of a Tacview recording could be seen, and why not"
    ),
    "shot": Subcommand("explore.shot_command", "save one frame as a PNG, with no window"),
    "table": Subcommand("explore.table_command", "print each model's scale, contrast and dot at some ranges"),
    "sheet": Subcommand("explore.sheet_command", "save a PNG of models against ranges, pixel by pixel"),
    "report": Subcommand("advice.command", "rank the models for your screen"),
    "fairness": Subcommand("fairness.command", "show which displays each model favours, and what a cheat gains"),
    "export": Subcommand("export.command", "write a model as a function for your engine, or as a file to edit"),
    "judge": Subcommand("judge.command", "measure an aircraft in a screenshot from any simulator"),
    "drill": Subcommand("training.drill.command", "measure how far you really see"),
    "results": Subcommand("training.results_command", "list your hunt and drill results"),
    "bench": Subcommand("bench.command", "time whole frames, with no window"),
    "check": Subcommand(
        "check.command", "check your own models, levels, airframes, haze files, settings and recordings"
    ),
}


class _Once(argparse.Action):
    """Stores a value, and refuses a second that would silently replace it."""

    _given = False

    def __call__(self, _: object, namespace: argparse.Namespace, value: object, option: str | None = None) -> None:
        if self._given and not _same(getattr(namespace, self.dest), value):
            raise argparse.ArgumentError(self, "is given twice, with different values. This command takes only one.")
        self._given = True
        setattr(namespace, self.dest, value)


def _same(first: object, second: object) -> bool:
    if isinstance(first, float) and isinstance(second, float):
        return math.isclose(first, second)  # "70 cm" and "0.7 m" differ in the last bit
    return first == second


class _Parser(argparse.ArgumentParser):
    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self.register("action", None, _Once)  # for every option that names no other
        self._negative_number_matcher = re.compile(r"-\.?[0-9]")  # or argparse would take -3,20 for an option

    def print_help(self, _: object = None) -> None:
        write_out(self.format_help())

    def error(self, message: str) -> NoReturn:
        hint = "" if message.endswith(".") else f". See {self.prog} --help."
        raise InputError(message.removeprefix("argument ") + hint)


def set_environment() -> None:
    """pygame and numpy read these as they load, so this comes first. Worker processes inherit them."""
    os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")  # standard output is for data
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # our matrices are tiny; more threads only spin
    os.environ.setdefault("SDL_VIDEO_X11_WMCLASS", "tallysim")  # the name by which the desktop groups our windows
    os.environ.setdefault("SDL_VIDEO_WAYLAND_WMCLASS", "tallysim")


def main(argv: Sequence[str] | None = None) -> int:
    set_environment()
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    reasons: list[str] = []
    try:
        with warnings.catch_warnings():
            _show_doubts()
            output = _run(list(sys.argv[1:] if argv is None else argv))
            if isinstance(output, Failed):
                output, reasons = output
            write_out(output or "")
    except InputError as error:
        tell(f"tallysim: {with_options(str(error))}")
        return 2
    except KeyboardInterrupt:
        return 130
    except OSError as error:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or Python would try it again as it exits
        if not isinstance(error, BrokenPipeError):  # then the reader has all that it wants
            tell(f"tallysim: {error.filename or 'the output'}: {error.strerror}.")
            return 1
    for reason in reasons:
        tell(f"tallysim: {reason}")
    return 3 if reasons else 0


def _show_doubts() -> None:
    """Doubts about a file go to standard error as plain lines, each once, whatever Python's own filters say."""
    usual = warnings.showwarning
    told = set[str]()

    def show(message: Warning | str, category: type[Warning], *place: Any, **more: Any) -> None:
        if category is not ParseWarning:
            usual(message, category, *place, **more)
        elif str(message) not in told:
            told.add(str(message))
            tell(str(message))

    warnings.simplefilter("always", ParseWarning)
    warnings.showwarning = show


def _run(words: list[str]) -> str | Failed | None:
    program = "python run.py" if Path(sys.argv[0]).name == "run.py" else "tallysim"
    first = words[0].lower() if words else "play"
    if "--version" in words:
        return f"Tally {__version__}\n"
    if first in ("-h", "--help"):
        return _overview(program)
    levels = files_by_id("level")
    if first.isalpha() and first not in (*COMMANDS, *levels) and not os.path.isfile(words[0]):  # noqa: PTH113
        raise InputError(
            f"there is no command or level {quoted(words[0])}. {suggest_names(first, [*COMMANDS, *levels])}"
        )
    if (
        first not in COMMANDS
        and (late := next((word for word in words if word in COMMANDS), None))
        and first[:1] == "-"
    ):
        raise InputError(f"the command goes first. Write: {program} {late} [options]")
    name, words = (first, words[1:]) if first in COMMANDS else ("play", words)
    command = _imported(name)
    from .arguments.options import add_choice
    from .optics.settings import stored_settings  # not before, so that --help and a typo are answered at once

    about = COMMANDS[name].summary
    parser = _Parser(prog=f"{program} {name}", description=f"{about[0].upper()}{about[1:]}.", allow_abbrev=False)
    command.configure(parser)
    add_choice(
        parser, "--units", *get_args(UnitSystem), about="for what people read (default: your setting)", default=False
    )
    args = parser.parse_args(words)
    set_unit_system(args.units or stored_settings().units)
    output: str | Failed | None = command.run(args)
    return output


def _imported(name: str) -> ModuleType:
    gc.disable()  # importing makes many objects and no garbage, so collecting would only slow the launch
    try:
        return import_module(f"{__package__}.features.{COMMANDS[name].module}")
    finally:
        gc.freeze()
        gc.enable()


def _overview(program: str) -> str:
    commands = "".join(f"  {name:9}{command.summary}\n" for name, command in COMMANDS.items())
    return (
        f"usage: {program} [COMMAND] [LEVEL] [options]\n\nTally, an aircraft-visibility simulator.\n\n"
        f"commands:\n{commands}\nlevels: {', '.join(files_by_id('level'))}\n\n"
        f"`{program} COMMAND --help` lists a command's options, and --version gives the version.\n"
    )
