"""This module holds the finished results of a debrief, and gives them as JSON data and as CSV."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from typing import Any

from ...core.formatting import clock_text
from ...core.units import range_text
from ...documents.output import as_csv
from ...optics.settings import assumption_text, monitor_text
from ...visibility.phrases import cause_key
from ...visibility.viewer import Viewer
from ...world.world import World
from .geometry import aircraft_description, file_ids
from .pair_visibility import PairVisibility
from .summary import GAZE_ASSUMPTION, weather_text
from .tacview.recording import Recording
from .visibility_timeline import SEEN, VisibilityTimeline

_CSV_CAUSES = ("too small", "haze", "cloud", "ground clutter", "sun", "dusk", "cockpit")


@dataclass(frozen=True)
class Findings:
    """Holds what each viewer could see of every other aircraft, from one cockpit in a recording."""

    recording: Recording
    world: World
    own: int  # This is the index in the fleet of the aircraft whose cockpit is used.
    viewers: Sequence[Viewer]  # The real pilot is first, followed by the player under each model.
    contacts: Sequence[PairVisibility]  # There is one for each other aircraft, with its timelines already computed.

    @cached_property
    def ids(self) -> list[str]:
        """Return each aircraft's id in the recording's file, in the order of the fleet."""
        return file_ids(self.world.fleet)

    def timelines(self, contact: PairVisibility) -> list[VisibilityTimeline]:
        """Return each viewer's timeline of seeing one other aircraft, with the real pilot's first."""
        return [contact.timelines[viewer] for viewer in self.viewers]

    def name(self, contact: PairVisibility) -> str:
        return self.world.fleet.names[contact.pair.other]

    def describe(self, contact: PairVisibility) -> str:
        """Return sentences that give the other aircraft's type and its closest approach."""
        nearest = f"Nearest: {range_text(contact.nearest_m)}, at {clock_text(contact.nearest_s)}"
        return f"{aircraft_description(self.world.fleet, contact.pair.other)}. {nearest}."

    def was_seen(self, contact: PairVisibility) -> bool:
        """Return True if any viewer saw the other aircraft at any time."""
        return any(timeline.first_sighting for timeline in self.timelines(contact))

    @property
    def headline(self) -> str:
        return f"What {self.world.fleet.names[self.own]} could see in “{self.recording.title}”"

    @property
    def weather_time_s(self) -> float:
        """Return the time for which the weather is reported, which is when the player's aircraft first appears."""
        return self.recording.start_s(self.own)

    @property
    def caveats(self) -> list[str]:
        """Return sentences on the debrief's assumptions, and on any problems with the recording."""
        alone = [] if self.contacts else ["No other aircraft was there at the same time."]
        weather_note = "" if self.recording.has_weather else " A recording holds no weather, so that is assumed too."
        screen = assumption_text(self.viewers[-1].screen.monitor)
        return list(filter(None, [f"{GAZE_ASSUMPTION}{weather_note}", screen, *self.recording.notes, *alone]))

    @property
    def conditions(self) -> dict[str, str]:
        """Return a description of the cockpit, the recording's length, the weather and the screen, by label."""
        screen = self.viewers[-1].screen
        fleet = self.world.fleet
        return {
            "Cockpit": f"{fleet.names[self.own]}: {aircraft_description(fleet, self.own)}",
            "Length": clock_text(self.recording.duration_s),
            "Weather": weather_text(self.world, self.weather_time_s),
            "Your screen": f"{screen}, {monitor_text(screen.monitor)}",
        }


def debrief_data(findings: Findings) -> dict[str, Any]:
    """Return the debrief as a dict for JSON."""
    world = findings.world
    screen = findings.viewers[-1].screen
    weather = world.weather_at(findings.weather_time_s)
    sun = world.sun_at(findings.weather_time_s)
    contacts = []
    for contact in findings.contacts:
        real, *yours = findings.timelines(contact)
        contacts.append(
            _contact_fields(findings, contact)
            | {f"real_{key}": value for key, value in _timeline_fields(real).items()}
            | {"models": [{"model": timeline.viewer.model.id} | _timeline_fields(timeline) for timeline in yours]}
        )
    return {
        "title": findings.recording.title,
        "duration_s": findings.recording.duration_s,
        "from": _aircraft_fields(findings, findings.own),
        "screen": {"size_px": list(screen.size_px), "fov_deg": screen.fov_deg, "pixel_arcmin": screen.pixel_arcmin},
        "weather": {
            "visibility_m": weather.visibility_m,
            "cloud_base_m": weather.cloud_base_m,
            "cloud_cover": weather.cloud_cover,
            "sun_elevation_deg": sun.elevation,
            "sun_bearing_deg": sun.bearing,
        },
        "notes": findings.caveats,
        "contacts": contacts,
    }


def debrief_csv(findings: Findings) -> str:
    """Return CSV with a row for each other aircraft under each model."""
    lost_keys = {cause: f"lost_{cause.replace(' ', '_')}_s" for cause in _CSV_CAUSES}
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
            records.append(shared | {"model": timeline.viewer.model.id} | _sighting_fields(timeline) | losses | delay)
    keys = "id name type side nearest_m nearest_s real_seen_at_m real_seen_at_s model seen_at_m seen_at_s"
    return as_csv([*keys.split(), *lost_keys.values(), "delayed_by", "delay_s"], records)


def _aircraft_fields(findings: Findings, row: int) -> dict[str, Any]:
    fleet = findings.world.fleet
    return {"id": findings.ids[row], "name": fleet.names[row], "type": fleet.type_names[row], "side": fleet.sides[row]}


def _contact_fields(findings: Findings, contact: PairVisibility) -> dict[str, Any]:
    nearest = {"nearest_m": round(contact.nearest_m, 1), "nearest_s": round(contact.nearest_s, 2)}
    return _aircraft_fields(findings, contact.pair.other) | nearest


def _sighting_fields(timeline: VisibilityTimeline) -> dict[str, Any]:
    """Return the range and time of the first sighting. Both are None if the aircraft was never seen."""
    first = timeline.first_sighting
    return {"seen_at_m": first and round(first.range_m, 1), "seen_at_s": first and round(first.time_s, 2)}


def _timeline_fields(timeline: VisibilityTimeline) -> dict[str, Any]:
    """Return a viewer's first sighting, and the periods in which the aircraft was seen or unseen, for JSON.

    Adjacent periods are merged if JSON gives them the same cause.
    """
    runs = [(state, list(run)) for state, run in groupby(timeline.intervals, lambda each: cause_key(each.state))]
    stretches = [
        {
            "from_s": round(run[0].start_s, 2),
            "to_s": round(run[-1].end_s, 2),
            "state": state if state in SEEN else "lost",
            "cause": None if state in SEEN else state,
        }
        for state, run in runs
    ]
    return _sighting_fields(timeline) | {"stretches": stretches}
