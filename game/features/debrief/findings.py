"""This module holds the finished results of a debrief, and the sentences that every written form of it shares."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from ...core.formatting import clock_text
from ...core.units import altitude_text, range_text
from ...optics.settings import assumption_text, monitor_text
from ...visibility.phrases import BACKGROUND_PHRASES
from ...visibility.target import Ground
from ...visibility.viewer import Viewer
from .attention import Attention
from .gaze import Gaze, gaze_of
from .pair_visibility import PairVisibility
from .pairs import aircraft_description, file_ids
from .summary import GAZE_ASSUMPTION, contact_text, unknowns_text, weather_text
from .tacview.encounters import ENCOUNTER_RANGE_M
from .tacview.recorded_world import RecordedWorld
from .tacview.recording import Recording
from .type_size_option import unknown_cockpit_advice, unknown_type_advice
from .visibility_timeline import VisibilityTimeline

_CROWD_NOTE = (
    "So many aircraft came near that the strips of each are partly estimated from the others. Every first sighting was "
    "still judged directly. For more detail on one aircraft, give --contact."
)
_SUN_ADVICE = "For another light, add --sun dusk, or --sun ELEVATION,BEARING in degrees."
# Each of these says what to do about one cause of unknown stretches.
_ADVICE = {
    "night": "To see what daylight would have given, add --sun noon.",
    "unknown ground": "The recording does not say what ground lay behind him. Give --surface and --ground.",
}


@dataclass(frozen=True)
class Findings:
    """Holds what each viewer could see of other aircraft, from one cockpit in a recording."""

    recording: Recording
    world: RecordedWorld
    own: int  # This is the index in the fleet of the aircraft whose cockpit is used.
    viewers: Sequence[Viewer]  # The real pilot is first, followed by the player under each model.
    contacts: Sequence[PairVisibility]  # Their timelines have already been computed.
    you: Viewer  # This is the viewer whose losses of sight are listed.
    chosen: bool = False  # The user named these contacts, so each is reported in full.
    crowded: bool = False  # The contacts shared the observer's judgements.
    _attention: dict[PairVisibility, Attention] = field(default_factory=dict, init=False)

    @cached_property
    def ids(self) -> list[str]:
        """Return each aircraft's id in the recording's file, in the order of the fleet."""
        return file_ids(self.world.fleet)

    @cached_property
    def distant(self) -> list[PairVisibility]:
        """Return the other aircraft that never came near and were not seen, if there are several.

        The report covers them all in one line.
        """
        found = [
            contact
            for contact in self.contacts
            if contact.nearest and contact.nearest.range_m > ENCOUNTER_RANGE_M and not self.was_seen(contact)
        ]
        return found if len(found) > 1 and not self.chosen else []

    @property
    def detailed(self) -> list[PairVisibility]:
        """Return the other aircraft that the report describes one by one."""
        return [contact for contact in self.contacts if contact not in self.distant]

    @cached_property
    def gaze(self) -> Gaze | None:
        return gaze_of(self.recording, self.own, self.you.screen)

    def attention(self, contact: PairVisibility) -> Attention:
        """Return when the player had a contact in view, and their losses of sight. The result is cached."""
        if contact not in self._attention:
            self._attention[contact] = Attention(contact, self.you, self.gaze)
        return self._attention[contact]

    @property
    def light(self) -> str:
        """Return where the light comes from: "recorded", "chosen" or "assumed daylight"."""
        return "chosen" if self.world.chosen_sun else "recorded" if self.world.knows_sun else "assumed daylight"

    def timelines(self, contact: PairVisibility) -> list[VisibilityTimeline]:
        """Return each viewer's timeline of seeing one other aircraft, with the real pilot's first."""
        return [contact.timelines[viewer] for viewer in self.viewers]

    def name(self, contact: PairVisibility) -> str:
        return self.world.fleet.names[contact.pair.other]

    def ground_at_nearest(self, contact: PairVisibility) -> tuple[Ground | None, float | None]:
        """Return the surface under the other aircraft at the nearest pass, and its height. None means unknown."""
        if contact.nearest is None:
            return None, None
        ground = self.recording.ground
        height_m = float(ground.height_under_m(contact.pair.other, np.array([contact.nearest.time_s]))[0])
        surface = ground.surface_under(contact.pair.other, contact.nearest.time_s)
        return surface, None if math.isnan(height_m) else height_m

    def describe(self, contact: PairVisibility) -> str:
        """Return sentences that give the other aircraft's type, its closest approach and the ground there."""
        description = f"{aircraft_description(self.world.fleet, contact.pair.other)}."
        if (nearest := contact.nearest) is None:
            return description
        label = "Nearest while there is data" if contact.has_gaps else "Nearest"
        parts = [f"{label}: {range_text(nearest.range_m)}", f"at {clock_text(nearest.time_s)}"]
        surface, height_m = self.ground_at_nearest(contact)
        if surface:
            height = f" at {altitude_text(height_m)}" if height_m and surface != "sea" else ""
            parts.append(BACKGROUND_PHRASES[surface] + height)
        return f"{description} {', '.join(parts)}."

    def verdict(self, contact: PairVisibility) -> str:
        """Return sentences on when the other aircraft could be seen, and on any time for which that is unknown."""
        unknowns = "" if contact.not_judged else unknowns_text(self.timelines(contact))
        kept = self.attention(contact).text if self.gaze else ""
        light = "--sun sets another light." if self.world.assumes_daylight and not contact.not_judged else ""
        return " ".join(filter(None, [contact_text(contact, self.viewers), kept, unknowns, light]))

    def was_seen(self, contact: PairVisibility) -> bool:
        """Return True if any viewer saw the other aircraft at any time."""
        return any(timeline.first_sighting for timeline in self.timelines(contact))

    @property
    def distant_text(self) -> str:
        """Return one sentence on the aircraft that never came near and were not seen, or "" if `distant` is empty."""
        if not (count := len(self.distant)):
            return ""
        nearest_m = min(each.nearest.range_m for each in self.distant if each.nearest)
        unjudged = sum(any(timeline.unknown_intervals for timeline in self.timelines(each)) for each in self.distant)
        ending = "and could not be seen in assumed daylight" if self.world.assumes_daylight else "and could not be seen"
        if unjudged:
            ending = f"and no sighting is known. For {unjudged} of them, some or all of the time cannot be judged"
        others = "other aircraft" if self.detailed else "aircraft"
        return f"{count} {others} came no nearer than {range_text(nearest_m)}, {ending}."

    @property
    def headline(self) -> str:
        name = self.world.fleet.names[self.own]
        if name == self.ids[self.own]:  # The file gives the aircraft no name.
            name = f"aircraft {name}"
        return f"What {'you' if name == 'You' else name} could see in “{self.recording.title}”"

    @property
    def weather_time_s(self) -> float:
        """Return the time for which the weather is reported, which is just before the player's first encounter."""
        return self.recording.start_s(self.own)

    @property
    def caveats(self) -> list[str]:
        """Return sentences on the debrief's assumptions, on any problems with the recording, and on their remedies."""
        if not self.contacts:
            return [
                *self.recording.notes,
                "No other aircraft was there at the same time, so there is nothing to judge.",
            ]
        weather_note = "" if self.recording.has_weather else " A recording holds no weather, so that is assumed."
        screen = assumption_text(self.viewers[-1].screen.monitor)
        timelines = (timeline for contact in self.contacts for timeline in self.timelines(contact))
        causes = {each.state for timeline in timelines for each in timeline.unknown_intervals}
        advice = [text for cause, text in _ADVICE.items() if cause in causes]
        if not self.world.knows_sun:
            advice.append(_SUN_ADVICE)
        unsized = (each.pair.other for each in self.detailed if each.not_judged == "unknown type")
        for type_name in dict.fromkeys(self.world.fleet.type_names[row] for row in unsized):
            advice += unknown_type_advice(type_name)
        if not self.recording.knows_cockpit(self.own):
            advice += unknown_cockpit_advice(self.world.fleet.type_names[self.own])
        if self.crowded:
            advice.append(_CROWD_NOTE)
        return list(filter(None, [self._gaze_assumption + weather_note, screen, *self.recording.notes, *advice]))

    @property
    def _gaze_assumption(self) -> str:
        """Return sentences on what the debrief knows of where the player looked."""
        if self.gaze is None:
            return GAZE_ASSUMPTION
        known = "The recording says where you looked. Your losses count that, and the ranges do not."
        if self.gaze.has_field_of_view:
            return known
        return f"{known} Your field of view is taken to be {self.you.screen.fov_text}: give yours with --fov."

    @property
    def conditions(self) -> dict[str, str]:
        """Return a description of the cockpit, the recording's length, the weather and the screen, by label."""
        screen = self.viewers[-1].screen
        fleet = self.world.fleet
        cockpit = f"{fleet.names[self.own]}: {aircraft_description(fleet, self.own)}"
        if fleet.stand_in[self.own] and self.recording.knows_cockpit(self.own):
            cockpit += f", with the view out of the {fleet.airframe(self.own).name}"
        return {
            "Cockpit": cockpit,
            "Length": clock_text(self.recording.duration_s),
            "Weather": weather_text(self.recording, self.world, self.weather_time_s),
            "Your screen": f"{screen}, {monitor_text(screen.monitor)}",
        }
