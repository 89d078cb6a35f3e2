"""This module words the findings of a debrief, for both the game and the written report."""

from collections.abc import Sequence
from typing import get_args

import numpy as np

from ...core.formatting import clock_text, join_phrases, upper_first
from ...core.units import altitude_text, range_text
from ...models.built_in import NONE
from ...models.sims import full_name, short_name
from ...visibility.phrases import CAUSE_PHRASES, ground_text
from ...visibility.verdict import Cause
from ...visibility.viewer import Viewer
from ...world.weather import visibility_text
from .attention import AttentionState
from .judging import State
from .losses import Loss
from .pair_visibility import PairVisibility
from .tacview.recorded_world import RecordedWorld
from .tacview.recording import Recording
from .unknowns import UNKNOWN
from .visibility_timeline import VisibilityTimeline, totals_s

GAZE_ASSUMPTION = "It assumes that you looked the right way."
_CAUSE_PHRASES: dict[AttentionState, str] = {
    "cloud": "cloud in the way",
    "cockpit": "the cockpit",
    "sun": "the sun",
    "dusk": "the dusk",
    "terrain": "hills may hide him",
    "absent": "not there",
}
# Each of these completes the sentence "Tally cannot tell, because ...".
_UNKNOWN_REASONS: dict[State, str] = {
    "no data": "the recording has no data",
    "night": "it is night",
    "terrain": "hills could have hidden him",
    "unknown ground": "the ground behind him is unknown",
    "unknown type": "the size of his type is unknown",
    "unknown cockpit": "your own type is unknown, and its cockpit may have hidden him",
    "no altitude": "the recording gives no altitude",
}
_BRIEF_UNKNOWNS: dict[State, str] = {
    "terrain": "hills",
    "unknown ground": "the ground",
    "unknown type": "his size",
    "unknown cockpit": "your cockpit",
}
_MAX_LISTED_STRETCHES = 2  # More unknown stretches than this, of one cause, are added up and not listed.
_START_S = 1.0  # An aircraft that appears before this time counts as there from the start of the recording.


def duration_text(length_s: float) -> str:
    """Return a duration in seconds, or in minutes from two minutes up.

    >>> duration_text(0.3), duration_text(41.2), duration_text(200)
    ('0.3 s', '41 s', '3.3 min')
    """
    return f"{length_s:.{int(length_s < 0.95)}f} s" if length_s < 119.5 else f"{length_s / 60:.1f} min"


def loss_length_text(loss: Loss) -> str:
    """Return how long a loss of sight lasted. If its end is not known, the time given is a lower bound."""
    length = f"for {duration_text(loss.end_s - loss.from_s)}"
    return f"{length} or more" if loss.back_s is None else length


def viewer_name(viewer: Viewer) -> str:
    """Return the label of a viewer: the real pilot, or the player under a model."""
    return "Real pilot" if viewer.real else "True size" if viewer.model == NONE else full_name(viewer.model)


def viewer_label(viewer: Viewer) -> str:
    """Return `viewer_name` in a form that suits a narrow column."""
    return viewer_name(viewer) if viewer.real or viewer.model == NONE else short_name(viewer.model)


def condition_text(viewer: Viewer) -> str:
    """Return a phrase for a player's model, such as "at true size" or "under Matched"."""
    return "at true size" if viewer.model == NONE else f"under {full_name(viewer.model)}"


def cause_text(state: AttentionState) -> str:
    """Return a phrase for the reason that an aircraft was not seen, such as "the sun"."""
    return _CAUSE_PHRASES.get(state, state)


def state_text(state: AttentionState) -> str:
    """Return the label of a visibility state in a timeline's legend."""
    if state == "cloud" or state == "background cloud":
        return CAUSE_PHRASES[state]
    return f"lost: {cause_text(state)}" if state in get_args(Cause) else cause_text(state)


