"""This module is the command `debrief`, which reports when each aircraft of a recording could be seen."""

import argparse
from collections.abc import Callable
from functools import partial

from ...arguments.files import recording_path
from ...arguments.numbers import parse_share, parse_sun_and_bearing
from ...arguments.options import (
    add_haze,
    add_models,
    add_own_aircraft,
    add_screen,
    distinct_models,
    option_type,
    screen_from_options,
)
from ...arguments.output_options import add_export, export, export_format
from ...core.folders import parse_user_path
from ...core.units import Altitude
from ...documents.html import as_html
from ...documents.output import as_json, finish_with_progress, print_message, show_progress
from ...documents.text import as_text
from ...models.built_in import MATCHED, NONE, SERFOSS
from ...render.renderer import Renderer
from ...visibility.viewer import player, real_pilot
from ...world.level import DEFAULT_CLOUD_BASE_M, DEFAULT_CLOUD_COVER, Sun, VisibilityDistance
from ...world.world import World
from .document import debrief_document
from .findings import Findings, debrief_csv, debrief_data
from .geometry import pairs_of
from .pair_visibility import PairVisibility
from .reading import find_own_row, read_with_progress

_WRITERS: dict[str, Callable[[Findings], str]] = {
    "text": lambda findings: as_text(debrief_document(findings)),
    "csv": debrief_csv,
    "json": lambda findings: as_json(debrief_data(findings)),
    "html": lambda findings: as_html(debrief_document(findings)),
}
_DEFAULT_MODELS = NONE, SERFOSS, MATCHED


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("recording", metavar="RECORDING", help="a Tacview .acmi file, zipped or not")
    add_own_aircraft(parser)
    add_models(parser, ", ".join(model.id for model in _DEFAULT_MODELS))
    add_export(parser, *_WRITERS)
    add_haze(parser)
    about = "The default is 20 nm with no cloud, under the recording's own sun. A fight saved by Tally has its own."
    group = parser.add_argument_group("the weather", about)
    group.add_argument("--visibility", type=option_type(VisibilityDistance.parse), metavar="20nm", help="or unlimited")
    group.add_argument("--cloud-cover", type=option_type(parse_share), metavar="30%", help="of the one layer")
    group.add_argument(
        "--cloud-base", type=option_type(Altitude.parse), metavar="6000ft", help="the haze lies below it"
    )
    about = "in degrees, or an hour: dusk"
    group.add_argument("--sun", type=option_type(parse_sun_and_bearing), metavar="ELEVATION[,BEARING]", help=about)
    add_screen(parser)


def run(args: argparse.Namespace) -> str | None:
    export_format(args, _WRITERS)  # An unsuitable file extension is refused before the work.
    screen = screen_from_options(args)
    path = recording_path(args.recording) or parse_user_path(args.recording)
    recording = read_with_progress(path)
    world = recording.world(own := find_own_row(recording, args.own))
    _set_weather(world, recording.start_s(own), args)
    models = distinct_models(args.model or _DEFAULT_MODELS)
    viewers = [real_pilot(), *(player(model, screen) for model in models)]
    renderer = Renderer()
    contacts = [PairVisibility(world, pair, args.haze, renderer) for pair in pairs_of(recording, own)]

    def write(output_format: str) -> str:
        for number, contact in enumerate(contacts, 1):
            label = f"Looking for aircraft {number} of {len(contacts)}"
            finish_with_progress(contact.fill(viewers), label, partial(contact.share_done, viewers))
        findings = Findings(recording, world, own, viewers, contacts)
        if output_format == "csv":  # The CSV has no place for the caveats or the weather.
            print_message("\n".join([*findings.caveats, f"The weather: {findings.conditions['Weather']}."]))
        with show_progress("Writing the debrief"):
            return _WRITERS[output_format](findings)

    return export(args, {name: partial(write, name) for name in _WRITERS})


def _set_weather(world: World, time_s: float, args: argparse.Namespace) -> None:
    """Apply the weather options. If only part of the cloud or the sun is given, the rest is as it was at `time_s`."""
    world.choose_visibility(args.visibility, 0)
    if args.cloud_base is not None or args.cloud_cover is not None:
        recorded = world.weather_at(time_s)
        base_m = args.cloud_base if args.cloud_base is not None else recorded.cloud_base_m or DEFAULT_CLOUD_BASE_M
        cover = args.cloud_cover if args.cloud_cover is not None else recorded.cloud_cover or DEFAULT_CLOUD_COVER
        world.choose_cloud((base_m, cover), 0)
    if args.sun:
        elevation, bearing = args.sun
        world.chosen_sun = Sun(world.sun_at(time_s).bearing if bearing is None else bearing, elevation)
