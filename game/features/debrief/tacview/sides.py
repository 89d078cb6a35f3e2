"""This module gives each recorded aircraft a side, and works out which sides are known to be enemies."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import combinations

import numpy as np

from ....world.motion.traffic import SIDE_COLOURS, SidePairs
from .aircraft_types import normalise_name
from .tracks import RecordedTrack

_NO_SIDE = "Grey"  # Tacview shows objects with no side in this colour. In Falcon BMS it is a team like any other.
_COLOUR_SPELLINGS = {"Gray": "Grey", "Black": "Grey", "Purple": "Violet"}
# These countries oppose each other in Falcon BMS's campaigns. The names are normalised.
_WESTERN_COUNTRIES = {"us", "usa", "rok", "japan", "nato", "israel"}
_EASTERN_COUNTRIES = {"dprk", "prc", "china", "cis", "ussr", "russia", "serbia", "syria", "iran"}
_NEUTRAL_COALITIONS = {"neutral", "neutrals"}


def assign_sides(
    tracks: Sequence[RecordedTrack], file_properties: Mapping[str, str]
) -> tuple[tuple[str, ...], SidePairs]:
    """Return each track's side, which is "" if it has none, and the pairs of sides that are known to be enemies.

    A side is a Color. Coalitions are given colours only if the file has no Color, because the Allies in DCS are red.
    """
    from_bms = any("falcon" in file_properties.get(key, "").lower() for key in ("datarecorder", "datasource"))
    coalitions = [normalise_name(track.properties.get("coalition", "")) for track in tracks]
    colours = [track.properties.get("color", "").capitalize() for track in tracks]
    if not any(colours):
        palette = dict.fromkeys(["Blue", "Red", *SIDE_COLOURS])
        colour_by_coalition = dict(zip(dict.fromkeys(filter(None, coalitions)), palette, strict=False))
        colours = [colour_by_coalition.get(coalition, "") for coalition in coalitions]
    colours = [_COLOUR_SPELLINGS.get(colour, colour) for colour in colours]
    sides = tuple(colour if colour in SIDE_COLOURS and (from_bms or colour != _NO_SIDE) else "" for colour in colours)

    coalitions_by_side: dict[str, set[str]] = defaultdict(set)
    for side, coalition in zip(sides, coalitions, strict=True):
        coalitions_by_side[side].add(coalition)
    fighting = [side for side, members in coalitions_by_side.items() if side and not members <= _NEUTRAL_COALITIONS]
    return sides, frozenset(
        frozenset(pair)
        for pair in combinations(fighting, 2)
        if not from_bms or _are_opposed_teams({side: coalitions_by_side[side] for side in pair})
    )


def _are_opposed_teams(countries_by_team: Mapping[str, set[str]]) -> bool:
    """Return whether two Falcon BMS teams are known to be enemies. Teams of different colours can be allies.

    Their countries decide. If either team's countries are unfamiliar, only Red against Blue counts.
    """
    western = [bool(countries & _WESTERN_COUNTRIES) for countries in countries_by_team.values()]
    eastern = [bool(countries & _EASTERN_COUNTRIES) for countries in countries_by_team.values()]
    if all(west != east for west, east in zip(western, eastern, strict=True)):
        return western[0] != western[1]
    return set(countries_by_team) == {"Red", "Blue"}


def keep_longest_held_sides(track: RecordedTrack, start_s: float, end_s: float) -> None:
    """Set a track's Color and Coalition to the values that it held for longest between two times of the file."""
    for key, changes in track.side_changes.items():
        changes.sort(key=lambda change: change[0])
        bounds_s = np.clip([*(time_s for time_s, _ in changes), end_s], start_s, min(end_s, track.removed_s))
        held_s = defaultdict[str, float](float)
        for (_, value), length_s in zip(changes[::-1], np.diff(bounds_s)[::-1].tolist(), strict=True):
            held_s[value] += length_s
        track.properties[key] = max(held_s, key=held_s.__getitem__)  # The latest value wins a tie.