def contact_text(contact: PairVisibility, viewers: Sequence[Viewer]) -> str:
    """Return sentences on when each viewer first saw an aircraft, or on why it gets no ranges."""
    if contact.not_judged:
        return f"Tally cannot tell when he could be seen, because {_UNKNOWN_REASONS[contact.not_judged]}."
    real, *yours = timelines = [contact.timelines[viewer] for viewer in viewers]
    text = " ".join(filter(None, [sightings_text(real, yours), _if_clear_text(timelines)]))
    if not contact.world.assumes_daylight:
        return text
    return f"In assumed daylight, {text if text.startswith('Tally') else text[0].lower() + text[1:]}"


def _if_clear_text(timelines: Sequence[VisibilityTimeline]) -> str:
    """Return a sentence on the earlier sightings that hold unless the pilot's cockpit, of unknown type, hid them.

    Return "" if there are none.
    """
    clauses = [
        f"{'by' if first.after_unknown else 'from'} {range_text(first.range_m)} "
        + ("by a real pilot" if timeline.viewer.real else condition_text(timeline.viewer))
        for timeline in timelines
        if (first := timeline.sighting_if_clear)
    ]
    return f"Unless your cockpit hid him, he could be seen {join_phrases(clauses)}." if clauses else ""


def not_judged_text(state: State | None) -> str:
    """Return the inspector's phrase for a state in which visibility cannot be judged, or "" for any other state."""
    if state is None or state not in _UNKNOWN_REASONS:
        return ""
    return f"unknown: {_BRIEF_UNKNOWNS.get(state, state)}"


def unknowns_text(timelines: Sequence[VisibilityTimeline]) -> str:
    """Return a sentence on the stretches that could not be judged, or "" if there are none.

    It describes the viewer for whom those stretches are longest.
    """
    stretches = max(
        (each.unknown_intervals for each in timelines), key=lambda found: sum(total for _, total in totals_s(found))
    )
    clauses = []
    for cause, total_s in totals_s(stretches):
        spans = [each for each in stretches if each.state == cause]
        when = join_phrases([f"from {clock_text(each.start_s)} to {clock_text(each.end_s)}" for each in spans])
        if len(spans) > _MAX_LISTED_STRETCHES or any(each.end_s - each.start_s < 1 for each in spans):
            when = f"for {duration_text(total_s)}{' in all' if len(spans) > 1 else ''}"
        clauses.append(f"{when}, because {_UNKNOWN_REASONS[cause]}")
    return f"Tally cannot tell {'; or '.join(clauses)}." if clauses else ""


def first_range_text(timeline: VisibilityTimeline) -> str:
    """Return the range of the first sighting, "by" a range if it may have come earlier, "never" or "unknown"."""
    if (first := timeline.first_sighting) is None:
        return "unknown" if timeline.unknown_intervals else "never"
    return f"{'by ' if first.after_unknown else ''}{range_text(first.range_m)}"


def sightings_text(real: VisibilityTimeline, yours: Sequence[VisibilityTimeline]) -> str:
    """Return sentences on the range at which a real pilot, and the player under each model, first saw an aircraft."""
    timelines = real, *yours
    if all(each.first_sighting is None for each in timelines):
        return _unseen_text(timelines)
    if all(map(_is_seen_at_once, timelines)):
        first_range = range_text(real.geometry.range_m[0])
        return f"He was in sight {_start_text(real)}, at {first_range}, for a real pilot and for you."
    clauses: list[str] = []
    for timeline in yours:
        condition = condition_text(timeline.viewer)
        if clauses:
            when = _start_text(timeline) if _is_seen_at_once(timeline) else first_range_text(timeline)
            clauses.append(f"{condition}, {when}")
        else:
            clauses.append(f"{upper_first(condition)} you {_first_sighting_clause(timeline, 'could')}")
    return f"A real pilot {_first_sighting_clause(real, 'could have seen him')}. {'; '.join(clauses)}."


def _is_seen_at_once(timeline: VisibilityTimeline) -> bool:
    """Return whether the first sighting is at the first moment at which both aircraft are in the recording."""
    first = timeline.first_sighting
    return first is not None and bool(first.time_s == timeline.geometry.time_s[0])


