"""This module writes the findings of a debrief as JSON and as CSV."""

from itertools import groupby
from typing import Any

from ...documents.output import as_csv, as_json
from ...visibility.phrases import cause_key
from .attention import Attention
from .findings import Findings
from .judging import SEEN, State
from .pair_visibility import PairVisibility
from .summary import shows_night_as_day
from .unknowns import UNKNOWN
from .visibility_timeline import VisibilityTimeline

_CSV_CAUSES = ("too small", "haze", "cloud", "ground clutter", "sun", "dusk", "cockpit")
# JSON and CSV have three causes of an unknown stretch. The others are given as the nearest of those.
_UNKNOWN_KEYS: dict[State, str] = {
    "unknown type": "no data",
    "no altitude": "no data",
    "unknown cockpit": "no data",
    "unknown ground": "terrain",
}
_CSV_UNKNOWNS = ("no data", "night", "terrain")


def debrief_json(findings: Findings) -> str:
    contacts = [_all_contact_fields(findings, each) for each in findings.contacts]
    return as_json(_header_fields(findings) | {"contacts": contacts})


def _all_contact_fields(findings: Findings, contact: PairVisibility) -> dict[str, Any]:
    real, *yours = findings.timelines(contact)
    return (
        _contact_fields(findings, contact)
        | {f"real_{key}": value for key, value in _timeline_fields(real).items()}
        | {"models": [{"model": timeline.viewer.model.id} | _timeline_fields(timeline) for timeline in yours]}
        | _attention_fields(findings, contact)
    )


def _header_fields(findings: Findings) -> dict[str, Any]:
    world = findings.world
    screen = findings.viewers[-1].screen
    weather = world.weather_at(findings.weather_time_s)
    sun = world.sun_at(findings.weather_time_s)
    night = shows_night_as_day(findings.recording, world, findings.weather_time_s)
    return {
        "title": findings.recording.title,
        "duration_s": findings.recording.duration_s,
        "from": _aircraft_fields(findings, findings.own),
        "cockpit_known": findings.recording.knows_cockpit(findings.own),
        "screen": {"size_px": list(screen.size_px), "fov_deg": screen.fov_deg, "pixel_arcmin": screen.pixel_arcmin},
        "weather": {
            "visibility_m": weather.visibility_m,
            "cloud_base_m": weather.cloud_base_m,
            "cloud_cover": weather.cloud_cover,
            "sun_elevation_deg": None if night else sun.elevation,
            "sun_bearing_deg": None if night else sun.bearing,
        },
        "light": findings.light,
        "contrails_above_m": weather.contrails_above_m,
        "losses_model": findings.you.model.id,
        "notes": findings.caveats,
    }


def debrief_csv(findings: Findings) -> str:
    """Return CSV with a row for each other aircraft under each model."""
    lost_keys = {cause: f"lost_{cause.replace(' ', '_')}_s" for cause in _CSV_CAUSES}
    unknown_keys = {cause: f"unknown_{cause.replace(' ', '_')}_s" for cause in _CSV_UNKNOWNS}
    records = []
    for contact in findings.contacts:
        real, *yours = findings.timelines(contact)
        shared = _contact_fields(findings, contact) | {
            f"real_{key}": value for key, value in _sighting_fields(real).items()
        }
        for timeline in yours:
            lost_s = timeline.losses_s()
            losses = {
                key: round(sum(length_s for state, length_s in lost_s if cause_key(state) == cause), 2)
                for cause, key in lost_keys.items()
            }
            delayed_by, delay_s = timeline.delay_s() or (None, 0)
            delay = {"delayed_by": cause_key(delayed_by), "delay_s": round(delay_s, 2)}
            unknown = {
                key: round(sum(to_s - from_s for from_s, to_s, state in timeline.intervals if _key(state) == cause), 2)
                for cause, key in unknown_keys.items()
            }
            model = {"model": timeline.viewer.model.id}
            records.append(shared | model | _sighting_fields(timeline) | losses | delay | unknown)
    keys = "id name type side nearest_m nearest_s real_seen_at_m real_seen_at_s model seen_at_m seen_at_s"
    later_keys = (
        "delayed_by delay_s span_m surface ground_m not_judged real_seen_by_m real_seen_by_s seen_by_m seen_by_s"
    )
    return as_csv([*keys.split(), *lost_keys.values(), *later_keys.split(), *unknown_keys.values(), "light"], records)


def _key(state: State) -> str:
    """Return the value that JSON and CSV give for a state."""
    return _UNKNOWN_KEYS.get(state) or cause_key(state)


def _aircraft_fields(findings: Findings, row: int) -> dict[str, Any]:
    fleet = findings.world.fleet
    return {"id": findings.ids[row], "name": fleet.names[row], "type": fleet.type_names[row], "side": fleet.sides[row]}


def _contact_fields(findings: Findings, contact: PairVisibility) -> dict[str, Any]:
    nearest = contact.nearest
    surface, ground_m = findings.ground_at_nearest(contact)
    return _aircraft_fields(findings, contact.pair.other) | {
        "span_m": findings.world.fleet.known_span_m(contact.pair.other),
        "nearest_m": nearest and round(nearest.range_m, 1),
        "nearest_s": nearest and nearest.time_s,
        "surface": surface,
        "ground_m": ground_m and round(ground_m, 1),
        "not_judged": contact.not_judged,
        "light": findings.light,
    }


def _attention_fields(findings: Findings, contact: PairVisibility) -> dict[str, Any]:
    """Return when the other aircraft was in the player's field of view, and each loss of sight, for JSON."""
    attention = Attention(contact, findings.you, findings.gaze)  # This avoids the cache, which would only take memory.
    in_view = [{"from_s": round(from_s, 2), "to_s": round(to_s, 2)} for from_s, to_s in attention.in_view]
    losses = [
        {
            "from_s": round(loss.from_s, 2),
            "to_s": loss.back_s and round(loss.back_s, 2),
            "cause": cause_key(loss.cause),
        }
        for loss in attention.losses
    ]
    return {"in_view": in_view if findings.gaze else None, "losses": losses}


def _sighting_fields(timeline: VisibilityTimeline) -> dict[str, Any]:
    """Return the JSON fields for the range and time of the first sighting, which are None if there was none.

    If the aircraft may have been seen earlier, in a period that cannot be judged, the `seen_at_*` fields are None too.
    The `seen_by_*` fields still give the first known sighting.
    """
    fields = {}
    known = timeline.first_sighting
    for word, first in ("at", None if known and known.after_unknown else known), ("by", known):
        fields[f"seen_{word}_m"] = first and round(first.range_m, 1)
        fields[f"seen_{word}_s"] = first and round(first.time_s, 2)
    return fields


def _timeline_fields(timeline: VisibilityTimeline) -> dict[str, Any]:
    """Return a viewer's first sighting, and the periods in which the aircraft was seen or unseen, for JSON.

    Adjacent periods are merged if JSON gives them the same cause. Periods in which either is absent are left out.
    """
    runs = [(state, list(run)) for state, run in groupby(timeline.intervals, lambda each: _key(each.state))]
    stretches = [
        {
            "from_s": round(run[0].start_s, 2),
            "to_s": round(run[-1].end_s, 2),
            "state": state if state in SEEN else "unknown" if state in UNKNOWN else "lost",
            "cause": None if state in SEEN else state,
        }
        for state, run in runs
        if state != "absent"
    ]
    if_clear = timeline.sighting_if_clear
    if_clear_m = round(if_clear.range_m, 1) if if_clear else None
    return _sighting_fields(timeline) | {"seen_if_clear_m": if_clear_m, "stretches": stretches}
