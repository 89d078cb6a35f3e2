"""This module words the findings of a debrief, for both the game and the written report."""

from collections.abc import Sequence

from ...core.formatting import join_with_and
from ...core.units import altitude_text, range_text
from ...models.built_in import NONE
from ...models.sims import full_name
from ...visibility.phrases import CAUSE_PHRASES, ground_text
from ...visibility.viewer import Viewer
from ...world.weather import visibility_text
from ...world.world import World
from .visibility_timeline import SEEN, State, VisibilityTimeline

GAZE_ASSUMPTION = "It assumes that you looked the right way."
_CAUSE_PHRASES: dict[State, str] = {
    "cloud": "cloud in the way",
    "cockpit": "the cockpit",
    "sun": "the sun",
    "dusk": "the dusk",
}


def duration_text(length_s: float) -> str:
    """Return a duration in seconds, or in minutes from two minutes up.

    >>> duration_text(0.3), duration_text(41.2), duration_text(200)
    ('0.3 s', '41 s', '3.3 min')
    """
    return f"{length_s:.{int(length_s < 0.95)}f} s" if length_s < 119.5 else f"{length_s / 60:.1f} min"


def viewer_name(viewer: Viewer) -> str:
    """Return the label of a viewer: the real pilot, or the player under a model."""
    return "Real pilot" if viewer.real else "True size" if viewer.model == NONE else full_name(viewer.model)


def cause_text(state: State) -> str:
    """Return a phrase for the reason that an aircraft was not seen, such as "the sun"."""
    return _CAUSE_PHRASES.get(state, state)


def state_text(state: State) -> str:
    """Return the label of a visibility state in a timeline's legend."""
    if state == "cloud" or state == "background cloud":
        return CAUSE_PHRASES[state]
    return state if state in SEEN else f"lost: {cause_text(state)}"


def sightings_text(real: VisibilityTimeline, yours: Sequence[VisibilityTimeline]) -> str:
    """Return sentences on the range at which a real pilot, and the player under each model, first saw an aircraft."""
    timelines = real, *yours
    if all(each.first_sighting is None for each in timelines):
        cause = real.states()[real.geometry.range_m.argmin()]
        reason = "too small" if cause == "too small" else f"lost to {cause_text(cause)}"
        return f"Neither a real pilot nor you could have seen him. At his nearest he was {reason}."
    if all(each.first_sighting and each.first_sighting.time_s == each.geometry.time_s[0] for each in timelines):
        return (
            f"He was in sight from the start, at {range_text(real.geometry.range_m[0])}, for a real pilot and for you."
        )
    clauses: list[str] = []
    for timeline in yours:
        condition = "at true size" if timeline.viewer.model == NONE else f"under {full_name(timeline.viewer.model)}"
        first_range = timeline.first_sighting and range_text(timeline.first_sighting.range_m)
        if clauses:
            clauses.append(f"{condition}, {first_range or 'never'}")
        else:
            clauses.append(
                f"{condition[0].upper()}{condition[1:]} you "
                + (f"could from {first_range}" if first_range else "never could")
            )
    if real.first_sighting is None:
        return f"A real pilot could not have seen him. {'; '.join(clauses)}."
    return f"A real pilot could have seen him from {range_text(real.first_sighting.range_m)}. {'; '.join(clauses)}."


def losses_text(timeline: VisibilityTimeline) -> str:
    """Return what hid the aircraft after its first sighting, such as "the cockpit for 30 s and haze for 11 s"."""
    return join_with_and([_loss_text(*each) for each in timeline.losses_s()])


def delay_text(timeline: VisibilityTimeline) -> str:
    """Return what delayed the first sighting and for how long, or "" if nothing did."""
    return _loss_text(*delay) if (delay := timeline.delay_s()) else ""


def weather_text(world: World, time_s: float) -> str:
    """Return a phrase for the visibility, the cloud, the sun's elevation and the surface at a time."""
    weather = world.weather_at(time_s)
    elevation = round(world.sun_at(time_s).elevation)
    cloud = "no cloud"
    if weather.cloud_base_m is not None and weather.cloud_cover:
        cloud = f"{weather.cloud_cover:.0%} cloud at {altitude_text(weather.cloud_base_m)}"
    sun = f"the sun {abs(elevation)}° {'down' if elevation < 0 else 'up'}"
    air = join_with_and([f"{visibility_text(weather.visibility_m)} visibility", cloud, sun])
    return f"{air}, {ground_text(world.scenery_at(time_s))}"


def _loss_text(cause: State, length_s: float) -> str:
    return f"{'distance' if cause == 'too small' else cause_text(cause)} for {duration_text(length_s)}"