def _start_text(timeline: VisibilityTimeline) -> str:
    """Return a phrase for the first moment at which both aircraft are in the recording."""
    return "from the start" if timeline.geometry.time_s[0] < _START_S else "as soon as you were both there"


def _first_sighting_clause(timeline: VisibilityTimeline, verb: str) -> str:
    """Return the rest of a sentence on one viewer's first sighting. `verb` is used if there was one."""
    if first := timeline.first_sighting:
        seen_at = range_text(first.range_m)
        if _is_seen_at_once(timeline):
            return f"{verb} {_start_text(timeline)}, at {seen_at}"
        return f"{verb} by {seen_at}, and perhaps sooner" if first.after_unknown else f"{verb} from {seen_at}"
    never = "could not have seen him" if timeline.viewer.real else "never could"
    return f"{never} in the time that Tally can judge" if timeline.unknown_intervals else never


def _unseen_text(timelines: Sequence[VisibilityTimeline]) -> str:
    """Return sentences on an aircraft that no viewer is known to have seen. The real pilot's timeline is first."""
    real = timelines[0]
    if all(each.state in UNKNOWN for each in real.intervals):
        return "Tally cannot tell whether he could be seen."
    if any(each.unknown_intervals for each in timelines):
        return "Neither a real pilot nor you could have seen him in the time that Tally can judge."
    states = real.states()
    cause = states[np.where(states == "absent", np.inf, real.geometry.range_m).argmin()]
    reason = "too small" if cause == "too small" else f"lost to {cause_text(cause)}"
    return f"Neither a real pilot nor you could have seen him. At his nearest he was {reason}."


def losses_text(timeline: VisibilityTimeline) -> str:
    """Return what hid the aircraft after its first sighting, such as "the cockpit for 30 s and haze for 11 s"."""
    return join_phrases([_loss_text(*each) for each in timeline.losses_s()])


def delay_text(timeline: VisibilityTimeline) -> str:
    """Return what delayed the first sighting and for how long, or "" if nothing did."""
    return _loss_text(*delay) if (delay := timeline.delay_s()) else ""


def weather_text(recording: Recording, world: RecordedWorld, time_s: float) -> str:
    """Return a phrase for the visibility, the cloud, the sun's elevation, any contrails and the surface at a time."""
    weather = world.weather_at(time_s)
    sun = world.sun_at(time_s)
    elevation = round(sun.elevation)
    parts = [f"{visibility_text(weather.visibility_m)} visibility", "no cloud"]
    if weather.cloud_base_m is not None and weather.cloud_cover:
        parts[1] = f"{weather.cloud_cover:.0%} cloud at {altitude_text(weather.cloud_base_m)}"
    if weather.contrails_above_m is not None:
        parts.append(f"contrails above {altitude_text(weather.contrails_above_m)}")
    if shows_night_as_day(recording, world, time_s):
        parts.append("night, shown as day")
    elif world.assumes_daylight:
        parts.append("assumed daylight")
    else:
        bearing = "" if world.knows_sun else f" on a bearing of {round(sun.bearing) % 360:03d}°"
        parts.append(f"the sun {abs(elevation)}° {'down' if elevation < 0 else 'up'}{bearing}")
    known = recording.ground.plane_surface(world.motion.own, world.motion.other, time_s)
    return f"{join_phrases(parts)}, {ground_text(world.scenery_at(time_s)) if known else 'over unknown ground'}"


def shows_night_as_day(recording: Recording, world: RecordedWorld, time_s: float) -> bool:
    """Return whether it is night at a time, and the player has not chosen another hour."""
    return world.chosen_sun is None and bool(recording.is_night(world.motion.own, np.array([time_s]))[0])


def _loss_text(cause: State, length_s: float) -> str:
    return f"{'distance' if cause == 'too small' else cause_text(cause)} for {duration_text(length_s)}"
