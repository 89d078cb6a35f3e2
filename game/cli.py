"""This module is the command line's entry point: it picks the command, runs it, and reports any error.

A command is a module with two functions. `configure(parser)` adds its options, and `run(args)` returns its output.
"""

import gc
import io
import os
import sys
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import NamedTuple

from . import __version__
from .core.errors import InputError, quoted, suggest_names
from .core.folders import files_by_id
from .documents.output import FailedChecks, print_message, print_output, print_parse_warnings, use_utf_8
from .failures import run_reporting_failures

# These commands run the main loop, so their `run` also takes the features that its menu offers.
_WINDOW_COMMANDS = ("play", "hunt", "fight", "drill", "bench")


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


def set_environment() -> None:
    """Set the environment variables that pygame and numpy read as they load. Worker processes inherit them."""
    os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")  # Standard output is only for data.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # Our matrices are tiny, so more threads only waste CPU time.
    os.environ.setdefault("SDL_VIDEO_X11_WMCLASS", "tallysim")  # The desktop groups our windows by this name.
    os.environ.setdefault("SDL_VIDEO_WAYLAND_WMCLASS", "tallysim")


def main(argv: Sequence[str] | None = None) -> int:
    """Run a command line, and return the exit code.

    It is 0 for success, 1 for an operating system error, 2 for bad input, 3 for a failed check and 130 for Ctrl+C.
    """
    set_environment()
    use_utf_8()
    return run_reporting_failures(partial(_run_and_print, list(sys.argv[1:] if argv is None else argv)))


def _run_and_print(words: list[str]) -> int:
    """Run a command line, print its output and any mistake, and return the exit code."""
    reasons: list[str] = []
    try:
        with print_parse_warnings():
            output = _run(words)
            if isinstance(output, FailedChecks):
                output, reasons = output
            print_output(output or "")
    except InputError as error:
        print_message(f"tallysim: {error.command_line_message}")
        return 2
    except KeyboardInterrupt:
        return 130
    except OSError as error:
        with suppress(io.UnsupportedOperation):  # With no console, standard output is not a file.
            # Otherwise Python would flush again at exit.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if not isinstance(error, BrokenPipeError):  # A closed pipe only means that the reader wants no more.
            print_message(f"tallysim: {error.filename or 'the output'}: {error.strerror}.")
            return 1
    for reason in reasons:
        print_message(f"tallysim: {reason}")
    return 3 if reasons else 0


def _run(words: list[str]) -> str | FailedChecks | None:
    program = "python run.py" if Path(sys.argv[0]).name == "run.py" else "tallysim"
    if "--version" in words:
        return f"Tally {__version__}\n"
    if words and words[0].lower() in ("-h", "--help"):
        return _overview(program)
    name, words = _pick_command(program, words)
    command = _import_command(name)
    from .arguments.parser import parse_options  # This import is deferred, so that --help and a typo are quick.

    args = parse_options(f"{program} {name}", COMMANDS[name].summary, command.configure, words)
    arguments: list[object] = [args]
    if name in _WINDOW_COMMANDS:
        from .app import App

        arguments.append(App())
    output: str | FailedChecks | None = command.run(*arguments)
    return output


def _pick_command(program: str, words: list[str]) -> tuple[str, list[str]]:
    """Return the command's name, which is "play" if none is given, and the words that are its arguments."""
    first = words[0].lower() if words else "play"
    if first in COMMANDS:
        return first, words[1:]
    levels = files_by_id("level")
    if first.isalpha() and first not in levels and not os.path.isfile(words[0]):  # noqa: PTH113 (never raises)
        suggestion = suggest_names(first, [*COMMANDS, *levels])
        raise InputError(f"there is no command or level {quoted(words[0])}. {suggestion}")
    if first.startswith("-") and (misplaced := next((word for word in words if word in COMMANDS), None)):
        raise InputError(f"the command goes first. Write: {program} {misplaced} [options]")
    return "play", words


def _import_command(name: str) -> ModuleType:
    gc.disable()  # Importing makes many objects and no garbage, so collecting would only slow the launch.
    try:
        return import_module(f"{__package__}.features.{COMMANDS[name].module}")
    finally:
        gc.freeze()
        gc.enable()


def _overview(program: str) -> str:
    commands = "".join(f"  {name:9}{command.summary}\n" for name, command in COMMANDS.items())
    return (
        f"usage: {program} [COMMAND] [LEVEL] [options]\n\n"
        "Tally shows how far away an aircraft can be seen, in real air and in a flight simulator.\n"
        "A model is one way of drawing distant aircraft, such as enlarging them or adding a dot.\n\n"
        f"commands:\n{commands}\nlevels: {', '.join(files_by_id('level'))}\n\n"
        f"`{program} COMMAND --help` lists a command's options, and --version gives the version.\n"
    )
