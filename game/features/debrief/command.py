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
    add_sim,
    choice_type,
    distinct_models,
    option_type,
    screen_from_options,
    sim_from_options,
)
from ...arguments.output_options import add_export, export, export_format
from ...core.errors import InputError, prefix_errors
from ...core.folders import parse_user_path
from ...core.units import Altitude
from ...documents.html import as_html
from ...documents.output import finish_with_progress, print_message, show_progress
from ...documents.text import as_text
from ...models.built_in import MATCHED, NONE, SERFOSS
from ...models.model import Model
from ...models.sims import Sim, recording_sim
from ...visibility.target import GROUNDS, ground_of
from ...visibility.viewer import player, real_pilot
from ...world.level import DEFAULT_CLOUD_BASE_M, DEFAULT_CLOUD_COVER, Sun, VisibilityDistance
from ...world.world import World
from .batch import ContactBatch
from .data_formats import debrief_csv, debrief_json
from .document import debrief_document
from .findings import Findings
from .pair_visibility import PairVisibility
from .pairs import Pair, pair_of, pairs_of
from .reading import read_with_progress
from .tacview.recording import Recording
from .type_size_option import add_type_size, apply_type_sizes

_WRITERS: dict[str, Callable[[Findings], str]] = {
    "text": lambda findings: as_text(debrief_document(findings)),
    "csv": debrief_csv,
    "json": debrief_json,
    "html": lambda findings: as_html(debrief_document(findings)),
}


class GroundHeight(Altitude):
    """Represents the height of the ground above sea level. The shore of the Dead Sea is at -1,440 ft."""

    example = "4500 ft"
    limits = ("-1,500 ft", "30,000 ft")


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("recording", metavar="RECORDING", help="a Tacview .acmi file, zipped or not")
    add_own_aircraft(parser)
    about = "report only on this aircraft; repeat for more (default: all that were there with yours)"
    parser.add_argument("--contact", action="append", metavar="NAME_OR_ID", help=about)
    add_models(parser, "none, the sim's and matched")
    add_sim(parser, "the recording's own, or else the one that you chose in the game")
    add_type_size(parser)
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
    about = "aircraft above this altitude leave one (default: none do)"
    group.add_argument("--contrails-above", type=option_type(Altitude.parse), metavar="HEIGHT", help=about)
    group = parser.add_argument_group("the ground", "The default comes from the recording, or else from Tally's maps.")
    group.add_argument("--surface", type=choice_type((*GROUNDS, "land")), metavar="|".join(GROUNDS), help="everywhere")
    about = "its height above sea level, as in 4500ft"
    group.add_argument("--ground", type=option_type(GroundHeight.parse), metavar="HEIGHT", help=about)
    add_screen(parser)


def run(args: argparse.Namespace) -> str | None:
    export_format(args, _WRITERS)  # An unsuitable file extension is refused before the work.
    screen = screen_from_options(args)
    path = recording_path(args.recording) or parse_user_path(args.recording)
    recording = read_with_progress(path)
    apply_type_sizes(args, recording)
    recording.ground.chosen_surface = args.surface and ground_of(args.surface)
    recording.ground.chosen_height_m = args.ground
    world = recording.world(own := recording.choose_player(args.own))
    _set_weather(world, recording.start_s(own), args)
    sim = sim_from_options(args, recording_sim(recording.data_source, recording.data_recorder))
    models = distinct_models(args.model or (NONE, sim.model if sim else SERFOSS, MATCHED))
    viewers = [real_pilot(), *(player(model, screen) for model in models)]
    you = player(_flown_model(models, sim), screen)
    pairs = _chosen_pairs(recording, own, args.contact) if args.contact else pairs_of(recording, own)
    contacts = [PairVisibility(recording, world, pair, args.haze) for pair in pairs]

    def write(output_format: str) -> str:
        batch = ContactBatch(contacts, viewers)
        finish_with_progress(batch.fill(), f"Looking for {len(contacts)} aircraft", lambda: batch.share_done)
        findings = Findings(recording, world, own, viewers, contacts, you, bool(args.contact), batch.crowded)
        if output_format == "csv":  # The CSV has no place for the caveats or the weather.
            print_message("\n".join([*findings.caveats, f"The weather: {findings.conditions['Weather']}."]))
        with show_progress("Writing the debrief"):
            return _WRITERS[output_format](findings)

    return export(args, {name: partial(write, name) for name in _WRITERS})


def _flown_model(models: list[Model], sim: Sim | None) -> Model:
    """Return the model under which the player likeliest flew: the sim's, or else the first that is not true size."""
    if sim and sim.model in models:
        return sim.model
    return next((model for model in models if model != NONE), NONE)


def _chosen_pairs(recording: Recording, own: int, names: list[str]) -> list[Pair]:
    """Return a pair for each aircraft that `--contact` names, in that order."""
    pairs = []
    with prefix_errors("--contact"):
        for other in dict.fromkeys(map(recording.find, names)):
            name = recording.fleet.names[other]
            if other == own:
                raise InputError(f"{name} is your own aircraft. Name another, or take another cockpit with --from.")
            if (pair := pair_of(recording, own, other)) is None:
                raise InputError(f"{name} was never in the recording at the same time as {recording.fleet.names[own]}.")
            pairs.append(pair)
    return pairs


def _set_weather(world: World, time_s: float, args: argparse.Namespace) -> None:
    """Apply the weather options. If only part of the cloud or the sun is given, the rest is as it was at `time_s`."""
    world.choose_visibility(args.visibility, 0)
    if args.cloud_base is not None or args.cloud_cover is not None:
        recorded = world.weather_at(time_s)
        base_m = args.cloud_base if args.cloud_base is not None else recorded.cloud_base_m or DEFAULT_CLOUD_BASE_M
        cover = args.cloud_cover if args.cloud_cover is not None else recorded.cloud_cover or DEFAULT_CLOUD_COVER
        world.choose_cloud((base_m, cover), 0)
    if args.contrails_above is not None:
        world.contrails_above_m = args.contrails_above
    if args.sun:
        elevation, bearing = args.sun
        world.chosen_sun = Sun(world.sun_at(time_s).bearing if bearing is None else bearing, elevation)
